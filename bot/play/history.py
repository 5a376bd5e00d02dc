"""The journal, as much of it as the caller may read."""

from dataclasses import dataclass

from bot.play.scene import Scene
from bot.store import journal
from bot.store.entries import Entry, Posting
from rules.character import Character
from rules.notes import Note

PAGE = 8


@dataclass(frozen=True)
class Seen:
    actor: int
    name: str
    clock: int
    notes: tuple[Note, ...]
    ledger: tuple[Posting, ...]
    undone: bool


def as_player(entry: Entry, user: int) -> Seen:
    whispers = (whisper.note for whisper in entry.private.whispers if whisper.owner == user)
    ledger = tuple(posting for posting in entry.private.ledger if posting.owner == user)
    return Seen(entry.head.actor, entry.head.name, entry.head.clock, (*entry.public, *whispers), ledger, entry.undone)


def as_gm(entry: Entry) -> Seen:
    return Seen(entry.head.actor, entry.head.name, entry.head.clock, entry.story, entry.private.ledger, entry.undone)


def _topics(scene: Scene, character: Character | None, ledger: bool) -> list[str] | None:
    user = scene.caller.user
    if character is None:
        if scene.is_gm:
            return ["ledger"] if ledger else None
        return [f"ledger:user:{user}"] if ledger else ["table", f"user:{user}"]
    key, own = character.key, scene.controls(character.owner)
    if ledger:
        return [f"ledger:{key}" if own else "nothing"]
    return [f"open:{key}", *([f"own:{key}"] if own else []), *([f"secret:{key}"] if scene.is_gm else [])]


def page(scene: Scene, character: Character | None, ledger: bool, number: int) -> tuple[list[Seen], bool]:
    """Newest first. Also says whether there are older entries."""
    entries = journal.newest(scene.things, _topics(scene, character, ledger), number * PAGE, PAGE + 1)
    seen = [as_gm(entry) if scene.is_gm else as_player(entry, scene.caller.user) for entry in entries[:PAGE]]
    return seen, len(entries) > PAGE
