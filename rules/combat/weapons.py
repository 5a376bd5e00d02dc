"""This module counts a weapon's shots, and reloads and recharges it. None of that is counted outside a fight."""

from math import ceil

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.harm import Event, Outcome
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.effects.clauses import Recharge
from rules.effects.conditions import Condition, ConditionPart
from rules.effects.gear import Attack
from rules.gm.house import HouseRules
from rules.text import counted, match


def magazine_of(weapon: Attack) -> str:
    """Return the name that a weapon's shots are counted under."""
    return weapon.loaded_as or weapon.name


def shots_left(bearer: Character, weapon: Attack, house: HouseRules) -> int | None:
    """Return how many shots a weapon has, or None if they are not being counted."""
    if not (weapon.magazine and house.ammunition and bearer.encounter):
        return None
    return min(weapon.magazine, bearer.fighting.shots_left.get(magazine_of(weapon), weapon.magazine))


def longest_burst(bearer: Character, weapon: Attack, house: HouseRules) -> int | None:
    """Return the most that a weapon has left to fire, counting a shotgun's pellets, or None if that is not counted."""
    left = shots_left(bearer, weapon, house)
    return None if left is None else left * (weapon.pellets or 1)


def is_empty(bearer: Character, weapon: Attack, house: HouseRules) -> bool:
    return shots_left(bearer, weapon, house) == 0


def is_recharging(bearer: Character, weapon: Attack) -> bool:
    return bool(bearer.encounter) and weapon.name in bearer.fighting.recharging


def is_ready(bearer: Character, weapon: Attack, house: HouseRules) -> bool:
    return not (is_empty(bearer, weapon, house) or is_recharging(bearer, weapon))


def require_ready(bearer: Character, weapon: Attack, house: HouseRules) -> None:
    """Refuse an attack with a weapon that is empty or recharging."""
    if is_empty(bearer, weapon, house):
        raise Refusal(
            "{weapon} is empty, so nothing was rolled or spent.",
            "Choose another attack with using. "
            "Reloading, with `/combat manoeuvre`, needs a turn that you have not used.",
            weapon=weapon.name,
        )
    if is_recharging(bearer, weapon):
        raise Refusal(
            "{weapon} is recharging, and is ready in {turns}. Nothing was rolled or spent.",
            "Choose another attack with using, or end the turn.",
            weapon=weapon.name,
            turns=counted(bearer.fighting.recharging[weapon.name], "turn"),
        )


def after_firing(bearer: Character, strike: Strike, house: HouseRules) -> Outcome:
    """Take a strike's shots from its weapon, and set the weapon recharging if it must."""
    weapon = strike.attack
    events: list[Event] = []
    if weapon is None or not (strike.with_weapon and bearer.encounter):
        return bearer, events
    fighting = bearer.fighting
    if weapon.magazine and (before := shots_left(bearer, weapon, house)) is not None:
        spent = ceil(strike.tactics.shots / (weapon.pellets or 1))
        name, left = magazine_of(weapon), max(0, before - spent)
        fighting = fighting.but(shots_left={**fighting.shots_left, name: left})
        events.append(harm.ShotsLeft(name, left, weapon.magazine))
    turns = weapon.recharge
    if turns is None:
        turns = max((one.what.turns for one in strike.effects if isinstance(one.what, Recharge)), default=0)
    if turns:
        fighting = fighting.but(recharging={**fighting.recharging, weapon.name: turns + 1})
        events.append(harm.Recharging(weapon.name, turns))
    if not events:
        return bearer, events
    return bearer.but(fighting=fighting), events


def reloadable(bearer: Fighter, house: HouseRules) -> list[Attack]:
    """Return the weapons that are not full. Empty ones come first, and among equals the one that was last used."""
    character = bearer.character
    if not character.fighting.shots_left:
        return []
    spent = (one for one in bearer.attacks if shots_left(character, one, house) not in (None, one.magazine))
    last_used = [character.fighting.last_attack]
    return sorted(spent, key=lambda one: (not is_empty(character, one, house), not match(one.name, last_used)))


def turns_to_reload(bearer: Character, weapon: Attack, house: HouseRules) -> int:
    """Return how many turns it takes to fill a weapon from what it has left."""
    turns = weapon.reload or 1
    if not (weapon.one_by_one and weapon.magazine):
        return turns
    missing = weapon.magazine - (shots_left(bearer, weapon, house) or 0)
    return max(1, ceil(turns * missing / weapon.magazine))


def begin_reloading(bearer: Character, weapon: Attack, turns: int) -> Character:
    """Return the bearer at work on a weapon for that many turns, of which the one under way is the first."""
    # How long an NPC takes to reload is one of its figures.
    state = Condition(key="reloading", parts=(ConditionPart(turns=turns - 1),), unseen=bearer.npc)
    after, _ = harm.laid(bearer, state)
    return after.but(fighting=after.fighting.but(reloading=magazine_of(weapon)))


def finish_reloading(before: Character, after: Character) -> Outcome:
    """Fill the weapon of someone whose reloading has run out with the turn that ended between those two."""
    name = after.fighting.reloading
    if not name or after.fighting.state("reloading") or not before.fighting.state("reloading"):
        return after, []
    others = {one: left for one, left in after.fighting.shots_left.items() if one != name}
    return after.but(fighting=after.fighting.but(shots_left=others, reloading="")), [harm.Reloaded(name)]
