"""This module finds an item in the codex by any name that it goes by."""

from bot.play.core.scene import Scene
from rules.characters.character import item_names
from rules.effects.gear import Item
from rules.text import fingerprint


def item_key(scene: Scene, name: str) -> str:
    """Return the key of the codex's item of that name, which it may keep under the name in another language."""
    keys = [fingerprint(one) for one in item_names(name)]
    if len(keys) == 1:
        return keys[0]
    return next((key for key in keys if scene.things.peek(Item, key)), keys[0])


def codex_item(scene: Scene, name: str) -> Item | None:
    """Return the codex's item of that name, or None. Reading it does not tie the action to it for undo."""
    return scene.things.peek(Item, item_key(scene, name))
