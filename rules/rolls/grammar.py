"""This module holds the patterns that the parts of a typed roll have, and finds where a name ends among them."""

from typing import NamedTuple

from rules.base import Refusal
from rules.notation.parsing import pattern
from rules.text import shortened

TIMES = pattern(
    r"(?P<times>[0-9]{1,7}) (?: \ ?\#\ ?(?=[0-9]*d[0-9%]|[0-9]+d) | x\ (?![0-9]+$) | (?P<bare>\ (?=[0-9]+d)) )"
)
COMMENT = pattern(r"\ ?\#\ ?|\ !\ ?(?=[^\W\d_])")
ANY_OR = pattern(r"\ (?:or|ou)\ ")
_AGAINST, _DC = r"(?:vs\.?|v\.?|versus|against|contre)", r"(?:dc|dd|difficult[yeé](?:\ de|\ of)?|diff\.?)"
VERSUS = pattern(rf"\ ?(?: (?:{_AGAINST}|{_DC})(?=[\ 0-9]) | (?P<under><=|≤) | (?P<over>>=|≥) ) (?:\ ?{_DC})? \ ?")
DIFFICULTY = pattern(rf"(?: \ (?:{_AGAINST}(?:\ {_DC})?|{_DC}) | \ ?(?:>=|≥) ) \ ?(?P<number>[0-9]+(?:[+-][0-9]+)*)")
UP_TO_DIFFICULTY = pattern(rf"(?P<label>[^\#]*?) (?: (?P<d20>\b{_DC}|>=|≥) | \b{_AGAINST} ) \ ?[0-9]")
BARE_DIFFICULTY = pattern(r"(?<=[^\W\d]|\)) \ (?=[0-9]{1,7}(?:$|[\ +-]))")
_DIFFICULTY_BEGINS = pattern(rf"\ (?:{_AGAINST}|{_DC})(?=[\ 0-9]) | \ ?(?:>=|≥)")
SHIFT = pattern(r",?\ ?(?P<sign>[+-])\ ?(?P<size>[0-9]{1,7})(?=$|[\ +,-])")
_EDGE_WORD = r"(?:(?P<better>adv|ad?vantage)|dis|disadv|d[ieé]sad?vantage)"
EDGE = pattern(rf"[,:]?\ [(\[]? (?:(?:with|w/|at|avec)\ )? {_EDGE_WORD} [)\].]? (?=$|[\ +,-])")
NO_EDGE = pattern(rf"[,:]?\ (?:no|without|sans)\ {_EDGE_WORD}\b")
JOINED_SHIFT = pattern(r"^([^\#0-9]*[^\W\d_]) (?=[+-][0-9]\b)")
_BRACKETED_SHIFT = pattern(
    rf"(?: (?<=[^\W\d_x]|\)) | (?<=dex) ) \ ?\( "
    rf"(?P<shift> [+-]\ ?[0-9]{{1,7}}(?:\ [^()0-9]+)? | {_DC}\ ?[0-9]{{1,7}} ) \) (?=$|[\ :])"
)
"""This finds a modifier or a difficulty in brackets. After an x, other than that of DEX, brackets multiply."""
SHIFT_IN_BRACKETS = pattern(r"(?<=[\w)])\ \( (?:[^()]*[\ ,])? [+-]\ ?[0-9] [^()]* \)")
"""This finds brackets that hold a modifier among other things, as in "Stealth (-2 dark, +1 shoes)"."""
LABEL_FIRST = pattern(rf"(?P<label>.*?[^\ :+-]) (?::\ ?|\ {_AGAINST}\ ?|\ ) (?=[0-9]{{1,7}}(?:$|[\ +-]))")
DIFFICULTY_FIRST = pattern(rf"(?P<difficulty>(?:{_AGAINST}(?:\ {_DC})?|{_DC})\ ?[0-9]+) \ (?=[^\W\d_])")
STORY = pattern(r"\ (?:to|for|at|on|in|into|past|through|with|while|from|over|under|around|across|up|down|pour)\ ")
"""A word such as these begins a label."""
_NOTATION = pattern(
    r"""[(\[]? (?: [-+*/]?\d(?!\d*(?:st|nd|rd|th|e|er|re|ème)\b).* | [-+*/!^%].*
    | .*[<>=≤≥+*½¼¾²³±➕✖➗].* | .*-\d.* | .*\dd\d.*
    | d[\d%].* | [dxv] | (?:k[hl]?|d[hlf]|r[roa]?|e|x|t|f|b|w|s|c[sf]|mi|ma|min|max|vs?|dc)\d.* | k[hl]? | d[hlf]
    | adv|dis|disadv|(?:d[ieé]s)?ad?vantag[eé][esd]?|highest|lowest|plus|minus|moins|times
    | reroll|explode|exploding|thr|sw ) [)\],.!]?"""
)


