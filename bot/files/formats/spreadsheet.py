"""This module reads a table's rows from a CSV or a workbook, and writes CSV that a spreadsheet can safely open."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from bot.files.formats.cells import BLANK, Row, Table, column_name, place_of_cell
from bot.files.formats.csv import csv_table
from bot.files.formats.header import Columns
from bot.files.formats.upload import ZIP, Faults, decode, remark
from bot.files.formats.workbook import is_workbook, workbook_table
from rules.base import Refusal
from rules.language import tr

MAX_CELL = 4000

# A spreadsheet that expects semicolons also starts a cell after each one, and after a line break within quotes.
_CELL_START, _FORMULA = r"(^|[;\n])", "(?=['\"]*[-=+@－＝＋＠])"
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def write_rows(columns: Sequence[str], rows: Iterable[Iterable[str | int | None]]) -> bytes:
    """Return a CSV of these rows, with an apostrophe before any text that a spreadsheet would run as a formula."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_UNGUARDED.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Without the byte-order mark Excel garbles accents.
    return out.getvalue().encode("utf-8-sig")


def read_rows(data: bytes, columns: Columns, limit: int, faults: Faults) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each sound row's number in the spreadsheet, with its text for each of `columns` that the table has.

    The faults of the other rows are added to `faults`.
    """
    table = _table(data, columns, faults)
    places = columns.places(table.header)
    headings = {place: cell.text for place, cell in table.header.items() if cell.text}
    filled, used = 0, set(headings)
    for number, row in table.rows:
        texts = {place: cell.text for place, cell in row.items() if cell.text}
        if texts == headings:
            continue
        filled += 1
        if filled > limit:
            raise Refusal("This file has more than {limit:,} rows, which is the limit. Remove some.", limit=limit)
        used.update(texts)
        if headings.keys().isdisjoint(texts):
            faults.add(
                place_of_cell(table.sheet, number, min(texts)), tr("It lies outside the table. Delete it or move it.")
            )
        elif _check_cells(table.sheet, number, row, places, faults):
            yield number, {name: _GUARDED.sub(r"\1", texts.get(place, "")) for name, place in places.items()}
    if not filled:
        faults.refuse_if_any()
        raise Refusal("This file has no rows under its header. Add some and import it again.")
    unread = sorted(used.difference(places.values()))
    remark(faults.remarks, "columns", [headings.get(place) or column_name(place) for place in unread])


def _table(data: bytes, columns: Columns, faults: Faults) -> Table:
    if is_workbook(data):
        return workbook_table(data, columns, faults.remarks)
    if data.startswith(ZIP):
        raise Refusal("This is a zip, and no spreadsheet. Attach the table itself, as CSV, .xlsx or .ods.")
    return csv_table(decode(data), columns, faults)


def _check_cells(sheet: str, number: int, row: Row, places: dict[str, int], faults: Faults) -> bool:
    """Add a fault for each cell that is read and cannot be used. Return True if there is none."""
    sound = True
    for name, place in places.items():
        cell = row.get(place, BLANK)
        if cell.flaw:
            faults.add(place_of_cell(sheet, number, place), cell.why)
            sound = False
        elif len(cell.text) > MAX_CELL:
            faults.add(tr("Row {number}", number=number), tr('"{long}" is far too long. Shorten it.', long=name))
            sound = False
    return sound
