"""Resolve a strike on plain values, from its attack roll to a typed result for each of its targets."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules import budget
from rules.characters.character import Character
from rules.combat import attack_roll, harm, weapons
from rules.combat.attack_roll import AttackRoll, Meeting, Verdict
from rules.combat.encounter import Blow, Encounter
from rules.combat.gurps import Defence
from rules.combat.running import DiceRolled, Setting, Tested, run
from rules.combat.shared_rolls import SharedRolls
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.dice import Die
from rules.effects.amounts import rolled
from rules.effects.clauses import Drain
from rules.effects.conditions import Condition

_STEPS_A_TARGET = 25
"""Finding, rolling against and telling of one target takes this much of an action's budget."""


@dataclass(frozen=True)
class TargetResult:
    """This is what a strike did to one of its targets."""

    index: int
    """This is the target's index among those that were named."""
    character: Character | None
    """This is the target once all of the strike has landed, or None for a name that is no combatant's."""
    meeting: Meeting
    events: tuple[harm.Event, ...] = ()

    @property
    def is_hit(self) -> bool:
        return self.meeting.verdict is Verdict.HIT

    @property
    def first_wound(self) -> harm.Wounded | None:
        return next((one for one in self.events if isinstance(one, harm.Wounded)), None)


@dataclass(frozen=True)
class StrikeResult:
    """This is all that came of one strike. The notes for its card and for the journal are made from it."""

    strike: Strike
    """This is the strike as it was made, with its burst's hits and the attacker's bonuses."""
    roll: AttackRoll | None
    targets: tuple[TargetResult, ...]
    attacker: Character | None
    """This is the attacker once all of the strike has landed. A GM's line has none."""
    on_attacker: tuple[harm.Event, ...]
    """This is what befell an attacker who was not hit themselves. One who was hit has it among their own events."""
    dice: tuple[DiceRolled, ...]
    tests: tuple[Tested, ...]
    unknown_spells: tuple[str, ...]
    shared: SharedRolls
    """This is all that the strike has rolled so far, for the targets whose defences are still awaited."""
    on_allies: tuple[harm.Outcome, ...] = ()
    """This is what befell those on the attacker's side whom the strike did not hit."""
    of_weapon: tuple[harm.Event, ...] = ()
    """This is what the attack took from its weapon."""
    used_up: tuple[Condition, ...] = ()
    """These conditions of the attacker's ended with the roll, and the strike did not lay them again."""

    @property
    def characters(self) -> list[Character]:
        """Return everyone who took part, once each, as they now stand."""
        everyone = (self.attacker, *(one.character for one in self.targets), *(one for one, _ in self.on_allies))
        return list({one.key: one for one in everyone if one}.values())

    @property
    def healed(self) -> list[str]:
        """Return the key of each target who gained HP.

        Outside a fight an NPC counts even if it had none to gain, since no tracker shows whether it was hurt.
        """
        is_outside_a_fight = not (self.attacker and self.attacker.encounter)

        def is_healing(event: harm.Event) -> bool:
            if not isinstance(event, harm.Gained) or event.what != "hp":
                return False
            return bool(event.amount) or (event.after.npc and is_outside_a_fight)

        return [one.character.key for one in self.targets if one.character and any(map(is_healing, one.events))]

    def without(self, keys: Collection[str]) -> "StrikeResult":
        """Return the result as if it had never reached the targets with those keys. Its dice stay."""
        if not keys:
            return self
        targets = tuple(one for one in self.targets if one.character is None or one.character.key not in keys)
        return replace(self, targets=targets, tests=tuple(one for one in self.tests if one.character.key not in keys))

    @property
    def direct_hits(self) -> list[TargetResult]:
        """Return the targets that took the weapon's own damage, rather than the area's."""
        return [one for one in self.targets if one.is_hit and not self.strike.is_in_area(one.index)]

    @property
    def damage_of_only_hit(self) -> DiceRolled | None:
        """Return the strike's only roll of damage, if an attack dealt all of it to one character and to no other."""
        rolls = [one for one in self.dice if one.purpose in ("damage", "area")]
        hit = [one for one in self.targets if one.is_hit and one.character]
        if not (self.strike.is_hostile and len(rolls) == 1 and len(hit) == 1):
            return None
        (dice,), (target,) = rolls, hit
        assert target.character
        if not any(one and one.character.key == target.character.key for one in dice.on):
            return None
        wounded = target.first_wound
        if wounded and wounded.wound.damage != dice.rolled.total:
            return None
        return dice


class TargetLimit(NamedTuple):
    most: int
    dice: DiceRolled | None


def roll_target_limit(strike: Strike, die: Die) -> TargetLimit | None:
    """Return how many targets the strike takes as it goes off, or None if it has no limit of its own."""
    limit = strike.most_targets
    if limit is None:
        return None
    if strike.fixed_target_limit:
        return TargetLimit(strike.fixed_target_limit, None)
    result = rolled(limit, die)
    return TargetLimit(max(1, result.total), DiceRolled("targets", result, ()))


