"""This module makes success rolls, checks on 1d20, contests and reaction rolls."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import Annotated, Literal

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.wording import Said, phrase

Die = Callable[[int], int]
"""A Die is given a number of sides, and returns the face that was rolled."""
PartName = Said | str
Part = tuple[PartName, int]
"""A Part is a named figure in a roll. Its name is a `word` of the rules or a name from a sheet."""

LOWEST_SKILL = 3
MAX_MODIFIER = 1_000_000

TwoDice = Literal["advantage", "disadvantage"]
EDGES: dict[TwoDice | None, int] = {"advantage": 1, "disadvantage": -1, None: 0}
"""This gives the `edge` of a 1d20 check for each choice of a command's `dice` option."""

Faces = Annotated[tuple[int, ...], Field(max_length=100)]
Parts = Annotated[tuple[Part, ...], Field(max_length=120)]


@cache
def word(key: str) -> Said:
    """Return the rules' own name for a part of a roll, which is translated when it is drawn."""
    return phrase(f"parts.{key}")


def named(*parts: Part) -> tuple[Part, ...]:
    """Return the parts that are worth showing, which are those that are not 0."""
    return tuple(part for part in parts if part[1])


def total_of(parts: tuple[Part, ...]) -> int:
    return sum(map(itemgetter(1), parts))


def capped(parts: tuple[Part, ...], most: int, name: PartName) -> tuple[Part, ...]:
    """Return the parts with one more, of that name, if it takes one to bring their total down to `most`."""
    return parts + named((name, min(0, most - total_of(parts))))


def succeeds(skill: int, total: int) -> bool:
    """Return whether a total on 3d succeeds. 17 and 18 always fail, and 3 and 4 succeed at any skill of 3 or more."""
    return skill >= LOWEST_SKILL and total <= 16 and total <= max(skill, 4)


def is_critical(skill: int, total: int) -> bool:
    """Return whether a total on 3d is a critical success or a critical failure at this skill."""
    if succeeds(skill, total):
        return total <= 4 or (total == 5 and skill >= 15) or (total == 6 and skill >= 16)
    return total == 18 or (total == 17 and skill <= 15) or total >= skill + 10


def margin_of(skill: int, total: int) -> int:
    """Return by how much a total on 3d succeeds or fails. A success gives 0 or more, and a failure -1 or less."""
    return max(0, skill - total) if succeeds(skill, total) else min(-1, skill - total)


class Check(Frozen):
    """A Check is a roll of 3d against a skill. Its first part is the skill itself, and the rest are modifiers."""

    kind: Literal["check"] = "check"
    dice: Faces
    parts: Parts
    defence: bool = False
    """This is True for a defence, which can be tried at any level and always works on 3 or 4."""

    @property
    def skill(self) -> int:
        """Return the effective skill, after every modifier."""
        return total_of(self.parts)

    @property
    def total(self) -> int:
        return sum(self.dice)

    @property
    def success(self) -> bool:
        return succeeds(self.skill, self.total) or (self.defence and self.total <= 4)

    @property
    def critical(self) -> bool:
        return is_critical(self.skill, self.total) or (self.success and self.total <= 4)

    @property
    def fumble(self) -> bool:
        """Return whether the roll is a critical failure."""
        return self.critical and not self.success

    @property
    def margin(self) -> int:
        """Return by how much the roll succeeded, or a negative number for by how much it failed."""
        return max(0, self.skill - self.total) if self.success else margin_of(self.skill, self.total)

    @property
    def verdict(self) -> str:
        """Return the key of the outcome's words, such as "critical_success"."""
        outcome = "success" if self.success else "failure"
        return f"critical_{outcome}" if self.critical else outcome


class Throw(Frozen):
    """A Throw is a roll whose dice are added to their modifiers."""

    kind: Literal["throw"] = "throw"
    dice: Faces
    parts: Parts = ()

    @property
    def total(self) -> int:
        return sum(self.dice) + total_of(self.parts)


