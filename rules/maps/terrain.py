"""A Terrain answers what a map's walls decide: where one can stand, step and see."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property

from cachetools import LRUCache, cached

from rules.maps.battle_map import BattleMap
from rules.maps.board import DIAGONAL, STRAIGHT, Layout
from rules.maps.cells import Cell, block

CACHED_TERRAIN = 120_000
"""The terrains that are kept for all servers together have this many cells and pieces of wall, of about 400 bytes."""
CACHED_SIGHT = 400_000
"""The views that are kept for all servers together have this many cells, which take 30 to 110 bytes each."""
LEAST_WEIGHT = 50
"""Each entry of a cache counts for this many cells more than it holds."""
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
_HALF_THE_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""A step in any other direction is one of these, taken backward."""


def _all_that_blocks(layout: Layout) -> Hashable:
    return layout.map_key, layout.solid, tuple(state == "open" for state in layout.doors)


class Terrain:
    def __init__(self, battle_map: BattleMap, layout: Layout) -> None:
        from rules.maps.walls import Walls

        self.doors = [door.line for door in battle_map.doors]
        states = list(zip(self.doors, layout.doors, strict=True))
        shut = [line for line, state in states if state != "open"]
        open_doors = [line for line, state in states if state == "open"]
        self._walls = Walls(battle_map.walls, shut, open_doors, layout.solid)
        self._solid = layout.solid
        self.identity = object()
        """This stands for the terrain in other caches, which must not keep the terrain itself alive."""

        cells = [cell for cell in block(Cell(0, 0), layout.last_cell) if cell not in layout.solid]
        self.floor = [cell for cell, walled in zip(cells, self._walls.block_centres(cells), strict=True) if not walled]
        """These are the cells on which one can stand, row by row."""
        self._steps: dict[Cell, dict[Cell, int]] = {cell: {} for cell in self.floor}
        self._find_steps()

    def _find_steps(self) -> None:
        on_floor: dict[tuple[int, int], Cell] = {cell: cell for cell in self.floor}
        for across, down in _HALF_THE_DIRECTIONS:
            starts = [cell for cell in self.floor if (cell.x + across, cell.y + down) in on_floor]
            ends = [on_floor[cell.x + across, cell.y + down] for cell in starts]
            cost = DIAGONAL if across and down else STRAIGHT
            for start, end, blocked in zip(starts, ends, self._walls.block_lines(starts, ends), strict=True):
                if not blocked:
                    self._steps[start][end] = self._steps[end][start] = cost

    @property
    def weight(self) -> int:
        """Return what the terrain counts for in the cache, which is half of that cache at most.

        Opening a door needs two terrains, and any that did not fit would be built again at every call. A terrain can be
        twice as large as this only if its open doors cut its walls tens of thousands of times.
        """
        return min(LEAST_WEIGHT + len(self.floor) + len(self._walls), CACHED_TERRAIN // 2)

    def is_floor(self, cell: Cell) -> bool:
        """Return whether one can stand on a cell: it is on the map and not solid, and no wall crosses its centre."""
        return cell in self._steps

    def steps_from(self, cell: Cell) -> dict[Cell, int]:
        """Return the cells that are adjacent to one, each with the cost of the step to it."""
        return self._steps.get(cell, {})

    def is_clear(self, one: Cell, other: Cell) -> bool:
        """Return whether the line between two cells' centres is not blocked."""
        if one == other:
            return True
        return self.is_floor(one) and self.is_floor(other) and not self._walls.block_lines([one], [other])[0]

    @cached(
        LRUCache(CACHED_SIGHT, getsizeof=lambda cells: LEAST_WEIGHT + len(cells)),
        key=lambda self, viewer: (self.identity, viewer),
        lock=threading.Lock(),
    )
    def seen_from(self, viewer: Cell) -> frozenset[Cell]:
        """Return every cell whose line from the viewer's is not blocked, and the viewer's own."""
        if not self.is_floor(viewer):
            return frozenset([viewer])
        return frozenset(self._walls.seen_from(viewer, self.floor))

    def distances_to_doors(self, cell: Cell) -> list[float]:
        """Return how far each door is from a cell's centre, in cells."""
        from rules.maps.walls import distances_to

        return distances_to(cell.centre, self.doors)

    @cached_property
    def cells_by_door(self) -> list[frozenset[Cell]]:
        """Return, for each door, the cells from which it is seen and worked."""
        return list(map(frozenset, self._walls.cells_by(self.doors, self.floor))) if self.doors else []

    @cached_property
    def faces(self) -> list[tuple[Cell, Cell]]:
        """Pair each solid cell with each cell of the floor from which one of its sides is seen."""
        beside = ((cell, Cell(cell.x + x, cell.y + y)) for cell in self._solid for x, y in _SIDES)
        pairs = [(solid, floor) for solid, floor in beside if self.is_floor(floor)]
        hidden = self._walls.hide_faces([floor for _, floor in pairs], [solid for solid, _ in pairs])
        return [pair for index, pair in enumerate(pairs) if index not in hidden]


@cached(
    LRUCache(CACHED_TERRAIN, getsizeof=lambda terrain: terrain.weight),
    key=lambda layout, load: _all_that_blocks(layout),
    lock=threading.Lock(),
)
def terrain_of(layout: Layout, load: Callable[[], BattleMap]) -> Terrain:
    """Return a layout's terrain. `load` returns its stored map, and is called only if the terrain is not cached."""
    return Terrain(load(), layout)
