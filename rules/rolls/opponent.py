"""This module finds the figure on an opponent's sheet that a name means. It refuses nothing, so it tells nothing."""

from collections.abc import Iterator
from dataclasses import replace

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS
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

_BETWEEN_NAMES = pattern(r"(?: \ ?[:+&/]\ ? | \ (?:and|et|with|avec)\ ) (?![^(]*\))")
_OWNER_OR_BASE = pattern(r"^(?:\w+['’]s|\w+-based)\ ")
_PARTS_OF_A_WEAPON = pattern(r"\b(?:parry|block|damage)\b")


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


def _as_a_check(own: Skill | Stat, name: str, sheet: Rollables) -> list[str]:
    """Return what a name that holds a stat may mean: that stat plus a skill, or else the skill, or else the stat."""
    first, *rest = _BETWEEN_NAMES.split(name)
    head, inside = checks.bracketed(first)
    is_arcanist = sheet.character.only_arcanist
    first_word, _, others = first.partition(" ")
    if inside and checks.stat_for(head):
        pieces = [head, *inside, *rest]
    elif is_arcanist and checks.stat_for(first_word) and (skill := checks.skill_among(others, sheet)):
        pieces = [first_word, skill]
    else:
        pieces = [first, *rest]
    stat = next(filter(None, map(checks.stat_for, pieces)), None)
    if stat is None:
        return []
    skills = [piece for piece in pieces if sheet.called(piece) and not checks.stat_for(piece)]
    sums = [f"{stat} + {skill}" for skill in skills] if _adds_up(own, name, sheet) else []
    return [*sums, *skills, stat]


def _meant_for(name: str, sheet: Rollables) -> Iterator[str]:
    """Yield any skill that a name is one letter from, or that is the name and "ing", such as Tracking for Track."""
    meant = (checks.slip_for(name, sheet.bonuses), sheet.exactly(f"{name}ing"))
    return filter(None, meant)


def _without_prose(name: str, sheet: Rollables) -> Iterator[str]:
    """Yield a name without the words around it, as in "the guard's Per" and "Hearing at -2". Capitals show which."""
    words = _OWNER_OR_BASE.sub("", name).split()
    capitals = [place for place, one in enumerate(words) if one.lstrip("(")[:1].isupper()]
    if capitals and not _PARTS_OF_A_WEAPON.search(name):
        shorter = " ".join(words[capitals[0] : capitals[-1] + 1]).rstrip(",:")
        # One more word may be a speciality, and "Guns rifle" is not Guns (Pistol).
        is_half_a_name = sheet.called(shorter) and not (sheet.exactly(shorter) or checks.stat_for(shorter))
        if not (is_half_a_name and len(words) - capitals[-1] == 2 and words[-1] != "at"):
            yield shorter
    # What follows a colon or a bracket is a label, if what comes before is a whole name.
    if before := sheet.exactly(name.replace("(", ":").partition(":")[0].strip()):
        yield before
    # In "Per Alert" the rest is a label too. A longer first word may begin a skill, such as Force Sword.
    if base := match(name.split()[0].rstrip(",:"), BASES):
        yield base


def _readings(own: Skill | Stat, typed: str, sheet: Rollables) -> Iterator[str]:
    """Yield the names that the words of `against` may mean, likeliest first."""
    name = checks.bare(typed) or typed
    # Read whole, "Charisma: Persuasion" and "Charisma with Persuasion" would lose the skill in a label.
    may_lose_a_skill = ":" in name or (checks.stat_for(name.partition(" with ")[0]) and " with " in name)
    yield from (whole for whole in (typed, name) if sheet.called(whole) or not may_lose_a_skill)
    yield from _as_a_check(own, name, sheet)
    yield from _meant_for(name, sheet)
    yield from _without_prose(name, sheet)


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
