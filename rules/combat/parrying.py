"""This module says what a character parries with, since fencing weapons and martial arts have rules of their own."""

from typing import NamedTuple

from rules.characters.character import Character
from rules.combat.sums import Fighter
from rules.effects.gear import Attack
from rules.figures.attributes import words_of
from rules.text import title_of

EACH_PARRY = -4
"""This is the penalty on a Parry for each one that was already made since the defender's latest turn began."""

_MARTIAL_ARTS = {"boxing", "boxe", "judo", "karate"}
_BARE_HANDED = {"punch", "poing", "unarmed", "grapple"}


class Parry(NamedTuple):
    """A Parry is one way in which a character can parry."""

    level: int
    fencing: bool = False
    martial_art: bool = False

    def for_earlier_parries(self, character: Character) -> int:
        """Return the penalty for their parries so far. A fencing weapon halves it, and so does being a master."""
        each = EACH_PARRY // 2 if self.fencing else EACH_PARRY
        if character.body.weapon_master:
            each //= 2
        return each * character.fighting.spent.parries

    @property
    def for_retreat(self) -> int:
        return 3 if self.fencing or self.martial_art else 1


def _martial_levels(character: Character) -> list[int]:
    return [level for name, level in character.skills.items() if title_of(name) in _MARTIAL_ARTS]


def _is_martial_art(attack: Attack, character: Character) -> bool:
    """Return whether an attack is made with Boxing, Judo or Karate.

    A sheet does not say which skill an attack uses, so a punch counts if it has the level of one of those.
    """
    words = set(words_of(attack.name).split())
    if words & _MARTIAL_ARTS:
        return True
    return bool(words & _BARE_HANDED) and attack.level in _martial_levels(character)


def ways_to_parry(fighter: Fighter) -> list[Parry]:
    """Return each way in which a fighter who has a Parry can make it."""
    character = fighter.character
    on_sheet = character.defences["Parry"]
    weapons = [one for one in fighter.attacks if one.parry or one.fencing]
    if not weapons:
        return [Parry(on_sheet, martial_art=any(3 + level // 2 == on_sheet for level in _martial_levels(character)))]
    # The sheet's Parry is its best weapon's. If it was changed by hand, every weapon's moves with it.
    best = max(one.parry or 0 for one in weapons)
    return [
        Parry(on_sheet - best + (one.parry or best), one.fencing, _is_martial_art(one, character)) for one in weapons
    ]
