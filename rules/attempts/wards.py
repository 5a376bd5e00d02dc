"""This module says what wards cost and whom they cover."""

import re
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator
from rapidfuzz import fuzz, process

from rules.base import Frozen
from rules.dice import Reaction
from rules.notes import listing
from rules.text import Key, Phrase, fold
from rules.wording import SOMEONE, Named, Said, phrase

MAX_WARD = 10_000
MAX_WARDS = 1000
MAX_SUBJECTS = 100

Bearers = Annotated[tuple[Named, ...], Field(max_length=MAX_SUBJECTS)]

_POSSESSIVE = re.compile(r"'s\b|(?<=s)'(?!\w)")
_SMALL_WORDS = frozenset({"an", "and", "at", "for", "her", "his", "in", "its", "my", "of", "on", "the", "their", "to"})


def names_in(text: str) -> tuple[str, ...]:
    """Return the different names in a comma-separated list."""
    names: dict[str, str] = {}
    for name in text.split(","):
        names.setdefault(fold(name), name)
    return tuple(name for folded, name in names.items() if folded)


def meant_by(target: str, aliases: Mapping[str, str]) -> set[str]:
    """Return every name that a target may mean, folded.

    "Ann's lungs" names Ann too, and `aliases` lead on from a player's name to their character's.
    """
    names = {fold(target), *map(fold, names_in(target))}
    names |= {fold(part) for name in names for part in re.split(r" and | & ", name)}
    names |= {name[: found.start()] for name in names for found in _POSSESSIVE.finditer(name)}
    return (names | {fold(resolved(name, aliases)) for name in names}) - {""}


def resolved(typed: str, aliases: Mapping[str, str]) -> str:
    """Return the text with a player's name replaced by their character's.

    The name may stand alone, or own something, as in "Ann's lungs".
    """
    if whole := aliases.get(fold(typed)):
        return whole
    owned = re.fullmatch(r"(.+?)['’]s? (.+)", typed.strip())
    if not owned:
        return typed
    owner = aliases.get(fold(owned[1]))
    return f"{owner}'s {owned[2]}" if owner else typed


def words_of(*texts: str) -> set[str]:
    """Return the folded words by which a name might be recognised, without small ones such as "the"."""
    return {word for text in texts for word in re.findall(r"\w{2,}", fold(text))} - _SMALL_WORDS


class TargetIdentity(NamedTuple):
    """A TargetIdentity says whom or what a target means, in the form that wards are matched against."""

    words: set[str]
    """These folded names match the subjects that a ward holds only by name."""
    keys: set[str]
    """These are the keys of the characters who are meant."""


class WardPlan(Frozen):
    """A WardPlan gives the rating and the subjects of a ward, whether it is being raised or is in force."""

    rating: Annotated[int, Field(ge=1, le=MAX_WARD)]
    subjects: Annotated[
        tuple[Annotated[Phrase, Field(min_length=1)], ...], Field(min_length=1, max_length=MAX_SUBJECTS)
    ]
    hexes: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """This is the size of the one subject if that is an object, and is otherwise None."""
    includes_maker: bool = False
    named: Bearers = ()
    """These are the players' characters that its subjects meant when they were typed."""

    @model_validator(mode="after")
    def _one_object(self) -> Self:
        if self.hexes and len(self.subjects) > 1:
            raise ValueError("a ward covers one object")
        return self

    @property
    def cost(self) -> int:
        """Return what comes off the ward roll for a ward of this rating on these subjects."""
        if self.hexes:
            return 5 * self.rating * self.hexes
        each = (3 if self.includes_maker else 5) * self.rating
        return each if len(self.subjects) == 1 else 2 * len(self.subjects) * each

    @property
    def said(self) -> Said:
        """Return a description of the plan that a note can store."""
        subjects = listing(self.subjects, self.named)
        hexes = self.hexes if self.hexes != 1 else None
        return phrase("wards.plan", rating=self.rating, subjects=subjects, hexes=hexes, hex=self.hexes == 1)

    @property
    def text(self) -> str:
        return str(self.said)

    def covers_any(self, names: set[str]) -> bool:
        """Return whether any subject has one of those folded names."""
        return any(fold(subject) in names for subject in self.subjects)

    def is_near(self, words: set[str]) -> bool:
        """Return whether a subject shares one of a request's words, allowing for a slip in the spelling."""
        own = words_of(*self.subjects)
        return any(process.extractOne(word, words, scorer=fuzz.ratio, score_cutoff=75) for word in own)

    def forgetting(self, keys: Container[str]) -> Self:
        """Return the plan with the names of the characters with those keys erased."""
        gone = {fold(one.name) for one in self.named if one.key in keys}
        subjects = [SOMEONE if fold(subject) in gone else subject for subject in self.subjects]
        return self.but(subjects=subjects, named=[one for one in self.named if one.key not in keys])