def throw(die: Die, count: int, *parts: Part, sides: int = 6) -> Throw:
    """Roll that many dice, to be added to those of the parts that are not 0."""
    return Throw(dice=tuple(die(sides) for _ in range(count)), parts=named(*parts))


def check(die: Die, parts: tuple[Part, ...]) -> Check:
    """Roll 3d against a skill, however hopeless. This is for a secret roll, or one that nobody chose to make."""
    return Check(dice=(die(6), die(6), die(6)), parts=parts)


def defence_check(die: Die, parts: tuple[Part, ...]) -> Check:
    """Roll 3d for a defence, which can be tried at any level."""
    return check(die, parts).but(defence=True)


def open_check(die: Die, parts: tuple[Part, ...]) -> Check:
    """Roll 3d against a skill, but refuse if the effective skill is too low for anything to succeed."""
    if (skill := total_of(parts)) < LOWEST_SKILL:
        figures = ", ".join(f"{name} {value}" for name, value in parts)
        raise Refusal(
            "Effective skill would be {skill} ({figures}), and nothing succeeds below "
            "{lowest_skill}. Find a bonus or shed a penalty, then try again.",
            skill=skill,
            figures=figures,
            lowest_skill=LOWEST_SKILL,
        )
    return check(die, parts)


class StatCheck(Frozen):
    """A StatCheck is a roll of 1d20 plus a stat, which succeeds at or over a difficulty.

    With no difficulty, only a natural 20 or 1 settles it.
    """

    kind: Literal["stat"] = "stat"
    dice: Annotated[tuple[int, ...], Field(min_length=1, max_length=2)]
    parts: Parts = ()
    difficulty: int | None = None
    worst: bool = False
    """This is True if the lower of two dice counts, and not the higher."""

    @property
    def natural(self) -> int:
        """Return the face of the die that counts."""
        return min(self.dice) if self.worst else max(self.dice)

    @property
    def total(self) -> int:
        return self.natural + total_of(self.parts)

    @property
    def critical(self) -> bool:
        return self.natural in (1, 20)

    @property
    def success(self) -> bool | None:
        """Return whether the check succeeded, or None if nothing settles it."""
        if self.critical:
            return self.natural == 20
        return None if self.difficulty is None else self.total >= self.difficulty

    @property
    def verdict(self) -> str:
        """Return the key of the outcome's words, such as "natural_20". It is empty if nothing settles the check."""
        if self.critical:
            return f"natural_{self.natural}"
        if self.success is None:
            return ""
        return "success" if self.success else "failure"


def stat_check(die: Die, parts: tuple[Part, ...], difficulty: int | None = None, edge: int = 0) -> StatCheck:
    """Roll 1d20 plus the parts. `edge` is 1 for the better of two dice, and -1 for the worse."""
    dice = tuple(die(20) for _ in range(2 if edge else 1))
    return StatCheck(dice=dice, parts=parts, difficulty=difficulty, worst=edge < 0)


def quick_contest(caller: Check, opponent: Check) -> int:
    """Return by how much the caller wins a Quick Contest. It is negative if they lose, and 0 for a tie."""
    return caller.margin - opponent.margin


def beats(attacker: StatCheck, defender: StatCheck) -> bool:
    """Return whether the attacker wins an opposed check.

    A natural 20 or 1 outranks the totals, and a tie goes to the defender.
    """

    def rank(roll: StatCheck) -> tuple[int, int]:
        return (roll.natural == 20) - (roll.natural == 1), roll.total

    return rank(attacker) > rank(defender)


class Reaction(IntEnum):
    """A Reaction is a result of a reaction roll. Its value is the lowest total that earns it."""

    DISASTROUS = 0
    VERY_BAD = 1
    BAD = 4
    POOR = 7
    NEUTRAL = 10
    GOOD = 13
    VERY_GOOD = 16
    EXCELLENT = 19

    @classmethod
    def of(cls, total: int) -> "Reaction":
        """Return the reaction that this total earns."""
        return max((reaction for reaction in cls if reaction <= total), default=cls.DISASTROUS)

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").title()
