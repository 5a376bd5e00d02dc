"""This module works out what the text of /roll means.

It is split as a GM's text is. But the roller may be giving a level of their own, which a GM's text would not do.
"""

from collections.abc import Sequence

from rules.base import Refusal
from rules.rolls import checks
from rules.rolls.alternatives import Alternative, Offer
from rules.rolls.grammar import BARE_DIFFICULTY, UP_TO_DIFFICULTY, has_dc
from rules.rolls.meaning import chosen, has_a_figure, is_known, offer_to
from rules.rolls.parsing import Unknown, attempt
from rules.rolls.request import Skill, Stat
from rules.rolls.rollables import Rollables


def _is_a_choice(sheet: Rollables, offer: Offer) -> bool:
    """Return whether an "or" in the text of /roll offers another roll, and so is no part of a label."""
    first, *later = offer.alternatives
    if not offer.has_several_names:
        return False
    wants_another = bool(first.stat and first.difficulty) or first.is_a_default
    return (
        wants_another
        or any(is_known(sheet, one) for one in later)
        or isinstance(attempt(offer.whole.typed, sheet), Refusal)
    )


def _is_in_doubt(sheet: Rollables, rival: str | None, whole: Alternative) -> bool:
    """Return whether a character could roll a text in both ways. Against a difficulty, an arcanist rolls any name."""
    if rival is None or (whole.difficulty and sheet.character.only_arcanist):
        return True
    return bool(checks.stat_named(rival) or sheet.called(rival))


def _is_a_check(sheet: Rollables, one: Alternative) -> bool:
    """Return whether one roll is plainly an arcanotech check, which everyone makes in their own system."""
    character = sheet.character
    if character.only_arcanist:
        # Their Intelligence stands for IQ, unless a level is typed, as in "IQ 12".
        is_iq = one.attribute == "IQ" and not BARE_DIFFICULTY.match(one.typed, len(one.name))
        return bool(one.difficulty or one.skills or is_iq)
    if any(name in character.skills for skill in one.skills for name in sheet.called(skill)):
        return not sheet.called(one.name)
    if not has_dc(one.typed):
        # With no number, a check such as "Jet de Perception" is one that GURPS would not know as typed.
        return not one.difficulty and has_a_figure(sheet, one) and isinstance(attempt(one.typed, sheet), Unknown)
    # With a plus, it is on 1d20 for anyone.
    is_theirs = one.stat or checks.skill_among(one.name, sheet) or not isinstance(attempt(one.name, sheet), Unknown)
    return "+" not in one.name and bool(is_theirs)


def _in_own_system(sheet: Rollables, alternatives: Sequence[Alternative], *, are_checks: bool) -> str:
    """Return what a character would roll in an ask. Since nobody else rolls it, an advantage on 3d is not dropped."""
    edged = [one._replace(modifiers=one.modifiers + one.edge, edge="") for one in alternatives]
    return chosen(sheet, edged, among_arcanists=are_checks)


def _require_a_clear_number(sheet: Rollables, offer: Offer) -> None:
    """Refuse a number that could be the roller's GURPS level or the difficulty of a check, as in "CON vs 15"."""
    one = offer.whole
    is_worded_as_a_check = one.skills or (one.stat and offer.aside) or UP_TO_DIFFICULTY.match(one.typed)
    if not (one.difficulty and is_worded_as_a_check and has_a_figure(sheet, one)) or "+" in one.name:
        return
    request = attempt(one.typed, sheet)
    if isinstance(request, Stat):
        is_unclear = isinstance(attempt(_in_own_system(sheet, [one], are_checks=True), sheet), Skill)
    else:
        is_unclear = isinstance(request, Skill) and not request.from_sheet
    if is_unclear:
        raise Refusal(
            "I cannot tell whether {number} is a level or a difficulty. For 3d against it, type {number} {name}. "
            "To roll from the sheet, type {name} DC {number}.",
            number=one.difficulty,
            name=one.name + one.modifiers,
        )


def _one_roll(sheet: Rollables, offer: Offer) -> str:
    """Return the roll that an offer means, without what stands before and after it."""
    whole = offer.whole
    if _is_a_choice(sheet, offer):
        return _in_own_system(sheet, offer.alternatives, are_checks=False)
    if not _is_a_check(sheet, whole):
        _require_a_clear_number(sheet, offer)
        if len(whole.skills) < 2:
            return whole.typed
    return _in_own_system(sheet, whole.for_each_skill(), are_checks=True)


def meant_by_roller(sheet: Rollables, text: str) -> str:
    """Return the one plain roll that a character's text means. Unless it is a choice or a check, that is as typed."""
    offer = offer_to(sheet, text)
    if offer is None:
        return text
    if offer.doubt is None:
        return offer.around(_one_roll(sheet, offer))
    if _is_in_doubt(sheet, offer.doubt.rival, offer.whole):
        raise offer.doubt.refusal
    return text
