"""This module works out what one character rolls for a text that offers several rolls, or suits both systems."""

import re
from collections.abc import Sequence

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS, STAT_FOR
from rules.dice import total_of
from rules.language import tr
from rules.notation.parsing import beginnings, pattern, spelled
from rules.rolls import checks
from rules.rolls.alternatives import Alternative, Offer, offer_in
from rules.rolls.grammar import has_dc, is_plain, stray, subject_of, unclear_label
from rules.rolls.parsing import MissingSkill, Unclear, Unknown, attempt
from rules.rolls.request import Request, Skill, Stat
from rules.rolls.rollables import Rollables
from rules.text import fold, one_slip_from

_SHORTEST_SLIP = 5
"""This is lower than for a check, since no stat is among the names that are compared."""
_AROUND_A_NAME = pattern(r"^[\ ,(]+(?:(?:with|using|avec|for|pour|in|en)\ )? | \)$")


def has_verdict(request: Request) -> bool:
    """Return whether a roll is sure to succeed or fail."""
    return isinstance(request, Skill) or (isinstance(request, Stat) and request.difficulty is not None)


def _first_known(sheet: Rollables, texts: Sequence[str]) -> str:
    """Return the first text whose name the character has or, if they have none, the first of all."""
    return next((text for text in texts if not isinstance(attempt(text, sheet), Unknown)), texts[0])


def _odds(text: str, sheet: Rollables) -> tuple[int, int]:
    """Return a rank that is higher for a better roll. A roll on 3d outranks a check, and a fault outranks both.

    So a fault is chosen and then refused, and never passed over.
    """
    request = attempt(text, sheet)
    if isinstance(request, Stat):
        return 1, total_of(request.parts) - (request.difficulty or 0)
    if isinstance(request, Skill):
        return 2, total_of(request.parts)
    return (0 if isinstance(request, Unknown) else 3), 0


def _likeliest(sheet: Rollables, texts: Sequence[str]) -> str:
    return max(texts, key=lambda text: _odds(text, sheet))


def has_a_figure(sheet: Rollables, one: Alternative) -> bool:
    """Return whether an alternative names a stat, which everyone can roll, or something on the sheet."""
    return bool(one.stat or sheet.called(one.name))


def is_known(sheet: Rollables, one: Alternative) -> bool:
    """Return whether the character has a figure for an alternative, or it is a number or an attribute."""
    return bool(one.attribute or one.name.isdigit()) or has_a_figure(sheet, one)


def _as_typed(sheet: Rollables, one: Alternative) -> str:
    """Return an alternative as it was typed, but for words such as "Jet de" that would hide a name on the sheet."""
    return one.unintroduced if sheet.called(one.name) else one.typed


def _as_check(sheet: Rollables, one: Alternative, default_stat: str | None) -> str:
    """Return an alternative as an arcanist's check. A skill that they have is added to the stat of its default."""
    name = one.name
    if one.attribute:
        name = STAT_FOR.get(one.attribute, name)
    elif default_stat and any(skill in sheet.bonuses for skill in sheet.called(name)):
        name = f"{default_stat} + {name}"
    elif not one.difficulty and isinstance(attempt(name, sheet), MissingSkill):
        name = f"{name} check"
    return one.rolled(name, on_d20=True)


def _for_arcanist(sheet: Rollables, alternatives: Sequence[Alternative]) -> str:
    """Return the check that an arcanist is likeliest to make or, if there is none, the first roll that they have."""
    # After the first, a name that they lack may be only words, as in "Climbing -4 or fall".
    offered = [alternatives[0], *(one for one in alternatives[1:] if is_known(sheet, one))]
    if any(one.stat for one in offered):
        # Any attribute beside a stat is there for those who play GURPS.
        offered = [one for one in offered if not one.attribute]
    default_stat = next(filter(None, (STAT_FOR.get(one.attribute or "") for one in offered)), None)
    texts = [_as_check(sheet, one, default_stat) for one in offered if one.name[:1].isalpha()]
    if on_d20 := [text for text in texts if not isinstance(attempt(text, sheet), Skill | Unknown)]:
        return _likeliest(sheet, on_d20)
    return _first_known(sheet, [_as_typed(sheet, one) for one in offered])


