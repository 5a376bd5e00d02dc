"""A melee weapon's reach, from a sheet or a command to the map."""

import re

import pytest

from bot.files.characters.fluxbot import export_character, to_json
from bot.files.characters.reading import read_sheet
from rules.base import Refusal
from rules.effects.gear import Attack, Gear
from rules.effects.line import read
from tests.support.arena import gurps, hp, stored
from tests.support.files import GCA, SAMPLES, gcs, item, needs_samples, remarks, weapon
from tests.support.maps import cells, on_map
from tests.support.sheet import give, put
from tests.support.table import labels, text


def pole(reach):
    return weapon("Swung", 14, "3 cut") | {"reach": reach}


def sheet(*modes, more=(), **fields):
    health = [{"attr_id": "hp", "calc": {"value": 10}}]
    return gcs(profile={"name": "Ada"}, attributes=health, equipment=[item("Naginata", *modes), *more], **fields)


def reaches(data):
    return [one.reach for one in read_sheet(data).attacks]


async def bring(t, data):
    result = await t.ok(t.ann, "character import", file=("ada.gcs", data))
    said = text(result)
    if "Confirm" in labels(result.response):
        said += text(await t.step(t.ann, result.response, "Confirm"))
    return said


async def bring_without_reach(t, data):
    """Import a sheet as a version that did not read reach would have."""
    await bring(t, re.sub(rb'"reach": *"[^"]*"', b'"reach": ""', data))
    name = (await t.sheet(t.ann))["name"]
    await give(t, name, last_import=(await stored(t, name)).last_import.but(with_reach=False))


async def attacks(t):
    return (await stored(t, "Ada")).attacks


def rat(at):
    return {"name": "Rat", "called": "Rat", "at": at}


async def strike(t, **options):
    t.dice.totals(10)
    await t.ok(t.ann, "attack", target="Rat", **options)


@pytest.mark.parametrize(
    ("written", "yards"),
    [
        *((near, None) for near in ("", "C", "C,1", "1*", "Special", "-", "0")),
        *((two, 2) for two in ("2", 2, "1-2", "1\u20132*", "C-2", "C, 1, 2", "2.5", "2 yds")),
        ("2,3*", 3),
        ("1-7*", 7),
        ("100", 100),
    ],
)
def test_gcs_gives_the_farthest_reach(written, yards):
    assert reaches(sheet(pole(written))) == [yards]
    assert "Reach" not in str(remarks(read_sheet(sheet(pole(written)))))


@pytest.mark.parametrize("written", ["SM+2", "101", "1-9999", "-2", "2..3"])
def test_an_unreadable_reach_is_named(written):
    assert reaches(sheet(pole(written))) == [None]
    assert "Reach is unreadable, and so is 1 yard, for: Naginata" in str(remarks(read_sheet(sheet(pole(written)))))


def test_the_reach_that_gcs_worked_out_comes_first():
    assert reaches(sheet(weapon("", 14, "3 cut", reach="1-3") | {"reach": "1"})) == [3]


def test_an_old_gcs_file_gives_reach_to_melee_only():
    modes = pole("2") | {"type": "melee_weapon"}, pole("2") | {"type": "ranged_weapon", "usage": "Thrown"}
    assert reaches(sheet(*modes, version=2)) == [2, None]


def test_modes_that_differ_only_in_reach_are_one_attack():
    found = read_sheet(sheet(pole("1"), pole("3"), pole("2"))).attacks
    assert [(one.name, one.reach) for one in found] == [("Naginata", 3)]


@pytest.mark.parametrize(
    ("tags", "yards"), [("<reach>1</reach><charreach>2,3*</charreach>", 3), ("<reach>1,2</reach>", 2), ("", None)]
)
def test_gca_gives_reach(tags, yards):
    mode = f"<chardamage>2d</chardamage><chardamtype>cut</chardamtype><charskillscore>12</charskillscore>{tags}"
    gear = f"<trait><name>Halberd</name><attackmodes><attackmode>{mode}</attackmode></attackmodes></trait>"
    assert reaches(GCA.replace("</traits>", f"<equipment>{gear}</equipment></traits>").encode()) == [yards]


@pytest.mark.parametrize(("reach", "at", "ends_on"), [("1-2", "C1", "A1"), ("2", "D1", "B1"), ("C,1", "C1", "B1")])
async def test_an_imported_weapon_strikes_from_its_reach(t, reach, at, ends_on):
    await bring(t, sheet(pole(reach)))
    await on_map(t, (t.ann, "A1"), rat(at))
    await strike(t)
    assert await cells(t, "Ada") == [ends_on]
    assert await hp(t, "Rat") < [10]


async def test_reach_does_not_pass_a_wall(t):
    await bring(t, sheet(pole("2")))
    # Bo sees the rat, which would otherwise be hidden.
    await gurps(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "E5"), rat("C1"), walls="B1-B14")
    await t.refused(t.do(t.ann, "attack", target="Rat"), "2 m away")


