"""Range, areas, pushes and teleports, from every source, and what becomes of them with no map."""

import pytest

from tests.support.arena import arcanotech, begin, fill, hp, newest, stored, up, write_spell
from tests.support.maps import cells, on_map, view_on
from tests.support.table import replies, text


def rat(name, at, **more):
    return {"name": name, "called": name, "at": at, **more}


@pytest.fixture
def knowing(t):
    async def prepare(effects, cost=1, **fields):
        await write_spell(t, "Spell", cost=cost, effects=effects, **fields)
        await arcanotech(t, t.ann, "Ada", "Spell", speed=4)

    return prepare


def cast(t, target=None, **more):
    return t.do(t.ann, "cast", spell="Spell", **({"target": target} if target else {}), **more)


async def test_a_target_needs_range_and_a_clear_line(t, knowing):
    await knowing("range 5; hurt 3")
    await arcanotech(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "E5"), rat("Far", "G1"), rat("Hid", "A4"), rat("Near", "F1"), walls="A3")
    await t.refused(cast(t, "Far"), "6 m away", "reaches 5 m")
    await t.refused(cast(t, "Hid"), "no clear line")
    await t.refused(cast(t, "Near, Far"), "Far is 6 m")
    t.dice.exactly(15)
    await cast(t, "F1")
    assert await hp(t, "Near") == [7]


async def test_an_indirect_strike_needs_no_clear_line(t, knowing):
    await knowing("indirect; hurt 3")
    await arcanotech(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "E5"), rat("Hid", "A4"), walls="A3")
    t.dice.exactly(15)
    await cast(t, "Hid")
    assert await hp(t, "Hid") == [7]


async def test_a_burst_on_a_cell_deals_only_its_area_and_stops_at_walls(t, knowing):
    await knowing("burst 2", damage="6", area="2")
    await on_map(t, (t.ann, "E1"), rat("On", "E6"), rat("By", "D5"), rat("Behind", "G6"), walls="F6")
    await t.refused(cast(t, "On, By"), "one target or cell")
    await t.refused(cast(t), "needs a target or a cell")
    await t.refused(cast(t, "Z9"), "off the map")
    t.dice.exactly(15)
    await fill(t.ann, await t.ann.click(newest(t), label="Cast"), spell="Spell", cell="e6")
    assert await hp(t, "On", "By", "Behind") == [8, 8, 10]
    assert {"E6", "C6"} <= {cell.name for cell in (await view_on(newest(t))).last_area}


async def test_friends_are_caught_once_the_player_confirms_unless_it_takes_only_foes(t, knowing):
    await knowing("line 6", damage="3")
    await arcanotech(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "C1"), rat("Rat", "G1"), rat("Beyond", "H1"), rat("Aside", "D2"))
    question = replies(await t.refused(cast(t, "T1"), "would also catch Bo"))[0]
    t.dice.exactly(15)
    await t.step(t.ann, question, "Confirm")
    assert await hp(t, "Bo", "Rat", "Beyond", "Aside") == [17, 7, 10, 10]
    await t.ok(t.gm, "gm spell", name="Spell", effects="line 6 foes")
    t.dice.exactly(15)
    await cast(t, "Rat")
    assert await hp(t, "Bo", "Rat") == [17, 4]


async def test_a_burst_round_the_caster_pushes_the_farthest_first_and_gives_metres_to_walk(t, knowing):
    await knowing("self burst 2 foes; push 2; move 3")
    await on_map(t, (t.ann, "C1"), rat("Near", "D1"), rat("Far", "E1"), rat("Edge", "B1"))
    t.dice.exactly(15)
    await fill(t.ann, await t.ann.click(newest(t), label="Cast"), spell="Spell")
    assert await cells(t, "Near", "Far", "Edge") == ["F1", "G1", "A1"]
    assert up(t) == "Ada" and "Ada can walk 7 m" in text(newest(t))


