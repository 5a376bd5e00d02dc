"""This module says how each kind of source uses up a turn, and when help would be in vain."""

from collections.abc import Sequence
from enum import Enum, auto

from rules.characters.character import Character
from rules.combat import harm, sums
from rules.combat.encounter import Encounter
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.effects.clauses import Clause, Dispel, Heal, Mark, Refill, without_aiming


class SourceKind(Enum):
    """These are the things that a character strikes with. Its methods say how `perform` treats each."""

    WEAPON = auto()
    SPELL = auto()
    ITEM = auto()
    POWER = auto()

    @property
    def is_free_unless_hostile(self) -> bool:
        """Return whether using it takes no action, so long as it is no attack."""
        return self is SourceKind.ITEM

    @property
    def announces_itself(self) -> bool:
        """Return whether paying for it tells who uses it on whom. A weapon's attack roll says that instead."""
        return self is not SourceKind.WEAPON

    def is_told_at_fight(self, *, hostile: bool) -> bool:
        """Return whether it is told in its user's fight even when it is typed elsewhere and names no combatant."""
        return hostile or self is SourceKind.ITEM

    def breaks_concentration(self, *, hostile: bool) -> bool:
        """Return whether using it interrupts a spell. Casting is left out, since it may be hurrying that very spell."""
        return hostile and self is not SourceKind.SPELL

    def must_name_a_target(self, *, anyone_in_sight: bool) -> bool:
        """Return whether a hostile use is refused if it names no target.

        A weapon costs nothing, so it may be rolled for the table alone. An item is never thrown away.
        """
        if self is SourceKind.WEAPON:
            return False
        return anyone_in_sight or self is SourceKind.ITEM

    @property
    def rolls_with_no_target(self) -> bool:
        """Return whether a hostile use that names no target still makes its roll."""
        return self is not SourceKind.SPELL


class TurnEnd(Enum):
    """This says whether an action also ends its taker's turn."""

    NO = auto()
    NOW = auto()
    WHEN_SPENT = auto()
    """The turn ends unless they have actions left, as it does when it is played from its card."""

    @classmethod
    def of(cls, *, end: bool) -> "TurnEnd":
        """Read a command's `end` option."""
        return cls.NOW if end else cls.NO


def actions_left(encounter: Encounter, up: Fighter) -> int:
    """Return how many attacks or spells the combatant who is up may still make in this turn."""
    return max(0, sums.actions(up) - encounter.used)


def can_act_again(encounter: Encounter, up: Fighter) -> bool:
    return harm.can_act(up.character) and actions_left(encounter, up) > 0


def is_out_of_turn(encounter: Encounter, actor: Character) -> bool:
    """Return whether turns have begun and it is someone else's."""
    return encounter.round > 0 and encounter.current != actor.key


def is_extra(encounter: Encounter, actor: Fighter) -> bool:
    """Return whether one more action would be more than the actor's own turn has."""
    return encounter.current == actor.character.key and not actions_left(encounter, actor)


def with_action_spent(encounter: Encounter, actor: Character) -> Encounter:
    """Count an action, if it is taken in the actor's own turn."""
    if encounter.current != actor.key:
        return encounter
    return encounter.but(used=encounter.used + 1)


def begins_first_turn(encounter: Encounter, actor: Character) -> bool:
    """Return whether acting before anyone has pressed Next counts as the first turn of the fight.

    It does for the top of the order, once a second combatant is in sight.
    """
    if encounter.round or encounter.keys[0] != actor.key:
        return False
    has_company = any(key != actor.key for key in encounter.in_view)
    # A turn that might put them out is not begun for them, since a refusal would take its dice back.
    return has_company and actor.hp > 0


def is_only_for_targets(strike: Strike) -> bool:
    """Return whether a strike that is not hostile does nothing at all unless a target is there to take it.

    A spell that lays only its own name does not count, since it is often cast on a place or a thing.
    """
    gifts = [one for one in without_aiming(strike.effects) if not isinstance(one.what, Mark)]
    return bool(gifts) and all(one.is_on_targets or strike.is_against_target(one) for one in gifts)


def is_only_for_maker(strike: Strike) -> bool:
    """Return whether all that a strike does falls on its maker, whoever its targets are."""
    gifts = without_aiming(strike.effects)
    return bool(gifts) and all(one.on == "self" for one in gifts)


def _is_wasted(strike: Strike, clause: Clause, giver: Character, taker: Character, *, knows_figures: bool) -> bool:
    """Return whether a clause is known to leave its taker as they are."""
    is_secret = taker.npc and not knows_figures
    if isinstance(clause.what, Heal):
        if harm.is_dead(taker) and not (is_secret or giver.npc):
            return True
        # The tracker shows everyone which of their fellow combatants are unhurt.
        is_on_tracker = bool(giver.encounter) and taker.encounter == giver.encounter
        return taker.hp >= taker.max_hp and (is_on_tracker or not is_secret)
    if is_secret:
        return False
    if isinstance(clause.what, Refill):
        if strike.spell and taker.key == giver.key:
            # The spell's own cost makes room for it.
            return False
        return taker.arcanist is None or taker.arcanist.reserve >= taker.arcanist.max_reserve
    if isinstance(clause.what, Dispel):
        return not any(one.spell for one in taker.fighting.conditions)
    return False


def wasted_on(
    strike: Strike, giver: Character, targets: Sequence[Character | None], *, knows_figures: bool
) -> list[Character]:
    """Return whom a helpful strike falls on if it would leave them all as they are, or nobody if it may do some good.

    Unless the caller `knows_figures`, as a GM does, the answer never depends on an NPC's secrets.
    """
    gifts = []
    for clause in without_aiming(strike.effects):
        takers: Sequence[Character | None] = targets
        if not clause.is_on_targets:
            takers = [giver]
        elif clause.on == "first":
            takers = targets[:1]
        gifts += [(clause, taker) for taker in takers if taker]
    if not all(_is_wasted(strike, clause, giver, taker, knows_figures=knows_figures) for clause, taker in gifts):
        return []
    return list({taker.key: taker for _, taker in gifts}.values())
