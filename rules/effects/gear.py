"""This module defines attacks in both systems, and the weapons, armour, feats and items that a codex describes."""

import re
from functools import cache
from operator import not_
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from rules.base import Frozen
from rules.effects.amounts import FIGURES, Amount
from rules.effects.clauses import MAX_RECHARGE, Advantage, Bonus, Clause, Edge, Effect, Effects, LeftToGm, Pace
from rules.figures.stats import Protection, Resist, Stat
from rules.language import tr
from rules.text import Name, Phrase, Prose, SkillName, fingerprint, fold

MAX_ATTACKS = 50
MAX_CARRIED = 25
MAX_FEATS = 50
MAX_GEAR = 1000
MAX_ITEMS = 1000
MAX_LEVEL = 1000
MAX_RATE = 1000
MAX_REACH = 100
MAX_MAGAZINE = 100_000
MAX_RELOAD = 1000
NO_MAGAZINE = {"magazine": None, "reload": None, "one_by_one": False, "loaded_as": ""}
RANGED_FIGURES = ("accuracy", "range", "rate", "recoil", "bulk")

_bonus = cache(Bonus.of)

Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]

_YARDS = r"((?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:\.[0-9]{1,4})?)"
_RANGE = re.compile(rf"(?:{_YARDS} ?/ ?)?{_YARDS}(?: ?(?:yds?|yards?))?")


def read_range(written: object) -> str:
    """Read a range such as "100/1,500 yds" into its stored form, "100/1500", or raise ValueError."""
    half = most = 0.0
    if found := _RANGE.fullmatch(fold(str(written)[:60])):
        half, most = (float(yards.replace(",", "")) for yards in found.groups(default="0"))
    if not most or half > most:
        raise ValueError(tr("range must be yards, such as 100/1500 for half damage and the farthest, or 50 alone"))
    return "/".join(f"{yards:.13g}" for yards in (half, most) if yards)


Range = Annotated[str, BeforeValidator(read_range)]


def _over_one_yard(yards: int | None) -> int | None:
    """Return a reach as an attack holds it. One yard is not stored, since every melee attack strikes that far."""
    return yards if yards and yards > 1 else None


Reach = Annotated[Annotated[int, Field(ge=0, le=MAX_REACH)] | None, AfterValidator(_over_one_yard)]


class Attack(Frozen):
    """An Attack is one way of attacking. A GURPS attack has a `level`, and an arcanotech one has a `stat`."""

    name: SkillName
    damage: Phrase = ""
    """This is the damage as it was written. What is not dice is for the GM to apply."""
    level: Level | None = None
    stat: Stat | None = None
    defended_by: Stat | None = None
    """This is the stat that the target defends with. If it is not given, the attacking stat is used."""
    resist: Resist = ""
    ranged: bool = False
    parry: Level | None = None
    accuracy: Level | None = None
    range: Range | None = None
    """This gives the yards at which damage halves and then the farthest yards, as in 100/1500.

    A single figure is the farthest.
    """
    rate: Annotated[int, Field(ge=1, le=MAX_RATE)] | None = None
    recoil: Level | None = None
    bulk: Annotated[int, Field(ge=-MAX_LEVEL, le=0)] | None = None
    fencing: bool = Field(default=False, exclude_if=not_)
    """Its Parry is a fencer's, which is better in a retreat and against several attacks."""
    reach: Reach = Field(default=None, exclude_if=not_)
    """This is the farthest that a melee attack strikes, in yards. With None, it strikes only what is adjacent."""
    magazine: Annotated[int, Field(ge=1, le=MAX_MAGAZINE)] | None = Field(default=None, exclude_if=not_)
    """This is how many shots it holds. With None, they are not counted."""
    reload: Annotated[int, Field(ge=1, le=MAX_RELOAD)] | None = Field(default=None, exclude_if=not_)
    """This is how many turns it takes to fill an empty magazine. With None, it takes one."""
    one_by_one: bool = Field(default=False, exclude_if=not_)
    """Its shots are loaded singly, so a magazine that is partly full takes less time to fill."""
    pellets: Annotated[int, Field(ge=1, le=MAX_RATE)] | None = Field(default=None, exclude_if=not_)
    """Each shell in a shotgun's magazine holds this many of the shots that its rate of fire counts."""
    recharge: Annotated[int, Field(ge=0, le=MAX_RECHARGE)] | None = Field(
        default=None, exclude_if=lambda turns: turns is None
    )
    """After an attack, it is unusable for this many of its bearer's turns. With None, the codex says."""
    loaded_as: Phrase = Field(default="", exclude_if=not_)
    """This names the weapon whose magazine it shares with other attacks, if it does."""

    @model_validator(mode="after")
    def _of_one_system(self) -> Self:
        if (self.level is None) == (self.stat is None):
            raise ValueError(tr("an attack needs either a level, for GURPS, or a stat, for arcanotech"))
        if self.stat is None and (self.defended_by or self.resist):
            raise ValueError(tr("only an arcanotech attack has a defending stat or a resistance: leave them out"))
        if self.stat and (self.parry is not None or self.fencing):
            raise ValueError(tr("only a GURPS attack has a Parry: leave it out"))
        if self.reach and self.ranged:
            raise ValueError(tr("only a melee attack has a reach, and this one is ranged: leave reach out"))
        if self.reload and not self.magazine:
            raise ValueError(tr("only an attack with a magazine is reloaded: give magazine too"))
        figures = self.ranged_figures
        if figures and (self.stat or not self.ranged):
            raise ValueError(
                tr("only a ranged GURPS attack has {names}: leave that out", names=f" {tr('or')} ".join(figures))
            )
        return self

    @property
    def ranged_figures(self) -> dict[str, int | str]:
        """Return, by name, those figures of a ranged GURPS attack that are given."""
        return {name: getattr(self, name) for name in RANGED_FIGURES if getattr(self, name) is not None}

    @property
    def half_range(self) -> float | None:
        """Return the yards from which damage is halved, or None if it never is."""
        half, _, _ = (self.range or "").rpartition("/")
        if not half:
            return None
        return float(half)

    @property
    def max_range(self) -> float | None:
        """Return the farthest that the attack reaches, in yards, or None if it has no range."""
        if not self.range:
            return None
        _, _, farthest = self.range.rpartition("/")
        return float(farthest)


