"""This module checks a roll before it is saved under a name."""

from collections.abc import Callable
from dataclasses import replace

from rules.base import Refusal
from rules.characters.character import Character
from rules.effects.gear import Gear
from rules.notation.parsing import Reader
from rules.rolls.own_roll import meant_by_roller
from rules.rolls.parsing import read
from rules.rolls.rollables import Rollables
from rules.text import fold


def check_saved(
    character: Character, name: str, what: str, gear: Callable[[str], Gear | None] = lambda _: None
) -> None:
    """Refuse to save a roll that /roll would not take, or to use a name that already means something to /roll."""
    others = {other: text for other, text in character.saved_rolls.items() if fold(other) != fold(name)}
    sheet = Rollables(character.but(saved_rolls=others), gear)
    taken = sheet.exactly(name)
    if taken and taken not in character.defaults:
        raise Refusal(
            "{taken} is already on {character}'s sheet. Save the roll under another name.",
            taken=taken,
            character=character.name,
        )
    reader = Reader(name)
    if reader.terms() and not reader.rest:
        raise Refusal("{name} already means a roll. Save it under a word, such as Fireball.", name=name)
    read(name, Rollables(character.but(saved_rolls={**others, name: what}), gear))
    # A saved roll is read as it was typed, so that it never changes its meaning.
    meant = meant_by_roller(sheet, what)
    if replace(read(meant, sheet), label="") != replace(read(what, sheet), label=""):
        raise Refusal("A saved roll must be one plain roll. Save this one as {meant}.", meant=meant)
