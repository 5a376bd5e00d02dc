"""GURPS active defences, DR and wounding."""

from fractions import Fraction
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat.harm import Wound, can_act
from rules.dice import Check, Die, defence_check
from rules.notation.damage import Damage

DEFENCES = ("Dodge", "Parry", "Block")
WOUNDING = {
    "pi-": Fraction(1, 2),
    **dict.fromkeys(("cr", "pi", "burn", "cor", "tox"), Fraction(1)),
    **dict.fromkeys(("cut", "pi+"), Fraction(3, 2)),
    **dict.fromkeys(("imp", "pi++"), Fraction(2)),
}


class Defended(NamedTuple):
    name: str
    roll: Check


def defences(target: Character, ranged: bool) -> dict[str, int]:
    """The active defences open to a target, with their levels."""
    allowed = (name for name in DEFENCES if can_act(target) and not (ranged and name == "Parry"))
    return {name: target.attributes[name] for name in allowed if name in target.attributes}


def best_defence(target: Character, ranged: bool) -> str | None:
    levels = defences(target, ranged)
    return max(levels, key=levels.__getitem__, default=None)


def defend(target: Character, name: str, die: Die) -> Defended:
    return Defended(name, defence_check(die, ((name, target.attributes[name]),)))


def wound(target: Character, damage: int, kind: Damage) -> Wound:
    stopped, factor = target.attributes.get("DR", 0) // kind.divisor, WOUNDING[kind.type]
    through = damage - stopped
    return Wound(damage, "DR", stopped, max(1, int(through * factor)) if through > 0 else 0, factor)
