"""This module makes the press of a button that acts for one character."""

from bot.cards.core.card import Press
from rules.characters.character import Character

SHOWN = "+"
"""This follows an NPC's key on a button, and means that the NPC goes on acting in public."""


def press_for(character: Character, verb: str, shown: bool) -> Press:
    """Return a press that acts for a character until they next act. With `shown`, an NPC acts in public."""
    key = character.key + SHOWN if shown else character.key
    return Press(verb, key, character.number)
