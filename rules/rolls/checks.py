"""This module reads the stat and the skill that a check names, as in "Charisme + Persuasion"."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from rules.base import Refusal
from rules.characters.character import SAVE_STAND_INS, STAT_FOR, Character
from rules.dice import word
from rules.figures.stats import STATS, Stat, spellings, stat_called
from rules.language import tr
from rules.notation.parsing import beginnings, pattern
from rules.rolls.grammar import DIFFICULTY, DIFFICULTY_FIRST, EDGE, STORY, VERSUS, is_plain, unclear_label
from rules.rolls.rollables import Rollables, base_called
from rules.text import fold, one_slip_from

_INTRODUCTION = pattern(
    r"""^(?:(?:jets?|tests?)\ d(?:e\ |['’]))? (?:(?:sauvegarde|jds)\ (?:de\ |d['’])?)?
    | \ (?:check|roll|test|skill|save|saving\ throw)$"""
)
_PLUS = pattern(r"\ ?\+\ ?")
_EITHER = pattern(r"\ (?:or|ou)\ |,\ ?")
_JOINING = ("&", "and", "et", "with", "avec")
_SHORTEST_SLIP = 7
"""Shorter words, such as Forge and Force, are often one letter apart."""
_LONGEST_NAME = 4
"""A skill is looked for in runs of at most this many words."""
_BRACKETED = pattern(r"(?P<first>[^()]+?) \ ?\( (?P<second>[^()]+ (?:\([^()]+\))?) \)")
_COMMAND = pattern(
    r"^(?: make\ an? | roll(?!\ with)(?:\ an?|\ for)? | comp[eé]tence | (?:fai(?:s|tes)\ )?un(?=\ jet) )\ "
)
_COMMA_BEFORE_DIFFICULTY = pattern(rf",(?={DIFFICULTY.pattern})")
_FOR = pattern(r"(?P<french>(?<=sauvegarde\ )|(?<=\bde\ )|(?<=\bjds\ ))? \bfor\b")
"""This finds the word "for", and says whether French words such as "jet de" come before it."""
_AFTER_A_STAT = pattern(r"$ | [^\ ] | \ [\W\d] | \ (?:or|ou|et|and|check|roll|test|save|saving)\b")
"""A stat's name can end before any of these, as well as before a difficulty, an advantage or a label."""
_IN_SQUARE_BRACKETS = pattern(r"\[([^\]0-9]+)\]")
_IN_BRACKETS = pattern(r"[(\[]([^()\[\]]+)[)\]]")


class Naming(NamedTuple):
    """A Naming is the stat and the skill of a check."""

    stat: Stat
    skill: str


def bare(words: str) -> str:
    """Return the name of a check without the words that only say it is one, such as "Jet de" or "check"."""
    return _INTRODUCTION.sub("", words)


def _force_or_word(found: re.Match[str]) -> str:
    """Return "Force" for a FOR that is short for it, and otherwise the English word as it was typed."""
    ends_a_name = any(one.match(found.string, found.end()) for one in (_AFTER_A_STAT, VERSUS, EDGE, STORY))
    first = DIFFICULTY_FIRST.match(found.string)
    is_short = found[0].isupper() and (ends_a_name or found.start() == (first.end() if first else 0))
    return "Force" if is_short or found["french"] is not None else found[0]


def in_usual_form(text: str) -> str:
    """Return a check such as "Make a DC 15 FOR save" with its name first, and with Force written out."""
    text = _FOR.sub(_force_or_word, _COMMAND.sub("", _COMMA_BEFORE_DIFFICULTY.sub("", text)))
    text = _IN_SQUARE_BRACKETS.sub(r"(\1)", text)
    first = DIFFICULTY_FIRST.match(text)
    if first and not any(words.match(text, first.end("difficulty")) for words in (EDGE, STORY)):
        return f"{text[first.end() :]} {first['difficulty']}"
    return text


def stat_named(name: str) -> Stat | None:
    """Return the stat that a check names. English speakers also call Force Strength."""
    return "force" if base_called(name) == "ST" and fold(name) != "st" else stat_called(name)


def stat_for(name: str) -> Stat | None:
    """Return the stat that a name is, or that a GURPS attribute of that name stands for."""
    return stat_named(name) or STAT_FOR.get(base_called(name) or "")


def stats_among(words: str) -> list[Stat]:
    """Return the stats that loose words name. "Per" and "con" are words too, so they count only in capitals."""
    names = re.findall(r"\w{4,}|\b(?!FOR)[A-Z]{3}\b|\b(?i:dex|int|cha)\b", words)
    return list(dict.fromkeys(filter(None, map(stat_named, names))))


