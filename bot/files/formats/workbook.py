"""An .xlsx or .ods workbook as the CSV that it would be saved as."""

import csv
import io
import zipfile

from python_calamine import CalamineError, CalamineWorkbook

from bot.files.formats.upload import MAX_BYTES
from rules.base import Refusal
from rules.language import tr

MAX_UNPACKED = 4 * MAX_BYTES
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MARKS = (b"xl/workbook.", b"opendocument.spreadsheet")


def is_workbook(data: bytes) -> bool:
    """A zip keeps its files' names, and an .ods its type, as plain bytes."""
    return data.startswith(_OLD_EXCEL) or (data.startswith(_ZIP) and any(mark in data for mark in _MARKS))


def _cell(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_csv(rows: list[list[object]]) -> str:
    csv.writer(out := io.StringIO()).writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def sheets_of(data: bytes) -> dict[str, str]:
    """Those that hold anything, by name."""
    try:
        if (
            data.startswith(_ZIP)
            and sum(one.file_size for one in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED
        ):
            raise Refusal(
                tr(
                    "This workbook is too large once unpacked: the limit is {max_unpacked} MB. Split it.",
                    max_unpacked=MAX_UNPACKED >> 20,
                )
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile):
        raise Refusal(tr("This workbook is damaged or has a password. Save it again, as .xlsx or .ods.")) from None
    return {name: _as_csv([[*row] for row in rows]) for name, rows in sheets.items() if rows}
