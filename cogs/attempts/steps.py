"""This module helps to declare a button on an attempt's card.

Who may press it, and when, is in rules/attempts/moves.py.
"""

from collections.abc import Callable

from bot.cards import live
from bot.cards.core.card import Answer, Form
from bot.chat.interactions.router import Pressed, on
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.keys import read_list
from bot.play.core.scene import Scene
from rules.attempts import moves
from rules.attempts.moves import MOVES, Role

Move = Callable[[AttemptInPlay, Pressed], Answer | None]
"""A Move handles one button. Most return None, which leaves the answer to the attempt's cards."""


def carried(pressed: Pressed) -> list[str]:
    """Return the values that a button carries after the key of its attempt, character or inbox item."""
    return read_list(pressed.key)[1:]


def key_of(pressed: Pressed) -> str:
    """Return the key that a button carries, without the values after it."""
    return read_list(pressed.key)[0]


def checked(scene: Scene, pressed: Pressed, move: moves.Move) -> AttemptInPlay:
    """Open the attempt that a button is for, and refuse unless the caller may make that move now."""
    if move.role is Role.GM:
        scene.require_gm()
    return AttemptInPlay.open(scene, key_of(pressed)).allowing(move, pressed.step)


def step(verb: str, form: Callable[[AttemptInPlay], Form] | None = None, like: str = "") -> Callable[[Move], Move]:
    """Return a decorator that makes a function the handler of the attempt's button `verb`.

    Both the click and the submitting of its form are checked, as the move `verb` or as the move that it is `like`.
    """
    rule = MOVES[like or verb]
    checked_form = (lambda scene, pressed: form(checked(scene, pressed, rule))) if form else None

    def declare(move: Move) -> Move:
        @on(verb, checked_form)
        def _(scene: Scene, pressed: Pressed) -> Answer:
            in_play = checked(scene, pressed, rule)
            return move(in_play, pressed) or live.stepped(in_play)

        return move

    return declare
