"""Attacks in both systems, and the arcanotech weapons and armour that a codex describes."""

from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.characters.stats import Protection, Resist, Stat
from rules.text import Name, Phrase, SkillName, fingerprint

MAX_ATTACKS = 50
MAX_CARRIED = 25
MAX_GEAR = 1000
MAX_LEVEL = 1000

Level = Annotated[int, Field(ge=0, le=MAX_LEVEL)]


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

    @model_validator(mode="after")
    def _of_one_system(self) -> Self:
        if (self.level is None) == (self.stat is None):
            raise ValueError("an attack needs either a level, for GURPS, or a stat, for arcanotech")
        if self.stat is None and (self.defended_by or self.resist):
            raise ValueError("only an arcanotech attack has a defending stat or a resistance: leave them out")
        if self.stat and self.parry is not None:
            raise ValueError("only a GURPS attack has a Parry: leave it out")
        return self


class Gear(Frozen):
    """Characters carry it by name, so a sheet and its gear can be imported in either order."""

    name: Name
    attack: Attack | None = None
    protection: Protection = Protection()

    @property
    def key(self) -> str:
        return fingerprint(self.name)


class Loadout(NamedTuple):
    """What a character fights with, once their gear has been looked up."""

    attacks: tuple[Attack, ...]
    protection: Protection
    """Their own and their gear's together."""
    unknown: tuple[str, ...]
    """What they carry that has no figures."""
