"""Running a strike: the attack roll, how each target meets it, and what lands."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from rules.characters.character import Character
from rules.characters.gear import Attack
from rules.combat import arcanotech, gurps, harm
from rules.combat.arcanotech import Fighter
from rules.combat.conditions import MAX_DURATION, Condition
from rules.combat.gurps import Defended
from rules.combat.harm import Event, Wound
from rules.combat.strike import Strike, dice_of
from rules.dice import Check, Die, StatCheck, check, named, open_check, stat_check, word
from rules.gm.house import HouseRules
from rules.notation.damage import Damage
from rules.notation.rolling import Rolled
from rules.wording import joined

AttackRoll = Check | StatCheck


class Met(NamedTuple):
    hit: bool | None
    """None while the target's player has yet to choose a defence."""
    defence: int | None = None
    defended: Defended | None = None


class Struck(NamedTuple):
    character: Character
    wound: Wound | None
    events: list[Event]


class Landing(NamedTuple):
    rolls: dict[Literal["damage", "area", "duration"], Rolled]
    struck: dict[int, Struck]
    """By each target's place among those named."""


def roll_attack(attacker: Character, attack: Attack, modifier: int, die: Die, chosen: bool = False) -> AttackRoll:
    """A hopeless roll is refused if it is being `chosen` now. A spell that is already gathered makes it and fails."""
    extra = named((word("modifier"), modifier))
    if attack.stat:
        return stat_check(die, ((word(attack.stat), arcanotech.stat_now(attacker, attack.stat)), *extra))
    return (open_check if chosen else check)(die, ((word("skill"), attack.level or 0), *extra))


def doubles(roll: AttackRoll | None) -> bool:
    return isinstance(roll, StatCheck) and roll.natural == 20


def answer(target: Character, defence: str | None, die: Die) -> Met:
    """A GURPS attack that is on its way meets this active defence, or none."""
    if defence is None:
        return Met(True)
    defended = gurps.defend(target, defence, die)
    return Met(not defended.roll.success, defended=defended)


def meet(strike: Strike, roll: AttackRoll | None, target: Fighter | None, ask: bool, die: Die) -> Met:
    """What is no combatant counts as hit unless the roll failed outright, so that the table gets its dice."""
    if roll is None or strike.attack is None:
        return Met(True)
    if target is None:
        return Met(roll.success is not False)
    if stat := strike.attack.defended_by or strike.attack.stat:
        defence = arcanotech.defence(target, stat)
        return Met(roll.but(difficulty=defence).success, defence)
    if not roll.success or roll.critical:
        return Met(roll.success)
    best = gurps.best_defence(target.character, strike.ranged)
    return Met(None) if best and ask and not target.character.npc else answer(target.character, best, die)


def _damage(strike: Strike, dice: list[Damage | None], doubled: bool, die: Die) -> Rolled | None:
    if not (parts := [part for part in dice if part]):
        return None
    kind = strike.weapon if strike.is_gurps and strike.weapon else Damage(())
    rolled = Damage(tuple(term for part in parts for term in part.terms), kind.divisor, kind.type).roll(die)
    return Rolled(max(0, rolled.total) * (2 if doubled else 1), joined(rolled.working, f" {kind.suffix}".rstrip()))


def _wound(strike: Strike, target: Fighter, damage: int, house: HouseRules) -> Wound | None:
    if not strike.is_gurps:
        return arcanotech.wound(target, damage, strike.resist, house)
    return gurps.wound(target.character, damage, strike.weapon) if strike.weapon else None


def _struck(target: Character, wound: Wound | None, condition: Condition | None) -> Struck:
    target, injury = harm.hurt(target, wound.lost) if wound else (target, [])
    target, burden = harm.laid(target, condition) if condition else (target, [])
    return Struck(target, wound, injury + burden)


def land(
    strike: Strike, hits: Mapping[int, Fighter | None], doubled: bool, house: HouseRules, die: Die, quiet: bool = False
) -> Landing:
    """`hits` are by place among the targets, with None for what is no combatant. Only dice that count are rolled.

    With `quiet`, a condition that it lays on an NPC is kept from the table.
    """
    landing = Landing({}, {})
    in_area = {place for place in hits if place and strike.area}
    if hits.keys() - in_area and (rolled := _damage(strike, [strike.weapon, dice_of(strike.damage)], doubled, die)):
        landing.rolls["damage"] = rolled
    if in_area and (rolled := _damage(strike, [dice_of(strike.area)], doubled, die)):
        landing.rolls["area"] = rolled

    marks_all = bool(strike.condition) or strike.attack is None
    marked = {place for place in hits if marks_all or (strike.per_turn and place not in in_area)}
    turns = 1
    if marked and (duration := dice_of(strike.duration)):
        rolled = duration.roll(die)
        turns = max(1, min(MAX_DURATION, rolled.total))
        if not strike.duration.isdecimal():
            landing.rolls["duration"] = rolled

    for place, target in hits.items():
        if target is None:
            continue
        rolled = landing.rolls.get("area" if place in in_area else "damage")
        condition = None
        if place in marked:
            lingering = {"damage": strike.per_turn, "resist": strike.resist} if place not in in_area else {}
            condition = Condition(
                name=strike.name,
                turns=turns,
                control=strike.condition == "control",
                unseen=quiet and target.character.npc,
                **lingering,
            )
        wound = _wound(strike, target, rolled.total, house) if rolled else None
        landing.struck[place] = _struck(target.character, wound, condition)
    return landing
