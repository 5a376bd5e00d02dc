"""Setting up a map, working its doors, and keeping it."""

import json

import pytest

from bot.play.maps import storing
from rules.maps.battle_map import BattleMap
from tests.support.arena import begin, gurps, newest, undo
from tests.support.map_files import picture, uvtt
from tests.support.maps import cells, fight, on_map, shown, view_on
from tests.support.table import labels, replies, text

TWO_ROOMS = uvtt(8, 3, [[(4, 0), (4, 1)], [(4, 2), (4, 3)]], [((4, 1), (4, 2), True)], picture(256, 96))
FILE = ("rooms.uvtt", TWO_ROOMS)


@pytest.fixture(autouse=True)
async def ada(t):
    await gurps(t, t.ann, "Ada", Basic_Speed=6)


async def test_one_command_begins_a_fight_on_a_blank_grid_and_everyone_is_placed(t):
    await t.refused(t.do(t.ann, "map set"), "Only a GM")
    assert "A1 to T14" in text(await t.ok(t.gm, "map set"))
    await t.ok(t.gm, "combat add", name="Rat", count=2, initiative=1)
    await t.step(t.ann, t.tracker(), "Join")
    assert await cells(t, "Ada", "Rat 1", "Rat 2") == ["A8", "T1", "S1"]
    listed = text(await t.ok(t.ann, "map show"))
    assert all(one in listed for one in ("Ada A8", "Rat 1 T1", "Rat 2 S1"))
    await t.refused(t.do(t.gm, "map set"), "has a map already")
    await t.ok(t.gm, "map set", start="C3", scale=2)
    assert await cells(t, "Ada", "Rat 1") == ["C3", "T1"] and (await fight(t)).board.layout.scale == 2


async def test_a_fight_under_way_gets_a_map_and_loses_it_again(t):
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join", initiative=9)
    await t.ok(t.gm, "combat add", name="Rat", initiative=1)
    await t.ok(t.gm, "combat next")
    await t.ok(t.gm, "map set", file=("cave.png", picture(300, 200)), width=6)
    assert "Move" in labels(newest(t)) and len((await view_on(newest(t))).tokens) == 2
    await t.refused(t.do(t.gm, "map set", remove=True, width=3), "only remove")
    await confirmed(t, remove=True)
    assert (await fight(t)).board is None
    await undo(t)
    assert await cells(t, "Ada", "Rat 1") == ["A3", "F1"] and len(await t.things(BattleMap)) == 1


async def test_a_bad_file_or_start_or_too_small_a_map_changes_nothing(t):
    await t.refused(t.do(t.gm, "map set", file=("map.png", picture(99, 99)[:80])))
    await t.refused(t.do(t.gm, "map set", file=FILE, start="J9"), "off the map")
    await t.ok(t.gm, "map set", width=2, height=1)
    await t.refused(t.do(t.gm, "combat add", name="Rat", count=3, initiative=1), "no free cell")


async def test_walls_made_before_play_leave_the_rest_unseen_and_later_ones_leave_it_remembered(t):
    await on_map(t, (t.ann, "A1"), width=6, height=2, begun=False)
    await t.refused(t.do(t.gm, "map wall", cells="A1-B2"), "Ada is at A1")
    await t.refused(t.do(t.gm, "map wall", cells="C1, nine"), "nine is no cell")
    await t.ok(t.gm, "map wall", cells="e2-e1, F1")
    view = await shown(t, t.ann)
    assert len(view.known) == 8 and {cell.name for cell in view.solid} == {"E1", "E2"}
    await t.ok(t.gm, "combat next")
    await t.ok(t.gm, "map wall", cells="C1,C2")
    view = await shown(t, t.ann)
    assert (len(view.in_sight), len(view.known)) == (4, 8)


async def test_a_player_works_only_an_unlocked_door_at_hand(t):
    await on_map(t, (t.ann, "A2"), {"name": "Rat", "at": "F2"}, file=FILE)
    assert "Door" not in labels(newest(t))
    await t.refused(t.do(t.ann, "map door", at="D2"), "within 1 cell")
    await t.ok(t.ann, "move", to="D2")
    card, posted = newest(t), len(t.public())
    await t.ok(t.gm, "map door", at="D2", state="locked")
    assert len(t.public()) == posted and [door.state for door in (await shown(t, t.ann)).doors] == ["shut"]
    await t.refused(t.press(t.ann, card, "Door"), "locked")
    await t.ok(t.gm, "map door", at="D2", state="shut")
    await t.refused(t.do(t.ann, "map door", state="locked"), "Only a GM")
    await t.step(t.ann, card, "Door")
    assert "Rat 1" in text(t.tracker()) and len((await view_on(newest(t))).tokens) == 2
    await t.step(t.ann, newest(t), "Door")
    view = await view_on(newest(t))
    assert len(view.tokens) == 1 and len(view.known) > len(view.in_sight)
    await t.refused(t.do(t.ann, "attack", target="Rat 1"), "out of sight")


