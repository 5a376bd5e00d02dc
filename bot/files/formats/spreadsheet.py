"""CSV as spreadsheets save it, and as they can safely open it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from bot.files.formats.upload import Faults, clipped, decode, remark
from bot.files.formats.workbook import is_workbook, sheets_of
from rules.base import Refusal
from rules.language import tr
from rules.text import fold, suggestion, typed_words

HEADER_WITHIN = 20
MAX_COLUMNS = 100
MAX_CELL = 4000
# A spreadsheet may save every empty row that it has.
MAX_LINES = 2**20
MAX_CELLS = 2**20
DELIMITERS = ",;\t|"

_ALSO_CALLED = {
    "spell_name": "name",
    "flux": "cost",
    "flux_cost": "cost",
    "cooldown_turns": "cooldown",
    "area_damage": "area",
    "resistance": "resist",
    "duration_turns": "duration",
}

# A spreadsheet that expects semicolons also starts a cell after each one, and after a line break within quotes.
_CELL_START, _FORMULA = r"(^|[;\n])", "(?=['\"]*[-=+@－＝＋＠])"
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(f"{_CELL_START}'{_FORMULA}")


def write_rows(columns: Sequence[str], rows: Iterable[Iterable[str | int | None]]) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([_UNGUARDED.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    # Without the byte-order mark Excel garbles accents.
    return out.getvalue().encode("utf-8-sig")


def read_rows(
    data: bytes, columns: Sequence[str], required: Sequence[str], limit: int, faults: Faults
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each filled row, numbered as the spreadsheet numbers it, with a cell for each of `columns` that it has."""
    if data.startswith(b"PK\x03\x04") and not is_workbook(data):
        raise Refusal(tr("This is a zip, and no spreadsheet. Attach the table itself, as CSV, .xlsx or .ods."))
    text = _only_table(data, columns, required, faults) if is_workbook(data) else decode(data)
    # Counted in the text, since the reader builds a whole row before anyone can measure it.
    if sum(map(text.count, DELIMITERS)) > MAX_CELLS:
        raise Refusal(
            tr("This file has more than {max_cells:,} cells. Delete the empty rows and columns.", max_cells=MAX_CELLS)
        )
    if len(text.splitlines()) > MAX_LINES:
        raise Refusal(tr("This file has more than {max_lines:,} lines. Delete the empty ones.", max_lines=MAX_LINES))
    delimiter, number, header = _find_header(text, columns, required)
    places = _places(header, columns, required)
    unread = [cell for place, cell in enumerate(header[:MAX_COLUMNS]) if cell.strip() and place not in places.values()]
    remark(faults.remarks, "columns", unread)
    filled = 0
    rows = enumerate(islice(_reader(text, delimiter, strict=True), number, None), start=number + 1)
    try:
        for number, cells in rows:
            if not "".join(cells).strip() or cells == header:
                continue
            filled += 1
            if filled > limit:
                raise Refusal(
                    tr("This file has more than {limit:,} rows, which is the limit. Remove some.", limit=limit)
                )
            if "".join(cells[len(header) :]).strip():
                faults.add(
                    tr("Row {number}", number=number),
                    tr("It has more cells than the header. Put quotes around text that holds a comma or a semicolon."),
                )
                continue
            found = {name: cells[place].strip() for name, place in places.items() if place < len(cells)}
            if long := [name for name, cell in found.items() if len(cell) > MAX_CELL]:
                faults.add(tr("Row {number}", number=number), tr('"{long}" is far too long. Shorten it.', long=long[0]))
                continue
            yield number, {name: _GUARDED.sub(r"\1", found.get(name, "")) for name in places}
    except csv.Error:
        faults.add(
            tr("Row {number}", number=number + 1),
            tr("A quote is misplaced or never closed, or a cell is far too long."),
        )
    else:
        if not filled:
            raise Refusal(tr("This file has no rows under its header. Add some and import it again."))


def _only_table(data: bytes, columns: Sequence[str], required: Sequence[str], faults: Faults) -> str:
    """The one sheet of a workbook that has the header."""
    sheets, tables = sheets_of(data), []
    for name, text in sheets.items():
        with suppress(Refusal):
            if set(required) <= set(map(_heading, _find_header(text, columns, required)[2])):
                tables.append(name)
    if len(tables) > 1:
        names = clipped(", ".join(tables))
        raise Refusal(
            tr("Several sheets of this workbook could be the table: {names}. Keep one, and save it again.", names=names)
        )
    chosen = next(iter((*tables, *sheets)), "")
    remark(faults.remarks, "worksheets", [name for name in sheets if name != chosen])
    return sheets.get(chosen, "")


def _reader(text: str, delimiter: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _heading(cell: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", fold(cell[:64]))).replace("minimum", "min")
    return typed_words("headings").get(words) or _ALSO_CALLED.get(heading := words.replace(" ", "_"), heading)


def _find_header(text: str, columns: Sequence[str], required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, number and cells of the early row that names the most columns."""
    best, header = 0, None
    for delimiter in DELIMITERS:
        try:
            for number, cells in enumerate(islice(_reader(text, delimiter, strict=False), HEADER_WITHIN), start=1):
                named = len({_heading(cell) for cell in cells[:MAX_COLUMNS]}.intersection(columns))
                if named > best:
                    best, header = named, (delimiter, number, cells)
        except csv.Error:
            continue
    if header is None:
        raise Refusal(
            tr(
                "This file has no header row. It must be a CSV whose first row names the columns {names}.",
                names=", ".join(required),
            )
        )
    return header


def _places(header: list[str], columns: Sequence[str], required: Sequence[str]) -> dict[str, int]:
    if "".join(header[MAX_COLUMNS:]).strip():
        raise Refusal(
            tr(
                "This file has more than {max_columns} columns. Delete those that are not needed.",
                max_columns=MAX_COLUMNS,
            )
        )
    headings = [_heading(cell) for cell in header[:MAX_COLUMNS]]
    absent = [name for name in columns if name not in headings]
    for cell, heading in zip(header, headings, strict=False):
        if heading in columns and headings.count(heading) > 1:
            raise Refusal(tr("The header has two columns called {heading}. Delete or rename one.", heading=heading))
        # A misspelt heading would otherwise drop a whole column without a word.
        if len(heading) > 2 and heading not in columns and (hint := suggestion(heading, absent)):
            raise Refusal(
                tr(
                    'The header has an unknown column, "{cell}".{hint} Rename it or delete it.',
                    cell=clipped(cell),
                    hint=hint,
                )
            )
    if missing := [name for name in required if name in absent]:
        raise Refusal(
            tr(
                "The header has no column called {names}. Add it and import the file again.",
                names=tr(" or ").join(missing),
            )
        )
    return {name: headings.index(name) for name in columns if name in headings}
