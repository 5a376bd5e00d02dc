"""This module limits the work of one action, so that nobody can keep a server's game, or the bot, waiting.

Each limit elsewhere bounds one thing: a roll's dice, a line's clauses, a burst's shots. Together they multiply, so an
action also has one budget for everything that it does.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

MAX_STEPS = 8_000
"""A step is one small change, such as a wound, a turn counted off or a line told. An attack takes under a hundred."""
DICE_A_STEP = 4
MAX_DICE = MAX_STEPS * DICE_A_STEP


class OverBudget(Exception):
    """The action has used up its budget. Its transaction is rolled back."""


@dataclass
class Budget:
    """A Budget counts the dice and the steps that one action has used."""

    dice: int = 0
    steps: int = 0
    causes: Counter[Hashable] = field(default_factory=Counter)
    """This counts how many steps went on each thing that `spent_on` named."""

    @property
    def used(self) -> float:
        """Return the work done so far in steps, with dice counted at `DICE_A_STEP`."""
        return self.steps + self.dice / DICE_A_STEP


_BUDGET: ContextVar[Budget | None] = ContextVar("budget", default=None)


def spend(*, steps: int = 0, dice: int = 0) -> None:
    """Count work against the budget of the action under way, if it has one."""
    if (budget := _BUDGET.get()) is None:
        return
    budget.steps += steps
    budget.dice += dice
    if budget.used > MAX_STEPS:
        raise OverBudget


def lift() -> None:
    """Let the rest of this action take what it needs. This is for work that must not fail, and cannot be split."""
    _BUDGET.set(None)


@contextmanager
def within(budget: Budget) -> Iterator[None]:
    """Count all work against this budget until the block ends."""
    token = _BUDGET.set(budget)
    try:
        yield
    finally:
        _BUDGET.reset(token)


@contextmanager
def spent_on(cause: Hashable) -> Iterator[None]:
    """Put the work that is done meanwhile down to that cause, so that a refusal can name the costliest."""
    budget = _BUDGET.get() or Budget()
    before = budget.used
    try:
        yield
    finally:
        budget.causes[cause] += round(budget.used - before)
