"""This module reads an .xlsx workbook.

No library will do. Calamine gives a blank for an error and knows no formats. openpyxl shows either formulas or their
values, and finds merged cells only by building every cell that they cover.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from string import ascii_uppercase
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from bot.files.formats.allowance import Allowance
from bot.files.formats.cells import BLANK, DATE, ERROR, UNSAVED_FORMULA, Cell, boolean_cell, text_cell
from bot.files.formats.grid import Grid, Worksheet
from bot.files.formats.number_formats import BUILT_IN, GENERAL, NumberFormat
from bot.files.formats.xml import stream_xml

WORKBOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_ADDRESS = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def _position(address: str) -> tuple[int, int]:
    """Return the row and the column of an address such as D5."""
    found = _ADDRESS.fullmatch(address)
    if found is None:
        raise ValueError("A cell has no proper address.")
    column = 0
    for letter in found[1]:
        column = column * len(ascii_uppercase) + ascii_uppercase.index(letter) + 1
    return int(found[2]), column


def _text_cell(text: str) -> Cell:
    """Return the cell for some text, unescaped.

    Excel writes a character that XML would lose, such as a carriage return, as _x000D_.
    """
    return text_cell(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), text))


def _string(element: Element) -> Cell:
    """Return the cell for a string element. A text in several styles comes in runs, which are joined."""
    pieces = element.findall("t") + [piece for run in element.findall("r") for piece in run.findall("t")]
    return _text_cell("".join(piece.text or "" for piece in pieces))


class Xlsx:
    def __init__(self, archive: ZipFile, values: Allowance) -> None:
        self._archive, self._values = archive, values
        self._paths: dict[str, str] = {}
        self._strings: list[Cell] = []
        self._formats: list[NumberFormat] = []
        self._never_calculated = False
        parts_by_kind, present = {}, set(archive.namelist())
        for link in self._elements(_LINKS, "Relationship"):
            path = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")
            self._paths[link.attrib["Id"]] = path
            if path in present:
                parts_by_kind[posixpath.basename(link.attrib["Type"])] = path
        if "sharedStrings" in parts_by_kind:
            self._strings = [_string(one) for one in self._elements(parts_by_kind["sharedStrings"], "si")]
        if "styles" in parts_by_kind:
            self._read_formats(parts_by_kind["styles"])

    def _elements(self, path: str, *tags: str) -> Iterator[Element]:
        with self._archive.open(path) as part:
            for element in stream_xml(part, tags, self._values):
                yield element
                element.clear()

    def _read_formats(self, path: str) -> None:
        by_number = dict(BUILT_IN)
        for element in self._elements(path, "numFmts", "cellXfs"):
            if element.tag == "cellXfs":
                self._formats = [by_number.get(int(style.get("numFmtId", 0)), GENERAL) for style in element]
                continue
            for one in element:
                self._values.spend(len(one.attrib["formatCode"]))
                by_number[int(one.attrib["numFmtId"])] = NumberFormat(one.attrib["formatCode"])

    def worksheets(self) -> list[Worksheet]:
        sheets = []
        for element in self._elements(WORKBOOK, "sheet", "calcPr"):
            if element.tag == "calcPr":
                self._never_calculated = element.get("fullCalcOnLoad") in ("1", "true")
                continue
            attributes = {name.rpartition(":")[2]: value for name, value in element.items()}
            hidden = attributes.get("state", "visible") != "visible"
            sheets.append(Worksheet(attributes["name"], hidden, partial(self._read_sheet, attributes["id"])))
        return sheets

    def _read_sheet(self, link: str, grid: Grid) -> None:
        row = 0
        for element in self._elements(self._paths[link], "row", "mergeCell"):
            if element.tag == "mergeCell":
                corners = element.attrib["ref"].split(":")
                (top, left), (bottom, right) = _position(corners[0]), _position(corners[-1])
                grid.merge(top, left, height=bottom - top + 1, width=right - left + 1)
                continue
            # A row or a cell that gives no address follows the one before.
            row, column = int(element.get("r", row + 1)), 0
            if row > grid.last_row:
                grid.has_more = True
                return
            for cell in element.findall("c"):
                column = _position(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                grid.fill(row, column, self._cell(cell))

    def _is_unsaved(self, cell: Element) -> bool:
        """Return whether the cell holds a formula whose value was never saved."""
        if cell.find("f") is None:
            return False
        value = cell.findtext("v")
        # A program that cannot calculate writes 0 or nothing, and asks the spreadsheet to do it on opening.
        if self._never_calculated and value in ("0", ""):
            return True
        # Only a formula that gives text can have an empty value.
        return value is None or (value == "" and cell.get("t") != "str")

    def _cell(self, cell: Element) -> Cell:
        kind, value, inline = cell.get("t", "n"), cell.findtext("v"), cell.find("is")
        if inline is not None:
            return _string(inline)
        if self._is_unsaved(cell):
            return UNSAVED_FORMULA
        if not value:
            return BLANK
        match kind:
            case "s":
                return self._strings[int(value)]
            case "e":
                return Cell(value, ERROR)
            case "d":
                return Cell(value, DATE)
            case "b":
                return boolean_cell(value in ("1", "true"))
            case "n":
                number_format = self._formats[int(cell.get("s", 0))] if self._formats else GENERAL
                return number_format.cell(float(value))
        return _text_cell(value)
