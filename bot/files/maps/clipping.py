"""This module cuts lines to a map's rectangle, since a file cut from a larger map keeps all of that map's walls."""

from collections.abc import Sequence

import shapely

from rules.maps.battle_map import Segment
from rules.maps.cells import Point

MARGIN = 0.05
"""Lines are cut this far outside the map, so that a wall along its very edge is kept."""
DECIMALS = 3

Line = tuple[Point, Point]


def clipped_lines(lines: Sequence[Line], width: int, height: int) -> dict[int, Segment]:
    """Return the part of each line that is on the map, by its index. Those with no length, and repeats, are dropped."""
    if not lines:
        return {}
    parts = shapely.clip_by_rect(shapely.linestrings(lines), -MARGIN, -MARGIN, width + MARGIN, height + MARGIN)
    points, indexes = shapely.get_coordinates(parts, return_index=True)
    ends: dict[int, list[Point]] = {}
    for index, (x, y) in zip(indexes.tolist(), points.round(DECIMALS).tolist(), strict=True):
        ends.setdefault(index, []).append((x, y))
    segments = {}
    seen: set[frozenset[Point]] = set()
    for index, part in ends.items():
        either_way = frozenset(part)
        if len(either_way) == 2 and either_way not in seen:
            seen.add(either_way)
            segments[index] = Segment(*part[0], *part[-1])
    return segments
