"""Running a strike's effects on those whom it reaches. Every die is rolled first, in order, and then it all happens."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from rules import budget
from rules.characters.character import Character
from rules.combat import harm, injury, sums, tactics, wounds
from rules.combat.harm import Event, Outcome
from rules.combat.strike import Strike, inflicted
from rules.combat.sums import Fighter
from rules.dice import Check, Die, StatCheck, check, stat_check, word
from rules.effects import clauses as kinds
from rules.effects.amounts import MAX_AMOUNT, dice_of, kind_of, rolled, terms_of
from rules.effects.clauses import Clause, Save
from rules.effects.conditions import MAX_DURATION, Condition, ConditionPart
from rules.figures.body import Location
from rules.gm.house import HouseRules
from rules.language import later, tr
from rules.notation.damage import Damage
from rules.notation.parsing import Term, dice_in
from rules.notation.rolling import Rolled, roll
from rules.spells.spell import Spell
from rules.text import fold
from rules.wording import joined, phrase

UNNAMED = later("Effect")
"""What a GM applies with no name."""

_SHOTS_SHOWN = 12

Codex = Callable[[str], Spell | None]
Reached = Sequence[Fighter | None]
"""None is a target that is no combatant: its dice are rolled for the table, and nothing is applied."""


class Shown(NamedTuple):
    """Dice, under the name of what they are for."""

    which: str
    rolled: Rolled
    on: Reached
    doubled: bool = False


class Hit(NamedTuple):
    dice: Rolled
    location: Location = "torso"


class Tested(NamedTuple):
    """One target's chance or save against one clause."""

    character: Character
    clause: Clause
    roll: int | Check | StatCheck
    escaped: bool


def roll_save(fighter: Fighter, save: Save, die: Die) -> Check | StatCheck:
    character, parts = fighter.character, sums.roll(fighter, "saves", save.of)
    if stat := save.stat:
        return stat_check(die, ((word(stat), sums.on_sheet(character, stat)), *parts), save.number)
    typed = ((word("modifier"), save.number),) if save.number else ()
    return check(die, ((save.of, character.scores.get(save.of, 10)), *typed, *parts))


