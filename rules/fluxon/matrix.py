"""The Matrix: its reaction, its memory of a fluxon, the imprint, and sensing its resistance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from rules.base import Frozen
from rules.clock import DAY, Minutes, Streak
from rules.dice import Check, Part, Reaction, named
from rules.fluxon.fluxon import Fluxon
from rules.house import HouseRules

RUNS_WILD = 3


class LastAttempt(Frozen):
    at: Minutes
    serial: int
    """Orders attempts that finish while the clock stands still."""
    failed: bool


class Mood(Frozen):
    """How the Matrix regards one fluxon. All of it is secret."""

    refusals: Streak = Streak()
    biased_until: Minutes | None = None
    last: LastAttempt | None = None

    def by(self, now: int) -> Self:
        biased = self.biased_until is not None and now < self.biased_until
        return self.but(refusals=self.refusals.by(now), biased_until=self.biased_until if biased else None)

    def soured(self, unwarded: int, now: int, house: HouseRules) -> Self:
        if Reaction.of(unwarded) > Reaction.BAD or not house.bias_days:
            return self
        return self.but(biased_until=now + house.bias_days * DAY)

    def answered(self, total: int, unwarded: int, needed: int, now: int) -> Self:
        if total >= needed:
            return self.but(refusals=Streak())
        return self if unwarded >= needed else self.but(refusals=self.refusals.longer(now))


def average(figures: Iterable[int]) -> int:
    listed = list(figures)
    return sum(listed) // len(listed)


def latest(moods: Iterable[Mood]) -> LastAttempt | None:
    return max((mood.last for mood in moods if mood.last), key=lambda last: last.serial, default=None)


def suggested_modifier(since: int) -> int:
    """For a reaction, from the game time since the last attempt."""
    return -2 if since < 7 * DAY else 1 if since >= 30 * DAY else 0


@dataclass(frozen=True)
class Circle:
    """Those in contact, as the Matrix meets them. A lone fluxon is a circle of one."""

    fluxons: Sequence[Fluxon]
    moods: Sequence[Mood]

    @property
    def affinity(self) -> int:
        return average(fluxon.affinity for fluxon in self.fluxons)

    def reaction_parts(self, points: int, modifier: int, contests: int | None, house: HouseRules) -> tuple[Part, ...]:
        """Every modifier but the ward. `contests` counts earlier contest reactions, and is None outside a contest."""
        last, size = latest(self.moods), len(self.fluxons)
        return named(
            ("Affinity", self.affinity),
            ("Flux Points", points),
            ("GM", modifier),
            ("Bias", average(0 if mood.biased_until is None else house.bias_penalty for mood in self.moods)),
            ("Last attempt failed", -size if size > 1 and last and last.failed else 0),
            ("Earlier refusals", average(-mood.refusals.count for mood in self.moods))
            if contests is None
            else ("Earlier contests", contests * house.contest_penalty),
        )

    def mastery_parts(self, *modifiers: Part) -> tuple[Part, ...]:
        mastery = average(fluxon.mastery or 0 for fluxon in self.fluxons)
        debt = average(fluxon.debt for fluxon in self.fluxons)
        name = "Mastery" if len(self.fluxons) == 1 else "Average Mastery"
        return (name, mastery), *named(*modifiers, ("Negative balance", debt))


def imprint_outcome(roll: Check) -> str:
    if roll.success:
        return "It happens as asked."
    if roll.critical:
        return "A disaster."
    return "It is subtly flawed." if roll.margin >= -2 else "Something else happens."


def control_outcome(roll: Check) -> str:
    if roll.success:
        return (
            "Full control: the GM is generous with what it will do."
            if roll.critical
            else "In control: it obeys reasonable suggestions, and can be dismissed."
        )
    return "No control, and it turns on the fluxon too." if roll.critical else "No control: the GM runs it."


def sense_parts(fluxon: Fluxon, iq: int, rating: int, points: int) -> tuple[Part, ...]:
    return fluxon.awareness_part(iq), *named(("Flux Rating", rating)), *fluxon.bonuses(points)


def sensed(modifier: int, exactly: bool) -> str:
    """What a successful Sense tells of one secret modifier, the ward included."""
    if exactly:
        return f"exactly {modifier:+,}" if modifier else "exactly 0"
    if modifier > -5:
        return "a few at most"
    return f"at least {-(modifier // 10) * 5:,}"
