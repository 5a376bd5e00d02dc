"""Sides, ambushes, extra actions, the arcanotech defence, and the effects that bear on them."""

import re

import pytest

from tests.support.arena import (
    arcanotech,
    begin,
    choices,
    fill,
    gurps,
    hp,
    newest,
    offered,
    stored,
    turn_card,
    undo,
    up,
    write_spell,
)
from tests.support.table import labels, menu, parts, text

HIT = 15


@pytest.fixture
async def mixed(t):
    """An orc, an ally and a bystander act before Ada. Each hit takes 1 HP."""
    await arcanotech(t, t.ann, "Ada", "Knit Flesh", "Ember Dart", damage="1", influx=20)
    await arcanotech(t, t.gm, "Soldier", npc=True, damage="1")
    npcs = ({"name": "Soldier", "called": name, "side": side} for name, side in SIDES.items())
    await begin(t, *npcs, t.ann)


SIDES = {"Orc": "enemy", "Guide": "party", "Clerk": "neutral"}
EVERYONE = (*SIDES, "Ada")


async def test_a_volley_takes_each_npcs_own_foes(t, mixed):
    t.dice.exactly(HIT, HIT)
    told = text(await t.ok(t.gm, "combat volley"))
    assert await hp(t, *EVERYONE) == [19, 19, 20, 20] and up(t) == "Ada"
    assert "Clerk: No attack: no target" in told


async def test_a_name_is_not_for_an_ally_of_theirs(t, mixed):
    t.dice.exactly(HIT, HIT)
    await t.ok(t.gm, "combat volley", targets="Ada")
    assert await hp(t, *EVERYONE) == [19, 20, 20, 19]


async def test_a_name_that_is_nobodys_foe_is_for_the_side_that_is_up(t, mixed):
    t.dice.exactly(HIT, HIT)
    await t.ok(t.gm, "combat volley", targets="Clerk")
    assert await hp(t, *EVERYONE) == [19, 20, 19, 20]


async def test_the_form_ticks_every_foe_of_the_run(t, mixed):
    form = await t.gm.click(turn_card(t), label="All attack")
    ticked = [name for name, one in choices(form, "targets").items() if one.get("default")]
    assert sorted(ticked) == ["Ada", "Guide", "Orc"]
    t.dice.exactly(HIT, HIT)
    await fill(t.gm, form, targets=ticked[::-1])
    assert await hp(t, *EVERYONE) == [19, 19, 20, 20]


async def test_menus_put_foes_first_for_harm_and_friends_for_help(t, mixed):
    for _ in SIDES:
        await t.ok(t.gm, "combat next")
    assert [one["label"] for one in menu(turn_card(t))["options"]] == ["Orc"]
    for spell, first in (("Ember Dart", ["Orc"]), ("Knit Flesh", ["Guide", "Ada"])):
        names = [one["name"] for one in await offered(t, t.ann, "cast", "target", spell=spell)]
        assert names[: len(first)] == first
    assert "Guide · ally" in text(t.tracker()) and "Clerk · neutral" in text(t.tracker())


async def test_the_fight_is_won_by_side(t, mixed):
    assert "End encounter" not in labels(t.tracker())
    await t.ok(t.gm, "combat damage", target="Orc", amount=20)
    assert "End encounter" in labels(t.tracker())
    assert "Is now on the enemy's side" in text(await t.ok(t.gm, "combat edit", target="Ada", side="enemy"))
    assert "End encounter" not in labels(t.tracker())
    await undo(t)
    assert "End encounter" in labels(t.tracker())


async def test_a_side_is_a_gms_to_give_and_ends_with_the_fight(t, mixed):
    await t.refused(t.do(t.gm, "combat edit", target="Orc", side="enemy"), "changes nothing")
    await t.ok(t.gm, "combat edit", target="Ada", side="neutral")
    await t.ok(t.ann, "combat leave")
    await t.refused(t.do(t.ann, "combat join", side="party"), "Only a GM")
    await t.ok(t.ann, "combat join")
    assert "Ada · neutral" in text(t.tracker())
    await t.ok(t.gm, "combat end")
    await begin(t, t.ann)
    assert "neutral" not in text(t.tracker())


async def test_a_plan_keeps_sides(t, mixed):
    await t.ok(t.gm, "combat save", name="Gate")
    await t.ok(t.gm, "combat end")
    t.dice.exactly(7)
    await t.ok(t.gm, "combat start", encounter="Gate", hidden=True)
    assert "Guide · ally" in text(t.tracker()) and "Orc" not in text(t.tracker())


