"""/gm time with rest."""

import pytest

from rules.characters.character import Character
from rules.characters.resting import MAX_ROLLS, rested
from rules.gm.clock import DAY
from tests.support.arena import arcanotech, begin, gurps, hp, stored, undo
from tests.support.sheet import give
from tests.support.table import text


async def rest(t, **time):
    return text(await t.ok(t.gm, "gm time", rest=True, **time))


async def test_fp_comes_back_by_the_ten_minutes_and_hp_by_the_day(t):
    await gurps(t, t.ann, "Ada", HT=12)
    await t.ok(t.ann, "character edit", hp=17, fp=2)
    await t.ok(t.gm, "gm time", days=1)
    assert "Nobody regains anything" in await rest(t, minutes=9)
    assert "+3 FP, to 5/12" in await rest(t, minutes=39)
    t.dice.totals(12, 13, 5)
    assert "+2 HP in 3 days, to 19/20. +7 FP, to 12/12" in await rest(t, days=3, hours=23)
    await undo(t)
    ada = await stored(t, "Ada")
    assert (ada.hp, ada.fp) == (17, 5)


async def test_someone_who_is_out_heals_and_only_then_meditates(t):
    await arcanotech(t, t.ann, "Ada")
    await give(t, "Ada", hp=0, arcanist=(await stored(t, "Ada")).arcanist.but(reserve=1))
    t.dice.totals(11)
    assert "No HP back in 1 day. Still out." in await rest(t, days=1)
    assert await t.reserve(t.ann) == 1
    t.dice.totals(10)
    assert "No longer out" in await rest(t, days=1)
    assert (await hp(t, "Ada"), await t.reserve(t.ann)) == ([1], 20)


async def test_npcs_and_those_in_an_encounter_do_not_rest(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.gm, "Orc")):
        await gurps(t, member, name, npc=member is t.gm, HT=10)
        await t.ok(member, "character edit", fp=1)
    await begin(t, t.ben)
    told = await rest(t, hours=2)
    assert "cannot rest" in told and "Orc" not in told
    assert [(await stored(t, name)).fp for name in ("Ada", "Bo", "Orc")] == [10, 1, 1]


async def test_a_rest_needs_a_gm_a_time_and_someone_to_take_it(t):
    assert "free to rest" in text(await t.do(t.gm, "gm time", rest=True, hours=1))
    await gurps(t, t.ann, "Ada")
    assert "give minutes" in text(await t.do(t.gm, "gm time", rest=True))
    assert "⚠️" in text(await t.do(t.ann, "gm time", rest=True, hours=1))


def test_a_very_long_rest_rolls_only_while_it_helps_and_within_a_limit():
    one = Character(key="a", owner=1, name="A", hp=7, max_hp=10)
    assert rested(one, 100_000 * DAY, lambda _: 1)[1:3] == (3, False)
    assert rested(one, 100_000 * DAY, lambda _: 6)[1:3] == (MAX_ROLLS, True)


@pytest.mark.parametrize(("damage", "hp_and_fp"), [("1 fat", (18, -12)), ("1 cr", (17, 12))])
async def test_rest_does_not_give_back_what_is_still_being_taken(t, damage, hp_and_fp):
    await gurps(t, t.ann, "Ada", HT=12, DR=0 if "fat" in damage else 5)
    await t.ok(t.ann, "character edit", hp=17, fp=2)
    await t.ok(t.gm, "gm apply", effects=f"hurt {damage} per turn", targets="Ada")
    t.dice.totals(*[5] * ("fat" in damage))
    assert "Rest does not give back" in await rest(t, days=1)
    ada = await stored(t, "Ada")
    assert (ada.hp, ada.fp) == hp_and_fp


async def test_it_does_once_that_has_run_out(t):
    await gurps(t, t.ann, "Ada", HT=12)
    await t.ok(t.gm, "gm apply", effects="hurt 1 fat per turn for 5", targets="Ada")
    assert "+5 FP, to 12/12" in await rest(t, hours=8)
