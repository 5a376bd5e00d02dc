"""A workbook gives what the CSV saved from it would, or a refusal that names the cell."""

import random
import zipfile
from io import BytesIO

import pytest

from bot.files.formats.cells import DATE, ODD_FORMAT
from bot.files.formats.grid import MAX_VALUES
from bot.files.formats.number_formats import NumberFormat
from bot.files.formats.workbook import MAX_SHEETS
from bot.files.spells.codex import read_codex_file
from bot.files.tables import read_table_file
from rules.base import Refusal
from rules.spells.spell import MAX_SPELLS
from tests.support.files import SERIES, refusal, remarks, zipped
from tests.support.table import text
from tests.support.workbooks import (
    ERROR,
    UNSAVED,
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

HEADER, SPARK, EMBER = ["name", "school", "type"], ["Spark", "Fire", "Weapon"], ["Ember", "Fire", "Weapon"]
ODS_HEADER, ODS_SPARK = ("".join(map(ods_cell, row)) for row in (HEADER, SPARK))

every_format = pytest.mark.parametrize("save", [xlsx, ods, xls])


def read(data):
    return read_codex_file(data, "codex")


def with_cell(column, value):
    return [[*HEADER, column], [*SPARK, value]]


def described_by(cell, **parts):
    """An .xlsx whose one description is given as XML."""
    rows = xlsx_row(*HEADER, "description") + xlsx_row(*SPARK).replace("</row>", f"{cell}</row>")
    return xlsx_of({"Spells": rows}, **parts)


@every_format
@pytest.mark.parametrize(("cell", "cause"), [(ERROR, "error #DIV/0!"), (UNSAVED, "no saved value")])
async def test_a_cell_with_no_value_clears_nothing(t, save, cell, cause):
    await t.ok(t.gm, "gm spell", name="Spark", school="Fire", type="Weapon", cost=4, effects="heal 1d6")
    codex = save(Spells=[[*HEADER, "cost", "effects"], [*SPARK, cell, cell]])
    await t.refused(t.do(t.gm, "gm codex", file=("codex", codex)), '"Spells", cell D2', "cell E2", cause)
    table = save(Rows=[["from", "to", "effect"], [3, cell, "Ruin"]])
    await t.refused(t.do(t.gm, "gm table", file=("failure", table)), '"Rows", cell B2', cause)


@every_format
async def test_a_hidden_sheet_is_named_and_not_imported(t, save):
    book = save(Old=Sheet([HEADER, EMBER], hidden=True), Spells=[HEADER, SPARK])
    preview = text(await t.ok(t.gm, "gm codex", file=("codex", book)))
    assert "Spark" in preview and "Ember" not in preview and "not read: Old." in preview
    book = save(Notes=[["To do"]], Old=Sheet([HEADER, EMBER], hidden=True))
    await t.refused(t.do(t.gm, "gm codex", file=("codex", book)), "hidden sheets are not read: Old")


@pytest.mark.parametrize("error", ["#REF!", "#N/A", "#NAME?", "#NOM ?", "#VALEUR!", "Err:502"])
def test_an_error_in_a_csv_is_not_taken_for_text(error):
    message = refusal(read, f"name,school,type,damage\nSpark,{error},Weapon,{error}".encode())
    assert f"Cell B2: It shows the error {error}" in message and "Cell D2" in message


@every_format
def test_a_flawed_cell_stops_nothing_where_it_is_not_read(save):
    codex = read(save(Spells=[[ERROR], [*HEADER, "notes"], [*SPARK, UNSAVED]], Sums=[[ERROR]]))
    assert [spell.name for spell in codex.spells] == ["Spark"]
    assert remarks(codex) == ("Sheets of the workbook that were not read: Sums.", "Columns that were not read: notes.")


@every_format
@pytest.mark.parametrize(
    ("column", "value", "in_csv"),
    [
        ("description", Number(0.5, "0\\ %", "50 %", "percentage"), "50 %"),
        ("description", Number(0.07, "0%", "7%", "percentage"), "7%"),
        ("description", 0.1 + 0.2, "0.3"),
        ("description", True, "TRUE"),
        ("cost", 0.1 * 3 * 10, "3"),
        ("cost", Number(1200, "#,##0", "1,200"), "1200"),
        ("cooldown", Number(30, '0" sec"', "30 sec"), "30 sec"),
        ("player_castable", False, "no"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(save, column, value, in_csv):
    csv = f"name,school,type,{column}\nSpark,Fire,Weapon,{in_csv}".encode()
    assert read(save(Spells=with_cell(column, value))) == read(csv)


@every_format
@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (Number(1, "0%", "100%", "percentage"), 'not "100%"'),
        (Number(45355, "d-mmm", "4-Mar", "date"), "cell D2: The spreadsheet has made a date"),
        (Number(0.0625, "h:mm", "1:30", "time"), "cell D2: The spreadsheet has made a date or a time"),
        (Number(5, ";;;", ""), "cell D2: It has a number format"),
    ],
)
def test_what_is_not_shown_as_a_plain_number_is_no_cost(save, value, cause):
    assert cause in refusal(read, save(Spells=with_cell("cost", value)))


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("General", -0.0, "0"),
        ("0.00%", 0.125, "12.50%"),
        ('0"%"', 50, "50%"),
        ("+0;-0", 2, "+2"),
        ("0;(0)", -2, "(2)"),
        ("0;@", -2, "-2"),
        ('0;-0;"-"', 0, "-"),
        ("0", 4.5, "5"),
        ("000", 7, "007"),
        ("0.0#", 1.5, "1.5"),
        ("0.00E+00", 1000, "1000"),
        ("[Red]#,##0\\ [$€-40C]", 5, "5 €"),
        ('_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', 5, "5"),
        ('General" days"', 3, "3 days"),
    ],
)
def test_a_number_in_a_format(code, number, shown):
    assert NumberFormat(code).cell(number) == (shown, "")


