"""Success rolls and reaction rolls."""

from collections.abc import Callable
from enum import IntEnum
from operator import itemgetter
from typing import Literal

from rules.base import Frozen, Refusal

Die = Callable[[int], int]
Part = tuple[str, int]
"""A named figure in a roll, such as ("Flux Rating", 3)."""

LOWEST_SKILL = 3
MAX_MODIFIER = 1_000_000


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
    dice: tuple[int, ...]
    parts: tuple[Part, ...]

    @property
    def skill(self) -> int:
        return total_of(self.parts)

    @property
    def total(self) -> int:
        return sum(self.dice)

    @property
    def success(self) -> bool:
        return succeeds(self.skill, self.total)

    @property
    def critical(self) -> bool:
        return is_critical(self.skill, self.total)

    @property
    def fumble(self) -> bool:
        return self.critical and not self.success

    @property
    def margin(self) -> int:
        return margin_of(self.skill, self.total)

    @property
    def verdict(self) -> str:
        word = "success" if self.success else "failure"
        return f"Critical {word}" if self.critical else word.capitalize()


class Throw(Frozen):
    """Dice added to their modifiers."""

    kind: Literal["throw"] = "throw"
    dice: tuple[int, ...]
    parts: tuple[Part, ...] = ()

    @property
    def total(self) -> int:
        return sum(self.dice) + total_of(self.parts)


def throw(die: Die, count: int, *parts: Part, sides: int = 6) -> Throw:
    return Throw(dice=tuple(die(sides) for _ in range(count)), parts=named(*parts))


def check(die: Die, parts: tuple[Part, ...]) -> Check:
    """A roll that is made however hopeless: a secret one, or one that nobody chose to make."""
    return Check(dice=(die(6), die(6), die(6)), parts=parts)


def open_check(die: Die, parts: tuple[Part, ...]) -> Check:
    if (skill := total_of(parts)) < LOWEST_SKILL:
        figures = ", ".join(f"{name} {value}" for name, value in parts)
        raise Refusal(
            f"Effective skill would be {skill} ({figures}), and nothing succeeds below {LOWEST_SKILL}. "
            "Find a bonus or shed a penalty, then try again."
        )
    return check(die, parts)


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
