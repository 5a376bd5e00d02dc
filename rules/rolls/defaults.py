"""This module works out what each character rolls when one text is meant for several, or names a skill they lack."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS
from rules.dice import word
from rules.figures.stats import STATS, stat_called
from rules.notation.parsing import pattern, spelled
from rules.rolls.parsing import DIFFICULTY, STORY, Unclear, Unknown, read, split_name
from rules.rolls.request import Request, Skill, Stat
from rules.rolls.rollables import Rollables

_OR = pattern(r",?\ (?:or|ou)\ ")
_DEFAULT_BASES = ("DX", "IQ", "Per", "HT", "Will")
_DEFAULT_PENALTIES = (-4, -5, -6)
"""In GURPS, these are the usual defaults of an easy, an average and a hard skill."""


class Choice(NamedTuple):
    """A Choice is one thing that could be rolled in place of a name that was unclear or is not on the sheet."""

    label: str
    text: str
    """This is the whole roll, as it could have been typed."""
    request: Request


def _tried(text: str, sheet: Rollables) -> Request | None:
    with suppress(Refusal):
        return read(text, sheet)
    return None


def _refusal(text: str, sheet: Rollables) -> Refusal | None:
    """Return why a character cannot roll the text, or None if they can. An unclear name only needs their choice."""
    try:
        read(text, sheet)
    except Refusal as refusal:
        return None if isinstance(refusal, Unclear) else refusal
    return None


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
    elif isinstance(refusal, Unknown) and refusal.skill:
        texts = {label: refusal.before + text for label, text in _defaults(refusal.skill, sheet).items()}
    return [Choice(label, text, request) for label, text in texts.items() if (request := _tried(text, sheet))]


def alternatives(text: str) -> list[str]:
    """Split a roll such as "Climbing or DX-5" at each "or". One in a label, as in "Will to fight or flee", stays."""
    text = spelled(text)
    label = STORY.search(text.partition("#")[0])
    end = label.start() if label else len(text.partition("#")[0])
    *earlier, last = _OR.split(text[:end])
    return [*earlier, last + text[end:]]


def has_verdict(request: Request) -> bool:
    """Return whether a roll is sure to succeed or fail."""
    return isinstance(request, Skill) or (isinstance(request, Stat) and request.difficulty is not None)


def is_check(text: str, sheets: Iterable[Rollables]) -> bool:
    """Return whether any of these characters would roll the text as 1d20 against a difficulty."""
    requests = (_tried(one, sheet) for sheet in sheets for one in alternatives(text))
    return any(isinstance(request, Stat) and has_verdict(request) for request in requests)


def _in_gurps(text: str, sheet: Rollables) -> str:
    """Return what someone who plays GURPS rolls when others make this check: their own level, with no difficulty."""
    if not text[:1].isalpha() or isinstance(_tried(text, sheet), Stat):
        return text
    name, rest = split_name(DIFFICULTY.sub("", text))
    attribute = SAVE_STAND_INS.get(stat_called(name) or "")
    return (attribute if attribute in sheet.character.scores and attribute else name) + rest


def meant_for(sheet: Rollables, text: str, *, among_checks: bool) -> str:
    """Return the one of a text's alternatives that this character rolls, or else the first, which they cannot.

    That is the first that can succeed or fail by their own figures, if any can. `among_checks` says that others
    roll the text as a check, so its difficulty is no level to roll 3d under.
    """
    texts = [text] if sheet.exactly(text) else alternatives(text)
    if among_checks and not sheet.character.only_arcanist:
        texts = [_in_gurps(one, sheet) for one in texts]
    if len(texts) == 1:
        return texts[0]
    ranks = {}
    for one in texts:
        try:
            request = read(one, sheet)
        except Unclear:
            ranks[one] = (False, False)
        except Refusal:
            continue
        else:
            ranks[one] = (not has_verdict(request), not request.from_sheet)
    return min(ranks, key=ranks.__getitem__, default=texts[0])


def meant_for_each(sheets: Sequence[Rollables], text: str) -> list[str]:
    """Return what each of several characters rolls for one text.

    Refuse it if nobody could roll its last alternative, since those words would be ignored.
    """
    among_checks = is_check(text, sheets)
    *earlier, last = alternatives(text)
    if earlier and not any(sheet.exactly(text) for sheet in sheets):
        refusals = [_refusal(meant_for(sheet, last, among_checks=among_checks), sheet) for sheet in sheets]
        if refusals[0] and all(refusals):
            raise refusals[0]
    return [meant_for(sheet, text, among_checks=among_checks) for sheet in sheets]