def _in_gurps(sheet: Rollables, one: Alternative) -> str:
    """Return what someone who plays GURPS rolls for a check.

    That is 3d against its skill if they have it, or else against the attribute for its stat, or else the check itself.
    """
    character = sheet.character
    if isinstance(attempt(one.name, sheet), Skill | Unclear):
        return one.rolled(one.name, on_d20=False)
    checks.require_one_stat(checks.stats_among(one.name))
    skill = checks.skill_in(re.sub("[+()]", " ", one.name).strip(), sheet)
    if not is_plain(skill):
        raise stray(skill)
    if isinstance(attempt(skill, sheet), Skill):
        return one.rolled(skill, on_d20=False)
    attribute = SAVE_STAND_INS.get(one.stat or "")
    if attribute and attribute in character.scores and not character.arcanist:
        return one.rolled(attribute, on_d20=False)
    check = one.rolled(" + ".join(filter(None, (one.stat, skill))) or one.name, on_d20=True)
    return check if one.stat or isinstance(attempt(check, sheet), Stat) else one.rolled(one.name, on_d20=False)


def _is_nearly(typed: str, skill: str) -> bool:
    """Return whether a name is a skill's cut short, as "Climb" is, or with more around it, as "Climbing (rope)" is.

    One more word with a capital names another skill, such as Broadsword Art.
    """
    short, whole = fold(typed).removesuffix(")"), fold(skill)
    if whole.startswith(short):
        return not whole.removeprefix(short).startswith(" ")
    if short.startswith(f"{whole} "):
        return not typed[len(skill) + 1 :][:1].isupper()
    return f" {whole} " in f" {short} "


def _require_no_near_miss(sheet: Rollables, alternatives: Sequence[Alternative]) -> None:
    """Refuse a name that is nearly a skill of theirs, if a default would be rolled in that skill's place."""
    offered = {name for one in alternatives for name in sheet.called(one.name)}
    skills = [skill for skill in sheet.character.skills if skill not in offered]
    for one in alternatives[:-1]:
        if one.stat or not isinstance(attempt(one.name, sheet), MissingSkill):
            return
        nearly = next((skill for skill in skills if _is_nearly(one.name, skill)), None)
        if meant := nearly or (len(one.name) >= _SHORTEST_SLIP and one_slip_from(one.name, skills)):
            raise Refusal(
                "{typed} is not on {character}'s sheet, so the default would be rolled. Did you mean {meant}?",
                "Correct the name, or give the default alone.",
                typed=one.name,
                character=sheet.character.name,
                meant=meant,
            )


def defaults_last(alternatives: Sequence[Alternative]) -> list[Alternative]:
    """Put the skills before a default that comes first, since "DX-5 or Climbing" would never reach Climbing."""
    if not alternatives or not alternatives[0].is_a_default:
        return list(alternatives)
    return sorted(alternatives, key=lambda one: bool(one.attribute) or one.name.isdigit())


def _for_others(sheet: Rollables, alternatives: Sequence[Alternative], *, among_arcanists: bool) -> str:
    """Return the first roll that a character has of those that name no stat, or else the likeliest of the others."""
    alternatives = defaults_last(alternatives)
    _require_no_near_miss(sheet, alternatives)
    on_stats = [_in_gurps(sheet, one) for one in alternatives if one.stat]
    are_checks = among_arcanists or bool(on_stats) or any(has_dc(one.typed) for one in alternatives)
    texts = [
        _in_gurps(sheet, one)
        if are_checks and (one.difficulty or one.edge) and one.name[:1].isalpha()
        else _as_typed(sheet, one)
        for one in alternatives
        if not one.stat
    ]
    return _first_known(sheet, [*texts, _likeliest(sheet, on_stats)] if on_stats else texts)


