"""This module sets and removes a character's own counters, and tells a balance to those who may read it."""

from bot.play.characters.editing import on_sheet
from bot.play.core import roster
from bot.play.core.completions import Choices, among
from bot.play.core.figures import tell_removed
from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.characters.character import Character
from rules.characters.counters import Counter
from rules.characters.holdings import Holding, Kind, require_no_rules_figure, require_no_slip
from rules.notes import say
from rules.text import match, tidy


def store_with_balance(scene: Scene, before: Character, after: Character, holding: Holding) -> Character:
    """Store a character, and tell their player and the GMs by how much a holding changed and what it is now."""
    now, change = holding.of(after), holding.change(before, after)
    balance = {"value": now.value, "maximum": now.maximum, "full": now.value == now.maximum}
    scene.whisper(after, say("holdings.changed", name=holding.name, change=change or None, **balance))
    return scene.things.put(after)


def edit(
    scene: Scene, character: Character, name: str, change: int | None, value: int | None, maximum: int | None
) -> Character:
    """Add to a counter or set it, and set its maximum, making it at 0 if it is new. A maximum of 0 means none."""
    if change is not None and value is not None:
        raise Refusal("Give change to add to a counter, or value to set it, but not both.")
    if change is None and value is None and maximum is None:
        raise Refusal(
            "Nothing was given to change. Give change, value or max.", "See the sheet with `/character show`."
        )
    known = match(name, character.counters)
    if not known:
        require_no_rules_figure(tidy(name))
        if change is not None:
            require_no_slip(tidy(name), character.counters)
    holding = Holding(Kind.COUNTER, known or tidy(name))
    counter = holding.of(character)
    if maximum is not None:
        counter = counter.with_maximum(maximum or None)
    if value is not None:
        counter = Counter(value=value, maximum=counter.maximum)
    after = holding.added(character.with_counter(holding.name, counter), change or 0)
    return store_with_balance(scene, character, after, holding)


def remove(scene: Scene, character: Character, name: str) -> Character:
    """Take a counter off a character's sheet."""
    name = on_sheet(character, name, character.counters, "counter")
    left = {other: counter for other, counter in character.counters.items() if other != name}
    return tell_removed(scene, character.but(counters=left), f"{name} {character.counters[name]}")


def own(scene: Scene, typed: str, character: str | None) -> Choices:
    """Suggest a character's counters."""
    return among(typed, roster.actor(scene, character).counters)
