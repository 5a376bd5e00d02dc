"""This module picks out what a spell or a weapon does from the way that people write it.

What cannot be read stays as text.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from bot.files.formats.upload import clipped
from bot.files.formats.values import TURN_SECONDS, is_blank, seconds_in, turns
from rules.base import Refusal
from rules.effects.amounts import amount_in, dice_of
from rules.notation.damage import DAMAGE_TYPES
from rules.text import PHRASE_LENGTH, PROSE_LENGTH, fold, shortened, tidy_prose

_DICE = r"\d{0,4}d\d{1,5}"
_WORD = r"[a-z']+"
# A word may name each part, as in "2d6 feu + 1d4 électricité". A dash after a word is punctuation.
_SUM = re.compile(rf"(?<![\w.,])(?:\d+ ?\+ ?)?{_DICE}(?:(?: {_WORD} ?\+ ?{_DICE}| ?[+-] ?(?:{_DICE}|\d+))\b)*\b")
_PER_TURN = r" ?(?:(?:a chaque|par|per|each|every) |/ ?)(?:tour|turn|round)\b"
_EACH_TURN = re.compile(rf"(?: {_WORD}){{0,3}}?{_PER_TURN}")
_ENDS_PER_TURN = re.compile(rf"{_PER_TURN}$")
_UNFINISHED = re.compile(r" ?[+*x×/] ?\d| ?[+*×]|[.,]\d")
NOTHING = ("", "aucune", "none")
"""A field with one of these values says nothing."""


def _as_text(written: str) -> str:
    return "" if is_blank(written) else clipped(written.strip(), PHRASE_LENGTH)


class Dealt(NamedTuple):
    """Dealt holds damage as dice or as text, and whether it is dealt on every turn."""

    damage: str
    per_turn: bool = False


def _in_notation(text: str) -> Dealt | None:
    """Return damage that is wholly dice notation with a GURPS type or "per turn", as in "3d(2) imp", or else None."""
    figure = _ENDS_PER_TURN.sub("", text)
    per_turn = figure != text
    read = dice_of(figure)
    if read is None or not (read.type or per_turn):
        return None
    dice = re.sub(r" ?([+-]) ?", r"\1", amount_in(figure))
    if figure.startswith("+"):
        dice = f"+{dice}"
    gap = "" if read.suffix.startswith("(") else " "
    return Dealt(f"{dice}{gap}{read.suffix}".rstrip(), per_turn=per_turn)


def _names_a_gurps_type(text: str) -> bool:
    return any(word in DAMAGE_TYPES for word in re.findall(_WORD, text))


def damage(written: str, in_prose: bool = False) -> Dealt:
    """Return the dice in some text, written as "2d6+3" or "+2d6", or else the text itself.

    Unless it is `in_prose`, the dice are taken only if at most one other word, such as "fire", follows them. That
    word is dropped, unless it is a GURPS type. No word is a type in prose, where "cor" or "fatigue" is only French.
    """
    written = _as_text(written)
    text = fold(written)
    if not in_prose:
        if dealt := _in_notation(text):
            return dealt
        if _names_a_gurps_type(text):
            # Taking the dice alone would make them meet a resistance in place of DR, and nobody would be told.
            return Dealt(written)
    if not (found := _SUM.search(text)):
        return Dealt(written)
    before, after = text[: found.start()].strip(), text[found.end() :]
    if each_turn := _EACH_TURN.match(after):
        after = after[each_turn.end() :]
    elif _UNFINISHED.match(after):
        return Dealt(written)
    stands_alone = before in ("", "+") and re.fullmatch("( [a-z]+)?", after)
    if before.endswith(("-", "*", "×")) or not (in_prose or stands_alone):
        return Dealt(written)
    dice = re.sub(rf" {_WORD}(?= ?\+)| ", "", found[0])
    if before.endswith("+"):
        dice = f"+{dice}"
    return Dealt(dice, per_turn=bool(each_turn))


def area(written: str) -> str:
    """Return the damage in a cell for an area, or else the text itself. An area's damage is never dealt each turn."""
    dealt = damage(written)
    return _as_text(written) if dealt.per_turn else dealt.damage


def duration(written: str) -> str:
    """Return a duration in turns, as a number or as dice, or else the text itself."""
    written = _as_text(written)
    text = re.sub(r" ?\(.*\)$", "", fold(written))
    if found := _SUM.match(text):
        dice, unit = found[0].replace(" ", ""), text[found.end() :].strip()
        return dice if not unit or seconds_in(unit) == TURN_SECONDS else written
    try:
        number = turns(text, "")
    except Refusal:
        return written
    return written if number is None or number < 0 else str(number or "")


def plain(value: Any) -> str:
    """Return a value from YAML as text, with its lists and fields written out."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {plain(inner)}".replace("_", " ") for key, inner in value.items())
    if isinstance(value, list):
        return "; ".join(map(plain, value))
    return value or ""


def described(lines: Iterable[str], facts: Iterable[tuple[Any, Any]] = ()) -> str:
    """Return a description made of these lines, and then a line for each of an entry's fields that says anything."""
    texts = ((str(key).replace("_", " ").capitalize(), plain(value)) for key, value in facts)
    lines = [*lines, *(f"{key}: {text}" for key, text in texts if text not in NOTHING)]
    return shortened(tidy_prose("\n".join(dict.fromkeys(filter(None, lines)))[: 2 * PROSE_LENGTH]), PROSE_LENGTH)