def _may_name_the_roll(sheet: Rollables, offer: Offer) -> bool:
    """Return whether the words after a colon may say what to roll, as in "Round 3 : Stealth" and "Guns : Rifle"."""
    before, after = offer.whole, subject_of(offer.aside)
    if before.name[:1].isdigit() or before.is_a_default:
        # A level or a default, as in "DX-5 : Stealth", is labelled with its skill.
        return False
    is_half_a_name = any(fold(name).startswith(f"{fold(before.typed)} (") for name in sheet.called(before.typed))
    # Only an arcanist would add a skill to the roll. For others, "search the room" is only words.
    starts = beginnings(after) if sheet.character.arcanist or after[:1].isupper() else ()
    begins_with_a_skill = any(name in sheet.bonuses for start in starts for name in sheet.called(start))
    return is_half_a_name or begins_with_a_skill or bool(sheet.called(after) or checks.stat_named(after))


def cuts_a_name(sheet: Rollables, text: str, offer: Offer) -> bool:
    """Return whether the text begins with a name on the sheet, such as "Colt 45", that runs past where it was split."""
    # A colon splits a text, and so may a number in brackets, as in "Colt (Mk 2)".
    up_to_split = re.split(r" ?:| ?\((?=[^)]*[0-9])", subject_of(offer.alternatives[0].typed))[0]
    typed_names = (start.rstrip(" ,:") for start in beginnings(spelled(text).removeprefix(offer.times)))
    return any(sheet.called(name) for name in typed_names if len(name) > len(up_to_split))


def offer_to(sheet: Rollables, text: str) -> Offer | None:
    """Return the rolls that a text offers a character, or None if it is dice, or a name that must not be split."""
    # An arcanist's sheet lists an IQ, but their Intelligence stands for it.
    name = sheet.exactly(text)
    offer = None if name and not (name in STAT_FOR and sheet.character.only_arcanist) else offer_in(text)
    if offer is None or cuts_a_name(sheet, text, offer):
        return None
    if offer.aside and _may_name_the_roll(sheet, offer):
        raise unclear_label(offer.aside)
    return offer


def _require_no_lost_name(sheet: Rollables, one: Alternative) -> None:
    """Refuse a stat or a skill that stands where only a label can, as in "Charisme 15 (Persuasion)"."""
    is_a_check = one.stat or (one.difficulty and sheet.character.only_arcanist)
    for words in (one.words, one.modifiers if is_a_check else ""):
        checks.require_no_skill_in_brackets(words, sheet)
        name = _AROUND_A_NAME.sub("", words)
        if name and (checks.stat_for(name) or any(skill in sheet.bonuses for skill in sheet.called(name))):
            raise unclear_label(name)


def chosen(sheet: Rollables, alternatives: Sequence[Alternative], *, among_arcanists: bool) -> str:
    """Return the text of the alternative that a character rolls, in their own system."""
    for one in alternatives:
        _require_no_lost_name(sheet, one)
    if sheet.character.only_arcanist:
        return _for_arcanist(sheet, alternatives)
    return _for_others(sheet, alternatives, among_arcanists=among_arcanists)


def meant_for(sheet: Rollables, text: str, *, among_arcanists: bool = False) -> str:
    """Return what a character rolls for a GM's text or, if they can roll nothing in it, what they lack.

    `among_arcanists` says that a number after a skill is a difficulty, and so no level to roll 3d under.
    """
    offer = offer_to(sheet, text)
    if offer is None:
        return text
    if offer.doubt:
        raise offer.doubt.refusal
    return offer.around(chosen(sheet, offer.alternatives, among_arcanists=among_arcanists))


def nobody_can(example: Refusal) -> Refusal:
    """Return the refusal for a roll that everyone lacks, from the one that one of them got."""
    cause, advice = example.cause, example.advice
    if isinstance(example, MissingSkill):
        cause, advice = example.missing, tr("Check the name, or give a default, as in `Climbing or DX-5`.")
    return Refusal.worded(tr("Nobody who is asked can roll that. {cause}", cause=cause), advice)


def require_someone_has_it(sheets: Sequence[Rollables], text: str) -> None:
    """Refuse a text with no difficulty that names nothing on any of these sheets, which is as likely to be a slip."""
    offer = offer_in(text)
    if offer is None or offer.doubt:
        return
    if any(one.difficulty or is_known(sheet, one) for one in offer.alternatives for sheet in sheets):
        return
    refusals = [attempt(text, sheet) for sheet in sheets]
    if isinstance(first := refusals[0], MissingSkill) and all(isinstance(one, MissingSkill) for one in refusals):
        raise nobody_can(first)
