"""Which later actions must be taken back with an earlier one."""

from collections.abc import Iterator

from bot.play.attempts.wards import ward_mark
from bot.play.core.scene import Scene
from bot.store.journal import journal
from bot.store.journal.entries import Change
from bot.store.kinds import KINDS, MODELS
from bot.store.records import ONLY
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Step
from rules.base import Refusal
from rules.characters.character import Character
from rules.text import fold


def _also_alters(scene: Scene, change: Change) -> Iterator[str]:
    """What others went by, though this change did not write it: the wards on someone, a manifestation's rivals."""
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
    """Whether these are all characters, and undoing the chain would neither make nor remove one of them."""
    whole = {
        address
        for number in chain
        for change in journal.changes(scene.things, number)
        if (address := f"{change.kind}:{change.key}") in addresses
        and (change.before is None or change.after is None or _is_gone(scene, address))
    }
    return not whole and all(address.startswith("character:") for address in addresses)


def traced(scene: Scene, number: int) -> tuple[list[int], set[str]]:
    """A later action depends on the chain if it used what the chain wrote, or removed what the chain needs.

    Also returns the characters whom something permanent has touched since, such as a turn that an erasure passed on.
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
                raise Refusal(
                    "That can no longer be undone: it is too old, or tied to something permanent, such as an erasure."
                )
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


def with_dependants(scene: Scene, number: int) -> list[int]:
    return traced(scene, number)[0]
