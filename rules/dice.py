"""Success rolls, checks on 1d20, contests and reaction rolls."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import Annotated, Literal

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.wording import Said, phrase

Die = Callable[[int], int]
PartName = Said | str
Part = tuple[PartName, int]
"""A named figure in a roll, under a `word` of the rules or a name from a sheet."""

LOWEST_SKILL = 3
MAX_MODIFIER = 1_000_000

Faces = Annotated[tuple[int, ...], Field(max_length=100)]
Parts = Annotated[tuple[Part, ...], Field(max_length=120)]


@cache
def word(key: str) -> Said:
    return phrase(f"parts.{key}")


def named(*parts: Part) -> tuple[Part, ...]:
    """The modifiers worth showing."""
    return tuple(part for part in parts if part[1])


def total_of(parts: tuple[Part, ...]) -> int:
    return sum(map(itemgetter(1), parts))


def succeeds(skill: int, total: int) -> bool:
    return skill >= LOWEST_SKILL and total <= 16 and total <= max(skill, 4)


def is_critical(skill: int, total: int) -> bool:
    if succeeds(skill, total):
        return total <= 4 or (total == 5 and skill >= 15) or (total == 6 and skill >= 16)
    return total == 18 or (total == 17 and skill <= 15) or total >= skill + 10


def margin_of(skill: int, total: int) -> int:
    return max(0, skill - total) if succeeds(skill, total) else min(-1, skill - total)


class Check(Frozen):
    """3d against a skill. The first part is the skill itself."""

    kind: Literal["check"] = "check"
    dice: Faces
    parts: Parts
    defence: bool = False
    """A defence can be tried at any level, and 3 or 4 always works."""

    @property
    def skill(self) -> int:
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
        return self.critical and not self.success

    @property
    def margin(self) -> int:
        return max(0, self.skill - self.total) if self.success else margin_of(self.skill, self.total)

    @property
    def verdict(self) -> str:
        outcome = "success" if self.success else "failure"
        return f"critical_{outcome}" if self.critical else outcome


class Throw(Frozen):
    """Dice added to their modifiers."""

    kind: Literal["throw"] = "throw"
    dice: Faces
    parts: Parts = ()

    @property
    def total(self) -> int:
        return sum(self.dice) + total_of(self.parts)


def throw(die: Die, count: int, *parts: Part, sides: int = 6) -> Throw:
    return Throw(dice=tuple(die(sides) for _ in range(count)), parts=named(*parts))


def check(die: Die, parts: tuple[Part, ...]) -> Check:
    """A roll that is made however hopeless: a secret one, or one that nobody chose to make."""
    return Check(dice=(die(6), die(6), die(6)), parts=parts)


def defence_check(die: Die, parts: tuple[Part, ...]) -> Check:
    return check(die, parts).but(defence=True)


def open_check(die: Die, parts: tuple[Part, ...]) -> Check:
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
    """1d20 and a stat, at or over a difficulty. With no difficulty, only a natural 20 or 1 settles it."""

    kind: Literal["stat"] = "stat"
    dice: Annotated[tuple[int, ...], Field(min_length=1, max_length=2)]
    parts: Parts = ()
    difficulty: int | None = None
    worst: bool = False
    """Of two dice the lower counts, not the higher."""

    @property
    def natural(self) -> int:
        return min(self.dice) if self.worst else max(self.dice)

    @property
    def total(self) -> int:
        return self.natural + total_of(self.parts)

    @property
    def critical(self) -> bool:
        return self.natural in (1, 20)

    @property
    def success(self) -> bool | None:
        if self.critical:
            return self.natural == 20
        return None if self.difficulty is None else self.total >= self.difficulty

    @property
    def verdict(self) -> str:
        if self.critical:
            return f"natural_{self.natural}"
        if self.success is None:
            return ""
        return "success" if self.success else "failure"


def stat_check(die: Die, parts: tuple[Part, ...], difficulty: int | None = None, edge: int = 0) -> StatCheck:
    """`edge` is 1 for the better of two dice, and -1 for the worse."""
    dice = tuple(die(20) for _ in range(2 if edge else 1))
    return StatCheck(dice=dice, parts=parts, difficulty=difficulty, worst=edge < 0)


def quick_contest(caller: Check, opponent: Check) -> int:
    """By how much the caller wins: negative if they lose, and 0 for a tie."""
    return caller.margin - opponent.margin


def beats(attacker: StatCheck, defender: StatCheck) -> bool:
    """An opposed check. A natural 20 or 1 outranks the totals, and a tie goes to the defender."""

    def rank(roll: StatCheck) -> tuple[int, int]:
        return (roll.natural == 20) - (roll.natural == 1), roll.total

    return rank(attacker) > rank(defender)


class Reaction(IntEnum):
    """Each reaction's value is the lowest total that earns it."""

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
        return max((reaction for reaction in cls if reaction <= total), default=cls.DISASTROUS)

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").title()
