"""Declaring a button on an attempt's card. Who may press it, and when, is in rules/attempts/moves.py."""

from collections.abc import Callable

from bot.cards.core import live
from bot.cards.core.card import Answer, Form
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.scene import Scene
from rules.attempts import moves
from rules.attempts.moves import MOVES, Role

Move = Callable[[AttemptInPlay, Pressed], Answer | None]
"""Most leave the answer to the attempt's cards."""


def carried(pressed: Pressed) -> list[str]:
    """What a button holds after its thing's key."""
    return pressed.key.split("~")[1:]


def key_of(pressed: Pressed) -> str:
    return pressed.key.partition("~")[0]


def checked(scene: Scene, pressed: Pressed, move: moves.Move) -> AttemptInPlay:
    if move.role is Role.GM:
        scene.require_gm()
    return AttemptInPlay.open(scene, key_of(pressed)).allowing(move, pressed.step)


def step(verb: str, form: Callable[[AttemptInPlay], Form] | None = None, like: str = "") -> Callable[[Move], Move]:
    """Both the click and the form's submit are checked, as the move `verb` or the one that it is `like`."""
    rule = MOVES[like or verb]
    checked_form = (lambda scene, pressed: form(checked(scene, pressed, rule))) if form else None

    def declare(move: Move) -> Move:
        @on(verb, checked_form)
        def _(scene: Scene, pressed: Pressed) -> Answer:
            in_play = checked(scene, pressed, rule)
            return move(in_play, pressed) or live.stepped(in_play)

        return move

    return declare
