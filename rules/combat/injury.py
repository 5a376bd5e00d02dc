"""What follows from a wound in GURPS: shock, crippling, death checks, and being stunned or knocked out."""

from collections.abc import Sequence
from fractions import Fraction

from rules import budget
from rules.characters.body import Location
from rules.characters.character import Character
from rules.combat import harm, wounds
from rules.combat.conditions import Condition, ConditionPart
from rules.combat.harm import Event, Outcome, Withstood, Wound, Wounded
from rules.dice import Check, Die, Part, check, named
from rules.effects import sums
from rules.effects.amounts import kind_of
from rules.effects.clauses import Control
from rules.effects.sums import Fighter
from rules.gm.house import HouseRules
from rules.wording import phrase

MAX_SHOCK = 4
HIGH_PAIN_THRESHOLD = 3
KNOCKED_OUT_BY = 5

_STUNNED = Condition(key="stunned", parts=(ConditionPart(what=Control()),))
_UNCONSCIOUS = _STUNNED.but(key="unconscious")
_PRONE = Condition(key="prone")


def roll_ht(fighter: Fighter, die: Die, *parts: Part) -> Check:
    return check(die, (("HT", fighter.character.attributes["HT"]), *named(*parts), *sums.modifiers(fighter, "HT")))


def shock(character: Character, lost: int) -> int:
    return 0 if character.body.high_pain_threshold else min(MAX_SHOCK, lost // max(1, character.max_hp // 10))


def _shocked(character: Character, points: int) -> Character:
    """Shock that their present turn began with still ends with it."""
    held = character.fighting.state("shock")
    old = () if held is None else held.parts if held.fresh else (ConditionPart(turns=0),) * len(held.parts)
    parts = (*old, *(ConditionPart(turns=1),) * points)[-MAX_SHOCK:]
    return harm.laid(character, Condition(key="shock", parts=parts, unseen=character.npc))[0]


def _under(character: Character, *conditions: Condition) -> Outcome:
    events: list[Event] = []
    for condition in conditions:
        if not any(one.key == condition.key and one.turns is None for one in character.fighting.conditions):
            character, laid = harm.laid(character, condition)
            events += laid
    return character, events


def death_checks(before: Fighter, character: Character, die: Die) -> Outcome:
    """One for each multiple of HP below 0 that they have reached since, whatever the cause."""
    events: list[Event] = []
    if "HT" in character.attributes and not character.fighting.dead:
        for _ in range(harm.depth(before.character), harm.depth(character)):
            events.append(Withstood("death", roll := roll_ht(before.now(character), die)))
            if not roll.success:
                character, end = harm.died(character)
                return character, [*events, *end]
    return character, events


def _knockdown(fighter: Fighter, location: Location, major: bool, die: Die) -> Outcome:
    character = fighter.character
    where = (phrase("gurps.location", location=location), wounds.LOCATIONS[location].major * major)
    roll = roll_ht(
        fighter, die, where, (phrase("gurps.tough"), HIGH_PAIN_THRESHOLD * character.body.high_pain_threshold)
    )
    events: list[Event] = []
    if roll.fumble or roll.margin <= -KNOCKED_OUT_BY:
        character = character.but(fighting=character.fighting.without(character.fighting.state("stunned")))
        character, events = _under(character, _PRONE, _UNCONSCIOUS)
    elif not roll.success:
        character, events = _under(character, _STUNNED, _PRONE)
    return character, [Withstood("major_wound" if major else "head_wound", roll), *events]


def _feels_pain(character: Character) -> bool:
    return "HT" in character.attributes and not (harm.is_out(character) or character.fighting.state("unconscious"))


def is_fatigue(against: str) -> bool:
    """Return whether damage of that type takes FP in place of HP."""
    kind = kind_of(against)
    return kind is not None and kind.type == "fat"


def suffered(
    target: Fighter, damage: int, against: str, house: HouseRules, die: Die, ignored: int = 0, aimed: Location = "torso"
) -> Outcome:
    """One roll of damage, with all that comes of it."""
    budget.spend(steps=2)
    wound = wounds.wound(target, damage, against, house, ignored, aimed)
    if is_fatigue(against):
        return harm.tired(target.character, wound.lost)
    character, events = harm.wounded(target.character, wound)
    character, more = _aftermath(target, character, next(iter(wound.locations), None), die)
    return character, [Wounded(one.wound, character) if isinstance(one, Wounded) else one for one in events] + more


def _aftermath(target: Fighter, character: Character, location: Location | None, die: Die) -> Outcome:
    """`target` is as they were. With no location, it was not GURPS damage."""
    lost = target.character.hp - character.hp
    events: list[Event] = []
    if crippled := location is not None and lost == wounds.crippling(character.max_hp, location):
        character, laid = _under(character, Condition(key=f"crippled_{location}"))
        events += laid
    character, checks = death_checks(target, character, die)
    events += checks
    if not (location and _feels_pain(character)):
        return character, events
    points, major = shock(character, lost), crippled or 2 * lost > character.max_hp
    if points and character.encounter:
        character = _shocked(character, points)
    if major or (points and wounds.LOCATIONS[location].tender):
        character, fall = _knockdown(target.now(character), location, major, die)
        events += fall
    return character, events


def recovering(fighter: Fighter, die: Die) -> Outcome:
    """As a turn ends."""
    character = fighter.character
    if not ((stunned := character.fighting.state("stunned")) and _feels_pain(character)):
        return character, []
    budget.spend(steps=1)
    roll = roll_ht(fighter, die)
    character, over = harm.lifted(character, stunned) if roll.success else (character, [])
    return character, [Withstood("stun", roll), *over]


def _total(each: Sequence[Wound]) -> Wound:
    lost, absorbed, ignored = (sum(getattr(one, name) for one in each) for name in ("lost", "absorbed", "ignored"))
    factors = {one.factor for one in each}
    return each[0]._replace(
        damage=sum(one.damage for one in each),
        stopped=sum(min(one.stopped, one.damage) for one in each),
        lost=lost,
        factor=factors.pop() if len(factors) == 1 else Fraction(1),
        absorbed=absorbed,
        ignored=ignored,
        most=min(filter(None, (one.most for one in each)), default=None),
        locations=tuple(dict.fromkeys(name for one in each for name in one.locations)),
        hits=len(each),
    )


def as_one(events: Sequence[Event], after: Character) -> list[Event]:
    """A burst's hits as one wound. Of their rolls to keep their feet, only the worst is kept."""
    each = [one.wound for one in events if isinstance(one, Wounded)]
    tiring = [one.amount for one in events if isinstance(one, harm.Gained)]
    rest = [one for one in events if not isinstance(one, Wounded | harm.Gained)]
    if tiring:
        return [harm.Gained("fp", None if None in tiring else sum(filter(None, tiring)), after)]
    rolls = [one for one in rest if isinstance(one, Withstood) and one.against != "death"]
    worst = min(rolls, key=lambda one: one.roll.margin, default=None)
    gone = after.fighting.state("unconscious") is not None
    rest = [one for one in rest if one is worst or one not in rolls]
    rest = [one for one in rest if not (gone and one == harm.Laid(_STUNNED))]
    return [Wounded(_total(each), after), *rest]
