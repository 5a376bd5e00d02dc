import pytest

from rules.characters.character import Character
from rules.effects.powers import does
from rules.flux.channelling import can_be_copied
from rules.flux.fluxon import Fluxon
from rules.language import speaking
from rules.rolls.parsing import read
from rules.rolls.request import Reacting
from rules.rolls.rollables import Rollables


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_roll_is_named_in_either_language(language):
    sheet = Rollables(Character(key="c1", name="Ada", owner=1, fluxon=Fluxon(awareness=14, mastery=12)))
    with speaking(language):
        for typed in ("Flux Awareness", "Awareness", "Perception du Flux-2"):
            assert read(typed, sheet).tests == "Flux Awareness"
        for typed in ("Flux Mastery", "Mastery", "Maîtrise du Flux", "maitrise"):
            assert read(typed, sheet).tests == "Flux Mastery"
        assert isinstance(read("réaction+2", sheet), Reacting)


@pytest.mark.parametrize(
    ("french", "english"),
    [("Télékinésie", "Telekinesis"), ("Bouclier", "Shield"), ("Soins", "Healing"), ("Décharge", "Blast")],
)
def test_a_french_ending_is_the_stock_power(french, english):
    assert does(f"Flux-{french}", 12) == does(f"Flux-{english}", 12) != does("Flux-Other", 12)


def test_telepathy_is_not_copied_in_french():
    assert not can_be_copied("Flux-Télépathie")
