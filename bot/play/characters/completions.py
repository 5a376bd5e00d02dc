"""Autocomplete for the commands that change a sheet."""

from bot.play.characters.editing import loadout
from bot.play.core import roster
from bot.play.core.completions import MOST, Choices, among
from bot.play.core.scene import Scene
from rules.characters.attributes import ATTRIBUTES, OWN_FIELDS
from rules.characters.gear import Gear


def attributes(scene: Scene, typed: str, name: str | None) -> Choices:
    character = roster.if_any(scene, name)
    return among(typed, dict.fromkeys((*ATTRIBUTES, *OWN_FIELDS, *(character.attributes if character else ()))))


def levels(scene: Scene, typed: str, name: str | None) -> Choices:
    character = roster.actor(scene, name)
    return among(typed, character.skills | character.spells | character.self_control)


def attacks(scene: Scene, typed: str, name: str | None) -> Choices:
    return among(typed, (attack.name for attack in loadout(scene, roster.actor(scene, name)).attacks))


def gear(scene: Scene, typed: str, name: str | None) -> Choices:
    character = roster.actor(scene, name)
    known = (one.label for one in scene.things.listed(Gear, typed, limit=MOST))
    return among(typed, dict.fromkeys((*character.weapons, *character.armour, *known)))


def saved_rolls(scene: Scene, typed: str, name: str | None) -> Choices:
    return among(typed, roster.actor(scene, name).saved_rolls)