@dataclass
class Run:
    strike: Strike
    caster: Fighter | None
    hits: Mapping[int, Fighter | None]
    """By place among the targets named."""
    house: HouseRules
    die: Die
    codex: Codex = lambda _: None
    doubled: bool = False
    quiet: bool = False
    """What it lays on an NPC is kept from the table."""

    shown: list[Shown] = field(default_factory=list)
    tested: list[Tested] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    """Spells to inflict that the codex lacks."""
    after: dict[str, Character] = field(default_factory=dict)
    events: dict[str, list[Event]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self._steps: list[Callable[[], None]] = []
        self._last_steps: list[Callable[[], None]] = []
        self._laying: dict[tuple[str, str], tuple[Fighter, Condition]] = {}
        self._bonuses: list[Rolled] = []
        self._halved: set[str] = set()
        self._taken: dict[str, int] = defaultdict(int)
        self._ignored = 0

        self._roll_own_damage()
        self._roll_clauses(self.strike, self.hits)
        for step in (*self._steps, *self._last_steps):
            step()
        for bearer, condition in self._laying.values():
            self._lay(bearer, condition)

    # Rolling

    def _roll_own_damage(self) -> None:
        strike = self.strike
        direct = [one for place, one in self.hits.items() if not (place and strike.area)]
        in_area = [one for place, one in self.hits.items() if place and strike.area]
        dice = [one for one in (strike.weapon, dice_of(strike.damage)) if one]
        terms = tuple(term for one in dice for term in one.terms)
        first = [self._roll_hit(terms) for _ in range(strike.hits)] if dice and direct else []
        if first or in_area or (self.hits and any(map(_strikes, strike.effects))):
            self._bonuses = [self._roll_bonus(name, bonus) for name, bonus in strike.bonuses]
        if first:
            self._strike("damage", first, strike.against, direct, strike.halved)
        if in_area:
            self._strike("area", [Hit(roll(_terms(strike.area), self.die))], strike.against, in_area)

    def _roll_hit(self, terms: tuple[Term, ...]) -> Hit:
        how = self.strike.tactics
        location = wounds.random_location(self.die) if how.location == "random" else how.location or "torso"
        dice = roll(terms, self.die)
        if how.manoeuvre == "strong":
            bonus = tactics.strong_bonus(dice_in(terms))
            dice = Rolled(dice.total + bonus, phrase("gurps.strong", working=dice.working, bonus=bonus))
        return Hit(dice, location)

    def _roll_bonus(self, name: str, bonus: kinds.Bonus) -> Rolled:
        amount = rolled(bonus.amount, self.die)
        return Rolled(int(f"{bonus.sign}{amount.total}"), joined(f" {bonus.sign} {name} ", amount.working))

    def _damage(self, dice: Rolled, kind: Damage | None, halved: bool) -> Rolled:
        """The first roll of a strike takes the attacker's bonuses."""
        parts, self._bonuses = [dice, *self._bonuses], []
        total, working = sum(one.total for one in parts), joined(*(one.working for one in parts))
        total //= 2 if halved else 1
        if kind and kind.minimum is not None and total < kind.minimum:
            total, working = kind.minimum, phrase("common.at_least", working=working, least=kind.minimum)
        return Rolled(max(0, total) * (2 if self.doubled else 1), working)

    def _strike(self, which: str, hits: Sequence[Hit], against: str | None, on: Reached, halved: bool = False) -> None:
        """Damage that is part of the strike."""
        kind = kind_of(against or "")
        hits = [Hit(self._damage(dice, kind, halved), location) for dice, location in hits]
        totals, working = [one.dice.total for one in hits], hits[0].dice.working
        if len(hits) > 1:
            working = phrase("gurps.burst", each=totals[:_SHOTS_SHOWN], more=len(totals[_SHOTS_SHOWN:]) or None)
        working = joined(working, f" {kind.suffix}") if kind else working
        working = phrase("gurps.halved", working=working) if halved else working
        self.shown.append(Shown(which, Rolled(sum(totals), working), on, self.doubled))
        if against is not None:
            self._steps += [partial(self._struck, one, hits, against) for one in on if one]

    def _reach(self, clause: Clause, hits: Mapping[int, Fighter | None]) -> Reached:
        if clause.on == "self" and not isinstance(clause.what, kinds.Drain):
            return [self.caster] if self.caster else []
        return [one for place, one in hits.items() if not place or clause.on != "first"]

    def _escapes(self, one: Fighter, clause: Clause) -> bool:
        escaped = False
        if clause.chance:
            escaped = (face := self.die(100)) > clause.chance
            self.tested.append(Tested(one.character, clause, face, escaped))
        if clause.save and not escaped:
            escaped = bool((save := roll_save(one, clause.save, self.die)).success)
            self.tested.append(Tested(one.character, clause, save, escaped))
            if isinstance(clause.what, kinds.Half) and escaped:
                self._halved.add(one.character.key)
        return escaped

    def _amount(self, which: str, amount: str, on: Reached) -> int:
        result = rolled(amount, self.die)
        if not amount.isdecimal():
            self.shown.append(Shown(which, result, on))
        return result.total

    def _roll_clauses(self, strike: Strike, hits: Mapping[int, Fighter | None], count: int = 1) -> None:
        reached = [(clause, on) for clause in strike.effects if (on := self._reach(clause, hits))]
        lasting = [one for clause, on in reached if _takes_duration(strike, clause) for one in on]
        turns = None if strike.until_lifted else 1
        if lasting and strike.duration:
            turns = max(1, self._amount("duration", strike.duration, lasting))
        for clause, on in reached:
            if not (on := [one for one in on if one is None or not self._escapes(one, clause)]):
                continue
            if strike.lays(clause):
                self._roll_part(strike, clause, on, turns, count)
            else:
                self._roll_deed(clause, on)

    def _roll_part(self, strike: Strike, clause: Clause, on: Reached, turns: int | None, count: int) -> None:
        """Damage keeps its dice for each time that it is dealt. Any other amount is rolled once, now."""
        what: kinds.Effect = clause.what
        is_damage = isinstance(what, kinds.Hurt | kinds.Stacks) or getattr(what, "to", "") == "damage"
        if (amount := getattr(what, "amount", None)) and not is_damage:
            what = what.but(amount=str(self._amount("amount", amount, on)))
        if clause.turns or clause.next:
            turns = self._amount("duration", clause.turns, on) if clause.turns else None
        part = ConditionPart(
            what=None if isinstance(what, kinds.Mark) else what,
            turns=turns and min(MAX_DURATION, turns),
            until="attack" if clause.next else "",
        )
        for bearer in filter(None, on):
            budget.spend(steps=1)
            name = what.name if isinstance(what, kinds.Mark) else _name_on(bearer.character, strike)
            address, unseen = (bearer.character.key, fold(name)), self.quiet and bearer.character.npc
            parts = (*self._laying[address][1].parts, part) if address in self._laying else (part,)
            laid = Condition.laid_by(name, parts, count=count, spell=strike.spell, unseen=unseen, source=strike.source)
            self._laying[address] = bearer, laid.but(by_player=self._by_player(bearer))

    def _by_player(self, bearer: Fighter) -> str:
        if self.caster is None or self.caster.character.npc:
            return ""
        return "harm" if self.strike.attack and bearer.character.key != self.caster.character.key else "help"

    def _roll_deed(self, clause: Clause, on: Reached) -> None:
        def each(deed: Callable[..., Outcome], *figures: object) -> None:
            self._steps.extend(partial(self._do, one, deed, *figures) for one in on if one)

        match clause.what:
            case kinds.Hurt(amount=amount, against=against) if _strikes(clause):
                self._strike("damage", [Hit(roll(terms_of(amount), self.die))], against, on)
            case kinds.Hurt(amount=amount, against=against):
                damage = self._amount("damage", amount, on)
                self._steps += [partial(self._wound, one, damage, against) for one in on if one]
            case kinds.Heal(amount=amount):
                each(harm.mended, self._amount("heal", amount, on))
            case kinds.Refill(amount=amount):
                each(harm.refilled, self._amount("flux", amount, on))
            case kinds.Fatigue(amount=amount):
                each(harm.tired, self._amount("fatigue", amount, on))
            case kinds.Dispel(all=every):
                each(harm.dispelled, every)
            case kinds.Drain(percent=percent):
                self._last_steps.append(partial(self._drain, percent, on))
            case kinds.Ignore(amount=amount):
                self._ignored += self._amount("amount", amount, on) if amount else MAX_AMOUNT
            case kinds.Inflict(spell=name, count=count):
                if spell := self.codex(name):
                    self._roll_clauses(inflicted(spell), dict(enumerate(on)), count or 1)
                else:
                    self.unknown.append(name)

    # Happening

    def _now(self, one: Fighter) -> Fighter:
        return one.now(self.after.get(one.character.key, one.character))

    def _do(self, one: Fighter, deed: Callable[..., Outcome], *figures: object) -> None:
        self.after[key := one.character.key], events = deed(self._now(one).character, *figures)
        self.events[key] += events

    def _wound(self, one: Fighter, damage: int, against: str, ignored: int = 0, location: Location = "torso") -> None:
        after, events = injury.suffered(self._now(one), damage, against, self.house, self.die, ignored, location)
        self.after[after.key] = after
        self.events[after.key] += events

    def _struck(self, one: Fighter, hits: Sequence[Hit], against: str) -> None:
        key, before = one.character.key, self._now(one).character.hp
        start = len(events := self.events[key])
        for dice, location in hits:
            self._wound(one, dice.total // 2 if key in self._halved else dice.total, against, self._ignored, location)
        if len(hits) > 1:
            events[start:] = injury.as_one(events[start:], self.after[key])
        self._taken[key] += before - self.after[key].hp

    def _drain(self, percent: int, on: Reached) -> None:
        if self.caster and any(on):
            self._do(
                self.caster, harm.mended, sum(self._taken[one.character.key] for one in on if one) * percent // 100
            )

    def _lay(self, bearer: Fighter, condition: Condition) -> None:
        character, stacks = self._now(bearer).character, condition.stacks
        if stacks is None or character.fighting.withstanding(condition, npc=character.npc):
            self._do(bearer, harm.laid, condition.but(count=1))
            return
        held = character.fighting.condition(condition.name)
        count = condition.count + (held.count if held and held.stacks else 0)
        if count >= stacks.at:
            count -= stacks.at
            self._wound(bearer, self._amount("damage", stacks.amount, [bearer]), stacks.against)
        if count:
            self._do(bearer, harm.laid, condition.but(count=min(kinds.MAX_STACKS, count)))
        elif held:
            self._do(bearer, harm.lifted, held)


def _name_on(bearer: Character, strike: Strike) -> str:
    """Each bearer's are numbered apart, so that a number tells nothing of anyone hidden."""
    if not (strike.until_lifted and strike.name == UNNAMED):
        return strike.name
    names = (f"{tr(UNNAMED)} {number}" for number in itertools.count(1))
    return next(name for name in names if not bearer.fighting.condition(name))


def _terms(dice: str) -> tuple[Term, ...]:
    return found.terms if (found := dice_of(dice)) else ()


def _strikes(clause: Clause) -> bool:
    return isinstance(clause.what, kinds.Hurt) and not clause.what.per_turn and clause.on != "self"


def _takes_duration(strike: Strike, clause: Clause) -> bool:
    return strike.lays(clause) and not (clause.turns or clause.next)
