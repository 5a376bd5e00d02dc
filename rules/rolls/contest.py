"""This module works out what the other side rolls in a Quick Contest or an opposed check."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules.base import Refusal
from rules.dice import Part, total_of, word
from rules.figures.attributes import ATTRIBUTES, attribute_name
from rules.figures.stats import stat_called
from rules.language import tr
from rules.notation.parsing import beginnings, pattern, spelled
from rules.rolls import checks
from rules.rolls.alternatives import Offer, offer_in
from rules.rolls.grammar import split_name, subject_of
from rules.rolls.meaning import has_a_figure, meant_for
from rules.rolls.parsing import Unclear, Unknown, followed_by, read
from rules.rolls.request import Dice, Reacting, Request, Skill, Stat
from rules.rolls.rollables import BASES, Rollables, base_called
from rules.text import match

ORDINARY = 10
"""This level stands in for whatever an opponent's sheet lacks."""

_AND = pattern(r"\ (?:and|et)\ ")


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


def at_level(own: Skill | Stat, typed: str) -> Side | None:
    """Return the opponent's side from a typed level, or None if the text is a name to be found on their sheet."""
    offer = offer_in(typed)
    if offer and len(offer.alternatives) > 1 and offer.alternatives[-1].name.isdigit():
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
        raise Refusal(
            "For against, give the opponent's level, such as 12, or a skill of theirs. {typed} is neither.", typed=typed
        )
    if isinstance(other, Stat):
        return Side(other)
    (_, level), *modifiers = other.parts
    return Side(_like(own, other.label, ((word("level"), level), *modifiers), from_sheet=False))


def _as_read(text: str, sheet: Rollables) -> list[Skill | Stat]:
    """Return every skill or stat that the text could mean on the opponent's sheet, including a saved roll."""
    try:
        request = read(text, sheet)
    except Unclear as unclear:
        return [found for choice in unclear.choices.values() for found in _as_read(choice, sheet)]
    except Refusal:
        return []
    found = request.as_stat() if isinstance(request, Dice) else request
    return [found] if isinstance(found, Skill | Stat) else []


def _as_asked(name: str, sheet: Rollables) -> str:
    """Return what an ask would have the opponent roll for a name, or the name itself if they have no figure for it."""
    with suppress(Refusal):
        check = _AND.sub(" + ", name)
        offer = offer_in(check)
        if offer and has_a_figure(sheet, offer.whole):
            return meant_for(sheet, check, among_arcanists=True)
    return name


def _names_within(name: str, sheet: Rollables) -> list[str]:
    """Return the other names that words which are not on the sheet may mean, likeliest first."""
    head, colon, tail = name.partition(":")
    if colon and "(" not in name:
        return [f"{head.strip()} ({tail.strip()})"]
    # "Observation (the gate)" is Observation, but "Guns (Rifle)" is not Guns (Pistol).
    first, inside = checks.bracketed(name)
    if inside and sheet.exactly(first):
        return [first]
    # In "Observation at -2", the name ends before the last word.
    if (subject := subject_of(f"{name} ").strip()) not in ("", name):
        return [subject]
    # In "Per alert" the rest is a label. A longer first word may begin a skill, such as Force Sword.
    first = name.split()[0].rstrip(",:")
    return [first] if first != name and match(first, BASES) else []


def _figure(own: Skill | Stat, name: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for this name, or None if nothing on their sheet can stand for it."""
    stat, base, character = stat_called(name), base_called(name), sheet.character
    if stat and character.arcanist and (isinstance(own, Stat) or character.only_arcanist):
        return sheet.modified(sheet.stat(stat))
    if base in character.scores:
        return sheet.modified(Skill(parts=((base, character.scores[base]),), tests=base))
    found = _as_read(_as_asked(name, sheet), sheet)
    if isinstance(own, Skill) and not character.only_arcanist:
        # A stat and a GURPS skill do not add up to a level.
        found = [one for one in found if not (isinstance(one, Stat) and one.adds and one.parts[-1][1])]
    if found:
        return max(found, key=lambda one: total_of(one.parts))
    if stat:
        return sheet.modified(sheet.stat(stat))
    if isinstance(own, Stat) and name == own.tests and character.only_arcanist:
        return sheet.modified(sheet.check(None, name))
    if attribute := base or match(attribute_name(name) or "", ATTRIBUTES):
        return Skill(parts=((attribute, ORDINARY),))
    return next(filter(None, (_figure(own, part, sheet) for part in _names_within(name, sheet))), None)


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
        if figure := _figure(own, meant, sheet):
            with suppress(Refusal):
                return Side(replace(_with_words(own, figure, typed[len(meant) :]), label=ordinary.label))
    return Side(ordinary, name)


def _of_several(own: Skill | Stat, offer: Offer, sheet: Rollables) -> Side:
    """Return the first of several names that the opponent has or, on 1d20, the best. A level is the last resort."""
    names = [one for one in offer.alternatives if not one.name.isdigit()]
    sides = [_one_side(own, one.with_edge, sheet) for one in names]
    levels = [_one_side(own, one.with_edge, sheet) for one in offer.alternatives if one.name.isdigit()]
    if len(offer.whole.name) > len(offer.alternatives[0].name) and sheet.exactly(offer.whole.name):
        # The "or" is in a name of theirs.
        with suppress(Refusal):
            sides = [_one_side(own, offer.whole.typed, sheet)]
    had = [one for one in sides if not one.lacking] or levels[:1] or sides[:1]
    side = max(had, key=lambda one: total_of(one.request.parts)) if isinstance(own, Stat) else had[0]
    # A level that a GM types is a secret, so it stays out of the label.
    label = " ".join(filter(None, (tr(" or ").join(one.name for one in names), offer.aside, offer.label)))
    return Side(replace(side.request, label=label), side.lacking)


def on_sheet(own: Skill | Stat, typed: str, sheet: Rollables) -> Side:
    """Return the opponent's side from a name to be found on their sheet.

    The refusals and the label are the same whatever the sheet holds, so that they tell nothing of an NPC.
    """
    offer = None if typed == own.tests else offer_in(typed)
    if offer is None:
        return _one_side(own, spelled(typed), sheet)
    if offer.doubt:
        raise offer.doubt.refusal
    if len(offer.alternatives) > 1:
        return _of_several(own, offer, sheet)
    # Straight after a name, the words after a colon may be the rest of that name, and only the sheet can tell.
    may_be_a_name = offer.aside and offer.whole.typed == subject_of(offer.whole.typed)
    return _one_side(own, spelled(typed) if may_be_a_name else offer.around(offer.whole.typed), sheet)
