"""A button that acts for one character."""

from bot.cards.core.card import Press
from rules.characters.character import Character

SHOWN = "+"
"""After an NPC's key on a button: go on acting in public."""


def press_for(character: Character, verb: str, shown: bool) -> Press:
    return Press(verb, character.key + SHOWN * shown, character.number)
