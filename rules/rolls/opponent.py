"""This module finds the figure on an opponent's sheet that a name means. It refuses nothing, so it tells nothing."""

from collections.abc import Iterator
from dataclasses import replace

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS, Character
from rules.dice import total_of, word
from rules.figures.attributes import ATTRIBUTES, attribute_name
from rules.figures.stats import stat_called
from rules.notation.parsing import pattern
from rules.rolls import checks
from rules.rolls.parsing import Unclear, read
from rules.rolls.request import Dice, Skill, Stat
from rules.rolls.rollables import BASES, Rollables, base_called
from rules.text import match

ORDINARY = 10
"""This level stands in for whatever an opponent's sheet lacks."""
SKILL_WITH_AN_ATTRIBUTE = pattern(
    r"""force\ (?:sword|saber|sabre|whip|shield|dome|wall) | intelligence\ analysis | precision\ aiming
    | mental\ strength | (?:night|dark|keen)\ (?:vision|hearing)"""
)
"""These GURPS skills and spells have an attribute's name in their own, and do not mean that attribute."""

_BETWEEN_NAMES = pattern(r"(?: \ ?[:+&/]\ ? | \ (?:and|et|with|avec)\ ) (?![^(]*\))")
_BEFORE_A_NAME = pattern(
    r"^(?: (?:the\ )?\w+['’]s | his | her | its | their | the | passive | l[ae] | s[ao]n? | \w+-based )\ "
)
_AFTER_A_NAME = pattern(r"\ (?:at|of|to|for|on|in|à|du|de|des|pour)\b")
"""These two find words that are no part of a name, as in "the guard's Per" and "Perception du garde"."""


def as_read(text: str, sheet: Rollables) -> list[Skill | Stat]:
    """Return every skill or stat that the text could mean on the opponent's sheet, including a saved roll."""
    try:
        request = read(text, sheet)
    except Unclear as unclear:
        return [found for choice in unclear.choices.values() for found in as_read(choice, sheet)]
    except Refusal:
        return []
    found = request.as_stat() if isinstance(request, Dice) else request
    return [found] if isinstance(found, Skill | Stat) else []


def _adds_up(own: Skill | Stat, name: str, sheet: Rollables) -> bool:
    """Return whether the opponent adds a stat and a skill. One who plays GURPS does so only on 1d20, with a plus."""
    return sheet.character.only_arcanist or (isinstance(own, Stat) and "+" in name)


def _with_less_prose(typed: str) -> list[str]:
    """Return the text, and then the same with more and more of the words around its name left out."""
    whole = checks.bare(typed) or typed
    name = _BEFORE_A_NAME.sub("", whole)
    beginnings = [name[: found.start()] for found in _AFTER_A_NAME.finditer(name)]
    return list(dict.fromkeys((whole, name, *reversed(beginnings))))


def _as_a_check(own: Skill | Stat, name: str, sheet: Rollables) -> list[str]:
    """Return what a name that holds a stat may mean: that stat plus a skill, or else the skill, or else the stat."""
    first, *rest = _BETWEEN_NAMES.split(name)
    head, inside = checks.bracketed(first)
    is_arcanist = sheet.character.only_arcanist
    first_word, _, others = first.partition(" ")
    if inside and checks.stat_for(head):
        pieces = [head, *checks.with_halves(inside), *rest]
    elif is_arcanist and checks.stat_for(first_word) and "(" not in first:
        pieces = [first_word, checks.skill_among(others, sheet) or others, *rest]
    elif checks.stat_for(first_word) and "(" not in first and not SKILL_WITH_AN_ATTRIBUTE.match(first):
        pieces = [first_word, others, *rest]
    else:
        pieces = [first, *rest]
    stat = next(filter(None, map(checks.stat_for, pieces)), None)
    if stat is None:
        return []
    others_named = (name for piece in pieces if not checks.stat_for(piece) for name in _with_less_prose(piece))
    skills = [name for name in others_named if sheet.called(name)]
    sums = [f"{stat} + {skill}" for skill in skills] if _adds_up(own, name, sheet) else []
    return [*sums, *skills, stat]


