"""The choices of a GURPS attack, and the manoeuvres that take the place of one."""

from bisect import bisect_right
from itertools import count
from typing import Annotated, Literal

from pydantic import Field

from rules.base import Frozen, Refusal
from rules.characters.body import Location
from rules.characters.gear import Attack
from rules.combat.conditions import Condition, ConditionPart, State
from rules.combat.wounds import LOCATIONS, POINTED
from rules.dice import Check, Part, named, total_of
from rules.effects.sums import Fighter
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
Stance = Literal["aim", "defend", "cover"]
"""A turn's action, in place of an attack."""
HitLocation = Literal[Location, "random"]

_LEAVES: dict[str, State] = {
    "all-out": "all_out",
    "strong": "all_out",
    "move": "moving",
    "defend": "defending",
    "cover": "cover",
}
_YARDS = (2, 3, 5, 7, 10, 15)
_SHOTS = (5, 9, 13, 17, 25)


class Tactics(Frozen):
    manoeuvre: Manoeuvre | None = None
    deceptive: Annotated[int, Field(ge=0, le=MAX_DECEPTIVE)] = 0
    location: HitLocation | None = None
    range: Annotated[int, Field(ge=0, le=MAX_RANGE)] | None = None
    """In yards."""
    shots: Annotated[int, Field(ge=1, le=MAX_SHOTS)] = 1

    @property
    def aimed_at(self) -> Location | None:
        return None if self.location == "random" else self.location


PLAIN = Tactics()


def range_penalty(yards: int) -> int:
    return -next(step for step in count() if yards <= _YARDS[step % 6] * 10 ** (step // 6))


def rapid_fire(shots: int) -> int:
    return bisect_right(_SHOTS, shots) + (shots // 50).bit_length()


def strong_bonus(dice: int) -> int:
    return max(2, dice)


def hits(attack: Attack, tactics: Tactics, roll: Check) -> int:
    return min(tactics.shots, 1 + max(0, roll.margin) // max(1, attack.recoil or 1))


def is_halved(attack: Attack, tactics: Tactics) -> bool:
    return bool(attack.half_range and tactics.range is not None and tactics.range >= attack.half_range)


def require_possible(attack: Attack, damage: Damage | None, tactics: Tactics) -> None:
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
    if tactics.shots > (rate := attack.rate or 1):
        raise Refusal(
            "{name} fires at most {shots} in one attack.",
            "Fire fewer, or give it its rate of fire with `/character attack`.",
            name=name,
            shots=counted(rate, "shot"),
        )
    if damage and (dice := tactics.shots * dice_in(damage.terms)) > MAX_BURST_DICE:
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
    """Whether it is the kind of attack that these choices are for."""
    if tactics.manoeuvre == "strong" or tactics.deceptive:
        return not (attack.stat or attack.ranged)
    if aiming or tactics.range is not None or tactics.shots > 1:
        return not attack.stat and attack.ranged and (attack.rate or 1) >= tactics.shots
    return not attack.stat or tactics == PLAIN


def _for_manoeuvre(attack: Attack, manoeuvre: Manoeuvre | None) -> int:
    if manoeuvre == "all-out":
        return 1 if attack.ranged else 4
    if manoeuvre == "move":
        return min(-2, -abs(attack.bulk or 0)) if attack.ranged else -4
    return 0


def modified(attacker: Fighter, attack: Attack, tactics: Tactics, parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """A GURPS attack roll's parts, with what these choices add."""
    aim, location = attacker.character.fighting.state("aiming"), tactics.aimed_at or "torso"
    parts += named(
        (phrase("gurps.manoeuvre", manoeuvre=tactics.manoeuvre), _for_manoeuvre(attack, tactics.manoeuvre)),
        (phrase("gurps.aim"), (attack.accuracy or 0) + aim.count - 1 if aim and attack.ranged else 0),
        (phrase("gurps.yards", yards=tactics.range), range_penalty(tactics.range or 0)),
        (phrase("gurps.shots", shots=tactics.shots), rapid_fire(tactics.shots)),
        (phrase("gurps.location", location=location), LOCATIONS[location].to_hit),
        (phrase("gurps.deceptive"), -2 * tactics.deceptive),
    )
    if tactics.manoeuvre == "move" and not attack.ranged:
        parts += named((phrase("gurps.capped", most=MOST_ON_THE_MOVE), min(0, MOST_ON_THE_MOVE - total_of(parts))))
    if tactics.deceptive and total_of(parts) < LEAST_DECEPTIVE_SKILL:
        raise Refusal(
            "That would leave a skill of {skill}, and a deceptive attack needs "
            "{least}. Make it less deceptive, or shed a penalty.",
            skill=total_of(parts),
            least=LEAST_DECEPTIVE_SKILL,
        )
    return parts


def left_by(choice: Manoeuvre | Stance, fighter: Fighter) -> Condition:
    if choice != "aim":
        return Condition(key=_LEAVES[choice], parts=(ConditionPart(until="turn"),))
    aim = fighter.character.fighting.state("aiming")
    return Condition(
        key="aiming", parts=(ConditionPart(turns=1, until="attack"),), count=min(MAX_AIM, aim.count + 1) if aim else 1
    )


def stances(fighter: Fighter) -> list[Stance]:
    """Those that would do something for them."""
    aims = any(one.ranged and not one.stat for one in fighter.attacks)
    defends = any(name in fighter.character.attributes for name in ("Dodge", "Parry", "Block"))
    possible: dict[Stance, bool] = {"aim": aims, "defend": defends, "cover": True}
    return [stance for stance, can in possible.items() if can]
