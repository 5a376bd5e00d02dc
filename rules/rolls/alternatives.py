"""This module splits a text such as "Explosifs ou Dextérité 15 : poser la charge" into the rolls that it offers.

How a text is split does not depend on anyone's sheet.
"""

import re
from typing import NamedTuple

from rules.base import Refusal
from rules.figures.attributes import attribute_name
from rules.figures.stats import Stat, stat_called
from rules.notation.parsing import Reader, dice_in, pattern, spelled
from rules.rolls import checks
from rules.rolls.grammar import (
    BARE_DIFFICULTY,
    BRACKETED_SHIFT,
    COMMENT,
    DIFFICULTY,
    EDGE,
    SHIFT,
    TIMES,
    ambiguous,
    is_plain,
    stray,
    subject_of,
)
from rules.rolls.rollables import base_called
from rules.text import fold

MAX_ALTERNATIVES = 6

_OR = pattern(r",?\ (?:or|ou)\ (?![^(]*\))")
_COMMA = pattern(r",\ (?![^(]*\))")
_COLON = pattern(r"(?:\ |(?<=[0-9])):\ (?=[^\W\d_])")
_NUMBER = pattern(r"\ (?P<number>[0-9]+)")


class Alternative(NamedTuple):
    """An Alternative is one of the rolls that a text offers."""

    typed: str
    name: str
    modifiers: str
    """This is whatever stands between the name and any difficulty."""
    difficulty: str = ""
    """This is its own difficulty or else another alternative's, with any advantage that follows the number."""
    words: str = ""
    """This is whatever follows the difficulty."""

    @property
    def stat(self) -> Stat | None:
        """Return the stat that it names, alone or with a skill. "Per" is the GURPS attribute.

        Only a difficulty shows that loose words, such as "Intelligence Analysis", are not the name of one skill.
        """
        parts = re.split("[+()/ ]" if self.difficulty else "[+()]", self.name)
        return next((stat for part in parts if fold(part) != "per" and (stat := stat_called(part))), None)

    @property
    def attribute(self) -> str | None:
        """Return the GURPS figure that it names, if that is no stat too."""
        return None if self.stat else base_called(self.name) or attribute_name(self.name)

    def rolled(self, name: str, *, on_d20: bool) -> str:
        """Return the text that rolls `name` with these modifiers. Only 1d20 takes the difficulty."""
        if shift := SHIFT.search(self.words):
            raise ambiguous(shift[0])
        if not is_plain(self.words):
            raise stray(self.words)
        versus = f" vs {self.difficulty}" if on_d20 and self.difficulty else ""
        label = f" # {self.words.strip(' ,:')}" if self.words else ""
        return f"{name}{self.modifiers}{versus}{label}"


class Offer(NamedTuple):
    """An Offer holds the alternatives of a text, and what stands before and after them all."""

    times: str
    alternatives: list[Alternative]
    label: str

    def around(self, text: str) -> str:
        """Return the whole roll for the text of one alternative."""
        return f"{self.times}{text} # {self.label}" if self.label else self.times + text


def _alternative(typed: str) -> Alternative:
    """Read one alternative. A number straight after its name is a difficulty, unless that is a GURPS attribute's."""
    subject = subject_of(typed)
    rest = typed[len(subject) :]
    one = Alternative(typed, subject if attribute_name(subject) else checks.bare(subject), rest)
    is_bare = BARE_DIFFICULTY.match(typed, len(subject)) and not one.attribute
    found = _NUMBER.match(rest) if is_bare else DIFFICULTY.search(rest)
    if found is None:
        return one
    edge = EDGE.match(rest, found.end())
    end = (edge or found).end()
    return one._replace(modifiers=rest[: found.start()], difficulty=rest[found.start("number") : end], words=rest[end:])


def _is_only_a_word(before: str, after: str) -> bool:
    """Return whether an "or" between these is part of a reason or a label, as in "Per -2 fog or rain"."""
    rest = EDGE.sub("", before.removeprefix(subject_of(before)))
    following = _alternative(_OR.split(after)[0])
    return bool(rest) and not rest[-1].isdigit() and not (following.stat or following.attribute)


def _split(text: str) -> list[str]:
    """Split the text at each "or" that offers another roll, and at the commas in a list of names before one."""
    pieces, start = [], 0
    for found in _OR.finditer(text):
        piece = text[start : found.start()]
        if not _is_only_a_word(piece, text[found.end() :]):
            name = subject_of(piece)
            *listed, last = _COMMA.split(name)
            pieces += [*listed, last + piece[len(name) :]]
            start = found.end()
    return [*pieces, text[start:]]


def _without_label(text: str) -> tuple[str, str]:
    """Split the text before its label, which follows # or !, or else is plain words after a colon."""
    text, *comment = COMMENT.split(text, maxsplit=1)
    colon = _COLON.search(text)
    if colon and is_plain(text[colon.end() :]):
        return text[: colon.start()], " ".join((text[colon.end() :], *comment))
    return text, "".join(comment)


def offer_in(text: str) -> Offer | None:
    """Return the rolls that a text offers, or None if it begins with dice, which are the same for everyone."""
    text = BRACKETED_SHIFT.sub(r" \g<shift>", spelled(text))
    times = found[0] if (found := TIMES.match(text)) else ""
    body, label = _without_label(text.removeprefix(times))
    if not body or dice_in(Reader(body).terms()):
        return None
    alternatives = list(map(_alternative, _split(body)))
    if len(alternatives) > MAX_ALTERNATIVES:
        raise Refusal("A roll can offer at most {most} alternatives. Name fewer.", most=MAX_ALTERNATIVES)
    giver = next((one for one in alternatives if one.difficulty), alternatives[0])
    shared = [
        one if one.difficulty else one._replace(difficulty=giver.difficulty, words=giver.words) for one in alternatives
    ]
    return Offer(times, shared, label)
