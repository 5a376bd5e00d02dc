"""This module models the cells of a spreadsheet, whichever program saved it. Rows and columns count from 1."""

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
    """This is the text as the spreadsheet shows it, with no space at either end."""
    flaw: str = ""
    """If the text cannot stand for what was typed, this is the message above that says why."""

    @property
    def why(self) -> str:
        """Return the cell's flaw as a translated message."""
        return tr(self.flaw, text=clipped(self.text))


BLANK = Cell("")
UNSAVED_FORMULA = Cell("=…", UNSAVED)

Row = dict[int, Cell]
"""A Row holds cells by column. Blank cells are left out, so a far one costs no more than a near one."""


class Table(NamedTuple):
    """A Table is a header and the rows under it, from a CSV or from one sheet of a workbook."""

    sheet: str
    """This is the sheet's name in a workbook. It is empty for a CSV."""
    header: Row
    rows: Iterator[tuple[int, Row]]
    """These are the rows under the header that hold anything, each with its number."""


def text_cell(text: str) -> Cell:
    """Return the cell for some text. An error that was saved or pasted as text is still an error."""
    text = text.strip()
    return Cell(text, ERROR if _ERROR_TEXT.fullmatch(text) else "")


def boolean_cell(value: object) -> Cell:
    return Cell("TRUE" if value else "FALSE")


def column_name(column: int) -> str:
    """Return a column's letters, such as AA for column 27."""
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, len(ascii_uppercase))
        letters = ascii_uppercase[letter] + letters
    return letters


def place_of_cell(sheet: str, row: int, column: int) -> str:
    """Return the words that say where a cell is, for a message about it."""
    cell = f"{column_name(column)}{row}"
    if not sheet:
        return tr("Cell {cell}", cell=cell)
    return tr('Sheet "{sheet}", cell {cell}', sheet=clipped(sheet), cell=cell)
