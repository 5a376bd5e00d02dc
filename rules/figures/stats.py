"""This module names the arcanotech game's seven stats and three resistances."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from rules.base import Frozen
from rules.language import tr
from rules.text import Phrase, fold

Stat = Literal["force", "dexterity", "constitution", "intelligence", "perception", "precision", "charisma"]
Resistance = Literal["rmec", "rrad", "rint"]
STATS: tuple[Stat, ...] = get_args(Stat)
RESISTANCES: tuple[Resistance, ...] = get_args(Resistance)

Bonus = Annotated[int, Field(ge=-1000, le=1000)]

_IN_FRENCH: dict[Stat, str] = {"dexterity": "dexterite", "charisma": "charisme"}


def spellings(stat: Stat) -> tuple[str, ...]:
    """Return the ways to type a stat, all folded: in English, in French and as its first three letters."""
    return tuple(dict.fromkeys((stat, _IN_FRENCH.get(stat, stat), stat[:3])))


def stat_called(typed: str) -> Stat | None:
    """Return the stat that was typed, or None if the text names none."""
    return next((stat for stat in STATS if fold(typed) in spellings(stat)), None)


def resistances_in(text: str) -> tuple[Resistance, ...]:
    """Return the resistances that the text names, in their usual order."""
    words = re.findall(r"\w+", text.lower())
    return tuple(resistance for resistance in RESISTANCES if resistance in words)


def _resist(typed: str) -> str:
    named = resistances_in(typed)
    if set(re.findall(r"\w+", typed.lower())) - {*RESISTANCES, "and", "et"}:
        raise ValueError(tr("resist must be RMEC, RRAD or RINT, or two of them, as in RMEC + RRAD"))
    return " + ".join(named).upper()


Resist = Annotated[Phrase, AfterValidator(_resist)]
"""This says what some damage is resisted by, such as "RMEC + RRAD". A blank means RMEC."""


class Protection(Frozen):
    """A Protection is a bonus to defence together with the three resistances."""

    defence: Bonus = 0
    rmec: Bonus = 0
    rrad: Bonus = 0
    rint: Bonus = 0
