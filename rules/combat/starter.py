"""Giving a stored starter spell the figures that it was first written without."""

from functools import cache

from rules.data import starter_codex
from rules.spells.spell import Spell

_NO_FIGURES = {"damage": "", "per_turn": False, "area": "", "resist": "", "condition": "", "duration": ""}


@cache
def _by_first_edition() -> dict[Spell, Spell]:
    return {spell.but(**_NO_FIGURES): spell for spell in starter_codex()}


def refreshed(spell: Spell) -> Spell:
    """A spell that a GM wrote, or changed in any way, is left as it is."""
    return _by_first_edition().get(spell, spell)
