"""How many of each item a character has."""

from rules.base import Refusal
from rules.characters.character import MAX_KINDS, Character
from rules.text import match

CRYSTALS = ("Flux Crystal", "Cristal de Flux")


def with_count(character: Character, name: str, count: int) -> Character:
    name = match(name, character.items) or name
    items = {one: many for one, many in {**character.items, name: count}.items() if many}
    if len(items) > MAX_KINDS:
        raise Refusal(
            "{character} has {max_kinds} kinds of item, which is the most. Set one's count to 0 first.",
            character=character.name,
            max_kinds=MAX_KINDS,
        )
    return character.but(items=items)


def less_one(character: Character, name: str) -> Character:
    return with_count(character, name, character.items[name] - 1)


def crystal_of(character: Character) -> str | None:
    return next(filter(None, (match(name, character.items) for name in CRYSTALS)), None)
