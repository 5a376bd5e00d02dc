"""Recognising one person in a campaign's records, and taking them out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.play.scene import Scene
from bot.store import journal
from bot.store.entries import Entry, Private
from rules.character import Character
from rules.notes import Note
from rules.text import fold

SOMEONE = "Someone"


@lru_cache(maxsize=16)
def _pattern(names: frozenset[str]) -> re.Pattern[str]:
    """A name as it is spelt, or in any case where it stands alone, as a target does. So Will is not every will."""
    either = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    alone = rf'(?:^|(?<=")|(?<=, )|(?<=\bon )|(?<=\bat ))(?i:{either})(?=$|[",.!;:]| \()'
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)|{alone}")


@dataclass(frozen=True)
class Traces:
    user: int
    keys: frozenset[str]
    """Of every character that they have had, deleted ones too."""
    names: dict[str, int]
    """Each with the journal entry in which it first appears."""

    def by(self, entry: int) -> "Traces":
        """What was written before a character had a name cannot have meant them."""
        return replace(self, names={name: since for name, since in self.names.items() if since <= entry})

    def found_in(self, stored: str) -> bool:
        if str(self.user) in stored or any(f'"{key}"' in stored for key in self.keys):
            return True
        return bool(_pattern(frozenset(self.names)).search(stored.replace('\\"', '"')))

    def text(self, text: str, length: int | None = None) -> str:
        return _pattern(frozenset(self.names)).sub(SOMEONE, text)[:length]

    def note(self, note: Note) -> Note:
        return note.but(text=self.text(note.text), detail=self.text(note.detail))

    def notes(self, notes: Iterable[Note]) -> tuple[Note, ...]:
        return tuple(self.note(note) for note in notes if note.who not in self.keys)

    def entry(self, entry: Entry) -> Entry:
        theirs = entry.head.actor == self.user
        whispers = (one.but(note=self.note(one.note)) for one in entry.private.whispers if one.owner != self.user)
        ledger = (one for one in entry.private.ledger if one.owner != self.user)
        return entry.but(
            head=entry.head.but(actor=0, name=SOMEONE) if theirs else entry.head,
            public=self.notes(entry.public),
            private=Private(whispers=tuple(whispers), ledger=tuple(ledger)),
            secret=entry.secret.but(story=self.notes(entry.secret.story), dice=() if theirs else entry.secret.dice),
        )


def traces_of(scene: Scene) -> Traces:
    user, characters = scene.caller.user, scene.things.all(Character)
    keys = {f"u{user}", *(one.key for one in characters if one.owner == user)}
    for _, entry, _ in journal.matching(scene.things, lambda _, stored: str(user) in stored):
        keys |= {whisper.note.who for whisper in entry.private.whispers if whisper.owner == user}
    nameless = Traces(user, frozenset(keys), {})
    names: dict[str, int] = {}
    for number, entry, _ in journal.matching(scene.things, lambda _, stored: nameless.found_in(stored)):
        names = {note.name: number for note in entry.story if note.who in keys} | names
    names = {one.name: 0 for one in characters if one.owner == user} | names
    # A namesake's mentions are not theirs to erase.
    others = {"", *(fold(one.name) for one in characters if one.owner != user)}
    return replace(nameless, names={name: since for name, since in names.items() if fold(name) not in others})
