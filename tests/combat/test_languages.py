"""Conditions and defences keep their keys in every language."""

import pytest

from rules.combat import gurps
from rules.effects.conditions import Condition, Fighting
from rules.language import speaking


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("typed", ["Prone", "À terre", "a terre"])
def test_prone_is_known_by_any_of_its_names(language, typed):
    prone = Condition(key="prone")
    with speaking(language):
        assert Condition(name=typed).is_named_as("prone")
        assert not Condition(name=typed).is_named_as("stunned")
        assert Fighting(conditions=(prone,)).condition(typed) == prone


def test_a_stored_defence_is_drawn_in_the_language_spoken():
    stored = gurps.called("Dodge")
    assert str(stored) == "Dodge"
    with speaking("fr"):
        assert str(stored) == "Esquive"
