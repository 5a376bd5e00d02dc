"""This module passes a change to an NPC's attacks and weapons on to its copies in fights."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

from pydantic import ValidationError

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.text import match

Changing = Callable[[Scene, Character], Character]
_GEAR = ("weapons", "armour", "feats")


class Change(Enum):
    """This is what a command does to the attack or the gear that it names."""

    SET_ATTACK = auto()
    REMOVE_ATTACK = auto()
    GEAR = auto()
    """It takes a piece of gear or puts it down, and leaves any attack on the sheet alone."""


def _has_attack(scene: Scene, character: Character, name: str) -> bool:
    return match(name, (one.name for one in roster.loadout(scene, character).attacks)) is not None


def _carries(character: Character, name: str) -> bool:
    return any(match(name, getattr(character, kind)) for kind in _GEAR)


def _is_concerned(scene: Scene, character: Character, name: str, change: Change) -> bool:
    """Return whether a character already has what the change is about."""
    if change is not Change.SET_ATTACK and _carries(character, name):
        return True
    return change is not Change.GEAR and _has_attack(scene, character, name)


def _carrying_as(copy: Character, model: Character, name: str) -> Character:
    """Return a copy who carries the gear of that name if the model does, and does not if the model does not."""
    if _carries(copy, name) == _carries(model, name):
        return copy
    lists = {}
    for kind in _GEAR:
        others = [one for one in getattr(copy, kind) if not match(name, [one])]
        lists[kind] = others + [one for one in getattr(model, kind) if match(name, [one])]
    return copy.but(**lists)


def _attacking_as(copy: Character, model: Character, name: str) -> Character:
    """Return a copy whose sheet has the attack of that name as the model's has it, or lacks it as that does."""
    others = [one for one in copy.attacks if not match(name, [one.name])]
    return copy.with_attacks(others + [one for one in model.attacks if match(name, [one.name])])


def _edited_quietly(scene: Scene, copy: Character, changing: Changing) -> Character:
    """Make an edit to a copy's attack with no note. One that does not suit it, as of the other system, is left out."""
    told_so_far = len(scene.told)
    with suppress(Refusal, ValidationError):
        copy = changing(scene, copy)
    del scene.told[told_so_far:]
    return copy


def _passed_on(
    scene: Scene, copy: Character, model: Character, name: str, change: Change, changing: Changing
) -> Character:
    """Return a copy with the model's change. An edit to an attack that it has leaves its other figures as they are."""
    if change is Change.GEAR:
        return _carrying_as(copy, model, name)
    is_concerned = _is_concerned(scene, copy, name, change)
    if change is Change.SET_ATTACK and is_concerned:
        return _edited_quietly(scene, copy, changing)
    if change is Change.REMOVE_ATTACK and not is_concerned:
        return copy
    return _attacking_as(_carrying_as(copy, model, name), model, name)


def _copies_of(scene: Scene, npc: Character) -> list[Character]:
    combatants = (one for encounter in scene.things.all(Encounter) for one in encounter.combatants)
    return [scene.things.need(Character, one.key) for one in combatants if one.original == npc.key]


def _group_called(scene: Scene, name: str | None) -> list[Character]:
    """Return the copies in the fight here that share a name which a GM typed, if no character has that very name."""
    encounter = lookup.at_site(scene)
    if not (name and scene.is_gm and encounter) or roster.called(scene, name):
        return []
    return copies.all_called(scene, name, lookup.present(scene, encounter).values())


def arm(scene: Scene, who: str | None, weapon: str, change: Change, changing: Changing) -> Character:
    """Change one attack or piece of gear of the named or active character, and of any copies, and return the former.

    Enemies that were made on the spot have no original, so the name that they share stands for them all. The change
    is then made to one who has the weapon already, if any has, so that a level alone does not lose its damage.
    """
    if group := _group_called(scene, who):
        first = next((one for one in group if _is_concerned(scene, one, weapon, change)), group[0])
        model = changing(scene, roster.take_part(scene, first))
        others = [one for one in group if one.key != model.key]
    else:
        model = changing(scene, roster.actor(scene, who))
        others = _copies_of(scene, model) if model.npc else []
    changed = 0
    for copy in others:
        armed = _passed_on(scene, copy, model, weapon, change, changing)
        if any(getattr(armed, kind) != getattr(copy, kind) for kind in ("attacks", *_GEAR)):
            scene.things.put(armed)
            changed += 1
    if changed:
        scene.whisper(model, say("combat.shared_with_copies", count=changed))
    return model
