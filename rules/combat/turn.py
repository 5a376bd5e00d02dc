"""What the start and the end of a turn do to a character."""

from dataclasses import dataclass

from rules.characters.character import Character
from rules.combat import arcanotech, harm
from rules.combat.arcanotech import Fighter
from rules.combat.conditions import Condition
from rules.combat.harm import Lifted, Wound
from rules.combat.strike import dice_of
from rules.dice import Check, Die, check
from rules.gm.house import HouseRules
from rules.spells import casting
from rules.spells.casting import Cause

MAX_SUFFERED = 1000
"""The most turns whose damage is rolled when many pass at once."""


@dataclass(frozen=True)
class Suffered:
    condition: Condition
    wound: Wound
    after: Character
    turns: int | None = None
    """When it is the sum of several."""


@dataclass(frozen=True)
class Endured:
    roll: Check


@dataclass(frozen=True)
class Controlled:
    condition: Condition


Event = harm.Event | Suffered | Endured | Controlled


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


def _suffer(
    fighter: Fighter, turns: int, house: HouseRules, die: Die
) -> tuple[dict[Condition, list[Wound]], list[Check]]:
    """Each turn's damage and then its HT roll, until the bearer is out."""
    character = fighter.character
    hp, ht = character.hp, character.attributes.get("HT")
    harmful = {one: dice for one in character.fighting.timed if (dice := dice_of(one.damage))}
    wounds: dict[Condition, list[Wound]] = {one: [] for one in harmful}
    rolls: list[Check] = []
    for gone in range(min(turns, MAX_SUFFERED, max((one.turns or 0 for one in harmful), default=0))):
        for one, dice in harmful.items():
            if gone < (one.turns or 0):
                wounds[one].append(wound := arcanotech.wound(fighter, max(0, dice.roll(die).total), one.resist, house))
                hp -= wound.lost
        if hp <= 0 and ht is not None:
            rolls.append(check(die, (("HT", ht),)))
        if hp <= 0 and (ht is None or not rolls[-1].success):
            break
    return wounds, rolls


def passed(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """What many turns at once do to conditions. Each one's damage is summed, and only the last HT roll is given."""
    character = fighter.character
    wounds, rolls = ({}, []) if harm.is_out(character) else _suffer(fighter, turns, house, die)
    events: list[Event] = []
    for condition, each in wounds.items():
        damage, lost = sum(one.damage for one in each), sum(one.lost for one in each)
        character, injury = harm.hurt(character, lost)
        events += [Suffered(condition, Wound(damage, each[0].by, damage - lost, lost), character, len(each)), *injury]
    if rolls:
        character, fall = (character, []) if rolls[-1].success else harm.fallen(character)
        events += [Endured(rolls[-1]), *fall]
    fighting, over = character.fighting.after(turns)
    return character.but(fighting=fighting), [*events, Lifted(over)] if over else events
