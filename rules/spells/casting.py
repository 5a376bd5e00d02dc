"""This module casts spells: it mobilises Flux, and handles concentration, interruption and overload."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from rules.base import Refusal
from rules.dice import Die
from rules.gm.house import HouseRules
from rules.language import tr
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.spell import Spell
from rules.text import counted, match


class Effect(IntEnum):
    """An Effect is what an overload does. Its value is the face of 1d5 that brings it about."""

    DAZED = 1
    DRAINED = 2
    CANCELLED = 3
    HURT = 4
    PULSE = 5


class Cause(StrEnum):
    """A Cause is what broke a spell."""

    CHOICE = "choice"
    DAMAGE = "damage"
    CONTROL = "control"
    SILENCE = "silence"
    OUT = "out"
    CASTING = "casting"
    ATTACKING = "attacking"
    RESTING = "resting"
    MOVING = "moving"
    MAP = "map"


@dataclass(frozen=True)
class Gathered:
    """A spell is still being gathered, and does not yet have all its Flux."""

    casting: Concentration
    influx_spent: bool = False
    """This is true if the caster has none of this turn's Influx left."""


@dataclass(frozen=True)
class Fired:
    """A spell had all its Flux, and took effect."""

    casting: Concentration


@dataclass(frozen=True)
class Broken:
    """A spell was interrupted.

    Of the Flux that it had gathered, `lost` is gone and `returned` went back to the Reserve.
    """

    casting: Concentration
    lost: int
    returned: int
    cause: Cause = Cause.CHOICE


@dataclass(frozen=True)
class Overloaded:
    """A caster overloaded, by pushing if `pushed` is true, and otherwise by starting a heavy spell too soon."""

    pushed: bool
    effect: Effect
    amount: int = 0
    """This is the Flux or the HP that the overload took."""


Event = Gathered | Fired | Broken | Overloaded


class _AfterOverload(NamedTuple):
    caster: Arcanist
    hp_lost: int
    event: Overloaded


def _mobilise(caster: Arcanist, casting: Concentration, push: int) -> tuple[Arcanist, Concentration]:
    """Move as much Flux into the spell as it needs, and as the Reserve and this turn's Influx and push allow."""
    needed = casting.spell.cost - casting.gathered
    flux = min(needed, caster.influx_left + push, caster.reserve)
    casting = casting.but(gathered=casting.gathered + flux)
    caster = caster.but(reserve=caster.reserve - flux, mobilised=caster.mobilised + flux, concentration=casting)
    return caster, casting


def _fire_if_covered(caster: Arcanist, casting: Concentration, house: HouseRules) -> tuple[Arcanist, Event]:
    """Fire the spell if it has all its Flux. That starts its cooldown, and a heavy spell leaves the caster unstable."""
    spell = casting.spell
    if casting.gathered < spell.cost:
        return caster, Gathered(casting, influx_spent=not caster.influx_left)
    if spell.cooldown:
        caster = caster.but(ready_on={**caster.ready_on, spell.name: caster.turn + spell.cooldown + 1})
    if caster.is_heavy(spell):
        volatility = house.volatility.get(spell.school, 0) + house.volatility.get(spell.type, 0)
        caster = caster.but(stable_on=max(caster.stable_on, caster.turn + 2 + volatility))
    return caster.but(concentration=None), Fired(casting)


def interrupt(caster: Arcanist, cause: Cause = Cause.CHOICE) -> tuple[Arcanist, list[Event]]:
    """Break the spell that is being gathered, if there is one.

    Half its Flux, rounded down, is lost, and the rest goes back to the Reserve. A GM's change of map costs nothing.
    """
    casting = caster.concentration
    if casting is None:
        return caster, []
    lost = 0 if cause is Cause.MAP else casting.gathered // 2
    after = caster.with_flux(casting.gathered - lost).but(concentration=None)
    return after, [Broken(casting, lost, after.reserve - caster.reserve, cause)]


