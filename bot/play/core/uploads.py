"""Whatever waits for Confirm. It can be confirmed once, and only by whoever asked."""

from bot.play.core.scene import Scene
from bot.store import staging


def hold(scene: Scene, kind: str, data: bytes = b"") -> int:
    """Returns the number for its buttons."""
    caller = scene.caller
    staging.stage(scene.things.db, caller.user, kind, caller.interaction, caller.at, data)
    return caller.interaction


def take(scene: Scene, kind: str, number: int) -> bytes:
    return staging.take(scene.things.db, scene.caller.user, kind, number, scene.caller.at)


def hold_for_campaign(scene: Scene, kind: str) -> int:
    """For what can be done to this campaign once, however many are asked."""
    return hold(scene, kind, b"%d" % scene.things.campaign)


def take_for_campaign(scene: Scene, kind: str, number: int) -> None:
    staging.discard_alike(scene.things.db, kind, take(scene, kind, number))


def discard(scene: Scene, number: int, kind: str = "") -> None:
    """With a kind, also the pieces of it that came after that number."""
    staging.discard_pieces(scene.things.db, scene.caller.user, kind)
    staging.discard(scene.things.db, scene.caller.user, number)
