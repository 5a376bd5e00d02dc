"""This module covers the Flux Rating of a place."""

from typing import Annotated

from pydantic import Field

from rules.dice import Die

DEFAULT_RATING = 1
MAX_RATING = 20

Rating = Annotated[int, Field(ge=0, le=MAX_RATING)]


def random_rating(die: Die) -> int:
    """Roll the Flux Rating of a random site."""
    first = die(6)
    if first < 6:
        return 2 if first <= 3 else 3
    return 4 if die(6) < 6 else 5


def needs_a_reason(rating: int) -> bool:
    """Return whether a Flux Rating is so unusual that the story should explain it."""
    return rating == 0 or rating >= 4
