"""Terms to a total. Dice are rolled in the order in which they were written."""

from collections.abc import Iterator
from dataclasses import dataclass

from rules.dice import Die
from rules.notation.terms import Term, walk
from rules.notation.wording import Thrown, working


@dataclass(frozen=True)
class Rolled:
    total: int
    working: str


def _thrown(term: Term, die: Die) -> Thrown:
    faces = [die(term.sides) for _ in range(term.count)]
    return Thrown(faces, sum(sorted(faces, reverse=term.kept > 0)[: abs(term.kept)]))


def _total(terms: tuple[Term, ...], thrown: Iterator[Thrown]) -> int:
    return sum(
        term.scale(term.flat + (next(thrown).kept if term.count else _total(term.inner, thrown))) for term in terms
    )


def roll(terms: tuple[Term, ...], die: Die) -> Rolled:
    thrown = [_thrown(term, die) for term in walk(terms) if term.count]
    return Rolled(_total(terms, iter(thrown)), working(terms, thrown))
