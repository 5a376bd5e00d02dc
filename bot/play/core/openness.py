"""This module records whether the places of an action are private, while Discord can still say so."""

from collections.abc import Callable

from bot.play.core.scene import Scene
from bot.store import threads
from bot.store.records import STILL_OPEN, Openness
from bot.store.things import Things


def store(things: Things, place: int, at: int, *, is_open: bool) -> None:
    """Record in one campaign whether a place was found open to all at that time."""
    known = things.peek(Openness, str(place))
    if is_open:
        open_until = STILL_OPEN
    elif known is None:
        open_until = 0
    else:
        open_until = at - 1 if known.open_until == STILL_OPEN else known.open_until
    if known is None or known.open_until != open_until:
        things.put(Openness(key=str(place), open_until=open_until))


def remember(scene: Scene, is_private: Callable[[int], bool]) -> None:
    """Record whether the caller's place is open to all, and whether a table elsewhere has been made private.

    Call this after the journal's entry is written, so that undo leaves the record alone.
    """
    caller = scene.caller
    if caller.in_private_thread:
        threads.remember_private(scene.things.db, *caller.channels[:2])
    if caller.channels:
        store(scene.things, caller.channels[0], caller.at, is_open=caller.in_the_open)
    if scene.site not in (0, *caller.channels[:1]) and is_private(scene.site):
        store(scene.things, scene.site, caller.at, is_open=False)
