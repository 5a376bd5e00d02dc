"""This module makes a map from a Universal VTT file, as Dungeondraft and other map makers export it."""

import math
from base64 import b64decode
from itertools import pairwise
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from bot.files.maps.clipping import MARGIN, Line, clipped_lines
from bot.files.maps.pictures import SLIVER, damaged_picture, decoded
from bot.files.maps.scaling import stored_picture
from rules.base import Refusal
from rules.language import tr, tr_n
from rules.maps.battle_map import MAX_DOOR_LENGTH, MAX_DOORS, MAX_WALL_LENGTH, MAX_WALLS, BattleMap, Door, Segment
from rules.maps.cells import MAX_SIDE

FARTHEST = 1e9
"""No real map has a point this many cells away, and the sums of clipping would lose their precision beyond it."""
SHORTEST_DOOR = 2 * MARGIN
"""A door that only touches the map from outside leaves a stub in the margin, which is shorter than this."""

T = TypeVar("T")
_List = Annotated[list[T], Field(fail_fast=True)]


class _Point(BaseModel):
    x: float = Field(ge=-FARTHEST, le=FARTHEST, allow_inf_nan=False)
    y: float = Field(ge=-FARTHEST, le=FARTHEST, allow_inf_nan=False)


def _none_if_invalid(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    try:
        return validate(value)
    except ValidationError:
        return None


# Exporters have been known to write NaN or null for a point, and the rest of such a map is good.
_PointOrNone = Annotated[_Point | None, WrapValidator(_none_if_invalid)]


class _Size(BaseModel):
    x: float = Field(gt=SLIVER, le=FARTHEST)
    y: float = Field(gt=SLIVER, le=FARTHEST)


class _Resolution(BaseModel):
    map_size: _Size
    map_origin: _Point = _Point(x=0, y=0)


class _Portal(BaseModel):
    bounds: tuple[_PointOrNone, _PointOrNone]
    closed: bool = True


class _File(BaseModel):
    """These are the fields that we use. They are the same in every version of the format that has them."""

    resolution: _Resolution
    line_of_sight: _List[_List[_PointOrNone]] | None = None
    objects_line_of_sight: _List[_List[_PointOrNone]] | None = None
    portals: _List[_Portal] | None = None
    image: str | None = None


def read_uvtt(fields: dict[str, object], width: int | None, height: int | None, remarks: list[str]) -> BattleMap:
    """Make a map from a file's parsed JSON. A width or a height that is given must be the file's own."""
    try:
        file = _File.model_validate(fields)
    except ValidationError as error:
        raise Refusal(
            "This Universal VTT file is damaged: {field} is missing or cannot be read. Export it again and attach "
            "the new copy.",
            field=".".join(part for part in error.errors()[0]["loc"] if isinstance(part, str)),
        ) from None
    cells = _cells(file.resolution.map_size, width, height)
    walls, doors = _walls(file, cells, remarks), _doors(file, cells, remarks)
    _require_within_limits(walls, doors)
    return BattleMap(width=cells[0], height=cells[1], walls=walls, doors=doors, picture=_picture(file, cells, remarks))


def _cells(size: _Size, width: int | None, height: int | None) -> tuple[int, int]:
    """Return the map's cells across and down. A part of a cell counts as a whole one, since walls may be in it."""
    across, down = math.ceil(size.x - SLIVER), math.ceil(size.y - SLIVER)
    if max(across, down) > MAX_SIDE:
        raise Refusal(
            "This map is {width:,} by {height:,} cells, and a map has at most {most} each way. Export a smaller "
            "part of it.",
            width=across,
            height=down,
            most=MAX_SIDE,
        )
    if width not in (None, across) or height not in (None, down):
        raise Refusal(
            "This file gives its own size, which is {width} by {height} cells. Attach it again with no width or "
            "height.",
            width=across,
            height=down,
        )
    return across, down


def _line(start: _Point, end: _Point, origin: _Point) -> Line:
    return (start.x - origin.x, start.y - origin.y), (end.x - origin.x, end.y - origin.y)


def _walls(file: _File, cells: tuple[int, int], remarks: list[str]) -> tuple[Segment, ...]:
    polylines = (file.line_of_sight or []) + (file.objects_line_of_sight or [])
    pairs = [pair for polyline in polylines for pair in pairwise(polyline)]
    lines = [_line(start, end, file.resolution.map_origin) for start, end in pairs if start and end]
    if left_out := len(pairs) - len(lines):
        remarks.append(
            tr_n(
                "{count:,} wall segment was left out, since the file has no usable numbers for it.",
                "{count:,} wall segments were left out, since the file has no usable numbers for them.",
                left_out,
            )
        )
    return tuple(clipped_lines(lines, *cells).values())


def _doors(file: _File, cells: tuple[int, int], remarks: list[str]) -> tuple[Door, ...]:
    portals = file.portals or []
    lines, closed = [], []
    for portal in portals:
        start, end = portal.bounds
        if start and end:
            lines.append(_line(start, end, file.resolution.map_origin))
            closed.append(portal.closed)
    if left_out := len(portals) - len(lines):
        remarks.append(
            tr_n(
                "{count:,} door was left out, since the file has no usable numbers for it.",
                "{count:,} doors were left out, since the file has no usable numbers for them.",
                left_out,
            )
        )
    segments = clipped_lines(lines, *cells)
    return tuple(Door(line, open=not closed[index]) for index, line in segments.items() if line.length >= SHORTEST_DOOR)


def _require_within_limits(walls: tuple[Segment, ...], doors: tuple[Door, ...]) -> None:
    if len(walls) > MAX_WALLS:
        raise Refusal(
            "This map has {count:,} wall segments, and the limit is {most:,}. Simplify its walls, or export a "
            "smaller part of it.",
            count=len(walls),
            most=MAX_WALLS,
        )
    if len(doors) > MAX_DOORS:
        raise Refusal(
            "This map has {count:,} doors and windows, and the limit is {most:,}. Remove some, or export a smaller "
            "part of it.",
            count=len(doors),
            most=MAX_DOORS,
        )
    if sum(line.length for line in (*walls, *(door.line for door in doors))) > MAX_WALL_LENGTH:
        raise Refusal(
            "This map's walls are more than {most:,} cells long in all. Remove some, or export a smaller part of it.",
            most=MAX_WALL_LENGTH,
        )
    if sum(door.line.length for door in doors) > MAX_DOOR_LENGTH:
        raise Refusal(
            "This map's doors are more than {most:,} cells long in all. Remove some, or export a smaller part of it.",
            most=MAX_DOOR_LENGTH,
        )


def _picture(file: _File, cells: tuple[int, int], remarks: list[str]) -> str:
    if not file.image:
        remarks.append(tr("The file has no picture, so the map is a plain grid."))
        return ""
    try:
        data = b64decode(file.image)
    except ValueError:
        raise damaged_picture() from None
    picture, size = decoded(data), file.resolution.map_size
    if not math.isclose(picture.width / picture.height, size.x / size.y, rel_tol=0.02):
        remarks.append(tr("The picture is not the shape of the map, so it was stretched. Check that the walls fit it."))
    return stored_picture(picture, (size.x, size.y), cells)
