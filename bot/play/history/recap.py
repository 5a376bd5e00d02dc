"""The story so far, as much of it as the caller may read."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from bot.play.history import Reader
from bot.play.scene import Scene
from bot.progress import tracked
from bot.store import journal
from bot.store.entries import Entry
from rules.notes import Note

Since = Literal["me", "day", "week", "all"]
SHORT = 100
"""More actions than this are heavy work, and never fit on a card."""
MOST = 50_000

_SECONDS = {"day": 24 * 3600, "week": 7 * 24 * 3600}
_ECHOES = {"attempts.taken": "attempts.contests", "attempts.runs_wild": "attempts.contests"}


class Long(Exception):
    """More has happened than may be read outside a worker."""


class Beat(NamedTuple):
    at: int
    note: Note
    secret: bool
    """The table does not know it."""


def _entries(scene: Scene, since: Since) -> Iterator[Entry]:
    """Newest first."""
    user = scene.caller.user
    topics = ["story", "story:gm" if scene.is_gm else f"story:user:{user}"]
    after = max(journal.numbers_by(scene.things, user, 1), default=0) if since == "me" else 0
    start = scene.caller.at - _SECONDS[since] if since in _SECONDS else 0
    entries = Reader(scene).entries(topics, after, start)
    return (entry for _, entry in entries if not entry.undone and scene.sees(entry.head.site))


def _once(notes: list[Note], for_gm: bool) -> list[Note]:
    """Without what only repeats, for another card or another member, something that the reader has read."""
    said = {note.say for note in notes}
    return [note for note in notes if _ECHOES.get(note.say) not in said and not (for_gm and note.quoting)]


def beats(scene: Scene, since: Since, short: bool = False) -> list[Beat]:
    reader, for_gm, found = Reader(scene), scene.is_gm, []
    for number, entry in enumerate(tracked(islice(_entries(scene, since), MOST), MOST)):
        if short and number == SHORT:
            raise Long
        told = {(note.who, note.say, note.written_text) for note in entry.public}
        found += [
            Beat(entry.head.at, reader.renamed(note), (note.who, note.say, note.written_text) not in told)
            for note in reversed(_once(entry.beats(reader.notes(entry)), for_gm))
        ]
    return found[::-1]
