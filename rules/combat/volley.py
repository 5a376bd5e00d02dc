"""A volley is a run of NPCs' turns that is played at once. These rules say who takes part and whom each attacks."""

from collections.abc import Callable, Iterable
from enum import Enum, auto

from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight, is_foe
from rules.combat.sums import Fighter


class Idle(Enum):
    """This is why an NPC in a volley makes no attack."""

    CONCENTRATING = auto()
    UNARMED = auto()


def why_idle(npc: Fighter) -> Idle | None:
    arcanist = npc.character.arcanist
    if arcanist and arcanist.concentration:
        return Idle.CONCENTRATING
    return None if npc.attacks else Idle.UNARMED


def attackers(fight: Fight, leader: Character) -> list[Character]:
    """Return the leader and the NPCs whose turns follow, once each, up to the next player who is still in the fight."""
    run = {leader.key: leader}
    for key in fight.encounter.turns_to_come():
        following = fight.characters[key]
        if harm.is_out(following):
            continue
        if not following.npc or key in run:
            break
        run[key] = following
    return list(run.values())


def default_targets(fight: Fight, leader: Character) -> list[Character]:
    """Return whom a volley attacks when it is given no names."""
    return [one for one in fight.characters.values() if is_foe(leader, one)]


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

    def take_for(self, attacker: Character) -> Character | None:
        """Return the next target who is not the attacker, and send them to the back of the queue."""
        target = next((one for one in self._standing() if one.key != attacker.key), None)
        if target:
            self._keys.remove(target.key)
            self._keys.append(target.key)
        return target