def resolve_attack(
    strike: Strike,
    attacker: Fighter,
    targets: Sequence[Fighter | None],
    roll: AttackRoll,
    setting: Setting,
    encounter: Encounter | None,
    first_index: int = 0,
) -> StrikeResult:
    """Resolve a hostile strike whose roll has been made. Players' defences can be awaited only in an encounter.

    `first_index` is 1 if none of the targets takes the direct hit, as when an area falls on a cell.
    """
    strike = attack_roll.armed(strike, attack_roll.attacking_with(attacker, strike, targets), roll)
    attacker, used_up = _after_attacking(attacker, strike, targets)
    after, of_weapon = weapons.after_firing(attacker.character, strike, setting.house)
    attacker = attacker.now(after)
    targets = [attacker if one and one.character.key == attacker.character.key else one for one in targets]

    asks_players = strike.is_gurps and setting.house.defences == "ask"
    may_wait = asks_players and encounter is not None and encounter.can_await(strike, len(targets))
    meetings = {
        index: _Met(target, attack_roll.meet(strike, roll, target, setting.die, may_wait=may_wait))
        for index, target in enumerate(targets, first_index)
    }
    result = _land(strike, attacker, meetings, roll, setting, others_may_wait=may_wait and len(targets) > 1)
    if not (used_up or of_weapon):
        return result
    assert result.attacker
    fighting = result.attacker.fighting
    used_up = tuple(one for one in used_up if not fighting.condition(one.name))
    return replace(result, used_up=used_up, of_weapon=tuple(of_weapon))


def resolve_unrolled(
    strike: Strike, maker: Fighter | None, targets: Sequence[Fighter | None], setting: Setting, first_index: int = 0
) -> StrikeResult:
    """Resolve a strike that takes hold with no attack roll. With no targets, only its `self` clauses land."""
    meetings = {index: _Met(target, Meeting(Verdict.HIT)) for index, target in enumerate(targets, first_index)}
    return _land(strike, maker, meetings, None, setting)


def resolve_on_unseen(
    seen: StrikeResult, maker: Fighter | None, targets: Sequence[Fighter], setting: Setting
) -> StrikeResult:
    """Land an area on the unseen NPCs that it catches, with the rolls that were made for those who are `seen`.

    It is a landing of its own, so that the table's has the same dice and outcome whether or not any is there.
    """
    # What a drain gave the maker would show that someone was there.
    on_targets = (one for one in seen.strike.effects if one.is_on_targets and not isinstance(one.what, Drain))
    strike = seen.strike.but(effects=tuple(on_targets))
    meetings = {
        index: _Met(target, attack_roll.meet(strike, seen.roll, target, setting.die, may_wait=False))
        for index, target in enumerate(targets, 1)
    }
    return _land(strike, maker, meetings, seen.roll, replace(setting, rolled_before=seen.shared))


def resolve_blow(
    blow: Blow, attacker: Fighter | None, target: Fighter, defence: Defence | None, setting: Setting
) -> StrikeResult:
    """Resolve an attack that has been waiting for its target's defence. Its attacker may have left meanwhile."""
    meeting = attack_roll.meet_with_defence(target, defence, blow.strike, setting.die)
    setting = replace(setting, rolled_before=blow.shared)
    meetings = {blow.target_index: _Met(target, meeting)}
    return _land(blow.strike, attacker, meetings, None, setting, others_may_wait=bool(blow.first_of_strike))


class _Met(NamedTuple):
    target: Fighter | None
    meeting: Meeting


def _after_attacking(
    attacker: Fighter, strike: Strike, targets: Sequence[Fighter | None]
) -> tuple[Fighter, tuple[Condition, ...]]:
    """Return the attacker without what lasted only until this attack roll, and the conditions that ended with it."""
    character = attacker.character
    if not character.fighting.conditions:
        return attacker, ()
    fighting, ended = character.fighting.attacked(with_weapon=strike.with_weapon, at=attack_roll.aimed_at(targets))
    if fighting is character.fighting:
        return attacker, ()
    return attacker.now(character.but(fighting=fighting)), ended


def _land(
    strike: Strike,
    attacker: Fighter | None,
    meetings: Mapping[int, _Met],
    roll: AttackRoll | None,
    setting: Setting,
    *,
    others_may_wait: bool = False,
) -> StrikeResult:
    """Run the strike's effects on those whom it hit, and sort what happened by target."""
    budget.spend(steps=_STEPS_A_TARGET * len(meetings))
    # An active defence changes its maker, who may also be the attacker.
    defenders = [met.meeting.defended.after for met in meetings.values() if met.meeting.defended]
    changed = {one.key: one for one in defenders}

    def current(fighter: Fighter | None) -> Fighter | None:
        if fighter is None or fighter.character.key not in changed:
            return fighter
        return fighter.now(changed[fighter.character.key])

    hits = {index: current(met.target) for index, met in meetings.items() if met.meeting.verdict is Verdict.HIT}
    doubled = attack_roll.doubles(strike, roll)
    landed = run(_less_avoided_shots(strike, meetings), current(attacker), hits, setting, doubled=doubled)
    changed |= landed.after

    def at_the_end(fighter: Fighter | None) -> Character | None:
        return changed.get(fighter.character.key, fighter.character) if fighter else None

    shared = setting.rolled_before
    if others_may_wait or strike.shape:
        shared = shared.with_rolls(landed.amounts)
    untold = dict(landed.events)
    results = []
    for index, (target, meeting) in meetings.items():
        events = untold.pop(target.character.key, []) if target and index in hits else []
        results.append(TargetResult(index, at_the_end(target), meeting, tuple(events)))
    on_attacker = untold.pop(attacker.character.key, []) if attacker else []
    return StrikeResult(
        strike=strike,
        roll=roll,
        targets=tuple(results),
        attacker=at_the_end(attacker),
        on_attacker=tuple(on_attacker),
        on_allies=tuple((changed[key], events) for key, events in untold.items()),
        dice=tuple(landed.dice),
        tests=tuple(landed.tests),
        unknown_spells=tuple(landed.unknown_spells),
        shared=shared,
    )


def _less_avoided_shots(strike: Strike, meetings: Mapping[int, _Met]) -> Strike:
    """Return the strike without the shots that a defence kept off. A burst has only one target."""
    avoided = max((met.meeting.avoided for met in meetings.values()), default=0)
    hits = max(1, strike.hits - avoided)
    return strike if hits == strike.hits else strike.but(hits=hits)
