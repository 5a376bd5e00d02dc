"""Run a strike's effects on those whom it has hit. Every die is rolled first, in order, and then it all happens."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from rules import budget
from rules.characters.character import Character
from rules.combat import harm, injury, sides, sums, tactics, wounds
from rules.combat.harm import Event, Outcome
from rules.combat.shared_rolls import NOTHING_ROLLED, SharedRolls
from rules.combat.sources import UNNAMED, inflicted
from rules.combat.strike import DEFAULT_TURNS, Strike
from rules.combat.sums import Fighter
from rules.dice import Check, Die, StatCheck, check, stat_check
from rules.effects import clauses as kinds
from rules.effects.amounts import MAX_AMOUNT, dice_of, kind_of, rolled, terms_of
from rules.effects.clauses import Clause, Save
from rules.effects.conditions import MAX_DURATION, Condition, ConditionPart
from rules.figures.body import Location
from rules.gm.house import HouseRules
from rules.language import tr
from rules.notation.damage import Damage
from rules.notation.parsing import Term, dice_in
from rules.notation.rolling import Rolled, roll
from rules.spells.spell import Spell
from rules.text import fingerprint, fold
from rules.wording import joined, phrase

_SHOTS_SHOWN = 12

Reached = Sequence[Fighter | None]
"""None stands for a target that is no combatant. Its dice are rolled for the table, and nothing is applied."""
Hits = Mapping[int, Fighter | None]
"""These are the targets that were hit, each under its index among all that were named."""
Purpose = Literal["damage", "area", "duration", "heal", "flux", "fatigue", "amount", "targets"]


@dataclass(frozen=True)
class Setting:
    """This is all that a strike needs from outside the fight."""

    house: HouseRules
    die: Die
    spell_called: Callable[[str], Spell | None] = lambda _: None
    """This looks a spell up in the codex, for `inflict`."""
    allies: Callable[[], Sequence[Fighter]] = tuple
    """This returns those on the maker's side who are still in the fight, apart from the maker."""
    lays_unseen: bool = False
    """The conditions that the strike lays on NPCs are kept from the table."""
    rolled_before: SharedRolls = NOTHING_ROLLED
    """This was rolled when the same strike landed on others, and is not rolled again."""


class DiceRolled(NamedTuple):
    """These are dice to show, with what they were for and whom they fell on."""

    purpose: Purpose
    rolled: Rolled
    on: Reached
    doubled: bool = False


class Tested(NamedTuple):
    """This is one target's chance or save against one clause."""

    character: Character
    clause: Clause
    roll: int | Check | StatCheck
    escaped: bool


@dataclass
class Landed:
    """This is what came of a strike's effects. `after` and `events` hold only those whom it changed, by key."""

    dice: list[DiceRolled] = field(default_factory=list)
    tests: list[Tested] = field(default_factory=list)
    unknown_spells: list[str] = field(default_factory=list)
    """The strike was to inflict these, and the codex lacks them."""
    amounts: dict[str, Rolled] = field(default_factory=dict)
    """These were newly rolled. They hold for all of the strike's targets, even those whose defence is still awaited."""
    after: dict[str, Character] = field(default_factory=dict)
    events: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))


class _Hit(NamedTuple):
    label: str
    dice: Rolled
    location: Location = "torso"


def run(strike: Strike, caster: Fighter | None, hits: Hits, setting: Setting, *, doubled: bool = False) -> Landed:
    """Roll a strike's damage and clauses, apply them to those who were hit and to its caster, and return what came."""
    running = _Running(strike, caster, setting, doubled, Landed(), _fixed_roll_for_bonuses(strike))
    running.roll_own_damage(hits)
    running.roll_clauses(strike, hits)
    running.apply()
    return running.landed


def roll_save(fighter: Fighter, save: Save, die: Die) -> Check | StatCheck:
    """Roll a save, which is a check for a stat and a success roll for a GURPS attribute."""
    parts = sums.save(fighter, save)
    if save.stat:
        return stat_check(die, parts, save.number, sums.edge(fighter))
    return check(die, parts)


def _is_strike_damage(clause: Clause) -> bool:
    """Return whether a clause is damage that counts as part of the strike, for doubling, bonuses and the like."""
    return isinstance(clause.what, kinds.Hurt) and not clause.what.per_turn and clause.is_on_targets


