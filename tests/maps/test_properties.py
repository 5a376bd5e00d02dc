"""Seeded properties of sight, ways and cells, on maps with walls, doors and solid cells thrown at random."""

import math
import random
from itertools import pairwise

import pytest
import shapely

from rules.characters.character import Character
from rules.combat.harm import is_out
from rules.maps.battle_map import BattleMap, Door, Segment
from rules.maps.board import Board, Layout
from rules.maps.cells import Cell, block, cell_called
from rules.maps.terrain import Terrain
from rules.maps.ways import ways_from
from tests.support.arena import arcanotech, write_spell
from tests.support.maps import fight, on_map
from tests.support.table import labels, replies, text

WIDTH, HEIGHT = 12, 9
EVERY_CELL = block(Cell(0, 0), Cell(WIDTH - 1, HEIGHT - 1))


def random_map(seed, scale=1):
    """Return a layout, its terrain, and all that blocks a line on it as one shape, put together the plain way."""
    rng = random.Random(seed)

    def line(longest):
        # Twentieths of a cell put many walls exactly on centres, on the grid and at the clearance.
        x, y = rng.randint(0, 20 * WIDTH) / 20, rng.randint(0, 20 * HEIGHT) / 20
        across, down = (rng.choice([0, rng.randint(-20 * longest, 20 * longest) / 20]) for _ in "xy")
        return Segment(x, y, max(0, x + (across or 0.5 * (not down))), max(0, y + down))

    walls = [line(rng.choice([1, 6])) for _ in range(rng.choice([4, 12, 90]))]
    battle_map = BattleMap(width=WIDTH, height=HEIGHT, walls=walls, doors=[Door(line(1)) for _ in range(4)])
    states = [rng.choice(["open", "shut", "locked"]) for _ in battle_map.doors]
    solid = frozenset(rng.sample(EVERY_CELL, 6))
    layout = Layout(map_key=battle_map.key, width=WIDTH, height=HEIGHT, solid=solid, doors=states, scale=scale)

    def shape(segment):
        return shapely.LineString([segment[:2], segment[2:]])

    doors = [(shape(door.line), state) for door, state in zip(battle_map.doors, states, strict=True)]
    doorways = shapely.union_all([shapely.buffer(door, 0.25) for door, state in doors if state == "open"])
    blocking = [shape(wall).difference(doorways) for wall in walls]
    blocking += [door for door, state in doors if state != "open"] + [shapely.box(x, y, x + 1, y + 1) for x, y in solid]
    return (
        layout,
        Terrain(battle_map, layout),
        shapely.GeometryCollection([one for one in blocking if not one.is_empty]),
    )


def is_blocked(blocking, one, other):
    return blocking.distance(shapely.LineString([one.centre, other.centre])) <= 0.05 + 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_sight_is_symmetric_and_is_what_trying_every_wall_gives(seed):
    _, terrain, blocking = random_map(seed)
    for viewer in terrain.floor:
        assert all(viewer in terrain.seen_from(cell) for cell in terrain.seen_from(viewer))
    for viewer in terrain.floor[::7]:
        clear = {cell for cell in EVERY_CELL if cell == viewer or not is_blocked(blocking, viewer, cell)}
        assert terrain.seen_from(viewer) == clear == {cell for cell in EVERY_CELL if terrain.is_clear(viewer, cell)}


@pytest.mark.parametrize("seed", range(12))
def test_no_way_crosses_a_wall_or_passes_speed(seed):
    scale, speed = [1, 1.5, 0.3, 2][seed % 4], 2 + seed % 5
    layout, terrain, blocking = random_map(seed, scale)
    start = max(terrain.floor, key=lambda cell: len(terrain.steps_from(cell)))
    near, anywhere = ways_from(terrain, start, most=layout.most_cost_within(speed)), ways_from(terrain, start)
    assert len(near.costs) > 1
    for cell in anywhere.costs:
        steps = list(pairwise(anywhere.to(cell)))
        assert all(math.dist(*step) < 1.5 and not is_blocked(blocking, *step) for step in steps)
        metres = math.floor(sum(1.5 if math.dist(*step) > 1 else 1 for step in steps) * scale + 1e-9)
        assert (cell in near.costs) == (metres <= speed)


def test_every_cell_is_read_back_from_its_name_and_from_storage():
    every = block(Cell(0, 0), Cell(99, 99))
    assert [cell_called(cell.name) for cell in every] == every and every[-1].name == "CV100"
    board = Board(layout=Layout(map_key="", width=100, height=100), last_area=frozenset(every[::7] + every[-1:]))
    assert Board.model_validate_json(board.model_dump_json()) == board


@pytest.mark.parametrize("seed", range(4))
async def test_no_two_who_stand_share_a_cell(t, seed):
    rng = random.Random(seed)
    await write_spell(t, "Gust", cost=0, effects="burst 2; push 2; hurt 3")
    await write_spell(t, "Hop", cost=0, effects="teleport 4")
    await arcanotech(t, t.ann, "Ada", "Gust", "Hop", hp=60)
    await arcanotech(t, t.ben, "Bo", "Gust", "Hop", hp=60)
    await arcanotech(t, t.gm, "Orc", npc=True, hp=5)
    lurkers = {"name": "Imp", "count": 4, "hidden": True, "at": "B2"}
    await on_map(
        t, (t.ann, "A1"), (t.ben, "A2"), {"name": "Orc", "count": 4}, lurkers, width=6, height=4, walls="C1-C2"
    )
    done = 0
    for _ in range(60):
        t.dice.waiting.clear()
        t.dice.exactly(*[3] * 80)
        cell, member = Cell(rng.randrange(6), rng.randrange(4)).name, rng.choice([t.ann, t.ben])
        npc = f"{rng.choice(['Orc', 'Imp'])} {rng.randint(1, 4)}"
        who, command, options = rng.choice(
            [
                (member, "move", {"to": cell}),
                (member, "cast", {"spell": rng.choice(["Gust", "Hop"]), "target": cell}),
                (t.gm, "move", {"to": cell, "character": npc}),
                (t.gm, "combat next", {}),
                (t.gm, "gm undo", {"character": npc}),
                (t.gm, "combat volley", {}),
                (t.gm, rng.choice(["combat heal", "combat damage"]), {"target": npc, "amount": 10}),
                (t.gm, "gm apply", {"effects": "burst 2; push 1", "targets": cell}),
            ]
        )
        result = await t.do(who, command, **options)
        if any("Confirm" in labels(reply) for reply in replies(result)):
            result = await t.press(who, replies(result)[0], "Confirm")
        done += "⚠️" not in text(result)
        board = (await fight(t)).board
        standing = [board.cells[one.key] for one in await t.things(Character) if one.encounter and not is_out(one)]
        assert len(set(standing)) == len(standing) and board.layout.solid.isdisjoint(standing)
    assert done > 15
    t.dice.waiting.clear()
