"""Make the attack roll, and find how each target meets it."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rules.combat import gurps, harm, sums, tactics
from rules.combat.gurps import Defence, Defended
from rules.combat.strike import Strike
from rules.combat.sums import Fighter, Sum
from rules.dice import EDGES, Check, Die, Part, StatCheck, check, named, open_check, stat_check, word
from rules.effects.clauses import Bonus, Clause, Critical, Edge, Sure
from rules.text import fingerprint

NATURAL_CRITICAL = 20

AttackRoll = Check | StatCheck


class Verdict(Enum):
    HIT = auto()
    MISSED = auto()
    DEFENDED = auto()
    AWAITED = auto()
    """The attack will hit unless the target's player, who has yet to choose, defends against it."""


class Meeting(NamedTuple):
    """This is how one target met an attack."""

    verdict: Verdict
    defence: Sum | None = None
    """This is the Defence that an arcanotech attack was compared with."""
    defended: Defended | None = None
    """This is the active defence that was rolled, in either system."""
    sure: bool = False
    avoided: int = 0
    """This counts the hits of a burst that the active defence kept off."""


def _hit_if(success: bool | None) -> Verdict:
    return Verdict.HIT if success else Verdict.MISSED


def aimed_at(targets: Iterable[Fighter | None]) -> set[str]:
    """Return the fingerprints of the targets' names, by which a condition knows whom it is meant against."""
    return {fingerprint(one.character.name) for one in targets if one}


def attacking_with(attacker: Fighter, strike: Strike, targets: Iterable[Fighter | None]) -> Fighter:
    """Return the attacker under only those conditions that count for this strike. It is not for storing."""
    fighting = attacker.character.fighting
    if not fighting.conditions:
        return attacker
    counting = fighting.for_attack(with_weapon=strike.with_weapon, at=aimed_at(targets))
    if counting is fighting:
        return attacker
    return attacker.now(attacker.character.but(fighting=counting))


def parts_of(attacker: Fighter, strike: Strike, modifier: int, target: Fighter | None) -> tuple[Part, ...]:
    """Return the parts of a hostile strike's attack roll. `target` is its only target, if it has just one."""
    attack = strike.attack
    assert attack
    parts = (*sums.attack(attacker, attack), *named((word("modifier"), modifier)))
    if attack.stat:
        return parts
    if target:
        parts += sums.against_target(attacker.character, attack, target.character)
    return tactics.modified(attacker, attack, strike.tactics, parts)


def roll_attack(attacker: Fighter, strike: Strike, modifier: int, target: Fighter | None, die: Die) -> AttackRoll:
    """Make a hostile strike's attack roll.

    A hopeless GURPS roll is refused. A spell makes it and fails instead, since it may be firing as a turn begins.
    """
    parts = parts_of(attacker, strike, modifier, target)
    if not strike.is_gurps:
        return stat_check(die, parts, edge=sums.edge(attacker, EDGES[strike.dice], attacking=True))
    return check(die, parts) if strike.spell else open_check(die, parts)


def armed(strike: Strike, attacker: Fighter, roll: AttackRoll) -> Strike:
    """Add a burst's hits, and what the attacker's gear and conditions give. Those count even if they end meanwhile."""
    hits = 1
    if strike.attack and isinstance(roll, Check):
        hits = tactics.hits(strike.attack, strike.tactics, roll)
    edges, bonuses = [], []
    for name, effect, count in sums.in_force(attacker):
        if isinstance(effect, Edge):
            edges.append(Clause(what=effect))
        elif isinstance(effect, Bonus) and effect.to == "damage":
            stacked = effect.but(amount=f"({effect.amount})*{count}") if count > 1 else effect
            bonuses.append((str(name), stacked))
    if not (edges or bonuses or hits > 1):
        return strike
    return strike.but(effects=(*strike.effects, *edges), bonuses=bonuses, hits=hits)


def doubles(strike: Strike, roll: AttackRoll | None) -> bool:
    """Return whether the strike's damage is doubled. A bare `critical` doubles it even with no d20 to look at."""
    thresholds = [edge.natural or 0 for edge in strike.edges if isinstance(edge, Critical)]
    natural = roll.natural if isinstance(roll, StatCheck) else 0
    return natural >= min([NATURAL_CRITICAL, *thresholds])


def meet_with_defence(target: Fighter, defence: Defence | None, strike: Strike, die: Die) -> Meeting:
    """Roll this active defence, if there is one, against a GURPS attack that is on its way."""
    if defence is None:
        return Meeting(Verdict.HIT)
    defended = gurps.defend(target, defence, strike, die)
    assert isinstance(defended.roll, Check)
    avoided = gurps.avoided(defended.roll, strike.hits)
    verdict = Verdict.HIT if avoided < strike.hits else Verdict.DEFENDED
    return Meeting(verdict, defended=defended, avoided=avoided)


def _meet_arcanotech(roll: StatCheck, target: Fighter, defence: Sum, strike: Strike, die: Die) -> Meeting:
    """Compare the roll with the target's Defence. If it would hit someone who is defending, they oppose it at once."""
    character = target.character
    if not roll.but(difficulty=defence.total).success:
        return Meeting(Verdict.MISSED, defence)
    if roll.natural == NATURAL_CRITICAL or not (character.fighting.state("defending") and harm.can_act(character)):
        return Meeting(Verdict.HIT, defence)
    stat, parts = sums.evasion(target, ranged=strike.ranged)
    opposed = stat_check(die, parts, difficulty=roll.total, edge=sums.edge(target))
    # The table sees a player's defence, and the total that it opposed would give an NPC's stat away.
    defended = Defended("Parry" if stat == "force" else "Dodge", opposed.but(difficulty=None), character, [])
    return Meeting(Verdict.DEFENDED if opposed.success else Verdict.HIT, defence, defended)


def meet(strike: Strike, roll: AttackRoll | None, target: Fighter | None, die: Die, *, may_wait: bool) -> Meeting:
    """Find how one target meets the roll. With `may_wait`, a player is asked for their defence."""
    if roll is None or strike.attack is None:
        return Meeting(Verdict.HIT)
    if any(isinstance(edge, Sure) for edge in strike.edges):
        return Meeting(Verdict.HIT, sure=True)
    if target is None:
        # What is no combatant counts as hit unless the roll failed outright, so that the table gets its dice.
        return Meeting(_hit_if(roll.success is not False))
    if stat := strike.attack.defended_by or strike.attack.stat:
        assert isinstance(roll, StatCheck)
        return _meet_arcanotech(roll, target, sums.defence(target, stat, ranged=strike.ranged), strike, die)
    if not roll.success or roll.critical:
        return Meeting(_hit_if(roll.success))
    best = gurps.best_defence(target, strike)
    if best and may_wait and not target.character.npc:
        return Meeting(Verdict.AWAITED)
    return meet_with_defence(target, best, strike, die)
