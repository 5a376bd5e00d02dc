"""This module keeps whatever waits for Confirm. Each thing can be confirmed once, and only by whoever asked for it."""

from bot.play.core.scene import Scene
from bot.store import staging


def hold(scene: Scene, kind: str, data: bytes = b"") -> int:
    """Keep data until Confirm is pressed, and return the number for its buttons."""
    caller = scene.caller
    staging.stage(scene.things.db, caller.user, kind, caller.interaction, caller.at, data)
    return caller.interaction


def take(scene: Scene, kind: str, number: int) -> bytes:
    """Remove and return the data that the caller left under that number. Refuse if it is no longer there."""
    return staging.take(scene.things.db, scene.caller.user, kind, number, scene.caller.at)


def hold_for_campaign(scene: Scene, kind: str) -> int:
    """Keep a request for something that can be done to this campaign only once, and return its number."""
    return hold(scene, kind, b"%d" % scene.things.campaign)


def take_for_campaign(scene: Scene, kind: str, number: int) -> None:
    """Take the caller's request, and discard everyone else's request for the same thing in that campaign."""
    staging.discard_alike(scene.things.db, kind, take(scene, kind, number))


def discard(scene: Scene, number: int, kind: str = "") -> None:
    """Discard what the caller left under that number. With a `kind`, discard all their pieces of that kind too."""
    staging.discard_pieces(scene.things.db, scene.caller.user, kind)
    staging.discard(scene.things.db, scene.caller.user, number)
