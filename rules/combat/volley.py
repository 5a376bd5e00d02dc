"""A volley is a run of NPCs' turns that is played at once. These rules say who takes part and whom each attacks."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import Enum

from rules.characters.character import Character
from rules.combat import attack_roll, harm, sources
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.combat.sides import is_foe, is_friend
from rules.combat.sums import Fighter
from rules.dice import LOWEST_SKILL, total_of
from rules.effects.gear import Attack


class Idle(Enum):
    """This is why an NPC in a volley makes no attack."""

    CONCENTRATING = "concentrating"
    UNARMED = "unarmed"
    RECHARGING = "recharging"
    HOPELESS = "hopeless"
    NO_FOE = "no_foe"


def why_idle(npc: Fighter) -> Idle | None:
    """Return why an NPC can attack nobody at all, or None if it has a weapon and is free to use it."""
    arcanist = npc.character.arcanist
    if arcanist and arcanist.concentration:
        return Idle.CONCENTRATING
    return None if npc.attacks else Idle.UNARMED


def is_hopeless(npc: Fighter, weapon: Attack, target: Fighter) -> bool:
    """Return whether a plain attack would be at a GURPS skill so low that it cannot be tried."""
    if weapon.stat:
        return False
    strike = sources.of_weapon(npc, weapon)
    parts = attack_roll.parts_of(attack_roll.attacking_with(npc, strike, [target]), strike, 0, target)
    return total_of(parts) < LOWEST_SKILL


def following(fight: Fight, played: Container[str]) -> Iterator[Character]:
    """Yield the NPCs whose turns come next, up to a player who is still in the fight or an NPC that has `played`."""
    for key in fight.encounter.turns_to_come():
        character = fight.characters[key]
        if harm.is_out(character):
            continue
        if not character.npc or key in played:
            return
        yield character


def attackers(fight: Fight, leader: Character) -> list[Character]:
    """Return the leader and the NPCs whose turns follow, once each, as the fight now stands."""
    return list({one.key: one for one in (leader, *following(fight, [leader.key]))}.values())


def default_targets(fight: Fight, npc: Character) -> list[Character]:
    """Return whom an NPC attacks when it is given no names. A hidden foe is left out, or the attack would show it."""
    return [one for one in fight.in_view if is_foe(npc, one)]


def named_for(npc: Character, named: Sequence[Character], run: Sequence[Character]) -> list[Character]:
    """Return which of the named targets are for this NPC, given the whole run with its leader first.

    A target is for those whose foe it is. One that is the foe of none of them is for the leader's side.
    """

    def is_for_leader(target: Character) -> bool:
        return not any(is_foe(one, target) for one in run)

    return [one for one in named if is_foe(npc, one) or (is_friend(npc, run[0]) and is_for_leader(one))]


def in_tracker_order(encounter: Encounter, keys: Iterable[str]) -> list[str]:
    """Put a menu's picks in the order of initiative, since they come in no order that can be relied on."""
    return sorted(keys, key=encounter.keys.index)


class TargetQueue:
    """A volley takes its targets in turn, and passes over those who have gone out meanwhile."""

    def __init__(self, keys: Iterable[str], current: Callable[[str], Character]) -> None:
        self._keys = list(keys)
        self._current = current

    def _standing(self) -> Iterable[Character]:
        return (one for one in map(self._current, self._keys) if not harm.is_out(one))

    @property
    def has_anyone(self) -> bool:
        return any(self._standing())

    def next_for(self, attacker: Character) -> Character | None:
        """Return the next target who is not the attacker."""
        return next((one for one in self._standing() if one.key != attacker.key), None)

    def send_back(self, target: Character) -> None:
        """Put a target who has been attacked at the back of the queue."""
        self._keys.remove(target.key)
        self._keys.append(target.key)
