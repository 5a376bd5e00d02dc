"""This module reads the GURPS figures of a sheet, and gives each one name however it was typed."""

import re
from collections.abc import Mapping
from typing import Any

from rules.base import Refusal
from rules.language import tr
from rules.notation import parsing
from rules.text import fold, shortened, tidy, typed_words

SPEED, THRUST, SWING = "Basic Speed", "thrust", "swing"
BASIC_MOVE = "Basic Move"
FRIGHT_CHECK = "Fright Check"
SENSES = ("Vision", "Hearing", "Taste & Smell", "Touch")
ACTIVE_DEFENCES = ("Dodge", "Parry", "Block")
ATTRIBUTES = ("ST", "DX", "HT", "Per", "FP", BASIC_MOVE, *ACTIVE_DEFENCES, "DR", *SENSES, "Fright Check")
"""These are the whole numbers that go in a character's `attributes`."""
OWN_FIELDS = {SPEED: "basic_speed", THRUST: "thrust", SWING: "swing"}
"""The figures that are not whole numbers each have a field of their own on the character, which this names."""

_ALSO_CALLED = {
    "strength": "ST",
    "dexterity": "DX",
    "health": "HT",
    "perception": "Per",
    "fatigue": "FP",
    "fatigue points": "FP",
    "hit points": "HP",
    "move": BASIC_MOVE,
    "speed": SPEED,
    "damage resistance": "DR",
    "taste": "Taste & Smell",
    "smell": "Taste & Smell",
    "taste and smell": "Taste & Smell",
    "fright": "Fright Check",
    "thr": THRUST,
    "sw": SWING,
}


def words_of(name: str) -> str:
    """Return the folded words in a name's first 100 characters, with single spaces and no punctuation."""
    return " ".join(re.findall(r"[^\W_]+", fold(name[:100])))


_NAMES = {words_of(name): name for name in ("IQ", "Will", "HP", *ATTRIBUTES, *OWN_FIELDS)} | _ALSO_CALLED


def attribute_name(typed: str) -> str | None:
    """Return the stored name of the GURPS figure that was typed, in any language, or None if there is none."""
    words = words_of(typed)
    return _NAMES.get(words) or typed_words("attributes").get(words)


def attribute_value(name: str, typed: str) -> Any:
    """Read a typed value for that figure, or refuse it.

    Thrust and swing are dice, Basic Speed may have decimals, and the rest are whole numbers.
    """
    text = fold(typed[:100])
    if name in (THRUST, SWING):
        if parsing.parse(text):
            return text
        wanted = tr("dice, such as 1d+2")
    elif name == SPEED:
        if re.fullmatch(r"[0-9]{1,3}([.,][0-9]{1,2}0*)?", text):
            return float(text.replace(",", "."))
        wanted = tr("a number under 1,000, such as 5.75")
    elif re.fullmatch(r"[0-9]{1,6}(\.00?)?", text):
        return int(float(text))
    else:
        wanted = tr("a whole number from 0 up")
    raise Refusal(
        "{name} must be {wanted}, not {typed}.", name=name, wanted=wanted, typed=shortened(tidy(typed[:100]), 20)
    )


def most_fp(attributes: Mapping[str, int]) -> int | None:
    """Return the maximum FP, which is HT unless FP is given, or None if neither is."""
    return attributes.get("FP", attributes.get("HT"))


def dodge_at(basic_speed: float) -> int:
    """Return the Dodge that a Basic Speed gives, before any load or trait."""
    return int(basic_speed) + 3


def move_at(basic_move: int, encumbrance: int) -> int:
    """Return the Move at a level of encumbrance, which is 0 for none.

    Each level takes a fifth of Basic Move, but no load takes the last yard.
    """
    return max(min(1, basic_move), basic_move * (5 - encumbrance) // 5)


def is_under_a_third(now: int | None, most: int | None) -> bool:
    """Return whether HP or FP are so low that they halve Dodge and Move. Without such a gauge, they never are."""
    return now is not None and bool(most) and 3 * now < (most or 0)
