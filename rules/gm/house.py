"""This module defines the rulings that a campaign may change."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.base import Frozen
from rules.language import ENGLISH, languages, tr
from rules.text import Name

# People write a penalty as 2 or as -2 and mean the same.
Penalty = Annotated[int, Field(ge=-100, le=100), AfterValidator(lambda value: -abs(value))]
Access = Literal["any", "both"]
Defences = Literal["ask", "best"]

MAX_HOURS = 8760


def _known(language: str) -> str:
    if language not in languages():
        raise ValueError(tr("the language must be one of {languages}", languages=", ".join(languages())))
    return language


class HouseRules(Frozen):
    language: Annotated[str, AfterValidator(_known)] = ENGLISH
    recovery_hours: Annotated[int, Field(ge=1, le=MAX_HOURS)] = 24
    bias_penalty: Penalty = -2
    bias_days: Annotated[int, Field(ge=0, le=3650)] = 7
    contest_penalty: Penalty = -2
    access: Access = "any"
    defences: Defences = "ask"
    stat_resistance: bool = False
    ammunition: bool = True
    remind_hours: Annotated[int, Field(ge=0, le=MAX_HOURS)] = 24
    """Someone who is awaited is reminded after this many hours of real time. Zero means never."""
    volatility: Annotated[dict[Name, Annotated[int, Field(ge=0, le=100)]], Field(max_length=200)] = {
        "Annihilation": 1,
        "Cataclysm": 1,
    }
