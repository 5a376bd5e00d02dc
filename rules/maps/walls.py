"""This module says which straight lines a map's walls block.

It imports shapely and numpy, which take a tenth of a second, so `terrain.py` imports it only when a map is in play.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.maps.battle_map import Segment
from rules.maps.cells import Cell, Point

CLEARANCE = 0.05 + 1e-9
"""A line is blocked if it comes this near to a wall. The last digit keeps rounding from deciding an exact tie."""
DOORWAY = 0.25
"""An open door clears the walls that are this near to it."""
DOOR_REACH = 1 + 1e-9
"""A door is seen and worked from the cells whose centres are this near to it."""
_LONGEST_PIECE = 2
"""Walls are cut into pieces of at most this length, since a short piece can block only a few lines."""
_PIECES_AT_ONCE = 64

Floats = NDArray[np.float64]


def _numbers(rows: Iterable[Iterable[float]]) -> Floats:
    # Given named tuples, np.asarray takes several times as long.
    return np.fromiter(chain.from_iterable(rows), dtype=float)


def _lines(ends: Sequence[Segment] | Floats) -> NDArray[np.object_]:
    numbers = ends if isinstance(ends, np.ndarray) else _numbers(ends)
    return np.asarray(shapely.linestrings(numbers.reshape(-1, 2, 2)), dtype=object)


def _centres(cells: Sequence[Cell]) -> Floats:
    return _numbers(cells).reshape(-1, 2) + 0.5


def _outline(solid: frozenset[Cell]) -> Iterator[Segment]:
    """Yield the edges at which solid cells meet cells that are not solid."""
    for x, y in solid:
        edges = {
            (x, y - 1): Segment(x, y, x + 1, y),
            (x, y + 1): Segment(x, y + 1, x + 1, y + 1),
            (x - 1, y): Segment(x, y, x, y + 1),
            (x + 1, y): Segment(x + 1, y, x + 1, y + 1),
        }
        yield from (edge for beyond, edge in edges.items() if beyond not in solid)


def _with_doorways(walls: Sequence[Segment], open_doors: Sequence[Segment]) -> NDArray[np.object_]:
    """Return the walls as lines, without the parts that the open doors clear."""
    lines = _lines(walls)
    tree = shapely.STRtree(lines)
    for doorway in shapely.buffer(_lines(open_doors), DOORWAY):
        shapely.prepare(doorway)
        near = tree.query(doorway)
        # Cutting is slow, so a wall is passed over if earlier doors have left nothing of it here.
        cut = near[shapely.intersects(doorway, lines[near])]
        lines[cut] = shapely.difference(lines[cut], doorway)
    return lines


def _in_pieces(lines: NDArray[np.object_]) -> Floats:
    """Return the two ends of each short straight piece of the lines."""
    parts = shapely.get_parts(shapely.segmentize(lines, _LONGEST_PIECE))
    points, part = shapely.get_coordinates(parts, return_index=True)
    ends: Floats = np.stack([points[:-1], points[1:]], axis=1)[part[:-1] == part[1:]]
    return ends


def _shadows(ends: Floats) -> tuple[Floats, Floats]:
    """Return the first and the last bearing that each piece can block. `ends` are measured from the viewer.

    The bearings are in radians, and may run on past half a turn either way.
    """
    bearings = np.arctan2(ends[..., 1], ends[..., 0])
    bearings[:, 1] = bearings[:, 0] + (bearings[:, 1] - bearings[:, 0] + np.pi) % (2 * np.pi) - np.pi
    spread = np.arcsin(np.minimum(1, 1.01 * CLEARANCE / np.linalg.norm(ends, axis=2)))
    return (bearings - spread).min(axis=1), (bearings + spread).max(axis=1)


class Walls:
    """Walls holds everything that blocks a line: a map's walls, its doors that are not open and its solid cells."""

    def __init__(
        self, walls: Sequence[Segment], shut: Sequence[Segment], open_doors: Sequence[Segment], solid: frozenset[Cell]
    ) -> None:
        outline = list(_outline(solid))
        self._ends = _in_pieces(np.concatenate([_with_doorways(walls, open_doors), _lines([*shut, *outline])]))
        self._first_of_outline = len(self._ends) - len(outline)
        self._pieces = _lines(self._ends)
        self._tree = shapely.STRtree(self._pieces)

    def __len__(self) -> int:
        return len(self._pieces)

    def _touched(self, shapes: NDArray[np.object_]) -> list[bool]:
        touched = np.zeros(len(shapes), dtype=bool)
        touched[self._tree.query(shapes, "dwithin", CLEARANCE)[0]] = True
        return list(touched.tolist())

    def block_centres(self, cells: Sequence[Cell]) -> list[bool]:
        """Return, for each cell, whether a wall runs through its centre."""
        return self._touched(np.asarray(shapely.points(_centres(cells))))

    def block_lines(self, starts: Sequence[Cell], ends: Sequence[Cell]) -> list[bool]:
        """Return, for each pair of different cells, whether the line between their centres is blocked."""
        return self._touched(_lines(np.hstack([_centres(starts), _centres(ends)])))

    def hide_faces(self, cells: Sequence[Cell], solid: Sequence[Cell]) -> set[int]:
        """Return the index of each cell from which a wall or a door hides the solid cell that it borders."""
        centres = _centres(cells)
        to_faces = _lines(np.hstack([centres, (centres + _centres(solid)) / 2]))
        line, piece = self._tree.query(to_faces, "dwithin", CLEARANCE)
        return set(line[piece < self._first_of_outline].tolist())

    def cells_by(self, doors: Sequence[Segment], cells: Sequence[Cell]) -> list[list[Cell]]:
        """Return, for each door, those of the cells that are within reach of it with no wall between."""
        centres, lines = _centres(cells), _lines(doors)
        door, cell = shapely.STRtree(np.asarray(shapely.points(centres))).query(lines, "dwithin", DOOR_REACH)
        toward = _numbers(doors).reshape(-1, 2, 2).mean(axis=1)[door] - centres[cell]
        length = np.linalg.norm(toward, axis=1, keepdims=True)
        # The line stops short of the door's middle, since the wall that the door is in may run on behind it.
        ends = centres[cell] + toward * (1 - DOORWAY / np.maximum(length, 1.01 * DOORWAY))
        is_clear = np.ones(len(door), dtype=bool)
        is_clear[self._tree.query(_lines(np.hstack([centres[cell], ends])), "intersects")[0]] = False
        found: list[list[Cell]] = [[] for _ in doors]
        for index, by in zip(door[is_clear].tolist(), cell[is_clear].tolist(), strict=True):
            found[index].append(cells[by])
        return found

    def seen_from(self, viewer: Cell, cells: Sequence[Cell]) -> list[Cell]:
        """Return those of the cells whose line from the viewer is not blocked. No wall may run through the viewer.

        Trying every line against every wall would take minutes on a large map. So the walls are taken from the nearest
        outward, and each is tried only against the lines that point at it, reach it and are still clear.
        """
        eye, centres = np.asarray(viewer.centre), _centres(cells)
        lines = _lines(np.hstack([np.broadcast_to(eye, centres.shape), centres]))
        offsets = centres - eye
        bearings, lengths = np.arctan2(offsets[:, 1], offsets[:, 0]), np.linalg.norm(offsets, axis=1)
        first, last = _shadows(self._ends - eye)
        distances = shapely.distance(shapely.Point(eye), self._pieces)

        blocked = np.zeros(len(cells), dtype=bool)
        in_doubt = np.argsort(bearings)
        nearest_first = np.argsort(distances)
        for start in range(0, len(nearest_first), _PIECES_AT_ONCE):
            pieces = nearest_first[start : start + _PIECES_AT_ONCE]
            in_doubt = in_doubt[~blocked[in_doubt] & (lengths[in_doubt] + CLEARANCE >= distances[pieces[0]])]
            if not len(in_doubt):
                break
            piece, line = _pointing_at(bearings[in_doubt], first[pieces], last[pieces])
            piece, line = pieces[piece], in_doubt[line]
            blocked[line[shapely.dwithin(lines[line], self._pieces[piece], CLEARANCE)]] = True
        return [cells[index] for index in np.flatnonzero(~blocked).tolist()]


def _pointing_at(bearings: Floats, first: Floats, last: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pair the index of each shadow with the index of each bearing that lies in it. The bearings are in order."""
    three_turns = np.concatenate([bearings - 2 * np.pi, bearings, bearings + 2 * np.pi])
    starts, stops = np.searchsorted(three_turns, first), np.searchsorted(three_turns, last, side="right")
    counts = stops - starts
    shadows = np.repeat(np.arange(len(counts)), counts)
    within_shadow = np.arange(len(shadows)) - np.repeat(np.cumsum(counts) - counts, counts)
    return shadows, (starts[shadows] + within_shadow) % len(bearings)


def distances_to(point: Point, lines: Sequence[Segment]) -> list[float]:
    """Return how far each line is from a point, in cells."""
    return list(shapely.distance(shapely.Point(point), _lines(lines)).tolist())