async def test_a_volley_goes_on_past_a_player_whom_it_puts_out(t):
    await arcanotech(t, t.ann, "Ada", hp=1)
    await arcanotech(t, t.ben, "Bo")
    await arcanotech(t, t.gm, "Orc", npc=True, damage="1")
    await begin(t, {"name": "Orc"}, t.ann, {"name": "Orc"}, t.ben)
    t.dice.exactly(HIT, HIT)
    await t.ok(t.gm, "combat volley")
    assert await hp(t, "Ada", "Bo") == [0, 19] and up(t) == "Bo"


async def test_a_goblin_whose_skill_is_under_3_does_not_stop_a_volley(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.gm, "Goblin", "1 cr", 10, npc=True)
    await begin(t, {"name": "Goblin", "count": 3}, t.ann)
    await t.ok(t.gm, "gm apply", effects="-8 attack", targets="Goblin 2")
    t.dice.totals(10, 10)
    assert "Goblin 2: No attack: effective skill is under 3" in text(await t.ok(t.gm, "combat volley"))
    assert await hp(t, "Ada") == [18] and up(t) == "Ada"


def order(t):
    return re.findall(r"(?m)^(?:▶️|▫️) (\w+)", text(t.tracker()))


@pytest.mark.parametrize(("side", "first", "second"), [("enemy", "Orc", "Ada"), ("party", "Ada", "Orc")])
async def test_an_ambush_goes_first_in_round_1_at_a_bonus(t, side, first, second):
    await arcanotech(t, t.ann, "Ada", damage="1")
    await arcanotech(t, t.gm, "Orc", npc=True, damage="1")
    await t.ok(t.gm, "combat start", ambush=side)
    await t.ok(t.ann, "combat join", initiative=1 if first == "Ada" else 9)
    await t.ok(t.gm, "combat add", name="Orc", initiative=5)
    await t.ok(t.gm, "combat next")
    assert order(t) == [first, second]
    # Defence is 15, so a 4 hits only with the bonus.
    t.dice.exactly(4, 4)
    for _ in range(2):
        await t.ok(t.gm, "attack", character=first, target=second)
    assert sum(await hp(t, "Ada", "Orc 1")) == 39
    for _ in range(2):
        await t.ok(t.gm, "combat next")
    assert order(t) == [second, first] and up(t).startswith(second) and "Ambush" not in text(t.tracker())


async def test_an_ambush_and_hidden_are_a_gms(t):
    await t.refused(t.do(t.ann, "combat start", ambush="party"), "Only a GM")
    await t.refused(t.do(t.gm, "combat start", hidden=True), "Give encounter too")


async def test_an_action_past_the_turns_own_is_marked(t):
    await arcanotech(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Post"})
    await t.ok(t.gm, "gm apply", effects="+1 actions", targets="Ada")
    t.dice.exactly(1, 1, 1)
    marked = ["extra action" in text(await t.ok(t.ann, "attack", target="Post")) for _ in range(3)]
    assert marked == [False, False, True]


@pytest.mark.parametrize(
    ("ranged", "force", "dice", "lost"),
    [
        (True, 18, (15, 11), 0),
        (True, 18, (15, 10), 1),
        (False, 18, (15, 7), 0),
        (True, 10, (20,), 2),
        (True, 10, (2,), 0),
    ],
)
async def test_a_parry(t, ranged, force, dice, lost):
    await arcanotech(t, t.ann, "Ada", dexterity=14, force=force)
    await arcanotech(t, t.ben, "Bo", damage="1")
    await t.ok(t.ben, "character attack", name="Rifle", ranged=ranged)
    await begin(t, t.ann, t.ben)
    await t.step(t.ann, turn_card(t), "Defend")
    t.dice.exactly(*dice)
    await t.ok(t.ben, "attack", target="Ada", end=True)
    assert await hp(t, "Ada") == [20 - lost] and not (await stored(t, "Ada")).fighting.conditions


@pytest.mark.parametrize(
    ("line", "asked", "dice", "hits"),
    [
        (None, "advantage", (1, HIT), True),
        (None, "disadvantage", (HIT, 1), False),
        ("advantage", None, (1, HIT), True),
        ("disadvantage", None, (HIT, 1), False),
        ("advantage", "advantage", (1, HIT), True),
        ("advantage", "disadvantage", (HIT,), True),
        ("advantage; disadvantage", None, (1,), False),
    ],
)
@pytest.mark.parametrize(("command", "options"), [("attack", {}), ("cast", {"spell": "Zap"})])
async def test_advantage(t, command, options, line, asked, dice, hits):
    await write_spell(t, "Zap", cost=0, damage="1")
    await arcanotech(t, t.ann, "Ada", "Zap", damage="1")
    await begin(t, t.ann, {"name": "Post"})
    if line:
        await t.ok(t.gm, "gm apply", effects=line, targets="Ada")
    t.dice.exactly(*dice)
    shown = text(await t.ok(t.ann, command, target="Post", **options, **({"dice": asked} if asked else {})))
    assert await hp(t, "Post 1") == [10 - hits] and ("keeping" in shown) == (len(dice) == 2)


async def test_advantage_counts_on_checks_and_saves_unless_it_waits_for_an_attack(t):
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.gm, "gm apply", effects="advantage next", targets="Ada")
    t.dice.exactly(3)
    await t.ok(t.ann, "roll", what="Force vs 15")
    await t.ok(t.gm, "gm apply", effects="advantage", targets="Ada")
    t.dice.exactly(3, 12, 3, 12)
    assert "keeping 12" in text(await t.ok(t.ann, "roll", what="Force vs 15"))
    await t.ok(t.gm, "gm apply", effects="hurt 5 save Force 15", targets="Ada")
    assert await hp(t, "Ada") == [20]


