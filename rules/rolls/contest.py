"""This module works out what the other side rolls in a Quick Contest or an opposed check."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules.base import Refusal
from rules.dice import Part, total_of, word
from rules.figures.attributes import SENSES, attribute_name
from rules.language import tr
from rules.notation.parsing import beginnings, pattern, spelled
from rules.rolls import checks
from rules.rolls.alternatives import Alternative, Offer, offer_in
from rules.rolls.grammar import split_name, unclear_label
from rules.rolls.meaning import chosen, cuts_a_name, defaults_last
from rules.rolls.opponent import ORDINARY, SKILL_WITH_AN_ATTRIBUTE, as_read, figure_of, in_system_of, is_anyones
from rules.rolls.parsing import Unknown, followed_by, read
from rules.rolls.request import Dice, Reacting, Request, Skill, Stat
from rules.rolls.rollables import Rollables, base_called

_DEFAULT = pattern(r"\ ?-\ ?[3-7]\ +\(?[^\W\d]")
"""After an attribute, this may be a default for a skill, as in "DX-5 Tracking"."""
_LEVEL_IN_BRACKETS = pattern(r"(\w+)\ ?\([0-9]+\)")


class Side(NamedTuple):
    """A Side is what the opponent in a contest rolls."""

    request: Skill | Stat
    lacking: str = ""
    """This names the skill that was asked for, if their sheet does not have it."""


def as_contender(request: Request) -> Skill | Stat:
    """Return the caller's roll as a skill or a stat, and refuse one that cannot be used in a contest."""
    contender = request.as_stat() if isinstance(request, Dice) else request
    if contender is None or isinstance(contender, Reacting):
        raise Refusal("A contest needs a skill, a stat or a level on your side too, such as Stealth, 12 or 1d20+4.")
    if isinstance(contender, Stat) and contender.difficulty is not None:
        raise Refusal("A check has a difficulty or an opponent, not both. Leave one out.")
    return contender


def _like(own: Skill | Stat, label: str, parts: tuple[Part, ...], *, from_sheet: bool) -> Skill | Stat:
    """Return a roll of the same kind as the caller's, since their system settles it whoever the opponent is."""
    return type(own)(label=label, parts=parts, from_sheet=from_sheet)


def _no_level(typed: str) -> Refusal:
    return Refusal(
        "For against, give the opponent's level, such as 12, or a skill of theirs. {typed} is neither.", typed=typed
    )


def mirrored(own: Skill | Stat, what: str) -> str:
    """Return what an opponent rolls if `against` is not given, or "" if the caller's roll does not say.

    It goes by what the caller typed, since the skill or default that they came to roll depends on their own sheet.
    """
    offer = offer_in(what)
    if offer is None:
        return own.tests
    one = offer.whole
    if offer.has_several_names or (base_called(one.name) and _DEFAULT.match(f"{one.modifiers} {offer.aside}")):
        return ""
    # The request's own name does not show the stat or attribute that a skill was typed with.
    return one.name if "(" in one.name or "-based " in one.name else own.tests


def at_level(own: Skill | Stat, typed: str) -> Side | None:
    """Return the opponent's side from a typed level, or None if the text is a name to be found on their sheet."""
    offer = offer_in(typed)
    if (found := _LEVEL_IN_BRACKETS.match(typed)) and (checks.stat_named(found[1]) or base_called(found[1])):
        raise _no_level(typed)
    if offer and offer.doubt and offer.doubt.rival is None:
        raise offer.doubt.refusal
    if offer and len(offer.alternatives) > 1 and any(one.name.isdigit() for one in offer.alternatives):
        # In "Observation or 12", the level is only for an opponent who lacks the skill.
        return None
    try:
        given = read(typed)
    except Unknown:
        return None
    other = given.as_stat() if isinstance(given, Dice) and isinstance(own, Stat) else given
    if (
        other is None
        or isinstance(other, Dice | Reacting)
        or other.times > 1
        or getattr(other, "difficulty", None) is not None
    ):
        raise _no_level(typed)
    if isinstance(other, Stat):
        return Side(other)
    (_, level), *modifiers = other.parts
    return Side(_like(own, other.label, ((word("level"), level), *modifiers), from_sheet=False))


def _with_words(own: Skill | Stat, figure: Skill | Stat, words: str) -> Skill | Stat:
    """Return the opponent's figure with the modifiers and labels that were typed after its name."""
    side = followed_by(_like(own, figure.label, figure.parts, from_sheet=True), words)
    if isinstance(side, Dice | Reacting) or getattr(side, "difficulty", None) is not None:
        raise Refusal("An opponent rolls against you, not against a difficulty. Leave it out of against.")
    if isinstance(side, Stat) and isinstance(figure, Stat) and not side.edge:
        return replace(side, edge=figure.edge)
    return side