@pytest.mark.parametrize(
    ("code", "flaw"),
    [("[h]:mm", DATE), ("[$-40C]d\\ mmm;@", DATE), ("# ?/?", ODD_FORMAT), ("[>3]0;0", ODD_FORMAT), ("0,", ODD_FORMAT)],
)
def test_a_format_that_is_not_followed_is_a_flaw(code, flaw):
    assert NumberFormat(code).cell(5).flaw == flaw


@every_format
def test_a_value_merged_down_belongs_to_each_row(save):
    rows = [["Grimoire"], [*HEADER, "cost"], [*SPARK, 4], ["Ember", None, "Weapon"]]
    codex = read(save(Spells=Sheet(rows, merged=[(1, 1, 1, 4), (3, 2, 2, 1), (3, 4, 3, 1)])))
    assert [(one.name, one.school, one.cost) for one in codex.spells] == [("Spark", "Fire", 4), ("Ember", "Fire", 4)]
    assert remarks(codex) == ()


@every_format
def test_a_value_merged_across_columns_is_refused(save):
    rows = [[*HEADER, "school_min", "type_min"], [*SPARK, 3]]
    assert "cell E2: It is merged" in refusal(read, save(Spells=Sheet(rows, merged=[(2, 4, 1, 2)])))


@pytest.mark.parametrize(
    ("save", "corner", "name"),
    [(xlsx, (2**20, 2**14), "XFD1048576"), (ods, (2**20, 2**14), "XFD1048576"), (xls, (2**16, 256), "IV65536")],
)
def test_a_stray_far_cell_is_named(save, corner, name):
    table = cells_of([HEADER, SPARK])
    assert f"cell {name}: It lies outside the table" in refusal(read, save(Spells=Sheet(table | {corner: "x"})))
    for book in (save(Spells=Sheet(table | {corner: " "})), save(Spells=Sheet(table), Notes=Sheet({corner: "x"}))):
        assert read(book).spells == read(b"name,school,type\nSpark,Fire,Weapon").spells


@every_format
def test_a_cell_under_no_heading_is_reported_as_in_a_csv(save):
    codex = read(save(Spells=[HEADER, [*SPARK, None, "x"]]))
    assert codex == read(b"name,school,type,,\nSpark,Fire,Weapon,,x")
    assert remarks(codex) == ("Columns that were not read: E.",)


def test_repeats_in_an_ods_are_read_without_building_the_empty_ones():
    header = ODS_HEADER + ods_cell("school_min") + ods_cell("type_min")
    row = ODS_SPARK + ods_cell(3, 'table:number-columns-repeated="2"')
    rest = ods_row('<table:table-cell table:number-columns-repeated="16384"/>', 2**20)
    (spell,) = read(ods_of({"Spells": ods_row(header) + ods_row(row) + rest})).spells
    assert (spell.school_min, spell.type_min) == (3, 3)
    assert "already on row 2" in refusal(read, ods_of({"Spells": ods_row(header) + ods_row(row, 2)}))


