"""This module covers finding and gripping the Flux, and the rolls for when it goes its own way.

Throughout, `under` is what gear and conditions add to a find or a grip.
"""

from dataclasses import dataclass
from enum import StrEnum

from rules.base import Refusal
from rules.clock import Streak
from rules.dice import LOWEST_SKILL, Check, Die, Part, Throw, named, open_check, throw, total_of, word
from rules.flux.fluxon import UNPLACED, Find, Fluxon, Hold
from rules.language import tr

CONTACT: Part = (word("contact"), -5)


class Grip(StrEnum):
    """A Grip grades a hold by how its margin compares with the Flux Rating."""

    PRECARIOUS = "precarious"
    SOLID = "solid"
    SUPERB = "superb"

    @classmethod
    def of(cls, margin: int, rating: int) -> "Grip":
        if margin < rating:
            return cls.PRECARIOUS
        return cls.SOLID if margin == rating else cls.SUPERB


def carry_of(margin: int) -> int:
    """Return the bonus that a find with that margin gives to grips."""
    return margin // 3


def grip_margin(margin: int, critical: bool, rating: int) -> int:
    """Return the margin that a successful grip counts as. A critical success is always superb."""
    return max(margin, rating + 1) if critical else margin


def _repeat(streak: Streak, restarts: int | None) -> Part:
    return (word("repeat"), -streak.count) if not restarts else (word("restart"), -restarts)


def find_parts(
    fluxon: Fluxon, iq: int, rating: int, points: int, *extra: Part, restarts: int | None = None
) -> tuple[Part, ...]:
    """Return the skill and the modifiers of a find.

    `restarts` is given for a member of a group. Once the group has started over, its penalty replaces the member's own
    for repeated failures.
    """
    modifiers = named((word("rating"), rating), *extra, _repeat(fluxon.failed_finds, restarts))
    return fluxon.awareness_part(iq), *modifiers, *fluxon.bonuses(points)


def grip_parts(fluxon: Fluxon, carry: int, points: int, *extra: Part, restarts: int | None = None) -> tuple[Part, ...]:
    """Return the skill and the modifiers of a grip. `restarts` works as it does in `find_parts`."""
    modifiers = named((word("carry"), carry), *extra, _repeat(fluxon.failed_grips, restarts))
    return fluxon.mastery_part(), *modifiers, *fluxon.bonuses(points)


def _after(streak: Streak, roll: Check, now: int) -> Streak:
    return Streak() if roll.success else streak.longer(now)


def find(
    fluxon: Fluxon, iq: int, site: int, rating: int, points: int, modifier: int, now: int, die: Die, *under: Part
) -> tuple[Fluxon, Check]:
    """Spend the points and roll a find, and return the fluxon and the roll. The result replaces any earlier find."""
    fluxon = fluxon.spending(points)
    roll = open_check(die, find_parts(fluxon, iq, rating, points, *under, (word("modifier"), modifier)))
    found = Find(site=site, carry=carry_of(roll.margin)) if roll.success else None
    return fluxon.but(find=found, failed_finds=_after(fluxon.failed_finds, roll, now)), roll


def carry_at(fluxon: Fluxon, site: int) -> int | None:
    """Return the carry for a grip at that site, or None if there is nothing there to grip."""
    if found := fluxon.found_at(site):
        return found.carry
    return 0 if fluxon.held_at(site) else None


def grip(
    fluxon: Fluxon, site: int, rating: int, points: int, modifier: int, now: int, die: Die, *under: Part
) -> tuple[Fluxon, Check]:
    """Spend the points and roll a grip, and return the fluxon and the roll.

    If they already have a hold at the site, a success keeps the better margin and a failure drops the hold.
    """
    fluxon.mastery_part()
    if (carry := carry_at(fluxon, site)) is None:
        where = tr("The last find belongs to another site.") if fluxon.find else tr("There is nothing to grip yet.")
        raise Refusal.worded(where, tr("Use `/flux find` here first."))
    fluxon = fluxon.spending(points).moved([UNPLACED], to=site)
    roll = open_check(die, grip_parts(fluxon, carry, points, *under, (word("modifier"), modifier)))
    earlier = fluxon.held_at(site)
    hold = None if earlier else fluxon.hold
    if roll.success:
        margin = grip_margin(roll.margin, roll.critical, rating)
        hold = Hold(site=site, margin=max(margin, earlier.margin if earlier else 0))
    return fluxon.but(hold=hold, failed_grips=_after(fluxon.failed_grips, roll, now)), roll


@dataclass(frozen=True)
class Contact:
    """A Contact holds the find and the grip of one try at contacting the Matrix.

    A roll is None if it was not reached, or was too hopeless to make.
    """

    find: Check | None
    grip: Check | None

    @property
    def made(self) -> bool:
        return self.grip is not None and self.grip.success


def contact(
    fluxon: Fluxon,
    iq: int,
    rating: int,
    points: tuple[int, int],
    restarts: int | None,
    now: int,
    die: Die,
    *under: Part,
) -> tuple[Fluxon, Contact]:
    """Roll a find and then a grip to contact the Matrix, and return the fluxon and the rolls.

    `points` are declared for the find and for the grip, and the grip's are spent only if it is rolled. `restarts` is
    None for a lone fluxon.
    """
    fluxon.spending(sum(points))
    alone = restarts is None
    parts = find_parts(fluxon, iq, rating, points[0], CONTACT, *under, restarts=restarts)
    if not alone and total_of(parts) < LOWEST_SKILL:
        return fluxon, Contact(None, None)
    found = open_check(die, parts)
    fluxon = fluxon.spending(points[0]).let_go()
    if alone or found.success:
        fluxon = fluxon.but(failed_finds=_after(fluxon.failed_finds, found, now))
    parts = grip_parts(fluxon, carry_of(found.margin), points[1], CONTACT, *under, restarts=restarts)
    if not found.success or total_of(parts) < LOWEST_SKILL:
        return fluxon, Contact(found, None)
    gripped = open_check(die, parts)
    fluxon = fluxon.spending(points[1])
    if alone or gripped.success:
        fluxon = fluxon.but(failed_grips=_after(fluxon.failed_grips, gripped, now))
    return fluxon, Contact(found, gripped)


def failure_roll(rating: int, debt: int, die: Die) -> Throw:
    """Roll on the Failure Table. `debt` is the fluxon's negative balance, which raises the total."""
    return throw(die, 3, (word("rating"), rating), (word("debt"), -debt))


def manifestation_roll(rating: int, die: Die) -> Throw:
    """Roll on the Manifestation Table."""
    return throw(die, 3 + rating)


def spontaneous_target(rating: int, gifted_present: bool) -> int:
    """Return the highest total of three dice on which a spontaneous manifestation happens."""
    return 3 + rating + (2 if gifted_present else 0)
