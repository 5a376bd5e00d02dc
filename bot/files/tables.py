"""This module writes the Failure Table and the Manifestation Table as CSV, and reads them from CSV or a workbook."""

from typing import NamedTuple

from bot.files.formats.header import Columns
from bot.files.formats.spreadsheet import read_rows, write_rows
from bot.files.formats.upload import Faults
from bot.files.formats.values import whole
from rules.base import Refusal
from rules.effects.line import read, written
from rules.gm import tables
from rules.gm.tables import MAX_ROWS, Row, Table
from rules.language import tr
from rules.wording import Said

COLUMNS = ("from", "to", "effect", "area", "duration", "damage", "effects")
REQUIRED = COLUMNS[:3]


def write_table(table: Table) -> bytes:
    rows = (
        (row.low, row.high, row.effect, row.area, row.duration, row.damage, written(row.effects)) for row in table.rows
    )
    return write_rows(COLUMNS, rows)


class TableFile(NamedTuple):
    """A TableFile holds the rows that were read from an upload, in rising order."""

    rows: tuple[Row, ...]
    remarks: tuple[Said, ...]
    has_effects: bool
    """This is True if the file has an effects column, even an empty one."""

    def replacing(self, old: Table) -> Table:
        """Return the table that takes the place of the old one.

        A file with no effects column says nothing of effects, so the rows that it leaves as they were keep theirs.
        """
        table = Table(key=old.key, rows=self.rows)
        return table if self.has_effects else table.with_effects_of(old)


def read_table_file(data: bytes) -> TableFile:
    """Read a table's rows from a file. Refuse it if a row is faulty, or if the rows overlap or leave a gap."""
    faults = Faults()
    rows: dict[int, Row] = {}
    has_effects = False
    for number, cells in read_rows(data, Columns(COLUMNS, REQUIRED), MAX_ROWS, faults):
        has_effects = "effects" in cells
        with faults.at(tr("Row {number}", number=number)):
            rows[number] = _row(cells)
    # A row that could not be read would show up as a gap as well.
    faults.refuse_if_any()

    numbers = sorted(rows, key=lambda number: rows[number].low)
    rising = tuple(rows[number] for number in numbers)
    for index, fault in tables.faults(rising):
        hint = ""
        if index and rising[index - 1].high is None:
            hint = tr(' Fill in "to" on row {numbers}: only the last row leaves it blank.', numbers=numbers[index - 1])
        faults.add(tr("Row {number}", number=numbers[index]), f"{fault.capitalize()}.{hint}")
    faults.refuse_if_any()
    return TableFile(rising, tuple(faults.remarks), has_effects)


def _total(cell: str, column: str) -> int | None:
    total = whole(cell, f'"{column}"')
    if total is not None and not 0 <= total <= 1_000_000:
        raise Refusal('"{column}" must be from 0 to 1,000,000.', column=column)
    return total


def _row(cells: dict[str, str]) -> Row:
    low = _total(cells.pop("from").removesuffix("+"), "from")
    if low is None:
        raise Refusal('"from" is blank. Give the lowest total that the row covers.')
    high = _total(cells.pop("to"), "to")
    effects = read(cells.pop("effects", ""))
    return Row(low=low, high=high, effects=effects, **cells)
