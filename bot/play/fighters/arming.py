"""This module passes a change to an NPC's attacks and weapons on to its copies in fights."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.text import fold

Changing = Callable[[Scene, Character], Character]
_LISTS = ("attacks", "weapons", "armour", "feats")


def _held_as(character: Character, kind: str, name: str) -> list[Any]:
    """Return what one of a character's lists has under that name. Attacks have names, and gear is only a name."""
    return [one for one in getattr(character, kind) if fold(getattr(one, "name", one)) == fold(name)]


def _holds(character: Character, name: str) -> bool:
    return any(_held_as(character, kind, name) for kind in _LISTS)


def _given_as_model_has_it(copy: Character, model: Character, name: str) -> Character:
    """Return a copy who lacked the attack or the gear of that name with the model's, and with its Parry if better."""
    armed = copy.but(**{kind: [*getattr(copy, kind), *_held_as(model, kind, name)] for kind in _LISTS})
    parry = max((one.parry or 0 for one in _held_as(model, "attacks", name)), default=0)
    if parry > copy.attributes.get("Parry", 0):
        return armed.but(attributes={**copy.attributes, "Parry": parry})
    return armed


def _pass_on(scene: Scene, copy: Character, model: Character, name: str, changing: Changing) -> bool:
    """Make the model's change to a copy too, without a note, and return whether that changed anything.

    A copy who has the weapon keeps whatever of its own the change does not touch.
    """
    armed = copy
    if _holds(copy, name):
        told_so_far = len(scene.told)
        # Putting gear down is refused to a copy who has only an attack of that name, which it keeps.
        with suppress(Refusal):
            armed = changing(scene, copy)
        del scene.told[told_so_far:]
    elif _holds(model, name):
        armed = scene.things.put(_given_as_model_has_it(copy, model, name))
    return any(getattr(armed, kind) != getattr(copy, kind) for kind in _LISTS)


def _copies_of(scene: Scene, npc: Character) -> list[Character]:
    combatants = (one for encounter in scene.things.all(Encounter) for one in encounter.combatants)
    return [scene.things.need(Character, one.key) for one in combatants if one.original == npc.key]


def _group_called(scene: Scene, name: str | None) -> list[Character]:
    """Return the copies in the fight here that share a name which a GM typed, if no character has that very name."""
    encounter = lookup.at_site(scene)
    if not (name and scene.is_gm and encounter) or roster.called(scene, name):
        return []
    return copies.all_called(scene, name, lookup.present(scene, encounter).values())


def arm(scene: Scene, who: str | None, weapon: str, changing: Changing) -> Character:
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
    if changed := sum(_pass_on(scene, one, model, weapon, changing) for one in others):
        scene.whisper(model, say("combat.shared_with_copies", count=changed))
    return model
