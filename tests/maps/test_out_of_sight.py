"""What the party does not see changes nothing that the table is shown."""

import pytest

from rules.combat.encounter import Encounter
from tests.support.arena import arcanotech, gurps, newest, stored, write_spell
from tests.support.map_files import picture, uvtt
from tests.support.maps import cells, on_map, shown
from tests.support.rooms import backroom
from tests.support.table import labels, replies, text

ROOMS = ("rooms.uvtt", uvtt(8, 3, [[(4, 0), (4, 1)], [(4, 2), (4, 3)]], [((4, 1), (4, 2), True)], picture(256, 96)))


def rat(name, at, **more):
    return {"name": name, "called": name, "at": at, **more}


async def test_a_door_shut_out_of_sight_is_found_only_by_walking_to_it(t):
    await gurps(t, t.ann, "Ada", Basic_Move=12)
    walls = [[(4, 0), (4, 1)], [(4, 2), (4, 5)], [(1, 3), (4, 3)]]
    await on_map(t, (t.ann, "D2"), file=("d.uvtt", uvtt(8, 5, walls, [((4, 1), (4, 2), False)])))
    for cell in ("A3", "A5", "B5"):
        await t.ok(t.ann, "move", to=cell)
    await t.ok(t.gm, "combat next")
    before = await shown(t, t.ann)
    await t.ok(t.gm, "map door", at="D2", state="shut")
    assert await shown(t, t.ann) == before
    assert "way blocked" in text(await t.ok(t.ann, "move", to="E2"))
    assert await cells(t, "Ada") == ["D3"] and [one.state for one in (await shown(t, t.ann)).doors] == ["shut"]


async def test_a_cell_made_solid_out_of_sight_is_found_only_by_walking_to_it(t):
    await gurps(t, t.ann, "Ada", Basic_Move=12)
    await on_map(t, (t.ann, "A1"), width=6, height=4, walls="B2-F2, F1")
    await t.ok(t.ann, "move", to="A3")
    await t.ok(t.ann, "move", to="C3")
    before, posted = await shown(t, t.ann), len(t.public())
    assert "F1" in {cell.name for cell in before.solid}
    await t.ok(t.gm, "map wall", cells="D1")
    assert (await shown(t, t.ann), len(t.public())) == (before, posted)
    assert "way blocked" in text(await t.ok(t.ann, "move", to="D1"))
    assert await cells(t, "Ada") == ["C1"]


async def test_a_burst_on_a_hidden_npc_leaves_no_mark(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "A1"), rat("Imp", "K7", hidden=True))
    before = await shown(t, t.ann)
    await t.ok(t.gm, "gm apply", effects="burst 1; +1 attack", targets="Imp")
    assert await shown(t, t.ann) == before


async def test_a_push_that_breaks_a_spell_out_of_sight_is_not_told(t):
    await write_spell(t, "Gust", cost=1, effects="burst 3; push 1")
    await write_spell(t, "Long", cost=18)
    await arcanotech(t, t.ann, "Ada", "Gust")
    await arcanotech(t, t.gm, "Orc", "Long", npc=True)
    await on_map(t, {"name": "Orc", "called": "Gone", "at": "C3"}, (t.ann, "A1"), walls="E2-E9")
    await t.ok(t.gm, "cast", spell="Long", end=True)
    await t.ok(t.gm, "move", character="Gone", to="G3")
    t.dice.exactly(15)
    await t.ok(t.ann, "cast", spell="Gust", target="G1")
    assert (await stored(t, "Gone")).arcanist.concentration is None and "Gone" not in text(newest(t))


@pytest.mark.parametrize("hiding_place", ["I4", "T4"])
@pytest.mark.parametrize(
    "spell", [{"effects": "teleport 30"}, {"damage": "3", "effects": "burst 3; indirect; range 12"}]
)
async def test_a_slow_spell_misses_a_target_that_has_gone_out_of_sight_wherever_it_is(t, spell, hiding_place):
    await write_spell(t, "Slow", cost=8, **spell)
    await arcanotech(t, t.ann, "Ada", "Slow", influx=4)
    await on_map(t, (t.ann, "A1"), rat("Grunt", "F2"), walls="H3-H14, I3-T3")
    await t.ok(t.ann, "cast", spell="Slow", target="Grunt", end=True)
    await t.ok(t.gm, "move", character="Grunt", to=hiding_place)
    await t.ok(t.gm, "combat next")
    assert "out of sight, and is missed" in text(newest(t))
    assert await cells(t, "Ada") == ["A1"] and (await stored(t, "Grunt")).hp == 10


