"""This module finds and reads the one table in an .xlsx, .ods or .xls workbook."""

from collections.abc import Iterable
from itertools import islice
from xml.parsers.expat import ExpatError

from bot.files.formats.archive import ZIP_DAMAGE, open_zip, require_readable
from bot.files.formats.cells import Table
from bot.files.formats.grid import Grid, Limits, Worksheet
from bot.files.formats.header import HEADER_WITHIN, Columns, no_header
from bot.files.formats.ods import CONTENT, ods_worksheets
from bot.files.formats.upload import MAX_BYTES, OLD_OFFICE, ZIP, clipped, remark
from bot.files.formats.xls import Xls
from bot.files.formats.xlsx import WORKBOOK, Xlsx
from rules.base import Refusal
from rules.wording import Said

MAX_UNPACKED = 4 * MAX_BYTES
MAX_SHEETS = 250
_EVERY_ROW = 2**31
_MAIN_PARTS = (WORKBOOK, "xl/workbook.bin", CONTENT)


def is_workbook(data: bytes) -> bool:
    """Return whether the file is a workbook. A zip that only has a workbook among its files is not one."""
    if not data.startswith(ZIP):
        return data.startswith(OLD_OFFICE)
    try:
        return not set(open_zip(data).namelist()).isdisjoint(_MAIN_PARTS)
    except ZIP_DAMAGE:
        raise Refusal("This zip or workbook is cut short or damaged. Make it again and attach the new copy.") from None


def workbook_table(data: bytes, columns: Columns, remarks: list[Said]) -> Table:
    """Return the table from the one visible sheet whose header has these columns, and remark on any other in use."""
    limits = Limits()
    try:
        sheets = list(islice(_worksheets(data, limits), MAX_SHEETS + 1))
        if len(sheets) > MAX_SHEETS:
            raise Refusal(
                "This workbook has more than {most} sheets. Copy the table into a new workbook.", most=MAX_SHEETS
            )
        sheet, header_number = _sheet_with_header(sheets, columns, limits, remarks)
        grid = Grid(sheet.name, limits, last_row=_EVERY_ROW)
        sheet.read_into(grid)
    except (*ZIP_DAMAGE, ExpatError, LookupError):
        raise Refusal("This workbook is damaged or has a password. Save it again, as .xlsx or .ods.") from None
    rows = ((number, grid.rows[number]) for number in sorted(grid.rows) if number > header_number)
    return Table(sheet.name, grid.rows[header_number], rows)


def _worksheets(data: bytes, limits: Limits) -> Iterable[Worksheet]:
    if data.startswith(OLD_OFFICE):
        return Xls(data, limits.values).worksheets()
    archive = open_zip(data)
    for entry in archive.infolist():
        require_readable(entry)
    if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
        raise Refusal(
            "This workbook is too large once unpacked: the limit is {max_unpacked} MB. Split it.",
            max_unpacked=MAX_UNPACKED >> 20,
        )
    if WORKBOOK in archive.namelist():
        return Xlsx(archive, limits.values).worksheets()
    if CONTENT in archive.namelist():
        return ods_worksheets(archive, limits.values)
    raise Refusal("Fluxbot does not read this kind of workbook. Save it again, as .xlsx or .ods.")


def _sheet_with_header(
    sheets: list[Worksheet], columns: Columns, limits: Limits, remarks: list[Said]
) -> tuple[Worksheet, int]:
    """Return the sheet that holds the table, and the number of its header row.

    Only the top of each sheet is read, and nothing of a hidden one.
    """
    headers, in_use = [], []
    for sheet in sheets:
        if sheet.hidden:
            in_use.append(sheet)
            continue
        top = Grid(sheet.name, limits, last_row=HEADER_WITHIN)
        sheet.read_into(top)
        if top.rows or top.has_more:
            in_use.append(sheet)
        header = columns.best_header(sorted(top.rows.items()))
        if header:
            headers.append((sheet, header))
    complete = [(sheet, header) for sheet, header in headers if header.named.issuperset(columns.required)]
    if len(complete) > 1:
        names = clipped(", ".join(sheet.name for sheet, _ in complete))
        raise Refusal(
            "Several sheets of this workbook could be the table: {names}. Keep one, and save it again.", names=names
        )
    hidden = [sheet.name for sheet in sheets if sheet.hidden]
    if hidden and not complete:
        raise Refusal(
            "No visible sheet has a header with the columns {columns}, and hidden sheets are not read: {names}. "
            "Show the table's sheet, or correct its header.",
            columns=", ".join(columns.required),
            names=clipped(", ".join(hidden)),
        )
    if not headers:
        raise no_header(columns)
    chosen, header = max(complete or headers, key=lambda found: len(found[1].named))
    remark(remarks, "worksheets", [sheet.name for sheet in in_use if sheet is not chosen])
    return chosen, header.number