def _fixed_roll_for_bonuses(strike: Strike) -> str:
    """Return the label of the roll that takes a GURPS attacker's bonuses, or a blank for any other strike.

    It is settled before any is made, since the targets may defend in any order.
    """
    if not (strike.is_gurps and strike.bonuses):
        return ""
    if strike.weapon_damage or dice_of(strike.damage):
        return "shot 0"
    on_others = enumerate(one for one in strike.effects if one.is_on_targets)
    hurts = [(bool(one.chance or one.save), number) for number, one in on_others if _is_strike_damage(one)]
    if not hurts:
        return ""
    _, first_of_the_surest = min(hurts)
    return f"clause {first_of_the_surest}"


def _keeps_its_dice(effect: kinds.Effect) -> bool:
    """Return whether a lasting effect is damage, which is rolled afresh each time that it is dealt."""
    if isinstance(effect, kinds.Bonus):
        return effect.to == "damage"
    return isinstance(effect, kinds.Hurt | kinds.Stacks)


def _condition_name(strike: Strike, effect: kinds.Effect, bearer: Character) -> str:
    """Return the name of the condition that an effect becomes a part of."""
    if isinstance(effect, kinds.Mark):
        return effect.name
    if not (strike.until_lifted and strike.name == UNNAMED):
        return strike.name
    # Each bearer's are numbered apart, so that a number tells nothing of anyone hidden.
    names = (f"{tr(UNNAMED)} {number}" for number in itertools.count(1))
    return next(name for name in names if not bearer.fighting.condition(name))


