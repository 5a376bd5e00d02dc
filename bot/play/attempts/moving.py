"""Bringing an attempt whose channel is lost to another."""

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.scene import Scene
from bot.play.gm import waits
from bot.store import outbox
from bot.store.outbox import Pending
from rules.base import Refusal


def bring(scene: Scene, key: str, lost: int) -> None:
    """`lost` is where its card could not be posted. Like a fight's move, this is beyond undo."""
    here, things = scene.site, scene.things
    attempt = AttemptInPlay.open(scene, key).attempt
    if scene.site != lost:
        raise Refusal(
            "That attempt has been given a channel since.", "Find its card with `/flux status` or `/gm inbox`."
        )
    if not (scene.is_gm or scene.acted_in(lost or attempt.site)):
        raise Refusal("Only a GM, or someone who played in its channel, can bring that here. Ask one of them.")
    scene.site = here
    outbox.rehome(things.db, things.campaign, "attempt", key, here)
    waits.time_afresh(things, [attempt], scene.caller.at)
    scene.to_send.append(Pending(what="card", kind="attempt", key=key, channel=here))
