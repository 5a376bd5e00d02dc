"""This module finds the key under which the codex keeps an item that a character carries."""

from bot.play.core.scene import Scene
from rules.characters.character import item_names
from rules.effects.gear import Item
from rules.text import fingerprint


def item_key(scene: Scene, name: str) -> str:
    """Return the key of the codex's item of that name, which it may keep under the name in another language."""
    own, *others = map(fingerprint, item_names(name))
    return next((key for key in (own, *others) if others and scene.things.peek(Item, key)), own)