def bracketed(words: str) -> tuple[str, list[str]]:
    """Split words such as "Force (Nage ou Saut)" into the first name and those in brackets, if there are any."""
    found = _BRACKETED.fullmatch(words)
    names = _EITHER.split(found["second"].strip()) if found else []
    are_names = all(name[:1].isalpha() and is_plain(name) for name in names)
    return (found["first"], names) if found and are_names else (words, [])


def with_halves(skills: list[str]) -> list[str]:
    """Return the skills and then what any slash in them parts, since it may join two or be in one, as in Axe/Mace."""
    return [*skills, *(half for skill in skills if "/" in skill for half in skill.split("/"))]


def require_one_stat(stats: list[Stat]) -> None:
    if len(stats) > 1:
        raise Refusal(
            "That names {names}, and a check adds one stat. Say which.",
            names=tr(" and ").join(str(word(stat)) for stat in stats),
        )


def _naming(names: list[str]) -> Naming | None:
    stats = list(filter(None, map(stat_named, names)))
    skills = [name for name in names if not stat_named(name)]
    require_one_stat(stats)
    if not stats:
        return None
    if len(skills) > 1:
        raise Refusal("That names {names}, and a check adds one skill. Say which.", names=tr(" and ").join(skills))
    return Naming(stats[0], skills[0])


def _brackets_make_a_check(first: str, second: str, character: Character | None, *, has_difficulty: bool) -> bool:
    """Return whether "first (second)" is a check. In GURPS, "Stealth (Per)" and "Force (sword) 14" are 3d."""
    if character is None or (base_called(second) and not character.only_arcanist):
        return False
    stat = stat_named(first)
    # A stat that no GURPS attribute stands for, such as Charisma, has no level that the number could be.
    if character.only_arcanist or (stat and (character.arcanist or stat not in SAVE_STAND_INS)):
        return True
    return has_difficulty and not base_called(first)


def stat_and_skill(words: str, character: Character | None, *, has_difficulty: bool) -> Naming | None:
    """Read a stat and a skill, in either order, with a plus between them or the second in brackets.

    Return None if the words have another form. `has_difficulty` says that a word such as vs follows them.
    """
    words = bare(words)
    names = _PLUS.split(words)
    if len(names) > 1:
        return _naming(names) if all(name[:1].isalpha() for name in names) else None
    first, others = bracketed(words)
    is_check = others and _brackets_make_a_check(first, others[0], character, has_difficulty=has_difficulty)
    return _naming([first, *others]) if is_check else None


def skill_in(words: str, sheet: Rollables) -> str:
    """Return the skill that loose words name beside any stat, as in "Charisme et Persuasion". It may be unknown."""
    others = [one for one in re.split("[ ,/]+", bare(words)) if not stat_named(one) and fold(one) not in _JOINING]
    skill = " ".join(others)
    if sheet.skill_called(skill):
        return skill
    names = (*beginnings(skill), *((*words.split(), *others) if "/" in words else ()), *_IN_BRACKETS.findall(words))
    if name := next((name for name in names if sheet.exactly(name) and sheet.skill_called(name)), None):
        return name
    if name := skill_among(skill, sheet):
        raise unclear_label(name)
    return skill


def skill_among(words: str, sheet: Rollables) -> str | None:
    """Return any run of the words that names one of a character's skills."""
    pieces = words.split()
    runs = (run for start in range(len(pieces)) for run in beginnings(" ".join(pieces[start : start + _LONGEST_NAME])))
    return next((run for run in runs if any(name in sheet.bonuses for name in sheet.called(run))), None)


def require_no_skill_in_brackets(label: str, sheet: Rollables) -> None:
    """Refuse a label that has one of a character's skills in brackets, since it was probably meant to be added."""
    for name in _IN_BRACKETS.findall(label):
        if any(skill in sheet.bonuses for skill in sheet.called(name)):
            raise unclear_label(name)


def slip_for(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a long word is one letter from, if there is one."""
    return one_slip_from(typed, names) if len(typed) >= _SHORTEST_SLIP else None


def require_no_slip(skill: str, sheet: Rollables) -> None:
    """Refuse an unknown skill that is one letter from a stat or from a skill of theirs, since it would add nothing."""
    if not skill or sheet.skill_called(skill):
        return
    stats = (spelling.title() for stat in STATS for spelling in spellings(stat))
    if meant := slip_for(skill, (*sheet.bonuses, *stats)):
        raise Refusal(
            "{typed} is not on the sheet, so it would add nothing. Did you mean {meant}?",
            "Correct it, or roll with no skill and put # before the word.",
            typed=skill,
            meant=meant,
        )
