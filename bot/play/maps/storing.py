"""This module keeps a campaign's maps for as long as a fight or a prepared fight is on them, or undo could be."""

import re
from collections import defaultdict

from bot.play.core.scene import Scene
from bot.store.journal import journal
from bot.store.things import Things
from rules.base import Refusal
from rules.combat.encounter import Encounter
from rules.combat.plans import FightPlan
from rules.maps.battle_map import BattleMap

MAX_MAPS_MB = 40
"""A campaign's maps take at most this many megabytes, as they are stored."""
_FIELD = '"map_key":'
_KEY = re.compile(rf'{_FIELD}"(\w+)"')


def _map_under(thing: object) -> str | None:
    if isinstance(thing, Encounter) and thing.board:
        return thing.board.layout.map_key
    if isinstance(thing, FightPlan) and thing.layout:
        return thing.layout.map_key
    return None


def in_use(things: Things) -> set[str]:
    """Return the key of each map that a fight or a prepared fight is on."""
    return {key for key in map(_map_under, (*things.all(Encounter), *things.containing(FightPlan, _FIELD))) if key}


def _just_left(things: Things) -> set[str]:
    """Return the key of each map that this action has taken a fight or a plan off."""
    return {key for _, before, after in things.changed() if (key := _map_under(before)) and key != _map_under(after)}


def _kept_for_undo(things: Things) -> dict[str, list[int]]:
    """Return, by the key of each map that undo could bring back, the entries that hold it. The newest come first."""
    holders = defaultdict(list)
    for number, changes in journal.changes_holding(things, _FIELD):
        for key in set(_KEY.findall(changes)):
            holders[key].append(number)
    return holders


def _delete(things: Things, key: str) -> None:
    things.drop(things.need(BattleMap, key))


def drop_unused(scene: Scene) -> None:
    """Delete the maps that nothing is on and that undo cannot bring back, if this action has left one."""
    things = scene.things
    if left := _just_left(things):
        needed = left | in_use(things) | _kept_for_undo(things).keys()
        for listed in things.listed(BattleMap):
            if listed.key not in needed:
                _delete(things, listed.key)


def make_room(scene: Scene) -> None:
    """Bring the campaign's maps within their limit, or refuse.

    Those that nothing is on go first, from the oldest. What was played on them can then no longer be undone.
    """
    things = scene.things
    holders, needed = _kept_for_undo(things), in_use(things) | _just_left(things)
    spare = [one.key for one in things.listed(BattleMap) if one.key not in needed]
    spare.sort(key=lambda key: max(holders.get(key, [0])), reverse=True)
    while things.length_of(BattleMap, 0) > MAX_MAPS_MB * 1_000_000:
        if not spare:
            raise Refusal(
                "A campaign's maps hold at most {most} MB in all, so nothing was changed.",
                "Free some by removing a prepared fight that has a map, with `/combat save` and remove.",
                most=MAX_MAPS_MB,
            )
        oldest = spare.pop()
        journal.make_permanent(things, holders.get(oldest, ()))
        _delete(things, oldest)
