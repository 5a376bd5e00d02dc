"""Exact chances, as fractions. Skills here are effective ones, with every modifier counted."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from operator import mul

from rules.dice import LOWEST_SKILL, is_critical, margin_of, succeeds
from rules.flux.grip import Grip, carry_of, grip_margin

WAYS = Counter(map(sum, product(range(1, 7), repeat=3)))
THROWS = 216
SUREST_SKILL = 16


def _chance(happens: Callable[[int], bool]) -> Fraction:
    return Fraction(sum(ways for total, ways in WAYS.items() if happens(total)), THROWS)


@lru_cache(maxsize=1024)
def success(skill: int) -> Fraction:
    return _chance(lambda total: succeeds(skill, total))


def fumble(skill: int) -> Fraction:
    return _chance(lambda total: not succeeds(skill, total) and is_critical(skill, total))


def reaching(needed: int, modifier: int) -> Fraction:
    return _chance(lambda total: total + modifier >= needed)


@dataclass(frozen=True)
class Grips:
    kinds: dict[Grip, Fraction]
    failure_table: Fraction

    @property
    def any(self) -> Fraction:
        return sum(self.kinds.values(), Fraction())


def _grips(skills: Iterable[tuple[int, int]], out_of: int, rating: int) -> Grips:
    kinds, fumbles = dict.fromkeys(Grip, 0), 0
    for skill, weight in skills:
        # An open roll below the lowest skill is never made, so it cannot be fumbled either.
        if skill < LOWEST_SKILL:
            continue
        for total, ways in WAYS.items():
            if succeeds(skill, total):
                margin = grip_margin(margin_of(skill, total), is_critical(skill, total), rating)
                kinds[Grip.of(margin, rating)] += weight * ways
            elif is_critical(skill, total):
                fumbles += weight * ways
    out_of *= THROWS
    return Grips({kind: Fraction(ways, out_of) for kind, ways in kinds.items()}, Fraction(fumbles, out_of))


def grip(skill: int, rating: int) -> Grips:
    return _grips([(skill, 1)], 1, rating)


@lru_cache(maxsize=1024)
def chain(find: int, grip_skill: int, rating: int) -> Grips:
    """One find, then one grip with whatever it carries."""
    skills: Counter[int] = Counter()
    for total, ways in WAYS.items():
        if succeeds(find, total):
            skills[grip_skill + carry_of(margin_of(find, total))] += ways
    return _grips(skills.items(), THROWS, rating)


def best_split(find: int, grip_skill: int, points: int) -> int:
    """How many of the points to put on the find. Past a sure find they do more on the grip."""
    most = min(points, max(0, SUREST_SKILL - find))
    return max(
        range(max(0, most - SUREST_SKILL), most + 1),
        key=lambda share: chain(find + share, grip_skill + points - share, 0).any,
    )


def in_order(chances: Iterable[Fraction]) -> list[Fraction]:
    """For each member, the chance that the run of contact gets past them."""
    return list(accumulate(chances, mul))


@dataclass(frozen=True)
class Price:
    """The fewest points for each chance."""

    even: int
    likely: int
    best: int
    best_chance: Fraction
    chance: Callable[[int], Fraction] = field(compare=False, repr=False)
    """For any number of points."""


def price(chance: Callable[[int], Fraction]) -> Price:
    """`chance` never falls as points rise, and tops out at a sure reaction or at two rolls that miss only on 17+."""
    enough = 1
    while chance(enough) < Fraction(9, 10):
        enough *= 2
    points = range(enough + 2 * SUREST_SKILL)
    best = chance(points[-1])
    even, likely, most = (bisect_left(points, goal, key=chance) for goal in (Fraction(1, 2), Fraction(9, 10), best))
    return Price(even, likely, most, best, chance)
