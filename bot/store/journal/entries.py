"""These models make up a journal entry. Its parts are kept apart by who may read them."""

import json
from collections import Counter
from collections.abc import Container, Sequence
from operator import not_
from typing import Annotated, Any

from pydantic import Field

from bot.store.kinds import MODELS, Thing
from rules.base import Frozen
from rules.characters.character import Character
from rules.clock import Minutes
from rules.notes import Note
from rules.text import Key

MAX_NOTES = 50_000
LISTED_DICE = 60
SHEET_CHANGED, SHEET_CHANGES_READ = "sheets.changed", "gm.sheet_changes_read"
"""Notes with these templates are indexed under them, for the inbox."""
ROLLED_BLIND = "asks.rolled_blind"
"""A note with this template marks a roll whose effects the table was not told."""
GIVEN = "holdings.given"
"""A note with this template marks a gift, which is undone whole or not at all."""

Notes = Annotated[tuple[Note, ...], Field(max_length=MAX_NOTES, fail_fast=True)]


class Head(Frozen):
    """A Head says who took an action, what it was, and where and when they took it."""

    actor: int
    name: str = ""
    action: str
    site: int
    parent: int = 0
    """This is the channel or category above its site."""
    at: Annotated[int, Field(ge=0, le=10**11)]
    """This is in seconds since 1970."""
    clock: Minutes
    attempts: Annotated[tuple[Key, ...], Field(max_length=MAX_NOTES, exclude_if=not_)] = ()
    """These are the keys of the attempts that the action changed or moved."""
    from_outside: Annotated[bool, Field(exclude_if=not_)] = False
    """It does not show that its actor could read its site: they were elsewhere, or lacked Read Message History."""
    left_behind: Annotated[bool, Field(exclude_if=not_)] = False
    """Its site is where an imported attempt or fight used to be played, and so is no channel of this campaign."""
    continues: Annotated[bool, Field(exclude_if=not_)] = False
    """It is no action of its own, but what the one before it told in another place."""


class Whisper(Frozen):
    """A Whisper is a note that only one member and the GMs may read."""

    owner: int
    note: Note


class Posting(Frozen):
    """A Posting is one line of the Flux Point ledger."""

    who: str
    name: str
    owner: int
    change: int
    balance: int


class Private(Frozen):
    """Each item in this part of an entry is for its owner and the GMs."""

    whispers: Annotated[tuple[Whisper, ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()
    ledger: Annotated[tuple[Posting, ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()


class Secret(Frozen):
    """This part of an entry is for the GMs alone."""

    story: Notes = ()
    """This is the whole of what happened, in order. It is empty when the table saw it all."""
    dice: Annotated[tuple[tuple[int, int], ...], Field(max_length=MAX_NOTES, fail_fast=True)] = ()
    """This holds the sides and the face of every die that was rolled, unless they are in `bulk`."""
    bulk: Annotated[tuple[tuple[int, int, int], ...], Field(max_length=MAX_NOTES, exclude_if=not_)] = ()
    """This holds the sides, count and sum of each size of die, when there were more than a card would ever show."""

    @classmethod
    def of(cls, story: Sequence[Note], dice: Sequence[tuple[int, int]]) -> "Secret":
        """Build the secret part of an entry, with only the sums of the dice if there are too many to list."""
        if len(dice) <= LISTED_DICE:
            return cls(story=story, dice=dice)
        counts, sums = Counter(sides for sides, _ in dice), Counter[int]()
        for sides, face in dice:
            sums[sides] += face
        return cls(story=story, bulk=[(sides, count, sums[sides]) for sides, count in counts.items()])


class Entry(Frozen):
    """An Entry is the journal's record of one action in one place."""

    head: Head
    public: Notes = ()
    private: Private = Private()
    secret: Secret = Secret()
    undone: bool = False

    @property
    def story(self) -> tuple[Note, ...]:
        """Return the whole of what happened, as a GM may read it."""
        return self.secret.story or self.public

    def topics(self) -> set[str]:
        """Return the topics under which this entry is indexed.

        Open topics are anyone's, own topics their owner's, and secret topics a GM's.
        """
        topics = {f"open:{key}" for note in self.public for key in note.concerns}
        if self.public:
            topics.add("table")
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
    """This lists what an action wrote and read, as addresses such as "character:c1".

    A name in use counts too, as "character~tamara".
    """

    wrote: tuple[str, ...] = ()
    read: tuple[str, ...] = ()

    def without(self, addresses: Container[str]) -> "Touched":
        wrote, read = (tuple(one for one in some if one not in addresses) for some in (self.wrote, self.read))
        return Touched(wrote=wrote, read=read)


class Change(Frozen):
    """A Change holds the fields of one thing that an action changed. None means that the thing did not exist."""

    kind: str
    key: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None

    def _onto(self, thing: Thing | None, fields: dict[str, Any] | None) -> Thing | None:
        """Return the thing with those fields laid over its own, or None if `fields` is None."""
        if fields is None:
            return None
        # A long chain of actions changes one sheet again and again, and a sheet can be long.
        if isinstance(thing, Character):
            return thing.but(**fields)
        kept = thing.model_dump(mode="json") if thing else {}
        return MODELS[self.kind].model_validate_json(json.dumps(kept | fields))

    def stands_in(self, thing: Thing | None) -> bool:
        """Return whether the thing is still as this change left it."""
        # Compared as models, since a change may be older than some of their fields.
        if thing is None or self.after is None:
            return thing is None and self.after is None
        return self._onto(thing, self.after) == thing

    def where_it_stands(self, thing: Thing | None) -> "Change":
        """Return this change without the fields that have changed again since."""
        same = {name: now for name, now in (self.after or {}).items() if self.but(after={name: now}).stands_in(thing)}
        return self.but(before={name: (self.before or {})[name] for name in same}, after=same)

    def taken_back(self, thing: Thing | None) -> Thing | None:
        """Return the thing as it is once this change is undone, or None if the change created it."""
        return self._onto(thing, self.before)
