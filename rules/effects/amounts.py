"""This module reads the figures in a line of effects: amounts, what damage meets, and what a modifier is on."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from rules.base import Refusal
from rules.dice import Die
from rules.figures.attributes import ACTIVE_DEFENCES, SENSES, attribute_name
from rules.figures.stats import RESISTANCES, resistances_in, stat_called
from rules.language import tr
from rules.notation.damage import Damage, parse_damage
from rules.notation.parsing import Reader, Term, flat
from rules.notation.rolling import Rolled, roll
from rules.text import fold, typed_words

MAX_AMOUNT = 1_000_000
MAX_POWER = 40
POWER = "power"
SPEED = "speed"
SKILL = "skill"

FIGURES = (
    "attack",
    "damage",
    "defence",
    "resist",
    *RESISTANCES,
    "dr",
    "rolls",
    "saves",
    "initiative",
    "actions",
    SPEED,
    SKILL,
)
ROLLED_ATTRIBUTES = ("ST", "DX", "IQ", "HT", "Will", "Per", *SENSES, "Fright Check")
_ALSO_CALLED = {"defense": "defence", "resistance": "resist"}

_ATOM = rf"\(*(?:(?:{POWER} ?|[0-9]*)d[0-9%]*(?:k[hl][0-9]*)?|{POWER}|[0-9.]+)\)*"
AMOUNT = rf"{_ATOM}(?: ?[-+*/x] ?{_ATOM})*"
DISTANCE = rf"(?:{_ATOM}|{SPEED})(?: ?[-+*/x] ?(?:{_ATOM}|{SPEED}))*"
_FLAT = re.compile(r"\+? ?([0-9]{1,6})")


@lru_cache(maxsize=256)
def dice_of(text: str, thrust: str = "", swing: str = "") -> Damage | None:
    """Read damage as a sheet or a spell gives it. Return None for text that is neither dice nor a number."""
    if found := _FLAT.fullmatch(text):
        return Damage(flat(int(found[1])))
    with suppress(Refusal):
        return parse_damage(text, thrust, swing)
    return None


@lru_cache(maxsize=256)
def amount_in(text: str) -> str:
    """Return the dice or the number in some damage, without its type. Return a blank if `dice_of` cannot read it."""
    if not dice_of(text):
        return ""
    reader = Reader(text)
    whole = reader.rest
    reader.terms()
    return whole.removesuffix(reader.rest).strip("+ ")


@lru_cache(maxsize=256)
def terms_of(amount: str) -> tuple[Term, ...]:
    """Read an amount into its terms, or raise ValueError. A Power that is not filled in counts as the highest."""
    try:
        reader = Reader(amount.replace(POWER, str(MAX_POWER)))
        terms = reader.terms()
    except Refusal as refusal:
        raise ValueError(refusal.cause) from None
    if reader.rest or not amount:
        raise ValueError(tr("{amount} is not a number or dice, such as 4 or 2d6+3", amount=amount))
    return terms


def rolled(amount: str, die: Die) -> Rolled:
    """Roll an amount, and keep its total between 0 and MAX_AMOUNT."""
    result = roll(terms_of(amount), die)
    return Rolled(max(0, min(MAX_AMOUNT, result.total)), result.working, result.shows_total)


def _amount(typed: str) -> str:
    """Check a typed amount, and return it in the form in which it is stored."""
    amount = typed
    if re.fullmatch(AMOUNT, typed.lower()):
        amount = typed.lower().replace(" ", "")
    terms_of(amount)
    if amount.isdecimal():
        return str(int(amount))
    return amount


Amount = Annotated[str, Field(max_length=200), AfterValidator(_amount)]
"""An Amount is a number or dice. When it is rolled, it comes to no less than 0 and no more than MAX_AMOUNT."""


def _distance(typed: str) -> str:
    """Check a typed distance, and return it in the form in which it is stored."""
    distance = typed.lower().replace(" ", "")
    terms_of(distance.replace(SPEED, "1"))
    return distance


Distance = Annotated[str, Field(max_length=200), AfterValidator(_distance)]
"""A Distance is an amount of metres, in which the word speed stands for the speed of whoever goes."""


def _against(typed: str) -> str:
    """Check what some damage is said to meet, and return it in the form in which it is stored."""
    words = set(re.findall(r"\w+", typed.lower())) - {"and", "et"}
    resistances = resistances_in(typed)
    if resistances and words == set(resistances):
        return " + ".join(resistances).upper()
    if not typed:
        return ""
    kind = kind_of(typed)
    if kind and kind.terms == terms_of("1d"):
        return kind.suffix
    raise ValueError(
        tr(
            "{typed} is no resistance (RMEC, RRAD, RINT) and no damage type (cr, cut, imp, pi, burn, cor, tox)",
            typed=typed,
        )
    )


def kind_of(against: str) -> Damage | None:
    """Return a Damage that holds the armour divisor and the type, or None if `against` is no GURPS damage type."""
    kind = dice_of(f"1d {against}")
    if kind and kind.type:
        return kind
    return None


Against = Annotated[str, Field(max_length=40), AfterValidator(_against)]
"""This says what damage meets.

It names resistances, as in "RMEC + RRAD", or a GURPS type, as in "(2) imp". If it is blank, nothing resists the damage.
"""


def _figure(typed: str) -> str:
    """Return the stored name of the figure, stat or attribute that a modifier is on, or raise ValueError."""
    name = (_ALSO_CALLED | typed_words("figures")).get(fold(typed), fold(typed))
    for figure in FIGURES:
        if figure in (name, f"{name}s") or f"{figure}s" == name:
            return figure
    stat = stat_called(name)
    # "per" is also short for the stat Perception, but here it means the GURPS attribute.
    if stat and name != "per":
        return stat
    attribute = attribute_name(name)
    if attribute and attribute in (*ROLLED_ATTRIBUTES, *ACTIVE_DEFENCES):
        return attribute
    raise ValueError(
        tr(
            "a modifier is on {names}, a stat or an attribute, and not on {typed}",
            names=", ".join(FIGURES),
            typed=typed,
        )
    )


Figure = Annotated[str, Field(max_length=40), AfterValidator(_figure)]
