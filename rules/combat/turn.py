"""What the start and the end of a turn do to a character."""

from collections import defaultdict
from dataclasses import dataclass

from rules.characters.character import Character
from rules.combat import harm, wounds
from rules.combat.conditions import Condition
from rules.combat.harm import Wound, Wounded
from rules.dice import Check, Die, check
from rules.effects.amounts import rolled
from rules.effects.clauses import Hurt
from rules.effects.sums import Fighter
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


def _suffer(fighter: Fighter, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """One turn's damage from conditions, and then its HT roll."""
    character = fighter.character
    events: list[Event] = []
    for condition in character.fighting.conditions:
        for hurt in condition.hurts:
            wound = wounds.wound(fighter.now(character), rolled(hurt.amount, die).total, hurt.against, house)
            character, injury = harm.wounded(character, wound)
            events += [Suffered(condition, one.wound, one.after) if isinstance(one, Wounded) else one for one in injury]
    if character.hp <= 0 and not harm.is_out(character):
        roll = check(die, (("HT", character.attributes["HT"]),))
        character, fall = (character, []) if roll.success else harm.fallen(character)
        events += [Endured(roll), *fall]
    return character, events


def begin(fighter: Fighter, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """Conditions' damage, then the HT roll, then control, then gathering. Whoever is out has no turn."""
    character = fighter.character
    if harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.OUT)
        return character, [*broken]
    character, over = harm.changed(character, character.fighting.turn_begun())
    character, suffered = _suffer(fighter.now(character), house, die)
    events = [*over, *suffered]
    if (control := character.fighting.control) and not harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.CONTROL)
        events += [Controlled(control), *broken]
    if character.arcanist:
        arcanist, gathered = casting.begin_turn(character.arcanist, house)
        character, events = character.but(arcanist=arcanist), [*events, *gathered]
    return character, events


def end(character: Character) -> tuple[Character, list[Event]]:
    if character.arcanist and not harm.is_out(character):
        character = character.but(arcanist=casting.end_turn(character.arcanist))
    character, over = harm.changed(character, character.fighting.turn_ended())
    return character, [*over]


def _summed(events: list[Event], after: Character) -> list[Event]:
    """Each condition's damage as one sum, and only the last HT roll."""
    each: dict[tuple[str, str], list[Suffered]] = defaultdict(list)
    for one in events:
        if isinstance(one, Suffered):
            each[one.condition.name, one.wound.by].append(one)
    sums: list[Event] = []
    for turns in each.values():
        damage, lost, absorbed = (
            sum(getattr(one.wound, name) for one in turns) for name in ("damage", "lost", "absorbed")
        )
        wound = Wound(damage, turns[0].wound.by, max(0, damage - lost - absorbed), lost, absorbed=absorbed)
        sums.append(Suffered(turns[0].condition, wound, after, len(turns)))
    rolls = [one for one in events if isinstance(one, Endured)]
    return [*sums, *rolls[-1:], *(one for one in events if not isinstance(one, Suffered | Endured))]


def passed(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """What many turns at once do to conditions. They are played one by one while damage with an end is being dealt."""
    character, gone = fighter.character, 0
    events: list[Event] = []
    while gone < min(turns, MAX_SUFFERED) and not harm.is_out(character) and _is_burning(character):
        character, suffered = _suffer(fighter.now(character), house, die)
        character, over = harm.changed(character, character.fighting.after(1))
        events, gone = [*events, *suffered, *over], gone + 1
    character, over = harm.changed(character, character.fighting.after(turns - gone))
    return character, [*_summed(events, character), *over]


def _is_burning(character: Character) -> bool:
    return any(
        part.turns and isinstance(part.what, Hurt) for one in character.fighting.conditions for part in one.parts
    )
