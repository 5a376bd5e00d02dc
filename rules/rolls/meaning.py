"""This module works out what one character rolls for a text that offers several rolls, or suits both systems."""

import re
from collections.abc import Sequence

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS
from rules.dice import total_of
from rules.rolls import checks
from rules.rolls.alternatives import Alternative, offer_in
from rules.rolls.parsing import IsSomeone, MissingSkill, Unclear, Unknown, attempt, read
from rules.rolls.request import Request, Skill, Stat
from rules.rolls.rollables import Rollables

_STAT_FOR = {attribute: stat for stat, attribute in SAVE_STAND_INS.items()}
_MAY_OFFER = re.compile(" o[ru] ", re.IGNORECASE)


def has_verdict(request: Request) -> bool:
    """Return whether a roll is sure to succeed or fail."""
    return isinstance(request, Skill) or (isinstance(request, Stat) and request.difficulty is not None)


def _first_known(sheet: Rollables, texts: Sequence[str]) -> str:
    """Return the first text whose name the character has or, if they have none, the first of all."""
    return next((text for text in texts if not isinstance(attempt(text, sheet), Unknown)), texts[0])


def _as_check(sheet: Rollables, one: Alternative, default_stat: str | None) -> str:
    """Return an alternative as an arcanist's check. A skill that they have is added to the stat of its default."""
    name = one.name
    if one.attribute:
        name = name if sheet.called(name) else _STAT_FOR.get(one.attribute, name)
    elif default_stat and sheet.called(name):
        name = f"{default_stat} + {name}"
    elif not one.difficulty and isinstance(attempt(name, sheet), MissingSkill):
        name = f"{name} check"
    return one.rolled(name, on_d20=True)


def _for_arcanist(sheet: Rollables, alternatives: Sequence[Alternative]) -> str:
    """Return the check that an arcanist is likeliest to make. A faulty one comes first, so that it is refused."""
    if any(one.stat for one in alternatives):
        # Any attribute beside a stat is there for those who play GURPS.
        alternatives = [one for one in alternatives if not one.attribute]
    default_stat = next(filter(None, (_STAT_FOR.get(one.attribute or "") for one in alternatives)), None)
    margins = {}
    for text in (_as_check(sheet, one, default_stat) for one in alternatives if one.name[:1].isalpha()):
        request = attempt(text, sheet)
        if isinstance(request, Stat):
            margins[text] = total_of(request.parts) - (request.difficulty or 0)
        elif isinstance(request, Refusal) and not isinstance(request, Unknown):
            return text
    if margins:
        return max(margins, key=margins.__getitem__)
    return _first_known(sheet, [one.typed for one in alternatives])


def _in_gurps(sheet: Rollables, one: Alternative) -> str:
    """Return what someone who plays GURPS rolls for a check.

    That is 3d against its skill if they have it, or else against the attribute for its stat, or else the check itself.
    """
    character = sheet.character
    if isinstance(attempt(one.name, sheet), Skill | Unclear):
        return one.rolled(one.name, on_d20=False)
    skill = checks.skill_in(re.sub("[+()]", " ", one.name).strip(), sheet)
    if isinstance(attempt(skill, sheet), Skill):
        return one.rolled(skill, on_d20=False)
    attribute = SAVE_STAND_INS.get(one.stat or "")
    if attribute and attribute in character.scores and not character.arcanist:
        return one.rolled(attribute, on_d20=False)
    check = one.rolled(" + ".join(filter(None, (one.stat, skill))) or one.name, on_d20=True)
    return check if one.stat or isinstance(attempt(check, sheet), Stat) else one.rolled(one.name, on_d20=False)


def _for_others(sheet: Rollables, alternatives: Sequence[Alternative], *, among_arcanists: bool) -> str:
    """Return the first roll that a character has, of those that name no stat and then of those that do."""
    are_checks = among_arcanists or any(one.stat for one in alternatives)
    texts = [
        _in_gurps(sheet, one) if one.stat or (are_checks and one.difficulty and one.name[:1].isalpha()) else one.typed
        for one in sorted(alternatives, key=lambda one: bool(one.stat))
    ]
    return _first_known(sheet, texts)


def meant_for(sheet: Rollables, text: str, *, among_arcanists: bool = False) -> str:
    """Return what a character rolls for a text or, if they can roll nothing in it, what they lack.

    `among_arcanists` says that a number after a skill is a difficulty, and so no level to roll 3d under.
    """
    offer = None if sheet.exactly(text) else offer_in(text)
    if offer is None:
        return text
    if sheet.character.only_arcanist:
        return offer.around(_for_arcanist(sheet, offer.alternatives))
    return offer.around(_for_others(sheet, offer.alternatives, among_arcanists=among_arcanists))


def read_for(sheet: Rollables, text: str, is_someone: IsSomeone) -> Request:
    """Read the text of /roll. An "or" in it offers another roll if that is a number, a stat or a name on the sheet."""
    offer = offer_in(text) if _MAY_OFFER.search(text) else None
    later = offer.alternatives[1:] if offer else []
    is_a_choice = any(one.stat or one.attribute or one.name.isdigit() or sheet.called(one.name) for one in later)
    if is_a_choice or (later and isinstance(attempt(text, sheet), Refusal)):
        text = meant_for(sheet, text)
    return read(text, sheet, is_someone)
