"""Taking one person out of what is stored. It goes by key alone, so nobody's words are searched or changed."""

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
    user: int
    keys: frozenset[str]
    """Of every character that they have had, deleted ones too, and their own for when they played none."""

    @cached_property
    def _nameless(self) -> dict[str, Named]:
        return dict.fromkeys(self.keys, _NOBODY)

    @property
    def topics(self) -> list[str]:
        return [f"user:{self.user}", *(f"{who}:{key}" for key in self.keys for who in ("open", "secret"))]

    def note(self, note: Note) -> Note:
        return note.naming(self._nameless)

    def _owns(self, note: Note) -> bool:
        return note.who in self.keys or note.quoting in self.keys

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        return tuple(self.note(note) for note in notes if not self._owns(note))

    def _within(self, value: Any) -> Any:
        if isinstance(value, Note):
            return self.note(value)
        if isinstance(value, Named):
            return self._nameless.get(value.key, value)
        if isinstance(value, tuple):
            return tuple(self._within(one) for one in value if not (isinstance(one, Note) and self._owns(one)))
        if not isinstance(value, Frozen):
            return value
        value = value.forgetting(self.keys) if hasattr(value, "forgetting") else value
        changes = {name: new for name, old in value.__dict__.items() if (new := self._within(old)) != old}
        return value.but(**changes) if changes else value

    def thing(self, thing: Thing) -> Thing | None:
        """None if it was theirs."""
        stored = KINDS[type(thing)]
        return (
            None
            if stored.whose(thing) in self.keys
            else cast("Thing | None", self._within(stored.without_user(thing, self.user)))
        )

    def entry(self, entry: Entry) -> Entry:
        theirs = entry.head.actor == self.user
        heard = (one for one in entry.private.whispers if one.owner != self.user and not self._owns(one.note))
        whispers = (one.but(note=self.note(one.note)) for one in heard)
        ledger = (one for one in entry.private.ledger if one.owner != self.user)
        return entry.but(
            head=entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head,
            public=self.notes(entry.public),
            private=Private(whispers=tuple(whispers), ledger=tuple(ledger)),
            secret=entry.secret.but(
                story=self.notes(entry.secret.story), **({"dice": (), "bulk": ()} if theirs else {})
            ),
        )

    def touched(self, touched: Touched) -> Touched:
        """Without them and their characters, through whom nothing depends on anything any longer."""
        theirs = {f"character:{key}" for key in self.keys}
        names = [one for one in (*touched.wrote, *touched.read) if one.startswith("character~")]
        named = not theirs.isdisjoint(touched.wrote)
        return touched.without({f"player:{self.user}", *theirs, *(names if named else ())})

    def _held_in(self, value: Any) -> bool:
        if isinstance(value, dict | list):
            return any(map(self._held_in, value.values() if isinstance(value, dict) else value))
        return value == self.user or value in self.keys

    def _unnamed(self, value: Any, in_note: bool = False) -> Any:
        """Some of a thing's fields, as stored, with the notes among them no longer naming the erased."""
        if isinstance(value, list):
            return [self._unnamed(one, in_note) for one in value]
        if not isinstance(value, dict):
            return value
        if in_note and value.keys() == {"key", "name"} and value["key"] in self.keys:
            return _NOBODY.model_dump()
        return {name: self._unnamed(one, in_note or name == "values") for name, one in value.items()}

    def _change(self, change: Change) -> Change:
        """Someone else's attempt that was aimed at them names them no more here than where it is stored."""
        if change.kind != kind_of(Attempt) or change.after is None:
            return change
        if change.before is not None:
            return change.but(before=self._unnamed(change.before), after=self._unnamed(change.after))
        left = self.thing(Attempt.model_validate_json(json.dumps(change.after)))
        return change.but(after=left.model_dump(mode="json")) if left else change

    def _holds(self, change: Change) -> bool:
        return self._held_in([change.key, change.before, change.after])

    def changes(self, changes: list[Change]) -> list[Change] | None:
        """What an action did to others can still be undone. None if undoing it would bring back something of theirs."""
        others = [change for change in changes if change.key != str(self.user) and change.key not in self.keys]
        others = [self._change(change) if self._holds(change) else change for change in others]
        return None if any(map(self._holds, others)) else others
