"""This module lists what could be rolled in place of an unclear name, or of a skill that the sheet lacks."""

from typing import NamedTuple

from rules.base import Refusal
from rules.dice import word
from rules.figures.stats import STATS
from rules.rolls.parsing import MissingSkill, Unclear, attempt
from rules.rolls.request import Request
from rules.rolls.rollables import Rollables

_DEFAULT_BASES = ("DX", "IQ", "Per", "HT", "Will")
_DEFAULT_PENALTIES = (-4, -5, -6)
"""In GURPS, these are the usual defaults of an easy, an average and a hard skill."""


class Choice(NamedTuple):
    """A Choice is one thing that could be rolled in place of a name that was unclear or is not on the sheet."""

    label: str
    text: str
    """This is the whole roll, as it could have been typed."""
    request: Request


def _defaults(name: str, sheet: Rollables) -> dict[str, str]:
    """Return, by its label, each way to roll a skill that the sheet lacks. For an arcanist, it goes with any stat."""
    if sheet.character.only_arcanist:
        return {str(word(stat)): f"{word(stat)} + {name}" for stat in STATS}
    bases = [base for base in _DEFAULT_BASES if base in sheet.character.scores]
    return {f"{base}{by}": f"{base}{by} {name}" for base in bases for by in _DEFAULT_PENALTIES}


def choices(refusal: Refusal, sheet: Rollables) -> list[Choice]:
    """Return what a character could roll in place of the text that got this refusal. Most refusals leave nothing."""
    texts = {}
    if isinstance(refusal, Unclear):
        texts = refusal.choices
    elif isinstance(refusal, MissingSkill):
        texts = {label: refusal.before + text for label, text in _defaults(refusal.typed, sheet).items()}
    tried = ((label, text, attempt(text, sheet)) for label, text in texts.items())
    return [Choice(label, text, request) for label, text, request in tried if not isinstance(request, Refusal)]
