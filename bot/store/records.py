"""These models hold what a campaign keeps besides the models of the rules."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field

from rules.base import Frozen
from rules.clock import Lapses, Minutes
from rules.flux.sites import Rating
from rules.gm.house import HouseRules
from rules.notes import Note
from rules.text import Key, Name, Prose
from rules.wording import Named, Said

DEFAULT_CAMPAIGN = 1
MAX_GMS = 10
ONLY = "only"
"""This is the key of anything that a campaign has just one of."""
STILL_OPEN = 10**11
"""This is a time later than any action's, in seconds since 1970."""


class Campaign(Frozen):
    key: Literal["only"] = "only"
    name: Name
    gms: Annotated[tuple[int, ...], Field(max_length=MAX_GMS)] = ()


class Clock(Frozen):
    """The Clock holds a campaign's game time."""

    key: Literal["only"] = "only"
    minutes: Minutes = 0


class House(Frozen):
    """The House holds a campaign's house rules."""

    key: Literal["only"] = "only"
    rules: HouseRules = Field(default_factory=HouseRules)


class Site(Frozen):
    """A Site holds a channel's Flux Rating and whether it is unsafe.

    It is keyed by channel. None leaves the choice to the channel's parent.
    """

    key: Key
    rating: Rating | None = None
    unsafe: bool | None = None
    lapses: Lapses = ()
    """These say when the rating changes back."""


class Openness(Frozen):
    """This records whether every member could read a channel or a thread, which Discord cannot say once it is gone.

    It is keyed by that place. One that was last played in before schema 4 has none.
    """

    key: Key
    open_until: Annotated[int, Field(ge=0, le=STILL_OPEN)]
    """This is the last second before an action found that it had been made private, or 0 if it always was."""


class SlotLoan(Frozen):
    """A SlotLoan says when a character's extra spell slots change back. It is keyed by character."""

    key: Key
    lapses: Lapses


class GmNote(Frozen):
    """A GmNote is what the GMs have written about a character, by whom it is keyed.

    It is kept apart from the character, so that nothing that a player can get at holds it.
    """

    key: Key
    text: Prose


class Player(Frozen):
    """A Player holds a member's active character. It is keyed by user."""

    key: Key
    active: Key
    name: str = ""
    """This is their name as it was when they last acted."""


class InboxItem(Frozen):
    """An InboxItem is a secret that waits for a GM outside any attempt. It is dropped once they have dealt with it."""

    key: Key
    kind: Literal["failure", "spontaneous", "quirk", "pulse", "blind", "spell", "sensing"]
    site: int
    who: str = ""
    hidden: bool = False
    note: Note
    more: Annotated[tuple[Note, ...], Field(max_length=40)] = ()
    """These are the other rolls of a blind roll that was several."""
    posts: Annotated[tuple[Note, ...], Field(max_length=41)] = ()
    """These are a blind roll's notes as the table may see them, where that is less than the whole."""
    result: Said | Annotated[str, Field(max_length=8000)] = ""
    """This is the row that was rolled on a table, in that table's own words."""
    draft: Said | None = None
    """This is what the GM might answer."""
    attempt: str = ""
    """This is the key of the attempt whose disaster it is."""
    applied: bool = False
    """A GM has applied its row's effects."""
    severe: bool = False
    by: int = 0
    """This is the member whose share of the inbox it takes up."""
    at: int = 0
    """This is when they sent it, in seconds since 1970."""
    quiet: bool = False
    """It came in a run of them, so no DM announces it."""

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.note, *self.more

    @property
    def words(self) -> str:
        """Return what is posted unless the GM replaces it."""
        return str(self.draft or self.result)

    @property
    def number(self) -> int:
        return int(self.key[1:])

    def naming(self, names: Mapping[str, Named]) -> Self:
        """Return this item with these names for those keys in all its notes."""
        more, posts = ([note.naming(names) for note in notes] for notes in (self.more, self.posts))
        return self.but(note=self.note.naming(names), more=more, posts=posts)
