"""Real files that other people made."""

import json

import pytest

from bot.files.characters.reading import MAX_SHEETS, MAX_UNPACKED, read_characters, read_sheet
from bot.files.formats.upload import MAX_BYTES
from bot.files.spells.codex import write_codex
from tests.support.files import SAMPLES, needs_samples, refusal, spells_in, zipped

pytestmark = needs_samples

# Cost, cooldown, and the School, Type and combined minimums of each level.
FIGURES = {
    "blink": [(8, 0, 2, 2, 6), (10, 0, 3, 3, 9)],
    "bouclier_de_lumiere_solide": [(8, 0, 3, 3, 9)],
    "boule_de_feu": [(8, 0, 4, 4, 12), (10, 0, 5, 5, 15), (20, 0, 15, 15, 45), (35, 0, 25, 25, 75)],
    "brulure": [(0, 0, None, None, None)] * 2,
    "fendre": [(0, 7, 4, 4, 12)],
    "givre": [(4, 0, 2, 2, 6)],
    "javelot_de_glace": [(8, 0, 5, 4, 14)],
    "lame_de_lumiere_absolue": [(30, 0, 12, 12, 36), (50, 0, 25, 25, 75)],
    "roulade": [(0, 3, 2, 2, 6), (0, 7, 3, 3, 9)],
    "zap": [(5, 0, 2, 2, 6)],
}


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("sheets/*.gc*")), ids=lambda path: path.name)
def test_a_gurps_sheet_gives_its_stored_values_or_the_way_to_upgrade(path):
    expected = json.loads((path.parent / "expected.json").read_bytes())[path.name]
    data = path.read_bytes()
    assert "cut short" in refusal(read_sheet, data[: len(data) // 2])
    if not expected["stores_computed_values"]:
        assert "GCS 4.30" in refusal(read_sheet, data)
        return
    sheet = read_sheet(data)
    read = {"name": sheet.name or "", "iq": sheet.iq, "will": sheet.will, "hp": sheet.max_hp, "skills": sheet.skills}
    read |= sheet.traits.model_dump(include={"luck", "charisma", "unlucky"})
    if expected["duplicate_skills"]:
        expected["skills"] |= {"Navigation/TL2 (Sea)": 15, "Navigation/TL7 (Sea)": 14}
    assert read == {key: expected[key] for key in read}
    assert (sheet.hp or sheet.max_hp) == expected.get("hp_current", expected["hp"])


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(SAMPLES.glob("sheets/[vg][245c]*.gc*")), ids=lambda path: path.name)
def test_a_zip_holds_as_many_copies_of_a_real_sheet_as_its_size_allows(path):
    data = path.read_bytes()
    count = min(MAX_SHEETS, MAX_UNPACKED // len(data), MAX_BYTES // len(zipped({path.name: data})))
    assert len(read_characters(zipped({f"{number}{path.suffix}": data for number in range(count)})).sheets) == count


@pytest.mark.parametrize(
    ("name", "figures"), [("arcanotechnicien", (40, 30, 8, 3, 18, 9)), ("sentinelle", (55, 10, 3, 1, 11, 16))]
)
def test_an_arcanotech_character(name, figures):
    sheet = read_sheet((SAMPLES / f"codex/characters/{name}.yaml").read_bytes())
    own = sheet.arcanist
    assert (sheet.max_hp, own.max_reserve, own.influx, own.recovery, own.intelligence, own.dexterity) == figures


@pytest.mark.parametrize("name", FIGURES)
def test_a_published_series(name):
    spells = spells_in((SAMPLES / f"codex/spells/{name}.yaml").read_bytes(), f"{name}.yaml")
    assert [(s.cost, s.cooldown, s.school_min, s.type_min, s.combined_min) for s in spells] == FIGURES[name]


def test_the_published_files_as_a_zip_and_back_through_csv():
    files = {str(path.relative_to(SAMPLES)): path.read_bytes() for path in SAMPLES.glob("codex/**/*.*")}
    spells = spells_in(zipped(files), "codex.zip")
    assert len(spells) == sum(map(len, FIGURES.values()))
    again = spells_in(write_codex(spells), "codex.csv")
    assert [new.over(old) for new, old in zip(again, spells, strict=True)] == spells
    assert again == [spell.but(left=None, ranked="") for spell in spells]
