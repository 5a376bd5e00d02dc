"""The figures in a line of effects: amounts, what damage meets, and what a modifier is on."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from rules.base import Refusal
from rules.characters.attributes import SENSES, attribute_name
from rules.characters.stats import RESISTANCES, resistances_in, stat_called
from rules.dice import Die
from rules.language import tr
from rules.notation.damage import Damage, parse_damage
from rules.notation.parsing import Reader, Term, flat
from rules.notation.rolling import Rolled, roll
from rules.text import fold, typed_words

MAX_AMOUNT = 1_000_000
MAX_POWER = 40
POWER = "power"

FIGURES = ("attack", "damage", "defence", "resist", *RESISTANCES, "dr", "rolls", "saves", "initiative", "actions")
ROLLED_ATTRIBUTES = ("ST", "DX", "IQ", "HT", "Will", "Per", *SENSES, "Fright Check")
_ACTIVE_DEFENCES = ("Dodge", "Parry", "Block")
_ALSO_CALLED = {"defense": "defence", "resistance": "resist"}

_ATOM = rf"\(*(?:(?:{POWER} ?|[0-9]*)d[0-9%]*(?:k[hl][0-9]*)?|{POWER}|[0-9.]+)\)*"
AMOUNT = rf"{_ATOM}(?: ?[-+*/x] ?{_ATOM})*"
_FLAT = re.compile(r"\+? ?([0-9]{1,6})")


@lru_cache(maxsize=256)
def dice_of(text: str, thrust: str = "", swing: str = "") -> Damage | None:
    """Damage as a sheet or a spell gives it. None for what is neither dice nor a number."""
    if found := _FLAT.fullmatch(text):
        return Damage(flat(int(found[1])))
    with suppress(Refusal):
        return parse_damage(text, thrust, swing)
    return None


def amount_in(text: str) -> str:
    """The dice of what `dice_of` reads, without any type. Blank for what it does not."""
    if not dice_of(text):
        return ""
    whole = (reader := Reader(text)).rest
    reader.terms()
    return whole.removesuffix(reader.rest).strip("+ ")


@lru_cache(maxsize=256)
def terms_of(amount: str) -> tuple[Term, ...]:
    """A Power that is not filled in counts as the highest."""
    try:
        terms = (reader := Reader(amount.replace(POWER, str(MAX_POWER)))).terms()
    except Refusal as refusal:
        raise ValueError(refusal.cause) from None
    if reader.rest or not amount:
        raise ValueError(tr("{amount} is not a number or dice, such as 4 or 2d6+3", amount=amount))
    return terms


def rolled(amount: str, die: Die) -> Rolled:
    result = roll(terms_of(amount), die)
    return Rolled(max(0, min(MAX_AMOUNT, result.total)), result.working)


def _amount(typed: str) -> str:
    amount = typed.lower().replace(" ", "") if re.fullmatch(AMOUNT, typed.lower()) else typed
    terms_of(amount)
    return str(int(amount)) if amount.isdecimal() else amount


Amount = Annotated[str, Field(max_length=200), AfterValidator(_amount)]
"""A number or dice, which comes to no less than 0 and no more than MAX_AMOUNT."""


def _against(typed: str) -> str:
    if set(re.findall(r"\w+", typed.lower())) - {"and", "et"} == set(named := resistances_in(typed)) and named:
        return " + ".join(named).upper()
    if not typed:
        return ""
    if (kind := kind_of(typed)) and kind.terms == terms_of("1d"):
        return kind.suffix
    raise ValueError(
        tr(
            "{typed} is no resistance (RMEC, RRAD, RINT) and no damage type (cr, cut, imp, pi, burn, cor, tox)",
            typed=typed,
        )
    )


def kind_of(against: str) -> Damage | None:
    """The divisor and the type, if it is GURPS damage."""
    return kind if (kind := dice_of(f"1d {against}")) and kind.type else None


Against = Annotated[str, Field(max_length=40), AfterValidator(_against)]
"""Resistances, as in "RMEC + RRAD"; a GURPS type, as in "(2) imp"; or nothing, which nothing resists."""


def _figure(typed: str) -> str:
    name = (_ALSO_CALLED | typed_words("figures")).get(fold(typed), fold(typed))
    if figure := next((one for one in FIGURES if one in (name, f"{name}s") or f"{one}s" == name), None):
        return figure
    attribute = attribute_name(name)
    if (stat := stat_called(name)) and name != "per":
        return stat
    if attribute and attribute in (*ROLLED_ATTRIBUTES, *_ACTIVE_DEFENCES):
        return attribute
    raise ValueError(
        tr(
            "a modifier is on {names}, a stat or an attribute, and not on {typed}",
            names=", ".join(FIGURES),
            typed=typed,
        )
    )


Figure = Annotated[str, Field(max_length=40), AfterValidator(_figure)]
