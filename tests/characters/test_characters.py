import json
from pathlib import Path

import pytest

from rules.characters.character import Character
from tests.support.table import text

SHEETS = Path(__file__).parents[3] / "shared" / "samples" / "sheets"


def gcs(awareness=14, **more):
    skills = [{"name": "Flux Awareness", "calc": {"level": awareness}}, {"name": "Stealth", "calc": {"level": 12}}]
    attributes = [{"attr_id": name, "calc": {"value": value}} for name, value in (("iq", 13), ("will", 14), ("hp", 11))]
    traits = [{"name": "Flux Affinity", "levels": 1, "can_level": True}]
    sheet = {"version": 5, "profile": {"name": "Vex"}, "attributes": attributes, "skills": skills, "traits": traits}
    return "vex.gcs", json.dumps(sheet | more).encode()


async def test_several_characters_and_switching_by_any_spelling(t):
    await t.fluxon(t.ann, "Zoé O’Neil", points=7)
    await t.fluxon(t.ann, "Ada", points=9)
    assert await t.points(t.ann) == 9
    await t.ok(t.ann, "character use", character="zoe o'neil")
    assert await t.points(t.ann) == 7
    assert "▶️ Zoé O’Neil" in text(await t.ok(t.ann, "character list"))
    await t.refused(t.do(t.ann, "character create", name="ADA"), "taken")
    await t.refused(t.do(t.ben, "character show", character="Ada"), "not your character")


async def test_edit_skill_and_affinity(t):
    await t.arcanist(t.ann, "Ada")
    await t.ok(t.ann, "character edit", name="Adela", iq=14, hp=12)
    await t.ok(t.ann, "character skill", name="Stealth", level=11)
    await t.ok(t.ann, "character skill", name="stealth", level=12)
    await t.ok(t.ann, "character skill", name="Flux-Healing", level=9)
    await t.ok(t.ann, "character affinity", name="fire", level=3)
    sheet = await t.sheet(t.ann)
    assert (sheet["name"], sheet["iq"], sheet["hp"], sheet["max_hp"]) == ("Adela", 14, 12, 12)
    assert (sheet["skills"], sheet["psi"]) == ({"Stealth": 12, "Flux-Healing": 9}, ["Flux-Healing"])
    assert sheet["arcanist"]["affinities"] == {"Fire": 3}
    await t.refused(t.do(t.ann, "character skill", name="Flux-Telepathy", level=9), "Telepathy")


async def test_only_a_gm_changes_points_after_the_first_time(t):
    await t.fluxon(t.ann, "Ada", points=5)
    await t.refused(t.do(t.ann, "character fluxon", points=99), "only a GM")
    await t.refused(t.do(t.ann, "character fluxon", boost=True), "once")
    await t.ok(t.ann, "character fluxon", affinity=2)
    await t.ok(t.gm, "gm points", character="ada", change=-7, basic=8)
    fluxon = (await t.sheet(t.ann))["fluxon"]
    assert (fluxon["points"], fluxon["basic_points"]) == (-2, 8)
    t.dice.totals(10)
    assert "Negative balance -2" in text(await t.ok(t.ann, "flux find"))
    assert await t.points(t.ann) == -2


@pytest.mark.parametrize(("face", "magnet"), [(4, True), (5, False)])
async def test_affinity_three_gives_luck_and_perhaps_weirdness(t, face, magnet):
    await t.ok(t.ann, "character create", name="Ada")
    t.dice.exactly(2, 2, 2, face)
    await t.ok(t.ann, "character fluxon", affinity=3)
    fluxon = (await t.sheet(t.ann))["fluxon"]
    assert (fluxon["points"], fluxon["luck"], fluxon["weirdness_magnet"]) == (24, 1, magnet)


async def test_a_gm_acts_for_anyone_and_the_record_says_so(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10)
    assert "Played by gm" in text(await t.ok(t.gm, "flux find", character="Ada", points=1))
    assert "· gm\n✅ Ada · Find" in text(await t.ok(t.ann, "history"))


