"""What play takes for granted of stored things. Each check names what is amiss, in words that follow "the file"."""

from typing import Protocol, TypeVar

from rules.character import Character
from rules.encounter import Encounter
from rules.fluxon.attempt import OPEN, Attempt, Manifestation

T = TypeVar("T", Character, Attempt, Encounter)


class Find(Protocol):
    def __call__(self, model: type[T], key: str, /) -> T | None: ...


def character(one: Character, find: Find) -> str | None:
    if one.attempt and not ((found := find(Attempt, one.attempt)) and found.step in OPEN and found.member(one.key)):
        return f"puts {one.name} in an attempt that does not list them"
    if one.encounter and not ((fight := find(Encounter, one.encounter)) and fight.combatant(one.key)):
        return f"puts {one.name} in an encounter that does not list them"
    return None


def attempt(one: Attempt, find: Find) -> str | None:
    if one.step in OPEN and not all((found := find(Character, member.key)) and found.fluxon for member in one.members):
        return "has an open attempt with a missing member"
    return None


def encounter(one: Encounter, find: Find) -> str | None:
    present = {key for key in one.keys if (found := find(Character, key)) and found.encounter == one.key}
    if len(present) != len(one.keys) or not present >= {one.current, *(blow.target for blow in one.blows)} - {""}:
        return "has an encounter with a missing combatant"
    return None


def manifestation(one: Manifestation, find: Find) -> str | None:
    return None if find(Attempt, one.holder) else "has a manifestation that nobody holds"
