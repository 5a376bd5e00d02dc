"""This module says what Power does, by the stock table or by a campaign's own lines."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from pydantic import model_validator

from rules.base import Frozen
from rules.effects.amounts import MAX_AMOUNT, MAX_POWER
from rules.effects.clauses import ONE_TARGET, Bonus, Clause, Effects, Heal, is_hostile
from rules.effects.line import at_power
from rules.text import SkillName, fingerprint, fold, typed_words

MAX_POWERS = 200
MAX_BLAST = 512


def _bare(skill: str) -> str:
    return re.sub("^flux[- ]", "", fold(skill))


def key_of(skill: str) -> str:
    """Return the key of a skill's Power, which is the same with or without Flux- before its name."""
    return fingerprint(_bare(skill))


class Power(Frozen):
    """A Power is a GM's line of effects for a Flux-psi skill."""

    skill: SkillName
    effects: Effects = ()

    @model_validator(mode="after")
    def _reads_at_every_power(self) -> Self:
        for power in range(1, MAX_POWER + 1):
            at_power(self.effects, power)
        return self

    @property
    def key(self) -> str:
        return key_of(self.skill)

    def covers(self, skill: str) -> bool:
        """Return whether this line is for that skill, or for the ending of its name."""
        return _bare(skill) == _bare(self.skill) or fold(skill).endswith(fold(self.skill))


class PowerUse(NamedTuple):
    """A PowerUse is what a success with a skill does at some Power. If it is empty, the skill is the roll alone."""

    effects: tuple[Clause, ...] = ()
    dice: int = 0
    """A blast deals this many dice."""
    pounds: float = 0
    """Telekinesis moves this much."""
    own: bool = False
    """It works on the fluxon alone."""

    def attacks(self, *, on_npc: bool = False) -> bool:
        """Return whether its skill roll is an attack."""
        return bool(self.dice) or is_hostile(self.effects, on_npc=on_npc)

    @property
    def heals(self) -> bool:
        """Return whether its targets are patients, each of whom is healed only once in a channelling."""
        return not self.attacks() and any(isinstance(one.what, Heal) for one in self.effects)


def _telekinesis(power: int) -> PowerUse:
    pounds = 1000 * 2.0 ** (power - 17)
    return PowerUse(pounds=int(pounds) if pounds.is_integer() else float(f"{pounds:.3g}"))


def _shield(power: int) -> PowerUse:
    return PowerUse((Clause(what=Bonus.of(min(MAX_AMOUNT, 2 ** (power // 2)), "resist")),), own=True)


def _healing(power: int) -> PowerUse:
    return PowerUse((Clause(what=Heal(amount=str(power))), ONE_TARGET))


def _blast(power: int) -> PowerUse:
    return PowerUse((ONE_TARGET,), dice=min(MAX_BLAST, 2 ** max(0, power // 2 - 1)))


_STOCK: dict[str, Callable[[int], PowerUse]] = {
    "telekinesis": _telekinesis,
    "shield": _shield,
    "metashield": _shield,
    "autohealing": lambda power: _healing(power)._replace(own=True),
    "exohealing": _healing,
    "healing": _healing,
    "blast": _blast,
}


def does(skill: str, power: int, own: Iterable[Power] = ()) -> PowerUse:
    """Return what a skill does at that Power.

    The line for the longest ending of its name wins. Of two alike, the campaign's `own` wins over the stock table.
    """
    power = max(1, min(MAX_POWER, power))
    stock = _STOCK | {typed: _STOCK[english] for typed, english in typed_words("powers").items() if english in _STOCK}
    ending = max((one for one in stock if fold(skill).endswith(one)), key=len, default="")
    written = max((one for one in own if one.covers(skill)), key=lambda one: len(_bare(one.skill)), default=None)
    if written and len(_bare(written.skill)) >= len(ending):
        return PowerUse(at_power(written.effects, power))
    return stock[ending](power) if ending else PowerUse()
