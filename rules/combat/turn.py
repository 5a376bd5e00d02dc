"""What the start and the end of a turn do to a character."""

from dataclasses import dataclass

from rules.arcanist import casting
from rules.arcanist.casting import Cause
from rules.character import Character
from rules.combat import arcanotech, harm
from rules.combat.arcanotech import Fighter
from rules.combat.fighting import Condition
from rules.combat.harm import Wound
from rules.combat.strike import dice_of
from rules.dice import Check, Die, check
from rules.house import HouseRules


@dataclass(frozen=True)
class Suffered:
    condition: Condition
    wound: Wound
    after: Character


@dataclass(frozen=True)
class Endured:
    roll: Check


@dataclass(frozen=True)
class Controlled:
    condition: Condition


@dataclass(frozen=True)
class Lifted:
    conditions: tuple[Condition, ...]


Event = harm.Event | Suffered | Endured | Controlled | Lifted


def begin(fighter: Fighter, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """Conditions' damage, then the HT roll, then control, then gathering. Whoever is out has no turn."""
    character = fighter.character
    if harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.OUT)
        return character, [*broken]
    character = character.but(fighting=character.fighting.turn_begun())
    events: list[Event] = []
    for condition in character.fighting.conditions:
        if dice := dice_of(condition.damage):
            wound = arcanotech.wound(fighter, max(0, dice.roll(die).total), condition.resist, house)
            character, injury = harm.hurt(character, wound.lost)
            events += [Suffered(condition, wound, character), *injury]
    if character.hp <= 0 and not harm.is_out(character):
        roll = check(die, (("HT", character.attributes["HT"]),))
        character, fall = (character, []) if roll.success else harm.fallen(character)
        events += [Endured(roll), *fall]
    if (control := character.fighting.control) and not harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.CONTROL)
        events += [Controlled(control), *broken]
    if character.arcanist:
        arcanist, gathered = casting.begin_turn(character.arcanist, house)
        character, events = character.but(arcanist=arcanist), [*events, *gathered]
    return character, events


def end(character: Character) -> tuple[Character, list[Event]]:
    fighting, over = character.fighting.turn_ended()
    if character.arcanist and not harm.is_out(character):
        character = character.but(arcanist=casting.end_turn(character.arcanist))
    return character.but(fighting=fighting), [Lifted(over)] if over else []
