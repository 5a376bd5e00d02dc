"""This module holds an action to its budget, and says what used the budget up."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple

from bot.play.core import roster
from bot.play.core.scene import Scene
from rules import budget
from rules.base import Refusal
from rules.characters.character import Character
from rules.language import later, tr


class Cause(NamedTuple):
    """A Cause is something that an action spends its budget on. Its words are translated only if they are needed."""

    words: str
    advice: str
    name: str = ""
    secret: bool = False
    """If this is true, only a GM may be told of the cause."""


VOLLEY = Cause(later("The volley has too many attacks."), later("Play some of those NPCs' turns one by one first."))
_ANYTHING = Cause(later("It changes too much at once."), later("Do it in smaller parts."))


def on_turns_of(character: Character) -> AbstractContextManager[None]:
    """Put what is spent inside the block down to one character's conditions."""
    words = later("The costliest part was the conditions of {name}.")
    advice = later("Pass less time at once, or have a GM lift some conditions with `/combat condition`.")
    return budget.spent_on(Cause(words, advice, character.name, secret=character.npc))


def on_characters_of(scene: Scene, owner: int) -> AbstractContextManager[None]:
    """Put what is spent inside the block down to one player's characters, or to the NPCs if `owner` is 0.

    Many small costs add up when the clock moves, so each is counted against its character's player too.
    """
    advice = later(
        "Pass less time at once. If that is not enough, lift their conditions or remove some with `/character delete`."
    )
    if not owner:
        return budget.spent_on(Cause(later("The costliest part was the NPCs."), advice, secret=True))
    return budget.spent_on(
        Cause(later("The costliest part was the characters of {name}."), advice, roster.player_of(scene, owner))
    )


def on_copies_of(name: str) -> AbstractContextManager[None]:
    """Put what is spent inside the block down to making copies of an NPC."""
    words, advice = later("The costliest part was the copies of {name}."), later("Add fewer at a time.")
    return budget.spent_on(Cause(words, advice, name, secret=True))


def on_renaming() -> AbstractContextManager[None]:
    """Put what is spent inside the block down to renaming the characters' starter spells and items."""
    words = later("The costliest part was the characters who have starter spells or items, whose names change too.")
    return budget.spent_on(
        Cause(words, later("First take those from some NPCs, or remove some with `/character delete`."))
    )


def on_strike(name: str, *, secret: bool) -> AbstractContextManager[None]:
    """Put what is spent inside the block down to one attack, spell or other strike."""
    words, advice = later("The costliest part was {name}."), later("Use fewer dice, effects, shots or targets.")
    return budget.spent_on(Cause(words, advice, name, secret))


def _main_cause(scene: Scene, spent: budget.Budget) -> Cause:
    """Return the narrowest of the large causes that the caller may know of, or else the costliest."""
    known = {
        cause: steps
        for cause, steps in spent.causes.items()
        if isinstance(cause, Cause) and (scene.is_gm or not cause.secret)
    }
    if large := [cause for cause, steps in known.items() if 3 * steps > spent.used]:
        return min(large, key=known.__getitem__)
    return max(known, key=known.__getitem__, default=_ANYTHING)


@contextmanager
def budgeted(scene: Scene) -> Iterator[None]:
    """Refuse the action that is played inside the block if it goes over its budget."""
    spent = budget.Budget()
    try:
        with budget.within(spent):
            yield
    except budget.OverBudget:
        limit = tr(
            "That is too much for one action, which has {steps:,} steps or {dice:,} dice, so nothing was changed.",
            steps=budget.MAX_STEPS,
            dice=budget.MAX_DICE,
        )
        words, advice, name, _ = _main_cause(scene, spent)
        raise Refusal.worded(f"{limit} {tr(words, name=name)}", tr(advice)) from None
