"""Dice notation, small and bounded: 3d, 2d+1, 6dx3, 1d20+4, d%, 4d6kh3, (2d6+3)*2, 2d+8(2) imp."""

from rules.notation.damage import DAMAGE_TYPES, Damage, parse_damage
from rules.notation.parsing import parse
from rules.notation.rolling import Rolled, roll
from rules.notation.terms import MAX_DICE, MAX_LENGTH, MAX_SIDES, Term, flat
from rules.notation.wording import SHOWN_DICE

__all__ = [
    "DAMAGE_TYPES",
    "MAX_DICE",
    "MAX_LENGTH",
    "MAX_SIDES",
    "SHOWN_DICE",
    "Damage",
    "Rolled",
    "Term",
    "flat",
    "parse",
    "parse_damage",
    "roll",
]
