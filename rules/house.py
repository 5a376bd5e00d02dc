"""The rulings that a campaign may change."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from rules.base import Frozen
from rules.text import Name

# People write a penalty as 2 or as -2 and mean the same.
Penalty = Annotated[int, Field(ge=-100, le=100), AfterValidator(lambda value: -abs(value))]
Access = Literal["any", "both"]


class HouseRules(Frozen):
    recovery_hours: Annotated[int, Field(ge=1, le=8760)] = 24
    bias_penalty: Penalty = -2
    bias_days: Annotated[int, Field(ge=0, le=3650)] = 7
    contest_penalty: Penalty = -2
    access: Access = "any"
    volatility: Annotated[dict[Name, Annotated[int, Field(ge=0, le=100)]], Field(max_length=200)] = {
        "Annihilation": 1,
        "Cataclysm": 1,
    }
