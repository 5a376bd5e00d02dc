"""Workbooks that are small to send and costly to read."""

from collections.abc import Callable

from bot.files.formats.grid import MAX_VALUES
from bot.files.formats.workbook import MAX_SHEETS
from rules.spells.spell import MAX_SPELLS
from tests.support.workbooks import (
    Number,
    Sheet,
    cells_of,
    ods,
    ods_cell,
    ods_of,
    ods_row,
    xls,
    xlsx,
    xlsx_of,
    xlsx_row,
)

HEADER, SPARK = ["name", "school", "type", "description"], ["Spark", "Fire", "Weapon", "Hot"]
ELEMENTS = MAX_VALUES // 2 - 999
ACCENTS = "a" + "\u0301" * 15 + "\u0316" * 15
LAST_CELL, LAST_XLS_CELL = (2**20, 2**14), (2**16, 2**8)

_ODS_HEADER = ods_row("".join(map(ods_cell, HEADER)))


def _hundred_sheets(save: Callable[..., bytes], corner: tuple[int, int]) -> bytes:
    notes = Sheet({(1, 1): "Notes", corner: "x"})
    return save(Spells=[HEADER, SPARK], **{f"Notes{number}": notes for number in range(99)})


def _stray(save: Callable[..., bytes], corner: tuple[int, int]) -> bytes:
    return save(Spells=Sheet(cells_of([HEADER, SPARK]) | {corner: "x"}))


def _largest(save: Callable[..., bytes]) -> bytes:
    header = [*HEADER, "cost", "cooldown", "school_min", "type_min", "combined_min", "damage", "area", "effects"]
    rest = ["Fire", "Weapon", ACCENTS * 22, 4, 2, 3, 3, 9, "2d6", "1d4", "heal 1d6; +2 attack for 3"]
    return save(Spells=[header, *([f"Spell {number}", *rest] for number in range(MAX_SPELLS))])


def _repeated(value: str, rows: int, columns: int) -> str:
    return ods_row(ods_cell(value, f'table:number-columns-repeated="{columns}"'), rows)


def _tags(template: str, count: int) -> bytes:
    return xlsx_of({"S": "".join(template.replace("#", str(number)) for number in range(count))})


WORKBOOKS: dict[str, Callable[[], bytes]] = {
    "100 sheets, .xlsx": lambda: _hundred_sheets(xlsx, (3000, 300)),
    "100 sheets, .ods": lambda: _hundred_sheets(ods, (3000, 300)),
    "100 sheets, .xls": lambda: _hundred_sheets(xls, LAST_XLS_CELL),
    "a stray far cell, .xlsx": lambda: _stray(xlsx, LAST_CELL),
    "a stray far cell, .ods": lambda: _stray(ods, LAST_CELL),
    "a stray far cell, .xls": lambda: _stray(xls, LAST_XLS_CELL),
    "a far cell on every row, .xls": lambda: xls(S=Sheet({(row, 2**8): 1 for row in range(1, 2**16)})),
    "repeated rows and columns, .ods": lambda: ods_of({"S": _ODS_HEADER + _repeated("x", *LAST_CELL)}),
    "repeated blanks, .ods": lambda: ods_of({"S": _ODS_HEADER + _repeated("", *LAST_CELL)}),
    "repeated headings, .ods": lambda: ods_of({f"S{n}": _repeated(ACCENTS, 20, 100) for n in range(MAX_SHEETS)}),
    "empty cells, .ods": lambda: ods_of({"S": _ODS_HEADER + ods_row("<table:table-cell/>" * ELEMENTS)}),
    "empty cells, .xlsx": lambda: xlsx_of({"S": xlsx_row(*HEADER) + f"<row>{'<c/>' * 999}</row>" * (ELEMENTS // 1020)}),
    "empty texts, .xlsx": lambda: xlsx_of({"S": ""}, strings="<si/>" * ELEMENTS),
    "distinct tags, .xlsx": lambda: _tags("<aaaaaaaaaaaaaaaaaaaaa#/>", ELEMENTS),
    "distinct attributes, .xlsx": lambda: _tags('<aaaaaaaaaaaaaaa# bbbbbbbbbbbbbbb#="cc"/>xx', ELEMENTS),
    "one tag of many attributes, .xlsx": lambda: xlsx_of(
        {"S": "<a " + "".join(f'bbbbbbbbbbbbbbbb{number}="cc" ' for number in range(2 * ELEMENTS)) + "/>"}
    ),
    "formatted numbers, .xlsx": lambda: xlsx(S=[HEADER, *[[Number(0.125, "0.00%", "")] * 36] * MAX_SPELLS]),
    "one huge tag, .xlsx": lambda: _tags(f'<a b="{"c" * 30 * 2**20}😀"/>', 1),
    "the largest codex, .xlsx": lambda: _largest(xlsx),
    "the largest codex, .ods": lambda: _largest(ods),
    "the largest codex, .xls": lambda: _largest(xls),
}
