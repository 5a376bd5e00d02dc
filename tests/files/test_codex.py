import csv
import io
import zipfile

import pytest

from bot.files.formats.upload import MAX_BYTES
from bot.files.spells.codex import read_codex_file, write_codex
from rules.data import starter_codex
from rules.spells.spell import MAX_SPELLS, Spell
from tests.support.files import ARCANIST, CODEX, SERIES, refusal, spells_in, zipped

SPELLS = [
    Spell(name="Cinder", school="Fire", type="Destruction", cost=4, description="Hot, and brief"),
    Spell(name="Épée d'été", school="Martial", type="Weapon", cooldown=2, school_min=3, type_min=0, combined_min=7),
]
HEADER, _, BODY = CODEX.partition("\n")


def from_csv(text):
    return spells_in(text.encode(), "codex.csv")


def from_yaml(text):
    return spells_in(text.encode(), "sleet.yaml")


def from_zip(files, language="en"):
    return spells_in(zipped(files), "codex.zip", language)


def names(spells):
    return [spell.name for spell in spells]


def resaved(change=list, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(map(change, csv.reader(io.StringIO(CODEX))))
    return out.getvalue()


SAVED = {
    "clean": CODEX,
    "byte-order mark": "\ufeff" + CODEX,
    "semicolons": resaved(delimiter=";"),
    "separator line": "sep=;\n" + resaved(delimiter=";"),
    "tabs": resaved(delimiter="\t"),
    "carriage returns": resaved(lineterminator="\r"),
    "columns reversed": resaved(lambda row: row[::-1]),
    "notes column": resaved(lambda row: [*row, "Notes"]),
    "padded": resaved(lambda row: ["", *(f" {cell} " for cell in row), ""]),
    "title and blank rows": f"Our spells; by name,,\n\n{HEADER}\n,,,\n{BODY}\n\n",
    "headings in words": f"{HEADER.replace('_min', ' minimum').replace('cost', 'flux cost').title()}\n{BODY}",
    "French": CODEX.replace("Fire", "FEU.").replace("Weapon", "arme").replace(",2,", ",2 tours,"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_csv_reads_the_same_however_it_was_saved(way):
    assert from_csv(SAVED[way]) == SPELLS


def test_three_columns_are_enough():
    assert from_csv("name,school,type\nHum,Song,Weapon") == [Spell(name="Hum", school="Song", type="Weapon")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BODY, "no header row"),
        (HEADER, "no rows"),
        ("name,school\nA,Fire", "no column called type"),
        ("name,school,type,cooldwn\nA,Fire,Weapon,2", "Did you mean cooldown?"),
        ("name,school,type,Type\nA,Fire,Weapon,Weapon", "two columns called type"),
        (CODEX + "CINDER,Fire,Weapon", "Row 4: CINDER is already on row 2"),
        (CODEX + "\nA,Fire,Blast", "Row 5: Blast is not a Type"),
        pytest.param(CODEX + "A" * 5000, 'Row 4: "name" is far too long', id="long cell"),
        (CODEX + "A,Fire,Weapon,-1", "Row 4: Cost must be at least 0"),
        (CODEX + "A,Fire,Weapon,1,soon", 'Row 4: Cooldown must be like "5 turns"'),
        (CODEX + "A,Fire,Weapon,,,,,,one, two", "Row 4: It has more cells"),
        (CODEX + 'A,Fire,Weapon,,,,,,"open\nB,Fire,Weapon', "Row 4: A quote"),
    ],
)
def test_a_bad_csv_names_its_cause(text, cause):
    assert cause in refusal(from_csv, text)


def test_ten_faults_are_listed_and_the_rest_counted():
    lines = refusal(from_csv, CODEX + "A,Fire,Weapon,x\n" * 13).splitlines()
    assert [line.partition(":")[0] for line in lines[1:-1]] == [f"Row {number}" for number in range(4, 14)]
    assert lines[-1] == "…and 3 more problems."


def test_the_limit_on_spells():
    full = "name,school,type\n" + "".join(f"S{number},Fire,Weapon\n" for number in range(MAX_SPELLS))
    assert len(from_csv(full)) == MAX_SPELLS
    assert "5,000" in refusal(from_csv, full + "Extra,Fire,Weapon")
    assert "5,000 spells" in refusal(from_yaml, SERIES + "  - name: Extra\n" * (MAX_SPELLS - 1))


def test_the_starter_codex_reads_back_equal():
    assert spells_in(write_codex(starter_codex()), "codex.csv") == [one.but(left=None) for one in starter_codex()]


@pytest.mark.parametrize(
    ("text", "written"),
    [("=1+1", "'=1+1"), ("+2 DX", "'+2 DX"), ("-1", "'-1"), ("@a", "'@a"), ("'=a", "''=a"), ("a;=1", "a;'=1")],
)
def test_a_formula_is_exported_as_text(text, written):
    spell = SPELLS[0].but(name=text, description=text)
    data = write_codex([spell])
    row = next(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert row["name"] == row["description"] == written
    assert spells_in(data, "codex.csv") == [spell]


def test_each_level_of_a_series_is_a_spell():
    sleet = Spell(name="Sleet", school="Frost", type="Displacement", description="Wet and cold.")
    facts = "Wet and cold.\nArea damage: 1d4\nIntelligence required: 12"
    assert from_yaml(SERIES) == [
        sleet.but(cost=5, school_min=2, type_min=3, combined_min=7, description=facts, area="1d4"),
        sleet.but(name="Sleet II", cooldown=3),
    ]


def test_a_series_is_known_without_its_extension():
    assert spells_in(SERIES.encode(), "message.txt") == from_yaml(SERIES)


def test_a_long_description_is_cut():
    assert from_yaml(SERIES.replace("1d4", "x" * 3000))[0].description.endswith("x…")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SERIES.replace("15 sec", "at dawn"), "sleet.yaml, level 2: recharge_time must be"),
        (SERIES.replace("]: 3", "]"), "level 1: type_requirement must end in a number"),
        (SERIES.replace("mixed_", "mixd_"), "mixd_requirement is not a requirement"),
        (SERIES.replace("    name: Sleet II\n", ""), "level 2: Name is missing"),
        (SERIES.replace("school: givre\n", ""), "_shared.yaml"),
        (SERIES.partition("levels")[0], "no list of levels"),
        (SERIES + "a: &x 1\nb: *x", "alias"),
        (ARCANIST, "/character import"),
    ],
)
def test_a_bad_series_names_its_cause(text, cause):
    assert cause in refusal(from_yaml, text)


