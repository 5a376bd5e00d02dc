"""The newest card follows each change to a map, and a change loses nothing that it does not name."""

import pytest

from rules.combat.plans import Enemies, FightPlan
from rules.maps.cells import Cell
from tests.support.arena import arcanotech, gurps, hp, newest, stored, undo, write_spell
from tests.support.map_files import picture, uvtt
from tests.support.maps import cells, fight, on_map, shown, view_on
from tests.support.table import labels, replies, text

RAT = {"name": "Rat", "called": "Rat", "at": "F2"}


def rooms(colour, shut=False):
    walls = [[(4, 0), (4, 1)], [(4, 2), (4, 3)]]
    return "rooms.uvtt", uvtt(8, 3, walls, [((4, 1), (4, 2), shut)], picture(256, 96, colour))


async def question(t, **options):
    return replies(await t.ok(t.gm, "map set", **options))[0]


async def test_new_art_keeps_the_doors_and_the_turns_walk(t):
    await gurps(t, t.ann, "Ada", Basic_Move=5)
    await on_map(t, (t.ann, "A2"), file=rooms("red"))
    await t.ok(t.gm, "map door", at="D2", state="locked")
    await t.ok(t.ann, "move", to="C2")
    await t.step(t.gm, await question(t, file=rooms("blue")), "Confirm")
    assert (await fight(t)).board.layout.doors == ("locked",) and "Ada can walk 3 m" in text(newest(t))


async def test_the_question_names_a_lost_picture_and_a_new_start(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "A2"), file=rooms("red"))
    assert "walls and doors go" in text(await question(t, file=("art.png", picture(256, 96)), width=8))
    asked = await question(t, width=25, start="M2")
    assert all(
        words in text(asked) for words in ("a blank grid", "picture goes", "walls and doors go", "to the new start")
    )
    await t.step(t.gm, asked, "Confirm")
    assert await cells(t, "Ada") == ["M2"] and "picture" not in text(await question(t, width=26))


async def test_a_new_start_keeps_what_the_party_has_explored(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "D2"), file=rooms("red", shut=True), begun=False, start="A1")
    await t.ok(t.ann, "map door")
    await t.ok(t.ann, "move", to="F2")
    await t.ok(t.gm, "map set", start="B1")
    assert await cells(t, "Ada") == ["B1"] and len((await shown(t, t.ann)).known) == 24


async def test_a_wall_a_scale_an_undo_and_a_removal_each_give_the_table_a_true_card(t):
    await gurps(t, t.ann, "Ada", Basic_Move=6)
    await on_map(t, (t.ann, "A1"), RAT)
    await t.ok(t.gm, "map wall", cells="C1-C14")
    assert "Move" in labels(newest(t)) and [one.cell.name for one in (await view_on(newest(t))).tokens] == ["A1"]
    walkable = len((await view_on(newest(t))).walkable)
    await t.ok(t.gm, "map set", scale=2)
    assert len((await view_on(newest(t))).walkable) < walkable
    await t.ok(t.ann, "move", to="A3")
    await undo(t)
    assert [one.cell.name for one in (await view_on(newest(t))).tokens] == ["A1"]
    await t.step(t.gm, await question(t, remove=True), "Confirm")
    assert "without a map" in text(newest(t)) and "End turn" in labels(newest(t))


async def test_a_change_of_speed_shows_where_one_can_now_walk(t):
    await write_spell(t, "Haste", cost=1, effects="self speed 200% for 2 turns")
    await arcanotech(t, t.ann, "Ada", "Haste", speed=4)
    await on_map(t, (t.ann, "A1"), RAT)
    await t.ok(t.ann, "cast", spell="Haste")
    assert "Ada can walk 8 m" in text(newest(t))


async def test_a_defence_prompt_shows_the_map_and_then_the_retreat(t):
    await gurps(t, t.ann, "Ada", Dodge=9)
    await gurps(t, t.gm, "Orc", npc=True)
    await t.ok(t.gm, "character attack", character="Orc", name="Club", damage="1d cr", level=14)
    await on_map(t, {"name": "Orc", "called": "Grub", "at": "F3"}, (t.ann, "C3"))
    t.dice.exactly(2, 2, 3)
    await t.ok(t.gm, "combat volley")
    prompt = newest(t)
    assert {one.cell.name for one in (await view_on(prompt)).tokens} == {"C3", "D3"}
    t.dice.exactly(2, 2, 3)
    await t.press(t.ann, prompt, "Dodge and retreat")
    assert {one.cell.name for one in (await view_on(newest(t))).tokens} == {"B3", "D3"}


