"""This module handles game time, which is counted in minutes from the start of a campaign."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.language import noun, tr
from rules.text import counted

HOUR = 60
DAY = 24 * HOUR
TURNS_A_MINUTE = 10
MAX_LAPSES = 20

Minutes = Annotated[int, Field(ge=0, le=10**12)]


class Streak(Frozen):
    """A Streak counts failures in a row. Each is worth -1 until an hour has passed since the last."""

    count: Annotated[int, Field(ge=0)] = 0
    at: Minutes = 0

    def longer(self, now: int) -> "Streak":
        """Return the streak with one more failure, made at this time."""
        return Streak(count=self.count + 1, at=now)

    def by(self, now: int) -> "Streak":
        """Return the streak as it stands at this time. It is empty once an hour has passed since the last failure."""
        return Streak() if now - self.at >= HOUR else self


class Lapse(Frozen):
    """A Lapse says when a figure that was set for a limited time ends, and what it then goes back to."""

    at: Minutes
    back_to: Annotated[int, Field(ge=0, le=100)] | None


Lapses = Annotated[tuple[Lapse, ...], Field(max_length=MAX_LAPSES)]
"""Lapses are kept with the soonest last."""


def lapsed(value: int | None, lapses: Lapses, now: int) -> tuple[int | None, Lapses]:
    """Return the figure as it is by `now`, and the lapses that are still to come."""
    while lapses and lapses[-1].at <= now:
        value, lapses = lapses[-1].back_to, lapses[:-1]
    return value, lapses


def lasting(value: int | None, lapses: Lapses, until: int | None) -> Lapses:
    """Return the lapses that follow from replacing `value` until that time, or for good if `until` is None.

    Whatever would have lapsed in the meantime does not come back.
    """
    if until is None:
        return ()
    value, lapses = lapsed(value, lapses, until)
    if len(lapses) == MAX_LAPSES:
        raise Refusal(
            "That already has {max_lapses} timed changes, one inside another. Set it for good, or for longer.",
            max_lapses=MAX_LAPSES,
        )
    return *lapses, Lapse(at=until, back_to=value)


def span(minutes: int) -> str:
    """Return a length of time in words, such as "2 days 1 hour"."""
    days, rest = divmod(minutes, DAY)
    amounts = ((days, noun("day")), (rest // HOUR, noun("hour")), (rest % HOUR, noun("minute")))
    return " ".join(counted(number, unit) for number, unit in amounts if number) or tr("no time")


def moment(minutes: int) -> str:
    """Return a point in game time in words, such as "Day 3, 09:00"."""
    days, rest = divmod(minutes, DAY)
    return tr("Day {day:,}, {hour:02}:{minute:02}", day=days + 1, hour=rest // HOUR, minute=rest % HOUR)
