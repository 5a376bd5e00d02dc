"""A GURPS type in a spell's damage or area, by command and by CSV."""

import pytest

from tests.characters.test_importing import teach
from tests.spells.test_codex import spell
from tests.support.arena import arcanotech, begin, gurps, hp, write_spell
from tests.support.table import text

HEADER = "name,school,type,damage,area,resist\n"


@pytest.mark.parametrize("typed", ["3d cr", "3d6 cr", "3d(2) imp", "1d tox per turn", "+1d6 burn", "2d6+1 pi+"])
async def test_a_type_is_kept_by_the_command_and_through_the_csv(t, typed):
    await write_spell(t, "Ram", damage=typed, area="2d6(0.5) cut")
    ram = await spell(t, "Ram")
    assert (ram.damage + " per turn" * ram.per_turn, ram.area) == (typed, "2d6(0.5) cut")
    exported = await t.download(await t.ok(t.gm, "gm codex"))
    await t.ok(t.gm, "gm spell", name="Ram", remove=True)
    preview, _ = await teach(t, exported, "codex.csv")
    assert await spell(t, "Ram") == ram and "cannot use" not in preview


async def test_damage_from_a_csv_meets_dr_and_wounds_by_its_type(t):
    await teach(t, f"{HEADER}Ram,Fire,Weapon,3d6 imp,1d6 cr,".encode(), "codex.csv")
    await arcanotech(t, t.ann, "Ada", "Ram")
    await gurps(t, t.ben, "Bo", hp=100, DR=4)
    await gurps(t, t.cat, "Cy", hp=100, DR=4)
    await begin(t, t.ann, t.ben, t.cat)
    t.dice.exactly(19, 3, 3, 3, 6)
    await t.ok(t.ann, "cast", spell="Ram", target="Bo, Cy")
    assert await hp(t, "Bo", "Cy") == [100 - 2 * (9 - 4), 100 - (6 - 4)]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"damage": "2d6 cr + 1d4 burn"}, "Damage is dice"),
        ({"damage": "-1d cr"}, "Damage is dice"),
        ({"area": "1d tox per turn"}, "Area is the damage"),
    ],
)
async def test_what_could_be_kept_only_in_part_is_refused(t, fields, cause):
    await t.refused(t.do(t.gm, "gm spell", name="Ram", school="Fire", type="Weapon", **fields), cause)


@pytest.mark.parametrize(
    "fields",
    [
        {"damage": "3d cr"},
        {"damage": "1d tox per turn"},
        {"area": "2d burn"},
        {"damage": "3d6 cr", "area": "1d cut"},
        {"effects": "hurt 3d cr"},
    ],
)
async def test_a_resist_that_would_be_ignored_is_refused(t, fields):
    writing = t.do(t.gm, "gm spell", name="Ram", school="Fire", type="Weapon", resist="RRAD", **fields)
    await t.refused(writing, "meets DR", "RRAD would count for nothing", "Set resist to none")


@pytest.mark.parametrize(
    "fields",
    [{"damage": "3d cr", "area": "1d6"}, {"damage": "1d6", "area": "1d cr"}, {"damage": "+1d burn"}, {"duration": "2"}],
)
async def test_any_other_resist_is_taken(t, fields):
    await write_spell(t, "Ram", resist="RRAD", **fields)
    assert (await spell(t, "Ram")).resist == "RRAD"


async def test_giving_a_type_to_a_spell_with_a_resist_asks_to_clear_it(t):
    await t.refused(t.do(t.gm, "gm spell", name="Ember Dart", damage="1d burn"), "Set resist to none")
    await t.ok(t.gm, "gm spell", name="Ember Dart", damage="1d burn", resist="none")


async def test_an_upload_names_each_ignored_resist_and_other_edits_go_on(t):
    rows = "Ram,Fire,Weapon,3d cr,,RRAD\nJab,Fire,Weapon,3d cr,1d6,RRAD"
    preview, _ = await teach(t, (HEADER + rows).encode(), "codex.csv")
    assert "resist is ignored: Ram (RRAD)." in preview.replace("\\", "")
    await t.ok(t.gm, "gm spell", name="Ram", cost=2)
    await t.refused(t.do(t.gm, "gm spell", name="Ram", resist="RINT"), "meets DR")


async def test_an_upload_counts_the_resist_that_the_codex_holds(t):
    file = ("codex.csv", b"name,school,type,damage\nEmber Dart,Fire,Destruction,1d burn")
    assert "resist is ignored: Ember Dart" in text(await t.ok(t.gm, "gm codex", file=file))
