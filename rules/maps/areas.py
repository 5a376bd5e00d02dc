"""This module says which cells a burst, a cone and a line cover, before walls are counted."""

import math

from rules.maps.board import Layout
from rules.maps.cells import Cell

HALF_CONE = math.radians(30)
HALF_LINE = 0.5
"""A line covers the cells whose centres are within this many cells of it."""
_ROUNDING = 1e-9


def _along_and_aside(origin: Cell, aim: Cell, cell: Cell) -> tuple[float, float]:
    """Return how far a cell lies along the line from the origin through the aim, and how far to one side of it."""
    length = math.dist(origin, aim)
    across, down = (aim.x - origin.x) / length, (aim.y - origin.y) / length
    x, y = cell.x - origin.x, cell.y - origin.y
    return x * across + y * down, abs(x * down - y * across)


def in_burst(layout: Layout, centre: Cell, metres: int, cell: Cell) -> bool:
    return layout.distance(centre, cell) <= metres


def in_cone(layout: Layout, origin: Cell, aim: Cell, metres: int, cell: Cell) -> bool:
    along, aside = _along_and_aside(origin, aim, cell)
    is_ahead = along > 0 and math.atan2(aside, along) <= HALF_CONE + _ROUNDING
    return is_ahead and in_burst(layout, origin, metres, cell)


def in_line(layout: Layout, origin: Cell, aim: Cell, metres: int, cell: Cell) -> bool:
    along, aside = _along_and_aside(origin, aim, cell)
    beyond_end = max(0, along - metres / layout.scale)
    return along > 0 and math.hypot(aside, beyond_end) <= HALF_LINE + _ROUNDING
