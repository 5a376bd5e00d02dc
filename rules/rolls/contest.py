"""This module works out what the other side rolls in a Quick Contest or an opposed check."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS, STAT_FOR
from rules.dice import Part, total_of, word
from rules.figures.attributes import ATTRIBUTES, attribute_name
from rules.figures.stats import stat_called
from rules.language import tr
from rules.notation.parsing import beginnings, pattern, spelled
from rules.rolls import checks
from rules.rolls.alternatives import Offer, offer_in
from rules.rolls.grammar import split_name
from rules.rolls.meaning import chosen, cuts_a_name
from rules.rolls.parsing import Unclear, Unknown, followed_by, read
from rules.rolls.request import Dice, Reacting, Request, Skill, Stat
from rules.rolls.rollables import BASES, Rollables, base_called
from rules.text import match

ORDINARY = 10
"""This level stands in for whatever an opponent's sheet lacks."""

_BETWEEN_NAMES = pattern(r"\ ?[:+&/()]\ ? | \ (?:and|et|with|avec)\ ")
_AROUND_A_NAME = pattern(r"^\w+['’]s\  | \ (?:at|of|à|du|de|des)(?:\ .*|$)")
"""This finds words that are no part of a name, as in "Guard's Per", "Perception du garde" and "Hearing at -2"."""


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
    if offer and offer.doubt and offer.doubt.rival is None:
        raise offer.doubt.refusal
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


def _adds_up(own: Skill | Stat, name: str, sheet: Rollables) -> bool:
    """Return whether the opponent adds a stat and a skill. One who plays GURPS does so only on 1d20, with a plus."""
    return sheet.character.only_arcanist or (isinstance(own, Stat) and "+" in name)


def _as_a_check(own: Skill | Stat, name: str, sheet: Rollables) -> list[str]:
    """Return what a name that holds a stat may mean: that stat plus a skill, or else the skill, or else the stat."""
    is_arcanist = sheet.character.only_arcanist
    pieces = [piece for piece in _BETWEEN_NAMES.split(name) if piece]
    if is_arcanist and len(pieces) == 1:
        pieces = name.split(maxsplit=1)
    # In GURPS, "Shield (Force)" is one skill, and "Will (Intimidation)" is Will.
    for piece in pieces if is_arcanist or "+" in name else pieces[:1]:
        stat = checks.stat_named(piece) or (STAT_FOR.get(base_called(piece) or "") if is_arcanist else None)
        if stat:
            skills = [other for other in pieces if other != piece]
            sums = [f"{stat} + {skill}" for skill in skills] if _adds_up(own, name, sheet) else []
            return [*sums, *skills, stat]
    return []


def _readings(own: Skill | Stat, typed: str, sheet: Rollables) -> Iterator[str]:
    """Yield the names that the words of `against` may mean, likeliest first."""
    name = checks.bare(typed) or typed
    yield from (whole for whole in (typed, name) if ":" not in whole or sheet.called(whole))
    yield from _as_a_check(own, name, sheet)
    # A slip cannot be refused, since that would say what is on the sheet.
    yield checks.slip_for(name, sheet.bonuses) or ""
    yield _AROUND_A_NAME.sub("", name)
    # "Survival: finding water" has a label, but "Guns: Rifle" and "Guns (Rifle)" are not Guns (Pistol).
    first, _, label = name.replace("(", ":").partition(":")
    if sheet.exactly(first.strip()) or (":" in name and label.islower() and len(label.split()) > 1):
        yield first.strip()
    # In "Per alert" the rest is a label. A longer first word may begin a skill, such as Force Sword.
    yield match(name.split()[0].rstrip(",:"), BASES) or ""


def _named(own: Skill | Stat, name: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for one name, or None if nothing on their sheet can stand for it."""
    stat, character = stat_called(name), sheet.character
    if stat and character.arcanist and (isinstance(own, Stat) or character.only_arcanist):
        return sheet.modified(sheet.stat(stat))
    base = base_called(name) or (SAVE_STAND_INS.get(stat) if stat and not character.arcanist else None)
    if base in character.scores:
        return sheet.modified(Skill(parts=((base, character.scores[base]),), tests=base))
    # A saved roll of theirs adds whatever it says.
    may_add = _adds_up(own, name, sheet) or sheet.called(name)
    if found := [one for one in _as_read(name, sheet) if may_add or not (isinstance(one, Stat) and one.adds)]:
        return max(found, key=lambda one: total_of(one.parts))
    if stat:
        return sheet.modified(sheet.stat(stat))
    if isinstance(own, Stat) and name == own.tests and character.only_arcanist:
        return sheet.modified(sheet.check(None, name))
    attribute = base or match(attribute_name(name) or "", ATTRIBUTES)
    return Skill(parts=((attribute, ORDINARY),)) if attribute else None


def _in_system_of(own: Skill | Stat, figure: Skill | Stat, sheet: Rollables) -> Skill | Stat:
    """Return an opponent's figure as it counts in the caller's system. On 3d, a skill's bonus alone is added to 10."""
    begins_with_a_skill = any(name in sheet.bonuses for name, _ in figure.parts[:1])
    if isinstance(own, Skill) and isinstance(figure, Stat) and begins_with_a_skill:
        return replace(figure, parts=((word("level"), ORDINARY), *figure.parts))
    return figure


def _figure(own: Skill | Stat, typed: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for the likeliest reading of a name that they have, if they have any."""
    figure = next(filter(None, (_named(own, name, sheet) for name in _readings(own, typed, sheet) if name)), None)
    return figure and _in_system_of(own, figure, sheet)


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
    """Return the first of several names that the opponent has, or an arcanist's best. A level is the last resort."""
    names = [one for one in offer.alternatives if not one.name.isdigit()]
    sides = [_one_side(own, one.with_edge, sheet) for one in names]
    levels = [_one_side(own, one.with_edge, sheet) for one in offer.alternatives if one.name.isdigit()]
    had = [one for one in sides if not one.lacking]
    side = (had or levels or sides)[0]
    if had and sheet.character.only_arcanist:
        with suppress(Refusal):
            # As in an ask, an arcanist adds a skill of theirs to the stat of its default.
            if best := _as_read(chosen(sheet, names, among_arcanists=True), sheet):
                side = Side(_with_words(own, _in_system_of(own, best[0], sheet), ""))
    # A level that a GM types is a secret, so it stays out of the label.
    label = " ".join(filter(None, (tr(" or ").join(one.name for one in names), offer.aside, offer.label)))
    return Side(replace(side.request, label=label), side.lacking)


def _of_one(own: Skill | Stat, offer: Offer, sheet: Rollables) -> Side:
    """Return the opponent's side from one name. Any words after a colon go with it, since they may be a skill."""
    if offer.whole.is_a_default:
        return _one_side(own, offer.around(offer.whole.typed), sheet)
    name, words = split_name(offer.whole.typed)
    aside = f": {offer.aside}" if offer.aside else ""
    return _one_side(own, offer._replace(aside="").around(name + aside + words), sheet)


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
    side = _of_several(own, offer, sheet) if len(offer.alternatives) > 1 else _of_one(own, offer, sheet)
    if cuts_a_name(sheet, typed, offer):
        with suppress(Refusal):
            return Side(replace(_one_side(own, typed, sheet).request, label=side.request.label))
    return side
