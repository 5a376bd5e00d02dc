"""This module draws a refusal as a private error, with whatever will help the caller to go on."""

from bot.cards import live
from bot.cards.characters.sheet import ready_made_buttons
from bot.cards.characters.status import status
from bot.cards.combat.tracker import tracker_card
from bot.cards.core.card import Answer, Button, Card, Colour, Press, confirming
from bot.cards.core.markdown import plain, stack
from bot.cards.core.notes import warning
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters.tracker import tracker
from rules.base import Refusal
from rules.combat.encounter import Encounter
from rules.language import tr

SHOWS_STATE = ("attempt", "status", "encounter")
"""A refusal with one of these offers is shown above a card of how things stand now."""


def refused(refusal: Refusal, present: Card | None = None) -> Answer:
    """Answer with a refusal, either above the `present` card or on its own with any buttons that it offers."""
    text = warning(refusal)
    if present:
        return Answer(private=[present.but(content=text)])
    offers: dict[str | None, tuple[Button, ...]] = {
        "character": ready_made_buttons(),
        "gm": (Button(tr("How to set up"), Press("help", "gms")),),
        "prepare": (Button(tr("Prepare"), Press("prepare", refusal.key), "primary"),),
        "close_in": (Button(tr("Close in"), Press("closein", refusal.key), "primary"),),
    }
    return Answer(private=[Card(text=text, colour=Colour.BAD, buttons=offers.get(refusal.offer, ()))])


def asking_first(question: Refusal, confirm: Press) -> Card:
    """Draw the warning that a player must confirm before their action is played."""
    text = stack("⚠️", plain(question.cause), tr("Go ahead?"), gap=" ")
    return Card(text=text, colour=Colour.GOLD, buttons=confirming(confirm))


def present_state(scene: Scene, refusal: Refusal) -> Card:
    """Draw how things stand now, for someone who pressed a button from an earlier moment."""
    if refusal.offer == "attempt":
        return live.for_caller(AttemptInPlay.open(scene, refusal.key))
    if refusal.offer == "encounter":
        encounter = scene.things.need(Encounter, refusal.key)
        scene.go_to("encounter", encounter.key, encounter.site)
        return tracker_card(tracker(scene, encounter, scene.callers_view))
    return status(scene, roster.from_button(scene, refusal.key, None))