def bearers(plan: WardPlan, named: Iterable[Named]) -> list[str]:
    """Return the key of each subject's character, or an empty string for a subject that is only words.

    No character stands for two subjects.
    """
    waiting: dict[str, list[str]] = {}
    for one in named:
        waiting.setdefault(fold(one.name), []).append(one.key)
    found = []
    for subject in plan.subjects:
        keys = waiting.get(fold(subject))
        found.append(keys.pop(0) if keys else "")
    return found


def with_npc(plan: WardPlan, npcs: tuple[Named, ...], npc: Named) -> tuple[Named, ...]:
    """Return `npcs`, with `npc` added if a subject that stands for nobody else has their name."""
    known = (*plan.named, *npcs)
    is_a_subject = bearers(plan, (*known, npc)) != bearers(plan, known)
    return (*npcs, npc) if is_a_subject else npcs


class Ward(Frozen):
    """A Ward is a ward in force, which a fluxon raised or a GM granted."""

    key: Key
    plan: WardPlan
    maker: str = ""
    """This is the key of the character who raised it. It is empty if a GM granted it."""
    maker_name: str = ""
    npcs: Bearers = ()
    """These are the subjects that are NPCs who have been renamed since the ward was made.

    They are kept out of the plan, because its maker may read that.
    """

    @property
    def _named(self) -> list[Named]:
        """Return the plan's named characters, making sure that a maker who is a subject is among them.

        A maker who was renamed may be stored under their old name, and a namesake under none.
        """
        named, subjects = list(self.plan.named), set(map(fold, self.plan.subjects))
        if not self.plan.includes_maker or any(one.key == self.maker and fold(one.name) in subjects for one in named):
            return named
        return [*(one for one in named if one.key != self.maker), Named(key=self.maker, name=self.maker_name)]

    @property
    def bearers(self) -> list[str]:
        """Return the key of each subject's character, or an empty string for a subject held only by name."""
        return bearers(self.plan, (*self.npcs, *self._named))

    def covers(self, target: TargetIdentity) -> bool:
        """Return whether the ward covers the target.

        A character is covered whatever they are called, and a namesake is not.
        """
        pairs = zip(self.plan.subjects, self.bearers, strict=True)
        return any(key in target.keys if key else fold(subject) in target.words for subject, key in pairs)

    def only_on(self, places: Collection[int]) -> "Ward":
        """Return the ward with only the subjects at those places in its list.

        A name would not do, since namesakes share theirs.
        """
        keys = {key for place, key in enumerate(self.bearers) if place in places}
        subjects = [subject for place, subject in enumerate(self.plan.subjects) if place in places]
        named = [one for one in self.plan.named if one.key in keys]
        plan = self.plan.but(
            subjects=subjects, named=named, includes_maker=self.plan.includes_maker and self.maker in keys
        )
        return self.but(plan=plan, npcs=[one for one in self.npcs if one.key in keys])

    def calling(self, names: Mapping[str, str]) -> "Ward":
        """Return the ward with its characters renamed. `names` maps a character's key to their new name."""
        pairs = list(zip(self.plan.subjects, self.bearers, strict=True))
        if all(names.get(key, subject) == subject for subject, key in pairs):
            return self
        now = [Named(key=key, name=names.get(key, subject)) for subject, key in pairs]
        npcs = {one.key for one in self.npcs}
        named = [one for one in now if one.key and one.key not in npcs]
        return self.but(
            plan=self.plan.but(subjects=[one.name for one in now], named=named),
            maker_name=names.get(self.maker, self.maker_name),
            npcs=[one for one in now if one.key in npcs],
        )


def strongest(wards: Iterable[Ward]) -> int:
    """Return the highest rating among the wards, or 0 if there are none."""
    return max((ward.plan.rating for ward in wards), default=0)


def reaction_bonus(total: int) -> int:
    """Return the bonus that a reaction with that total gives to the ward roll."""
    return {Reaction.GOOD: 1, Reaction.VERY_GOOD: 2, Reaction.EXCELLENT: 3}.get(Reaction.of(total), 0)