async def test_an_npc_that_the_gm_hid_stays_hidden_and_makes_room(t):
    await on_map(t, (t.ann, "A1"), {"name": "Imp", "at": "C1", "hidden": True})
    await t.ok(t.ann, "move", to="C1")
    assert await cells(t, "Ada", "Imp 1") == ["C1", "B1"] and "Imp" not in text(t.tracker()) + text(newest(t))
    assert [token.is_hidden for token in (await shown(t, t.gm)).tokens] == [False, True]


async def test_a_prepared_fight_keeps_its_map_and_cells_until_it_is_removed(t):
    await on_map(
        t,
        (t.ann, "A2"),
        {"name": "Rat", "at": "G2", "count": 2},
        {"name": "Bat", "at": "C1", "count": 2},
        file=FILE,
        walls="H1",
        start="A2",
    )
    places = await cells(t, "Rat 1", "Rat 2", "Bat 1")
    await t.ok(t.gm, "combat save", name="Cellar")
    await t.ok(t.gm, "combat end")
    await t.ok(t.gm, "combat start", encounter="Cellar")
    await t.ok(t.ann, "combat join")
    assert await cells(t, "Rat 1", "Rat 2", "Bat 1") == places and len((await fight(t)).board.layout.solid) == 1
    assert "Bat 1" in text(t.tracker()) and "Rat" not in text(t.tracker())
    await t.ok(t.gm, "combat end")
    await t.ok(t.gm, "combat save", name="Cellar", remove=True)
    assert json.loads(await t.download(await t.ok(t.gm, "campaign export")))["things"]["map"] == []
    await undo(t)
    await t.ok(t.gm, "combat start", encounter="Cellar")
    assert len((await shown(t, t.gm)).doors) == 1


async def test_a_map_moves_with_its_fight_and_is_in_an_export(t):
    await on_map(t, (t.ann, "A2"), file=FILE)
    there = t.guild.create_text_channel("there")
    await t.ok(t.gm, "combat move", where=there)
    assert any(one.attachments for one in t.public(there))
    await t.refused(t.do(t.ben, "map show"), "no encounter")
    assert "Ada A2" in text(await t.ok(t.ann, "map show"))
    data = await t.download(await t.ok(t.gm, "campaign export"))
    await t.step(t.gm, replies(await t.ok(t.gm, "campaign import", file=("campaign.json", data)))[0], "Confirm")
    assert (await t.state(2))["map"] == await t.things(BattleMap) != []

    edited = json.loads(data)
    edited["things"]["map"][0]["walls"] = []
    await t.refused(
        t.do(t.gm, "campaign import", file=("campaign.json", json.dumps(edited).encode())), "map is missing"
    )


async def confirmed(t, **options):
    async with t.unchanged():
        question = replies(await t.ok(t.gm, "map set", **options))[0]
    return await t.step(t.gm, question, "Confirm")


async def test_maps_kept_only_for_undo_make_room_within_a_campaigns_total(t, monkeypatch):
    await t.ok(t.gm, "map set", file=FILE)
    stored = len((await t.things(BattleMap))[0].model_dump_json())
    monkeypatch.setattr(storing, "MAX_MAPS_MB", 2.5 * stored / 1e6)
    for colour in ("red", "blue"):
        await confirmed(t, file=("other.png", picture(256, 96, colour)), width=8)
    assert len(await t.things(BattleMap)) == 2
    assert not await t.read(
        lambda db: db.execute("SELECT 1 FROM journal WHERE length(changes) > ?", [stored]).fetchall()
    )
    await undo(t)
    assert (await fight(t)).board.layout.map_key in {one.key for one in await t.things(BattleMap)}
    # The first map has made room, so undo stops short of it.
    assert "its map" in text(await t.ok(t.gm, "gm undo"))
    monkeypatch.setattr(storing, "MAX_MAPS_MB", stored / 2e6)
    await t.refused(t.press(t.gm, replies(await t.ok(t.gm, "map set", file=FILE))[0], "Confirm"), "in all")


