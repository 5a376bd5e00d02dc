"""Taking actions back."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from zlib import crc32

from bot.play.scene import Scene, Told
from bot.play.wards import ward_mark
from bot.store import journal
from bot.store.entries import Entry
from bot.store.shelves import MODELS, Thing
from rules.base import Refusal
from rules.notes import Note
from rules.text import counted, shortened

REACH = 500
"""How many journal entries back undo can go."""
OFFERED = 25
LISTED = 8
_NEEDED = ("character", "attempt", "manifestation", "encounter")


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


def _wards_raised_or_ended(scene: Scene, number: int) -> Iterator[str]:
    for change in journal.changes(scene.things, number):
        if change.kind == "ward" and (plan := (change.before or change.after or {}).get("plan")):
            yield from (f"ward:{ward_mark(subject)}" for subject in plan["subjects"])


def _is_gone(scene: Scene, address: str) -> bool:
    kind, key = address.split(":", 1)
    return kind in _NEEDED and scene.things.peek(MODELS[kind], key) is None


def _with_dependants(scene: Scene, number: int) -> list[int]:
    """A later action depends on the chain if it used what the chain wrote, or removed what the chain needs."""
    chain: list[int] = []
    wrote: set[str] = set()
    for later, touched, can_undo in journal.touched_since(scene.things, number):
        # A plain roll changed nothing, so it can stand whatever happens before it.
        if later == number or (touched.wrote and not wrote.isdisjoint((*touched.wrote, *touched.read))):
            if not can_undo:
                raise Refusal("That can no longer be undone: it is tied to something permanent, such as an erasure.")
            chain.append(later)
            wrote.update(touched.wrote, (address for address in touched.read if _is_gone(scene, address)))
            wrote.update(_wards_raised_or_ended(scene, later))
    if not chain:
        raise Refusal("That action has already been undone. See what is left with /gm undo.")
    return chain


def plan(scene: Scene, number: int) -> Plan:
    scene.require_gm()
    things, chain = scene.things, _with_dependants(scene, number)
    states: dict[tuple[str, str], Thing | None] = {}
    for later in reversed(chain):
        for change in journal.changes(things, later):
            model, address = MODELS[change.kind], (change.kind, change.key)
            state = states[address] if address in states else things.peek(model, change.key)
            kept = state.model_dump(mode="json") if state else {}
            earlier = None if change.before is None else model.model_validate_json(json.dumps(kept | change.before))
            states[address] = earlier
    changes = [(things.peek(MODELS[kind], key), state) for (kind, key), state in states.items()]
    entries = {later: entry for later in chain if (entry := journal.entry(things, later))}
    return Plan(entries, [(now, then) for now, then in changes if now != then])


def _announce(scene: Scene, entries: list[Entry]) -> None:
    """The table hears only of what it saw. If nobody but the GMs knew of an action, nobody else learns of this."""
    for entry in entries[:LISTED]:
        scene.confide(None, "Undone", shortened(entry.story[0].gist, 200) if entry.story else "An action.")
    seen = [entry for entry in entries if entry.public or entry.private.whispers]
    if seen:
        gists = [shortened(entry.public[0].gist, 200) for entry in seen if entry.public][:LISTED]
        text = f"The GM took back {counted(len(seen), 'action')}."
        notice = Note(label="Undone", text=text, detail="\n".join(gists))
        scene.told.append(Told(notice, notice))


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