async def test_a_late_confirm_does_not_move_whoever_is_up_by_then(t):
    await t.ok(t.gm, "character create", name="Orc", hp=20, npc=True)
    await t.ok(t.gm, "character attack", name="Claw", damage="4", stat="force")
    await arcanotech(t, t.gm, "Gil", speed=4)
    await on_map(t, (t.gm, "C1"), {"name": "Orc", "called": "Grub", "at": "D1"})
    asked = replies(await t.do(t.gm, "move", to="A1"))[0]
    await t.ok(t.gm, "combat next")
    await t.refused(t.press(t.gm, asked, "Confirm"), "has changed")
    assert await cells(t, "Gil", "Grub") == ["C1", "D1"]


async def test_a_gm_applies_a_burst_from_another_channel_and_no_teleport_through_a_door(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "A2"), RAT | {"at": "D2"}, file=rooms("red", shut=True))
    await t.ok(t.gm, "gm apply", effects="burst 1; hurt 1", targets="Rat", where=t.guild.create_text_channel("gm"))
    assert await hp(t, "Rat") == [9]
    await t.refused(t.do(t.gm, "gm apply", effects="teleport 9", targets="Ada, G2"), "sees no floor at G2")


async def test_a_gms_burst_on_a_copy_here_spares_its_original_on_a_map_elsewhere(t):
    await t.ok(t.gm, "character create", name="Orc", hp=20, npc=True)
    await t.ok(t.gm, "map set")
    await t.ok(t.gm, "combat join", character="Orc", initiative=3, at="B1")
    there = t.guild.create_text_channel("there")
    await t.ok(t.gm, "combat start", where=there)
    await t.ok(t.gm, "combat add", name="Orc", initiative=3, where=there)
    await t.ok(t.gm, "gm apply", effects="burst 1; hurt 3", targets="Orc", where=there)
    assert await hp(t, "Orc", "Orc 1") == [20, 17]


async def test_a_gms_burst_follows_its_target_and_prefers_a_namesake_here(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "A1"), RAT)
    there = t.guild.create_text_channel("there")
    await t.ok(t.gm, "map set", where=there)
    await t.ok(t.gm, "gm apply", effects="burst 1; hurt 1", targets="Rat", where=there)
    assert await hp(t, "Rat") == [9]
    await gurps(t, t.ben, "Ada")
    mapless = t.guild.create_text_channel("mapless")
    await t.ok(t.gm, "combat start", where=mapless)
    await t.ok(t.ben, "combat join", initiative=3, where=mapless)
    await t.refused(t.do(t.gm, "gm apply", effects="burst 1; hurt 3", targets="Ada", where=mapless), "Several")


async def test_one_who_left_rejoins_on_their_cell_under_new_art(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "D2"), RAT | {"at": "B2"}, file=rooms("red", shut=True))
    await t.ok(t.ann, "combat leave")
    await t.step(t.gm, await question(t, file=rooms("blue", shut=True)), "Confirm")
    await t.ok(t.ann, "combat join")
    assert await cells(t, "Ada") == ["D2"]
    await t.ok(t.ann, "combat leave")
    await t.step(t.gm, await question(t, file=rooms("red", shut=True), start="A1"), "Confirm")
    await t.ok(t.ann, "combat join")
    assert await cells(t, "Ada") == ["A1"]


async def test_the_question_names_a_spell_that_would_lose_its_place(t):
    await write_spell(t, "Slow", cost=8, damage="3", effects="burst 2")
    await arcanotech(t, t.ann, "Ada", "Slow", influx=4)
    await on_map(t, (t.ann, "A1"), RAT)
    await t.ok(t.ann, "cast", spell="Slow", target="E5")
    asked = [text(await question(t, **options)) for options in ({"remove": True}, {"width": 4}, {"width": 30})]
    assert ["Ada is gathering Slow" in one for one in asked] == [True, True, False]


