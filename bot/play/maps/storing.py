"""This module keeps a campaign's maps for as long as a fight or a prepared fight is on them."""

from bot.play.core.scene import Scene
from rules.base import Refusal
from rules.combat.encounter import Encounter
from rules.combat.plans import FightPlan
from rules.maps.battle_map import BattleMap

MAX_MAPS_MB = 40
"""A campaign's maps take at most this many megabytes, as they are stored."""


def _map_under(thing: object) -> str | None:
    if isinstance(thing, Encounter) and thing.board:
        return thing.board.layout.map_key
    if isinstance(thing, FightPlan) and thing.layout:
        return thing.layout.map_key
    return None


def drop_unused(scene: Scene) -> None:
    """Delete the maps that nothing is on any more, if this action took a fight or a plan off one."""
    things = scene.things
    left = [
        key for _, before, after in things.changed() if (key := _map_under(before)) not in (None, _map_under(after))
    ]
    if not left:
        return
    # Undoing this action needs those maps, even if a later one is what deletes them.
    things.relied_on.update((BattleMap, key) for key in left if key)
    in_use = set(map(_map_under, (*things.all(Encounter), *things.containing(FightPlan, "map_key"))))
    for listed in things.listed(BattleMap):
        if listed.key not in in_use:
            things.drop(things.need(BattleMap, listed.key))


def require_room(scene: Scene) -> None:
    """Refuse an action that has taken the campaign's maps over their limit."""
    drop_unused(scene)
    if scene.things.length_of(BattleMap, 0) > MAX_MAPS_MB * 1_000_000:
        raise Refusal(
            "A campaign's maps hold at most {most} MB in all, so nothing was changed.",
            "Free some by removing a prepared fight that has a map, with `/combat save` and remove.",
            most=MAX_MAPS_MB,
        )
