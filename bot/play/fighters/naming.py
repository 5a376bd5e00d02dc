"""This module finds the characters whom a GM lists, with commas between their names."""

from collections.abc import Sequence

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies
from rules.base import Refusal
from rules.characters.character import Character
from rules.text import split_names


def names_in(scene: Scene, typed: str) -> Sequence[str]:
    """Split a list at its commas, except those that are part of a character's name."""
    return split_names(typed, lambda name: bool(roster.called(scene, name)))


def listed(scene: Scene, typed: str) -> list[Character]:
    """Return each character who is named, once."""
    named = (roster.named(scene, copies.meant(scene, name)) for name in names_in(scene, typed))
    return list({one.key: one for one in named}.values())


def named_or_party(scene: Scene, typed: str | None, most: int) -> list[Character]:
    """Return the characters whom a GM named, or else every player's character. Refuse none, or more than `most`."""
    scene.require_gm()
    keys = roster.party(scene) if typed is None else [one.key for one in listed(scene, typed)]
    if not keys and typed is None:
        raise Refusal("No player has a character yet.", "They can take one with `/help`.")
    if not 1 <= len(keys) <= most:
        raise Refusal(
            "That is {number:,} characters, and this takes 1 to {most}. Name them in characters, with commas.",
            number=len(keys),
            most=most,
        )
    characters = [scene.things.need(Character, key) for key in keys]
    # A public reply would show the name of an NPC among them.
    scene.discreet |= any(one.npc for one in characters)
    return characters