async def test_a_map_that_undo_can_no_longer_bring_back_is_deleted(t):
    await t.ok(t.gm, "map set", width=5)
    await t.ok(t.gm, "combat end")
    await t.bot.services.store.write(t.guild.id, lambda db: db.execute("UPDATE journal SET changes = NULL").rowcount)
    await t.ok(t.gm, "map set", width=6)
    await t.ok(t.gm, "combat end")
    assert [one.width for one in await t.things(BattleMap)] == [6]


async def test_a_new_map_keeps_the_scale_and_what_carries_over_and_reveals_nobody(t):
    await on_map(t, (t.ann, "A2"), {"name": "Rat", "at": "F2"}, file=FILE, scale=2, walls="H1")
    await t.refused(t.do(t.gm, "map set", width=8, start="H1"), "solid")
    assert "stay hidden: 1" in text(await confirmed(t, file=("art.png", picture(256, 96)), width=8))
    layout = (await fight(t)).board.layout
    assert (layout.scale, len(layout.solid), await cells(t, "Ada", "Rat 1")) == (2, 1, ["A2", "F2"])
    await confirmed(t, width=30)
    assert (await fight(t)).board.layout.last_cell.name == "AD3" and await cells(t, "Ada") == ["A2"]
    assert "Rat" not in "".join(map(text, t.public()))


async def test_a_door_behind_a_wall_is_neither_seen_nor_worked(t):
    await on_map(t, (t.ann, "D2"), file=("t.uvtt", uvtt(8, 5, [[(4, 0), (4, 5)]], [((4, 2), (5, 2), True)])))
    assert "Door" not in labels(newest(t)) and not (await shown(t, t.ann)).doors
    await t.refused(t.do(t.ann, "map door"), "within 1 cell")


async def test_a_door_does_not_shut_on_someone_seen_and_a_hidden_npc_makes_room(t):
    walls, door = [[(2.5, 0), (2.5, 1)], [(2.5, 2), (2.5, 3)]], ((2.5, 1), (2.5, 2), False)
    await on_map(
        t, (t.ann, "C2"), {"name": "Imp", "at": "E2", "hidden": True}, file=("d.uvtt", uvtt(6, 3, walls, [door]))
    )
    await t.refused(t.do(t.ann, "map door"), "Ada is in that doorway")
    await t.ok(t.ann, "move", to="B2")
    await t.ok(t.gm, "move", to="C2", character="Imp 1")
    await t.ok(t.ann, "map door")
    assert await cells(t, "Imp 1") != ["C2"]


async def test_what_changes_out_of_sight_is_shown_as_it_was_last_seen(t):
    await on_map(t, (t.ann, "D2"), file=FILE)
    await t.ok(t.ann, "move", to="A2")
    await t.ok(t.gm, "map wall", cells="B1-B3")
    before = await shown(t, t.ann)
    await t.ok(t.gm, "map door", at="D2", state="open")
    await t.ok(t.gm, "map wall", cells="C1")
    assert await shown(t, t.ann) == before and [door.state for door in before.doors] == ["shut"]


async def test_the_picture_is_cropped_to_the_action_and_its_facts_are_in_words(t):
    await on_map(t, (t.ann, "AX50"), {"name": "Rat", "at": "BC52"}, {"name": "Bat", "at": "A1"}, width=100, height=100)
    await t.ok(t.gm, "combat damage", target="Rat 1", amount=1)
    await t.ok(t.ann, "move", to="AY50")
    view = await view_on(newest(t))
    assert view.bottom_right.x - view.top_left.x < 14 and view.bottom_right.y - view.top_left.y < 14
    assert {(one.label, one.health, one.is_up) for one in view.tokens} == {
        ("Ad", "unhurt", True),
        ("r1", "hurt", False),
        ("b1", "unhurt", False),
    }
    assert all(
        one in view.description for one in ("Ada AY50", "Rat 1 BC52 (hurt)", "Bat 1 A1", "walk 4 m", "AX50 to AY50")
    )
    assert "BC52" in text(newest(t))


async def test_undo_takes_a_first_map_off_a_fight_that_was_under_way(t):
    await begin(t, t.ann)
    before = await t.state()
    await t.ok(t.gm, "map set")
    await undo(t)
    assert (await t.state())["encounter"] == before["encounter"]
