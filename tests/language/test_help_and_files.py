"""/help and uploaded files in French."""

import io
import zipfile

import pytest

from bot.cards.help import help_card, topics
from bot.files.characters.reading import read_characters
from bot.files.spells.codex import read_codex_file
from rules.language import speaking

SHEET = "flux_system: {reserve: 10, per_turn: 2, recovery: 1}\nstats: {intelligence: 12}\n"


@pytest.mark.parametrize(
    ("french", "english"), [("effets", "effects"), ("règles", "rules"), ("combat", "fighting"), ("fiche", "sheets")]
)
def test_a_topic_answers_to_both_its_names(french, english):
    with speaking("fr"):
        assert topics()[french] == topics()[english] == english


def test_an_english_section_name_opens_the_french_section():
    with speaking("fr"):
        assert help_card(topics()["Effects in detail"], 0, {}, newcomer=False).title == "Les effets en détail"


@pytest.mark.parametrize(("language", "name"), [("en", "Wolf"), ("fr", "Loup")])
def test_a_zip_of_sheets_is_read_in_the_language_spoken(language, name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for stem, text in {"_shared": SHEET, "en": "name: Wolf", "fr": "name: Loup"}.items():
            archive.writestr(f"entities/wolf/{stem}.yaml", text)
    with speaking(language):
        assert [sheet.name for sheet in read_characters(data.getvalue()).sheets] == [name]


@pytest.mark.parametrize(("asked", "name"), [(None, "Éclair"), ("en", "Bolt")])
def test_a_zip_of_spells_is_read_in_the_language_spoken_unless_another_is_asked(asked, name):
    files = {"_shared": "school: Fire\ntype: Weapon", "en": "levels: [{name: Bolt}]", "fr": "levels: [{name: Éclair}]"}
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for stem, text in files.items():
            archive.writestr(f"spells/bolt/{stem}.yaml", text)
    with speaking("fr"):
        assert [spell.name for spell in read_codex_file(data.getvalue(), "codex.zip", asked).spells] == [name]
