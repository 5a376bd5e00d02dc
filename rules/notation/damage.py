"""This module reads damage as sheets write it: dice, then perhaps an armour divisor and a type, as in 2d+8(2) imp."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from rules.base import Refusal
from rules.dice import Die
from rules.notation.parsing import Lookup, Reader, Term, dice_in, flat, parse, pattern
from rules.notation.rolling import Rolled, roll
from rules.text import fold
from rules.wording import phrase

DAMAGE_TYPES = ("cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn", "cor", "tox", "fat")
_IN_FULL = {
    "crushing": "cr",
    "cutting": "cut",
    "impaling": "imp",
    "piercing": "pi",
    "burning": "burn",
    "corrosion": "cor",
    "toxic": "tox",
    "fatigue": "fat",
}
_DIVISOR = pattern(r"\ ?\(\ ?(?P<divisor>[0-9]{1,4}(?:\.[0-9]{1,3})?|\.[0-9]{1,3})\ ?\)")
_WORD = pattern(r"\ ?(?P<word>[a-z]+[+-]{0,2})(?=\ |$)")


@dataclass(frozen=True)
class Damage:
    """Damage holds dice with their armour divisor and type. Dice with no type, such as 2d6+3, have no minimum."""

    terms: tuple[Term, ...]
    divisor: Fraction = Fraction(1)
    type: str = ""
    rest: str = ""
    """These are the words after the type, which are left for the GM to apply."""

    @property
    def minimum(self) -> int | None:
        """Return the least that can be rolled: 0 for crushing, 1 for any other type, and None if there is no type."""
        if not self.type:
            return None
        return 0 if self.type == "cr" else 1

    @property
    def suffix(self) -> str:
        """Return what is written after the dice, such as "(2) imp"."""
        divisor = f"({float(self.divisor):g})" if self.divisor != 1 else ""
        return f"{divisor} {self.type}".strip()

    def roll(self, die: Die, modifier: int = 0) -> Rolled:
        """Roll the dice with the modifier, and raise the total to the minimum if it falls short."""
        rolled = roll((*self.terms, *flat(modifier)), die)
        if self.minimum is None or rolled.total >= self.minimum:
            return rolled
        return Rolled(self.minimum, phrase("common.at_least", working=rolled.working, least=self.minimum))


def by_strength(thrust: str, swing: str) -> Lookup:
    """Return a lookup that gives the dice which thr and sw stand for, for someone who has them."""

    def lookup(name: str) -> Term | None:
        for short, full, dice in (("thr", "thrust", thrust), ("sw", "swing", swing)):
            if fold(name) in (short, full) and (terms := parse(dice)):
                return Term(1, inner=terms, name=full)
        return None

    return lookup


def read_damage(reader: Reader, terms: tuple[Term, ...]) -> Damage:
    """Take any armour divisor and type that follow the dice from the reader, and return the whole damage."""
    written = reader.take(_DIVISOR)
    divisor = Fraction(written["divisor"] if written else 1)
    if not divisor:
        raise Refusal("An armour divisor cannot be 0. Write it like 2d(2) imp or 1d(0.5) cut.")
    found = _WORD.match(reader.rest)
    word = found["word"].lower() if found else ""
    kind = _IN_FULL.get(word, word)
    if kind not in DAMAGE_TYPES:
        return Damage(terms, divisor)
    reader.take(_WORD)
    return Damage(terms, divisor, kind)


def parse_damage(text: str, thrust: str = "", swing: str = "") -> Damage | None:
    """Return the damage that the text gives, which must be dice with at most a divisor and a type.

    Return None for anything else, such as "1d burn/point", "Blinds", or "sw cut" for someone with no swing.
    """
    reader = Reader(text, by_strength(thrust, swing))
    terms = reader.terms()
    if not dice_in(terms):
        return None
    damage = read_damage(reader, terms)
    return None if reader.rest else damage


@lru_cache(maxsize=256)
def parse_weapon(text: str, thrust: str = "", swing: str = "") -> Damage | None:
    """Return a GURPS weapon's damage, or None if it is unreadable or has no known type.

    It may have no dice, as in "2 burn", or more words after the type, as in "3d cr ex".
    """
    with suppress(Refusal):
        reader = Reader(text, by_strength(thrust, swing))
        if terms := reader.terms():
            damage = read_damage(reader, terms)
            if damage.type:
                return replace(damage, rest=reader.rest.strip())
    return None
