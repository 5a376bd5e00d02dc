"""This module defines spells, their Schools and Types, and who may learn them."""

from collections.abc import Mapping
from operator import not_
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, Field

from rules.base import Frozen
from rules.effects.amounts import amount_in
from rules.effects.clauses import Effects, LeftToGm
from rules.figures.stats import Resist
from rules.gm.house import Access
from rules.language import tr
from rules.text import Name, Phrase, Prose, fingerprint, fold
from rules.wording import term

MAX_SPELLS = 5000
MAX_FLUX = 10_000
_COMPARED = ("description", "effects", "damage", "per_turn", "area", "condition", "duration")
"""These fields hold a spell's description and what it does, which are compared to fill in its `left`."""

# Each name comes with the French that the published game's files use in every language.
SCHOOLS = {
    "Aerokinetic": "aérocinétique",
    "Ballistic": "balistique",
    "Bioarcanotechnology": "bioarcanotechnique",
    "Biometabolic": "biométabolique",
    "Chronodynamic": "chronodynamique",
    "Electricity": "électricité",
    "Fire": "feu",
    "Frost": "givre",
    "Gravitonic": "gravitonique",
    "Hydrodynamic": "hydrodynamique",
    "Illusion": "illusion",
    "Kinesthetic": "kinesthésique",
    "Light": "lumière",
    "Magnetic": "magnétique",
    "Martial": "martial",
    "Pure": "pure",
    "Quantum": "quantique",
    "Shadow": "ombre",
    "Sonic": "sonique",
}
TYPES = {
    "Affliction": "affliction",
    "Alteration": "altération",
    "Annihilation": "annihilation",
    "Cataclysm": "cataclysme",
    "Destruction": "destruction",
    "Displacement": "déplacement",
    "Enhancement": "amélioration",
    "Protection": "protection",
    "Weapon": "arme",
}
_ENGLISH = {fold(word): english for english, french in (SCHOOLS | TYPES).items() for word in (english, french)}


def affinity_name(typed: str) -> str:
    """Return the one stored spelling of a School or Type. A School of the GM's own invention is kept, capitalised."""
    return _ENGLISH.get(fold(typed), typed.capitalize())


def shown_affinity(name: str) -> str:
    """Return the name of a School or Type in the language that is being spoken."""
    return term("codex.affinities", name)


def _school(typed: str) -> str:
    name = affinity_name(typed)
    if name in TYPES:
        raise ValueError(tr("{name} is a Type, not a School", name=shown_affinity(name)))
    return name


def _type(typed: str) -> str:
    name = affinity_name(typed)
    if name not in TYPES:
        raise ValueError(
            tr("{typed} is not a Type: use one of {names}", typed=typed, names=", ".join(map(shown_affinity, TYPES)))
        )
    return name


Level = Annotated[int, Field(ge=0, le=1000)]
Flux = Annotated[int, Field(ge=0, le=MAX_FLUX)]


class Requirements(NamedTuple):
    """Requirements are the least affinities that a spell asks for: in a School, in a Type, or in the two added up."""

    school: str
    type: str
    school_min: int | None
    type_min: int | None
    combined_min: int | None

    def met_by(self, affinities: Mapping[str, int], access: Access) -> bool:
        """Return whether these affinities are enough.

        Meeting the combined minimum always is. Otherwise `access` says whether one of the single minimums will do, or
        all are needed.
        """
        school, kind = affinities.get(self.school, 0), affinities.get(self.type, 0)
        singles = [
            have >= need for have, need in ((school, self.school_min), (kind, self.type_min)) if need is not None
        ]
        if self.combined_min is not None and school + kind >= self.combined_min:
            return True
        if not singles:
            return self.combined_min is None
        if access == "any":
            return any(singles)
        return all(singles)

    def text(self, access: Access) -> str:
        """Describe the requirements in words."""
        school, kind = shown_affinity(self.school), shown_affinity(self.type)
        pairs = ((school, self.school_min), (kind, self.type_min))
        gap = tr(" or ") if access == "any" else tr(" and ")
        singles = gap.join(f"{name} {need}" for name, need in pairs if need is not None)
        combined = "" if self.combined_min is None else f"{school} + {kind} {self.combined_min}"
        return tr(", or ").join(filter(None, (singles, combined))) or tr("nothing")


def without_zeros(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return a spell's fields with each minimum of 0 turned into no minimum.

    If it were kept, anyone would meet it, and the other minimums would count for nothing.
    """
    zeros = {name: None for name, value in fields.items() if name.endswith("_min") and not value}
    return {**fields, **zeros}


class Spell(Frozen):
    """A Spell is an arcanotech spell as a campaign's codex describes it."""

    name: Name
    school: Annotated[Name, AfterValidator(_school)]
    type: Annotated[Name, AfterValidator(_type)]
    cost: Flux = 0
    cooldown: Annotated[int, Field(ge=0, le=100_000)] = 0
    school_min: Level | None = None
    type_min: Level | None = None
    combined_min: Level | None = None
    required_school: Annotated[Name, AfterValidator(_school)] | None = Field(default=None, exclude_if=not_)
    required_type: Annotated[Name, AfterValidator(_type)] | None = Field(default=None, exclude_if=not_)
    """These two are the School and the Type whose affinities the minimums ask for, where those are not its own."""
    description: Prose = ""

    damage: Phrase = ""
    """This is dice, as in "2d6+3", or "+2d6" to add to a weapon's. Any other text is only shown."""
    per_turn: bool = False
    area: Phrase = ""
    resist: Resist = ""
    condition: Literal["", "control", "hinder"] = ""
    duration: Phrase = ""
    """This is how many turns it lasts, as a number or dice."""
    effects: Effects = ()
    left: LeftToGm = None
    player_castable: bool = True
    """This is false for a spell that only other spells inflict."""
    ranked: Phrase = ""
    """This is its series and level, by which the published game's sheets ask for it, if that is not its name."""
    imported: Prose = ""
    """This holds a digest of each field as the last upload gave it, to tell a GM's edits from the file's changes."""

    @property
    def key(self) -> str:
        return fingerprint(self.name)

    def over(self, old: "Spell | None") -> "Spell":
        """Lay the fields that this spell was given over `old`, which is the codex's spell of that name, if any."""
        given = {name: value for name, value in self if name in self.model_fields_set}
        if old is None:
            return Spell(**without_zeros(given))
        changes = {name: value for name, value in given.items() if name == "left" or value != getattr(old, name)}
        return old.edited(changes)

    def edited(self, fields: Mapping[str, Any]) -> "Spell":
        """Return a copy with these fields changed.

        Once its description or what it does has changed, nobody has compared the two. So `left` is cleared, unless
        `fields` give it.
        """
        new = self.but(**without_zeros(fields))
        same = all(getattr(new, name) == getattr(self, name) for name in _COMPARED)
        if same or "left" in fields:
            return new
        return new.but(left=None)

    @property
    def bad_figures(self) -> dict[str, str]:
        """Return, by field, the figures that are neither dice nor a number, or that are below zero."""
        figures = {"damage": self.damage, "area": self.area, "duration": self.duration}
        return {name: text for name, text in figures.items() if text and amount_in(text)[:1] in ("", "-")}

    @property
    def requirements(self) -> Requirements:
        school, kind = self.required_school or self.school, self.required_type or self.type
        return Requirements(school, kind, self.school_min, self.type_min, self.combined_min)
