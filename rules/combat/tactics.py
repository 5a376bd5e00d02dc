"""This module holds the choices of a GURPS attack, and the manoeuvres that take the place of an attack."""

from bisect import bisect_right
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.combat.sums import Fighter
from rules.combat.wounds import LOCATIONS, POINTED
from rules.dice import Check, Part, capped, named, total_of
from rules.effects.conditions import Condition, ConditionPart, State
from rules.effects.gear import Attack
from rules.figures.body import Location
from rules.notation.damage import Damage
from rules.notation.parsing import dice_in
from rules.text import counted
from rules.wording import phrase, term

MAX_SHOTS = 300
MAX_BURST_DICE = 10_000
MAX_RANGE = 1_000_000
MAX_DECEPTIVE = 100
MAX_AIM = 3
LEAST_DECEPTIVE_SKILL = 10
MOST_ON_THE_MOVE = 9

Manoeuvre = Literal["all-out", "strong", "move"]
Stance = Literal["aim", "defend", "cover", "reload"]
"""A Stance is a turn's action that is taken in place of an attack."""
HitLocation = Literal[Location, "random"]

_LEAVES: dict[str, State] = {
    "all-out": "all_out",
    "strong": "all_out",
    "move": "moving",
    "defend": "defending",
    "cover": "cover",
}
"""This gives the state that each choice leaves a fighter in until their next turn."""
_YARDS = (2, 3, 5, 7, 10, 15)
_SHOTS = (5, 9, 13, 17, 25)


class Tactics(Frozen):
    """Tactics are the choices that an attacker makes for one GURPS attack."""

    manoeuvre: Manoeuvre | None = None
    deceptive: Annotated[int, Field(ge=0, le=MAX_DECEPTIVE)] = 0
    location: HitLocation | None = None
    range: Annotated[int, Field(ge=0, le=MAX_RANGE)] | None = None
    """This is the distance to the target in yards."""
    shots: Annotated[int, Field(ge=1, le=MAX_SHOTS)] = 1

    @property
    def aimed_at(self) -> Location | None:
        """Return the location that the attacker chose, or None if they chose none or left it to the dice."""
        if self.location == "random":
            return None
        return self.location


PLAIN = Tactics()
AMBUSHING = Condition(key="ambushing", parts=(ConditionPart(turns=1, until="attack"),), fresh=True)
"""An ambusher is in this state until their first attack, or the end of their first turn."""


