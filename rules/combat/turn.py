"""This module applies what the start and the end of a turn do to a character."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from rules import budget
from rules.characters.character import Character
from rules.combat import harm, injury, weapons
from rules.combat.harm import Wound, Wounded
from rules.combat.sums import Fighter
from rules.dice import Check, Die
from rules.effects.amounts import rolled
from rules.effects.conditions import Condition
from rules.gm.house import HouseRules
from rules.spells import casting
from rules.spells.casting import Cause
from rules.wording import phrase

MAX_SUFFERED = 1000
"""When many turns pass at once, damage is rolled for at most this many of them."""


@dataclass(frozen=True)
class Suffered:
    """A condition wounded its bearer as their turn began."""

    condition: Condition
    wound: Wound
    after: Character
    turns: int | None = None
    """This counts the wounds that were added up when many turns passed at once. Otherwise it is None."""


@dataclass(frozen=True)
class Endured:
    """A character at 0 HP or less rolled HT to stay up. The roll may have succeeded or failed."""

    roll: Check


@dataclass(frozen=True)
class Controlled:
    """A character's turn began under this condition, which makes it pass."""

    condition: Condition


Event = harm.Event | Suffered | Endured | Controlled


Harmless = dict[tuple[str, int], list[harm.Event]]
"""This remembers the events of each roll of damage that changed nothing, by what the damage met and its total."""


class _Played(NamedTuple):
    """This is the result of playing some turns one by one."""

    character: Character
    events: list[Event]
    turns: int


def _suffer(fighter: Fighter, house: HouseRules, die: Die, harmless: Harmless) -> tuple[Character, list[Event]]:
    """Deal one turn's damage from conditions, and then roll HT to stay up if the fighter is at 0 HP or less.

    Damage that changes nothing is added to `harmless`, so that the same sum is not worked out again.
    """
    character = fighter.character
    events: list[Event] = []
    for condition in character.fighting.conditions:
        for hurt in condition.hurts:
            budget.spend(dice=1)
            damage = rolled(hurt.amount, die).total
            if hurt.once:
                character = character.but(fighting=character.fighting.having_rolled(hurt, damage))
            happened = harmless.get((hurt.against, damage))
            if happened is None:
                after, happened = injury.suffered(fighter.now(character), damage, hurt.against, house, die)
                if after == character:
                    harmless[hurt.against, damage] = happened
                character = after
            for event in happened:
                if isinstance(event, Wounded):
                    events.append(Suffered(condition, event.wound, event.after))
                else:
                    events.append(event)
    if character.hp <= 0 and not harm.is_out(character):
        below = phrase("gurps.below"), -harm.depth(character)
        hardy = phrase("gurps.hard_to_subdue"), character.body.hard_to_subdue
        roll = injury.roll_ht(fighter.now(character), die, below, hardy)
        events.append(Endured(roll))
        if not roll.success:
            character, fall = harm.fallen(character)
            events += fall
    return character, events


def begin(fighter: Fighter, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """Begin a fighter's turn.

    Conditions deal their damage first, then comes the HT roll to stay up, then control breaks any spell, and last a
    spell gathers Flux. Whoever is out has no turn, and only loses their spell.
    """
    character = fighter.character
    if harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.OUT)
        return character, [*broken]
    character, overdue = harm.changed(character, character.fighting.unended_turn_counted())
    character, over = harm.changed(character, character.fighting.turn_begun())
    character, suffered = _suffer(fighter.now(character), house, die, {})
    if suffered:
        character = character.but(fighting=character.fighting.having_suffered())
    events = [*overdue, *over, *suffered]
    control = character.fighting.control
    if control and not harm.is_out(character):
        character, broken = harm.interrupted(character, Cause.CONTROL)
        events += [Controlled(control), *broken]
    elif (reloading := character.fighting.state("reloading")) and not harm.is_out(character):
        events.append(Controlled(reloading))
    if character.arcanist:
        arcanist, gathered = casting.begin_turn(character.arcanist, house)
        character = character.but(arcanist=arcanist)
        events += gathered
    return character, events


def end(fighter: Fighter, die: Die) -> tuple[Character, list[Event]]:
    """End a fighter's turn: they roll to recover from stun, regain Flux, and count the turn off their conditions."""
    character, recovery = injury.recovering(fighter, die)
    if character.arcanist and not harm.is_out(character):
        character = character.but(arcanist=casting.end_turn(character.arcanist))
    character, over = harm.changed(character, character.fighting.turn_ended())
    character, reloaded = weapons.finish_reloading(fighter.character, character)
    return character, [*recovery, *over, *reloaded]


def _recurring_kind(event: Event) -> str:
    """Return a name for the kind of an event that can happen every turn, or a blank for any other event."""
    match event:
        case harm.Withstood(against) if against != "death":
            return against
        case harm.Laid(Condition(key="stunned")) | harm.Lifted((Condition(key="stunned"),)):
            return type(event).__name__
    return ""


def _total(turns: list[Suffered], after: Character) -> Suffered:
    """Add up the wounds that one condition dealt over several turns."""
    first = turns[0]
    damage = sum(one.wound.damage for one in turns)
    lost = sum(one.wound.lost for one in turns)
    absorbed = sum(one.wound.absorbed for one in turns)
    stopped = max(0, damage - lost - absorbed)
    wound = Wound(damage, first.wound.by, stopped, lost, absorbed=absorbed)
    return Suffered(first.condition, wound, after, len(turns))


def _summed(events: list[Event], after: Character) -> list[Event]:
    """Shorten the events of many turns.

    Each condition's damage becomes one sum and the FP lost become another. Only the last HT roll of each kind is kept,
    except that every roll against death is.
    """
    by_condition: dict[tuple[str, str], list[Suffered]] = defaultdict(list)
    for one in events:
        if isinstance(one, Suffered):
            by_condition[one.condition.name, one.wound.by].append(one)
    summary: list[Event] = [_total(turns, after) for turns in by_condition.values()]
    if fp_change := sum(one.amount or 0 for one in events if isinstance(one, harm.Gained)):
        summary.append(harm.Gained("fp", fp_change, after))
    rolls_to_stay_up = [one for one in events if isinstance(one, Endured)]
    summary += rolls_to_stay_up[-1:]

    others = [one for one in events if not isinstance(one, Suffered | Endured | harm.Gained)]
    last_of_kind = {_recurring_kind(one): one for one in others}
    for one in others:
        kind = _recurring_kind(one)
        if not kind or last_of_kind[kind] is one:
            summary.append(one)
    return summary


def _played(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> _Played:
    """Play up to that many turns, in which no part of a condition ends, for as long as there are dice to roll."""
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
    return _Played(character, events, turns=played)


def passed(fighter: Fighter, turns: int, house: HouseRules, die: Die) -> tuple[Character, list[Event]]:
    """Pass many turns at once for a fighter's conditions, and sum up what happened.

    The turns are played one by one while there are dice to roll, and the rest are counted off together.
    """
    character, overdue = harm.changed(fighter.character, fighter.character.fighting.unended_turn_counted())
    events: list[Event] = [*overdue]
    gone, most = 0, min(turns, MAX_SUFFERED)
    while gone < most:
        stretch = min(most - gone, character.fighting.turns_unchanged)
        played = _played(fighter.now(character), stretch, house, die)
        if not played.turns:
            break
        character, over = harm.changed(played.character, played.character.fighting.after(played.turns))
        events += [*played.events, *over]
        gone += played.turns
    character, over = harm.changed(character, character.fighting.after(turns - gone))
    return character, [*_summed(events, character), *over]
