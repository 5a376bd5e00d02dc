"""Wards: what they cost and whom they cover."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.dice import Reaction
from rules.text import Key, Phrase, fold

MAX_WARD = 10_000


def names_in(text: str) -> tuple[str, ...]:
    """The different names in a comma-separated list."""
    names: dict[str, str] = {}
    for name in text.split(","):
        names.setdefault(fold(name), name)
    return tuple(name for folded, name in names.items() if folded)


class WardPlan(Frozen):
    rating: Annotated[int, Field(ge=1, le=MAX_WARD)]
    subjects: Annotated[tuple[Annotated[Phrase, Field(min_length=1)], ...], Field(min_length=1, max_length=100)]
    hexes: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """Set when the one subject is an object."""
    includes_maker: bool = False

    @model_validator(mode="after")
    def _one_object(self) -> Self:
        if self.hexes and len(self.subjects) > 1:
            raise ValueError("a ward covers one object")
        return self

    @property
    def cost(self) -> int:
        if self.hexes:
            return 5 * self.rating * self.hexes
        each = (3 if self.includes_maker else 5) * self.rating
        return each if len(self.subjects) == 1 else 2 * len(self.subjects) * each

    @property
    def text(self) -> str:
        size = f" ({self.hexes:,} hex{'' if self.hexes == 1 else 'es'})" if self.hexes else ""
        return f"Ward {self.rating} on {', '.join(self.subjects)}{size}"

    def covers(self, target: str) -> bool:
        named = {fold(target), *map(fold, names_in(target))}
        return any(fold(subject) in named for subject in self.subjects)


class Ward(Frozen):
    key: Key
    plan: WardPlan
    maker: str = ""
    """The key of the character who raised it; empty when a GM granted it."""
    maker_name: str = ""


def strongest(wards: Iterable[Ward]) -> int:
    return max((ward.plan.rating for ward in wards), default=0)


def reaction_bonus(total: int) -> int:
    return {Reaction.GOOD: 1, Reaction.VERY_GOOD: 2, Reaction.EXCELLENT: 3}.get(Reaction.of(total), 0)