async def test_a_range_clause_counts_before_reach(t):
    await gurps(t, t.ann, "Ada")
    lash = Attack(name="Lash", damage="3 cut", level=14, reach=2)
    await put(t, Gear(name="Lash", attack=lash, effects=read("range 4")))
    await t.ok(t.ann, "character gear", name="Lash")
    await on_map(t, (t.ann, "A1"), rat("E1"))
    await strike(t, using="Lash")
    assert await cells(t, "Ada") == ["A1"]


async def test_the_command_sets_shows_reports_and_clears_reach(t):
    await gurps(t, t.ann, "Ada", damage="3 cut")
    await t.ok(t.ann, "character attack", name="Sword", reach=3)
    assert re.search(r"Reach\s3", text(await t.ok(t.ann, "character show")))
    assert "reach 3" in text(await t.ok(t.gm, "gm inbox"))
    await on_map(t, (t.ann, "A1"), rat("D1"))
    await strike(t)
    assert await cells(t, "Ada") == ["A1"]
    await t.ok(t.ann, "character attack", name="Sword", reach=1)
    assert "reach" not in (await attacks(t))[0].model_dump()


async def test_a_ranged_attack_has_no_reach(t):
    await gurps(t, t.ann, "Ada")
    await t.refused(t.do(t.ann, "character attack", name="Sword", reach=2, range="50"), "Sword is ranged")
    await t.ok(t.ann, "character attack", name="Sword", reach=2)
    await t.ok(t.ann, "character attack", name="Sword", ranged=True)
    assert (await attacks(t))[0].reach is None
    await t.refused(t.do(t.ann, "character attack", name="Sword", reach=2), "Only a melee attack")
    await t.ok(t.ann, "character attack", name="Sword", reach=2, ranged=False)
    await t.ok(t.ann, "character attack", name="Pike", stat="precision", reach=3)
    assert [(one.ranged, one.reach) for one in await attacks(t)] == [(False, 2), (False, 3)]


async def test_an_export_keeps_reach(t):
    await bring(t, sheet(pole("1-2")))
    document = export_character(await stored(t, "Ada"))
    assert reaches(to_json(document)) == [2]
    document["attacks"][0]["reach"] = 1
    assert reaches(to_json(document)) == [None]
    document["attacks"][0] |= {"reach": 2, "ranged": True}
    with pytest.raises(Refusal, match="Only a melee attack has a reach"):
        read_sheet(to_json(document))


async def test_an_earlier_import_gains_reach_and_keeps_edits(t):
    data = sheet(pole("1-2"), more=[item(name, pole("3")) for name in ("Pike", "Whip")])
    await bring_without_reach(t, data)
    await t.ok(t.ann, "character attack", name="Naginata", level=16)
    await t.ok(t.ann, "character attack", name="Pike", reach=5)
    await t.ok(t.ann, "character attack", name="Whip", remove=True)
    for is_first in (True, False):
        assert ("reach 2" in await bring(t, data)) == is_first
        assert [(one.level, one.reach) for one in await attacks(t)] == [(16, 2), (14, 5)]


async def test_a_reach_taken_off_stays_off_until_the_file_changes(t):
    await bring(t, sheet(pole("2")))
    await t.ok(t.ann, "character attack", name="Naginata", reach=1)
    await bring(t, sheet(pole("2")))
    assert (await attacks(t))[0].reach is None
    await bring(t, sheet(pole("3")))
    assert (await attacks(t))[0].reach == 3


async def test_an_import_that_lacked_only_reach_read_dodge_and_modifiers_rightly(t):
    gun = weapon("", 12, "2d pi") | {"type": "ranged_weapon", "accuracy": "2"}
    gun["calc"] |= {"accuracy": "4"}

    def dodging(dodge):
        return sheet(pole("1"), more=[item("Gun", gun)], calc={"dodge": [dodge] * 5})

    await bring_without_reach(t, dodging(9))
    await t.ok(t.ann, "character attack", name="Gun", accuracy=2)
    await t.ok(t.ann, "character attribute", name="Dodge", value="12")
    await bring(t, dodging(10))
    assert (await attacks(t))[1].accuracy == 2
    assert (await stored(t, "Ada")).attributes["Dodge"] == 10


@needs_samples
@pytest.mark.parametrize(("name", "long"), [("v4-holy-warrior", 6), ("v5-orc-shaman", 1), ("v2-andrew-seong", 0)])
async def test_a_real_sheet_gains_only_its_reach(t, name, long):
    data = (SAMPLES / "sheets" / f"{name}.gcs").read_bytes()
    await bring_without_reach(t, data)
    called = (await t.sheet(t.ann))["name"]
    before = (await stored(t, called)).attacks
    await bring(t, data)
    after = (await stored(t, called)).attacks
    assert tuple(one.but(reach=None) for one in after) == before
    assert [one.reach for one in after if one.reach] == [2] * long
