"""Declaring a button on an attempt's card: who may press it, and at which steps."""

from collections.abc import Callable
from typing import Literal

from bot.cards import live
from bot.cards.card import Answer, Form
from bot.chat.presses import Pressed, on
from bot.play.attempts.ritual import Ritual
from bot.play.scene import Scene
from rules.fluxon.attempt import Step

Move = Callable[[Ritual, Pressed], Answer | None]
"""Most leave the answer to the attempt's cards."""


def step(
    verb: str,
    who: Literal["leader", "gm", "anyone"],
    steps: Step | frozenset[Step],
    form: Callable[[Ritual], Form] | None = None,
    exact: bool = True,
) -> Callable[[Move], Move]:
    """With `exact`, only the card of the present step works. Both the click and the form's submit are checked."""

    def checked(scene: Scene, pressed: Pressed) -> Ritual:
        if who == "gm":
            scene.require_gm()
        ritual = Ritual.open(scene, pressed.key)
        if who == "leader":
            ritual.as_leader()
        return ritual.expect(steps, pressed.step if exact else None)

    def declare(move: Move) -> Move:
        @on(verb, form and (lambda scene, pressed: form(checked(scene, pressed))))
        def _(scene: Scene, pressed: Pressed) -> Answer:
            ritual = checked(scene, pressed)
            return move(ritual, pressed) or live.stepped(ritual)

        return move

    return declare
