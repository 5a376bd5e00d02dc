"""This module models what a character file says, whatever its format."""

from typing import Annotated

from pydantic import AfterValidator, Field

from rules.base import Frozen
from rules.characters.character import (
    MAX_HP,
    MAX_SKILLS,
    Attacks,
    Attributes,
    Bases,
    Carried,
    HitPoints,
    Items,
    MaxHitPoints,
    Quirks,
    SavedRolls,
    Skills,
    Speed,
    SpellNames,
    TraitNames,
)
from rules.characters.counters import MAX_COUNTERS, Counter, Maximum, Value
from rules.effects.gear import MAX_FEATS
from rules.figures.attributes import attribute_name, most_fp
from rules.figures.body import Body
from rules.figures.stats import Bonus
from rules.flux.fluxon import Affinity, Balance, Skill, Traits
from rules.spells.arcanist import Talents
from rules.spells.spell import Flux
from rules.text import Name, Phrase, SkillName, match
from rules.wording import Said


def _spelt_alike(bases: dict[str, str]) -> dict[str, str]:
    return {skill: attribute_name(base) or base for skill, base in bases.items()}


class FluxonSheet(Frozen):
    awareness: Skill | None = None
    mastery: Skill | None = None
    affinity: Affinity = 0
    points: Balance | None = None
    basic_points: Balance | None = None


class ArcanistSheet(Talents):
    reserve: Flux | None = None
    max_reserve: Flux
    influx: Annotated[int, Field(ge=1, le=10_000)]
    recovery: Flux
    defence: Bonus | None = None
    rmec: Bonus | None = None
    rrad: Bonus | None = None
    rint: Bonus | None = None
    prepared: SpellNames = ()


class Sheet(Frozen):
    """A Sheet is what a character file says. None means that it does not say, so an import leaves that figure alone."""

    source: Said
    """This is the file's format, as a player would name it."""
    exported: bool = False
    """This is True for Fluxbot's own export, which must not be taken for a later version of a builder's file."""
    name: Name | None = None
    iq: Skill | None = None
    will: Skill | None = None
    hp: HitPoints | None = None
    max_hp: MaxHitPoints | None = None
    fp: HitPoints | None = None
    attributes: Attributes | None = None
    body: Body | None = None
    trait_names: TraitNames | None = None
    basic_speed: Speed | None = None
    thrust: Phrase | None = None
    swing: Phrase | None = None
    skills: Skills | None = None
    based_on: Annotated[Bases, AfterValidator(_spelt_alike)] = {}
    spells: Skills | None = None
    self_control: Skills | None = None
    attacks: Attacks | None = None
    unmodified_attacks: Attacks = ()
    """These have each weapon's own ranged figures, as a character from schema 3 does. It is empty if none differ."""
    weapons: Carried | None = None
    armour: Carried | None = None
    feats: Annotated[tuple[Name, ...], Field(max_length=MAX_FEATS, fail_fast=True)] | None = None
    items: Items | None = None
    counters: Annotated[dict[Name, Value], Field(max_length=MAX_COUNTERS)] = {}
    counter_maxima: Annotated[dict[Name, Maximum], Field(max_length=MAX_COUNTERS)] = {}
    saved_rolls: SavedRolls = {}
    psi: Annotated[tuple[SkillName, ...], Field(max_length=MAX_SKILLS, fail_fast=True)] = ()
    traits: Traits | None = None
    quirks: Quirks = ()
    fluxon: FluxonSheet | None = None
    arcanist: ArcanistSheet | None = None
    awaited_spells: SpellNames = ()
    remarks: Annotated[tuple[Said, ...], Field(max_length=50, fail_fast=True)] = ()
    """These say what the player should know about how the file was read."""

    @property
    def whole_counters(self) -> dict[str, Counter]:
        """Return each counter together with its maximum. One that has only a maximum is at 0."""
        maxima = {match(name, self.counters) or name: most for name, most in self.counter_maxima.items()}
        return {
            name: Counter(value=self.counters.get(name, 0), maximum=maxima.get(name)) for name in self.counters | maxima
        }

    @property
    def fatigue(self) -> int:
        """Return how many FP the character has lost, or 0 if the file does not say."""
        most = most_fp(self.attributes or {})
        return 0 if most is None or self.fp is None else max(0, min(most - self.fp, MAX_HP))