async def test_a_slow_spell_keeps_its_dice_and_gurps_takes_none(t):
    await write_spell(t, "Slow Zap", cost=9, damage="1")
    await arcanotech(t, t.ann, "Ada", "Slow Zap", "Glimmer Shield")
    await t.ok(t.ann, "character attack", name="Sword", damage="1d cut", level=12)
    await begin(t, t.ann, {"name": "Post"})
    await t.refused(t.do(t.ann, "attack", target="Post", using="Sword", dice="advantage"), "for 1d20")
    await t.refused(t.do(t.ann, "cast", spell="Glimmer Shield", dice="advantage"), "Leave dice out")
    await t.ok(t.ann, "cast", spell="Slow Zap", target="Post", dice="advantage", end=True)
    t.dice.exactly(1, HIT)
    await t.ok(t.gm, "combat next")
    assert await hp(t, "Post 1") == [9]


async def test_root_bars_moving_and_retreating_and_nothing_else(t):
    await gurps(t, t.ann, "Ada", "1 cr", Dodge=8)
    await gurps(t, t.ben, "Bo", "1 cr")
    await begin(t, t.ann, t.ben)
    await t.ok(t.gm, "gm apply", effects="root", targets="Ada")
    await t.refused(t.do(t.ann, "attack", target="Bo", manoeuvre="move"), "from moving")
    t.dice.totals(10, 10)
    await t.ok(t.ann, "attack", target="Bo", end=True)
    await t.ok(t.ben, "attack", target="Ada")
    assert "Dodge" in labels(newest(t)) and "Dodge and retreat" not in labels(newest(t))


async def charm_one_of(t, orcs):
    await write_spell(t, "Beguile", cost=0, effects="charm for 1")
    await arcanotech(t, t.ann, "Ada", "Beguile")
    await arcanotech(t, t.gm, "Orc", npc=True, damage="1")
    await begin(t, t.ann, {"name": "Orc", "count": orcs})
    t.dice.exactly(HIT)
    return text(await t.ok(t.ann, "cast", spell="Beguile", target="Orc 1", end=True))


async def test_a_charmed_enemy_fights_for_the_caster_while_it_lasts(t):
    assert "on the party's side" in await charm_one_of(t, orcs=2)
    assert "Orc 1 · ally" in text(t.tracker())
    t.dice.exactly(HIT, HIT)
    await t.ok(t.gm, "combat volley")
    assert await hp(t, "Ada", "Orc 1", "Orc 2") == [19, 20, 19] and "ally" not in text(t.tracker())


async def test_damage_that_is_rolled_once_keeps_its_first_roll(t):
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.gm, "gm apply", effects="hurt 1d4 RRAD per turn once for 3", targets="Ada")
    t.dice.exactly(3)
    await t.ok(t.ann, "turn", count=6)
    await t.ok(t.gm, "gm apply", effects="hurt 1d4 RRAD per turn once for 4", targets="Ada")
    t.dice.exactly(2)
    await t.ok(t.gm, "gm time", minutes=1)
    assert await hp(t, "Ada") == [20 - 3 * 3 - 2 * 4]


