"""Attacks in both systems, and the arcanotech weapons and armour that a codex describes."""

import re
from functools import cache
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from rules.base import Frozen
from rules.characters.stats import Protection, Resist, Stat
from rules.effects.amounts import FIGURES
from rules.effects.clauses import Bonus, Clause, Edge, Effect, Effects, LeftToGm
from rules.language import tr
from rules.text import Name, Phrase, Prose, SkillName, fingerprint, fold

MAX_ATTACKS = 50
MAX_CARRIED = 25
MAX_FEATS = 50
MAX_GEAR = 1000
MAX_LEVEL = 1000
MAX_RATE = 1000
RANGED_FIGURES = ("accuracy", "range", "rate", "recoil", "bulk")

_bonus = cache(Bonus.of)

Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]

_YARDS = r"((?:[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9})(?:\.[0-9]{1,4})?)"
_RANGE = re.compile(rf"(?:{_YARDS} ?/ ?)?{_YARDS}(?: ?(?:yds?|yards?))?")


def read_range(written: object) -> str:
    found = _RANGE.fullmatch(fold(str(written)[:60]))
    half, most = (float((yards or "0").replace(",", "")) for yards in (found.groups() if found else ("", "")))
    if not most or half > most:
        raise ValueError(tr("range must be yards, such as 100/1500 for half damage and the farthest, or 50 alone"))
    return "/".join(f"{yards:.13g}" for yards in (half, most) if yards)


Range = Annotated[str, BeforeValidator(read_range)]


class Attack(Frozen):
    """A GURPS attack has a `level`, and an arcanotech one a `stat`."""

    name: SkillName
    damage: Phrase = ""
    """As written. What is not dice is for the GM to apply."""
    level: Level | None = None
    stat: Stat | None = None
    defended_by: Stat | None = None
    """If not given, the attacking stat."""
    resist: Resist = ""
    ranged: bool = False
    parry: Level | None = None
    accuracy: Level | None = None
    range: Range | None = None
    """In yards: where damage halves, and then the farthest, as in 100/1500. One figure is the farthest."""
    rate: Annotated[int, Field(ge=1, le=MAX_RATE)] | None = None
    recoil: Level | None = None
    bulk: Annotated[int, Field(ge=-MAX_LEVEL, le=0)] | None = None

    @model_validator(mode="after")
    def _of_one_system(self) -> Self:
        if (self.level is None) == (self.stat is None):
            raise ValueError(tr("an attack needs either a level, for GURPS, or a stat, for arcanotech"))
        if self.stat is None and (self.defended_by or self.resist):
            raise ValueError(tr("only an arcanotech attack has a defending stat or a resistance: leave them out"))
        if self.stat and self.parry is not None:
            raise ValueError(tr("only a GURPS attack has a Parry: leave it out"))
        if (figures := self.ranged_figures) and (self.stat or not self.ranged):
            raise ValueError(
                tr("only a ranged GURPS attack has {names}: leave that out", names=f" {tr('or')} ".join(figures))
            )
        return self

    @property
    def ranged_figures(self) -> dict[str, int | str]:
        return {name: figure for name in RANGED_FIGURES if (figure := getattr(self, name)) is not None}

    @property
    def half_range(self) -> float | None:
        """Damage is halved from here on."""
        half = (self.range or "").rpartition("/")[0]
        return float(half) if half else None

    @property
    def max_range(self) -> float | None:
        return float(self.range.rpartition("/")[2]) if self.range else None


class Gear(Frozen):
    """A weapon, an armour or a feat. Characters carry it by name, so a sheet and its gear can come in either order."""

    name: Name
    attack: Attack | None = None
    protection: Protection = Protection()
    effects: Effects = ()
    feat: bool = False
    description: Prose = ""
    left: LeftToGm = None
    imported: Prose = ""
    """A word for each field as the last upload gave it."""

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
        what = clause.what
        fixed = isinstance(what, Bonus) and (what.value is not None or what.to == "damage")
        return clause.is_plain and (fixed or (isinstance(what, Edge) and not self.attack))

    @property
    def held(self) -> tuple[Effect, ...]:
        """In force while it is carried. A feat's bonus to a stat is on the sheet already."""
        effects = (clause.what for clause in self.effects if self._holds(clause))
        counted = (one for one in effects if not (self.feat and isinstance(one, Bonus) and one.to not in FIGURES))
        return *(_bonus(value, name) for name, value in self.protection if value), *counted

    @property
    def on_attack(self) -> tuple[Clause, ...]:
        return tuple(clause for clause in self.effects if not self._holds(clause))


class Loadout(NamedTuple):
    """What a character fights with, once their gear has been looked up."""

    attacks: tuple[Attack, ...]
    gear: tuple[Gear, ...]
    unknown: tuple[str, ...]
    """What they carry that has no figures."""
