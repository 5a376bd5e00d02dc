"""The kinds of roll that can be asked for."""

from dataclasses import dataclass, field, replace
from typing import Self

from rules.base import Refusal
from rules.dice import (
    Check,
    Die,
    Part,
    PartName,
    StatCheck,
    Throw,
    check,
    defence_check,
    named,
    open_check,
    stat_check,
    throw,
    word,
)
from rules.notation.damage import Damage
from rules.notation.parsing import Term, flat
from rules.notation.rolling import Rolled

MAX_TIMES = 20
TYPED = word("typed")
"""The name of a modifier that was given no reason."""


@dataclass(frozen=True, kw_only=True)
class _Request:
    label: str = ""
    times: int = 1
    from_sheet: bool = False
    """It uses a character's figures, which are secrets if they are an NPC's."""
    tests: str = field(default="", compare=False)
    """The skill or stat that an opponent would roll too, if it names one."""


@dataclass(frozen=True, kw_only=True)
class _Checked(_Request):
    parts: tuple[Part, ...]

    def plus(self, name: PartName, value: int) -> Self:
        return replace(self, parts=(*self.parts, *named((name, value))))


@dataclass(frozen=True, kw_only=True)
class Skill(_Checked):
    """3d at or under a level."""

    defence: bool = False
    flux: bool = False
    """Flux Points can be spent on it."""
    psi: bool = False
    base: str = ""
    """The attribute that it was moved to."""

    def roll(self, die: Die, secret: bool = False) -> Check:
        if self.defence:
            return defence_check(die, self.parts)
        return check(die, self.parts) if secret else open_check(die, self.parts)


@dataclass(frozen=True, kw_only=True)
class Stat(_Checked):
    """1d20 and a stat."""

    difficulty: int | None = None
    edge: int = 0

    def with_edge(self, edge: int) -> Self:
        if self.edge:
            raise Refusal("That roll already has advantage or disadvantage. Give just one of adv and dis.")
        return replace(self, edge=edge)

    def roll(self, die: Die, secret: bool = False) -> StatCheck:
        return stat_check(die, self.parts, self.difficulty, self.edge)


@dataclass(frozen=True, kw_only=True)
class Reacting(_Checked):
    """3d and modifiers, for how someone takes to a character."""

    def roll(self, die: Die, secret: bool = False) -> Throw:
        return throw(die, 3, *self.parts)


@dataclass(frozen=True, kw_only=True)
class Dice(_Request):
    damage: Damage

    def _with(self, terms: tuple[Term, ...]) -> Self:
        return replace(self, damage=replace(self.damage, terms=terms))

    def plus(self, name: PartName, value: int) -> Self:
        return self._with((*self.damage.terms, *flat(value)))

    def with_edge(self, edge: int) -> Self:
        """The d20, or else the first die, is rolled twice. People also write out both: 2d20 dis."""
        terms = list(self.damage.terms)
        dice = [index for index, term in enumerate(terms) if term.count or term.inner]
        index = next((index for index in dice if terms[index].sides == 20), dice[0])
        die = terms[index]
        if die.count != 1 and (die.count, die.sides, die.kept) != (2, 20, 2):
            raise Refusal("Advantage and disadvantage roll one die twice, as in 1d20+2 adv. For more, try 3d6kh2.")
        terms[index] = replace(terms[index], count=2, kept=edge)
        return self._with(tuple(terms))

    def adds_to(self, *shapes: tuple[int, int, int]) -> tuple[Term, tuple[Part, ...]] | None:
        """Its dice and its adds, if it is no more than that, and the dice are of one (count, sides, kept) given."""
        terms = self.damage.terms
        dice, *more = [term for term in terms if term.count or term.inner]
        if more or self.damage.suffix or dice.times != 1 or (dice.count, dice.sides, dice.kept) not in shapes:
            return None
        if dice.scaled:
            return None
        return dice, named(*((term.name or TYPED, term.scale(term.flat)) for term in terms if term is not dice))

    def as_stat(self) -> Stat | None:
        found = self.adds_to((1, 20, 1), (2, 20, 1), (2, 20, -1))
        if found is None:
            return None
        dice, parts = found
        edge = dice.kept if dice.count == 2 else 0
        tests = next((term.name for term in self.damage.terms if term.name), self.tests)
        return Stat(parts=parts, edge=edge, label=self.label, times=self.times, from_sheet=self.from_sheet, tests=tests)

    def roll(self, die: Die, secret: bool = False) -> Rolled:
        return self.damage.roll(die)


Request = Dice | Skill | Stat | Reacting
