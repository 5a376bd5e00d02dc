"""This module turns a sheet's figures into the values of a note, and tells a player what was set or removed."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.notes import say
from rules.wording import Said, phrase

SHOWN = 12


def figure(name: str, value: Any = None) -> Said:
    """Return the phrase for a figure's name and its value, if it has one."""
    if isinstance(value, bool):
        return phrase("sheets.figure", name=name, flag=int(value))
    return phrase("sheets.figure", name=name, value=value)


def some(value: str, items: Sequence[Any], most: int = SHOWN) -> dict[str, Any]:
    """Return a note's values for a long list: the first few items under the name `value`, and a count of the rest."""
    return {value: tuple(items[:most]), "more": len(items[most:]) or None}


def tell_set(scene: Scene, character: Character, figures: Mapping[str, Any], **more: Any) -> Character:
    """Store a character, and tell their player and the GMs which figures were set. A figure of None is left out."""
    listed = [figure(name, value) for name, value in figures.items() if value is not None]
    scene.whisper(character, say("sheets.set", figures=listed, nothing=not listed, **more))
    return scene.things.put(character)


def tell_removed(scene: Scene, character: Character, name: str) -> Character:
    """Store a character, and tell their player and the GMs what was removed from the sheet."""
    scene.whisper(character, say("sheets.removed", name=name))
    return scene.things.put(character)
