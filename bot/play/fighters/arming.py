"""This module passes a change to an NPC's attacks and weapons on to its copies in fights."""

from collections.abc import Callable
from typing import Any

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import given
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.text import fold

_LISTS = ("attacks", "weapons", "armour", "feats")


def _held_as(character: Character, kind: str, name: str) -> list[Any]:
    """Return what one of a character's lists has under that name. Attacks have names, and gear is only a name."""
    return [one for one in getattr(character, kind) if fold(getattr(one, "name", one)) == fold(name)]


def _holds(character: Character, name: str) -> bool:
    return any(_held_as(character, kind, name) for kind in _LISTS)


def _armed_like(copy: Character, model: Character, name: str) -> Character:
    """Return a copy that has the attack or the gear of that name just as the model has it, or lacks it as that does."""
    armed = copy
    for kind in _LISTS:
        had, gets = _held_as(copy, kind, name), _held_as(model, kind, name)
        if had != gets:
            armed = armed.but(**{kind: [*(one for one in getattr(copy, kind) if one not in had), *gets]})
    if _parries(armed) == _parries(copy):
        return armed
    others = {attribute: level for attribute, level in copy.attributes.items() if attribute != "Parry"}
    return armed.but(attributes=others | given(Parry=model.attributes.get("Parry")))


def _parries(character: Character) -> set[int]:
    return {one.parry for one in character.attacks if one.parry}


def _copies_of(scene: Scene, npc: Character) -> list[Character]:
    combatants = (one for encounter in scene.things.all(Encounter) for one in encounter.combatants)
    return [scene.things.need(Character, one.key) for one in combatants if one.original == npc.key]


def _group_called(scene: Scene, name: str | None) -> list[Character]:
    """Return the copies in the fight here that share a name which a GM typed, if no character has that very name."""
    encounter = lookup.at_site(scene)
    if not (name and scene.is_gm and encounter) or roster.called(scene, name):
        return []
    return list(copies.all_called(scene, name, lookup.present(scene, encounter).values()))


def arm(scene: Scene, who: str | None, weapon: str, changing: Callable[[Scene, Character], Character]) -> Character:
    """Change one attack or piece of gear of the named or active character, and of any copies, and return the former.

    Enemies that were made on the spot have no original, so the name that they share stands for them all. The change
    is then made to one who has the weapon already, if any has, so that a level alone does not lose its damage.
    """
    if group := _group_called(scene, who):
        model = changing(scene, roster.take_part(scene, next((one for one in group if _holds(one, weapon)), group[0])))
        others = [one for one in group if one.key != model.key]
    else:
        model = changing(scene, roster.actor(scene, who))
        others = _copies_of(scene, model) if model.npc else []
    changed = [armed for one in others if (armed := _armed_like(one, model, weapon)) != one]
    for copy in changed:
        scene.things.put(copy)
    if changed:
        scene.whisper(model, say("combat.shared_with_copies", count=len(changed)))
    return model
