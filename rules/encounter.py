"""Initiative order."""

from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.dice import Die, Throw, throw
from rules.text import Key

MAX_COMBATANTS = 50


class Combatant(Frozen):
    key: Key
    initiative: Annotated[int, Field(ge=-10_000, le=10_000)]
    hidden: bool = False


class Encounter(Frozen):
    key: Key
    site: int
    starter: int
    combatants: Annotated[tuple[Combatant, ...], Field(max_length=MAX_COMBATANTS)] = ()
    current: str = ""
    """Whose turn it is; empty until the first turn begins."""
    round: int = 0
    number: int = 0
    """Counts turns, so that two presses of one Next advance once."""

    def combatant(self, key: str) -> Combatant | None:
        return next((combatant for combatant in self.combatants if combatant.key == key), None)

    def joined_by(self, newcomer: Combatant) -> Self:
        # The sort is stable, which leaves ties in order of joining.
        return self.but(combatants=tuple(sorted((*self.combatants, newcomer), key=lambda one: -one.initiative)))

    def advanced(self) -> Self:
        keys = [combatant.key for combatant in self.combatants]
        index = (keys.index(self.current) + 1) % len(keys) if self.current else 0
        return self.but(current=keys[index], round=self.round + (index == 0), number=self.number + 1)

    def without(self, key: str) -> Self:
        """Someone who leaves on their own turn passes it on."""
        moved = self.advanced() if self.current == key else self
        return moved.but(
            combatants=tuple(combatant for combatant in self.combatants if combatant.key != key),
            current="" if moved.current == key else moved.current,
            round=self.round if moved.current == key else moved.round,
        )


def initiative(dexterity: int, die: Die) -> Throw:
    return throw(die, 1, ("Dexterity", dexterity), sides=20)