def range_penalty(yards: int) -> int:
    """Return the modifier for that range.

    Each step of the range table is another -1, and the table repeats at ten times the distance every six steps.
    """
    return -next(step for step in count() if yards <= _YARDS[step % 6] * 10 ** (step // 6))


def rapid_fire(shots: int) -> int:
    """Return the bonus for firing that many shots. From 50 shots on, it rises by one each time that they double."""
    return bisect_right(_SHOTS, shots) + (shots // 50).bit_length()


def strong_bonus(dice: int) -> int:
    """Return what a strong All-Out Attack adds to damage of that many dice."""
    return max(2, dice)


def hits(attack: Attack, tactics: Tactics, roll: Check) -> int:
    """Return how many shots are on target: one, and one more for each full multiple of Recoil in the margin."""
    recoil = attack.recoil or 1
    return min(tactics.shots, 1 + max(0, roll.margin) // recoil)


def is_halved(attack: Attack, tactics: Tactics) -> bool:
    """Return whether the target is far enough away for the attack's damage to be halved."""
    return bool(attack.half_range and tactics.range is not None and tactics.range >= attack.half_range)


def require_possible(attack: Attack, damage: Damage | None, tactics: Tactics) -> None:
    """Refuse any choice that this attack cannot be made with."""
    name = attack.name
    if attack.stat and tactics != PLAIN:
        raise Refusal(
            "{name} is an arcanotech attack. Manoeuvre, deceptive, location, range and shots are for "
            "GURPS ones: leave them out, and give a modifier.",
            name=name,
        )
    if attack.ranged and (tactics.manoeuvre == "strong" or tactics.deceptive):
        raise Refusal(
            "{name} is ranged, and only a melee attack can be strong or deceptive. Leave that out.", name=name
        )
    if not attack.ranged and (tactics.range is not None or tactics.shots > 1):
        raise Refusal(
            "{name} is a melee attack, so it takes no range or shots.",
            "Leave them out, or mark it as ranged with `/character attack`.",
            name=name,
        )
    rate = attack.rate or 1
    if tactics.shots > rate:
        raise Refusal(
            "{name} fires at most {shots} in one attack.",
            "Fire fewer, or give it its rate of fire with `/character attack`.",
            name=name,
            shots=counted(rate, "shot"),
        )
    dice = tactics.shots * dice_in(damage.terms) if damage else 0
    if dice > MAX_BURST_DICE:
        raise Refusal(
            "{shots} of {name} could roll {dice:,} dice, and one attack rolls at most {most:,}. Fire fewer.",
            shots=counted(tactics.shots, "shot"),
            name=name,
            dice=dice,
            most=MAX_BURST_DICE,
        )
    if attack.max_range and (tactics.range or 0) > attack.max_range:
        raise Refusal(
            "{name} reaches only {yards}. Get closer, or use another attack.",
            name=name,
            yards=counted(int(attack.max_range), "yard"),
        )
    if tactics.location in ("eye", "vitals") and not (damage and damage.type in (*POINTED, "burn")):
        raise Refusal(
            "Only imp, pi and burn damage can be aimed at the {location}, and {name} deals none of "
            "those. Choose another location.",
            location=term("gurps.locations", tactics.location).lower(),
            name=name,
        )


def suits(attack: Attack, tactics: Tactics, aiming: bool) -> bool:
    """Return whether the attack is of the kind that these choices, or an aim that was taken, are for."""
    if tactics.manoeuvre == "strong" or tactics.deceptive:
        return not (attack.stat or attack.ranged)
    if aiming or tactics.range is not None or tactics.shots > 1:
        return not attack.stat and attack.ranged and (attack.rate or 1) >= tactics.shots
    return not attack.stat or tactics == PLAIN


def _for_manoeuvre(attack: Attack, manoeuvre: Manoeuvre | None) -> int:
    """Return the modifier that a manoeuvre puts on the attack roll."""
    if manoeuvre == "all-out" and attack.ranged:
        return 1
    if manoeuvre == "all-out":
        return 4
    if manoeuvre == "move" and attack.ranged:
        return min(-2, -abs(attack.bulk or 0))
    if manoeuvre == "move":
        return -4
    return 0


def _for_aim(attacker: Fighter, attack: Attack) -> int:
    """Return the bonus for having aimed, which is the weapon's Accuracy and one for each turn after the first."""
    aim = attacker.character.fighting.state("aiming")
    if aim is None or not attack.ranged:
        return 0
    return (attack.accuracy or 0) + aim.count - 1


def for_moving_and_range(attack: Attack, tactics: Tactics) -> tuple[Part, ...]:
    """Return the parts of a roll that a map decides. A Power's roll takes these, and no other choice."""
    return named(
        (phrase("gurps.manoeuvre", manoeuvre=tactics.manoeuvre), _for_manoeuvre(attack, tactics.manoeuvre)),
        (phrase("gurps.yards", yards=tactics.range), range_penalty(tactics.range or 0)),
    )


def modified(attacker: Fighter, attack: Attack, tactics: Tactics, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Return the parts of a GURPS attack roll with what these choices add.

    Refuse a deceptive attack that would leave too low a skill.
    """
    location = tactics.aimed_at or "torso"
    parts += named((phrase("gurps.aim"), _for_aim(attacker, attack)))
    parts += for_moving_and_range(attack, tactics)
    parts += named(
        (phrase("gurps.shots", shots=tactics.shots), rapid_fire(tactics.shots)),
        (phrase("gurps.location", location=location), LOCATIONS[location].to_hit),
        (phrase("gurps.deceptive"), -2 * tactics.deceptive),
    )
    if tactics.manoeuvre == "move" and not attack.ranged:
        parts = capped(parts, MOST_ON_THE_MOVE, phrase("gurps.capped", most=MOST_ON_THE_MOVE))
    if tactics.deceptive and total_of(parts) < LEAST_DECEPTIVE_SKILL:
        raise Refusal(
            "That would leave a skill of {skill}, and a deceptive attack needs "
            "{least}. Make it less deceptive, or shed a penalty.",
            skill=total_of(parts),
            least=LEAST_DECEPTIVE_SKILL,
        )
    return parts


def left_by(choice: Manoeuvre | Stance, fighter: Fighter) -> Condition:
    """Return the state that a manoeuvre or a stance leaves the fighter in. Aiming again adds to the aim."""
    if choice != "aim":
        return Condition(key=_LEAVES[choice], parts=(ConditionPart(until="turn"),))
    aim = fighter.character.fighting.state("aiming")
    turns_aimed = min(MAX_AIM, aim.count + 1) if aim else 1
    return Condition(key="aiming", parts=(ConditionPart(turns=1, until="attack"),), count=turns_aimed)


def stances(fighter: Fighter) -> list[Stance]:
    """Return the stances that would do something for this fighter, apart from reloading."""
    aims = any(one.ranged and not one.stat for one in fighter.attacks)
    return ["aim", "defend", "cover"] if aims else ["defend", "cover"]
