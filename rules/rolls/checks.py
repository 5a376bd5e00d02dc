"""This module reads the stat and the skill that a check names, as in "Charisme + Persuasion"."""

from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import word
from rules.figures.stats import Stat, stat_called
from rules.language import tr
from rules.notation.parsing import pattern
from rules.rolls.rollables import base_called

_INTRODUCTION = pattern(r"^(?:jet|test)\ d(?:e\ |['’]) | \ (?:check|roll|test)$")
_PLUS = pattern(r"\ ?\+\ ?")
_BRACKETED = pattern(r"(?P<first>[^()]+?) \ ?\( (?P<second>[^()]+) \)")


class Naming(NamedTuple):
    """A Naming is the stat and the skill of a check."""

    stat: Stat
    skill: str


def bare(words: str) -> str:
    """Return the name of a check without the words that only say it is one, such as "Jet de" or "check"."""
    return _INTRODUCTION.sub("", words)


def require_one_stat(stats: list[Stat]) -> None:
    if len(stats) > 1:
        raise Refusal(
            "That names {names}, and a check adds one stat. Say which.",
            names=tr(" and ").join(str(word(stat)) for stat in stats),
        )


def _naming(names: list[str]) -> Naming | None:
    stats = list(filter(None, map(stat_called, names)))
    skills = [name for name in names if not stat_called(name)]
    require_one_stat(stats)
    if not stats:
        return None
    if len(skills) > 1:
        raise Refusal("That names {names}, and a check adds one skill. Say which.", names=tr(" and ").join(skills))
    return Naming(stats[0], skills[0])


def _is_gurps_notation(first: str, second: str, character: Character | None) -> bool:
    """Return whether "first (second)" means something in GURPS, as "Stealth (Per)" and "Perception (smell)" do."""
    if character and character.only_arcanist:
        return False
    return bool(base_called(second) or (base_called(first) and not (character and character.arcanist)))


def stat_and_skill(words: str, character: Character | None) -> Naming | None:
    """Read a stat and a skill, in either order, with a plus between them or the second in brackets.

    Return None if the words have another form.
    """
    words = bare(words)
    names = _PLUS.split(words)
    if len(names) > 1:
        return _naming(names) if all(name[:1].isalpha() for name in names) else None
    found = _BRACKETED.fullmatch(words)
    if found is None:
        return None
    first, second = found["first"], found["second"].strip()
    if not second[:1].isalpha() or _is_gurps_notation(first, second, character):
        return None
    return _naming([first, second])
