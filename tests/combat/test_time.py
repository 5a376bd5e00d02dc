"""The clock, an imprint and a rest, against conditions and channelling."""

import pytest

from rules.characters.character import Character
from rules.combat import turn
from rules.combat.harm import is_out
from rules.combat.sums import Fighter
from rules.effects.conditions import Condition, Fighting
from rules.flux.fluxon import Channelling, Fluxon, Risk
from rules.gm.house import HouseRules
from tests.support.arena import arcanotech, begin, gurps, hp, stored, undo
from tests.support.effects import condition
from tests.support.sheet import give
from tests.support.table import Dice, text

DRAWN = Channelling(power=9, duration=15, left=15, penalty=0, risk=Risk.NEVER, rating=1)
POISON = condition("Poison", "hurt 1 RMEC per turn", 600)
STUN = condition("Stun", "control", 3)


async def afflicted(t, member, name, *conditions):
    await arcanotech(t, member, name, hp=50)
    fluxon = Fluxon(awareness=14, mastery=12, channelling=DRAWN, points=1, basic_points=9)
    await give(t, name, fluxon=fluxon, fighting=Fighting(conditions=conditions))


async def turns_left(t, name):
    one = await stored(t, name)
    return [held.turns for held in one.fighting.conditions], one.fluxon.channelling and one.fluxon.channelling.left


async def test_a_minute_is_ten_turns_of_each_condition(t):
    await afflicted(t, t.ann, "Ada", POISON, STUN, Condition(name="Cursed"))
    before = await t.state()
    shown = text(await t.ok(t.gm, "gm time", minutes=1))
    assert "Suffers 10 damage over 10 turns" in shown and "No longer has Stun" in shown
    assert await turns_left(t, "Ada") == ([590, None], 5) and await hp(t, "Ada") == [40]
    await undo(t)
    assert await t.state() == before


async def test_in_an_encounter_time_goes_by_turns_though_points_recover(t):
    await afflicted(t, t.ann, "Ada", POISON, STUN)
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=1)
    await t.ok(t.gm, "gm time", days=2)
    ada = await stored(t, "Ada")
    assert await turns_left(t, "Ada") == ([600, 3], 15) and (ada.hp, ada.fluxon.points) == (50, 3)


async def test_a_finished_imprint_passes_turns_for_its_members_alone(t):
    await afflicted(t, t.cat, "Cy", POISON, STUN)
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo")):
        await t.fluxon(member, name)
    await t.ok(t.gm, "combat condition", target="Bo", name="Dizzy", turns=20)
    await t.ok(t.ann, "manifest", kind="group")
    await t.step(t.ben, t.card(), "Join")
    t.dice.totals(10, 10, 10, 10)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.ann, t.card(), "Imprint")
    t.dice.totals(10)
    await t.rule("Finish imprint")
    assert await turns_left(t, "Cy") == ([600, 3], 15) and await hp(t, "Cy") == [50]
    assert await turns_left(t, "Bo") == ([], None)


async def test_a_rest_passes_its_own_turns_for_whoever_rests(t):
    await afflicted(t, t.ann, "Ada", condition("Poison", "hurt 1 RMEC per turn", 20), STUN)
    await afflicted(t, t.ben, "Bo", STUN)
    await t.ok(t.ann, "character item", name="Flux Crystal")
    await t.ok(t.ann, "spell rest", crystal=True)
    assert await turns_left(t, "Ada") == ([10], 5)
    t.dice.totals(13, 9)
    assert "the channelling ends" in text(await t.ok(t.ann, "spell rest"))
    assert await turns_left(t, "Ada") == ([], None) and await hp(t, "Ada") == [30]
    assert await turns_left(t, "Bo") == ([3], 15) and "Day 1, 00:00" in text(await t.ok(t.ann, "campaign show"))


async def test_nobody_rests_while_out(t):
    await arcanotech(t, t.ann, "Ada", "Glimmer Shield", hp=5)
    await arcanotech(t, t.ben, "Bo")
    await t.ok(t.ann, "cast", spell="Glimmer Shield")
    await give(t, "Ada", fighting=Fighting(conditions=[POISON]))
    assert "regains nothing" in text(await t.ok(t.ann, "spell rest"))
    await t.refused(t.do(t.ann, "spell rest"), "is out")
    assert "regains nothing" in text(await t.ok(t.gm, "spell rest", party=True))
    assert await hp(t, "Ada") == [0] and await t.reserve(t.ann) < 20


async def test_the_clock_tells_the_table_nothing_of_an_npcs_conditions(t):
    await begin(t, {"name": "Orc"})
    await t.ok(t.gm, "combat edit", target="Orc", keep=True)
    await t.ok(t.gm, "combat end")
    await give(t, "Orc 1", fighting=Fighting(conditions=[POISON]))
    assert "Suffers 10" in text(await t.ok(t.gm, "gm time", hours=1)) and "Orc" not in text(t.public()[-1])


@pytest.mark.parametrize(
    ("start", "ht", "lasts", "turns", "faces", "end", "out"),
    [
        (20, {}, 2, 10, [3, 4], 13, False),
        (5, {}, 600, 10, [3, 4], -2, True),
        (5, {"HT": 10}, 600, 10, [6, 3, 3, 3, 2, 5, 5, 5], -3, True),
        (5, {"HT": 10}, 1, 10, [6, 3, 3, 3], -1, False),
        (0, {}, 600, 10, [], 0, True),
        (5000, {}, 9000, 2000, [1] * 1000, 4000, False),
    ],
)
def test_damage_is_rolled_for_each_turn_until_its_bearer_is_out(start, ht, lasts, turns, faces, end, out):
    burning, die = Fighting(conditions=[condition("Poison", "hurt 1d6 RMEC per turn", lasts)]), Dice()
    die.exactly(*faces)
    bearer = Character(key="c1", owner=1, name="Ada", hp=start, max_hp=5000, attributes=ht, fighting=burning)
    after, _ = turn.passed(Fighter(bearer), turns, HouseRules(), die)
    assert (after.hp, is_out(after)) == (end, out) and not die.waiting
    assert [one.turns for one in after.fighting.conditions] == ([lasts - turns] if lasts > turns else [])


async def test_the_clock_deals_damage_per_turn_that_has_no_end(t):
    await gurps(t, t.ann, "Ada", hp=25)
    await t.ok(t.gm, "gm apply", effects="hurt 1 per turn", targets="Ada")
    await t.ok(t.gm, "gm time", minutes=1)
    assert await hp(t, "Ada") == [15]
    await t.ok(t.gm, "gm time", days=1)
    assert await hp(t, "Ada") == [0]


async def test_long_fatigue_is_one_line_and_stops_as_far_below_0_as_the_maximum_is_above(t):
    await gurps(t, t.ann, "Ada", hp=100, HT=12)
    await t.ok(t.gm, "gm apply", effects="hurt 1 fat per turn for 40", targets="Ada")
    assert text(await t.ok(t.gm, "gm time", hours=8)).count("FP") == 1
    assert (await stored(t, "Ada")).fp == -12 and await hp(t, "Ada") == [72]
    assert "FP" not in text(await t.ok(t.gm, "gm time", hours=8))
    await t.ok(t.gm, "gm apply", effects="fatigue 2", targets="Ada")
    assert "No FP lost, still -12/12" in text(t.public()[-1])
    await t.refused(t.do(t.ann, "character edit", fp=-13), "FP stop at -12")
    await t.ok(t.ann, "character edit", fp=-12)