def test_an_ods_cell_keeps_its_spaces_and_lines_and_not_its_comment():
    cell = (
        "<table:table-cell><office:annotation><text:p>Secret</text:p></office:annotation>"
        "<text:p>Hot<text:s/><text:span>and</text:span><text:tab/>brief</text:p><text:p>Twice</text:p></table:table-cell>"
    )
    book = ods_of({"Spells": ods_row(ODS_HEADER + ods_cell("description")) + ods_row(ODS_SPARK + cell)})
    assert read(book).spells[0].description == "Hot and brief\nTwice"


@pytest.mark.parametrize(
    ("cell", "description"),
    [
        ('<c t="s"><v>0</v></c>', "Hot\nand brief"),
        ("<c><f>2+2</f><v>4</v></c>", "4"),
        ("<c><f>2-2</f><v>0</v></c>", "0"),
        ('<c t="str"><f>""</f><v/></c>', ""),
    ],
)
def test_an_xlsx_cell_as_excel_saves_it(cell, description):
    strings = "<si><r><t>Hot_x000D_\n</t></r><r><t>and brief</t></r><rPh><t>hot</t></rPh></si>"
    assert read(described_by(cell, strings=strings)).spells[0].description == description


def test_the_zero_that_a_script_writes_for_a_formula_is_no_saved_value():
    book = described_by("<c><f>2+2</f><v>0</v></c>", after_sheets='<calcPr fullCalcOnLoad="1"/>')
    assert "cell D2: It holds a formula with no saved value" in refusal(read, book)


PAST_A_LIMIT = {
    "cell A2: It takes the workbook past 200,000 filled cells": lambda: ods_of(
        {"S": ods_row(ODS_HEADER) + ods_row(ods_cell("x", 'table:number-columns-repeated="16384"'), 2**20)}
    ),
    "cell D2: It takes the workbook past 200,000 filled cells": lambda: described_by(
        "<c><v>1</v></c>", after_rows='<mergeCell ref="D2:XFD1048576"/>'
    ),
    "bytes of text": lambda: described_by('<c t="s"><v>0</v></c>' * 300, strings=f"<si><t>{'a' * 30_000}</t></si>"),
    "too many values": lambda: described_by("<c/>" * 2 * MAX_VALUES),
    f"more than {MAX_SHEETS} sheets": lambda: xlsx_of({f"S{number}": "" for number in range(MAX_SHEETS + 1)}),
    "this kind of workbook": lambda: zipped({"xl/workbook.bin": ""}),
    "damaged": lambda: zipped({"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_a_workbook_past_a_limit(cause):
    assert cause in refusal(read, PAST_A_LIMIT[cause]())


def test_only_the_top_of_another_sheet_counts():
    sheets = {"Log": ("<row>" + "<c/>" * 20 + "</row>") * (MAX_VALUES // 10), "S": xlsx_row(*HEADER) + xlsx_row(*SPARK)}
    assert read(xlsx_of(sheets)).spells[0].name == "Spark"


@pytest.mark.slow
@every_format
def test_the_largest_codex_fits(save):
    header = [*HEADER, "cost", "cooldown", "school_min", "type_min", "combined_min", "description", "damage", "area"]
    header += ["resist", "condition", "duration", "player_castable", "effects"]
    figures = [4, 2, 3, 3, 9, "Hot. " * 40, "2d6", "1d4", "RRAD", "hinder", 2, "yes", "heal 1d6; +2 attack for 3"]
    rows = [[f"Spell {number}", "Fire", "Weapon", *figures] for number in range(MAX_SPELLS)]
    assert len(read(save(Spells=[header, *rows])).spells) == MAX_SPELLS


def test_a_zip_of_the_game_may_have_a_workbook_in_it():
    folder = zipped({"sleet.yaml": SERIES, "notes.xlsx": xlsx(Notes=[["To do"]])}, zipfile.ZIP_STORED)
    assert [spell.name for spell in read(folder).spells] == ["Sleet", "Sleet II"]


def _damaged(rng, data):
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(BytesIO(data))
        parts = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice(list(parts))
        return zipped(parts | {name: _damaged(rng, parts[name])})
    changed = bytearray(data)
    for _ in range(2):
        changed[rng.randrange(len(changed))] = rng.choice(b"019-AZx\0")
    return bytes(changed)


@every_format
def test_a_damaged_workbook_is_refused_and_never_crashes(save):
    rows = [["from", "to", "effect"], [3, Number(9, "0", "9"), "A flicker"], [10, None, True]]
    rng, book, refused = random.Random(3), save(Rows=Sheet(rows, merged=[(2, 3, 2, 1)])), 0
    for _ in range(300):
        try:
            read_table_file(_damaged(rng, book))
        except Refusal:
            refused += 1
    assert refused >= 10
