"""The button on an attempt's card that has lost its channel."""

from bot.cards.card import Answer
from bot.cards.story import notice
from bot.chat.presses import Pressed, on
from bot.play.attempts import moving
from bot.play.scene import Scene


@on("bring")
def _bring(scene: Scene, pressed: Pressed) -> Answer:
    key, _, lost = pressed.key.partition("~")
    moving.bring(scene, key, int(lost) if lost.isdecimal() else 0)
    return Answer(update=notice("The attempt is played in this channel now. Go on from its card below."))
