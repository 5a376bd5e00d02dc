"""GURPS active defences, DR and wounding."""

from fractions import Fraction
from typing import NamedTuple

from rules.combat.harm import Wound, can_act
from rules.dice import Check, Die, defence_check, total_of
from rules.effects import sums
from rules.effects.sums import Fighter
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


def defences(target: Fighter, ranged: bool) -> dict[str, int]:
    """The active defences open to a target, with their levels."""
    allowed = (name for name in DEFENCES if can_act(target.character) and not (ranged and name == "Parry"))
    return {
        name: total_of(sums.active_defence(target, name)) for name in allowed if name in target.character.attributes
    }


def best_defence(target: Fighter, ranged: bool) -> str | None:
    levels = defences(target, ranged)
    return max(levels, key=levels.__getitem__, default=None)


def defend(target: Fighter, name: str, die: Die) -> Defended:
    return Defended(name, defence_check(die, sums.active_defence(target, name)))


def wound(target: Fighter, damage: int, kind: Damage, ignored: int = 0) -> Wound:
    dr, factor = sums.dr(target, target.character.attributes.get("DR", 0)), WOUNDING[kind.type]
    stopped = max(0, dr.total - ignored) // kind.divisor
    lost = max(1, int((damage - stopped) * factor)) if damage > stopped else 0
    return Wound(damage, "DR", stopped, lost, factor, dr.modifiers, dr.total // kind.divisor - stopped)
