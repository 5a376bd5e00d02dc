"""This module splits a text such as "Explosifs ou Dextérité 15 : poser la charge" into the rolls that it offers.

How a text is split does not depend on anyone's sheet.
"""

import re
from typing import NamedTuple

from rules.base import Refusal
from rules.figures.attributes import attribute_name
from rules.figures.stats import Stat, stat_called
from rules.notation.parsing import Reader, dice_in, pattern, spelled
from rules.rolls import asides, checks
from rules.rolls.grammar import (
    ANY_OR,
    BARE_DIFFICULTY,
    COMMENT,
    DIFFICULTY,
    EDGE,
    NO_EDGE,
    SHIFT,
    SHIFT_IN_BRACKETS,
    TIMES,
    UP_TO_DIFFICULTY,
    VERSUS,
    Doubt,
    ambiguous,
    is_plain,
    stray,
    subject_of,
    unbracketed,
    unclear_label,
)
from rules.rolls.rollables import base_called
from rules.text import fold, shortened

MAX_ALTERNATIVES = 6

_OR = pattern(r",?\ (?:or|ou)\ (?![^(]*\))")
_COMMA = pattern(r",\ (?![^(]*\))")
_SHIFT_WORD = r"(?:bonus|malus|penalty|p[eé]nalit[eé]|plus|minus|moins)"
_WORDED_SHIFT = pattern(
    rf"\b{_SHIFT_WORD}\ (?:(?:de|of)\ )?[0-9]+ | (?<=\ )(?<![+-]\ )[0-9]+\ (?:de\ )?{_SHIFT_WORD}\b"
)
_NUMBER_IN_BRACKETS = pattern(r"\( [^\W\d][^()]* \ (?:dc|dd)?[0-9]+ (?:\ [^()]*)? \)")
_BEST_OF = pattern(
    r"^(?:the\ |le\ )?(?:higher|highest|better|best|meilleur)\ (?:of|de|entre)\b | \bwhichever\b"
    r"| (?:\(|,\ |\bthe\ )(?:higher|highest|better|best)(?=\)|$|\ of\b|\ one\b)"
)
"""Such a word asks for the best of several rolls, where a GURPS character would roll the first."""
_QUANTITY = pattern(
    r"""(?<=[^\W\d]\ ) [0-9]+\ (?:feet|ft|yards?|yds?|m|m[eè]tres?|meters?|minutes?|hours?|heures?|turns?|tours?)\b
    | \b(?:every|behind|devant|derri[eè]re|pendant|les)\ [0-9]+"""
)
"""This finds a number that counts something, as in "Climbing 30 feet", and so is no level or difficulty."""
_SENSE_AFTER_A_MODIFIER = pattern(r"per\ ?[+-]\ ?[0-9]+\ \([^()]+\)")
"""In "Per-2 (Hearing)", the sense would be only the modifier's reason."""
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
        """Return the stat that it names, alone or with a skill. "Per" is a stat only in "Per (Hearing)".

        Only a difficulty shows that "Intelligence Analysis" or "Shield (Force)" is not the name of one skill.
        """
        parts = self.name.partition("(")[0].split("+")
        is_per_with_a_skill = "(" in self.name and not self.difficulty
        named = [checks.stat_named(part) for part in parts if fold(part) != "per" or is_per_with_a_skill]
        among = checks.stats_among(self.name) if self.difficulty and fold(self.name) != "per" else []
        return next(filter(None, (*named, *among)), None)

    @property
    def attribute(self) -> str | None:
        """Return the GURPS figure that it names, if that is no stat too."""
        return None if self.stat else base_called(self.name) or attribute_name(self.name)

    @property
    def skills(self) -> list[str]:
        """Return what stands in brackets after its stat, as in "Charisme (Persuasion ou Intimidation)"."""
        first, skills = checks.bracketed(self.name)
        return checks.with_halves(skills) if self.stat and checks.stat_named(first) else []

    @property
    def is_a_default(self) -> bool:
        """Return whether it is a GURPS attribute with a penalty, such as "DX-5"."""
        return bool(self.attribute) and self.modifiers.lstrip().startswith("-")

    @property
    def unintroduced(self) -> str:
        """Return it as typed, but without words such as "Jet de" around its name."""
        return self.name + self.typed[len(subject_of(self.typed)) :]

    @property
    def with_edge(self) -> str:
        """Return it as typed, with any advantage that it shares with another alternative."""
        return self.typed if self.edge in self.typed else self.typed + self.edge

    def for_each_skill(self) -> list["Alternative"]:
        """Return it once for each name that its brackets offer, as "Survival (Desert or Arctic)" does."""
        first, offered = checks.bracketed(self.name)
        offered = self.skills or (offered if ANY_OR.search(self.name) else [])
        if len(offered) < 2:
            return [self]
        names = (f"{first} ({one})" for one in offered)
        return [self._replace(name=name, typed=self.typed.replace(self.name, name, 1)) for name in names]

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
    whole: Alternative
    """This is the text as one roll, with any "or" in it taken for a word."""
    aside: str
    """This is a label that follows a colon."""
    label: str
    """This is a label that follows # or !."""
    doubt: Doubt | None

    @property
    def has_several_names(self) -> bool:
        """Return whether it offers several rolls, other than by several skills in one stat's brackets."""
        return len(self.alternatives) not in (1, len(self.whole.skills))

    def around(self, text: str) -> str:
        """Return the whole roll for the text of one alternative."""
        label = " ".join(filter(None, (self.aside, self.label)))
        if not label:
            return self.times + text
        return f"{self.times}{text} {label}" if " # " in text else f"{self.times}{text} # {label}"


