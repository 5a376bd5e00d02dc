"""A sheet's figures as the values of a note."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.notes import say
from rules.wording import Said, phrase

SHOWN = 12


def figure(name: str, value: Any = None) -> Said:
    if isinstance(value, bool):
        return phrase("sheets.figure", name=name, flag=int(value))
    return phrase("sheets.figure", name=name, value=value)


def some(value: str, items: Sequence[Any], most: int = SHOWN) -> dict[str, Any]:
    """The first few, and how many more there are."""
    return {value: tuple(items[:most]), "more": len(items[most:]) or None}


def tell_set(scene: Scene, character: Character, figures: Mapping[str, Any], **more: Any) -> Character:
    listed = [figure(name, value) for name, value in figures.items() if value is not None]
    scene.whisper(character, say("sheets.set", figures=listed, nothing=not listed, **more))
    return scene.things.put(character)


def tell_removed(scene: Scene, character: Character, name: str) -> Character:
    scene.whisper(character, say("sheets.removed", name=name))
    return scene.things.put(character)