async def test_a_limit_beside_an_area_takes_the_nearest(t, knowing):
    await knowing("burst 5 foes; targets 2; hurt 3")
    await on_map(t, (t.ann, "A1"), rat("Far", "K1"), rat("Aimed", "H1"), rat("Near", "I2"))
    t.dice.exactly(15)
    await cast(t, "Aimed")
    assert await hp(t, "Aimed", "Near", "Far") == [7, 7, 10]


@pytest.mark.parametrize("aimed_goes_to", ["F2", "T1"])
async def test_a_slow_spell_finds_its_area_as_it_fires_and_misses_one_who_has_gone(t, knowing, aimed_goes_to):
    await knowing("range 6; burst 1", cost=7, damage="3")
    await on_map(t, (t.ann, "A1"), rat("Aimed", "E1"), rat("Other", "K9"))
    await cast(t, "Aimed", end=True)
    await t.ok(t.gm, "move", character="Other", to="G1")
    await t.ok(t.gm, "move", character="Aimed", to=aimed_goes_to)
    await t.ok(t.gm, "combat next")
    has_gone = aimed_goes_to == "T1"
    t.dice.exactly(*[] if has_gone else [15])
    await t.ok(t.gm, "combat next")
    assert await hp(t, "Aimed", "Other") == ([10, 10] if has_gone else [7, 7])
    assert ("out of range or out of sight, and is missed" in text(newest(t))) == has_gone


async def test_a_teleport_goes_as_far_as_its_roll_and_draws_no_attack(t, knowing):
    await knowing("teleport 1d4+speed")
    await arcanotech(t, t.gm, "Orc", npc=True)
    await on_map(t, (t.ann, "A1"), {"name": "Orc", "at": "A2"}, walls="C3")
    await t.refused(cast(t, "J1"), "at most 8 m")
    await t.refused(cast(t, "A2"), "Someone stands")
    await t.refused(cast(t, "E5"), "sees no floor")
    t.dice.exactly(2)
    await cast(t, "I1")
    assert await cells(t, "Ada") == ["G1"] and await hp(t, "Ada") == [20]


async def test_a_touch_walks_up_to_its_target(t, knowing):
    await knowing("range 1; heal 5")
    await arcanotech(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "E1"))
    await t.ok(t.gm, "combat damage", target="Bo", amount=9)
    await cast(t, "Bo")
    assert await cells(t, "Ada") == ["D1"] and await hp(t, "Bo") == [16]


async def test_an_item_bursts_on_a_cell(t):
    await t.ok(t.gm, "gm item", name="Bomb", effects="hurt 4; burst 1")
    await arcanotech(t, t.ann, "Ada")
    await t.ok(t.ann, "character item", name="Bomb", count=1)
    await on_map(t, (t.ann, "A1"), rat("One", "E4"), rat("Two", "F6"), rat("Three", "E7"))
    t.dice.exactly(15)
    await t.ok(t.ann, "use", item="Bomb", target="E5")
    assert await hp(t, "One", "Two", "Three") == [6, 6, 10]


async def test_a_gm_bursts_on_a_cell_and_teleports_someone(t):
    await arcanotech(t, t.ann, "Ada")
    await on_map(t, (t.ann, "C2"), rat("Rat", "E2"))
    await t.ok(t.gm, "gm apply", effects="burst 1; hurt 2; push 2", targets="D2")
    assert await cells(t, "Ada", "Rat") == ["A2", "G2"] and await hp(t, "Ada", "Rat") == [18, 8]
    await t.ok(t.gm, "gm apply", effects="teleport 20", targets="Rat, K9")
    assert await cells(t, "Rat") == ["K9"]
    for line in ("cone 3; hurt 1", "push 2", "burst 2 foes; hurt 1", "self burst 2; hurt 1", "teleport 3"):
        await t.refused(t.do(t.gm, "gm apply", effects=line, targets="Rat"))


