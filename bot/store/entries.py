"""A journal entry. Its parts are kept apart by who may read them."""

import json
from typing import Annotated, Any

from pydantic import Field

from bot.store.shelves import MODELS, Thing
from rules.base import Frozen
from rules.clock import Minutes
from rules.notes import Note


class Head(Frozen):
    actor: int
    name: str = ""
    action: str
    site: int
    parent: int = 0
    """The channel or category above it."""
    at: Annotated[int, Field(ge=0, le=10**11)]
    """Seconds since 1970."""
    clock: Minutes


class Whisper(Frozen):
    owner: int
    note: Note


class Posting(Frozen):
    """A line of the Flux Point ledger."""

    who: str
    name: str
    owner: int
    change: int
    balance: int


class Private(Frozen):
    """Each item is for its owner and the GMs."""

    whispers: tuple[Whisper, ...] = ()
    ledger: tuple[Posting, ...] = ()


class Secret(Frozen):
    story: tuple[Note, ...] = ()
    """The whole of what happened, in order. Empty when the table saw it all."""
    dice: tuple[tuple[int, int], ...] = ()
    """Sides and face of every die rolled."""


class Entry(Frozen):
    head: Head
    public: tuple[Note, ...] = ()
    private: Private = Private()
    secret: Secret = Secret()
    undone: bool = False

    @property
    def story(self) -> tuple[Note, ...]:
        return self.secret.story or self.public

    def topics(self) -> set[str]:
        """Open topics are anyone's, own topics their owner's, and secret topics a GM's."""
        topics = {"table", *(f"open:{note.who}" for note in self.public if note.who)} if self.public else set()
        owned = [(whisper.owner, whisper.note.who) for whisper in self.private.whispers]
        owned += [(posting.owner, posting.who) for posting in self.private.ledger]
        for owner, who in owned:
            topics |= {f"user:{owner}", f"own:{who}"}
        for posting in self.private.ledger:
            topics |= {"ledger", f"ledger:{posting.who}", f"ledger:user:{posting.owner}"}
        return topics | {f"secret:{note.who}" for note in self.secret.story if note.who}


class Touched(Frozen):
    """Addresses such as "character:c1". A name in use counts too, as "character~tamara"."""

    wrote: tuple[str, ...] = ()
    read: tuple[str, ...] = ()


class Change(Frozen):
    """Only the fields that differ. None means that the thing did not exist."""

    kind: str
    key: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None

    def stands_in(self, thing: Thing | None) -> bool:
        return (thing and thing.model_dump(mode="json", include=set(self.after or ()))) == self.after

    def taken_back(self, thing: Thing | None) -> Thing | None:
        if self.before is None:
            return None
        kept = thing.model_dump(mode="json") if thing else {}
        return MODELS[self.kind].model_validate_json(json.dumps(kept | self.before))
