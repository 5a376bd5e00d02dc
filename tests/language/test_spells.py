"""Schools, Types and effect lines are keys as well as words."""

from rules.effects.line import read, written
from rules.effects.words import in_words
from rules.language import speaking
from rules.spells.spell import SCHOOLS, TYPES, affinity_name, shown_affinity


def test_a_school_or_type_is_read_back_as_it_is_shown():
    keys = [*SCHOOLS, *TYPES, "Invented"]
    with speaking("fr"):
        assert shown_affinity("Fire") == "Feu"
        assert [affinity_name(shown_affinity(key)) for key in keys] == keys


def test_a_line_is_written_as_typed_and_explained_in_french():
    line = "control for 2 save Dexterity 18"
    with speaking("fr"):
        assert written(effects := read(line)) == line
        assert "Dextérité 18" in str(in_words(effects[0]))
