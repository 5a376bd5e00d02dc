"""This module declares the Apply button of a table's result."""

from dataclasses import replace

from bot.cards import live
from bot.cards.attempts.effects import befallen, blanks
from bot.cards.core.card import Answer, Form
from bot.cards.core.notes import notice
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts import results, targets
from bot.play.attempts.targets import Choice, Offer
from bot.play.core.scene import Scene
from bot.store.records import InboxItem
from rules.language import tr


def chosen(scene: Scene, offer: Offer, pressed: Pressed, optional: bool = False) -> Choice:
    """Read the effects and the targets that a GM gave on a form."""
    return targets.choose(scene, offer, pressed.text("effects"), pressed.picked("targets"), optional)


def _form(scene: Scene, pressed: Pressed) -> Form:
    return Form(
        tr("Apply"),
        blanks(scene, results.offer(scene, results.on_button(scene, pressed.key, pressed.step)), required=True),
    )


@on("result", _form)
def _apply(scene: Scene, pressed: Pressed) -> Answer:
    result = results.on_button(scene, pressed.key, pressed.step)
    offer = results.offer(scene, result)
    results.apply(scene, result, offer, chosen(scene, offer, pressed))
    item = scene.things.peek(InboxItem, result.item)
    return replace(befallen(scene, scene.told), update=live.for_gm(scene, item) if item else notice(tr("Applied.")))
