"""This module parses dice notation into terms.

A sum is products with + or - between them. A product is dice, a number, a name or a sum in brackets, with any
multipliers.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.base import Refusal
from rules.text import tidy

MAX_LENGTH = 200
MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_DEPTH = 10
MAX_TOTAL = 10**16

DASHES = "\u058a\u05be\u1806\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u207b\u208b\u2212\u2796\u2e3a\u2e3b\ufe58\ufe63"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SPELLING = {**_FULL_WIDTH, **dict.fromkeys(map(ord, DASHES), ord("-")), ord("×"): ord("*"), ord("÷"): ord("/")}


def pattern(text: str) -> re.Pattern[str]:
    """Compile a verbose regular expression that ignores case."""
    return re.compile(text, re.VERBOSE | re.IGNORECASE)


_NO_LETTER = r"(?![^\W\d_])"
_DICE = pattern(
    r"""(?: (?P<count>[0-9]{1,7}) (?:\ (?=d[0-9%]))? | (?!dx\ ) ) d (?P<sides>[0-9]{1,7}|%)?
    (?= $ | [\W_] | x\ ?[0-9] | k[hl]?(?:\b|[0-9x]) | d[hl](?:\b|[0-9x]) | vs?\.?\ ?[0-9] )"""
)
_KEEP = pattern(rf"\ ?(?P<how>k[hl]?|d[hl]) (?: \ ?(?P<number>[0-9]{{1,4}})(?![0-9]) | {_NO_LETTER} | (?=x\ ?[0-9]) )")
_KEEP_IN_WORDS = pattern(
    r"\ (?P<verb>keep|take|drop) (?:\ the)? \ (?:(?P<high>high(?:e(?:r|st))?|best)|low(?:e(?:r|st))?|worst)"
    r"(?:\ (?P<number>[0-9]{1,4}))? \b"
)
_NUMBER = pattern(r"[0-9]{1,7}(?![0-9])")
_SIGN = pattern(r"\ ?(?P<sign>[+-])")
_TIMES = pattern(r"\ ?[x*]")
_FACTOR = pattern(r"\ ?(?P<how>[x*/])\ ?(?P<number>[0-9]{1,7}(?:\.[0-9]{1,3})?)(?![0-9]|\ ?d[0-9%]|d\b)")
_SPACE, _OPEN, _CLOSE = pattern(r"\ "), pattern(r"\("), pattern(r"\ ?\)")
_WORD_END = pattern(r"(?<=\w)(?!\w) | (?<=[^\w\ ])(?=[\ +-]|$)")


@dataclass(frozen=True)
class Term:
    """A Term is one product in a sum.

    It rolls `count` dice and keeps the best `kept`, or the worst if that is negative. Those are added to `flat`, and
    the result is multiplied by `times`.
    """

    times: int
    flat: int = 0
    count: int = 0
    sides: int = 6
    kept: int = 0
    inner: tuple["Term", ...] = ()
    """This is a sum in brackets, which takes the place of the dice."""
    over: int = 1
    """The product is divided by this, rounding down."""
    name: str = ""
    """This names the figure on a sheet that the term stands for, if there is one."""
    gurps: bool = False
    """This is True if the dice were written without sides, as in 3d."""

    @property
    def scaled(self) -> bool:
        """Return whether the term is multiplied or divided, apart from its sign."""
        return abs(self.times) != 1 or self.over != 1

    def scale(self, value: int) -> int:
        """Multiply and divide a value as the term says.

        The sign comes last, so what is taken away is rounded down too.
        """
        return value * abs(self.times) // self.over * (-1 if self.times < 0 else 1)


def flat(number: int) -> tuple[Term, ...]:
    """Return the terms that add a number to a roll. There are none for 0."""
    return (Term(-1 if number < 0 else 1, abs(number)),) if number else ()


def walk(terms: tuple[Term, ...]) -> Iterator[Term]:
    """Yield every term in the order written, including those in brackets."""
    for term in terms:
        yield term
        yield from walk(term.inner)


def dice_in(terms: tuple[Term, ...]) -> int:
    """Return how many dice the terms roll."""
    return sum(term.count for term in walk(terms))


def reach(terms: tuple[Term, ...]) -> int:
    """Return a bound on the terms: no total can be further from zero than this."""
    return sum((term.flat + term.count * term.sides + reach(term.inner)) * abs(term.times) for term in terms)


Lookup = Callable[[str], Term | None]
"""A Lookup returns the term that a name stands for, or None if it stands for nothing."""


def spelled(text: str) -> str:
    """Return the text as `respelled` does, but refuse it if it is too long for a roll."""
    if len(text) > MAX_LENGTH:
        raise Refusal("A roll can have at most {max_length} characters. Shorten it.", max_length=MAX_LENGTH)
    return respelled(text)


def respelled(name: str) -> str:
    """Return the text on one line, with every dash, sign and full-width character written as the parser knows it."""
    return tidy(name).translate(_SPELLING)


def beginnings(text: str) -> Iterator[str]:
    """Yield every run of whole words that the text starts with, longest first."""
    return (text[: found.end()] for found in reversed(list(_WORD_END.finditer(text))))


def _times(term: Term, factor: Fraction) -> Term:
    if term.over != 1:
        term = Term(1, inner=(term,))
    return replace(term, times=term.times * factor.numerator, over=factor.denominator)


def _with_adds(terms: list[Term]) -> tuple[Term, ...]:
    """Return the terms with a final multiplier moved to the whole sum, since GURPS writes 3d+1x2 for twice 3d+1."""
    *first, last = terms
    dice = [term for term in walk(tuple(first)) if term.count]
    plain = dice and all(term.gurps for term in dice) and not any(term.scaled for term in first)
    if not plain or not last.scaled or last.count or last.inner:
        return tuple(terms)
    add = replace(last, times=-1 if last.times < 0 else 1, over=1)
    return (Term(abs(last.times), inner=(*first, add), over=last.over),)


class Reader:
    """A Reader takes as much of a text as is notation, and leaves the remainder in `rest`.

    When `take` or `terms` finds nothing, it leaves `rest` as it was.
    """

    def __init__(self, text: str, lookup: Lookup | None = None) -> None:
        self.rest = spelled(text)
        self._lookup = lookup

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        """Match the pattern at the start of `rest`, remove what it matched, and return the match if there is one."""
        if found := wanted.match(self.rest):
            self.rest = self.rest[found.end() :]
        return found

    def terms(self) -> tuple[Term, ...]:
        """Take a sum from the start of `rest` and return its terms. There are none if no sum is there."""
        return bounded(self._sum(0))

    def _sum(self, depth: int) -> tuple[Term, ...]:
        terms: list[Term] = []
        while True:
            before, sign = self.rest, self.take(_SIGN)
            term = self._product(depth) if sign or not terms else None
            if term is None:
                self.rest = before
                return _with_adds(terms) if terms else ()
            terms.append(replace(term, times=-term.times) if sign and sign["sign"] == "-" else term)

    def _product(self, depth: int) -> Term | None:
        if (term := self._atom(depth)) is None:
            return None
        before = self.rest
        if term == Term(1, term.flat) and self.take(_TIMES):
            # The multiplier may come first, as in 2*1d6.
            other = self._atom(depth)
            if other and (other.count or other.inner or other.name):
                term = _times(other, Fraction(term.flat))
            else:
                self.rest = before
        while factor := self.take(_FACTOR):
            number = Fraction(factor["number"])
            if factor["how"] == "/" and not number:
                raise Refusal("Nothing can be divided by 0. Divide by 1 or more.")
            term = _times(term, 1 / number if factor["how"] == "/" else number)
        return term

    def _atom(self, depth: int) -> Term | None:
        self.take(_SPACE)
        if self._lookup:
            for name in beginnings(self.rest):
                if term := self._lookup(name):
                    self.rest = self.rest[len(name) :]
                    return term
        if dice := self.take(_DICE):
            return self._dice(dice)
        if number := self.take(_NUMBER):
            return Term(1, int(number[0]))
        if not self.take(_OPEN):
            return None
        if depth == MAX_DEPTH:
            raise Refusal("Brackets can go {max_depth} deep at most. Take some out.", max_depth=MAX_DEPTH)
        inner = self._sum(depth + 1)
        return Term(1, inner=inner) if inner and self.take(_CLOSE) else None

    def _dice(self, found: re.Match[str]) -> Term:
        count = kept = int(found["count"] or 1)
        sides = 100 if found["sides"] == "%" else int(found["sides"] or 6)
        if not count or not 1 <= sides <= MAX_SIDES:
            raise Refusal("Roll at least one die, of 1 to {max_sides:,} sides: 3d or 1d20, say.", max_sides=MAX_SIDES)
        how = ""
        if keep := self.take(_KEEP):
            how = keep["how"].lower()
        elif keep := self.take(_KEEP_IN_WORDS):
            verb = "d" if keep["verb"].lower() == "drop" else "k"
            end = "h" if keep["high"] else "l"
            how = verb + end
        if keep:
            number = int(keep["number"] or 1)
            kept = number if how.startswith("k") else count - number
        if not 1 <= kept <= count:
            raise Refusal("That would keep {kept} of {count} dice. Keep from 1 to {count}.", kept=kept, count=count)
        return Term(1, count=count, sides=sides, kept=-kept if how in ("kl", "dh") else kept, gurps=not found["sides"])


def bounded(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    """Return the terms unchanged, but refuse them if they roll too many dice or could give too large a total."""
    if (dice := dice_in(terms)) > MAX_DICE:
        raise Refusal("That is {dice:,} dice, and the limit is {max_dice:,}. Roll fewer.", dice=dice, max_dice=MAX_DICE)
    if reach(terms) > MAX_TOTAL:
        raise Refusal("That total could pass {max_total:,}, which is the limit. Multiply by less.", max_total=MAX_TOTAL)
    return terms


def parse(text: str) -> tuple[Term, ...] | None:
    """Return the terms of a roll, or None if the whole text is not dice."""
    reader = Reader(text)
    terms = reader.terms()
    return terms if dice_in(terms) and not reader.rest else None
