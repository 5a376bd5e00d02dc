"""A limit that all the parts of one upload share."""

from rules.base import Refusal


class Exhausted(Refusal):
    """The upload as a whole is past a limit, so no more of it is worth reading."""


class Allowance:
    def __init__(self, most: int, message: str) -> None:
        """`message` is marked with `later`, and may quote the limit as {most}."""
        self._most, self._message, self._spent = most, message, 0

    def spend(self, amount: int) -> None:
        """Call this before the work that it pays for."""
        self._spent += amount
        if self._spent > self._most:
            raise Exhausted(self._message, most=self._most)
