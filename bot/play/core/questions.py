"""This module asks a player before an action that would cost them something that they may not have noticed."""

from collections.abc import Sequence

from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.text import fingerprint

_MARK = 8
"""A Question's key is two digests of this length: one of who acts in which turn, and one of its warnings."""


class Question(Refusal):
    """A Question stops an action until the caller confirms it."""


def ask_first(scene: Scene, actor: Character, warnings: Sequence[str]) -> None:
    """Go on only if there is nothing to warn of, or if the caller has pressed Confirm under these very warnings."""
    agreed_to = scene.caller.agreed_to
    if not (warnings or agreed_to):
        return
    encounter = scene.things.peek(Encounter, actor.encounter)
    moment = fingerprint(f"{actor.key} {actor.encounter} {encounter and encounter.public_step}")[:_MARK]
    if agreed_to and not agreed_to.startswith(moment):
        raise Refusal(
            "The turn or the character has changed since I asked, so nothing was done. Do it again if you like."
        )
    cause = " ".join(warnings)
    key = moment + fingerprint(cause)[:_MARK]
    if warnings and agreed_to != key:
        raise Question.worded(cause, key=key)
