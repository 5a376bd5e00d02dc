"""A BattleMap is what a GM uploads or asks for: a size, walls, doors and a picture. Play never changes it."""

import math
from functools import cached_property
from hashlib import blake2s
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.language import tr
from rules.maps.cells import MAX_SIDE, Cell

BLANK_WIDTH, BLANK_HEIGHT = 20, 14
MAX_WALLS = 20_000
MAX_DOORS = 500
MAX_WALL_LENGTH = 40_000
"""Walls and doors are at most this many cells long in all, which is about twice every line of the largest grid."""
MAX_DOOR_LENGTH = 2_000
"""Doors are at most this many cells long in all, since each that is open must be cut out of every wall it crosses."""
MAX_PICTURE_BYTES = 1_500_000
"""This keeps a stored map within what one record of a campaign file may hold."""

JPEG_BLOCK = 8
MAX_CELL_PIXELS = 64
"""A stored picture has at most this many pixels across a cell, in whole blocks so that no cell bleeds into the next."""

CellCount = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Coordinate = Annotated[float, Field(ge=-1, le=MAX_SIDE + 1, allow_inf_nan=False)]


class Segment(NamedTuple):
    """A Segment is a straight line between two points, in cells from the map's top left corner."""

    x1: Coordinate
    y1: Coordinate
    x2: Coordinate
    y2: Coordinate

    @property
    def length(self) -> float:
        return math.hypot(self.x2 - self.x1, self.y2 - self.y1)


class Door(NamedTuple):
    line: Segment
    open: bool = False
    """It stands open when the map is first laid out."""


class BattleMap(Frozen):
    width: CellCount = BLANK_WIDTH
    height: CellCount = BLANK_HEIGHT
    walls: Annotated[tuple[Segment, ...], Field(max_length=MAX_WALLS, fail_fast=True)] = ()
    doors: Annotated[tuple[Door, ...], Field(max_length=MAX_DOORS, fail_fast=True)] = ()
    picture: Annotated[str, Field(max_length=MAX_PICTURE_BYTES * 4 // 3)] = ""
    """This is a JPEG in base64 that covers the cells exactly, or a blank for a plain grid."""

    @model_validator(mode="after")
    def _walls_are_short_enough(self) -> Self:
        if sum(line.length for line in (*self.walls, *(door.line for door in self.doors))) > MAX_WALL_LENGTH:
            raise ValueError(tr("a map's walls can be at most {most:,} cells long in all", most=MAX_WALL_LENGTH))
        if sum(door.line.length for door in self.doors) > MAX_DOOR_LENGTH:
            raise ValueError(tr("a map's doors can be at most {most:,} cells long in all", most=MAX_DOOR_LENGTH))
        return self

    @property
    def usual_start(self) -> Cell:
        """Return where the party begins unless a GM says: in the middle of a walled map, or else at its left edge."""
        return Cell(self.width // 2 if self.walls else 0, self.height // 2)

    @property
    def is_blank(self) -> bool:
        return not (self.walls or self.doors or self.picture)

    @cached_property
    def key(self) -> str:
        """Return a digest of all that it holds.

        Caches that every server shares go by this key, so it is never taken from a file.
        """
        return blake2s(self.model_dump_json().encode(), digest_size=12).hexdigest()
