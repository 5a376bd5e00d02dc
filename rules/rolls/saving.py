"""This module checks a roll before it is saved under a name."""

from collections.abc import Callable
from dataclasses import replace

from rules.base import Refusal
from rules.characters.character import Character
from rules.effects.gear import Gear
from rules.notation.parsing import Reader
from rules.rolls.own_roll import meant_by_roller
from rules.rolls.parsing import attempt, read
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
    # A saved roll is read as it was typed, so that its meaning does not change with the sheet.
    meant = meant_by_roller(sheet, what)
    request, as_typed = read(meant, sheet), attempt(what, sheet)
    if isinstance(as_typed, Refusal) or replace(as_typed, label="") != replace(request, label=""):
        raise Refusal("A saved roll must be one plain roll. Save this one as {meant}.", meant=meant)
    read(name, Rollables(character.but(saved_rolls={**others, name: what}), gear))