def test_a_zip_of_a_whole_codex_takes_only_the_spells():
    files = {
        "codex/sorts/index.yaml": "files: [deplacement/sleet.yaml]",
        "codex/sorts/deplacement/sleet.yaml": SERIES,
        "codex/SPELL_TEMPLATE.yaml": SERIES.replace("deplacement", "type_name"),
        "codex/classes/odile.yaml": ARCANIST,
        "workflow.yml": "a: &x 1\nb: *x",
        "__MACOSX/codex/sorts/deplacement/._sleet.yaml": b"\0\5",
        "codex/sorts/sleet.png": b"\x89PNG",
    }
    assert from_zip(files) == from_yaml(SERIES)


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", [("Hail", "Frost"), ("Pluie", "Light")]),
        ("fr", [("Grêle", "Shadow"), ("Pluie", "Light")]),
        ("de", [("Hail", "Frost"), ("Pluie", "Light")]),
    ],
)
def test_a_folder_merges_one_language_over_what_is_shared(language, expected):
    files = {
        "hail/_shared.yaml": "school: givre\ntype: arme",
        "hail/en.yaml": "levels: [{name: Hail}]",
        "hail/fr.yaml": "school: ombre\nlevels: [{name: Grêle}]",
        "rain\\fr.yaml": "school: lumière\ntype: arme\nlevels: [{name: Pluie}]",
    }
    assert [(spell.name, spell.school) for spell in from_zip(files, language)] == expected


def test_series_that_share_a_name_are_told_apart():
    files = {
        f"{number}.yaml": f"school: {school}\ntype: arme\nlevels: [{{name: {name}, recharge_time: {number}}}]"
        for number, (name, school) in enumerate([("Zap", "feu"), ("Zap", "ombre"), ("Zap", "feu"), ("Zap (2)", "feu")])
    }
    assert names(from_zip(files)) == ["Zap", "Zap (Shadow)", "Zap (3)", "Zap (2)"]


def test_one_bad_file_stops_a_whole_zip():
    message = refusal(from_zip, {"spells/a.yaml": SERIES, "spells/b.yaml": 'a: "open', "spells/c.yaml": "notes"})
    assert "spells/b.yaml: This file is not valid YAML" in message
    assert "spells/c.yaml: It has no list of levels" in message


BAD_ZIPS = {
    "too large once unpacked": zipped({"a.yaml": b"#" * MAX_BYTES, "b.yaml": SERIES}),
    "cut short": zipped({"a.yaml": SERIES})[:-30],
    "compression method": zipped({"a.yaml": SERIES}, zipfile.ZIP_BZIP2),
    "no spells": zipped({}),
    "office document": zipped({"[Content_Types].xml": ""}),
}


@pytest.mark.parametrize("cause", BAD_ZIPS)
def test_a_bad_zip_names_its_cause(cause):
    assert cause in refusal(spells_in, BAD_ZIPS[cause], "codex.zip")


def test_a_minimum_is_in_the_type_that_its_requirement_names():
    series = """spell_series: Tumble
school: martial
type: arme
levels:
  - name: Tumble
    prerequisites:
      affinities:
        type_requirement: "A.Type[deplacement]: 2"
        mixed_requirement: "A.École[martial] + A.Type[deplacement]: 6"
"""
    (spell,) = read_codex_file(series.encode(), "tumble.yaml").spells
    (again,) = read_codex_file(write_codex([spell]), "codex.csv").spells
    for one in (spell, again):
        assert (one.type, one.requirements.text("any")) == ("Weapon", "Displacement 2, or Martial + Displacement 6")
        assert one.requirements.met_by({"Displacement": 2}, "any") and not one.requirements.met_by({"Weapon": 9}, "any")
