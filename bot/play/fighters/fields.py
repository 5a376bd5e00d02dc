"""This module loads a fight together with its map."""

from functools import partial

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.combat.walking import Walker
from rules.maps.battle_map import BattleMap
from rules.maps.board import Layout
from rules.maps.terrain import Terrain, terrain_of


def terrain(scene: Scene, layout: Layout) -> Terrain:
    return terrain_of(layout, lambda: scene.things.need(BattleMap, layout.map_key))


def of(scene: Scene, encounter: Encounter | None) -> Field | None:
    """Return an encounter on its map, or None if it has no map."""
    if encounter is None or encounter.board is None:
        return None
    return Field(lookup.fight(scene, encounter), encounter.board, partial(terrain, scene))


def under(scene: Scene, character: Character) -> Field | None:
    """Return the field that a character is on, as it now stands, or None if they are on no map."""
    return of(scene, lookup.of(scene, character))


def need(scene: Scene, encounter_key: str) -> Field:
    """Return that encounter's field as it now stands, or refuse if it has no map."""
    field = of(scene, scene.things.need(Encounter, encounter_key))
    if field is None:
        raise Refusal("This fight has no map.", "A GM can give it one with `/map set`.")
    return field


def of_caller(scene: Scene) -> Field:
    """Return the field of the fight here or, if there is none, of the one that the caller's character is in."""
    character = None if lookup.at_site(scene) else roster.active(scene)
    if character is None or not character.encounter:
        return need(scene, lookup.here(scene).key)
    lookup.require_sight(scene, character)
    return need(scene, character.encounter)


def walker(scene: Scene, character: Character) -> Walker:
    """Return a combatant on their map, as both now stand. Refuse if their fight has no map."""
    character = scene.things.need(Character, character.key)
    return Walker(need(scene, character.encounter), lookup.fighter(scene, character))