async def test_the_table_sees_only_what_a_character_has_seen(t):
    await t.ok(t.gm, "map set", file=ROOMS)
    nothing = await t.ok(t.ann, "map show")
    assert "seen none of it" in text(nothing) and not nothing.response.attachments
    await gurps(t, t.ann, "Ada")
    await t.ok(t.gm, "combat join", character="Ada", initiative=5, at="A2")
    await t.ok(t.gm, "combat add", name="Rat", initiative=1, at="B2")
    await t.ok(t.gm, "combat next")
    known = (await shown(t, t.ann)).known
    await t.ok(t.ann, "combat leave")
    assert (await shown(t, t.ann)).known == known


async def test_the_first_player_joins_at_any_cell_that_is_seen_from_the_start(t):
    await gurps(t, t.ann, "Ada")
    await t.ok(t.gm, "map set", file=ROOMS, start="A1")
    await t.refused(t.do(t.ann, "combat join", initiative=5, at="G2"), "seen no floor")
    await t.ok(t.ann, "combat join", initiative=5, at="C3")
    assert await cells(t, "Ada") == ["C3"]


@pytest.mark.parametrize("has_joined", [True, False])
@pytest.mark.parametrize("walls", ["E1-E3, F3-G3, H1-H3", "E1-E3, F3, H1-H3"])
async def test_an_ambush_never_spills_through_a_wall_or_into_sight(t, walls, has_joined):
    await gurps(t, t.ann, "Ada")
    await on_map(t, *[(t.ann, "A5")] * has_joined, width=8, height=5, walls=walls, start="A5", begun=False)
    await t.refused(t.do(t.gm, "combat add", name="Orc", count=9, at="F1", initiative=1), "not enough room near F1")
    await t.ok(t.gm, "combat add", name="Orc", count=4, at="F1", initiative=1)
    await t.ok(t.gm, "character create", name="Orc Chief", npc=True)
    if "G3" in walls:
        await t.refused(t.do(t.gm, "combat add", name="Orc", at="F1", initiative=1, hidden=True), "not enough room")
        await t.refused(t.do(t.gm, "combat join", character="Orc Chief", at="F1", hidden=False), "not enough room")
    else:
        await t.ok(t.gm, "combat add", name="Orc", count=9, at="F1", initiative=1, hidden=True)
    if not has_joined:
        await t.ok(t.ann, "combat join", initiative=5)
    assert "Orc" not in "".join(map(text, t.public()))


async def test_a_copy_does_not_cross_the_open_to_another_hiding_place(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "J7"), walls="S7, B7")
    await t.refused(t.do(t.gm, "combat add", name="Orc", count=2, at="T7", initiative=1), "not enough room near T7")


async def test_a_blocked_walk_to_a_target_says_that_the_action_is_lost(t):
    await gurps(t, t.ann, "Ada", Basic_Move=20)
    await gurps(t, t.ben, "Bo")
    await on_map(t, (t.ann, "A1"), (t.ben, "G4"), rat("Rat", "H3"), width=8, height=4, walls="B2-F2, F3-F4")
    for cell in ("A3", "C3"):
        await t.ok(t.ann, "move", to=cell)
    await t.ok(t.gm, "map wall", cells="D1")
    assert "loses the action" in text(await t.ok(t.ann, "attack", target="Rat"))


async def test_a_blocked_walk_to_help_a_friend_loses_no_action(t):
    await t.ok(t.gm, "gm item", name="Salve", effects="heal 3; range 1")
    await gurps(t, t.ann, "Ada", Basic_Move=20)
    await gurps(t, t.ben, "Bo")
    await t.ok(t.ann, "character item", name="Salve")
    await on_map(t, (t.ann, "A1"), (t.ben, "H3"), width=8, height=4, walls="B2-F2, F3-F4")
    await t.ok(t.gm, "combat damage", target="Bo", amount=5)
    for cell in ("A3", "C3"):
        await t.ok(t.ann, "move", to=cell)
    await t.ok(t.gm, "map wall", cells="D1")
    said = text(await t.ok(t.ann, "use", item="Salve", target="Bo"))
    assert "way blocked" in said and "action" not in said


async def test_a_start_under_the_fog_is_not_named_to_the_table(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "A2"), file=ROOMS, start="H3")
    assert "H3." not in text(await t.ok(t.ann, "map show")) and "at H3." in text(await t.ok(t.gm, "map show"))


