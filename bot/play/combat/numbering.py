"""This module numbers the copies in a fight, so that no gap in the table's numbers gives a hidden one away."""

from collections.abc import Container, Iterator
from itertools import count as counting

from bot.play.core.scene import Scene
from bot.play.fighters import copies, lookup
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.notes import say
from rules.text import fold


def renumber(scene: Scene, character: Character, name: str) -> Character:
    """Give a copy another number. One that the GM has not renamed still counts as not renamed."""
    encounter = scene.things.need(Encounter, character.encounter)
    combatant = encounter.combatant(character.key)
    if combatant and copies.is_as_made(combatant, character):
        scene.things.put(encounter.with_combatant(combatant.but(made_as=name)))
    renamed = scene.things.put(character.but(name=name))
    scene.confide(renamed, say("combat.renumbered", was=character.name))
    return renamed


def hidden_copies(scene: Scene, encounter: Encounter) -> dict[str, Character]:
    """Return the encounter's hidden copies by their folded names."""
    present = lookup.present(scene, encounter)
    return {fold(present[one.key].name): present[one.key] for one in encounter.combatants if one.extra and one.hidden}


def give_lowest_number(scene: Scene, revealed: Character) -> Character:
    """Give a copy that is being revealed the lowest number that the table has not seen.

    A copy that the table first sees as Goblin 4 would give three others away, so it trades numbers with them.
    """
    stem = copies.unnumbered(revealed.name)
    if revealed.known or stem == revealed.name:
        return revealed
    hidden = hidden_copies(scene, scene.things.need(Encounter, revealed.encounter))
    hidden = {name: one for name, one in hidden.items() if not one.known}
    taken = {fold(one.label) for one in scene.things.listed(Character, owner=0) if one.key != revealed.key}
    lowest = next(numbered(stem, taken - hidden.keys()))
    if fold(lowest) == fold(revealed.name):
        return revealed
    if other := hidden.get(fold(lowest)):
        renumber(scene, other, revealed.name)
    return renumber(scene, revealed, lowest)


def numbered(name: str, taken: Container[str]) -> Iterator[str]:
    """Yield the name with each number from 1 up, skipping the names whose folded form is in `taken`."""
    names = (f"{copies.stem(name)} {number}" for number in counting(1))
    return (one for one in names if fold(one) not in taken)