def _one_side(own: Skill | Stat, typed: str, sheet: Rollables) -> Side:
    """Return the opponent's side from one name, with its modifiers and labels."""
    name, words = split_name(typed)
    if not name:
        raise Refusal("For against, give the opponent's level, such as 12, or a skill of theirs, such as Per.")
    ordinary = _with_words(own, Skill(label=name, parts=((name, ORDINARY),)), words)
    # A name may hold what looks like a modifier, as AK-47 does.
    longer = (one for one in beginnings(typed) if len(one) > len(name) and sheet.exactly(one))
    for meant in (*longer, name):
        if figure := figure_of(own, meant, sheet):
            with suppress(Refusal):
                return Side(replace(_with_words(own, figure, typed[len(meant) :]), label=ordinary.label))
    return Side(ordinary, name)


def _has_the_skill(one: Alternative, sheet: Rollables) -> bool:
    """Return whether an alternative is a stat with a skill of theirs in brackets."""
    stat, skills = checks.bracketed(one.name)
    return bool(checks.stat_for(stat)) and any(map(sheet.called, skills))


def _of_several(own: Skill | Stat, offer: Offer, sheet: Rollables) -> Side:
    """Return the first of several names that the opponent has, or else any level that was typed.

    An arcanist takes their best check, and anyone takes their best of several skills in a stat's brackets.
    """
    names = [one for one in defaults_last(offer.alternatives) if not one.name.isdigit()]
    sides = [_one_side(own, one.with_edge, sheet) for one in names]
    levels = [_one_side(own, one.with_edge, sheet) for one in offer.alternatives if one.name.isdigit()]
    had = [one for one in sides if not one.lacking]
    side = (had or levels or sides)[0]
    skilled = [each for one, each in zip(names, sides, strict=True) if _has_the_skill(one, sheet)]
    if skilled and all(checks.bracketed(one.name)[1] for one in names):
        side = max(skilled, key=lambda one: total_of(one.request.parts))
    if had and sheet.character.only_arcanist:
        with suppress(Refusal):
            # As in an ask, an arcanist adds a skill of theirs to the stat of its default.
            if best := as_read(chosen(sheet, names, among_arcanists=True), sheet):
                side = Side(_with_words(own, in_system_of(own, best[0], sheet), ""))
    # A level that a GM types is a secret, so it stays out of the label.
    name = offer.whole.name if offer.whole.skills else tr(" or ").join(one.name for one in names)
    label = " ".join(filter(None, (name, offer.aside, offer.label)))
    return Side(replace(side.request, label=label), side.lacking)


def _of_one(own: Skill | Stat, offer: Offer, sheet: Rollables) -> Side:
    """Return the opponent's side from one name. Any words after a colon go with it, since they may be a skill."""
    if offer.whole.is_a_default:
        return _one_side(own, offer.around(offer.whole.typed), sheet)
    name, words = split_name(offer.whole.typed)
    aside = f": {offer.aside}" if offer.aside else ""
    return _one_side(own, offer._replace(aside="").around(name + aside + words), sheet)


def _has_a_loose_attribute(name: str) -> bool:
    """Return whether a name has an attribute among words that would leave it unread, as "guard Per" has."""
    words = re.findall(r"\b\w{3,}\b(?!-based)", SKILL_WITH_AN_ATTRIBUTE.sub("", name.partition("(")[0]))
    has_an_attribute = any(checks.stat_for(one) or attribute_name(one) in SENSES for one in words)
    return has_an_attribute and not is_anyones(name)


def _require_one_figure(one: Alternative) -> None:
    """Refuse a name that could mean two figures, or whose attribute or bracketed skill would go unread."""
    figures = [name.strip() for name in one.name.split("/")]
    if len(figures) > 1 and all(checks.stat_named(name) or base_called(name) for name in figures):
        raise Refusal("{typed} could be {names}. Say which.", typed=one.name, names=tr(" or ").join(figures))
    if one.stat and "(" in one.modifiers:
        raise unclear_label(one.modifiers[one.modifiers.index("(") :])
    if _has_a_loose_attribute(one.name):
        raise _no_level(one.name)


def on_sheet(own: Skill | Stat, typed: str, sheet: Rollables, *, is_listed: bool = False) -> Side:
    """Return the opponent's side from a name to be found on their sheet.

    The refusals and the label are the same whatever the sheet holds, so that they tell nothing of an NPC.
    `is_listed` says that the text is a name on the sheet, and that the caller may know so.
    """
    typed = spelled(typed)
    # What the caller rolled is one name, whatever it looks like.
    offer = None if is_listed or typed == own.tests else offer_in(typed)
    # A name such as "Lore: Flux" may have a modifier after it.
    if offer is None or (offer.doubt and offer.doubt.rival and ":" in typed):
        return _one_side(own, typed, sheet)
    if offer.doubt:
        raise offer.doubt.refusal
    for one in offer.alternatives:
        _require_one_figure(one)
    side = _of_several(own, offer, sheet) if len(offer.alternatives) > 1 else _of_one(own, offer, sheet)
    if cuts_a_name(sheet, typed, offer):
        with suppress(Refusal):
            return Side(replace(_one_side(own, typed, sheet).request, label=side.request.label))
    return side
