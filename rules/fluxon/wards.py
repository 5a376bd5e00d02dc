"""Wards: what they cost and whom they cover."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator
from rapidfuzz import fuzz, process

from rules.base import Frozen
from rules.dice import Reaction
from rules.text import Key, Phrase, fold

MAX_WARD = 10_000
MAX_WARDS = 1000
MAX_SUBJECTS = 100

_POSSESSIVE = re.compile(r"'s\b|(?<=s)'(?!\w)")
_SMALL_WORDS = frozenset({"an", "and", "at", "for", "her", "his", "in", "its", "my", "of", "on", "the", "their", "to"})


def names_in(text: str) -> tuple[str, ...]:
    """The different names in a comma-separated list."""
    names: dict[str, str] = {}
    for name in text.split(","):
        names.setdefault(fold(name), name)
    return tuple(name for folded, name in names.items() if folded)


def meant_by(target: str, aliases: Mapping[str, str]) -> set[str]:
    """Whom a target names, folded. "Ann's lungs" names Ann too, and `aliases` lead on from a player to a character."""
    names = {fold(target), *map(fold, names_in(target))}
    names |= {fold(part) for name in names for part in re.split(r" and | & ", name)}
    names |= {name[: found.start()] for name in names for found in _POSSESSIVE.finditer(name)}
    return (names | {fold(resolved(name, aliases)) for name in names}) - {""}


def resolved(typed: str, aliases: Mapping[str, str]) -> str:
    """A name with its character in place of a player, alone or as the owner of something."""
    if whole := aliases.get(fold(typed)):
        return whole
    owned = re.fullmatch(r"(.+?)['’]s? (.+)", typed.strip())
    return f"{owner}'s {owned[2]}" if owned and (owner := aliases.get(fold(owned[1]))) else typed


def words_of(*texts: str) -> set[str]:
    """The words by which a name might be recognised."""
    return {word for text in texts for word in re.findall(r"\w{2,}", fold(text))} - _SMALL_WORDS


class WardPlan(Frozen):
    rating: Annotated[int, Field(ge=1, le=MAX_WARD)]
    subjects: Annotated[
        tuple[Annotated[Phrase, Field(min_length=1)], ...], Field(min_length=1, max_length=MAX_SUBJECTS)
    ]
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
        return self.covers_any(meant_by(target, {}))

    def covers_any(self, names: set[str]) -> bool:
        return any(fold(subject) in names for subject in self.subjects)

    def is_near(self, words: set[str]) -> bool:
        """Whether a subject shares a word with a request, give or take a slip in the spelling."""
        own = words_of(*self.subjects)
        return any(process.extractOne(word, words, scorer=fuzz.ratio, score_cutoff=75) for word in own)

    def without(self, names: set[str]) -> "WardPlan | None":
        left = [subject for subject in self.subjects if fold(subject) not in names]
        return self.but(subjects=left) if left else None


class Ward(Frozen):
    key: Key
    plan: WardPlan
    maker: str = ""
    """The key of the character who raised it; empty when a GM granted it."""
    maker_name: str = ""
    bearers: Annotated[tuple[Key, ...], Field(max_length=MAX_SUBJECTS)] = ()
    """The players' characters to whom a GM granted it. Taking a subject's name later does not show it to anyone."""


def strongest(wards: Iterable[Ward]) -> int:
    return max((ward.plan.rating for ward in wards), default=0)


def reaction_bonus(total: int) -> int:
    return {Reaction.GOOD: 1, Reaction.VERY_GOOD: 2, Reaction.EXCELLENT: 3}.get(Reaction.of(total), 0)
