"""This module takes actions back, together with the later ones that depend on them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from zlib import crc32

from bot.play.attempts.wards import ward_mark
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.history.undo_notes import announce
from bot.store.journal import journal
from bot.store.journal.entries import Change, Entry
from bot.store.kinds import KINDS, MODELS, Thing, kind_of
from bot.store.records import ONLY
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Step
from rules.base import Refusal
from rules.characters import holdings
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.rolls.ask import Ask
from rules.text import fold

OFFERED = 25
_PLAY = ("character:", "encounter:", "attempt:")


def _also_alters(scene: Scene, change: Change) -> Iterator[str]:
    """Yield the addresses of what a change affects without writing it, and which later actions may have relied on.

    Examples are the wards on someone and a manifestation's rivals.
    """
    if change.kind == "ward" and (plan := (change.before or change.after or {}).get("plan")):
        yield from (f"ward:{ward_mark(subject)}" for subject in plan["subjects"])
        keyed = (*plan.get("named", ()), *(change.before or change.after or {}).get("npcs", ()))
        bearers = filter(None, (scene.things.peek(Character, one["key"]) for one in keyed))
        yield from (f"ward:{ward_mark(one.name)}" for one in bearers)
    if change.kind == "ward" and (maker := (change.before or {}).get("maker_name")):
        # A ward follows its maker's new name only while it is in force.
        yield f"character~{fold(maker)}"
    if change.kind == "attempt" and (change.after or {}).get("step") == Step.OVER:
        attempt = scene.things.peek(Attempt, change.key)
        if attempt and attempt.manifestation:
            yield f"manifestation:{attempt.manifestation}"


def _would_feel_time(scene: Scene, change: Change) -> bool:
    """Return whether a move of the clock could have affected a thing as it was before this change."""
    if change.kind != "character":
        return change.kind == "slot_loan" or (change.kind == "site" and bool((change.before or {}).get("lapses")))
    now = scene.things.peek(Character, change.key)
    # With the character gone, only their deletion holds the whole of them.
    earlier = change.taken_back(now) if now or change.after is None else None
    return isinstance(earlier, Character) and earlier.feels_time


def _is_gone(scene: Scene, address: str) -> bool:
    kind, key = address.split(":", 1)
    return KINDS[MODELS[kind]].needed and scene.things.peek(MODELS[kind], key) is None


def _only_altered(scene: Scene, chain: list[int], addresses: set[str]) -> bool:
    """Return whether the addresses are all of characters that undoing the chain would neither make nor remove."""
    whole = {
        address
        for number in chain
        for change in journal.changes(scene.things, number)
        if (address := f"{change.kind}:{change.key}") in addresses
        and (change.before is None or change.after is None or _is_gone(scene, address))
    }
    return not whole and all(address.startswith("character:") for address in addresses)


def _permanent() -> Refusal:
    return Refusal("That can no longer be undone: it is too old, or tied to something permanent, such as an erasure.")


def _part_that_stands(change: Change, state: Thing | None) -> Change:
    """Return as much of a change as nothing permanent has changed since.

    Refuse if that leaves out a counter or an item, since half of a gift would then be undone.
    """
    part = change.where_it_stands(state)
    if holdings.FIELDS.intersection(change.after or ()).difference(part.after or ()):
        raise _permanent()
    return part


def traced(scene: Scene, number: int) -> tuple[list[int], set[str]]:
    """Return the chain of entries that undoing entry `number` takes back, oldest first, and some characters.

    A later action joins the chain if it used what the chain wrote, or removed what the chain needs. The characters are
    given by address, and are those whom something permanent has touched since, such as a turn that an erasure passed
    on.
    """
    chain: list[int] = []
    wrote: set[str] = set()
    settled: set[str] = set()
    timed = False
    for later, touched, can_undo in journal.touched_since(scene.things, number):
        # A plain roll changed nothing, so it can stand whatever happens before it.
        shared = wrote.intersection((*touched.wrote, *touched.read)) if touched.wrote else set()
        if timed and f"clock:{ONLY}" in touched.wrote:
            shared.add(f"clock:{ONLY}")
        if later != number and not shared:
            continue
        if not can_undo:
            if not chain or not _only_altered(scene, chain, shared):
                raise _permanent()
            settled |= shared
            continue
        chain.append(later)
        # Which character is active ties nothing together.
        wrote.update(address for address in touched.wrote if not address.startswith("player:"))
        wrote.update(address for address in touched.read if _is_gone(scene, address))
        for change in journal.changes(scene.things, later):
            wrote.update(_also_alters(scene, change))
            timed = timed or _would_feel_time(scene, change)
    if not chain:
        raise Refusal("That action has already been undone.", "See what is left with `/gm undo`.")
    return chain, settled


@dataclass(frozen=True)
class Plan:
    """A Plan is what one undo would take back and change."""

    entries: dict[int, Entry]
    """This holds the chosen action and then the later ones that depend on it, by their numbers."""
    changes: list[tuple[Thing | None, Thing | None]]
    """This pairs each thing as it is now with the thing as it would be."""
    continuations: dict[int, list[Entry]]
    """This holds the entries for what each of those actions told in places other than its own."""

    def whole(self, number: int) -> list[Entry]:
        """Return one action's entry in every place."""
        return [self.entries[number], *self.continuations[number]]

    @property
    def everywhere(self) -> list[Entry]:
        """Return the entries of all the actions, in every place."""
        return [entry for number in self.entries for entry in self.whole(number)]

    @property
    def seal(self) -> int:
        """Return a checksum of the actions. Confirm carries it, so that it never takes back more than was shown."""
        return crc32(repr(list(self.entries)).encode())


