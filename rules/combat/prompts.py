"""One action's attacks that await defences, which share a message."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.notes import Note

MAX_PASSAGES = 101
MAX_NOTES = 100
THREATENED = "combat.threatened"


class Passage(Frozen):
    notes: Annotated[tuple[Note, ...], Field(max_length=MAX_NOTES)] = ()
    blow: int = 0
    """The blow whose outcome will take the place of its notes."""


class DefencePrompt(Frozen):
    first: int
    last: int
    """Its blows have the numbers from `first` to this."""
    turn: int
    """The encounter's number when it was made."""
    opens_turn: bool = False
    """It came as a turn began, so it also calls whoever is up."""
    passages: Annotated[tuple[Passage, ...], Field(max_length=MAX_PASSAGES)] = ()
    """What the table has been told."""

    def has(self, blow: int) -> bool:
        return self.first <= blow <= self.last

    def answered(self, blow: int, notes: Sequence[Note]) -> Self:
        told = Passage(notes=tuple(notes[-MAX_NOTES:]))
        return self.but(passages=tuple(told if one.blow == blow else one for one in self.passages))


def passages(notes: Iterable[Note], blows: Iterable[int]) -> tuple[Passage, ...]:
    """The notes, with a place kept for the outcome of each blow."""
    found: list[Passage] = []
    numbers, run = iter(blows), list[Note]()
    for note in notes:
        if note.say == THREATENED and (blow := next(numbers, 0)):
            found += [Passage(notes=tuple(run[-MAX_NOTES:])), Passage(notes=(note,), blow=blow)]
            run = []
        else:
            run.append(note)
    return *found, Passage(notes=tuple(run[-MAX_NOTES:]))
