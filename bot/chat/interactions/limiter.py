"""Limit how often one user may act."""

from collections import OrderedDict, deque
from math import ceil

from rules.base import Refusal
from rules.language import noun
from rules.text import counted

_ACTION = noun("action")


class Limiter:
    """A Limiter lets each user do something so many times in any minute. Zero means no limit."""

    def __init__(self, per_minute: int, what: str = _ACTION) -> None:
        self._per_minute, self._noun = per_minute, what
        self._recent: OrderedDict[int, deque[float]] = OrderedDict()

    def admit(self, user: int, now: float) -> None:
        """Count one more use by that user, or refuse it if they have reached the limit."""
        if not self._per_minute:
            return
        while self._recent and next(iter(self._recent.values()))[-1] <= now - 60:
            self._recent.popitem(last=False)
        times = self._recent.setdefault(user, deque(maxlen=self._per_minute))
        wait = times[0] + 60 - now if len(times) == self._per_minute else 0
        if wait > 0:
            raise Refusal(
                "The limit is {actions} a minute, so nothing was changed. Try again in {seconds}.",
                actions=counted(self._per_minute, self._noun),
                seconds=counted(ceil(wait), "second"),
            )
        times.append(now)
        self._recent.move_to_end(user)
