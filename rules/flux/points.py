"""This module covers Flux Points: the starting roll, recovery, and splitting a group's spend."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.clock import HOUR
from rules.dice import Die, Throw, throw, word
from rules.flux.fluxon import PLAYER_AFFINITY, Fluxon, Traits
from rules.gm.house import HouseRules
from rules.wording import Said, phrase

GIFTED = 3
"""This level of Affinity brings free Luck, a roll for weirdness and likelier spontaneous manifestations."""


@dataclass(frozen=True)
class StartingPoints:
    """StartingPoints records how a fluxon's basic Flux Points were rolled and adjusted."""

    roll: Throw
    steps: tuple[Said, ...]
    """These describe each adjustment, with the running total after it."""
    points: int
    weirdness: int | None
    """This is the die rolled for Weirdness Magnet, or None if the Affinity is too low for one."""

    @property
    def weirdness_magnet(self) -> bool:
        return self.weirdness is not None and self.weirdness <= 4


def starting_points(traits: Traits, affinity: int, boost: bool, die: Die) -> StartingPoints:
    """Roll basic Flux Points and adjust them for traits and Affinity. `boost` raises a positive total by half."""
    roll = throw(die, 3, (word("base"), -3))
    points, steps = roll.total, []
    for applies, name, times, plus in (
        (traits.resistance, "resistance", -1, 0),
        (traits.luck, "luck", 1, 2 * traits.luck),
        (traits.unlucky, "unlucky", 1, -2),
        (traits.charisma, "charisma", 1, traits.charisma),
        (affinity, "affinity", 2**affinity, 0),
    ):
        if applies:
            points = points * times + plus
            by = {"plus": plus} if plus else {"times": times}
            steps.append(phrase("sheets.adjusted", name=name, total=points, **by))
    if boost and points > 0:
        points = points * 3 // 2
        steps.append(phrase("sheets.boosted", total=points))
    return StartingPoints(roll, tuple(steps), points, die(6) if affinity >= GIFTED else None)


def most_rolled() -> int:
    """Return the best roll for a player's character who has every advantage, with four levels of Charisma."""
    return starting_points(Traits(luck=3, charisma=4), PLAYER_AFFINITY, boost=True, die=lambda sides: sides).points


def with_free_luck(traits: Traits, affinity: int) -> Traits:
    """Return the traits with at least one level of Luck, if the Affinity is high enough to bring it."""
    return traits.but(luck=max(traits.luck, 1)) if affinity >= GIFTED else traits


def recover(fluxon: Fluxon, minutes: int, house: HouseRules) -> Fluxon:
    """Return the fluxon with the Flux Points that they regain in those game minutes, up to their basic total."""
    # Affinity speeds the minutes up instead of dividing the period, so no fraction is ever lost.
    gained, rest = divmod(fluxon.recovering + minutes * 2**fluxon.affinity, house.recovery_hours * HOUR)
    if fluxon.points + gained >= fluxon.basic_points:
        return fluxon.but(points=max(fluxon.points, fluxon.basic_points), recovering=0)
    return fluxon.but(points=fluxon.points + gained, recovering=rest)


def split(spend: int, pledges: Sequence[int]) -> list[int]:
    """Return each member's share of a spend, as evenly as the pledges allow.

    Odd points fall on those with the most pledge left, and then on the earliest.
    """
    if not 0 <= spend <= sum(pledges):
        raise ValueError("the pledges do not cover the spend")
    shares = [0] * len(pledges)
    while spend:
        able = [index for index, pledge in enumerate(pledges) if shares[index] < pledge]
        if spend < len(able):
            able = sorted(able, key=lambda index: shares[index] - pledges[index])[:spend]
        each = spend // len(able)
        for index in able:
            share = min(each, pledges[index] - shares[index])
            shares[index] += share
            spend -= share
    return shares
