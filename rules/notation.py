"""Dice notation, small and bounded: 3d, 2d+1, 6dx3, 1d20+4, d%, 4d6kh3, 2d20kl1."""

import re
from dataclasses import dataclass

from rules.base import Refusal
from rules.dice import Die
from rules.text import fold

MAX_LENGTH = 200
MAX_DICE = 1000
MAX_SIDES = 10_000
SHOWN_DICE = 30

_TERM = re.compile(
    r"""\ ?(?P<sign>[+-])?\ ?
    (?: (?P<count>\d{0,7}) d (?P<sides>\d{1,7}|%)? (?: (?P<keep>k[hl]?|d[hl]) (?P<kept>\d{1,4})? )?
      | (?P<flat>\d{1,7}) )
    (?: \ ?[x*×]\ ?(?P<times>\d{1,7}) )?""",
    re.VERBOSE | re.ASCII,
)


@dataclass(frozen=True)
class Term:
    """`count` dice, of which the best `kept` (or the worst, if negative) are added to `flat` and multiplied."""

    times: int
    flat: int = 0
    count: int = 0
    sides: int = 6
    kept: int = 0


@dataclass(frozen=True)
class Rolled:
    total: int
    working: str


def _term(found: re.Match[str]) -> Term:
    times = int(found["times"] or 1) * (-1 if found["sign"] == "-" else 1)
    if found["flat"]:
        return Term(times, flat=int(found["flat"]))
    count = int(found["count"] or 1)
    sides = 100 if found["sides"] == "%" else int(found["sides"] or 6)
    if not count or not 1 <= sides <= MAX_SIDES:
        raise Refusal(f"Roll at least one die, of 1 to {MAX_SIDES:,} sides: 3d or 1d20, say.")
    keep, number = found["keep"], int(found["kept"] or 1)
    kept = count if not keep else number if keep.startswith("k") else count - number
    if not 1 <= kept <= count:
        raise Refusal(f"That would keep {kept} of {count} dice. Keep from 1 to {count}.")
    return Term(times, count=count, sides=sides, kept=-kept if keep in ("kl", "dh") else kept)


def parse(text: str) -> tuple[Term, ...] | None:
    """The terms of a roll, or None when the text is not dice."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A roll can have at most {MAX_LENGTH} characters. Shorten it.")
    text, position = fold(text), 0
    matches: list[re.Match[str]] = []
    while position < len(text):
        found = _TERM.match(text, position)
        if not found or (matches and not found["sign"]):
            return None
        matches.append(found)
        position = found.end()
    terms = tuple(map(_term, matches))
    dice = sum(term.count for term in terms)
    if dice > MAX_DICE:
        raise Refusal(f"That is {dice:,} dice, and the limit is {MAX_DICE:,}. Roll fewer.")
    return terms if dice else None


def roll(terms: tuple[Term, ...], die: Die) -> Rolled:
    show_faces = sum(term.count for term in terms) <= SHOWN_DICE
    total, working = 0, ""
    for term in terms:
        value, shown = term.flat, f"{term.flat:,}"
        if term.count:
            faces = [die(term.sides) for _ in range(term.count)]
            value = sum(sorted(faces, reverse=term.kept > 0)[: abs(term.kept)])
            shown = f"{term.count}d{term.sides} ({', '.join(map(str, faces)) if show_faces else f'{value:,}'})"
            if abs(term.kept) < term.count:
                shown += f" keeping the {'best' if term.kept > 0 else 'worst'} {abs(term.kept)}"
        if abs(term.times) != 1:
            shown += f" × {abs(term.times):,}"
        total += value * term.times
        working += f" {'-' if term.times < 0 else '+'} {shown}"
    return Rolled(total, working.removeprefix(" + ").strip())
