"""This module works out what the text of /roll means.

It is split as a GM's text is. But the roller may be giving a level of their own, which a GM's text would not do.
"""

from rules.base import Refusal
from rules.language import tr
from rules.rolls.alternatives import Alternative, Offer
from rules.rolls.grammar import UP_TO_DIFFICULTY
from rules.rolls.meaning import chosen, has_a_figure, is_known, offer_to
from rules.rolls.parsing import attempt
from rules.rolls.request import Skill
from rules.rolls.rollables import Rollables


def _is_a_choice(sheet: Rollables, offer: Offer) -> bool:
    """Return whether an "or" in the text of /roll offers another roll, and so is no part of a label."""
    first, *later = offer.alternatives
    if not later or offer.whole.skills:
        return False
    is_check = bool(first.stat and first.difficulty)
    return (
        is_check or any(is_known(sheet, one) for one in later) or isinstance(attempt(offer.whole.typed, sheet), Refusal)
    )


def _is_a_check(sheet: Rollables, one: Alternative) -> bool:
    """Return whether one roll in /roll is an arcanotech check, to be made in the roller's own system.

    For someone who plays GURPS, a number may instead be their own level. Where it could be either, it is refused.
    """
    character = sheet.character
    if character.only_arcanist:
        return bool(one.difficulty or one.skills)
    if any(name in character.skills for skill in one.skills for name in sheet.called(skill)):
        return not sheet.called(one.name)
    worded = UP_TO_DIFFICULTY.match(one.typed)
    if not (one.difficulty and (worded or one.skills) and has_a_figure(sheet, one)):
        return False
    if worded and worded["d20"]:
        # With a plus, it is a check on 1d20 for anyone.
        return "+" not in one.name
    request = attempt(one.typed, sheet)
    if isinstance(request, Skill) and not request.from_sheet:
        raise Refusal(
            "I cannot tell whether {number} is a level or a difficulty.",
            tr(
                "For 3d against it, type {number} {name}. To roll from the sheet, type {name} DC {number}.",
                number=one.difficulty,
                name=one.name,
            ),
            number=one.difficulty,
        )
    return len(one.skills) > 1


def _is_in_doubt(sheet: Rollables, rival: Alternative | None, whole: Alternative) -> bool:
    """Return whether a character could roll a text in both ways. Against a difficulty, an arcanist rolls any name."""
    if rival is None or (whole.difficulty and sheet.character.only_arcanist):
        return True
    return has_a_figure(sheet, rival)


def meant_by_roller(sheet: Rollables, text: str) -> str:
    """Return the one plain roll that a character's text means. Unless it is a choice or a check, that is as typed."""
    offer = offer_to(sheet, text)
    if offer is None:
        return text
    if offer.doubt:
        if _is_in_doubt(sheet, offer.doubt.rival, offer.whole):
            raise offer.doubt.refusal
        return text
    is_a_choice = _is_a_choice(sheet, offer)
    if not (is_a_choice or _is_a_check(sheet, offer.whole)):
        return offer.around(offer.whole.typed)
    # Nobody else makes this roll, so an advantage is kept for 3d too, and is then refused.
    own = [
        one._replace(modifiers=one.modifiers + one.edge, edge="")
        for one in (offer.alternatives if is_a_choice else offer.whole.for_each_skill())
    ]
    return offer.around(chosen(sheet, own, among_arcanists=not is_a_choice))
