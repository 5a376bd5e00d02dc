"""This module finds the shortest ways over a terrain."""

import heapq
import math
import threading
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass

from cachetools import LRUCache, cached

from rules.maps.cells import Cell
from rules.maps.terrain import LEAST_WEIGHT, Terrain

CACHED_COSTS = 200_000
"""The costs that are kept for all servers together are those of this many cells, at 30 to 90 bytes each."""

Way = tuple[Cell, ...]
"""A Way lists the cells of a walk, beginning with the one that it leaves."""


@dataclass(frozen=True)
class Ways:
    """Ways holds the best way from one cell to each cell that can be reached from it."""

    costs: dict[Cell, int]
    """This gives the cost of each way, with the cheapest first."""
    came_from: dict[Cell, Cell]

    def to(self, cell: Cell) -> Way:
        way = [cell]
        while way[-1] in self.came_from:
            way.append(self.came_from[way[-1]])
        return tuple(reversed(way))


def ways_from(
    terrain: Terrain,
    start: Cell,
    *,
    barred: Container[Cell] = (),
    within: Container[Cell] | None = None,
    most: float = math.inf,
    first_step_is_free: bool = False,
    risk: Callable[[Cell, Cell], int] | None = None,
) -> Ways:
    """Find the cheapest ways that cost at most `most`, stay off the `barred` cells and keep `within` some, if given.

    Of two ways that cost the same, the one whose steps add up to less `risk` is taken.
    """
    costs: dict[Cell, int] = {}
    came_from: dict[Cell, Cell] = {}
    best = {start: (0, 0)}
    frontier = [(0, 0, start)]
    while frontier:
        cost, risked, cell = heapq.heappop(frontier)
        if cell in costs:
            continue
        costs[cell] = cost
        is_limited = not (first_step_is_free and cell == start)
        for onward, step in terrain.steps_from(cell).items():
            if onward in costs or (is_limited and cost + step > most):
                continue
            if onward in barred or (within is not None and onward not in within):
                continue
            found = cost + step, risked + (risk(cell, onward) if risk else 0)
            if onward not in best or found < best[onward]:
                best[onward], came_from[onward] = found, cell
                heapq.heappush(frontier, (*found, onward))
    return Ways(costs, came_from)


@cached(
    LRUCache(CACHED_COSTS, getsizeof=lambda costs: LEAST_WEIGHT + len(costs)),
    key=lambda terrain, goal: (terrain.identity, goal),
    lock=threading.Lock(),
)
def _costs_from_anywhere(terrain: Terrain, goal: Cell) -> dict[Cell, int]:
    return ways_from(terrain, goal).costs


def costs_to(terrain: Terrain, goal: Cell, within: Container[Cell] | None) -> dict[Cell, int]:
    """Return what the way to a goal costs from each cell, if nobody stands in it and it keeps `within` some cells."""
    if within is None:
        # Every NPC of a volley asks this of the same few foes.
        return _costs_from_anywhere(terrain, goal)
    return ways_from(terrain, goal, within=within).costs


def cells_joined_to(terrain: Terrain, centre: Cell, barred: Container[Cell] = ()) -> Iterator[Cell]:
    """Yield each cell that steps lead to from the centre, keeping off the `barred` cells, with the nearest first."""
    ring, found = [centre], {centre}
    while ring:
        yield from filter(terrain.is_floor, ring)
        beyond = {onward for cell in ring for onward in terrain.steps_from(cell) if onward not in barred} - found
        found |= beyond
        ring = sorted(beyond, key=lambda cell: (math.dist(cell, centre), cell))


def cells_round(terrain: Terrain, centre: Cell) -> Iterator[Cell]:
    """Yield every cell of the floor: first those that are joined to the centre, and then the nearest of the rest."""
    found = set()
    for cell in cells_joined_to(terrain, centre):
        found.add(cell)
        yield cell
    yield from sorted((cell for cell in terrain.floor if cell not in found), key=lambda cell: math.dist(cell, centre))


def way_pushed(terrain: Terrain, start: Cell, away_from: Cell, can_go_to: Callable[[Cell], bool]) -> Way:
    """Return the way of someone who is pushed straight away, up to a wall or a cell that they cannot go to."""
    across, down = start.x - away_from.x, start.y - away_from.y
    longer = max(abs(across), abs(down))
    way = [start]
    while longer:
        count = len(way)
        onward = Cell(start.x + round(across * count / longer), start.y + round(down * count / longer))
        if onward not in terrain.steps_from(way[-1]) or not can_go_to(onward):
            break
        way.append(onward)
    return tuple(way)
