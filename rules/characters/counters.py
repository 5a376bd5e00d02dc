"""This module defines counters, which are named numbers on a sheet such as credits or charges."""

from operator import not_
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.language import figure, tr
from rules.text import Name

MAX_COUNTERS = 50
MAX_VALUE = 10**9

Value = Annotated[int, Field(ge=-MAX_VALUE, le=MAX_VALUE)]
Maximum = Annotated[int, Field(ge=1, le=MAX_VALUE)]


class Counter(Frozen):
    """A Counter is a number that may have a maximum."""

    value: Value = 0
    maximum: Maximum | None = Field(default=None, exclude_if=not_)

    @model_validator(mode="after")
    def _within_its_maximum(self) -> Self:
        if self.value > self.most:
            raise ValueError(tr("{value:,} is over the maximum of {most:,}", value=self.value, most=self.most))
        return self

    @property
    def most(self) -> int:
        """Return the highest value that it can take."""
        return self.maximum or MAX_VALUE

    def with_maximum(self, maximum: int | None) -> Self:
        """Return the counter with a new maximum, or none. A higher one refills nothing, and a lower one cuts it."""
        return self.but(maximum=maximum, value=min(self.value, maximum or MAX_VALUE))

    def __str__(self) -> str:
        value = figure(self.value)
        return f"{value}/{figure(self.maximum)}" if self.maximum else value


Counters = Annotated[dict[Name, Counter], Field(max_length=MAX_COUNTERS)]