async def test_with_no_map_an_area_takes_those_named_and_movement_is_the_gms(t, knowing):
    await knowing("range 2; burst 1; push 3; speed 50%; hurt 3")
    await begin(t, t.ann, {"name": "Rat", "count": 2})
    t.dice.exactly(15)
    result = await cast(t, "Rat 1, Rat 2")
    assert await hp(t, "Rat 1", "Rat 2") == [7, 7] and not (await stored(t, "Rat 1")).fighting.conditions
    assert "For the GM to apply: pushes 3 m; 50% of speed" in text(result) and not newest(t).attachments
    await t.refused(t.do(t.ann, "move", to="B2"), "no map")
    await t.refused(t.do(t.gm, "combat add", name="Rat", at="B2"), "no map")


async def test_a_limited_area_passes_over_the_fallen(t, knowing):
    await knowing("burst 5 foes; targets 2; hurt 3")
    await on_map(t, (t.ann, "A1"), rat("Aimed", "H1"), rat("Down", "I1"), rat("Live", "J1"))
    await t.ok(t.gm, "combat damage", target="Down", amount=10)
    t.dice.exactly(15)
    await cast(t, "Aimed")
    assert await hp(t, "Aimed", "Down", "Live") == [7, 0, 7]


async def test_an_area_tells_only_the_gm_of_an_npc_that_has_gone_round_a_corner(t, knowing):
    await knowing("burst 3; hurt 3")
    await on_map(t, (t.ann, "A1"), rat("Gone", "C3"), walls="E2-E9")
    await t.ok(t.gm, "move", character="Gone", to="G3")
    t.dice.exactly(15)
    said = text(await cast(t, "G1"))
    assert "Gone" not in said and "Nobody in sight" in said and await hp(t, "Gone") == [7] and "Gone" in text(t.dm())


async def test_a_copy_that_is_pushed_into_sight_keeps_the_number_that_it_is_revealed_with(t):
    await arcanotech(t, t.ann, "Ada")
    await on_map(
        t, (t.ann, "A1"), {"name": "Rat", "at": "T14"}, {"name": "Rat", "at": "G2"}, walls="A2-F2, S13-T13, S14"
    )
    await t.ok(t.gm, "gm apply", effects="burst 1; push 1", targets="G3")
    assert await cells(t, "Rat 1", "Rat 2") == ["G1", "T14"] and "Rat 2" not in text(t.tracker())


async def test_a_teleport_typed_elsewhere_is_told_at_the_fight(t, knowing):
    await knowing("teleport 9")
    await on_map(t, (t.ann, "A1"))
    await t.refused(cast(t, "A1"), "there already")
    await cast(t, "G1", where=t.guild.create_text_channel("aside"))
    assert "Teleports to G1" in text(newest(t))


async def test_confirm_holds_only_for_the_character_and_the_turn_that_it_asked_about(t, knowing):
    await knowing("burst 2; hurt 3")
    await on_map(t, (t.ann, "A1"), rat("Rat", "B1"))
    question = replies(await cast(t, "Rat"))[0]
    await t.ok(t.gm, "combat next")
    await t.refused(t.press(t.ann, question, "Confirm"), "has changed since I asked")
    await t.ok(t.gm, "combat end")
    await t.refused(t.press(t.ann, question, "Confirm"), "has changed since I asked")


async def test_a_slow_spell_with_a_bow_takes_its_range_as_it_fires(t):
    await write_spell(t, "Spell", cost=7, damage="+1")
    await t.arcanist(t.ann, "Ada", "Spell")
    await t.ok(t.ann, "character attack", name="Bow", damage="1d imp", level=14, ranged=True)
    await on_map(t, (t.ann, "A1"), rat("Rat", "T1"))
    await cast(t, "Rat", end=True)
    t.dice.totals(9)
    await t.ok(t.gm, "combat next")
    assert "19 yards" in text(newest(t)) and "Missed" in text(newest(t))


async def test_with_no_map_a_gms_area_falls_on_those_named(t):
    await arcanotech(t, t.ann, "Ada")
    said = text(await t.ok(t.gm, "gm apply", effects="burst 2; hurt 3; push 2", targets="Ada"))
    assert await hp(t, "Ada") == [17] and "For the GM to apply: pushes 2 m" in said
    await t.refused(t.do(t.gm, "gm apply", effects="push 2", targets="Ada"), "needs a map")
