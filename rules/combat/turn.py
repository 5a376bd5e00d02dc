"""What the start and the end of a turn do to a character."""

from collections import defaultdict
from dataclasses import dataclass

from rules import budget
from rules.characters.character import Character
from rules.combat import harm, injury
from rules.combat.conditions import Condition
from rules.combat.harm import Wound, Wounded
from rules.dice import Check, Die
from rules.effects.amounts import rolled
from rules.effects.sums import Fighter
from rules.gm.house import HouseRules
from rules.spells import casting
from rules.spells.casting import Cause
from rules.wording import phrase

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


Harmless = dict[tuple[str, int], list[harm.Event]]
"""What came of each roll of damage that changed nothing, by what it met and its total."""


def _suffer(fighter: Fighter, house: HouseRules, die: Die, harmless: Harmless) -> tuple[Character, list[Event]]:
    """One turn's damage from conditions, and then its HT roll. It adds to `harmless`, which spares the same sums."""
    character = fighter.character
    events: list[Event] = []
    for condition in character.fighting.conditions:
        for hurt in condition.hurts:
            budget.spend(dice=1)
            damage = rolled(hurt.amount, die).total
            done = harmless.get((hurt.against, damage))
            if done is None:
                after, done = injury.suffered(fighter.now(character), damage, hurt.against, house, die)
                if after == character:
                    harmless[hurt.against, damage] = done
                character = after
            events += [Suffered(condition, one.wound, one.after) if isinstance(one, Wounded) else one for one in done]
    if character.hp <= 0 and not harm.is_out(character):
        roll = injury.roll_ht(fighter.now(character), die, (phrase("gurps.below"), -harm.depth(character)))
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
    character, suffered = _suffer(fighter.now(character), house, die, {})
    events = [*over, *suffered]
    if (control := character.fighting.control) and not harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.CONTROL)
        events += [Controlled(control), *broken]
    if character.arcanist:
        arcanist, gathered = casting.begin_turn(character.arcanist, house)
        character, events = character.but(arcanist=arcanist), [*events, *gathered]
    return character, events


def end(fighter: Fighter, die: Die) -> tuple[Character, list[Event]]:
    character, recovery = injury.recovering(fighter, die)
    if character.arcanist and not harm.is_out(character):
        character = character.but(arcanist=casting.end_turn(character.arcanist))
    character, over = harm.changed(character, character.fighting.turn_ended())
    return character, [*recovery, *over]


def _kind(event: Event) -> str:
    """Of what can come round every turn."""
    match event:
        case harm.Withstood(against) if against != "death":
            return against
        case harm.Laid(Condition(key="stunned")) | harm.Lifted((Condition(key="stunned"),)):
            return type(event).__name__
    return ""


def _summed(events: list[Event], after: Character) -> list[Event]:
    """Each condition's damage as one sum, the FP lost as another, and only the last HT roll of each kind."""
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
    if tiring := sum(one.amount or 0 for one in events if isinstance(one, harm.Gained)):
        sums.append(harm.Gained("fp", tiring, after))
    rolls = [one for one in events if isinstance(one, Endured)]
    others = [one for one in events if not isinstance(one, Suffered | Endured | harm.Gained)]
    last = {_kind(one): one for one in others if _kind(one)}
    rest = (one for one in others if last.get(_kind(one), one) is one)
    return [*sums, *rolls[-1:], *rest]


def _played(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> tuple[Character, list[Event], int]:
    """Play turns in which no part of a condition ends, while there are dice to roll. Also returns how many that was."""
    character, played = fighter.character, 0
    events: list[Event] = []
    harmless: Harmless = {}
    hurting = bool(character.fighting.hurts_due)
    while played < turns and not harm.is_out(character) and (hurting or character.fighting.state("stunned")):
        if hurting:
            character, suffered = _suffer(fighter.now(character), house, die, harmless)
            events += suffered
        if character.fighting.state("stunned"):
            character, recovery = injury.recovering(fighter.now(character), die)
            events += recovery
        played += 1
    return character, events, played


def passed(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """What many turns at once do to conditions. They are played one by one while there are dice to roll."""
    character, gone, most = fighter.character, 0, min(turns, MAX_SUFFERED)
    events: list[Event] = []
    while gone < most:
        stretch = min(most - gone, character.fighting.turns_unchanged)
        character, happened, played = _played(fighter.now(character), stretch, house, die)
        if not played:
            break
        character, over = harm.changed(character, character.fighting.after(played))
        events += [*happened, *over]
        gone += played
    character, over = harm.changed(character, character.fighting.after(turns - gone))
    return character, [*_summed(events, character), *over]
