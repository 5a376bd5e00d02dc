"""This module names a map's cells, reads them as they are typed, and stores sets of them compactly."""

import math
import re
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Annotated, NamedTuple

from pydantic import Field, PlainSerializer, PlainValidator

from rules.base import Refusal
from rules.language import tr
from rules.text import fold, shortened

MAX_SIDE = 100
"""A map has at most this many cells across, and as many down."""

_NAME = re.compile(r"([a-z]{1,2}) ?([0-9]{1,3})")
_BITS = re.compile(rf"[0-9a-f]{{1,{MAX_SIDE**2 // 4}}}")

Point = tuple[float, float]
"""A Point is measured in cells from the map's top left corner, with y running down."""


def column_name(x: int) -> str:
    """Return the letters of a column, which go from A to Z and then on from AA."""
    first, last = divmod(x, len(ascii_uppercase))
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


class Cell(NamedTuple):
    """A Cell is one square of a map, counted from 0 at the top left."""

    x: Annotated[int, Field(ge=0, lt=MAX_SIDE)]
    y: Annotated[int, Field(ge=0, lt=MAX_SIDE)]

    @property
    def name(self) -> str:
        return f"{column_name(self.x)}{self.y + 1}"

    @property
    def centre(self) -> Point:
        return self.x + 0.5, self.y + 0.5


def cell_called(typed: str) -> Cell | None:
    """Read a name such as C3. Return None for any other text. The cell may lie beyond a map's edge."""
    found = _NAME.fullmatch(fold(typed))
    if found is None:
        return None
    x = 0
    for letter in found[1].upper():
        x = x * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return Cell(x - 1, int(found[2]) - 1)


def require_cell(typed: str) -> Cell:
    """Read a name such as C3, or refuse any other text."""
    cell = cell_called(typed)
    if cell is None:
        raise Refusal(
            "{typed} is no cell. Give its column and its row, such as C3.", typed=shortened(typed.strip(), 40)
        )
    return cell


def block(corner: Cell, opposite: Cell) -> list[Cell]:
    """Return every cell of the rectangle that has those corners."""
    left, right = sorted((corner.x, opposite.x))
    top, bottom = sorted((corner.y, opposite.y))
    return [Cell(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]


def metres_between(one: Cell, other: Cell, scale: float) -> int:
    """Return the straight distance between two cells' centres, to the nearest metre."""
    return math.floor(math.dist(one, other) * scale + 0.5)


def _packed(cells: Iterable[Cell]) -> str:
    bits = bytearray(b"0" * MAX_SIDE**2)
    for x, y in cells:
        bits[y * MAX_SIDE + x] = ord("1")
    return f"{int(bits[::-1], 2):x}"


def _unpacked(stored: object) -> frozenset[Cell]:
    if isinstance(stored, frozenset):
        return stored
    if not (isinstance(stored, str) and _BITS.fullmatch(stored)):
        raise ValueError(tr("a map's cells cannot be read"))
    bits = f"{int(stored, 16):b}"[::-1]
    return frozenset(Cell(at % MAX_SIDE, at // MAX_SIDE) for at, bit in enumerate(bits) if bit == "1")


Cells = Annotated[frozenset[Cell], PlainValidator(_unpacked), PlainSerializer(_packed)]
"""Cells are stored as one hexadecimal number, which has a bit for each cell of the largest map, row by row."""