@pytest.mark.parametrize("change", [{"remove": True}, {"width": 4}])
async def test_a_spell_that_loses_its_place_gives_all_its_flux_back_and_a_hidden_casters_is_not_told(t, change):
    await write_spell(t, "Slow", cost=18, damage="3", effects="burst 1")
    await arcanotech(t, t.ann, "Ada", "Slow", influx=4)
    await arcanotech(t, t.gm, "Orc", "Slow", npc=True)
    await on_map(t, {"name": "Orc", "called": "Lich", "at": "C2", "hidden": True}, (t.ann, "A1"))
    await t.ok(t.gm, "cast", spell="Slow", target="H9", end=True)
    await t.ok(t.ann, "cast", spell="Slow", target="E5")
    await t.step(t.gm, await question(t, **change), "Confirm")
    casters = [(await stored(t, name)).arcanist for name in ("Ada", "Lich")]
    assert [(one.concentration, one.reserve) for one in casters] == [(None, 20)] * 2
    assert "gets 4 back" in text(newest(t)) and "Lich" not in "".join(map(text, t.public()))
    await undo(t)
    assert (await stored(t, "Ada")).arcanist.concentration.gathered == 4


@pytest.mark.parametrize(
    ("change", "stops"),
    [
        ({"file": ("art.png", picture(256, 96)), "width": 30}, True),
        ({"width": 8, "start": "A3"}, True),
        ({"width": 9}, False),
        ({"remove": True}, False),
    ],
)
async def test_a_spell_at_someone_stops_only_if_a_new_map_moves_people(t, change, stops):
    await write_spell(t, "Slow", cost=18, damage="3", effects="range 6")
    await arcanotech(t, t.ann, "Ada", "Slow", influx=4)
    await on_map(t, (t.ann, "A1"), RAT, width=8, height=3)
    await t.ok(t.ann, "cast", spell="Slow", target="Rat")
    await t.step(t.gm, await question(t, **change), "Confirm")
    assert ((await stored(t, "Ada")).arcanist.concentration is None) == stops


async def test_a_spell_stops_if_a_new_wall_runs_through_its_cell(t):
    await write_spell(t, "Slow", cost=18, damage="3", effects="burst 1")
    await arcanotech(t, t.ann, "Ada", "Slow", influx=4)
    await on_map(t, (t.ann, "A1"), width=8, height=3)
    await t.ok(t.ann, "cast", spell="Slow", target="F3")
    await t.step(t.gm, await question(t, file=("wall.uvtt", uvtt(8, 3, [[(5.5, 2), (5.5, 3)]]))), "Confirm")
    assert (await stored(t, "Ada")).arcanist.reserve == 20


async def test_a_wall_in_a_hidden_npcs_turn_keeps_the_turns_buttons(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, RAT | {"hidden": True}, (t.ann, "A1"))
    buttons = labels(newest(t))
    await t.ok(t.gm, "map wall", cells="C3")
    assert "is changed" in text(newest(t)) and newest(t).attachments and labels(newest(t)) == buttons != []


async def test_an_empty_or_unseen_cell_spends_nothing(t):
    await write_spell(t, "Zap", cost=1, damage="3")
    await write_spell(t, "Lob", cost=1, damage="3", effects="burst 1; indirect")
    await write_spell(t, "Hop", cost=1, effects="teleport 5")
    await arcanotech(t, t.ann, "Ada", "Zap", "Lob", "Hop")
    await on_map(t, (t.ann, "A2"), RAT | {"at": "B2"}, file=rooms("red", shut=True))
    await t.refused(t.do(t.ann, "cast", spell="Zap", target="C2"), "No target in sight is at C2")
    await t.refused(t.do(t.ann, "cast", spell="Lob", target="G2"), "seen no floor at G2")
    t.dice.exactly(15)
    await t.ok(t.ann, "cast", spell="Zap", target='"C2"')
    await t.ok(t.gm, "combat next")
    await t.ok(t.gm, "combat next")
    assert "stays where they are" in text(await t.ok(t.ann, "cast", spell="Hop", target="Rat"))


async def test_someone_raised_by_a_change_to_their_sheet_parts_from_whoever_stands_on_them(t):
    await arcanotech(t, t.ann, "Ada")
    await on_map(t, (t.ann, "E2"), RAT)
    await t.ok(t.gm, "combat damage", target="Rat", amount=10)
    await t.ok(t.ann, "move", to="F2")
    await t.ok(t.gm, "character edit", character="Rat", hp=10)
    assert await hp(t, "Rat") != [0] and len(set(await cells(t, "Ada", "Rat"))) == 2


def test_a_plan_that_is_imported_again_keeps_each_lines_cells():
    new = FightPlan(name="Den", enemies=[Enemies(called="Rat"), Enemies(called="Rat", hidden=True)])
    old = new.but(enemies=[new.enemies[0].but(cells=[Cell(0, 0)]), new.enemies[1].but(cells=[Cell(9, 9)])])
    assert new.on_map_of(old) == old
