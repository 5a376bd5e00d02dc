"""This module reads whole numbers, times, and yes or no, as people write them in a file."""

import re

from bot.files.formats.upload import clipped
from rules.base import Refusal
from rules.text import fold

TURN_SECONDS = 6

_BLANK = {"", "-", "n/a", "none", "null", "aucun", "aucune"}
_YES, _NO = {"yes", "y", "true", "1", "oui", "vrai"}, {"no", "n", "false", "0", "non", "faux"}
_INSTANT = {"instant", "instantaneous", "instantane", "instantanee"}
_SECONDS = {
    **dict.fromkeys(("s", "sec", "second", "seconde"), 1),
    **dict.fromkeys(("turn", "tour", "round"), TURN_SECONDS),
    **dict.fromkeys(("min", "minute"), 60),
    **dict.fromkeys(("h", "hour", "heure"), 3600),
    **dict.fromkeys(("day", "jour"), 86_400),
}


def _written(value: object) -> str:
    return "" if value is None else fold(clipped(str(value)))


def is_blank(value: object) -> bool:
    """Return whether the value is empty, or is a word or mark for nothing, such as "n/a" or "-"."""
    return _written(value) in _BLANK


def seconds_in(unit: str) -> int | None:
    """Return how many seconds a unit of time such as "mins" has, or None if the unit is unknown."""
    unit = unit.removesuffix(".")
    return _SECONDS.get(unit, _SECONDS.get(unit.removesuffix("s")))


def yes_or_no(value: object, field: str) -> bool | None:
    """Read yes or no, or return None for a blank. `field` names the value in a refusal."""
    if (text := _written(value)) in _BLANK:
        return None
    if text not in _YES | _NO:
        raise Refusal('{field} must be yes or no, not "{value}".', field=field, value=clipped(str(value)))
    return text in _YES


def whole(value: object, field: str) -> int | None:
    """Read a whole number, or return None for a blank.

    A spreadsheet's 4.00 is 4, but 4.000 is refused, since it is four thousand in half the world.
    """
    text = _written(value)
    if text in _BLANK:
        return None
    if found := re.fullmatch(r"([+-]?\d+(?: \d{3})*)(?:[.,]00?)?", text):
        return int(found[1].replace(" ", ""))
    if re.fullmatch(r"\d(\.\d+)?e\+?0?\d", text) and float(text).is_integer():
        return int(float(text))
    raise Refusal(
        '{field} must be a whole number in plain digits, not "{value}".', field=field, value=clipped(str(value))
    )


def turns(value: object, field: str) -> int | None:
    """Read a number of turns, or return None for a blank.

    A bare number counts turns. A time goes to the nearest turn, with halves rounded up, and is never rounded to
    nothing.
    """
    text = _written(value)
    if text in _INSTANT:
        return 0
    if not re.search("[a-z]", text) or text in _BLANK:
        return whole(value, field)
    found = re.fullmatch(r"(\d+) ?([a-z]+\.?)", text)
    each = seconds_in(found[2]) if found else None
    if not found or not each:
        raise Refusal(
            '{field} must be like "5 turns", "30 sec" or "instant", not "{value}".',
            field=field,
            value=clipped(str(value)),
        )
    seconds = int(found[1]) * each
    if not seconds:
        return 0
    return max(1, (seconds + TURN_SECONDS // 2) // TURN_SECONDS)
