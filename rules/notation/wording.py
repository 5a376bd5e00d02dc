"""A roll's working, as it would be written down: 2d6 (1, 3) + 4."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rules.notation.terms import Term

SHOWN_DICE = 30


class Thrown(NamedTuple):
    """How one term's dice fell, and the sum of those that count."""

    faces: Sequence[int]
    kept: int


def _term(term: Term, falls: Iterator[str]) -> str:
    shown = f"({_sum(term.inner, falls)})" if term.inner else f"{term.flat:,}"
    if term.count:
        shown = f"{term.count}d{term.sides} ({next(falls)})"
        if abs(term.kept) < term.count:
            shown += f" keeping the {'best' if term.kept > 0 else 'worst'} {abs(term.kept)}"
    if term.name:
        shown = f"{term.name} {shown}"
    if abs(term.times) != 1:
        shown += f" × {abs(term.times):,}"
    return f"{shown} ÷ {term.over:,}" if term.over != 1 else shown


def _sum(terms: tuple[Term, ...], falls: Iterator[str]) -> str:
    return " ".join(f"{'-' if term.times < 0 else '+'} {_term(term, falls)}" for term in terms).removeprefix("+ ")


def working(terms: tuple[Term, ...], thrown: Sequence[Thrown]) -> str:
    few = sum(len(one.faces) for one in thrown) <= SHOWN_DICE
    return _sum(terms, (", ".join(map(str, one.faces)) if few else f"{one.kept:,}" for one in thrown))
