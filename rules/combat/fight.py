"""A Fight is an encounter with its characters loaded. It says who is whose foe, and whose turn comes next."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter


def is_foe(one: Character, other: Character) -> bool:
    """Return whether two characters are on opposite sides. The NPCs are one side, and the players' are the other."""
    return one.npc != other.npc


def is_enemy(character: Character) -> bool:
    """Return whether a character is a foe of the party."""
    return character.npc


def are_all_enemies_out(characters: Iterable[Character]) -> bool:
    """Return whether there are enemies among these, and none of them is still in the fight."""
    enemies = [one for one in characters if is_enemy(one)]
    return bool(enemies) and all(map(harm.is_out, enemies))


def keys_known_to(encounter: Encounter, viewer: Character) -> list[str]:
    """Return the combatants whom the viewer's player may know of. Only an NPC sees those who are hidden."""
    return encounter.keys if viewer.npc else encounter.in_view


def likeliest_first(attacker: Character, characters: Iterable[Character]) -> list[Character]:
    """Put targets in order: foes, then friends, then whoever is out, and then the attacker."""
    return sorted(characters, key=lambda one: (one.key == attacker.key, harm.is_out(one), not is_foe(attacker, one)))


@dataclass(frozen=True)
class Fight:
    encounter: Encounter
    characters: Mapping[str, Character]
    """These are the combatants by key, in order of initiative."""

    def visible_to(self, viewer: Character) -> list[Character]:
        """Return the combatants whom the viewer's player may know of, the viewer among them."""
        return [self.characters[key] for key in keys_known_to(self.encounter, viewer)]

    @property
    def in_view(self) -> list[Character]:
        """Return the combatants who are on the table's tracker."""
        return [self.characters[key] for key in self.encounter.in_view]

    def plain_targets(self, attacker: Character) -> list[Character]:
        """Return whom a turn card offers to attack: the foes in view, or everyone else if there are none."""
        others = [one for one in self.in_view if one.key != attacker.key]
        return [one for one in others if is_foe(attacker, one)] or others

    @property
    def next_in_view(self) -> Character | None:
        """Return who the table expects to act next, or None if nobody else in view is still in the fight."""
        following = (self.characters[key] for key in self.encounter.following)
        standing = next((one for one in following if not harm.is_out(one)), None)
        if standing is None or standing.key == self.encounter.current:
            return None
        return standing


class TurnBegun(NamedTuple):
    encounter: Encounter
    able: bool
    """Whoever is up can act. If they cannot, their turn has ended already."""


def passed_to_next_able(encounter: Encounter, begin_turn: Callable[[Encounter], TurnBegun]) -> Encounter:
    """Begin turns in order until one falls to someone who can act. If a whole round has nobody, the fight stalls."""
    unable: set[str] = set()
    while not unable.issuperset(encounter.keys):
        encounter, able = begin_turn(encounter.advanced())
        if able:
            return encounter
        unable.add(encounter.current)
    return encounter.but(current="", stalled=bool(unable))
