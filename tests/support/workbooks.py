"""The same small workbook in each format. A sheet is a list of rows, or a `Sheet`."""

import io
from typing import NamedTuple
from xml.sax.saxutils import escape

import openpyxl
import xlwt

from tests.support.files import zipped


class Number(NamedTuple):
    value: float
    code: str
    """Its format in Excel."""
    shown: str
    kind: str = "float"
    """Its type in an .ods."""


class Special(NamedTuple):
    text: str


ERROR, UNSAVED = Special("#DIV/0!"), Special("=2+2")


class Sheet(NamedTuple):
    rows: list | dict
    """A dict gives the cells by row and column, counting from 1."""
    hidden: bool = False
    merged: tuple = ()
    """Each as its top row, left column, height and width."""

    @property
    def cells(self):
        return self.rows if isinstance(self.rows, dict) else cells_of(self.rows)


def cells_of(rows):
    return {
        (row, column): value
        for row, values in enumerate(rows, 1)
        for column, value in enumerate(values, 1)
        if value is not None
    }


def _sheets(sheets):
    return [(name, one if isinstance(one, Sheet) else Sheet(one)) for name, one in sheets.items()]


def _saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    for name, sheet in _sheets(sheets):
        page = book.create_sheet(name)
        page.sheet_state = "hidden" if sheet.hidden else "visible"
        for (row, column), value in sheet.cells.items():
            if isinstance(value, Number):
                page.cell(row, column, value.value).number_format = value.code
            else:
                page.cell(row, column, value.text if isinstance(value, Special) else value)
        for row, column, height, width in sheet.merged:
            page.merge_cells(None, row, column, row + height - 1, column + width - 1)
    return _saved(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, sheet in _sheets(sheets):
        page = book.add_sheet(name)
        page.visibility = int(sheet.hidden)
        for (row, column), value in sheet.cells.items():
            if isinstance(value, Number):
                page.write(row - 1, column - 1, value.value, xlwt.easyxf(num_format_str=value.code))
            elif value is ERROR:
                page.row(row - 1).set_cell_error(column - 1, value.text)
            else:
                page.write(row - 1, column - 1, xlwt.Formula(value.text[1:]) if value is UNSAVED else value)
        for row, column, height, width in sheet.merged:
            page.merged_ranges.append((row - 1, row + height - 2, column - 1, column + width - 2))
    return _saved(book)


def ods_cell(value, more=""):
    if value is UNSAVED:
        return f'<table:table-cell table:formula="of:{value.text}"/>'
    if isinstance(value, Number):
        kind, shown = f'"{value.kind}" office:value="{value.value}"', value.shown
    elif isinstance(value, Special):
        kind, shown = '"string" office:string-value="" calcext:value-type="error"', value.text
    elif isinstance(value, bool):
        kind, shown = f'"boolean" office:boolean-value="{str(value).lower()}"', "WAHR" if value else "FALSCH"
    elif isinstance(value, str):
        kind, shown = '"string"', value
    else:
        kind, shown = f'"float" office:value="{value}"', f"{value:g}"
    return f"<table:table-cell office:value-type={kind} {more}><text:p>{escape(shown)}</text:p></table:table-cell>"


def ods_row(cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{cells}</table:table-row>'


def _ods_rows(sheet):
    spans = {
        (row, column): f'table:number-rows-spanned="{height}" table:number-columns-spanned="{width}"'
        for row, column, height, width in sheet.merged
    }
    rows = {}
    for (row, column), value in sorted(sheet.cells.items()):
        rows.setdefault(row, {})[column] = ods_cell(value, spans.get((row, column), ""))
    last_row = 0
    for row, cells in rows.items():
        if row > last_row + 1:
            yield ods_row("<table:table-cell/>", row - last_row - 1)
        line, last_column, last_row = "", 0, row
        for column, cell in cells.items():
            if column > last_column + 1:
                line += f'<table:table-cell table:number-columns-repeated="{column - last_column - 1}"/>'
            line, last_column = line + cell, column
        yield ods_row(line)


def ods_of(tables, hidden=()):
    """From the XML of each sheet's rows, by name."""
    body = "".join(
        f'<table:table table:name="{name}" table:style-name="{"off" if name in hidden else "on"}">{rows}</table:table>'
        for name, rows in tables.items()
    )
    prefixes = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "style", "table", "text", "calcext")
    )
    content = (
        f'<office:document-content {prefixes}><office:automatic-styles><style:style style:name="off">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
        f"<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def ods(**sheets):
    named = _sheets(sheets)
    return ods_of({name: "".join(_ods_rows(one)) for name, one in named}, [name for name, one in named if one.hidden])


def xlsx_row(*texts):
    return "<row>" + "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts) + "</row>"


def xlsx_of(tables, strings="", after_rows="", after_sheets=""):
    """From the XML of each sheet's rows, by name."""
    sheets = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in tables)
    links = "".join(f'<Relationship Id="{name}" Type="worksheet" Target="{name}.xml"/>' for name in tables)
    links += '<Relationship Id="0" Type="sharedStrings" Target="/xl/strings.xml"/>'
    return zipped(
        {
            "xl/workbook.xml": f'<workbook xmlns:r="r"><sheets>{sheets}</sheets>{after_sheets}</workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/strings.xml": f"<sst>{strings}</sst>",
            **{
                f"xl/{name}.xml": f"<worksheet><sheetData>{rows}</sheetData>{after_rows}</worksheet>"
                for name, rows in tables.items()
            },
        }
    )
