"""A DefencePrompt stores the one message on which all of an action's attacks await their defences."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from pydantic import Field

from rules.base import Frozen
from rules.notes import Note
from rules.wording import Role

MAX_PASSAGES = 101
MAX_NOTES = 100


class Passage(Frozen):
    """A Passage is a run of the notes on a prompt."""

    notes: Annotated[tuple[Note, ...], Field(max_length=MAX_NOTES)] = ()
    blow: int = 0
    """This is the number of the blow whose outcome will take the place of these notes, or 0 if they stay."""


class DefencePrompt(Frozen):
    first: int
    last: int
    """Its blows have the numbers from `first` to this."""
    turn: int
    """This is the encounter's public step when the prompt was made."""
    opens_turn: bool = False
    """It came as a turn began, so it also calls whoever is up."""
    passages: Annotated[tuple[Passage, ...], Field(max_length=MAX_PASSAGES)] = ()
    """These hold what the table has been told."""

    def has(self, blow: int) -> bool:
        return self.first <= blow <= self.last

    def answered(self, blow: int, notes: Sequence[Note]) -> Self:
        """Put a blow's outcome in the place that was kept for it."""
        outcome = _passage(notes)
        return self.but(passages=tuple(outcome if one.blow == blow else one for one in self.passages))


def _passage(notes: Sequence[Note]) -> Passage:
    return Passage(notes=tuple(notes[-MAX_NOTES:]))


def passages(notes: Iterable[Note], blows: Iterable[int]) -> tuple[Passage, ...]:
    """Split an action's notes into passages, with a place kept for the outcome of each of its blows."""
    unplaced = list(blows)
    found: list[Passage] = []
    run: list[Note] = []
    for note in notes:
        if note.role is Role.AWAITED and unplaced:
            found += [_passage(run), Passage(notes=(note,), blow=unplaced.pop(0))]
            run = []
        else:
            run.append(note)
    return *found, _passage(run)
