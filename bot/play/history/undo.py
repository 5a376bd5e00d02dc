"""Taking actions back. An attack and its defences are offered as one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from zlib import crc32

from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from bot.play.history.dependants import traced, with_dependants
from bot.play.history.undo_notes import announce
from bot.store.journal import journal
from bot.store.journal.entries import Change, Entry
from bot.store.journal.journal import REACH
from bot.store.kinds import MODELS, Thing
from rules.base import Refusal
from rules.characters.character import Character

OFFERED = 25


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


def offered(scene: Scene, character: Character | None, page: int) -> Page[tuple[int, Entry]]:
    """All that is in reach, or only what names or changed one character."""
    scene.require_gm()
    actions = journal.undoable(scene.things, REACH, REACH)
    if character and actions:
        since = journal.touched_since(scene.things, actions[-1][0])
        changed = {number for number, touched, _ in since if f"character:{character.key}" in touched.wrote}
        actions = [
            (number, entry)
            for number, entry in actions
            if number in changed or any(character.key in note.concerns for note in entry.story)
        ]
    return page_of(actions, page, OFFERED)


def plan(scene: Scene, number: int) -> Plan:
    scene.require_gm()
    things, (chain, settled) = scene.things, traced(scene, number)
    states: dict[tuple[str, str], Thing | None] = {}
    for later in reversed(chain):
        for change in journal.changes(things, later):
            address = change.kind, change.key
            state = states[address] if address in states else things.peek(MODELS[change.kind], change.key)
            if f"{change.kind}:{change.key}" in settled:
                change = change.where_it_stands(state)
            # A later choice of active character stands.
            if change.kind != "player" or change.stands_in(state):
                states[address] = change.taken_back(state)
    changes = [(things.peek(MODELS[kind], key), state) for (kind, key), state in states.items()]
    entries = {later: entry for later in chain if (entry := journal.entry(things, later))}
    return Plan(entries, [(now, then) for now, then in changes if now != then])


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
    announce(scene, entries, planned.changes)


def _blows(change: Change) -> tuple[set[int], set[int]]:
    before, after = ({one["number"] for one in (side or {}).get("blows", ())} for side in (change.before, change.after))
    return before, after


def _encounters(scene: Scene, number: int) -> list[Change]:
    return [change for change in journal.changes(scene.things, number) if change.kind == "encounter"]


def _struck(scene: Scene, number: int) -> set[int]:
    return {blow for before, after in map(_blows, _encounters(scene, number)) for blow in after - before}


def _answered(scene: Scene, number: int) -> set[int]:
    """Next and leaving settle blows too, but they are actions of their own."""
    alone = (change for change in _encounters(scene, number) if set(change.after or ()) == {"blows"})
    return {blow for before, after in map(_blows, alone) for blow in before - after}


def whole_attack(scene: Scene, actions: Sequence[int]) -> int:
    """The first of `actions`, which run from the newest, or if it is a defence, the attack that it answered.

    It stays the defence if the attack would take anything but its own defences with it.
    """
    newest, *earlier = actions
    for number in earlier if (answered := _answered(scene, newest)) else ():
        if answered <= (struck := _struck(scene, number)):
            with suppress(Refusal):
                if all(_answered(scene, later) & struck for later in with_dependants(scene, number)[1:]):
                    return number
    return newest