async def test_a_benefit_for_allies_waits_for_each_ones_attack_on_the_target(t):
    await write_spell(t, "Scan", cost=0, effects="allies advantage next for 3; targets 1")
    await arcanotech(t, t.ann, "Ada", "Scan", damage="1")
    await arcanotech(t, t.ben, "Bo", damage="1")
    await begin(t, t.ann, t.ben, {"name": "Orc", "count": 2})
    assert (await offered(t, t.ann, "cast", "target", spell="Scan"))[0]["name"] == "Orc 1"
    for target in ({}, {"target": "Bo"}):
        await t.refused(t.do(t.ann, "cast", spell="Scan", **target), "helps against one foe")
    await t.refused(t.do(t.ann, "cast", spell="Scan", target="the moon"), "would reach nobody")
    assert "nothing is applied" in text(await t.ok(t.ann, "cast", spell="Scan", target='"the moon"'))
    assert not (await stored(t, "Bo")).fighting.conditions
    await t.ok(t.ann, "cast", spell="Scan", target="Orc 1")
    assert not (await stored(t, "Orc 1")).fighting.conditions
    for member, target, dice in ((t.ben, 2, (1,)), (t.ben, 1, (1, HIT)), (t.ben, 1, (1,)), (t.ann, 1, (1, HIT))):
        t.dice.exactly(*dice)
        await t.ok(member, "attack", target=f"Orc {target}")
    assert await hp(t, "Orc 1", "Orc 2") == [8, 10]
    await t.refused(t.do(t.gm, "gm item", name="Gas", effects="allies hurt 3"), "only for a benefit")


@pytest.fixture
async def charmed(t):
    await charm_one_of(t, orcs=3)


@pytest.mark.parametrize("by_form", [False, True])
async def test_a_charm_that_ends_in_a_volley_spares_its_bearer(t, charmed, by_form):
    t.dice.exactly(HIT, HIT, HIT)
    if by_form:
        form = await t.gm.click(turn_card(t), label="All attack")
        await fill(t.gm, form, targets=[name for name, one in choices(form, "targets").items() if one.get("default")])
    else:
        await t.ok(t.gm, "combat volley")
    assert await hp(t, "Ada", "Orc 1", "Orc 2", "Orc 3") == [18, 20, 19, 20]


@pytest.mark.parametrize("side", ["enemy", "neutral"])
async def test_the_side_of_someone_charmed_is_not_edited(t, charmed, side):
    await t.refused(t.do(t.gm, "combat edit", target="Orc 1", side=side), "Beguile decides whom Orc 1 fights for")


async def test_the_gms_menu_for_a_hidden_ally_has_its_foes(t):
    await arcanotech(t, t.gm, "Spy", npc=True)
    await arcanotech(t, t.ann, "Ada")
    await begin(t, t.ann, {"name": "Spy", "hidden": True, "side": "party"}, {"name": "Orc"})
    await t.ok(t.ann, "combat next")
    on_gms, on_tables = (str(parts(card)) for card in (t.dm(), turn_card(t)))
    assert "Orc 1" in on_gms and "Ada" not in on_gms and "Ada" in on_tables and "Orc 1" not in on_tables


async def test_the_table_is_told_that_an_npc_is_rooted(t):
    await begin(t, {"name": "Orc"})
    await t.ok(t.gm, "gm apply", effects="root for 2", targets="Orc 1")
    assert "keeps them from moving" in text(newest(t))


async def test_a_benefit_for_allies_counts_against_anyone_if_the_target_is_for_something_else(t):
    await write_spell(t, "Rally", cost=0, effects="shield 2; allies +2 attack next for 3; targets 1")
    await arcanotech(t, t.ann, "Ada", "Rally")
    await arcanotech(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben, {"name": "Orc"})
    await t.ok(t.ann, "cast", spell="Rally", target="Bo")
    t.dice.exactly(1)
    assert "Rally +2" in text(await t.ok(t.ben, "attack", target="Orc 1")).replace("\u00a0", " ")


async def test_an_item_for_allies_needs_no_foe_unless_its_line_has_targets(t):
    await t.ok(t.gm, "gm item", name="Banner", effects="allies +2 attack next")
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.ann, "character item", name="Banner", count=1)
    await begin(t, t.ann, {"name": "Orc"})
    await t.ok(t.ann, "use", item="Banner")
    t.dice.exactly(1)
    assert "Banner +2" in text(await t.ok(t.ann, "attack", target="Orc 1")).replace("\u00a0", " ")