class Doubt(NamedTuple):
    """A Doubt is a second way to read a text."""

    refusal: Refusal
    rival: str | None = None
    """This is a name that only the second way would roll. For someone who could not roll it, there is no doubt."""


def has_dc(text: str) -> bool:
    """Return whether a number in the text follows a word such as DC, which is only ever used of 1d20."""
    found = UP_TO_DIFFICULTY.match(text)
    return bool(found and found["d20"])


def unbracketed(text: str) -> str:
    """Return the text with any modifier or difficulty taken out of its brackets. A label after # stays as it is."""
    if "(" not in text:
        return text
    end = found.start() if (found := COMMENT.search(text)) else len(text)
    return _BRACKETED_SHIFT.sub(r" \g<shift>", text[:end]) + text[end:]


def stray(rest: str) -> Refusal:
    """Return the refusal for text that has no meaning where it stands."""
    return Refusal(
        "I cannot tell what {typed} should do there, so nothing was rolled. If it is a label, "
        "put # before it, as in 2d6+1 # room 3.",
        "`/help roll` shows what I can read.",
        typed=shortened(rest.strip(), 40),
    )


def is_plain(words: str) -> bool:
    """Return whether none of the words looks like notation."""
    return not any(_NOTATION.fullmatch(word) for word in words.split())


def split_name(text: str) -> tuple[str, str]:
    """Split the text into what comes before any modifier, advantage or comment, and the rest."""
    ends = (found.start() for one in (SHIFT, EDGE, COMMENT) if (found := one.search(text)))
    end = min(ends, default=len(text))
    return text[:end], text[end:]


def subject_of(text: str) -> str:
    """Return the words that name a check, which end where anything else that a roll can hold begins."""
    ends = (found.start() for one in (BARE_DIFFICULTY, _DIFFICULTY_BEGINS, STORY) if (found := one.search(text)))
    return split_name(text[: min(ends, default=len(text))])[0]


def unclear_label(words: str) -> Refusal:
    """Return the refusal for words that may be more than a label."""
    return Refusal(
        "I cannot tell whether {typed} is a label or part of the roll.",
        "Put a label after #, and the rest in the roll itself, as in `Charisma + Persuasion -2 vs 15 # the guard`.",
        typed=shortened(words.strip(), 40),
    )


def ambiguous(modifier: str) -> Refusal:
    """Return the refusal for a modifier that follows a difficulty."""
    return Refusal(
        "I cannot tell whether {typed} moves the roll or the difficulty. Put a bonus before vs, "
        "as in 1d20+4 +2 blessed vs 15, or give the difficulty as one number.",
        typed=modifier.strip(", "),
    )


def as_difficulty(rest: str) -> str:
    """Put vs before the number that the text starts with. In "Stealth 16-2", the modifier could be meant either way."""
    if shift := SHIFT.match(rest.lstrip().lstrip("0123456789")):
        raise ambiguous(shift[0])
    return f" vs {rest.lstrip()}"