def offered(scene: Scene, character: Character | None, page: int) -> Page[tuple[int, Entry]]:
    """Return one page of the actions that can still be undone, or of only those that name or changed one character."""
    scene.require_gm()
    numbers = journal.undoable(scene.things)
    if character and numbers:
        numbers = _concerning(scene, numbers, character)
    # The entry of a volley is long, so only those on the page are read.
    shown = page_of(numbers, page, OFFERED)
    return Page(list(_with_entries(scene, shown.items)), shown.number, shown.more, shown.total)


def _with_entries(scene: Scene, numbers: Iterable[int]) -> Iterator[tuple[int, Entry]]:
    for number in numbers:
        if entry := journal.entry(scene.things, number):
            yield number, entry


def _concerning(scene: Scene, numbers: list[int], character: Character) -> list[int]:
    """Return those of the actions, which are given newest first, that changed a character or that name them."""
    since = journal.touched_since(scene.things, numbers[-1])
    wanted = {number for number, touched, _ in since if f"character:{character.key}" in touched.wrote}
    for number, entry in _with_entries(scene, [number for number in numbers if number not in wanted]):
        if any(character.key in note.concerns for note in entry.story):
            wanted.add(number)
    return [number for number in numbers if number in wanted]


def fixed_since(scene: Scene, number: int, character: Character | None) -> bool:
    """Return whether an erasure has made later play permanent, so that this entry is not the latest action."""
    for later, touched, can_undo in journal.touched_since(scene.things, number):
        if can_undo or not any(address.startswith(_PLAY) for address in touched.wrote):
            continue
        entry = journal.entry(scene.things, later)
        if entry is None or entry.head.action == ERASING:
            continue
        if any(character is None or character.key in note.concerns for note in entry.story):
            return True
    return False


def _require_own_channels(scene: Scene, states: dict[tuple[str, str], Thing | None]) -> None:
    """Refuse to bring a fight back to a channel that another has been moved to since."""
    present = {one.key: one for one in scene.things.all(Encounter)}
    staying = [one for key, one in present.items() if states.get((kind_of(Encounter), key), one)]
    taken = {lookup.home(scene, one) for one in staying} - {0}
    for state in states.values():
        if isinstance(state, Encounter) and state.key not in present and lookup.home(scene, state) in taken:
            raise Refusal(
                "That would bring a fight back to a channel that has another now.",
                "Take that one elsewhere with `/combat move` first.",
            )


