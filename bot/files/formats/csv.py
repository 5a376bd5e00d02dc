"""This module reads the table in a CSV, whichever mark separates its cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from bot.files.formats.cells import Row, Table, text_cell
from bot.files.formats.header import HEADER_WITHIN, MAX_COLUMNS, Columns, Header, no_header
from bot.files.formats.upload import Faults
from rules.base import Refusal
from rules.language import tr

# A spreadsheet may save every empty row that it has.
MAX_LINES = 2**20
MAX_CELLS = 2**20
DELIMITERS = ",;\t|"


def csv_table(text: str, columns: Columns, faults: Faults) -> Table:
    """Find the header in a CSV and return its table. Rows that are malformed are added to `faults` as they are read."""
    # Counted in the text, since the reader builds a whole row before anyone can measure it.
    if sum(map(text.count, DELIMITERS)) > MAX_CELLS:
        raise Refusal(
            "This file has more than {max_cells:,} cells. Delete the empty rows and columns.", max_cells=MAX_CELLS
        )
    if len(text.splitlines()) > MAX_LINES:
        raise Refusal("This file has more than {max_lines:,} lines. Delete the empty ones.", max_lines=MAX_LINES)
    delimiter, number = _find_header(text, columns)
    header = next(islice(_reader(text, delimiter, strict=False), number - 1, None))
    return Table("", _row(header), _rows_under(number, len(header), _reader(text, delimiter, strict=True), faults))


def _reader(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _row(cells: list[str]) -> Row:
    return {column: text_cell(cell) for column, cell in enumerate(cells, start=1) if cell.strip()}


def _find_header(text: str, columns: Columns) -> tuple[str, int]:
    """Return the delimiter that shows the best header, and the number of that header's row."""
    headers: dict[str, Header] = {}
    for delimiter in DELIMITERS:
        top = []
        with suppress(csv.Error):
            for cells in islice(_reader(text, delimiter, strict=False), HEADER_WITHIN):
                top.append(_row(cells[:MAX_COLUMNS]))
        header = columns.best_header(enumerate(top, start=1))
        if header:
            headers[delimiter] = header
    if not headers:
        raise no_header(columns)
    best = max(headers, key=lambda delimiter: len(headers[delimiter].named))
    return best, headers[best].number


def _rows_under(header: int, width: int, lines: Iterator[list[str]], faults: Faults) -> Iterator[tuple[int, Row]]:
    number = header
    try:
        for number, cells in enumerate(islice(lines, header, None), start=header + 1):
            if "".join(cells[width:]).strip():
                faults.add(
                    tr("Row {number}", number=number),
                    tr("It has more cells than the header. Put quotes around text that holds a comma or a semicolon."),
                )
            elif "".join(cells).strip():
                yield number, _row(cells)
    except csv.Error:
        faults.add(
            tr("Row {number}", number=number + 1),
            tr("A quote is misplaced or never closed, or a cell is far too long."),
        )