def _before_a_label(name: str, sheet: Rollables) -> Iterator[str]:
    """Yield the beginning of a name, if the rest is plainly a label."""
    before, _, after = (part.strip(" )") for part in name.replace("(", ":").partition(":"))
    # "Parry (Knife)" is that weapon's Parry. Only a whole name takes a label, as "Guns: Rifle" is not Guns (Pistol).
    if after and sheet.called(f"{after} {before}"):
        yield f"{after} {before}"
    if sheet.exactly(before):
        yield before
    # In "Per alert" the rest is a label. A longer first word may begin a skill, such as Force Sword.
    if base := match(name.split()[0].rstrip(",:"), BASES):
        yield base


def _readings(own: Skill | Stat, typed: str, sheet: Rollables) -> Iterator[str]:
    """Yield the names that the words of `against` may mean, likeliest first."""
    if sheet.called(typed):
        yield typed
    names = _with_less_prose(typed)
    for name in names:
        # Read whole, "Charisma: Persuasion" and "Charisma with Persuasion" would lose the skill in a label.
        first, joined, _ = name.partition(" with ")
        if sheet.called(name) or not (":" in name or (joined and checks.stat_for(first))):
            yield name
        yield from _as_a_check(own, name, sheet)
    for name in names:
        # A slip cannot be refused, since that would say what is on the sheet.
        yield from filter(None, (checks.slip_for(name, sheet.bonuses), sheet.exactly(f"{name}ing")))
        yield from _before_a_label(name, sheet)


def _named(own: Skill | Stat, name: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for one name, or None if nothing on their sheet can stand for it."""
    character = sheet.character
    stat = checks.stat_for(name) if character.only_arcanist else stat_called(name)
    if stat and character.arcanist and (isinstance(own, Stat) or character.only_arcanist):
        return sheet.modified(sheet.stat(stat))
    base = base_called(name) or (SAVE_STAND_INS.get(stat) if stat and not character.arcanist else None)
    if base in character.scores:
        return sheet.modified(Skill(parts=((base, character.scores[base]),), tests=base))
    # A saved roll of theirs adds whatever it says.
    may_add = _adds_up(own, name, sheet) or sheet.called(name)
    if found := [one for one in as_read(name, sheet) if may_add or not (isinstance(one, Stat) and one.adds)]:
        return max(found, key=lambda one: total_of(one.parts))
    if stat:
        return sheet.modified(sheet.stat(stat))
    if isinstance(own, Stat) and name == own.tests and character.only_arcanist:
        return sheet.modified(sheet.check(None, name))
    attribute = base or match(attribute_name(name) or "", ATTRIBUTES)
    return Skill(parts=((attribute, ORDINARY),)) if attribute else None


def in_system_of(own: Skill | Stat, figure: Skill | Stat, sheet: Rollables) -> Skill | Stat:
    """Return an opponent's figure as it counts in the caller's system. On 3d, a skill's bonus alone is added to 10."""
    begins_with_a_skill = any(name in sheet.bonuses for name, _ in figure.parts[:1])
    if isinstance(own, Skill) and isinstance(figure, Stat) and begins_with_a_skill:
        return replace(figure, parts=((word("level"), ORDINARY), *figure.parts))
    return figure


def figure_of(own: Skill | Stat, typed: str, sheet: Rollables) -> Skill | Stat | None:
    """Return what the opponent rolls for the likeliest reading of a name that they have, if they have any."""
    figure = next(filter(None, (_named(own, name, sheet) for name in _readings(own, typed, sheet))), None)
    return figure and in_system_of(own, figure, sheet)


def is_anyones(name: str) -> bool:
    """Return whether a name means a figure that even an opponent with a blank sheet can roll."""
    blank = Rollables(Character(key="c0", owner=0, name="Blank"))
    return figure_of(Skill(parts=()), name, blank) is not None
