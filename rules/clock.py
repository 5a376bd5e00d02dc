"""Game time, counted in minutes from the start of a campaign."""

from typing import Annotated

from pydantic import Field

from rules.base import Frozen
from rules.text import counted

HOUR = 60
DAY = 24 * HOUR

Minutes = Annotated[int, Field(ge=0, le=10**12)]


class Streak(Frozen):
    """Failures in a row, each worth -1 until an hour has passed since the last."""

    count: Annotated[int, Field(ge=0)] = 0
    at: Minutes = 0

    def longer(self, now: int) -> "Streak":
        return Streak(count=self.count + 1, at=now)

    def by(self, now: int) -> "Streak":
        return Streak() if now - self.at >= HOUR else self


def span(minutes: int) -> str:
    days, rest = divmod(minutes, DAY)
    amounts = ((days, "day"), (rest // HOUR, "hour"), (rest % HOUR, "minute"))
    return " ".join(counted(number, unit) for number, unit in amounts if number) or "no time"


def moment(minutes: int) -> str:
    days, rest = divmod(minutes, DAY)
    return f"Day {days + 1:,}, {rest // HOUR:02}:{rest % HOUR:02}"
