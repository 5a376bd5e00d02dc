"""/gm time with rest."""

import pytest

from rules.characters.character import Character
from rules.clock import DAY
from rules.combat.resting import MAX_ROLLS, Calm, rested
from tests.support.arena import arcanotech, begin, gurps, hp, stored, undo
from tests.support.sheet import give
from tests.support.table import text


async def rest(t, **time):
    return text(await t.ok(t.gm, "gm time", rest=True, **time))


async def test_fp_comes_back_by_the_ten_minutes_and_hp_by_the_day(t):
    await gurps(t, t.ann, "Ada", HT=12)
    await t.ok(t.ann, "character edit", max_hp=19, hp=16, fp=2)
    await t.ok(t.gm, "gm time", days=1)
    assert "Nobody regains anything" in await rest(t, minutes=9)
    assert "+3 FP, to 5/12" in await rest(t, minutes=39)
    t.dice.totals(12, 13, 5)
    assert "+2 HP in 3 days, to 18/19. +7 FP, to 12/12" in await rest(t, days=3, hours=23)
    await undo(t)
    ada = await stored(t, "Ada")
    assert (ada.hp, ada.fp) == (16, 5)


async def test_someone_who_is_out_heals_and_only_then_meditates(t):
    await arcanotech(t, t.ann, "Ada")
    await give(t, "Ada", hp=0, arcanist=(await stored(t, "Ada")).arcanist.but(reserve=1))
    t.dice.totals(11)
    assert "No HP back in 1 day. Still out." in await rest(t, days=1)
    assert await t.reserve(t.ann) == 1
    t.dice.totals(10)
    assert "No longer out" in await rest(t, days=1)
    assert (await hp(t, "Ada"), await t.reserve(t.ann)) == ([2], 20)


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
    assert rested(one, Calm(100_000 * DAY, 0), lambda _: 1)[1:] == (3, False)
    assert rested(one, Calm(100_000 * DAY, 0), lambda _: 6)[1:] == (MAX_ROLLS, True)


@pytest.mark.parametrize(
    ("effects", "hours", "rolls", "hp_and_fp", "disturbed"),
    [
        ("hurt 1 fat per turn for 2", 24, 1, (19, 12), False),
        ("hurt 1 fat per turn for 5", 24, 0, (14, 12), True),
        ("hurt 1 fat per turn for 5", 1, 0, (14, 2), True),
        ("hurt 1 RRAD per turn for 2", 24, 0, (15, 12), True),
        ("hurt 1 RRAD per turn for 2", 25, 1, (17, 12), False),
        ("hurt 1 RRAD per turn for 5; shield 100", 24, 1, (19, 12), False),
        ("hurt 0 RRAD per turn", 24, 1, (19, 12), False),
    ],
)
async def test_only_the_time_after_a_conditions_damage_counts(t, effects, hours, rolls, hp_and_fp, disturbed):
    await gurps(t, t.ann, "Ada", HT=12)
    await t.ok(t.ann, "character edit", hp=17, fp=2)
    await t.ok(t.gm, "gm apply", effects=effects, targets="Ada")
    t.dice.totals(*[5] * rolls)
    assert ("gave nothing back" in await rest(t, hours=hours)) == disturbed
    ada = await stored(t, "Ada")
    assert (ada.hp, ada.fp) == hp_and_fp


async def test_damage_that_armour_always_stops_disturbs_no_rest(t):
    await gurps(t, t.ann, "Ada", HT=12, DR=5)
    await t.ok(t.ann, "character edit", hp=17)
    await t.ok(t.gm, "gm apply", effects="hurt 5 cr per turn", targets="Ada")
    t.dice.totals(5, 5)
    assert "+3 HP in 2 days" in await rest(t, days=2)
