"""The attack roll, and how each target meets it. What lands is for `rules/combat/running.py`."""

from typing import NamedTuple

from rules.combat import gurps, sums, tactics
from rules.combat.gurps import Defence, Defended
from rules.combat.strike import Strike
from rules.combat.sums import Fighter, Sum
from rules.combat.tactics import PLAIN, Tactics
from rules.dice import Check, Die, StatCheck, check, named, open_check, stat_check, word
from rules.effects.clauses import Critical, Sure
from rules.effects.gear import Attack

AttackRoll = Check | StatCheck


class Met(NamedTuple):
    hit: bool | None
    """None while the target's player has yet to choose a defence."""
    defence: Sum | None = None
    defended: Defended | None = None
    sure: bool = False
    avoided: int = 0
    """Of a burst's hits."""


def roll_attack(
    attacker: Fighter, attack: Attack, modifier: int, die: Die, chosen: bool = False, how: Tactics = PLAIN
) -> AttackRoll:
    """A hopeless roll is refused if it is being `chosen` now. A spell that is already gathered makes it and fails."""
    parts = (*sums.attack(attacker, attack), *named((word("modifier"), modifier)))
    if attack.stat:
        return stat_check(die, parts)
    return (open_check if chosen else check)(die, tactics.modified(attacker, attack, how, parts))


def on_target(strike: Strike, roll: AttackRoll) -> Strike:
    """With the hits that this roll gives a burst."""
    burst = strike.attack and isinstance(roll, Check) and tactics.hits(strike.attack, strike.tactics, roll)
    return strike.but(hits=burst) if burst and burst > 1 else strike


def doubles(strike: Strike, roll: AttackRoll | None) -> bool:
    natural = roll.natural if isinstance(roll, StatCheck) else 0
    return natural >= min((20, *(edge.natural or 0 for edge in strike.edges if isinstance(edge, Critical))))


def answer(target: Fighter, defence: Defence | None, strike: Strike, die: Die) -> Met:
    """A GURPS attack that is on its way meets this active defence, or none."""
    if defence is None:
        return Met(True)
    defended = gurps.defend(target, defence, strike, die)
    avoided = gurps.avoided(defended.roll, strike.hits)
    return Met(avoided < strike.hits, defended=defended, avoided=avoided)


def meet(strike: Strike, roll: AttackRoll | None, target: Fighter | None, ask: bool, die: Die) -> Met:
    """What is no combatant counts as hit unless the roll failed outright, so that the table gets its dice."""
    if roll is None or strike.attack is None:
        return Met(True)
    if any(isinstance(edge, Sure) for edge in strike.edges):
        return Met(True, sure=True)
    if target is None:
        return Met(roll.success is not False)
    if stat := strike.attack.defended_by or strike.attack.stat:
        defence = sums.defence(target, stat, strike.ranged)
        return Met(roll.but(difficulty=defence.total).success, defence)
    if not roll.success or roll.critical:
        return Met(roll.success)
    best = gurps.best_defence(target, strike)
    return Met(None) if best and ask and not target.character.npc else answer(target, best, strike, die)