class Gear(Frozen):
    """A piece of Gear is a weapon, an armour or a feat.

    Characters carry it by name, so a sheet and its gear can be imported in either order.
    """

    name: Name
    attack: Attack | None = None
    protection: Protection = Protection()
    effects: Effects = ()
    feat: bool = False
    description: Prose = ""
    left: LeftToGm = None
    imported: Prose = ""
    """This holds a digest of each field as the last upload gave it."""

    @model_validator(mode="after")
    def _every_effect_counts(self) -> Self:
        for clause in self.effects:
            if not (self.attack or self._holds(clause)):
                raise ValueError(tr("only a weapon can have {clause}: other gear holds fixed modifiers", clause=clause))
        return self

    @property
    def key(self) -> str:
        return fingerprint(self.name)

    def _holds(self, clause: Clause) -> bool:
        """Return whether the clause is in force for as long as the gear is carried, and not only when it strikes."""
        what = clause.what
        fixed = isinstance(what, Bonus) and (what.value is not None or what.to == "damage")
        return clause.is_plain and (fixed or (isinstance(what, Edge | Advantage | Pace) and not self.attack))

    @property
    def held(self) -> tuple[Effect, ...]:
        """Return the effects that are in force while it is carried.

        A feat's bonus to a stat is left out, since that is on the sheet already.
        """
        effects = (clause.what for clause in self.effects if self._holds(clause))
        counted = (one for one in effects if not (self.feat and isinstance(one, Bonus) and one.to not in FIGURES))
        return *(_bonus(value, name) for name, value in self.protection if value), *counted

    @property
    def on_attack(self) -> tuple[Clause, ...]:
        """Return the clauses that take effect only when an attack is made with this weapon."""
        return tuple(clause for clause in self.effects if not self._holds(clause))


class Loadout(NamedTuple):
    """A Loadout is what a character fights with, once their gear has been looked up."""

    attacks: tuple[Attack, ...]
    gear: tuple[Gear, ...]
    unknown: tuple[str, ...]
    """These are the names of the things that they carry for which there are no figures."""


class Item(Frozen):
    """An Item is counted, and is spent when it is used. Characters carry it by name."""

    name: Name
    effects: Effects = ()
    damage: Amount | None = None
    resist: Resist = ""
    description: Prose = ""
    left: LeftToGm = None
    imported: Prose = ""
    """This holds a digest of each field as the last upload gave it."""

    @property
    def key(self) -> str:
        return fingerprint(self.name)
