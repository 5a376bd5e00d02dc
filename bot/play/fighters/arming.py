"""This module passes a change to an NPC's attacks and weapons on to its copies in fights."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.base import Refusal, given
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.text import fold

T = TypeVar("T")
Changing = Callable[[Scene, Character], Character]


def _changed_alike(held: Sequence[T], before: Sequence[T], after: Sequence[T], name_of: Callable[[T], str]) -> list[T]:
    """Return what a copy holds, with whatever its original gained, changed or lost between those two lists."""
    touched = {fold(name_of(one)) for one in (*before, *after) if (one in before) != (one in after)}
    return [one for one in held if fold(name_of(one)) not in touched] + [one for one in after if one not in before]


def _armed_alike(copy: Character, before: Character, after: Character) -> Character:
    """Return a copy with the change that was made to the attacks, weapons and Parry of its original."""
    attributes = copy.attributes
    if before.attributes.get("Parry") != after.attributes.get("Parry"):
        others = {name: level for name, level in attributes.items() if name != "Parry"}
        attributes = others | given(Parry=after.attributes.get("Parry"))
    return copy.but(
        attacks=_changed_alike(copy.attacks, before.attacks, after.attacks, attrgetter("name")),
        weapons=_changed_alike(copy.weapons, before.weapons, after.weapons, str),
        attributes=attributes,
    )


def _keys_of_copies(scene: Scene, npc: Character) -> list[str]:
    combatants = (one for encounter in scene.things.all(Encounter) for one in encounter.combatants)
    return [one.key for one in combatants if one.original == npc.key]


def _keys_of_group(scene: Scene, name: str | None) -> list[str]:
    """Return the copies in the fight here that share a name which a GM typed, if no character has that very name."""
    encounter = lookup.at_site(scene)
    if not (name and scene.is_gm and encounter) or roster.called(scene, name):
        return []
    return [one.key for one in copies.all_called(scene, name, lookup.present(scene, encounter).values())]


def _arm_group(scene: Scene, keys: Sequence[str], changing: Changing) -> Character:
    """Make a change to each of these copies that it fits, and tell it once. Refuse it if it fits none of them."""
    changed: list[Character] = []
    refusals = []
    for key in keys:
        told_so_far = len(scene.told)
        try:
            changed.append(changing(scene, roster.take_part(scene, scene.things.need(Character, key))))
        except Refusal as refusal:
            refusals.append(refusal)
        if len(changed) > 1:
            del scene.told[told_so_far:]
    if not changed:
        raise refusals[0]
    if len(changed) > 1:
        scene.whisper(changed[0], say("combat.shared_with_copies", count=len(changed) - 1))
    return changed[0]


def arm(scene: Scene, name: str | None, changing: Changing) -> Character:
    """Change the attacks or weapons of the named or active character, and of any copies of them, and return them.

    Enemies that were made on the spot have no original, so the name that they share stands for them all.
    """
    if group := _keys_of_group(scene, name):
        return _arm_group(scene, group, changing)
    before = roster.actor(scene, name)
    after = changing(scene, before)
    if not after.npc or (before.attacks, before.weapons) == (after.attacks, after.weapons):
        return after
    keys = _keys_of_copies(scene, after)
    for key in keys:
        scene.things.put(_armed_alike(scene.things.need(Character, key), before, after))
    if keys:
        scene.whisper(after, say("combat.shared_with_copies", count=len(keys)))
    return after
