"""This module defines the kinds of roll that can be asked for."""

from dataclasses import dataclass, field, replace
from typing import Self

from rules.base import Refusal
from rules.combat import sums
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
from rules.figures.attributes import FRIGHT_CHECK
from rules.figures.stats import stat_called
from rules.notation.damage import Damage
from rules.notation.parsing import Term, flat
from rules.notation.rolling import Rolled

MAX_TIMES = 20
TYPED = word("typed")
"""This is the name of a modifier that was given no reason."""


@dataclass(frozen=True, kw_only=True)
class _Request:
    label: str = ""
    times: int = 1
    from_sheet: bool = False
    """This is True if the roll uses a character's figures, which are secret if they are an NPC's."""
    tests: str = field(default="", compare=False)
    """This is the skill or stat that an opponent would roll too, if the roll names one."""


@dataclass(frozen=True, kw_only=True)
class _Checked(_Request):
    parts: tuple[Part, ...]

    def plus(self, name: PartName, value: int) -> Self:
        """Return the request with one more named modifier, unless its value is 0."""
        return replace(self, parts=(*self.parts, *named((name, value))))


@dataclass(frozen=True, kw_only=True)
class Skill(_Checked):
    """A Skill asks for a roll of 3d at or under a level."""

    defence: bool = False
    flux: bool = False
    """This is True if Flux Points can be spent on the roll."""
    psi: bool = False
    base: str = ""
    """This is the attribute that the skill was moved to, if it was moved."""

    def roll(self, die: Die, secret: bool = False) -> Check:
        """Roll 3d against the level. A hopeless roll is refused, unless it is secret or a defence."""
        if self.defence:
            return defence_check(die, self.parts)
        if self.tests == FRIGHT_CHECK:
            # Nobody chooses to make one, so it is rolled however hopeless.
            return check(die, sums.of_fright_check(self.parts))
        return check(die, self.parts) if secret else open_check(die, self.parts)

    def fright(self, roll: Check, die: Die) -> Throw | None:
        """Roll 3d plus the margin of a failed Fright Check, for the GM to look up. Any other roll gives None."""
        if self.tests != FRIGHT_CHECK or roll.success:
            return None
        return throw(die, 3, (word("modifier"), -roll.margin))


@dataclass(frozen=True, kw_only=True)
class Stat(_Checked):
    """A Stat asks for a roll of 1d20 plus a stat."""

    difficulty: int | None = None
    edge: int = 0
    adds: tuple[str, ...] = field(default=(), compare=False)
    """These name the stat and the skill that it adds, where `tests` does not. Modifiers on them count."""

    def with_edge(self, edge: int) -> Self:
        """Return the request with advantage if `edge` is 1, or disadvantage if it is -1. Refuse a second edge."""
        if self.edge:
            raise Refusal("That roll already has advantage or disadvantage. Give just one of adv and dis.")
        return replace(self, edge=edge)

    def roll(self, die: Die, secret: bool = False) -> StatCheck:
        return stat_check(die, self.parts, self.difficulty, self.edge)


@dataclass(frozen=True, kw_only=True)
class Reacting(_Checked):
    """Reacting asks for 3d plus modifiers, to find how someone takes to a character."""

    def roll(self, die: Die, secret: bool = False) -> Throw:
        return throw(die, 3, *self.parts)


@dataclass(frozen=True, kw_only=True)
class Dice(_Request):
    """Dice asks for the total of some dice, which may be damage."""

    damage: Damage

    def _with(self, terms: tuple[Term, ...]) -> Self:
        return replace(self, damage=replace(self.damage, terms=terms))

    def plus(self, name: PartName, value: int) -> Self:
        """Return the request with a number added to its dice. The name is not shown."""
        return self._with((*self.damage.terms, *flat(value)))

    def with_edge(self, edge: int) -> Self:
        """Return the request with its d20, or else its first die, rolled twice for advantage or disadvantage.

        People also write out both dice, as in "2d20 dis", which means the same.
        """
        terms = list(self.damage.terms)
        dice = [index for index, term in enumerate(terms) if term.count or term.inner]
        index = next((index for index in dice if terms[index].sides == 20), dice[0])
        die = terms[index]
        if die.count != 1 and (die.count, die.sides, die.kept) != (2, 20, 2):
            raise Refusal("Advantage and disadvantage roll one die twice, as in 1d20+2 adv. For more, try 3d6kh2.")
        terms[index] = replace(terms[index], count=2, kept=edge)
        return self._with(tuple(terms))

    def adds_to(self, *shapes: tuple[int, int, int]) -> tuple[Term, tuple[Part, ...]] | None:
        """Return the dice and what is added to them, or None if the roll is any more than that.

        The dice must have one of the shapes given, each of which is (count, sides, kept).
        """
        terms = self.damage.terms
        dice, *more = [term for term in terms if term.count or term.inner]
        if more or self.damage.suffix or dice.times != 1 or (dice.count, dice.sides, dice.kept) not in shapes:
            return None
        if dice.scaled:
            return None
        return dice, named(*((term.name or TYPED, term.scale(term.flat)) for term in terms if term is not dice))

    def as_stat(self) -> Stat | None:
        """Return the roll as a Stat if it is a d20 plus numbers, with or without an edge. Otherwise return None."""
        found = self.adds_to((1, 20, 1), (2, 20, 1), (2, 20, -1))
        if found is None:
            return None
        dice, parts = found
        edge = dice.kept if dice.count == 2 else 0
        adds = tuple(term.name for term in self.damage.terms if term.name)
        is_stat_and_skill = len(adds) == 2 and sum(bool(stat_called(name)) for name in adds) == 1
        return Stat(
            parts=parts,
            edge=edge,
            label=self.label,
            times=self.times,
            from_sheet=self.from_sheet,
            tests=" + ".join(adds if is_stat_and_skill else adds[:1]) or self.tests,
            adds=adds,
        )

    def roll(self, die: Die, secret: bool = False) -> Rolled:
        return self.damage.roll(die)


Request = Dice | Skill | Stat | Reacting
