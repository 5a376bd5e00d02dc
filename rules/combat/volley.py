"""A volley is a run of NPCs' turns that is played at once. These rules say who takes part and whom each attacks."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import Enum

from rules.characters.character import Character
from rules.combat import aiming, attack_roll, harm
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.combat.sides import is_foe, side_of
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.combat.walking import Walker
from rules.dice import LOWEST_SKILL, total_of
from rules.maps.ways import Way, costs_to


class Idle(Enum):
    """This is why an NPC in a volley makes no attack."""

    CONCENTRATING = "concentrating"
    UNARMED = "unarmed"
    RECHARGING = "recharging"
    HOPELESS = "hopeless"
    NO_FOE = "no_foe"
    NO_WAY = "no_way"
    CLOSING = "closing"


def why_idle(npc: Fighter) -> Idle | None:
    """Return why an NPC can attack nobody at all, or None if it has a weapon and is free to use it."""
    arcanist = npc.character.arcanist
    if arcanist and arcanist.concentration:
        return Idle.CONCENTRATING
    return None if npc.attacks else Idle.UNARMED


def is_hopeless(npc: Fighter, strike: Strike, target: Fighter) -> bool:
    """Return whether an attack would be at a GURPS skill so low that it cannot be tried."""
    if not strike.is_gurps:
        return False
    parts = attack_roll.parts_of(attack_roll.attacking_with(npc, strike, [target]), strike, 0, target)
    return total_of(parts) < LOWEST_SKILL


def first_in_reach(walker: Walker, strike: Strike, targets: Iterable[Fighter]) -> Character | None:
    """Return the first of the targets that an NPC can attack in this turn. One that needs no walk comes first."""
    after_a_walk = None
    for target in targets:
        cell = walker.field.cell_of(target.character)
        way = aiming.approach(walker, strike, cell)
        if way is None or is_hopeless(walker.fighter, aiming.as_made(walker, strike, way, cell), target):
            continue
        if len(way) == 1:
            return target.character
        after_a_walk = after_a_walk or target.character
    return after_a_walk


def way_to_close_in(walker: Walker, strike: Strike, targets: Sequence[Character]) -> Way:
    """Return an NPC's way toward the nearest of the targets. With a ranged attack, it stops once it has a shot.

    One that has no way to any of them stays where it is.
    """
    field = walker.field
    costs = {cell: costs_to(field.terrain, cell, None).get(walker.cell) for cell in map(field.cell_of, targets)}
    goal = min((cell for cell, cost in costs.items() if cost), key=lambda cell: costs[cell] or 0, default=None)
    if goal is None:
        return (walker.cell,)
    way = walker.way_toward(goal)
    if not aiming.reaches(field, strike, walker.cell, goal):
        for steps, cell in enumerate(way):
            if cell not in walker.taken and aiming.reaches(field, strike, cell, goal):
                return way[: steps + 1]
    return way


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


def _one_of_each_side(characters: Iterable[Character]) -> Iterable[Character]:
    return {side_of(one): one for one in characters}.values()


def foes_of(fight: Fight, run: Sequence[Character]) -> set[str]:
    """Return the keys of everyone in view who is the foe of some NPC in the run."""
    return {one.key for npc in _one_of_each_side(run) for one in fight.in_view if is_foe(npc, one)}


def in_tracker_order(encounter: Encounter, keys: Iterable[str]) -> list[str]:
    """Put a menu's picks in the order of initiative, since they come in no order that can be relied on."""
    return sorted(keys, key=encounter.keys.index)


class TargetQueue:
    """A volley takes its targets in turn, and passes over those who have gone out meanwhile.

    A named target is for the NPCs whose foe it is, and one that is the foe of none of them is for the leader's side. An
    NPC with no name meant for it takes its foes in view, since an attack on a hidden one would show it. Sides are
    looked at for each attack, because a charm can end in mid-volley.
    """

    def __init__(
        self, fight: Fight, run: Sequence[Character], named: Sequence[Character], current: Callable[[str], Character]
    ) -> None:
        """`run` has the leader first, and `current` returns a character as they now stand."""
        each_side = _one_of_each_side(run)
        self._current = current
        self._one_of_each_side = [one.key for one in each_side]
        self._leaders_side = side_of(run[0])
        self._for_leaders_side = {one.key for one in named if not any(is_foe(npc, one) for npc in each_side)}
        self._named = [one.key for one in named]
        self._in_view = fight.encounter.in_view

    def _standing_for(self, npc: Character) -> Iterator[Character]:
        """Yield the targets of an NPC's side that are still in the fight, the next one first."""
        also = self._for_leaders_side if side_of(npc) == self._leaders_side else ()
        named = [one for one in map(self._current, self._named) if is_foe(npc, one) or one.key in also]
        foes_in_view = (one for one in map(self._current, self._in_view) if is_foe(npc, one))
        return (one for one in named or foes_in_view if not harm.is_out(one))

    @property
    def has_anyone(self) -> bool:
        """Return whether any side in the volley has a target who is still in the fight."""
        return any(any(self._standing_for(self._current(key))) for key in self._one_of_each_side)

    def left_for(self, attacker: Character) -> Iterator[Character]:
        """Yield the targets other than the attacker, the next one first."""
        return (one for one in self._standing_for(attacker) if one.key != attacker.key)

    def send_back(self, target: Character) -> None:
        """Put a target who has been attacked at the back of the queue."""
        for keys in (self._named, self._in_view):
            keys.sort(key=lambda key: key == target.key)
