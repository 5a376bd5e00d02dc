"""The other side of a Quick Contest or an opposed check."""

from typing import NamedTuple

from rules.arcanist.stats import STATS
from rules.base import Refusal
from rules.character import ATTRIBUTES
from rules.dice import Part, total_of
from rules.notation.parsing import pattern, spelled
from rules.rolls.reading import Unknown, read
from rules.rolls.request import TYPED, Dice, Request, Skill, Stat
from rules.rolls.sheet import Sheet, base_called
from rules.text import fold, match

ORDINARY = 10
"""Stands in for what an opponent's sheet lacks."""

_SHIFTED = pattern(r"(?P<name>.+?)(?P<shifts>(?:\ ?[+-]\ ?[0-9]{1,7})*)")
_SHIFT = pattern(r"[+-][0-9]+")


class Side(NamedTuple):
    request: Skill | Stat
    lacking: str = ""
    """The skill that their sheet does not have."""


def as_contender(request: Request) -> Skill | Stat:
    contender = request.as_stat() if isinstance(request, Dice) else request
    if contender is None:
        raise Refusal("A contest needs a skill, a stat or a level on your side too, such as Stealth, 12 or 1d20+4.")
    if isinstance(contender, Stat) and contender.difficulty is not None:
        raise Refusal("A check has a difficulty or an opponent, not both. Leave one out.")
    return contender


def _like(own: Skill | Stat, label: str, parts: tuple[Part, ...], from_sheet: bool) -> Skill | Stat:
    """The caller's system settles it, whoever the opponent is."""
    return type(own)(label=label, parts=parts, from_sheet=from_sheet)


def at_level(own: Skill | Stat, typed: str) -> Side | None:
    """None if it is a name, to be found on their sheet."""
    try:
        given = read(typed)
    except Unknown:
        return None
    other = given.as_stat() if isinstance(given, Dice) and isinstance(own, Stat) else given
    if other is None or isinstance(other, Dice) or other.times > 1 or getattr(other, "difficulty", None) is not None:
        raise Refusal(f"For against, give the opponent's level, such as 12, or a skill of theirs. {typed} is neither.")
    if isinstance(other, Stat):
        return Side(other)
    return Side(_like(own, other.label, (("Level", other.parts[0][1]), *other.parts[1:]), False))


def _figure(own: Skill | Stat, name: str, sheet: Sheet) -> tuple[Part, ...] | None:
    stat = next((stat for stat in STATS if fold(name) in (stat, stat[:3])), None)
    base, scores = base_called(name), sheet.character.scores
    if isinstance(own, Skill) and base in scores:
        return ((base, scores[base]),)
    if stat and (isinstance(own, Stat) or not sheet.called(name)):
        return sheet.stat(stat).parts
    figures = (sheet.figures[one] for one in sheet.called(name))
    levels = [figure.parts for figure in figures if not isinstance(figure, str)]
    attribute = base or match(name, ATTRIBUTES)
    return max(levels, key=total_of, default=((attribute, ORDINARY),) if attribute else None)


def on_sheet(own: Skill | Stat, typed: str, sheet: Sheet) -> Side:
    """Whatever the sheet holds, this refuses alike and is labelled alike, so that it tells nothing of an NPC."""
    typed = spelled(typed)
    shifted = _SHIFTED.fullmatch(typed)
    if not shifted:
        raise Refusal("For against, give the opponent's level, such as 12, or a skill of theirs, such as Per.")
    name, shifts = (typed, "") if sheet.exactly(typed) else (shifted["name"], shifted["shifts"].replace(" ", ""))
    parts = _figure(own, name, sheet)
    moved = tuple((TYPED, int(shift)) for shift in _SHIFT.findall(shifts))
    side = _like(own, shifted["name"], (*(parts or ((name, ORDINARY),)), *moved), True)
    return Side(side, "" if parts else name)
