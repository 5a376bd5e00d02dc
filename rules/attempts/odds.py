"""This module works out exact chances, as fractions. Skills here are effective ones, with every modifier counted."""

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
"""This counts the ways in which three dice can make each total."""
THROWS = 216
SUREST_SKILL = 16
"""A higher skill than this succeeds no more often, since 17 and 18 always fail."""


def _chance(happens: Callable[[int], bool]) -> Fraction:
    return Fraction(sum(ways for total, ways in WAYS.items() if happens(total)), THROWS)


@lru_cache(maxsize=1024)
def success(skill: int) -> Fraction:
    """Return the chance that a roll against that skill succeeds."""
    return _chance(lambda total: succeeds(skill, total))


def fumble(skill: int) -> Fraction:
    """Return the chance that a roll against that skill is a critical failure."""
    return _chance(lambda total: not succeeds(skill, total) and is_critical(skill, total))


def reaching(needed: int, modifier: int) -> Fraction:
    """Return the chance that three dice and the modifier total at least `needed`."""
    return _chance(lambda total: total + modifier >= needed)


@dataclass(frozen=True)
class Grips:
    """Grips holds the chance of each kind of grip, and of a critical failure that goes to the Failure Table."""

    kinds: dict[Grip, Fraction]
    failure_table: Fraction

    @property
    def any(self) -> Fraction:
        """Return the chance of getting a grip of any kind."""
        return sum(self.kinds.values(), Fraction())


def _grips(skills: Iterable[tuple[int, int]], out_of: int, rating: int) -> Grips:
    """Return the chances of a grip whose skill varies. Each skill comes with its weight, out of `out_of`."""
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
    """Return the chances of one grip roll at a site with that Flux Rating."""
    return _grips([(skill, 1)], 1, rating)


@lru_cache(maxsize=1024)
def chain(find: int, grip_skill: int, rating: int) -> Grips:
    """Return the chances of one find followed by one grip, which gets whatever the find carries."""
    skills: Counter[int] = Counter()
    for total, ways in WAYS.items():
        if succeeds(find, total):
            skills[grip_skill + carry_of(margin_of(find, total))] += ways
    return _grips(skills.items(), THROWS, rating)


def best_split(find: int, grip_skill: int, points: int) -> int:
    """Return how many of the points to put on the find for the best chance of a grip.

    Once the find is as sure as it can be, further points do more on the grip.
    """
    most = min(points, max(0, SUREST_SKILL - find))
    return max(
        range(max(0, most - SUREST_SKILL), most + 1),
        key=lambda share: chain(find + share, grip_skill + points - share, 0).any,
    )


def in_order(chances: Iterable[Fraction]) -> list[Fraction]:
    """Return, for each member, the chance that they and everyone before them make contact."""
    return list(accumulate(chances, mul))


@dataclass(frozen=True)
class Price:
    """A Price gives the fewest Flux Points that buy a 50% chance (`even`), a 90% one (`likely`) and the best one."""

    even: int
    likely: int
    best: int
    best_chance: Fraction
    chance: Callable[[int], Fraction] = field(compare=False, repr=False)
    """This returns the chance for any number of points."""


def price(chance: Callable[[int], Fraction]) -> Price:
    """Return the price of a roll, given its chance for any number of points.

    `chance` must never fall as points rise. It must top out at a sure reaction, or no lower than two rolls that miss
    only on 17 or more.
    """
    enough = 1
    while chance(enough) < Fraction(9, 10):
        enough *= 2
    points = range(enough + 2 * SUREST_SKILL)
    best = chance(points[-1])
    even, likely, most = (bisect_left(points, goal, key=chance) for goal in (Fraction(1, 2), Fraction(9, 10), best))
    return Price(even, likely, most, best, chance)
