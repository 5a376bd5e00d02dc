"""This module asks a player before an action that would cost them something that they may not have noticed."""

from collections.abc import Sequence

from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.text import fingerprint


class Question(Refusal):
    """A Question stops an action until the caller confirms it. Its `key` stands for what they were warned of."""


def ask_first(scene: Scene, warnings: Sequence[str]) -> None:
    """Go on only if there is nothing to warn of, or if the caller has pressed Confirm under these very warnings."""
    cause = " ".join(warnings)
    if warnings and scene.caller.agreed_to != fingerprint(cause):
        raise Question.worded(cause, key=fingerprint(cause))
