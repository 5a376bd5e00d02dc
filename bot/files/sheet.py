"""What a character file says. None means that the file does not say, so an import leaves that figure alone."""

from typing import Annotated

from pydantic import Field

from rules.arcanist.spell import Flux, Level
from rules.base import Frozen
from rules.character import Attributes, HitPoints, MaxHitPoints, Quirks, Skills
from rules.fluxon.fluxon import Affinity, Balance, Skill, Traits
from rules.text import Name, SkillName


class FluxonSheet(Frozen):
    awareness: Skill | None = None
    mastery: Skill | None = None
    affinity: Affinity = 0
    points: Balance | None = None
    basic_points: Balance | None = None


class ArcanistSheet(Frozen):
    reserve: Flux | None = None
    max_reserve: Flux
    influx: Annotated[int, Field(ge=1, le=10_000)]
    recovery: Flux
    intelligence: Level = 10
    dexterity: Level = 10
    affinities: Annotated[dict[Name, Level], Field(max_length=100)] = {}
    prepared: Annotated[tuple[Name, ...], Field(max_length=400)] = ()
    bonus_slots: Annotated[int, Field(ge=0, le=100)] = 0


class Sheet(Frozen):
    source: str
    """The format, as a player would name it."""
    name: Name | None = None
    iq: Skill | None = None
    will: Skill | None = None
    hp: HitPoints | None = None
    max_hp: MaxHitPoints | None = None
    attributes: Attributes | None = None
    skills: Skills | None = None
    psi: tuple[SkillName, ...] = ()
    traits: Traits | None = None
    quirks: Quirks = ()
    fluxon: FluxonSheet | None = None
    arcanist: ArcanistSheet | None = None
    remarks: tuple[str, ...] = ()
    """What the player should know about how the file was read."""
