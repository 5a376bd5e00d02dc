"""The one reminder that a long wait gets."""

from bot.cards.combat.prompts import wait_buttons
from bot.cards.core import live
from bot.cards.core.card import Button, Card, Press
from bot.cards.core.markdown import bold, mention
from bot.play.core.scene import Scene
from bot.play.gm import waits
from bot.play.gm.waits import Wait
from bot.store.outbox import Pending
from bot.store.waits import Spot
from rules.characters.character import Character
from rules.combat.encounter import Encounter


def _buttons(scene: Scene, wait: Wait, for_gm: bool) -> tuple[Button, ...]:
    kind, key, _ = wait.spot
    if for_gm:
        return (Button("GM", Press("gm", key), "primary"),) if wait.task == "attempt" else ()
    if wait.task != "attempt":
        fight = scene.things.need(Encounter, key)
        return wait_buttons(scene, fight, next((blow for blow in fight.blows if blow.number == wait.blow), None))
    call = live.drawn(scene, Pending(what="ping", kind=kind, key=key))
    return call.buttons if call else ()


def reminder(scene: Scene, pending: Pending) -> Card | None:
    """None once the wait is over. A GM's comes by DM, or in the channel if that failed and it is no secret."""
    wait = waits.at(scene.things, Spot(pending.kind, pending.key, pending.body))
    if wait is None:
        return None
    since = waits.since(scene.things, wait)
    called = pending.reader or waits.player_of(scene.things, wait)
    if since is None or not called or (wait.hidden and not pending.by_dm):
        return None
    where = bold(scene.campaign.name) if pending.by_dm else mention(called)
    link = live.link(scene, wait.site, pending.kind, pending.key)
    character = scene.things.peek(Character, wait.character)
    what = f"{bold(character.name)}'s {wait.task}" if character else "The fight"
    if pending.astray:
        cure = "`/gm inbox`" if wait.task == "attempt" else "`/combat move`"
        return Card(
            content=f"⏰ {where} · {what} has waited since <t:{since}:R>, and I cannot call its player in its channel. "
            f"Run {cure} where it should go on."
        )
    content = f"⏰ {where} · {what} came to you <t:{since}:R> and is still waiting. [Go to the scene]({link})"
    return Card(
        content=content, buttons=_buttons(scene, wait, bool(pending.reader)), mention=0 if pending.by_dm else called
    )
