"""Maps for the benchmark: the sample tomb, and shapes that are as large as the limits allow."""

import json
import math
import os
from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image

from rules.maps.battle_map import MAX_DOORS, MAX_WALLS
from rules.maps.cells import MAX_SIDE, Cell, Point, block
from tests.support.map_files import saved, uvtt

TOMB = Path(os.environ.get("TOMB", Path(__file__).parents[2] / "shared/samples/maps/tomb.dd2vtt"))
"""The sample is not part of the project, so it is looked for beside the checkout."""
TOMB_WIDTH, TOMB_HEIGHT = 48, 27
MIDDLE = Cell(MAX_SIDE // 2, MAX_SIDE // 2)
STORED_CELL_PIXELS = 24
"""The bot stores the picture of the largest map with at most this many pixels to a cell."""

Wall = list[Point]
Door = tuple[Point, Point, bool]
"""A Door is its two ends and whether it is closed."""


class Shape(NamedTuple):
    file: bytes
    """This is a Universal VTT file."""
    start: Cell = MIDDLE
    solid: frozenset[Cell] = frozenset()

    def with_one_wall_less(self) -> "Shape":
        """Return a map that is nearly the same, but of which the bot can have nothing cached."""
        fields = json.loads(self.file)
        fields["line_of_sight"].pop()
        return self._replace(file=json.dumps(fields).encode())


@cache
def _picture(width: int, height: int) -> bytes:
    """Return a JPEG of soft blotches, which compresses about as well as a painted map."""
    small = width // 12, height // 12
    blotches = Image.frombytes("RGB", small, Random(0).randbytes(3 * math.prod(small)))
    return saved(blotches.point(lambda level: 96 + level // 4).resize((width, height)), "JPEG")


def _largest(walls: list[Wall], doors: list[Door], solid: frozenset[Cell] = frozenset()) -> Shape:
    """Return a map of the largest size. It gets a shut door in the middle, for the benchmark to open."""
    assert sum(len(wall) - 1 for wall in walls) == MAX_WALLS
    side = MAX_SIDE * STORED_CELL_PIXELS
    doors = [((MIDDLE.x, MIDDLE.y), (MIDDLE.x + 1, MIDDLE.y), True), *doors]
    return Shape(uvtt(MAX_SIDE, MAX_SIDE, walls, doors, _picture(side, side)), solid=solid)


def _rough(random: Random, start: Point, end: Point, segments: int) -> Wall:
    """Return a wall of so many segments, which wavers a little as a cave's does."""
    across, down = (end[0] - start[0]) / segments, (end[1] - start[1]) / segments
    between = [
        (start[0] + across * step + random.uniform(-0.03, 0.03), start[1] + down * step + random.uniform(-0.03, 0.03))
        for step in range(1, segments)
    ]
    return [start, *between, end]


def _pillar(x: float, y: float) -> Wall:
    return [(x, y), (x + 0.01, y), (x + 0.01, y + 0.01), (x, y + 0.01), (x, y)]


def _maze_edges(random: Random, width: int, height: int, passage: int = 1) -> list[tuple[Point, Point]]:
    """Return the edges that are left, in random order, once passages of that width join all of a map."""
    rooms = {cell: [cell] for cell in product(range(0, width, passage), range(0, height, passage))}
    edges = [((x, y), (x - passage, y), (x, y + passage)) for x, y in rooms if x]
    edges += [((x, y), (x, y - passage), (x + passage, y)) for x, y in rooms if y]
    random.shuffle(edges)
    left: list[tuple[Point, Point]] = []
    for cell, neighbour, corner in edges:
        smaller, larger = sorted((rooms[cell], rooms[neighbour]), key=len)
        if smaller is larger:
            left.append((cell, corner))
        else:
            larger += smaller
            rooms.update(dict.fromkeys(smaller, larger))
    return left


def maze(random: Random) -> Shape:
    edges = _maze_edges(random, MAX_SIDE, MAX_SIDE)[: MAX_WALLS // 4]
    return _largest([_rough(random, start, end, 4) for start, end in edges], [])


def open_field(random: Random) -> Shape:
    """Nearly all the pillars stand along the edge, so that most of the field is seen and no wall can be skipped."""
    walls = []
    for number in range(MAX_WALLS // 4):
        x, y = random.uniform(1, MAX_SIDE - 1), random.uniform(1, MAX_SIDE - 1)
        if number % 100:
            x, y = random.choice([(x, y / 50), (x, MAX_SIDE - y / 50), (x / 50, y), (MAX_SIDE - x / 50, y)])
        walls.append(_pillar(x, y))
    return _largest(walls, [])


def forest(random: Random) -> Shape:
    corners = random.sample(list(product(range(1, MAX_SIDE), repeat=2)), MAX_WALLS // 4)
    return _largest([_pillar(x, y) for x, y in corners], [])


def parallel_walls(random: Random) -> Shape:
    """The walls are nearly as long in all as the limit allows. Each corridor is open at both ends."""
    rows = [1 + number % (MAX_SIDE - 1) + number // (MAX_SIDE - 1) / 20 for number in range(MAX_WALLS // 50)]
    return _largest([_rough(random, (1, y), (MAX_SIDE - 1, y), 50) for y in rows], [])


def bunched(random: Random) -> Shape:
    """Every wall lies within two cells of the door."""

    def point() -> Point:
        return MIDDLE.x + random.uniform(-1, 2), MIDDLE.y + random.uniform(-2, 0.2)

    return _largest([[point(), point()] for _ in range(MAX_WALLS)], [])


def many_doors(random: Random) -> Shape:
    """Doors stand in the walls of a maze with wide passages, and every other one is open."""
    edges = _maze_edges(random, MAX_SIDE, MAX_SIDE, passage=2)
    walls = [_rough(random, start, end, 20) for start, end in edges[: MAX_WALLS // 20]]
    return _largest(walls, [(wall[0], wall[10], bool(at % 2)) for at, wall in enumerate(walls[: MAX_DOORS - 1])])


def checkerboard(random: Random) -> Shape:
    """Every other cell is solid, apart from a clearing in the middle, since nobody can step between such cells."""
    cells = block(Cell(0, 0), Cell(MAX_SIDE - 1, MAX_SIDE - 1))
    return open_field(random)._replace(
        solid=frozenset(cell for cell in cells if (cell.x + cell.y) % 2 and math.dist(cell, MIDDLE) > 12)
    )


AT_THE_LIMITS: dict[str, Callable[[Random], Shape]] = {
    "A maze": maze,
    "An open field": open_field,
    "A forest of tiny pillars": forest,
    "Long parallel walls": parallel_walls,
    "All walls in one place": bunched,
    f"{MAX_DOORS} doors": many_doors,
    "A checkerboard of solid cells": checkerboard,
}


def tomb() -> tuple[str, Shape]:
    """Return the sample with its name, or a made-up map of its size if it is absent."""
    start = Cell(TOMB_WIDTH // 2, TOMB_HEIGHT // 2)
    if TOMB.is_file():
        return "The tomb", Shape(TOMB.read_bytes(), start)
    random = Random(0)
    edges = _maze_edges(random, TOMB_WIDTH, TOMB_HEIGHT, passage=3)
    walls = [_rough(random, first, last, 6) for first, last in edges]
    doors = [(wall[0], wall[2], True) for wall in walls[:5]]
    file = uvtt(TOMB_WIDTH, TOMB_HEIGHT, walls, doors, _picture(TOMB_WIDTH * 128, TOMB_HEIGHT * 128))
    return "A made-up tomb", Shape(file, start)
