"""This module reads an .ods workbook, which stores each cell's text as it is shown.

No library is used, since Calamine and odfpy both build far more than that.
"""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from bot.files.formats.allowance import Allowance
from bot.files.formats.cells import BLANK, DATE, ERROR, UNSAVED_FORMULA, Cell, boolean_cell, text_cell
from bot.files.formats.grid import Grid, Worksheet
from bot.files.formats.number_formats import GENERAL, shown_cell
from bot.files.formats.xml import stream_xml

CONTENT = "content.xml"
_ROW_GROUPS = ("table-header-rows", "table-rows", "table-row-group")
_SPACES = {"tab": "\t", "line-break": "\n"}
_GROUPED = re.compile(r"-?\d{1,3}(?:[\s.,']\d{3})+(?:[.,]0+)?")


def ods_worksheets(archive: ZipFile, values: Allowance) -> list[Worksheet]:
    """Return the sheets of an .ods workbook."""
    sheets, hidden_styles = [], set()
    with archive.open(CONTENT) as part:
        for element in stream_xml(part, ("automatic-styles", "spreadsheet"), values):
            for style in element.findall("style"):
                if any(one.get("table:display") == "false" for one in style.findall("table-properties")):
                    hidden_styles.add(style.attrib["style:name"])
            for table in element.findall("table"):
                hidden = table.get("table:style-name") in hidden_styles
                sheets.append(Worksheet(table.get("table:name", ""), hidden, partial(_read_sheet, table, values)))
    return sheets


def _rows(group: Element) -> Iterator[Element]:
    for child in group:
        if child.tag == "table-row":
            yield child
        elif child.tag in _ROW_GROUPS:
            yield from _rows(child)


def _read_sheet(table: Element, values: Allowance, grid: Grid) -> None:
    """Fill the grid from a sheet. The file stores a run of equal rows or cells once, with its length."""
    row, merges = 1, []
    for line in _rows(table):
        column, height = 1, int(line.get("table:number-rows-repeated", 1))
        for cell in line:
            width = int(cell.get("table:number-columns-repeated", 1))
            grid.fill(row, column, _cell(cell, values), height=height, width=width)
            spans = int(cell.get("table:number-rows-spanned", 1)), int(cell.get("table:number-columns-spanned", 1))
            if spans != (1, 1):
                merges.append((row, column, *spans))
            column += width
        row += height
        if grid.has_more:
            break
    for row, column, height, width in merges:
        grid.merge(row, column, height=height, width=width)


def _words(element: Element, values: Allowance) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag == "s":
            count = int(child.get("text:c", 1))
            values.spend(abs(count))
            yield " " * count
        elif child.tag in _SPACES:
            yield _SPACES[child.tag]
        else:
            yield from _words(child, values)
        yield child.tail or ""


def _cell(cell: Element, values: Allowance) -> Cell:
    if len(cell) == 0 and not cell.attrib:
        return BLANK
    # A comment has paragraphs too, but they are not the cell's own children.
    paragraphs = ["".join(_words(paragraph, values)) for paragraph in cell.findall("p")]
    shown, kind = "\n".join(paragraphs).strip(), cell.get("office:value-type")
    if cell.get("calcext:value-type") == "error":
        return Cell(shown or "#", ERROR)
    if kind is None and not paragraphs and "table:formula" in cell.attrib:
        return UNSAVED_FORMULA
    if kind in ("date", "time"):
        return Cell(shown or cell.attrib[f"office:{kind}-value"], DATE)
    if kind == "boolean":
        return boolean_cell(cell.get("office:boolean-value") == "true")
    if kind in ("float", "percentage", "currency"):
        return _number(float(cell.attrib["office:value"]), kind, shown if paragraphs else None)
    return text_cell(shown or cell.get("office:string-value", ""))


def _number(number: float, kind: str, shown: str | None) -> Cell:
    """Return the cell for a number. `shown` is None if the file does not say how it is shown, as a script's may not."""
    if shown is None and kind == "percentage":
        return Cell(f"{GENERAL.cell(number * 100).text}%")
    # In a CSV 1,200 is doubtful, but here the number is known.
    if shown is None or _GROUPED.fullmatch(shown):
        return GENERAL.cell(number)
    return shown_cell(number, shown)
