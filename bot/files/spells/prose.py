"""This module picks out what a spell or a weapon does from the way that people write it.

What cannot be read stays as text.
"""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from bot.files.formats.upload import clipped
from bot.files.formats.values import TURN_SECONDS, is_blank, seconds_in, turns
from rules.base import Refusal
from rules.text import PHRASE_LENGTH, PROSE_LENGTH, fold, shortened, tidy_prose

_DICE = r"\d{0,4}d\d{1,5}"
_WORD = r"[a-z']+"
# A word may name each part, as in "2d6 feu + 1d4 électricité". A dash after a word is punctuation.
_SUM = re.compile(rf"(?<![\w.,])(?:\d+ ?\+ ?)?{_DICE}(?:(?: {_WORD} ?\+ ?{_DICE}| ?[+-] ?(?:{_DICE}|\d+))\b)*\b")
_EACH_TURN = re.compile(rf"(?: {_WORD}){{0,3}}? ?(?:(?:a chaque|par|per|each|every) |/ ?)(?:tour|turn|round)\b")
_UNFINISHED = re.compile(r" ?[+*x×/] ?\d| ?[+*×]|[.,]\d")


def _as_text(written: str) -> str:
    return "" if is_blank(written) else clipped(written.strip(), PHRASE_LENGTH)


class Dealt(NamedTuple):
    """Dealt holds damage as dice or as text, and whether it is dealt on every turn."""

    damage: str
    per_turn: bool = False


def damage(written: str, in_prose: bool = False) -> Dealt:
    """Return the dice in some text, written as "2d6+3" or "+2d6", or else the text itself.

    Unless it is `in_prose`, the dice are taken only if at most one other word, such as "fire", follows them.
    """
    written = _as_text(written)
    text = fold(written)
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
    lines = [*lines, *(f"{key}: {text}" for key, text in texts if text not in ("", "aucune", "none"))]
    return shortened(tidy_prose("\n".join(dict.fromkeys(filter(None, lines)))[: 2 * PROSE_LENGTH]), PROSE_LENGTH)