def suffer(caster: Arcanist, lost: int) -> tuple[Arcanist, list[Event]]:
    """Break an unfinished spell if the caster has lost 1 HP or more."""
    casting = caster.concentration
    unfinished = casting is not None and casting.gathered < casting.spell.cost
    if lost > 0 and unfinished:
        return interrupt(caster, Cause.DAMAGE)
    return caster, []


def _overload(caster: Arcanist, hp: int, pushed: bool, die: Die) -> _AfterOverload:
    """Roll an overload and apply it to the caster. Its damage never takes their last HP."""
    effect = Effect(die(5))
    amount = hp_lost = 0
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
        hp_lost = amount
    return _AfterOverload(caster, hp_lost, Overloaded(pushed, effect, amount))


def require_castable(caster: Arcanist, spell: Spell, house: HouseRules) -> None:
    """Refuse a spell that the caster may not use, has not prepared, has on cooldown or cannot pay for."""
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
    """Refuse a push that is negative, or larger than this turn still allows."""
    most = caster.push_left
    if 0 <= push <= most:
        return
    if most:
        raise Refusal.worded(
            tr("A turn can take at most twice the Influx, so push can be 0 to {most} right now.", most=most)
        )
    raise Refusal.worded(
        tr("This turn has already taken twice the Influx, which is the most. End the turn, or leave push out.")
    )


def _require_pushing_on(under_way: Concentration, again: Concentration, push: int) -> None:
    """Refuse to cast the spell that is being gathered again with no push, or with new targets or a new modifier."""
    if not push:
        raise Refusal(
            "{spell} is already gathering ({gathered}/{cost}). End the turn to gather more, or cast "
            "it again with push.",
            spell=again.spell.name,
            gathered=under_way.gathered,
            cost=under_way.spell.cost,
        )
    new_targets = again.targets and again.targets != under_way.targets
    new_modifier = again.modifier and again.modifier != under_way.modifier
    if new_targets or new_modifier:
        raise Refusal(
            "{spell} keeps the targets and modifier that it was begun with.",
            "Leave them out, or start again after `/spell interrupt`.",
            spell=again.spell.name,
        )


def cast(
    caster: Arcanist, hp: int, casting: Concentration, push: int, house: HouseRules, die: Die
) -> tuple[Arcanist, int, list[Event]]:
    """Start a spell, or push on with the one that is being gathered. Return the caster, their HP and the events."""
    spell, under_way = casting.spell, caster.concentration
    _require_push(caster, push)
    events: list[Event] = []
    if under_way and under_way.spell.key == spell.key:
        _require_pushing_on(under_way, casting, push)
        casting = under_way
        too_soon = False
    else:
        require_castable(caster, spell, house)
        caster, events = interrupt(caster, Cause.CASTING)
        too_soon = caster.would_overload(spell)

    limit = max(caster.influx, caster.mobilised)
    caster, casting = _mobilise(caster, casting, push)
    pushed = caster.mobilised > limit
    if pushed or too_soon:
        overload = _overload(caster, hp, pushed, die)
        hp -= overload.hp_lost
        caster, broken = suffer(overload.caster, overload.hp_lost)
        events += [overload.event, *broken]
    if caster.concentration:
        caster, event = _fire_if_covered(caster, casting, house)
        events.append(event)
    return caster, hp, events


def end_turn(caster: Arcanist) -> Arcanist:
    """Give the caster the Flux that they recover as a turn ends."""
    return caster.with_flux(caster.recovery)


def begin_turn(caster: Arcanist, house: HouseRules) -> tuple[Arcanist, list[Event]]:
    """Begin the caster's next turn, and put its Influx into any spell that they are gathering, which may then fire."""
    caster = caster.after(1)
    if caster.concentration is None:
        return caster, []
    caster, casting = _mobilise(caster, caster.concentration, push=0)
    caster, event = _fire_if_covered(caster, casting, house)
    return caster, [event]
