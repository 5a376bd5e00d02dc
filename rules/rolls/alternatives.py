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
    NO_EDGE,
    SHIFT,
    TIMES,
    UP_TO_DIFFICULTY,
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
    """This is its own difficulty, or else another alternative's."""
    words: str = ""
    """This is whatever follows the difficulty."""
    edge: str = ""
    """This gives advantage or disadvantage, on whichever alternative it was typed."""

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
        """Return the text that rolls `name` with these modifiers. Only 1d20 takes the difficulty and the edge."""
        if shift := SHIFT.search(self.words):
            raise ambiguous(shift[0])
        if not is_plain(self.words):
            raise stray(self.words)
        versus = f" vs {self.difficulty}" if self.difficulty else ""
        label = f" # {self.words.strip(' ,:')}" if self.words else ""
        return f"{name}{self.modifiers}{versus + self.edge if on_d20 else ''}{label}"


class Offer(NamedTuple):
    """An Offer holds the alternatives of a text, and what stands before and after them all."""

    times: str
    alternatives: list[Alternative]
    label: str
    doubt: Refusal | None
    """If the text could have been split in another way, this says how to make it clear."""
    rival: str
    """This is the name that the doubt is about, if a modifier follows it."""

    def around(self, text: str) -> str:
        """Return the whole roll for the text of one alternative."""
        return f"{self.times}{text} # {self.label}" if self.label else self.times + text


def _alternative(typed: str) -> Alternative:
    """Read one alternative. A number straight after its name is a difficulty, unless that is a GURPS attribute's."""
    subject = subject_of(typed)
    rest = typed[len(subject) :]
    edge = found[0] if (found := EDGE.search(rest)) and not NO_EDGE.search(rest) else ""
    rest = rest.replace(edge, "", 1)
    one = Alternative(typed, subject if attribute_name(subject) else checks.bare(subject), rest, edge=edge)
    is_bare = BARE_DIFFICULTY.match(subject + rest, len(subject)) and not one.attribute
    found = _NUMBER.match(rest) if is_bare else DIFFICULTY.search(rest)
    if found is None:
        return one
    return one._replace(modifiers=rest[: found.start()], difficulty=found["number"], words=rest[found.end() :])


def _ends_in_words(one: Alternative) -> bool:
    """Return whether an alternative ends in a label or a modifier's reason."""
    end = one.words if one.difficulty else one.modifiers
    return bool(end) and not end[-1].isdigit()


def _split(text: str) -> tuple[list[Alternative], Alternative | None]:
    """Split the text at each "or" that offers another roll, and at the commas in a list of names before one.

    In a reason or a label, as in "Per -2 fog or rain", it is only a word unless a whole roll such as "DX-5" follows.
    A lone stat there could be either, as could a name with a modifier after a reason. That one is returned too.
    """
    pieces, start, unsure = [], 0, None
    for found in _OR.finditer(text):
        before, after = _alternative(text[start : found.start()]), _alternative(_OR.split(text[found.end() :])[0])
        is_modified = SHIFT.match(after.modifiers)
        is_figure = stat_called(after.name) or base_called(after.name)
        is_whole = (is_figure or after.stat) and (is_modified or after.difficulty)
        if is_whole or not _ends_in_words(before):
            name = subject_of(before.typed)
            *listed, last = _COMMA.split(name)
            pieces += [*listed, last + before.typed[len(name) :]]
            start = found.end()
        elif is_figure or (is_modified and SHIFT.search(before.modifiers)):
            unsure = after
    return list(map(_alternative, (*pieces, text[start:]))), unsure


def _without_label(text: str) -> tuple[str, str]:
    """Split the text before its label, which follows # or !, or else a colon if it holds no part of a roll."""
    text, *comment = COMMENT.split(text, maxsplit=1)
    if colon := _COLON.search(text):
        before, after = text[: colon.start()], text[colon.end() - 1 :]
        if DIFFICULTY.fullmatch(after) or EDGE.fullmatch(after):
            return before + after, "".join(comment)
        if not any(part.search(after) for part in (SHIFT, DIFFICULTY, EDGE)):
            return before, " ".join((after.strip(), *comment))
    return text, "".join(comment)


def _shared(alternatives: list[Alternative]) -> list[Alternative]:
    """Give each alternative the first difficulty and the first edge among them, if it has none of its own."""
    giver = next((one for one in alternatives if one.difficulty), alternatives[0])
    edge = next((one.edge for one in alternatives if one.edge), "")
    edged = (one._replace(edge=one.edge or edge) for one in alternatives)
    return [one if one.difficulty else one._replace(difficulty=giver.difficulty, words=giver.words) for one in edged]


def may_need_splitting(text: str) -> bool:
    """Return, quickly, whether a text could hold an alternative, a check or a colon's label. Most rolls hold none."""
    return "(" in text or ":" in text or bool(_OR.search(spelled(text)) or UP_TO_DIFFICULTY.match(text))


def has_colon_label(text: str) -> bool:
    """Return whether words follow a colon in the text, before any # or !."""
    return bool(_COLON.search(COMMENT.split(spelled(text))[0]))


def offer_in(text: str) -> Offer | None:
    """Return the rolls that a text offers, or None if it begins with dice, which are the same for everyone."""
    text = BRACKETED_SHIFT.sub(r" \g<shift>", spelled(text))
    times = found[0] if (found := TIMES.match(text)) else ""
    body, label = _without_label(text.removeprefix(times))
    if not body or dice_in(Reader(body).terms()):
        return None
    alternatives, unsure = _split(body)
    if len(alternatives) > MAX_ALTERNATIVES:
        raise Refusal("A roll can offer at most {most} alternatives. Name fewer.", most=MAX_ALTERNATIVES)
    doubt = None
    if colon := _COLON.search(body):
        doubt = stray(body[colon.end() :])
    elif unsure:
        doubt = Refusal(
            "I cannot tell whether {name} is another roll or part of a reason.",
            "Leave the reason out, as in `Climbing -2 or Jumping -2`, or write it another way.",
            name=unsure.name,
        )
    rival = unsure.name if unsure and SHIFT.match(unsure.modifiers) else ""
    return Offer(times, _shared(alternatives), label, doubt, rival)
