"""This module defines an ask, which is a GM's call for several characters to make one roll each."""

from collections.abc import Container
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.base import Frozen
from rules.effects.clauses import Effects
from rules.notes import Note
from rules.text import Key, Phrase
from rules.wording import Named

MAX_ASKED = 25
MAX_OPEN = 20
MAX_NOTES = 100


class Asked(Frozen):
    """An Asked is one character's place in an ask. It holds only what the table may know."""

    who: Named
    state: Literal["awaited", "rolled", "excused"] = "awaited"
    by_gm: bool = False
    """A GM rolled for their player."""
    notes: Annotated[tuple[Note, ...], Field(max_length=MAX_NOTES)] = ()
    """These are the roll and what then befell them. A blind roll leaves none."""


class Ask(Frozen):
    """An Ask lasts until nobody is awaited. It is kept after that, since its card is drawn from it."""

    key: Key
    site: int
    roll: Phrase
    """This is the roll as the GM typed it."""
    among_arcanists: bool = False
    """The party had an arcanist when it was made, so a number after a skill is a difficulty."""
    blind: bool = False
    success: Effects = ()
    failure: Effects = ()
    """These two lines are secret until they fall on someone."""
    asked: Annotated[tuple[Asked, ...], Field(max_length=MAX_ASKED)] = ()

    @property
    def awaited(self) -> list[str]:
        """Return the keys of those who have still to roll."""
        return [one.who.key for one in self.asked if one.state == "awaited"]

    def answered(self, answer: Asked) -> Self:
        """Return the ask with that answer in its character's place."""
        return self.but(asked=[answer if one.who.key == answer.who.key else one for one in self.asked])

    def excusing(self, keys: Container[str]) -> Self:
        """Return the ask with none of these characters awaited any longer."""
        gone = {key for key in self.awaited if key in keys}
        return self.but(asked=[one.but(state="excused") if one.who.key in gone else one for one in self.asked])

    def forgetting(self, keys: Container[str]) -> Self:
        """Return the ask without the characters who are being erased."""
        return self.but(asked=[one for one in self.asked if one.who.key not in keys])