async def test_namesakes_are_told_apart_by_autocomplete(t):
    await t.fluxon(t.ann, "Twin", points=1)
    await t.fluxon(t.ben, "Twin", points=2)
    await t.refused(t.do(t.gm, "character show", character="twin"), "Several")
    choices = await t.gm.autocomplete(t.channel, "character show", "character", "tw")
    assert sorted([await t.points(t.gm, character=choice["value"]) for choice in choices]) == [1, 2]


async def test_an_npc_is_unseen_until_they_act_in_public_and_then_has_no_numbers(t):
    async def known():
        return [choice["name"] for choice in await t.ann.autocomplete(t.channel, "cast", "target", "")]

    await t.fluxon(t.gm, "Warden", 27, 25, npc=True)
    posted = len(t.public())
    t.dice.totals(11, 11)
    assert "11 vs 28" in text(await t.ok(t.gm, "flux find"))
    assert (len(t.public()), await known()) == (posted, [])
    unknown = text(await t.do(t.ann, "history", character="Warden"))
    assert unknown.replace("Warden", "Nobody") == text(await t.do(t.ann, "history", character="Nobody"))
    assert (await t.ok(t.gm, "flux find", hidden=False)).ephemeral
    assert "Success" in text(t.public()[-1]) and not any(letter.isdigit() for letter in text(t.public()[-1]))
    assert await known() == ["Warden"]
    await t.refused(t.do(t.ann, "character show", character="Warden"), "not your character")


async def test_importing_again_updates_the_sheet_and_keeps_play(t):
    t.dice.totals(10)
    found = text(await t.ok(t.ann, "character import", file=gcs()))
    assert "Flux Awareness 14" in found and "Flux Affinity 1" in found
    await t.ok(t.gm, "gm quirk", character="Vex", quirk="Hums")
    t.dice.totals(10)
    await t.ok(t.ann, "flux find", points=3)
    await t.ok(t.ann, "character import", file=gcs(awareness=16))
    (vex,) = await t.things(Character)
    assert (vex.fluxon.awareness, vex.fluxon.points, vex.quirks, vex.will) == (16, 11, ("Hums",), 14)
    assert vex.fluxon.find is not None


async def test_our_export_reads_back_but_never_changes_a_balance(t):
    await t.fluxon(t.ann, "Ada", points=9, affinity=1, luck=2)
    await t.ok(t.ann, "character arcanist", reserve=30)
    await t.ok(t.ann, "spell prepare", spell="Ember Dart")
    await t.ok(t.ann, "cast", spell="Ember Dart")
    sheet = await t.sheet(t.ann)
    await t.ok(t.ben, "character import", file=("ada.json", json.dumps(sheet).encode()))
    assert await t.sheet(t.ben) == sheet
    sheet["fluxon"] |= {"points": 999, "basic_points": 999}
    await t.ok(t.ann, "character import", file=("ada.json", json.dumps(sheet).encode()))
    assert await t.points(t.ann) == 9


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gcs()[1][:60], "cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a character sheet"),
        (b" " * (8 * 2**20 + 1), "8 MB"),
        (b'{"format": "fluxbot-character", "name": "X", "fluxon": {"affinity": 11}}', "at most 10"),
        (b'{"format": "fluxbot-character", "name": "X", "fluxon": {"awareness": 12, "mastery": 12}}', "Awareness - 2"),
    ],
    ids=["truncated", "picture", "oversized", "out of bounds", "against the rules"],
)
async def test_a_bad_file_changes_nothing(t, data, cause):
    await t.refused(t.do(t.ann, "character import", file=("sheet.gcs", data)), cause)


@pytest.mark.skipif(not SHEETS.exists(), reason="the sample sheets are not beside the checkout")
async def test_every_sample_sheet_imports_or_says_how_to_upgrade(t):
    files = sorted([*SHEETS.glob("*.gcs"), *SHEETS.glob("*.gca5")])
    for file in files:
        result = await t.do(t.ann, "character import", file=(file.name, file.read_bytes()))
        old = file.name.startswith(("v1", "xml"))
        assert ("⚠️" in text(result)) == old and ("save" in text(result).lower() if old else "Read as" in text(result))
    assert len(await t.things(Character)) == len(files) - 2
