"""A journal entry. Its parts are kept apart by who may read them."""

import json
from collections import Counter
from collections.abc import Container, Sequence
from operator import not_
from typing import Annotated, Any

from pydantic import Field

from bot.store.kinds import MODELS, Thing
from rules.base import Frozen
from rules.characters.character import Character
from rules.gm.clock import Minutes
from rules.notes import Note
from rules.text import Key

MAX_NOTES = 50_000
LISTED_DICE = 60
SHEET_CHANGED, SHEET_CHANGES_READ = "sheets.changed", "gm.sheet_changes_read"
"""Notes with these templates are indexed under them, for the inbox."""

Notes = Annotated[tuple[Note, ...], Field(max_length=MAX_NOTES, fail_fast=True)]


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
    attempts: Annotated[tuple[Key, ...], Field(max_length=MAX_NOTES, exclude_if=not_)] = ()
    """Those that it changed or moved."""
    from_outside: Annotated[bool, Field(exclude_if=not_)] = False
    """It does not show that its actor could read its site: they were elsewhere, or lacked Read Message History."""
    left_behind: Annotated[bool, Field(exclude_if=not_)] = False
    """Its site is where an imported attempt or fight used to be played, and so is no channel of this campaign."""
    continues: Annotated[bool, Field(exclude_if=not_)] = False
    """It is no action of its own, but what the one before it told in another place."""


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

    whispers: Annotated[tuple[Whisper, ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()
    ledger: Annotated[tuple[Posting, ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()


class Secret(Frozen):
    story: Notes = ()
    """The whole of what happened, in order. Empty when the table saw it all."""
    dice: Annotated[tuple[tuple[int, int], ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()
    """Sides and face of every die rolled, unless they are in `bulk`."""
    bulk: Annotated[tuple[tuple[int, int, int], ...], Field(max_length=MAX_NOTES, exclude_if=not_)] = ()
    """Sides, count and sum, when there were more dice than a card would ever show."""

    @classmethod
    def of(cls, story: Sequence[Note], dice: Sequence[tuple[int, int]]) -> "Secret":
        if len(dice) <= LISTED_DICE:
            return cls(story=story, dice=dice)
        counts, sums = Counter(sides for sides, _ in dice), Counter[int]()
        for sides, face in dice:
            sums[sides] += face
        return cls(story=story, bulk=[(sides, count, sums[sides]) for sides, count in counts.items()])


class Entry(Frozen):
    head: Head
    public: Notes = ()
    private: Private = Private()
    secret: Secret = Secret()
    undone: bool = False

    @property
    def story(self) -> tuple[Note, ...]:
        return self.secret.story or self.public

    def topics(self) -> set[str]:
        """Open topics are anyone's, own topics their owner's, and secret topics a GM's."""
        topics = {"table", *(f"open:{key}" for note in self.public for key in note.concerns)} if self.public else set()
        owned = [(whisper.owner, whisper.note.who) for whisper in self.private.whispers]
        owned += [(posting.owner, posting.who) for posting in self.private.ledger]
        for owner, who in owned:
            topics |= {f"user:{owner}", f"own:{who}"}
        for posting in self.private.ledger:
            topics |= {"ledger", f"ledger:{posting.who}", f"ledger:user:{posting.owner}"}
        if any(note.is_story for note in self.story):
            topics.add("story" if any(note.is_story for note in self.public) else "story:gm")
            topics |= {f"story:user:{one.owner}" for one in self.private.whispers if one.note.is_story}
        topics |= {note.say for note in self.secret.story if note.say in (SHEET_CHANGED, SHEET_CHANGES_READ)}
        if self.head.action == "delete":
            topics.add("deleted")
        # Each topic is another page to write, and a GM reads the open ones too.
        secret = {key for note in self.secret.story for key in note.concerns}
        return topics | {f"secret:{key}" for key in secret if f"open:{key}" not in topics}


class Touched(Frozen):
    """Addresses such as "character:c1". A name in use counts too, as "character~tamara"."""

    wrote: tuple[str, ...] = ()
    read: tuple[str, ...] = ()

    def without(self, addresses: Container[str]) -> "Touched":
        wrote, read = (tuple(one for one in some if one not in addresses) for some in (self.wrote, self.read))
        return Touched(wrote=wrote, read=read)


class Change(Frozen):
    """Only the fields that differ. None means that the thing did not exist."""

    kind: str
    key: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None

    def _onto(self, thing: Thing | None, fields: dict[str, Any] | None) -> Thing | None:
        if fields is None:
            return None
        # A long chain of actions changes one sheet again and again, and a sheet can be long.
        if isinstance(thing, Character):
            return thing.but(**fields)
        kept = thing.model_dump(mode="json") if thing else {}
        return MODELS[self.kind].model_validate_json(json.dumps(kept | fields))

    def stands_in(self, thing: Thing | None) -> bool:
        # Compared as models, since a change may be older than some of their fields.
        return (thing and self._onto(thing, self.after)) == thing and (thing is None) == (self.after is None)

    def where_it_stands(self, thing: Thing | None) -> "Change":
        """Without the fields that have changed again since."""
        same = {name: now for name, now in (self.after or {}).items() if self.but(after={name: now}).stands_in(thing)}
        return self.but(before={name: (self.before or {})[name] for name in same}, after=same)

    def taken_back(self, thing: Thing | None) -> Thing | None:
        return self._onto(thing, self.before)
