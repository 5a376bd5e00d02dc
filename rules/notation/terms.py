"""What dice notation is read into, and its limits."""

from collections.abc import Iterator
from dataclasses import dataclass

MAX_LENGTH = 200
MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_DEPTH = 10
MAX_TOTAL = 10**16


@dataclass(frozen=True)
class Term:
    """`count` dice, of which the best `kept` (or the worst, if negative) are added to `flat` and multiplied."""

    times: int
    flat: int = 0
    count: int = 0
    sides: int = 6
    kept: int = 0
    inner: tuple["Term", ...] = ()
    """A sum in brackets, in place of the dice."""
    over: int = 1
    """Divides the product, rounding down."""
    name: str = ""
    """The figure on a sheet that this stands for."""
    gurps: bool = False
    """The dice were written without sides."""

    @property
    def scaled(self) -> bool:
        return abs(self.times) != 1 or self.over != 1

    def scale(self, value: int) -> int:
        """The sign comes last, so that what is taken away is rounded down too."""
        return value * abs(self.times) // self.over * (-1 if self.times < 0 else 1)


def flat(number: int) -> tuple[Term, ...]:
    """The terms that add a number to a roll: none for 0."""
    return (Term(-1 if number < 0 else 1, abs(number)),) if number else ()


def walk(terms: tuple[Term, ...]) -> Iterator[Term]:
    for term in terms:
        yield term
        yield from walk(term.inner)


def dice_in(terms: tuple[Term, ...]) -> int:
    return sum(term.count for term in walk(terms))


def reach(terms: tuple[Term, ...]) -> int:
    """No total can be further from zero than this."""
    return sum((term.flat + term.count * term.sides + reach(term.inner)) * abs(term.times) for term in terms)
