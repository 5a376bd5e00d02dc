"""Mobilising Flux, concentration, interruption and overload."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

from rules.base import Refusal
from rules.dice import Die
from rules.gm.house import HouseRules
from rules.language import tr
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.spell import Spell
from rules.text import counted, match


class Effect(IntEnum):
    DAZED = 1
    DRAINED = 2
    CANCELLED = 3
    HURT = 4
    PULSE = 5


class Cause(StrEnum):
    """What broke a spell."""

    CHOICE = "choice"
    DAMAGE = "damage"
    CONTROL = "control"
    SILENCE = "silence"
    OUT = "out"
    CASTING = "casting"
    ATTACKING = "attacking"
    RESTING = "resting"


@dataclass(frozen=True)
class Gathered:
    casting: Concentration
    influx_spent: bool = False


@dataclass(frozen=True)
class Fired:
    casting: Concentration


@dataclass(frozen=True)
class Broken:
    casting: Concentration
    lost: int
    returned: int
    cause: Cause = Cause.CHOICE


@dataclass(frozen=True)
class Overloaded:
    pushed: bool
    effect: Effect
    amount: int = 0


Event = Gathered | Fired | Broken | Overloaded


def _mobilise(caster: Arcanist, casting: Concentration, push: int) -> tuple[Arcanist, Concentration]:
    room = caster.influx_left + push
    flux = min(casting.spell.cost - casting.gathered, room, caster.reserve)
    casting = casting.but(gathered=casting.gathered + flux)
    return caster.but(reserve=caster.reserve - flux, mobilised=caster.mobilised + flux, concentration=casting), casting


def _fire_if_covered(caster: Arcanist, casting: Concentration, house: HouseRules) -> tuple[Arcanist, Event]:
    spell = casting.spell
    if casting.gathered < spell.cost:
        return caster, Gathered(casting, not caster.influx_left)
    if spell.cooldown:
        caster = caster.but(ready_on={**caster.ready_on, spell.name: caster.turn + spell.cooldown + 1})
    if caster.is_heavy(spell):
        volatility = house.volatility.get(spell.school, 0) + house.volatility.get(spell.type, 0)
        caster = caster.but(stable_on=max(caster.stable_on, caster.turn + 2 + volatility))
    return caster.but(concentration=None), Fired(casting)


def interrupt(caster: Arcanist, cause: Cause = Cause.CHOICE) -> tuple[Arcanist, list[Event]]:
    if (casting := caster.concentration) is None:
        return caster, []
    lost = casting.gathered // 2
    after = caster.with_flux(casting.gathered - lost).but(concentration=None)
    return after, [Broken(casting, lost, after.reserve - caster.reserve, cause)]


def suffer(caster: Arcanist, lost: int) -> tuple[Arcanist, list[Event]]:
    """Losing 1 HP or more breaks an unfinished spell."""
    casting = caster.concentration
    unfinished = casting is not None and casting.gathered < casting.spell.cost
    return interrupt(caster, Cause.DAMAGE) if lost > 0 and unfinished else (caster, [])


def _overload(caster: Arcanist, hp: int, pushed: bool, die: Die) -> tuple[Arcanist, int, Overloaded]:
    effect, amount = Effect(die(5)), 0
    if effect is Effect.DAZED:
        caster = caster.but(dazed=True)
    elif effect is Effect.DRAINED:
        amount = min(die(4), caster.reserve)
        caster = caster.with_flux(-amount)
    elif effect is Effect.CANCELLED and caster.concentration:
        amount = caster.concentration.gathered
        caster = caster.but(concentration=None)
    elif effect is Effect.HURT:
        amount = min(die(6), max(0, hp - 1))
        hp -= amount
    return caster, hp, Overloaded(pushed, effect, amount)


def require_castable(caster: Arcanist, spell: Spell, house: HouseRules) -> None:
    # Flux that comes back from the spell that this would drop counts toward the cost.
    caster, _ = interrupt(caster)
    caster.require_access(spell, house.access)
    if not match(spell.name, caster.prepared):
        raise Refusal(
            "{spell} is not prepared.", "Put it in a slot with `/spell prepare`.", spell=spell.name, offer="prepare"
        )
    if wait := caster.cooling(spell.name):
        raise Refusal(
            "{spell} is on cooldown, ready in {turns}. Use something else till then.",
            spell=spell.name,
            turns=counted(wait, "turn"),
        )
    if spell.cost > caster.reserve:
        raise Refusal(
            "{spell} costs {cost} and the Flux Reserve holds {reserve}.",
            "Recover by ending turns, or refill it with `/spell rest`.",
            spell=spell.name,
            cost=spell.cost,
            reserve=caster.reserve,
        )


def _require_push(caster: Arcanist, push: int) -> None:
    most = caster.push_left
    if not 0 <= push <= most:
        raise Refusal.worded(
            tr("A turn can take at most twice the Influx, so push can be 0 to {most} right now.", most=most)
            if most
            else tr("This turn has already taken twice the Influx, which is the most. End the turn, or leave push out.")
        )


def cast(
    caster: Arcanist, hp: int, casting: Concentration, push: int, house: HouseRules, die: Die
) -> tuple[Arcanist, int, list[Event]]:
    """Start a spell, or push on with the one being gathered. Returns the caster, their HP and what happened."""
    spell, under_way = casting.spell, caster.concentration
    _require_push(caster, push)
    events: list[Event] = []
    if under_way and under_way.spell.key == spell.key:
        if not push:
            raise Refusal(
                "{spell} is already gathering ({gathered}/{cost}). End the turn to gather more, or cast "
                "it again with push.",
                spell=spell.name,
                gathered=under_way.gathered,
                cost=under_way.spell.cost,
            )
        if (casting.targets or under_way.targets, casting.modifier or under_way.modifier) != (
            under_way.targets,
            under_way.modifier,
        ):
            raise Refusal(
                "{spell} keeps the targets and modifier that it was begun with.",
                "Leave them out, or start again after `/spell interrupt`.",
                spell=spell.name,
            )
        casting, chained = under_way, False
    else:
        require_castable(caster, spell, house)
        caster, events = interrupt(caster, Cause.CASTING)
        chained = caster.would_overload(spell)

    limit = max(caster.influx, caster.mobilised)
    caster, casting = _mobilise(caster, casting, push)
    pushed = caster.mobilised > limit
    if pushed or chained:
        caster, left, overload = _overload(caster, hp, pushed, die)
        caster, broken = suffer(caster, hp - left)
        hp, events = left, [*events, overload, *broken]
    if caster.concentration:
        caster, event = _fire_if_covered(caster, casting, house)
        events.append(event)
    return caster, hp, events


def end_turn(caster: Arcanist) -> Arcanist:
    return caster.with_flux(caster.recovery)


def begin_turn(caster: Arcanist, house: HouseRules) -> tuple[Arcanist, list[Event]]:
    caster = caster.after(1)
    if caster.concentration is None:
        return caster, []
    caster, event = _fire_if_covered(*_mobilise(caster, caster.concentration, 0), house)
    return caster, [event]
