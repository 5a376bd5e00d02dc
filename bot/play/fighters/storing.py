"""This module stores a character whom something has befallen."""

from collections.abc import Sequence

from bot.play.core.scene import Scene
from bot.play.fighters import lookup, telling
from rules.characters.character import Character
from rules.combat import turn


def store(scene: Scene, character: Character) -> Character:
    """Store a character, and move them in their fight's order if their conditions now change their initiative."""
    if encounter := lookup.of(scene, character):
        scene.things.put(encounter.boosted(character))
    return scene.things.put(character)


def store_and_tell(scene: Scene, character: Character, events: Sequence[turn.Event]) -> Character:
    """Store a character, and tell the events that made them so."""
    telling.events(scene, store(scene, character), events)
    return character
