"""This module rolls terms, and gives their total with its working, such as 2d6 (1, 3) + 4.

Dice are rolled in the order in which they were written.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.dice import Die
from rules.language import figure
from rules.notation.parsing import Term, walk
from rules.wording import Said, joined, phrase

SHOWN_DICE = 30


class Thrown(NamedTuple):
    """Thrown holds how one term's dice fell, and the sum of those that count."""

    faces: Sequence[int]
    kept: int


def _term(term: Term, falls: Iterator[str]) -> Iterator[Said | str]:
    if term.name:
        yield f"{term.name} "
    if term.count:
        yield f"{term.count}d{term.sides} ({next(falls)})"
        if abs(term.kept) < term.count:
            yield from (" ", phrase("common.kept", **{"best" if term.kept > 0 else "worst": abs(term.kept)}))
    elif term.inner:
        yield from ("(", *_sum(term.inner, falls), ")")
    else:
        yield figure(term.flat)
    if abs(term.times) != 1:
        yield f" × {figure(abs(term.times))}"
    if term.over != 1:
        yield f" ÷ {figure(term.over)}"


def _sum(terms: tuple[Term, ...], falls: Iterator[str]) -> Iterator[Said | str]:
    for place, term in enumerate(terms):
        if place:
            yield " - " if term.times < 0 else " + "
        else:
            yield "- " if term.times < 0 else ""
        yield from _term(term, falls)


def working(terms: tuple[Term, ...], thrown: Sequence[Thrown]) -> Said | str:
    """Return the sum written out with its dice. If there are too many to show, each term gives only their total."""
    few = sum(len(one.faces) for one in thrown) <= SHOWN_DICE
    return joined(*_sum(terms, (", ".join(map(str, one.faces)) if few else figure(one.kept) for one in thrown)))


@dataclass(frozen=True)
class Rolled:
    """Rolled holds the total of a roll, and the working that shows how it was reached."""

    total: int
    working: Said | str
    shows_total: bool = False
    """The working is a single number or a single die, so the total need not be written after it."""


def _thrown(term: Term, die: Die) -> Thrown:
    faces = [die(term.sides) for _ in range(term.count)]
    return Thrown(faces, sum(sorted(faces, reverse=term.kept > 0)[: abs(term.kept)]))


def _total(terms: tuple[Term, ...], thrown: Iterator[Thrown]) -> int:
    return sum(
        term.scale(term.flat + (next(thrown).kept if term.count else _total(term.inner, thrown))) for term in terms
    )


def roll(terms: tuple[Term, ...], die: Die) -> Rolled:
    """Roll the dice of every term, and return the total with its working."""
    thrown = [_thrown(term, die) for term in walk(terms) if term.count]
    is_single = len(terms) == 1 and terms[0].count <= 1 and not terms[0].inner
    shows_total = is_single and (terms[0].times, terms[0].over) == (1, 1)
    return Rolled(_total(terms, iter(thrown)), working(terms, thrown), shows_total)
