"""A Fight is an encounter with its characters loaded. It says whom to offer as a target, and whose turn comes next."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.sides import is_foe, is_friend, side_of

_MOST_BUSY_TURNS = 20
"""While everyone is reloading or unable, one action passes at most about this many turns of reloading."""


def keys_known_to(encounter: Encounter, viewer: Character) -> list[str]:
    """Return the combatants whom the viewer's player may know of. Only an NPC sees those who are hidden."""
    return encounter.keys if viewer.npc else encounter.in_view


def likeliest_first(actor: Character, characters: Iterable[Character], *, helping: bool = False) -> list[Character]:
    """Put targets in order.

    For harm that is foes, then the others, then whoever is out, and then the actor. For help, friends come first.
    """
    if helping:
        return sorted(characters, key=lambda one: (not is_friend(actor, one), one.key == actor.key))
    return sorted(characters, key=lambda one: (one.key == actor.key, harm.is_out(one), not is_foe(actor, one)))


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

    def plain_targets(self, attacker: Character, *, for_gm: bool) -> list[Character]:
        """Return whom a turn card offers to attack: the foes in view, or everyone else if there are none.

        On the table's card, a hidden NPC is offered the party whatever its side.
        """
        others = [one for one in self.in_view if one.key != attacker.key]
        if not for_gm and attacker.key not in self.encounter.in_view:
            return [one for one in others if side_of(one) == "party"] or others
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
    busy: bool = False
    """They spent the turn reloading, so the fight is going somewhere though they could not act."""


def passed_to_next_able(encounter: Encounter, begin_turn: Callable[[Encounter], TurnBegun]) -> Encounter:
    """Begin turns in order until one falls to someone who can act. If a whole round has nobody, the fight stalls."""
    unable: set[str] = set()
    busy_turns = 0
    while not unable.issuperset(encounter.keys):
        encounter, able, busy = begin_turn(encounter.advanced())
        if able:
            return encounter
        unable.add(encounter.current)
        if busy and busy_turns < _MOST_BUSY_TURNS:
            busy_turns += 1
            unable.clear()
    return encounter.but(current="", stalled=bool(unable))
