"""This module defines the grid that each kind of workbook is read into, and the limits that its sheets share."""

from collections.abc import Callable
from typing import NamedTuple

from bot.files.formats.allowance import Allowance, Exhausted
from bot.files.formats.cells import MERGED, Cell, Row, place_of_cell
from bot.files.formats.upload import MAX_BYTES
from rules.base import Refusal
from rules.language import later
from rules.wording import colon

MAX_VALUES = 1_000_000
MAX_FILLED_CELLS = 200_000
"""This leaves room for the largest codex, which has 80,000 cells."""

_TOO_MANY_VALUES = later(
    "This workbook holds too many values, counting empty cells that have a format: the limit is {most:,}. "
    "Copy the table into a new workbook, or save it as CSV."
)
_TOO_MANY_CELLS = later(
    "It takes the workbook past {most:,} filled cells, which is the limit. Delete the rows and columns that are "
    "not needed."
)
_TOO_MUCH_TEXT = later("It takes the workbook past {most:,} bytes of text, which is the limit. Split the table.")


class Limits:
    """Limits holds the allowances that all the sheets of one workbook share."""

    def __init__(self) -> None:
        self.values = Allowance(MAX_VALUES, _TOO_MANY_VALUES)
        self.cells = Allowance(MAX_FILLED_CELLS, _TOO_MANY_CELLS)
        # A workbook stores a text once however many cells show it, so its size does not bound this.
        self.text = Allowance(MAX_BYTES, _TOO_MUCH_TEXT)


class Grid:
    """A Grid holds the filled cells of one sheet, down to `last_row`."""

    def __init__(self, sheet: str, limits: Limits, last_row: int) -> None:
        self._sheet, self._limits, self.last_row = sheet, limits, last_row
        self.rows: dict[int, Row] = {}
        self.has_more = False
        """This is True if the sheet goes on below `last_row`."""

    def fill(self, row: int, column: int, cell: Cell, *, height: int = 1, width: int = 1) -> None:
        """Put the same cell in a whole block, whose top left corner is given."""
        if not cell.text:
            return
        if row + height - 1 > self.last_row:
            self.has_more = True
        for number in self._paid_for(row, column, cell, height, width):
            cells = self.rows.setdefault(number, {})
            for place in range(column, column + width):
                cells[place] = cell

    def merge(self, row: int, column: int, *, height: int, width: int) -> None:
        """Apply a merge to the block whose top left corner is given. Call this once the sheet is filled.

        A value merged down a column belongs to each of those rows. One merged across columns could belong to one
        or to all, so the cells that it covers there are flawed. A row that holds nothing else stays blank.
        """
        cell = self.rows.get(row, {}).get(column)
        if cell is None:
            return
        covered = Cell("", MERGED)
        for number in self._paid_for(row, column, cell, height, width):
            if number in self.rows:
                self.rows[number][column] = cell
                self.rows[number].update(dict.fromkeys(range(column + 1, column + width), covered))

    def _paid_for(self, row: int, column: int, cell: Cell, height: int, width: int) -> range:
        """Spend the cost of a block from the limits, and return the numbers of its rows down to `last_row`."""
        if min(row, column, height, width) < 1:
            raise ValueError("A block lies off the sheet.")
        rows = range(row, min(row + height, self.last_row + 1))
        if not rows:
            return rows
        try:
            self._limits.cells.spend(len(rows) * width)
            self._limits.text.spend(len(rows) * width * len(cell.text.encode(errors="replace")))
        except Exhausted as exhausted:
            raise Refusal.worded(f"{place_of_cell(self._sheet, row, column)}{colon()} {exhausted}") from None
        return rows


class Worksheet(NamedTuple):
    """A Worksheet is one sheet of a workbook, whose cells are read only when `read_into` is called."""

    name: str
    hidden: bool
    read_into: Callable[[Grid], None]
