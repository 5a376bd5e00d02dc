"""Taking actions back."""

from dataclasses import dataclass
from zlib import crc32

from bot.play.dependants import with_dependants
from bot.play.scene import Scene, Told
from bot.store import journal
from bot.store.entries import Entry
from bot.store.shelves import MODELS, Thing
from rules.notes import Note
from rules.text import counted, shortened

REACH = 500
"""How many journal entries back undo can go."""
OFFERED = 25
LISTED = 8


@dataclass(frozen=True)
class Plan:
    entries: dict[int, Entry]
    """The chosen action, then the later ones that depend on it."""
    changes: list[tuple[Thing | None, Thing | None]]
    """Each thing as it is now, and as it would be."""

    @property
    def seal(self) -> int:
        """Confirm carries this, so that it never takes back more than was shown."""
        return crc32(repr(list(self.entries)).encode())


def recent(scene: Scene) -> list[tuple[int, Entry]]:
    scene.require_gm()
    return journal.undoable(scene.things, REACH, OFFERED)


def plan(scene: Scene, number: int) -> Plan:
    scene.require_gm()
    things, chain = scene.things, with_dependants(scene, number)
    states: dict[tuple[str, str], Thing | None] = {}
    for later in reversed(chain):
        for change in journal.changes(things, later):
            address = change.kind, change.key
            state = states[address] if address in states else things.peek(MODELS[change.kind], change.key)
            # A later choice of active character stands.
            if change.kind != "player" or change.stands_in(state):
                states[address] = change.taken_back(state)
    changes = [(things.peek(MODELS[kind], key), state) for (kind, key), state in states.items()]
    entries = {later: entry for later in chain if (entry := journal.entry(things, later))}
    return Plan(entries, [(now, then) for now, then in changes if now != then])


def _quoted(note: Note, label: str = "") -> Note:
    """It stays that character's line, so that it is erased with them."""
    return Note(who=note.who, label=label, text=shortened(note.gist, 200))


def _announce(scene: Scene, entries: list[Entry]) -> None:
    """The table hears only of what it saw. If nobody but the GMs knew of an action, nobody else learns of this."""
    for entry in entries[:LISTED]:
        scene.told.append(Told(_quoted(entry.story[0] if entry.story else Note(text="An action."), "Undone")))
    seen = [entry for entry in entries if entry.public or entry.private.whispers]
    if seen:
        scene.tell(None, "Undone", f"The GM took back {counted(len(seen), 'action')}.")
        quotes = [_quoted(entry.public[0]) for entry in seen if entry.public]
        scene.told += [Told(quote, quote) for quote in quotes[:LISTED]]


def undo(scene: Scene, planned: Plan) -> None:
    for now, then in planned.changes:
        if then:
            scene.things.put(then)
        elif now:
            scene.things.drop(now)
    for number in planned.entries:
        journal.mark_undone(scene.things, number)
    entries = list(planned.entries.values())
    scene.site = next((entry.head.site for entry in entries if entry.public and entry.head.site), scene.site)
    scene.undoing = True
    _announce(scene, entries)