async def start_with_gobs_waiting_in_a_closet(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo", Basic_Speed=6)
    await on_map(t, (t.ben, "A1"), start="A1", walls="K1-K3, L3-M3, N1-N3, A8-T8", begun=False)
    await t.ok(t.gm, "combat add", name="Orc", count=40, at="P12", initiative=2)
    await t.ok(t.gm, "combat add", name="Gob", count=4, at="L1", initiative=1)
    await t.ok(t.gm, "combat save", name="Den")
    there = t.guild.create_text_channel("there")
    started = await t.ok(t.gm, "combat start", encounter="Den", where=there)
    await t.ok(t.ann, "combat join", initiative=9, where=there)
    await t.ok(t.gm, "combat next", where=there)
    return there, next(one for one in replies(started) if "Reinforce" in labels(one))


@pytest.mark.parametrize(
    "changes",
    [
        [("move", {"character": "Orc 41", "to": "L1"}), ("move", {"character": "Orc 42", "to": "L2"})],
        [("map wall", {"cells": "M2"})],
        [("map wall", {"cells": "L1-M2"})],
        [("map set", {"width": 10})],
        [("map set", {"remove": True})],
        [("map set", {"remove": True}), ("map set", {})],
    ],
)
async def test_reinforcements_stay_an_ambush_whatever_becomes_of_their_cells(t, changes):
    there, card = await start_with_gobs_waiting_in_a_closet(t)
    for command, options in changes:
        reply = replies(await t.ok(t.gm, command, where=there, **options))[0]
        if "Confirm" in labels(reply):
            await t.step(t.gm, reply, "Confirm")
    reply = replies(await t.press(t.gm, card, "Reinforce"))[0]
    assert "brought in: 4" in text(reply) and bool(reply.attachments) != ("remove" in changes[-1][1])
    assert "Gob" not in "".join(map(text, t.public(there)))


async def test_no_body_leaves_the_tracker_for_reinforcements_that_come_in_out_of_sight(t):
    there, card = await start_with_gobs_waiting_in_a_closet(t)
    await t.ok(t.gm, "combat add", name="Rat", called="Rat", at="C2", initiative=1, where=there)
    await t.ok(t.gm, "combat damage", target="Rat", amount=10, where=there)
    before = list(map(text, t.public(there)))
    assert "brought in: 4" in text(await t.press(t.gm, card, "Reinforce"))
    assert list(map(text, t.public(there))) == before


async def test_a_prepared_fight_starts_even_if_two_were_saved_on_one_cell_of_a_closet(t):
    await gurps(t, t.ann, "Ada", Basic_Speed=6)
    await on_map(t, (t.ann, "E5"), walls="B1, A2-B2", start="E5", begun=False)
    await t.ok(t.gm, "combat add", name="Rat", at="A1", initiative=1)
    await t.ok(t.gm, "combat damage", target="Rat 1", amount=10)
    await t.ok(t.gm, "combat add", name="Rat", at="A1", initiative=1)
    await t.ok(t.gm, "combat save", name="Den")
    there = t.guild.create_text_channel("there")
    await t.ok(t.gm, "combat start", encounter="Den", where=there)
    assert sorted(len(one.combatants) for one in await t.things(Encounter)) == [2, 3]
    await gurps(t, t.ben, "Bo")
    await t.ok(t.ben, "combat join", initiative=5, where=there)
    assert "Rat" not in "".join(map(text, t.public(there)))


async def test_a_prompt_that_is_left_behind_shows_no_map_of_the_private_room(t):
    await gurps(t, t.ann, "Ada", Dodge=9)
    await gurps(t, t.ben, "Bo", Dodge=9)
    await gurps(t, t.gm, "Orc", npc=True)
    orcs = [{"name": "Orc", "called": called, "at": at} for called, at in (("Grub", "D3"), ("Gob", "D7"))]
    await on_map(t, *orcs, (t.ann, "C3"), (t.ben, "C7"))
    t.dice.exactly(2, 2, 3, 2, 2, 3)
    await t.ok(t.gm, "combat volley")
    prompt, room = newest(t), backroom(t, t.ann, t.ben)
    await t.ok(t.gm, "combat move", where=room)
    await t.ok(t.gm, "combat add", name="Lurker", at="K9", initiative=1, where=room)
    t.dice.exactly(2, 2, 3)
    await t.press(t.ann, prompt, "Dodge")
    assert "Lurker" not in "".join(map(text, t.public()))
    assert not next(one for one in t.public() if one.id == prompt.id).attachments
    assert t.public(room)[-1].attachments
