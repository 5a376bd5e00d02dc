"""An attack and its defences are separate actions, which undo offers as one."""

from collections.abc import Sequence
from contextlib import suppress

from bot.play.dependants import with_dependants
from bot.play.scene import Scene
from bot.store import journal
from bot.store.entries import Change
from rules.base import Refusal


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
