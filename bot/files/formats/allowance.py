"""This module defines a limit that all the parts of one upload share."""

from rules.base import Refusal


class Exhausted(Refusal):
    """The upload as a whole is past a limit, so no more of it is worth reading."""


class Allowance:
    """An Allowance counts what an upload has used of one limit."""

    def __init__(self, most: int, message: str) -> None:
        """Set the limit. `message` must be marked with `later`, and may quote the limit as {most}."""
        self._most, self._message, self._spent = most, message, 0

    def spend(self, amount: int) -> None:
        """Count this amount, and raise Exhausted if it passes the limit. Call this before the work that it pays for."""
        self._spent += amount
        if self._spent > self._most:
            raise Exhausted(self._message, most=self._most)