@dataclass
class _Running:
    """This holds one strike's dice while they are rolled, and what they will do once they all are."""

    strike: Strike
    caster: Fighter | None
    setting: Setting
    doubled: bool
    landed: Landed
    roll_with_bonuses: str
    """This labels the one roll of damage that takes the attacker's bonuses. If it is blank, the first made does."""

    _steps: list[Callable[[], None]] = field(default_factory=list)
    _drains: list[Callable[[], None]] = field(default_factory=list)
    _conditions: dict[tuple[str, str], tuple[Fighter, Condition]] = field(default_factory=dict)
    """These are to be laid, under their bearer's key and their folded name."""
    _bonuses: list[Rolled] = field(default_factory=list)
    _saved_for_half: set[str] = field(default_factory=set)
    _hp_taken: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    _armour_ignored: int = 0

    def _once(self, label: str, make: Callable[[Die], Rolled]) -> Rolled:
        """Roll an amount that all the targets share, unless it was rolled when the strike landed on others."""
        if before := self.setting.rolled_before.amounts.get(label):
            return before.rolled
        self.landed.amounts[label] = make(self.setting.die)
        return self.landed.amounts[label]

    # Rolling damage

    def roll_own_damage(self, hits: Hits) -> None:
        """Roll the weapon's dice with `damage`, then the attacker's bonuses, and then `area`."""
        strike = self.strike
        direct = [one for index, one in hits.items() if not strike.is_in_area(index)]
        in_area = [one for index, one in hits.items() if strike.is_in_area(index)]
        dice = [one for one in (strike.weapon_damage, dice_of(strike.damage)) if one]

        shots = []
        if dice and direct:
            terms = tuple(term for one in dice for term in one.terms)
            shots = [self._roll_shot(f"shot {number}", terms) for number in range(strike.hits)]
        clauses_hurt = bool(hits) and any(map(_is_strike_damage, strike.effects))
        if shots or in_area or clauses_hurt:
            self._bonuses = [self._roll_bonus(f"bonus {number}", *one) for number, one in enumerate(strike.bonuses)]
        if shots:
            self._deal("damage", shots, strike.against, direct, halved=strike.is_halved_by_range)
        if in_area:
            blast = _Hit("area", self._once("area", partial(roll, terms_of(strike.area))))
            self._deal("area", [blast], strike.area_against or strike.against, in_area)

    def _roll_shot(self, label: str, terms: tuple[Term, ...]) -> _Hit:
        how, die = self.strike.tactics, self.setting.die
        location = how.aimed_at or "torso"
        if how.location == "random":
            location = wounds.random_location(die)
        dice = self._once(label, partial(roll, terms))
        if how.manoeuvre == "strong":
            bonus = tactics.strong_bonus(dice_in(terms))
            dice = Rolled(dice.total + bonus, phrase("gurps.strong", working=dice.working, bonus=bonus))
        return _Hit(label, dice, location)

    def _roll_bonus(self, label: str, name: str, bonus: kinds.Bonus) -> Rolled:
        amount = self._once(label, partial(rolled, bonus.amount))
        total = -amount.total if bonus.sign == "-" else amount.total
        return Rolled(total, joined(f" {bonus.sign} {name} ", amount.working))

    def _total_damage(self, hit: _Hit, kind: Damage | None, *, halved: bool) -> Rolled:
        """Return what one roll of damage comes to. Only the first roll of a strike takes the attacker's bonuses."""
        dice = hit.dice
        self.roll_with_bonuses = self.roll_with_bonuses or hit.label
        parts = [dice, *self._bonuses] if hit.label == self.roll_with_bonuses else [dice]
        if len(parts) == 1 and not (kind or halved or self.doubled) and dice.total >= 0:
            return dice
        total = sum(one.total for one in parts)
        working = joined(*(one.working for one in parts))
        if halved:
            total //= 2
        if kind and kind.minimum is not None and total < kind.minimum:
            total = kind.minimum
            working = phrase("common.at_least", working=working, least=kind.minimum)
        if self.doubled:
            total *= 2
        return Rolled(max(0, total), working)

    def _deal(
        self, purpose: Purpose, hits: Sequence[_Hit], against: str | None, on: Reached, *, halved: bool = False
    ) -> None:
        """Show damage that is part of the strike, and plan its wounds unless it is of a kind that is only shown."""
        kind = kind_of(against or "")
        hits = [hit._replace(dice=self._total_damage(hit, kind, halved=halved)) for hit in hits]
        totals = [one.dice.total for one in hits]
        working = hits[0].dice.working
        if len(hits) > 1:
            working = phrase("gurps.burst", each=totals[:_SHOTS_SHOWN], more=len(totals[_SHOTS_SHOWN:]) or None)
        if kind:
            working = joined(working, f" {kind.suffix}")
        if halved:
            working = phrase("gurps.halved", working=working)
        shows_total = len(hits) == 1 and hits[0].dice.shows_total
        self.landed.dice.append(DiceRolled(purpose, Rolled(sum(totals), working, shows_total), on, self.doubled))
        if against is not None:
            self._steps += [partial(self._take_hits, one, hits, against) for one in on if one]

    # Rolling clauses

    def roll_clauses(self, strike: Strike, hits: Hits, stacks: int = 1, within: str = "clause") -> None:
        """Roll the duration and then each clause, of this strike or of a spell that the clause `within` inflicts."""
        reached = [(clause, self._reached_by(strike, clause, hits)) for clause in strike.effects]
        turns = self._roll_duration(f"{within} duration", strike, reached)
        # A blow keeps no `self` clauses, so those are numbered apart and the others keep their labels in it.
        numbers = {"self": itertools.count(), "": itertools.count()}
        for clause, on in reached:
            whose = "" if clause.is_on_targets else "self"
            label = f"{within} {whose}{next(numbers[whose])}"
            caught = [one for one in on if one is None or not self._escapes(one, clause)]
            if not caught:
                continue
            if strike.lays(clause):
                part = self._roll_part(label, clause, caught, turns)
                if strike.is_against_target(clause) and (target := hits.get(0)):
                    part = part.but(versus=fingerprint(target.character.name))
                for bearer in filter(None, caught):
                    self._add_part(strike, clause, part, bearer, stacks)
            else:
                self._roll_instant(label, clause, caught)

    def _reached_by(self, strike: Strike, clause: Clause, hits: Hits) -> Reached:
        if strike.is_against_target(clause) and hits.get(0) is None:
            return []
        if clause.on == "allies":
            return [self.caster, *self.setting.allies()] if self.caster else []
        if clause.on == "self" and not isinstance(clause.what, kinds.Drain):
            return [self.caster] if self.caster else []
        return [one for index, one in hits.items() if index == 0 or clause.on != "first"]

    def _roll_duration(self, label: str, strike: Strike, reached: Sequence[tuple[Clause, Reached]]) -> int | None:
        """Return the turns of the clauses that give none of their own, or None if those last until they are lifted."""
        bearers = [one for clause, on in reached if strike.takes_duration(clause) for one in on]
        if bearers and strike.duration:
            return max(1, self._roll_amount("duration", strike.duration, bearers, label))
        return None if strike.until_lifted else DEFAULT_TURNS

    def _escapes(self, target: Fighter, clause: Clause) -> bool:
        """Roll a clause's chance and then its save for one target, and return whether it passes them by."""
        character, die = target.character, self.setting.die
        if clause.chance:
            face = die(100)
            self.landed.tests.append(Tested(character, clause, face, escaped=face > clause.chance))
            if face > clause.chance:
                return True
        if not clause.save:
            return False
        save = roll_save(target, clause.save, die)
        saved = bool(save.success)
        self.landed.tests.append(Tested(character, clause, save, escaped=saved))
        if saved and isinstance(clause.what, kinds.Half):
            self._saved_for_half.add(character.key)
        return saved

    def _roll_amount(self, purpose: Purpose, amount: str, on: Reached, label: str | None) -> int:
        """Roll an amount and show its dice. If it has a label, it is the same for targets on whom it lands later."""
        if amount.isdecimal():
            return rolled(amount, self.setting.die).total
        result = self._once(label, partial(rolled, amount)) if label else rolled(amount, self.setting.die)
        self.landed.dice.append(DiceRolled(purpose, result, on))
        # One that was stored may have come from an edited campaign file.
        return max(0, min(MAX_AMOUNT, result.total))

    def _roll_part(self, label: str, clause: Clause, on: Reached, turns: int | None) -> ConditionPart:
        """Roll a lasting clause's amount and then its turns, once for all of its bearers."""
        effect: kinds.Effect = clause.what
        amount = getattr(effect, "amount", None)
        if amount and not _keeps_its_dice(effect):
            effect = effect.but(amount=str(self._roll_amount("amount", amount, on, label)))
        if clause.turns:
            turns = self._roll_amount("duration", clause.turns, on, f"{label} turns")
        elif clause.next:
            turns = None
        return ConditionPart(
            what=None if isinstance(effect, kinds.Mark) else effect,
            turns=None if turns is None else min(MAX_DURATION, turns),
            until=clause.until,
        )

    def _add_part(self, strike: Strike, clause: Clause, part: ConditionPart, bearer: Fighter, stacks: int) -> None:
        """Add a part to the condition of that name that this strike will lay on the bearer."""
        budget.spend(steps=1)
        character = bearer.character
        name = _condition_name(strike, clause.what, character)
        address = character.key, fold(name)
        if isinstance(part.what, kinds.Charm):
            side = sides.won_over_to(character, self.caster.character if self.caster else None)
            part = part.but(what=part.what.but(side=side))
        parts: tuple[ConditionPart, ...] = (part,)
        if address in self._conditions:
            _, begun = self._conditions[address]
            parts = (*begun.parts, part)
        condition = Condition.laid_by(
            name,
            parts,
            count=stacks,
            spell=strike.spell,
            unseen=self.setting.lays_unseen and character.npc,
            source=strike.source,
            by_player=self._by_player(clause, character),
        )
        self._conditions[address] = bearer, condition

    def _by_player(self, clause: Clause, bearer: Character) -> str:
        """Return whether a player lays this as help or as harm, or a blank if it is no player's doing."""
        if self.caster is None or self.caster.character.npc:
            return ""
        if self.strike.is_hostile and clause.is_on_targets and bearer.key != self.caster.character.key:
            return "harm"
        return "help"

    def _roll_instant(self, label: str, clause: Clause, on: Reached) -> None:
        """Roll a clause that happens at once, and plan what it does."""

        def plan(deed: Callable[[Character], Outcome]) -> None:
            self._steps += [partial(self._do, one, deed) for one in on if one]

        match clause.what:
            case kinds.Hurt(amount=amount, against=against) if _is_strike_damage(clause):
                self._deal("damage", [_Hit(label, self._once(label, partial(roll, terms_of(amount))))], against, on)
            case kinds.Hurt(amount=amount, against=against):
                damage = self._roll_amount("damage", amount, on, label)
                self._steps += [partial(self._wound, one, damage, against) for one in on if one]
            case kinds.Heal(amount=amount):
                by_gm = self.caster is None or self.caster.character.npc
                plan(partial(harm.mended, amount=self._roll_amount("heal", amount, on, label), by_gm=by_gm))
            case kinds.Refill(amount=amount):
                plan(partial(harm.refilled, amount=self._roll_amount("flux", amount, on, label)))
            case kinds.Fatigue(amount=amount):
                lost = self._roll_amount("fatigue", amount, on, label)
                self._steps += [partial(self._tire, one, lost) for one in on if one]
            case kinds.Push(amount=amount):
                pushed = harm.Pushed(self._roll_amount("amount", amount, on, label))
                plan(lambda character: (character, [pushed]))
            case kinds.Dispel(all=every):
                plan(partial(harm.dispelled, every=every))
            case kinds.Drain(percent=percent):
                self._drains.append(partial(self._drain, percent, on))
            case kinds.Ignore(amount=amount):
                self._armour_ignored += self._roll_amount("amount", amount, on, label) if amount else MAX_AMOUNT
            case kinds.Inflict(spell=name, count=count):
                if spell := self.setting.spell_called(name):
                    strike = inflicted(spell, on_map=any(one.on_map for one in on if one))
                    self.roll_clauses(strike, dict(enumerate(on)), count or 1, within=label)
                else:
                    self.landed.unknown_spells.append(name)

    # Applying

    def apply(self) -> None:
        """Do what was planned: what happens at once, then the drains, and then the conditions."""
        for step in (*self._steps, *self._drains):
            step()
        for bearer, condition in self._conditions.values():
            self._lay(bearer, condition)

    def _current(self, fighter: Fighter) -> Character:
        return self.landed.after.get(fighter.character.key, fighter.character)

    def _record(self, outcome: Outcome) -> None:
        after, events = outcome
        self.landed.after[after.key] = after
        self.landed.events[after.key] += events

    def _do(self, target: Fighter, deed: Callable[[Character], Outcome]) -> None:
        self._record(deed(self._current(target)))

    def _tire(self, target: Fighter, amount: int) -> None:
        self._record(injury.tired(target.now(self._current(target)), amount, self.setting.die))

    def _wound(
        self, target: Fighter, damage: int, against: str, ignored: int = 0, location: Location = "torso"
    ) -> None:
        house, die = self.setting.house, self.setting.die
        self._record(injury.suffered(target.now(self._current(target)), damage, against, house, die, ignored, location))

    def _take_hits(self, target: Fighter, hits: Sequence[_Hit], against: str) -> None:
        key, hp_before = target.character.key, self._current(target).hp
        events = self.landed.events[key]
        first_event = len(events)
        for _, dice, location in hits:
            damage = dice.total // 2 if key in self._saved_for_half else dice.total
            self._wound(target, damage, against, self._armour_ignored, location)
        after = self._current(target)
        if len(hits) > 1:
            events[first_event:] = injury.as_one(events[first_event:], after)
        # There is no life to drain below 0 HP.
        self._hp_taken[key] += max(0, hp_before) - max(0, after.hp)

    def _drain(self, percent: int, on: Reached) -> None:
        if self.caster and any(on):
            taken = sum(self._hp_taken[one.character.key] for one in on if one)
            self._do(self.caster, partial(harm.mended, amount=taken * percent // 100, by_gm=False))

    def _lay(self, bearer: Fighter, condition: Condition) -> None:
        """Lay a condition. One that stacks counts up, and deals its damage when it reaches its mark."""
        character, stacks = self._current(bearer), condition.stacks
        if stacks is None or character.fighting.withstanding(condition, npc=character.npc):
            self._record(harm.laid(character, condition.but(count=1)))
            return
        held = character.fighting.condition(condition.name)
        count = condition.count
        if held and held.stacks:
            count += held.count
        if count >= stacks.at:
            count -= stacks.at
            self._wound(bearer, self._roll_amount("damage", stacks.amount, [bearer], None), stacks.against)
        if count:
            self._record(harm.laid(self._current(bearer), condition.but(count=min(kinds.MAX_STACKS, count))))
        elif held:
            self._record(harm.lifted(self._current(bearer), held))
