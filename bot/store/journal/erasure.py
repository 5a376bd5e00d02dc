"""Take one person out of what is stored. This goes by key alone, so nobody's words are searched or changed."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from bot.store.journal.entries import Change, Entry, Private, Touched
from bot.store.kinds import KINDS, Thing, kind_of
from rules.attempts.attempt import Attempt
from rules.base import Frozen
from rules.notes import Note
from rules.wording import SOMEONE, Named

_NOBODY = Named(key="", name=SOMEONE)


@dataclass(frozen=True)
class Erasure:
    """An Erasure returns notes, things and journal entries as they are without one user."""

    user: int
    keys: frozenset[str]
    """These are the keys of every character that they have had, deleted ones too.

    Their own key is among them, for when they played none.
    """

    @cached_property
    def _nameless(self) -> dict[str, Named]:
        return dict.fromkeys(self.keys, _NOBODY)

    @property
    def topics(self) -> list[str]:
        """Return the topics that index entries under this user or their characters."""
        return [f"user:{self.user}", *(f"{who}:{key}" for key in self.keys for who in ("open", "secret"))]

    def note(self, note: Note) -> Note:
        """Return a note with "Someone" in place of their names."""
        return note.naming(self._nameless)

    def _owns(self, note: Note) -> bool:
        return note.who in self.keys or note.quoting in self.keys

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        """Return the notes that are neither theirs nor quote them, with their names taken out."""
        return tuple(self.note(note) for note in notes if not self._owns(note))

    def _within(self, value: Any) -> Any:
        """Return any stored value with their notes dropped and their names taken out, at every depth."""
        if isinstance(value, Note):
            return self.note(value)
        if isinstance(value, Named):
            return self._nameless.get(value.key, value)
        if isinstance(value, tuple):
            return tuple(self._within(one) for one in value if not (isinstance(one, Note) and self._owns(one)))
        if not isinstance(value, Frozen):
            return value
        value = value.forgetting(self.keys) if hasattr(value, "forgetting") else value
        fields = {name: self._within(old) for name, old in value.__dict__.items()}
        changes = {name: new for name, new in fields.items() if new != value.__dict__[name]}
        return value.but(**changes) if changes else value

    def thing(self, thing: Thing) -> Thing | None:
        """Return a thing without their part in it, or None if it was theirs."""
        stored = KINDS[type(thing)]
        if stored.whose(thing) in self.keys:
            return None
        return cast("Thing | None", self._within(stored.without_user(thing, self.user)))

    def entry(self, entry: Entry) -> Entry:
        """Return an entry without their name, their notes, their whispers, their postings or their dice."""
        theirs = entry.head.actor == self.user
        heard = (one for one in entry.private.whispers if one.owner != self.user and not self._owns(one.note))
        whispers = (one.but(note=self.note(one.note)) for one in heard)
        ledger = (one for one in entry.private.ledger if one.owner != self.user)
        head = entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head
        dice = {"dice": (), "bulk": ()} if theirs else {}
        secret = entry.secret.but(story=self.notes(entry.secret.story), **dice)
        private = Private(whispers=tuple(whispers), ledger=tuple(ledger))
        return entry.but(head=head, public=self.notes(entry.public), private=private, secret=secret)

    def touched(self, touched: Touched) -> Touched:
        """Return the addresses without them and their characters, through whom no action depends on another now."""
        theirs = {f"character:{key}" for key in self.keys}
        if not theirs.isdisjoint(touched.wrote):
            theirs.update(one for one in (*touched.wrote, *touched.read) if one.startswith("character~"))
        return touched.without({f"player:{self.user}", *theirs})

    def _held_in(self, value: Any) -> bool:
        """Return whether a JSON value holds their id or one of their keys."""
        if isinstance(value, dict | list):
            return any(map(self._held_in, value.values() if isinstance(value, dict) else value))
        return value == self.user or value in self.keys

    def _unnamed(self, value: Any, in_note: bool = False) -> Any:
        """Return some of a thing's fields, as stored, with the notes among them no longer naming the erased."""
        if isinstance(value, list):
            return [self._unnamed(one, in_note) for one in value]
        if not isinstance(value, dict):
            return value
        if in_note and value.keys() == {"key", "name"} and value["key"] in self.keys:
            return _NOBODY.model_dump()
        return {name: self._unnamed(one, in_note or name == "values") for name, one in value.items()}

    def _change(self, change: Change) -> Change:
        """Take their name out of a change to someone else's attempt that was aimed at them."""
        if change.kind != kind_of(Attempt) or change.after is None:
            return change
        if change.before is not None:
            return change.but(before=self._unnamed(change.before), after=self._unnamed(change.after))
        left = self.thing(Attempt.model_validate_json(json.dumps(change.after)))
        return change.but(after=left.model_dump(mode="json")) if left else change

    def _holds(self, change: Change) -> bool:
        return self._held_in([change.key, change.before, change.after])

    def changes(self, changes: list[Change]) -> list[Change] | None:
        """Return an action's changes to others, which can still be undone.

        Return None if undoing them would bring back something of theirs.
        """
        others = [change for change in changes if change.key != str(self.user) and change.key not in self.keys]
        others = [self._change(change) if self._holds(change) else change for change in others]
        return None if any(map(self._holds, others)) else others
