"""Roll again, from the order that the first roll left in the journal."""

from typing import Any

from bot.play import roster
from bot.play.rolls.making import Made, Order, make
from bot.play.scene import Scene
from bot.store import journal
from rules.base import Refusal
from rules.character import Character
from rules.wording import Named, Said


def again(scene: Scene, interaction: int) -> Made:
    entry = journal.made_by(scene.things, interaction)
    note = next((note for note in entry.story if "order" in note.values), None) if entry else None
    if entry is None or note is None or not isinstance(kept := note.values["order"], Said):
        raise Refusal("I no longer have that roll. Make it again with /roll.")
    if entry.head.actor != scene.caller.user:
        raise Refusal("Only whoever made a roll can repeat it. Make your own with /roll.")
    options: dict[str, Any] = dict(kept.values)
    hidden = bool(options.pop("private", False))
    if isinstance(opponent := options.get("opponent"), Named):
        options["opponent"] = scene.things.need(Character, opponent.key)
    alone = note.who == f"u{scene.caller.user}"
    character = None if alone else roster.take_part(scene, scene.things.need(Character, note.who), hidden)
    return make(scene, character, Order(hidden=hidden, **options))
