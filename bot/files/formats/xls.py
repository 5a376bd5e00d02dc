"""This module reads an .xls workbook, from Excel 97 to 2003."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import xlrd

from bot.files.formats.allowance import Allowance
from bot.files.formats.cells import ERROR, UNSAVED_FORMULA, Cell, boolean_cell, text_cell
from bot.files.formats.grid import Grid, Worksheet
from bot.files.formats.number_formats import BUILT_IN, GENERAL, NumberFormat

_VALUES_PER_ROW = 4
"""Even an empty row takes as much memory as several cells."""


@contextmanager
def _as_value_error() -> Iterator[None]:
    """Turn a failure within the block into a ValueError, unless memory ran out.

    On a damaged file xlrd fails with whatever its code runs into, assertions included.
    """
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError("xlrd cannot read the file.") from error


class Xls:
    def __init__(self, data: bytes, values: Allowance) -> None:
        self._values = values
        with _as_value_error():
            self._book = xlrd.open_workbook(
                file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
            )
        by_number = {}
        for number, one in self._book.format_map.items():
            values.spend(len(one.format_str or ""))
            by_number[number] = NumberFormat(one.format_str or "")
        by_number |= BUILT_IN
        self._formats = [by_number.get(style.format_key, GENERAL) for style in self._book.xf_list]

    def worksheets(self) -> Iterator[Worksheet]:
        for index, name in enumerate(self._book.sheet_names()):
            with _as_value_error():
                sheet = self._book.sheet_by_index(index)
            # xlrd builds every cell up to the last of each row, and every row up to the last.
            self._values.spend(_VALUES_PER_ROW * sheet.nrows + sum(map(sheet.row_len, range(sheet.nrows))))
            yield Worksheet(name, bool(sheet.visibility), partial(self._read_sheet, sheet))

    def _read_sheet(self, sheet: xlrd.sheet.Sheet, grid: Grid) -> None:
        grid.has_more = sheet.nrows > grid.last_row
        for row in range(min(sheet.nrows, grid.last_row)):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    grid.fill(row + 1, column + 1, self._cell(sheet.cell(row, column)))
        for top, below, left, beyond in sheet.merged_cells:
            grid.merge(top + 1, left + 1, height=below - top, width=beyond - left)

    def _cell(self, cell: xlrd.sheet.Cell) -> Cell:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return Cell(xlrd.error_text_from_code[int(cell.value)], ERROR)
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return boolean_cell(cell.value)
        if cell.ctype == xlrd.XL_CELL_TEXT:
            # This format saves a formula that was never calculated as an empty text.
            return text_cell(str(cell.value)) if cell.value else UNSAVED_FORMULA
        return self._formats[cell.xf_index or 0].cell(float(cell.value))
