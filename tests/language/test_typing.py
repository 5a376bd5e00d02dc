"""French is understood in any campaign: in lines of effects, in rolls and in spreadsheets."""

import io

import pytest
from odf import opendocument, table, text
from openpyxl import Workbook

from bot.files.formats import workbook
from bot.files.spells.codex import read_codex_file
from bot.files.tables import read_table_file
from rules.effects.line import read, written
from tests.support.arena import gurps
from tests.support.files import refusal, remarks
from tests.support.table import text as shown

SPELLS = [
    ["Grimoire"],
    [],
    ["Nom", "École", "Type", "Coût", "Dégâts", "Durée"],
    ["Brûlure", "feu", "arme", 4, "1d6", 2],
]
CSV = "name,school,type,cost,damage,duration\nBrûlure,Fire,Weapon,4,1d6,2".encode()


@pytest.mark.parametrize(
    ("french", "english"),
    [
        (
            "soi +5 attaque prochaine; Blesse 1d4 RRAD par tour pendant 2 tours",
            "self +5 attack next; hurt 1d4 RRAD per turn for 2",
        ),
        (
            "25% controle pour 1 sauvegarde Dextérité 20; dissipe tout",
            "25% control for 1 save Dexterity 20; dispel all",
        ),
        ("marque Prêt pour tout pendant 2 JS Volonté-1", "mark Prêt pour tout for 2 save Will-1"),
        ("inflige 4 Tour de soin; -1d4 dégâts; +1 esquive", "inflict 4 Tour de soin; -1d4 damage; +1 Dodge"),
        ("aucun", ""),
    ],
)
def test_a_line_of_effects(french, english):
    assert written(read(french)) == english


async def test_a_roll(t):
    await gurps(t, t.ann, "Ada", esquive=9)
    for what, level in (("Esquive-1", 8), ("volonte", 10)):
        t.dice.totals(10)
        assert f"10 vs {level}" in shown(await t.ok(t.ann, "roll", what=what))


def xlsx(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row:
                kind = {"valuetype": "float", "value": value} if isinstance(value, int) else {"valuetype": "string"}
                line.addElement(cell := table.TableCell(**kind))
                cell.addElement(text.P(text=str(value)))
    book.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_workbook_reads_as_its_csv(save):
    codex = read_codex_file(save(Notes=[["à faire"]], Sorts=SPELLS), "codex")
    assert codex.spells == read_codex_file(CSV, "codex.csv").spells and "Notes" in str(remarks(codex))
    (row,) = read_table_file(save(Table=[["De", "À", "Effet"], [3, "", "Rien"]])).rows
    assert (row.low, row.high, row.effect) == (3, None, "Rien")


@pytest.mark.parametrize("save", [xlsx, ods])
def test_a_bad_workbook_is_refused_with_its_cause(save, monkeypatch):
    assert "Row 5" in refusal(read_codex_file, save(A=[*SPELLS, ["Gel", "givre", "arme", "cher"]]), "codex")
    assert "A, B" in refusal(read_codex_file, save(A=SPELLS, B=SPELLS), "codex")
    assert "no header" in refusal(read_codex_file, save(A=[["rien"]]), "codex")
    assert "damaged" in refusal(read_codex_file, save(A=SPELLS)[:-30], "codex")
    monkeypatch.setattr(workbook, "MAX_UNPACKED", 100)
    assert "too large" in refusal(read_codex_file, save(A=SPELLS), "codex")
