"""The cells of a spreadsheet, whichever program saved it. Rows and columns are numbered from 1."""

import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import NamedTuple

from bot.files.formats.upload import clipped
from rules.language import later, tr

ERROR = later("It shows the error {text}. Correct its formula, or type the value. Put ' before a leading + or -.")
UNSAVED = later(
    "It holds a formula with no saved value. Open the file in a spreadsheet and save it again as .xlsx or .ods, "
    "or type the value."
)
DATE = later(
    "The spreadsheet has made a date or a time of it, as it does of 3-4 or 1:30. Format the cell as text and "
    "type it again."
)
ODD_FORMAT = later("It has a number format that Fluxbot cannot read. Format the cell as text and type it again.")
MERGED = later("It is merged with the cell to its left. Unmerge them, and give each column its own value.")

# As Excel, LibreOffice and Google Sheets write them in a CSV, in English and French.
_ERROR_TEXT = re.compile(
    r"#N/A|#(?:NAME|NOM)\s?\?|Err\s?:\d{3}"
    r"|#(?:DIV/0|REF|VALUE|VALEUR|NUM|NOMBRE|NULL?|ERROR|SPILL|PROPAGATION|CALC)\s?!"
)


class Cell(NamedTuple):
    text: str
    """As the spreadsheet shows it, with no space at either end."""
    flaw: str = ""
    """Why the text cannot stand for what was typed, as one of the messages above."""

    @property
    def why(self) -> str:
        return tr(self.flaw, text=clipped(self.text))


BLANK = Cell("")
UNSAVED_FORMULA = Cell("=…", UNSAVED)

Row = dict[int, Cell]
"""By column. Blank cells are left out, so a far one costs no more than a near one."""


class Table(NamedTuple):
    sheet: str
    """Its name in a workbook. A CSV has none."""
    header: Row
    rows: Iterator[tuple[int, Row]]
    """Those under the header that hold anything, with their numbers."""


def text_cell(text: str) -> Cell:
    """An error that was saved or pasted as text is still an error."""
    text = text.strip()
    return Cell(text, ERROR if _ERROR_TEXT.fullmatch(text) else "")


def boolean_cell(value: object) -> Cell:
    return Cell("TRUE" if value else "FALSE")


def column_name(column: int) -> str:
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return letters


def place_of_cell(sheet: str, row: int, column: int) -> str:
    cell = f"{column_name(column)}{row}"
    if not sheet:
        return tr("Cell {cell}", cell=cell)
    return tr('Sheet "{sheet}", cell {cell}', sheet=clipped(sheet), cell=cell)
