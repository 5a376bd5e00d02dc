"""Draw what play changes on a map, apart from its tokens: doors, fog, solid cells, tints and the last move."""

import math
from itertools import pairwise

from PIL.ImageDraw import ImageDraw

from bot.cards.core.map_view import DoorView, MapView
from bot.chat.maps.crop import Crop
from bot.chat.maps.walls import cells_touched
from rules.maps.cells import Cell, Point

Rgb = tuple[int, int, int]

DARK, WHITE = (23, 21, 26), (255, 255, 255)
UNKNOWN, REMEMBERED, UNSEEN_BY_THE_PARTY = (0, 0, 0), (0, 0, 12, 125), (0, 0, 12, 70)
STONE, STONE_EDGE = (74, 76, 86), (150, 152, 162)
DOOR, LOCKED_DOOR = (232, 150, 46), (214, 58, 58)
WALKABLE, AREA = (70, 225, 160), (255, 96, 24)
MOST_STEPS_DRAWN = 300
ARROW_TIP, ARROW_NECK = 0.36, 0.76
"""The head of an arrow lies between these distances from the centre of its last cell, clear of a token's label."""


def _towards(start: Point, end: Point, distance: float, aside: float = 0) -> Point:
    """Return the point that lies `distance` from `start` in the direction of `end`, and `aside` to its right."""
    length = math.dist(start, end) or 1
    across, down = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return start[0] + across * distance - down * aside, start[1] + down * distance + across * aside


def _draw_bar(pen: ImageDraw, crop: Crop, start: Point, end: Point, thickness: float, colour: Rgb) -> None:
    """Draw a bar with a dark rim from one point to another."""
    length = math.dist(start, end)
    for fill, rim in ((DARK, 0.04), (colour, 0)):
        half = thickness / 2 + rim
        corners = ((-rim, -half), (length + rim, -half), (length + rim, half), (-rim, half))
        pen.polygon([crop.pixel_at(_towards(start, end, *corner)) for corner in corners], fill)


def _draw_dot(pen: ImageDraw, crop: Crop, centre: Point, radius: float, colour: Rgb) -> None:
    pen.circle(crop.pixel_at(centre), crop.pixels(radius + 0.04), DARK)
    pen.circle(crop.pixel_at(centre), crop.pixels(radius), colour)


def _draw_door(pen: ImageDraw, crop: Crop, door: DoorView) -> None:
    """Draw a shut door as a bar, a locked one as a bar with a crossed disc, and an open one as its two posts."""
    start, end, length = door.line[:2], door.line[2:], door.line.length
    if door.state == "open":
        for post, other in ((start, end), (end, start)):
            _draw_bar(pen, crop, post, _towards(post, other, min(0.16, length / 4)), 0.3, DOOR)
    elif door.state == "shut":
        _draw_bar(pen, crop, start, end, 0.22, DOOR)
    else:
        _draw_bar(pen, crop, start, end, 0.22, LOCKED_DOOR)
        x, y = _towards(start, end, length / 2)
        _draw_dot(pen, crop, (x, y), 0.26, WHITE)
        for slope in (0.15, -0.15):
            ends = crop.pixel_at((x - 0.15, y - slope)), crop.pixel_at((x + 0.15, y + slope))
            pen.line(ends, DARK, crop.pixels(0.09))


def draw_doors(pen: ImageDraw, crop: Crop, view: MapView) -> None:
    for door in view.doors:
        # A door is thick, so one that lies just inside the fog would show at its edge.
        if view.known is None or not view.known.isdisjoint(cells_touched(door.line)):
            _draw_door(pen, crop, door)


def draw_fog(pen: ImageDraw, crop: Crop, view: MapView) -> None:
    """Black out the cells that have never been seen, and dim those that are not seen now."""
    shown = frozenset(crop.cells())
    known = shown if view.known is None else view.known
    for box in crop.boxes(known - view.in_sight):
        pen.rectangle(box, UNSEEN_BY_THE_PARTY if view.known is None else REMEMBERED)
    for box in crop.boxes(shown - known):
        pen.rectangle(box, UNKNOWN)


def _draw_outline(pen: ImageDraw, crop: Crop, cells: frozenset[Cell], thickness: float, colour: Rgb) -> None:
    """Draw a line along the inside of the edge of a set of cells."""
    inset = crop.pixels(thickness) - 1
    for cell in filter(crop.has, cells):
        x, y = cell
        if not cells.issuperset(((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))):
            left, top, right, bottom = crop.box(cell)
            sides = {
                (x - 1, y): (left, top, left + inset, bottom),
                (x + 1, y): (right - inset, top, right, bottom),
                (x, y - 1): (left, top, right, top + inset),
                (x, y + 1): (left, bottom - inset, right, bottom),
            }
            for neighbour, side in sides.items():
                if neighbour not in cells:
                    pen.rectangle(side, colour)


def draw_solid(pen: ImageDraw, crop: Crop, cells: frozenset[Cell]) -> None:
    for box in crop.boxes(cells):
        pen.rectangle(box, STONE)
    # The hatching tells stone from a floor that is only dimmed.
    for cell in filter(crop.has, cells):
        left, top, right, bottom = crop.box(cell)
        pen.line((left, bottom, right, top), STONE_EDGE, crop.pixels(0.02))
    _draw_outline(pen, crop, cells, 0.06, STONE_EDGE)


def draw_tint(pen: ImageDraw, crop: Crop, cells: frozenset[Cell], colour: Rgb, opacity: int) -> None:
    for box in crop.boxes(cells):
        pen.rectangle(box, (*colour, opacity))
    _draw_outline(pen, crop, cells, 0.1, DARK)
    _draw_outline(pen, crop, cells, 0.07, colour)


def _steps(way: tuple[Cell, ...]) -> list[tuple[Point, Point]]:
    return [(start.centre, end.centre) for start, end in pairwise(way[-MOST_STEPS_DRAWN:]) if start != end]


def draw_way(pen: ImageDraw, crop: Crop, way: tuple[Cell, ...]) -> None:
    """Draw the shaft of an arrow through the cells of a move. It is dotted where it skips any, as a teleport does."""
    steps = _steps(way)
    lines, dots = [], []
    for start, end in steps:
        stop = _towards(end, start, ARROW_NECK) if (start, end) == steps[-1] else end
        if math.dist(start, end) < 2:
            lines.append((crop.pixel_at(start), crop.pixel_at(stop)))
        else:
            dots += [_towards(start, end, count * 0.4) for count in range(math.ceil(math.dist(start, stop) / 0.4))]
    for colour, thickness in ((DARK, 0.2), (WHITE, 0.11)):
        for line in lines:
            pen.line(line, colour, crop.pixels(thickness))
            pen.circle(line[0], crop.pixels(thickness) / 2 - 0.5, colour)
    for dot in dots:
        _draw_dot(pen, crop, dot, 0.08, WHITE)
    if steps:
        _draw_dot(pen, crop, steps[0][0], 0.14, WHITE)


def draw_arrowhead(pen: ImageDraw, crop: Crop, way: tuple[Cell, ...]) -> None:
    if steps := _steps(way):
        before, last = steps[-1]
        corners = ((ARROW_TIP, 0), (ARROW_NECK, 0.27), (ARROW_NECK, -0.27))
        head = [crop.pixel_at(_towards(last, before, *corner)) for corner in corners]
        pen.polygon(head, WHITE)
        pen.line([*head, *head[:2]], DARK, crop.pixels(0.04), joint="curve")