def plan(scene: Scene, number: int) -> Plan:
    """Work out what undoing entry `number` would change, without changing anything."""
    scene.require_gm()
    things = scene.things
    chain, settled = traced(scene, number)
    states: dict[tuple[str, str], Thing | None] = {}
    for later in reversed(chain):
        for change in journal.changes(things, later):
            address = change.kind, change.key
            state = states[address] if address in states else things.peek(MODELS[change.kind], change.key)
            if f"{change.kind}:{change.key}" in settled:
                change = _part_that_stands(change, state)
            # A later choice of active character stands.
            if change.kind != "player" or change.stands_in(state):
                states[address] = change.taken_back(state)
    changes = [(things.peek(MODELS[kind], key), state) for (kind, key), state in states.items()]
    entries = {later: entry for later in chain if (entry := journal.entry(things, later))}
    _require_own_channels(scene, states)
    continuations = {later: journal.continuations(things, later) for later in entries}
    return Plan(entries, [(now, then) for now, then in changes if now != then], continuations)


def undo(scene: Scene, planned: Plan) -> None:
    """Carry out a plan: restore the things, mark the entries as undone, and announce it."""
    for now, then in planned.changes:
        if then:
            scene.things.put(then)
        elif now:
            scene.things.drop(now)
    for number in planned.entries:
        journal.mark_undone(scene.things, number)
    entries = planned.everywhere
    tables = (entry.head.site for entry in entries if entry.public and not entry.head.left_behind)
    scene.site = next(filter(None, tables), scene.site)
    scene.undoing = True
    announce(scene, entries, planned.changes)


def _blows(change: Change) -> tuple[set[int], set[int]]:
    """Return the numbers of the blows that awaited a defence before and after a change to a fight."""
    before, after = ({one["number"] for one in (side or {}).get("blows", ())} for side in (change.before, change.after))
    return before, after


def _encounters(scene: Scene, number: int) -> list[Change]:
    return [change for change in journal.changes(scene.things, number) if change.kind == "encounter"]


def _struck(scene: Scene, number: int) -> set[int]:
    """Return the numbers of the blows that an action struck."""
    return {blow for before, after in map(_blows, _encounters(scene, number)) for blow in after - before}


def _asks(scene: Scene, number: int) -> list[Change]:
    return [change for change in journal.changes(scene.things, number) if change.kind == kind_of(Ask)]


def _called_for(scene: Scene, number: int) -> set[int | str]:
    """Return what an action left to be answered: the numbers of its blows, or the key of its ask."""
    return {*_struck(scene, number), *(change.key for change in _asks(scene, number) if change.before is None)}


def _answered(scene: Scene, number: int) -> set[int | str]:
    """Return the blows that an action answered if it was a defence, or the ask if it was a roll for one.

    Passing the turn and leaving a fight settle blows too, but they are actions of their own.
    """
    action = journal.whole(scene.things, number).entry.head.action
    if action.startswith("answer"):
        return {change.key for change in _asks(scene, number)}
    alone = _encounters(scene, number) if action.startswith("defend") else []
    return {blow for before, after in map(_blows, alone) for blow in before - after}


def with_what_it_answered(scene: Scene, actions: Sequence[int]) -> int:
    """Return the newest of `actions`, which comes first, or the attack or the ask that it answered.

    The answer itself is returned if undoing that would take back anything but its own answers.
    """
    newest, *earlier = actions
    answered = _answered(scene, newest)
    if not answered:
        return newest
    for number in earlier:
        called_for = _called_for(scene, number)
        if answered <= called_for:
            with suppress(Refusal):
                chain, _ = traced(scene, number)
                if all(_answered(scene, later) & called_for for later in chain[1:]):
                    return number
    return newest


ERASING = "privacy erase"
"""The journal records what an erasure did to everyone else under this action's name."""