def _alternative(typed: str) -> Alternative:
    """Read one alternative. A number straight after its name is a difficulty, unless that is a GURPS attribute's."""
    subject = subject_of(typed)
    rest = typed[len(subject) :]
    edge = found[0] if (found := EDGE.search(rest)) and not NO_EDGE.search(rest) else ""
    if edge:
        # In "vs 15 adv+1" the +1 must not join the difficulty.
        rest = re.sub(f"{re.escape(edge)}([+-])?", lambda found: f" {found[1]}" if found[1] else "", rest, count=1)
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


def _sharing_a_stat(alternatives: list[Alternative]) -> list[Alternative]:
    """Add the first alternative's stat to each lone skill after it, as "Charisme + Bluff ou Persuasion" means."""
    first, *later = alternatives
    stat, plus, _ = first.name.partition("+")
    if not (plus and checks.stat_named(stat)):
        return alternatives
    shared = [first]
    for one in later:
        is_a_lone_skill = one.name[:1].isalpha() and not (one.stat or one.attribute)
        shared.append(_alternative(f"{stat}+ {one.typed}") if is_a_lone_skill else one)
    return shared


def _split(text: str) -> tuple[list[Alternative], Doubt | None]:
    """Split the text at each "or" that offers another roll, and at the commas in a list of names before one.

    In a reason or a label, as in "Per -2 fog or rain", it is only a word unless a whole roll such as "DX-5" follows.
    A lone stat there could be either, as could a name with a modifier after a reason. That is a doubt.
    """
    pieces, start, doubt = [], 0, None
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
            refusal = Refusal(
                "I cannot tell whether {name} is another roll or part of a reason.",
                "Leave the reason out, as in `Climbing -2 or Jumping -2`, or write it another way.",
                name=after.name,
            )
            # Only lower-case words between modifiers that have reasons, as in "-2 fog or rain -1 far", may be no name.
            may_be_words = after.name.islower() and not is_figure and _ends_in_words(after)
            doubt = Doubt(refusal, after.name if may_be_words else None)
    alternatives = _sharing_a_stat([_alternative(piece) for piece in (*pieces, text[start:])])
    return [each for one in alternatives for each in one.for_each_skill()], doubt


def _shared(alternatives: list[Alternative]) -> list[Alternative]:
    """Give each alternative the first difficulty and the first edge among them, if it has none of its own."""
    giver = next((one for one in alternatives if one.difficulty), alternatives[0])
    edge = next((one.edge for one in alternatives if one.edge), "")
    edged = (one._replace(edge=one.edge or edge) for one in alternatives)
    return [one if one.difficulty else one._replace(difficulty=giver.difficulty, words=giver.words) for one in edged]


def _other_doubt(text: str, alternatives: list[Alternative]) -> Doubt | None:
    """Return a doubt if a number or a choice may not be what it would be read as.

    Brackets around a modifier could hold a skill too. No difficulty is given by "malus 2" or "or fall 3 yards", and
    one in brackets would cut the name before it.
    """
    if found := SHIFT_IN_BRACKETS.search(text) or _WORDED_SHIFT.search(text):
        return Doubt(
            Refusal(
                "I cannot tell what {typed} modifies.",
                "Put each modifier after the name, outside any brackets, as in `Stealth -2 dark +1 shoes`.",
                typed=shortened(found[0].strip(), 40),
            )
        )
    first, *later = alternatives
    if later and (found := _BEST_OF.search(text)):
        return Doubt(
            Refusal(
                "I cannot do {typed}: with or, a GURPS character rolls the first name that they have.",
                "Name only the rolls, in the order that you want.",
                typed=found[0],
            )
        )
    if found := _QUANTITY.search(text) or _SENSE_AFTER_A_MODIFIER.match(text):
        return Doubt(unclear_label(found[0]))
    for one in later:
        has_a_bare_number = one.difficulty and not (one.stat or UP_TO_DIFFICULTY.match(one.typed))
        is_a_second_difficulty = first.difficulty and one.name[:1].isdigit()
        if is_a_second_difficulty or (has_a_bare_number and (one.words or first.attribute)):
            return Doubt(unclear_label(one.typed))
    if _NUMBER_IN_BRACKETS.search(text):
        return Doubt(
            Refusal(
                "I cannot tell what the number inside brackets should do.",
                "Put a difficulty outside them, and a label after #, as in `Dexterity (Stealth) DC 15 # the tower`.",
            )
        )
    return None


def offer_in(text: str) -> Offer | None:
    """Return the rolls that a text offers, or None if it begins with dice or vs, and so is the same for everyone."""
    text = unbracketed(spelled(text))
    times = found[0] if (found := TIMES.match(text)) else ""
    text, *label = COMMENT.split(text.removeprefix(times), maxsplit=1)
    body, aside, colon_doubt = asides.split(text)
    body = checks.in_usual_form(body)
    if not body or VERSUS.match(body) or dice_in(Reader(body).terms()):
        return None
    alternatives, or_doubt = _split(body)
    if len(alternatives) > MAX_ALTERNATIVES:
        raise Refusal("A roll can offer at most {most} alternatives. Name fewer.", most=MAX_ALTERNATIVES)
    whole = alternatives[0] if len(alternatives) == 1 else _alternative(body)
    doubt = colon_doubt or or_doubt or _other_doubt(body, alternatives)
    return Offer(times, _shared(alternatives), whole, aside, "".join(label), doubt)
