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
from rules.rolls import asides, checks
from rules.rolls.alternatives import choice_in
from rules.rolls.grammar import split_name, unbracketed
from rules.rolls.parsing import Unclear, Unknown, followed_by, read
from rules.rolls.request import Dice, Reacting, Request, Skill, Stat
from rules.rolls.rollables import BASES, Rollables, base_called
from rules.text import match

ORDINARY = 10
"""This level stands in for whatever an opponent's sheet lacks."""

_JOINED = pattern(r"(?P<first>[^:+()]+?) (?P<by>\ ?[:+]\ ?|\ (?:and|et)\ ) (?P<second>[^:+()]+)")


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
    if (choice := choice_in(typed)) and choice.alternatives[-1].name.isdigit():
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


def _names_within(name: str, sheet: Rollables) -> list[str]:
    """Return the other names that "Jet de Perception" or "Perception : Hearing" may mean, likeliest first."""
    if checks.bare(name) not in ("", name):
        return [checks.bare(name)]
    if (joined := _JOINED.fullmatch(name)) and (":" in joined["by"] or checks.stat_named(joined["first"])):
        return [f"{joined['first']} ({joined['second']})"]
    first, inside = checks.bracketed(name)
    if inside and checks.stat_named(first):
        return [*inside, first]
    # "Observation (the gate)" is Observation, but "Guns (Rifle)" is not Guns (Pistol).
    if inside and sheet.exactly(first):
        return [first]
    # In "Per alert" the rest is a label. A longer first word may begin a skill, such as Force Sword.
    first = name.split()[0].rstrip(",:")
    return [first] if first != name and match(first, BASES) else []


def _figure(own: Skill | Stat, name: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for this name, or None if nothing on their sheet can stand for it."""
    character = sheet.character
    if stat_called(name) == "constitution" and not character.arcanist:
        name = "HT"
    stat, base = stat_called(name), base_called(name)
    if stat and (isinstance(own, Stat) or character.only_arcanist):
        return sheet.modified(sheet.stat(stat))
    if base in character.scores:
        return sheet.modified(Skill(parts=((base, character.scores[base]),), tests=base))
    found = _as_read(name, sheet)
    if isinstance(own, Skill) and not character.only_arcanist:
        # A stat and a GURPS skill do not add up to a level.
        found = [one for one in found if not (isinstance(one, Stat) and one.adds and checks.stats_among(name))]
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


def _tidied(typed: str) -> str:
    """Return one roll with its modifiers out of brackets, and with # for a colon that follows them."""
    typed = unbracketed(typed)
    body, aside, _ = asides.split(typed)
    return f"{body} # {aside}" if aside and split_name(body)[1] else typed


def on_sheet(own: Skill | Stat, typed: str, sheet: Rollables) -> Side:
    """Return the opponent's side from a name to be found on their sheet.

    Of several names they roll the first that they have or, on 1d20, the best. The refusals and the label are the same
    whatever the sheet holds, so that they tell nothing of an NPC.
    """
    typed = spelled(typed)
    offer = choice_in(typed)
    if offer is None:
        return _one_side(own, _tidied(typed), sheet)
    named = [_one_side(own, one.with_edge, sheet) for one in offer.alternatives if not one.name.isdigit()]
    levels = [_one_side(own, one.with_edge, sheet) for one in offer.alternatives if one.name.isdigit()]
    # A level that a GM types is a secret, so it stays out of the label.
    names = tr(" or ").join(one.request.label for one in named)
    label = " ".join(filter(None, (names, offer.aside, offer.label)))
    if len(offer.whole.name) > len(offer.alternatives[0].name) and sheet.exactly(offer.whole.name):
        # The "or" is in a name of theirs.
        with suppress(Refusal):
            named = [_one_side(own, typed, sheet)]
    had = [one for one in named if not one.lacking] or levels[:1] or named[:1]
    side = max(had, key=lambda one: total_of(one.request.parts)) if isinstance(own, Stat) else had[0]
    return Side(replace(side.request, label=label), side.lacking)
