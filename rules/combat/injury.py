"""This module works out what follows from a wound in GURPS: shock, crippling, death checks, stun and knockout."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from rules import budget
from rules.characters.character import Character
from rules.combat import harm, sums, wounds
from rules.combat.harm import Event, Outcome, Withstood, Wound, Wounded
from rules.combat.sums import Fighter
from rules.dice import Check, Die, Part, check, named
from rules.effects.amounts import kind_of
from rules.effects.clauses import Control
from rules.effects.conditions import Condition, ConditionPart
from rules.figures.body import Location
from rules.gm.house import HouseRules
from rules.wording import phrase

MAX_SHOCK = 4
HIGH_PAIN_THRESHOLD = 3
KNOCKED_OUT_BY = 5

_STUNNED = Condition(key="stunned", parts=(ConditionPart(what=Control()),))
_UNCONSCIOUS = _STUNNED.but(key="unconscious")
_PRONE = Condition(key="prone")


def roll_ht(fighter: Fighter, die: Die, *parts: Part) -> Check:
    """Roll against the fighter's HT, with these parts and the modifiers of their gear and conditions."""
    level = ("HT", fighter.character.attributes["HT"])
    return check(die, (level, *named(*parts), *sums.modifiers(fighter, "HT")))


def shock(character: Character, lost: int) -> int:
    """Return the points of shock that losing so many HP causes. High Pain Threshold prevents all shock."""
    if character.body.high_pain_threshold:
        return 0
    hp_a_point = max(1, character.max_hp // 10)
    return min(MAX_SHOCK, lost // hp_a_point)


def _shocked(character: Character, points: int) -> Character:
    """Add points of shock to the character. Shock that their present turn began with still ends with that turn."""
    held = character.fighting.state("shock")
    if held is None:
        old: tuple[ConditionPart, ...] = ()
    elif held.fresh:
        old = held.parts
    else:
        old = (ConditionPart(turns=0),) * len(held.parts)
    new = (ConditionPart(turns=1),) * points
    parts = (old + new)[-MAX_SHOCK:]
    after, _ = harm.laid(character, Condition(key="shock", parts=parts, unseen=character.npc))
    return after


def _under(character: Character, *conditions: Condition) -> Outcome:
    """Lay each of these states on the character, unless they already have it with no end."""
    events: list[Event] = []
    for condition in conditions:
        if not any(one.key == condition.key and one.turns is None for one in character.fighting.conditions):
            character, laid = harm.laid(character, condition)
            events += laid
    return character, events


def death_checks(before: Fighter, character: Character, die: Die) -> Outcome:
    """Roll HT against death for each multiple of HP below 0 that the character has reached since `before`.

    It does not matter what took the HP. The first failure kills them, and ends the rolls.
    """
    events: list[Event] = []
    if "HT" not in character.attributes or character.fighting.dead:
        return character, events
    for _ in range(harm.depth(before.character), harm.depth(character)):
        roll = roll_ht(before.now(character), die, (phrase("gurps.hard_to_kill"), character.body.hard_to_kill))
        events.append(Withstood("death", roll))
        if not roll.success:
            character, death = harm.died(character)
            return character, events + death
    return character, events


def _knockdown(fighter: Fighter, location: Location, major: bool, die: Die) -> Outcome:
    """Roll HT after a major wound, or a wound to a tender location.

    A failure leaves them stunned and prone. A bad failure leaves them unconscious and prone.
    """
    character = fighter.character
    for_location = wounds.LOCATIONS[location].major if major else 0
    for_toughness = HIGH_PAIN_THRESHOLD if character.body.high_pain_threshold else 0
    roll = roll_ht(
        fighter,
        die,
        (phrase("gurps.location", location=location), for_location),
        (phrase("gurps.tough"), for_toughness),
    )
    events: list[Event] = []
    if roll.fumble or roll.margin <= -KNOCKED_OUT_BY:
        stunned = character.fighting.state("stunned")
        character = character.but(fighting=character.fighting.without(stunned))
        character, events = _under(character, _PRONE, _UNCONSCIOUS)
    elif not roll.success:
        character, events = _under(character, _STUNNED, _PRONE)
    against: Literal["major_wound", "head_wound"] = "major_wound" if major else "head_wound"
    return character, [Withstood(against, roll), *events]


def _feels_pain(character: Character) -> bool:
    """Return whether shock and stun apply to the character, who must have HT and be conscious and in the fight."""
    return "HT" in character.attributes and not (harm.is_out(character) or character.fighting.state("unconscious"))


def is_fatigue(against: str) -> bool:
    """Return whether damage of that type takes FP in place of HP."""
    kind = kind_of(against)
    return kind is not None and kind.type == "fat"


def suffered(
    target: Fighter, damage: int, against: str, house: HouseRules, die: Die, ignored: int = 0, aimed: Location = "torso"
) -> Outcome:
    """Apply one roll of damage to the target, with everything that follows from it."""
    budget.spend(steps=2)
    wound = wounds.wound(target, damage, against, house, ignored, aimed)
    if is_fatigue(against):
        return tired(target, wound.lost, die)
    character, events = harm.wounded(target.character, wound)
    location = wound.locations[0] if wound.locations else None
    character, aftermath = _aftermath(target, character, location, die)
    character, aim = keeping_aim(target, character, die)
    for index, event in enumerate(events):
        if isinstance(event, Wounded):
            # The wound is told with the character as its aftermath left them.
            events[index] = Wounded(event.wound, character)
    return character, events + aftermath + aim


def _aftermath(target: Fighter, character: Character, location: Location | None, die: Die) -> Outcome:
    """Apply the crippling, death checks, shock and knockdown that follow a wound.

    `target` is the fighter before the wound, and `character` is the same one after it. With no location it was not
    GURPS damage, and only the death checks apply.
    """
    lost = target.character.hp - character.hp
    events: list[Event] = []
    crippled = location is not None and wounds.cripples(lost, character.max_hp, location)
    if crippled:
        character, laid = _under(character, Condition(key=f"crippled_{location}"))
        events += laid
    character, checks = death_checks(target, character, die)
    events += checks
    if location is None or not _feels_pain(character):
        return character, events
    points = shock(character, lost)
    major = crippled or 2 * lost > character.max_hp
    if points and character.encounter:
        character = _shocked(character, points)
    wounded_as = character.body.wounded_as(location)
    if major or (points and wounds.LOCATIONS[wounded_as].tender):
        character, fall = _knockdown(target.now(character), wounded_as, major, die)
        events += fall
    return character, events


def keeping_aim(before: Fighter, character: Character, die: Die) -> Outcome:
    """Roll Will for someone who has been wounded since `before` while aiming, and end their aim unless it succeeds."""
    aim = character.fighting.state("aiming")
    if aim is None or character.hp >= before.character.hp:
        return character, []
    events: list[Event] = []
    if harm.can_act(character):
        roll = check(die, (("Will", character.will), *sums.modifiers(before.now(character), "Will")))
        events.append(Withstood("lost_aim", roll))
        if roll.success:
            return character, events
    return character.but(fighting=character.fighting.without(aim)), [*events, harm.AimSpoiled(by_wound=True)]


def tired(target: Fighter, amount: int, die: Die) -> Outcome:
    """Take FP from the target. Each one that is lost below 0 takes 1 HP too."""
    fp_before = target.character.fp
    character, events = harm.tired(target.character, amount)
    below_zero = 0 if fp_before is None else amount - max(0, fp_before)
    if below_zero <= 0:
        return character, events
    character, consequences = harm.hurt(character, below_zero)
    character, checks = death_checks(target, character, die)
    wound = Wound(damage=below_zero, by="", stopped=0, lost=below_zero)
    return character, [*events, Wounded(wound, character), *consequences, *checks]


def recovering(fighter: Fighter, die: Die) -> Outcome:
    """Roll HT for a stunned fighter as their turn ends, and lift the stun if the roll succeeds."""
    character = fighter.character
    stunned = character.fighting.state("stunned")
    if stunned is None or not _feels_pain(character):
        return character, []
    budget.spend(steps=1)
    roll = roll_ht(fighter, die)
    events: list[Event] = [Withstood("stun", roll)]
    if roll.success:
        character, lifted = harm.lifted(character, stunned)
        events += lifted
    return character, events


def _total(each: Sequence[Wound]) -> Wound:
    """Add up the wounds of a burst. The sum keeps their factor only if they all have the same one."""
    factors = {one.factor for one in each}
    factor = factors.pop() if len(factors) == 1 else Fraction(1)
    return each[0]._replace(
        damage=sum(one.damage for one in each),
        stopped=sum(min(one.stopped, one.damage) for one in each),
        lost=sum(one.lost for one in each),
        factor=factor,
        absorbed=sum(one.absorbed for one in each),
        ignored=sum(one.ignored for one in each),
        most=min((one.most for one in each if one.most), default=None),
        locations=tuple(dict.fromkeys(name for one in each for name in one.locations)),
        hits=len(each),
    )


def as_one(events: Sequence[Event], after: Character) -> list[Event]:
    """Merge the events of a burst's hits, so that they are told as one wound and one loss of FP.

    Of the target's rolls to keep their feet, only the worst is kept.
    """
    fp_changes = [one.amount for one in events if isinstance(one, harm.Gained)]
    if None in fp_changes:
        return [harm.Gained("fp", None, after)]
    sums_up: list[Event] = []
    if fp_changes:
        sums_up.append(harm.Gained("fp", sum(amount or 0 for amount in fp_changes), after))
    if each := [one.wound for one in events if isinstance(one, Wounded)]:
        sums_up.append(Wounded(_total(each), after))

    rest = [one for one in events if not isinstance(one, Wounded | harm.Gained)]
    rolls = [one for one in rest if isinstance(one, Withstood) and one.against in ("major_wound", "head_wound")]
    worst = min(rolls, key=lambda one: one.roll.margin, default=None)
    rest = [one for one in rest if one is worst or one not in rolls]
    if after.fighting.state("unconscious"):
        rest = [one for one in rest if one != harm.Laid(_STUNNED)]
    return [*sums_up, *rest]
