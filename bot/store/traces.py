"""Taking one person out of what is stored. It goes by key alone, so nobody's words are searched or changed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from bot.store.entries import Change, Entry, Private, Touched
from bot.store.shelves import SHELVES, Thing
from rules.base import Frozen
from rules.notes import Note
from rules.wording import SOMEONE, Named

_NOBODY = Named(key="", name=SOMEONE)


@dataclass(frozen=True)
class Traces:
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
        shelf = SHELVES[type(thing)]
        return (
            None
            if shelf.whose(thing) in self.keys
            else cast("Thing | None", self._within(shelf.left(thing, self.user)))
        )

    def entry(self, entry: Entry) -> Entry:
        theirs = entry.head.actor == self.user
        # Schema 1 kept only words, so what they did as their character may name it in a note that is nobody's.
        in_character = theirs and any(note.who in self.keys for note in entry.story)

        def kept(notes: Iterable[Note]) -> tuple[Note, ...]:
            return self.notes(note for note in notes if not in_character or note.say or note.who or note.roll)

        heard = (one for one in entry.private.whispers if one.owner != self.user and not self._owns(one.note))
        whispers = (one.but(note=self.note(one.note)) for one in heard)
        ledger = (one for one in entry.private.ledger if one.owner != self.user)
        return entry.but(
            head=entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head,
            public=kept(entry.public),
            private=Private(whispers=tuple(whispers), ledger=tuple(ledger)),
            secret=entry.secret.but(story=kept(entry.secret.story), **({"dice": (), "bulk": ()} if theirs else {})),
        )

    def touched(self, touched: Touched) -> Touched:
        """Without their id and their characters' names. The rest stays, for undo to know what depended on what."""
        named = any(f"character:{key}" in touched.wrote for key in self.keys)

        def kept(addresses: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(
                one
                for one in addresses
                if one != f"player:{self.user}" and not (named and one.startswith("character~"))
            )

        return Touched(wrote=kept(touched.wrote), read=kept(touched.read))

    def _held_in(self, value: Any) -> bool:
        if isinstance(value, dict | list):
            return any(map(self._held_in, value.values() if isinstance(value, dict) else value))
        return value == self.user or value in self.keys

    def changes(self, changes: list[Change]) -> list[Change] | None:
        """What an action did to others can still be undone. None if undoing it would bring back something of theirs."""
        others = [change for change in changes if change.key != str(self.user) and change.key not in self.keys]
        return None if self._held_in([[one.key, one.before, one.after] for one in others]) else others
