"""This module describes a GURPS body: where it can be hit, the DR there, and how it bears injury."""

import re
from collections.abc import Collection, Mapping
from operator import not_
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal
from rules.figures.attributes import words_of
from rules.language import tr
from rules.notation.damage import DAMAGE_TYPES
from rules.notation.parsing import respelled
from rules.text import Name, fold, match, shortened, suggestion, tidy, typed_words

Location = Literal["torso", "vitals", "skull", "eye", "face", "neck", "groin", "arm", "leg", "hand", "foot"]
Tolerance = Literal["unliving", "homogenous", "diffuse"]
LOCATIONS: tuple[Location, ...] = get_args(Location)
TOLERANCES: tuple[Tolerance, ...] = get_args(Tolerance)

MAX_DR = 100_000
MAX_EXCEPTIONS = 20
SKULL = 2
"""The skull has this much more DR than the torso, unless the sheet gives its own."""
PIERCING = ("pi-", "pi", "pi+", "pi++")
SPLIT = ("cut", *PIERCING)
"""These are the damage types that meet the first figure of a split DR, such as 12/5."""

DR, TOLERANCE, SIZE = "DR", "Injury Tolerance", "SM"
YES_OR_NO_TRAITS = {
    "High Pain Threshold": "high_pain_threshold",
    "No Vitals": "no_vitals",
    "No Brain": "no_brain",
    "Weapon Master": "weapon_master",
}
"""This gives the field of `Body` for each trait that a character either has or lacks."""
LEVELLED_TRAITS = {SIZE: "size", "Hard to Kill": "hard_to_kill", "Hard to Subdue": "hard_to_subdue"}
"""This gives the field of `Body` for each trait that is a number."""
TRAIT_FIELDS = YES_OR_NO_TRAITS | LEVELLED_TRAITS
MAX_TRAIT_LEVEL = 100
DR_NAMES: dict[Location, str] = {location: DR if location == "torso" else f"{DR} {location}" for location in LOCATIONS}
BODY_FIGURES = (TOLERANCE, *TRAIT_FIELDS, *DR_NAMES.values())

_ALSO_CALLED: dict[str, Location] = {
    **{name: location for location in LOCATIONS for name in (location, f"{location}s")},
    "feet": "foot",
    "vital": "vitals",
    "brain": "skull",
    "chest": "torso",
}
_TRAIT_NAMES = {fold(name): name for name in (TOLERANCE, *TRAIT_FIELDS)} | {
    "size": SIZE,
    "size modifier": SIZE,
    "trained by a master": "Weapon Master",
}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_LAYER = re.compile(r" ?([0-9]{1,6})(?:\.00?)?(?: ?/ ?([0-9]{1,6}))? ?")
_SIDE = re.compile(r"^(?:(?:left|right|fore|hind|mid|front|rear|upper|lower) ?)+| (?:left|right|[0-9 ]+)$")

Figure = Annotated[int, Field(ge=0, le=MAX_DR)]
Against = Annotated[dict[Name, Figure], Field(max_length=MAX_EXCEPTIONS)]


class Dr(Frozen):
    """A Dr is the Damage Resistance of one location, which may differ by damage type."""

    general: Figure = 0
    against: Against = {}
    """This gives the whole DR for each damage type where it differs from `general`.

    A key that is no damage type, such as "cold", is for the GM to apply.
    """

    @classmethod
    def split(cls, first: int, rest: int) -> Self:
        """Make a split DR, such as 12/5, in which cutting and piercing damage meet the first figure."""
        against = {} if first == rest else dict.fromkeys(SPLIT, first)
        return cls(general=rest, against=against)

    def __str__(self) -> str:
        first = self.meeting("cut")
        if self.against == dict.fromkeys(SPLIT, first):
            return f"{first}/{self.general}"
        exceptions = ", ".join(f"{kind} {figure}" for kind, figure in self.against.items())
        if exceptions:
            return f"{self.general} ({exceptions})"
        return str(self.general)

    @property
    def left_to_gm(self) -> dict[str, int]:
        """Return the exceptions that are for no damage type that the rules know."""
        return {kind: figure for kind, figure in self.against.items() if kind not in DAMAGE_TYPES}

    @property
    def figure(self) -> "int | Dr":
        """Return the DR as a plain number if it has no exceptions, and otherwise as it is."""
        if self.against:
            return self
        return self.general

    def meeting(self, damage_type: str) -> int:
        """Return the DR that damage of that type meets."""
        return self.against.get(damage_type, self.general)

    def plus(self, more: int) -> Self:
        """Return a copy with that much added to every figure, up to MAX_DR."""
        against = {kind: min(figure + more, MAX_DR) for kind, figure in self.against.items()}
        return self.but(general=min(self.general + more, MAX_DR), against=against)


class Body(Frozen):
    """A Body holds a character's hit locations, their DR, and the traits that count in a fight."""

    locations: Annotated[tuple[Location, ...], Field(max_length=len(LOCATIONS), fail_fast=True)] = ()
    """These are in the sheet's order. A body that lists no locations has them all."""
    dr: dict[Location, Dr] = {}
    """This holds the DR of each location other than the torso, where the sheet gives it."""
    torso_against: Against = {}
    """This gives the torso's DR for each damage type where it differs from the attribute DR."""
    tolerance: Tolerance | None = None
    high_pain_threshold: bool = False
    no_vitals: bool = Field(default=False, exclude_if=not_)
    no_brain: bool = Field(default=False, exclude_if=not_)
    weapon_master: bool = Field(default=False, exclude_if=not_)
    """Trained By A Master counts as this too."""
    size: Annotated[int, Field(ge=-MAX_DR, le=MAX_DR, exclude_if=not_)] = 0
    """This is the Size Modifier."""
    hard_to_kill: Annotated[Figure, Field(exclude_if=not_)] = 0
    hard_to_subdue: Annotated[Figure, Field(exclude_if=not_)] = 0

    @model_validator(mode="after")
    def _one_torso(self) -> Self:
        if "torso" in self.dr:
            raise ValueError(tr("the torso's DR goes in attributes, and not in body"))
        return self

    def struck(self, location: Location) -> Location:
        """Return where a hit on that location lands.

        If the body has no such part, it lands on the torso, or failing that on the first location that the body has.
        """
        there = self.locations or LOCATIONS
        if location in there:
            return location
        if "torso" in there:
            return "torso"
        return there[0]

    def wounded_as(self, location: Location) -> Location:
        """Return the location whose rules a wound there follows. With no organ there, that is the torso."""
        lacks_organs = self.tolerance in ("homogenous", "diffuse")
        if location in ("vitals", "groin") and (self.no_vitals or lacks_organs):
            return "torso"
        if location in ("skull", "eye", "face") and (self.no_brain or lacks_organs):
            return "torso"
        return location

    @property
    def traits(self) -> dict[str, int]:
        """Return the traits that this body has, by name, apart from Injury Tolerance."""
        return {name: getattr(self, field) for name, field in TRAIT_FIELDS.items() if getattr(self, field)}

    def dr_at(self, location: Location, torso: int) -> Dr:
        """Return the DR at a location, given the attribute DR as `torso`.

        A location with no DR of its own has the torso's, except that an eye has none and the skull has more.
        """
        if location in self.dr:
            return self.dr[location]
        if location == "eye":
            return Dr()
        bone = SKULL if location == "skull" else 0
        return Dr(general=torso, against=self.torso_against).plus(bone)


Figures = dict[str, int | str | Dr]
"""Figures hold a character's attributes and body in one mapping, by the names that /character attribute takes."""


def _trait_key(name: str, house: Collection[str]) -> str:
    """Return a trait's name among the figures. A house attribute, such as SM for sanity, keeps a name that it has."""
    return f"{name} (GURPS)" if match(name, house) else name


def as_figures(attributes: Mapping[str, int], body: Body, house: Collection[str]) -> Figures:
    """Merge a character's attributes and body into one mapping. `house` has the names that attributes use."""
    figures: Figures = {**attributes}
    if body.torso_against:
        figures[DR] = body.dr_at("torso", attributes.get(DR, 0))
    for location, name in DR_NAMES.items():
        if location in body.dr:
            figures[name] = body.dr[location].figure
    if body.tolerance:
        figures[TOLERANCE] = body.tolerance.title()
    return figures | {_trait_key(name, house): level for name, level in body.traits.items()}


def from_figures(figures: Figures, locations: tuple[Location, ...], house: Collection[str]) -> dict[str, object]:
    """Split figures back into a character's `attributes` and `body`, and return those two fields by name.

    Any location that has a DR can be hit, so it is added to a list of locations that lacks it.
    """
    attributes = dict(figures)
    armour: dict[Location, Dr] = {}
    for location, name in DR_NAMES.items():
        if name not in figures:
            continue
        figure = figures[name]
        armour[location] = figure if isinstance(figure, Dr) else Dr(general=figure)
        if location == "torso":
            attributes[name] = armour[location].general
        else:
            del attributes[name]
    if locations:
        locations = tuple(dict.fromkeys((*locations, *armour)))
    torso = armour.pop("torso", Dr())
    tolerance = None
    if isinstance(attributes.get(TOLERANCE), str):
        tolerance = str(attributes.pop(TOLERANCE)).lower()
    body = Body(
        locations=locations,
        dr=armour,
        torso_against=torso.against,
        tolerance=tolerance,
        **{field: bool(attributes.pop(_trait_key(name, house), False)) for name, field in YES_OR_NO_TRAITS.items()},
        **{field: attributes.pop(_trait_key(name, house), 0) for name, field in LEVELLED_TRAITS.items()},
    )
    return {"attributes": attributes, "body": body}


def location_called(name: str) -> Location | None:
    """Return the hit location that a name such as "Left Arm" or "feet" means, or None if it means none."""
    return _ALSO_CALLED.get(_SIDE.sub("", words_of(name)))


def tolerances_in(text: str) -> list[Tolerance]:
    """Return the kinds of Injury Tolerance that the text names."""
    words = re.findall("[a-z]+", fold(text).replace("homogeneous", "homogenous"))
    return [kind for kind in TOLERANCES if kind in words]


def read_dr(text: str) -> Dr | None:
    """Read a DR such as 4 or 12/5, or layers such as 12/5+2. Return None if it is unreadable or too high."""
    first = rest = 0
    for layer in fold(text[:100]).split("+"):
        found = _LAYER.fullmatch(layer)
        if not found:
            return None
        first += int(found[1])
        rest += int(found[2] or found[1])
    if max(first, rest) > MAX_DR:
        return None
    return Dr.split(first, rest)


def body_figure_name(typed: str) -> str | None:
    """Return the stored name of the DR or the trait that was typed, or None if it is neither.

    Refuse a DR for something that is no hit location.
    """
    words = words_of(typed).replace("damage resistance", "dr")
    if found := re.fullmatch("dr(?: (.+))?|(.+) dr", words):
        part = found[1] or found[2] or "torso"
        if location := location_called(part):
            return DR_NAMES[location]
        raise Refusal(
            "{part} is no hit location.{hint} There are {names}.",
            part=part,
            hint=suggestion(part, LOCATIONS),
            names=", ".join(LOCATIONS),
        )
    return _TRAIT_NAMES.get(words)


def _trait_level(name: str, typed: str) -> int | None:
    """Read a levelled trait, or return None if it is unreadable or out of range. Only a size can be negative."""
    text = respelled(fold(typed))
    least = -MAX_TRAIT_LEVEL if name == SIZE else 0
    if re.fullmatch("[+-]?[0-9]{1,3}", text) and least <= int(text) <= MAX_TRAIT_LEVEL:
        return int(text)
    return None


def body_figure(name: str, typed: str) -> int | str | Dr:
    """Read a typed value for a DR or for a trait, or refuse it."""
    if name == TOLERANCE:
        kinds = tolerances_in(typed)
        if kinds and len(words_of(typed).split()) == 1:
            return kinds[0].title()
        wanted = tr("Unliving, Homogenous, Diffuse or none")
    elif name in LEVELLED_TRAITS:
        level = _trait_level(name, typed)
        if level is not None:
            return level
        wanted = tr("a whole number up to {most}", most=MAX_TRAIT_LEVEL)
    elif name in YES_OR_NO_TRAITS:
        answer = _YES_OR_NO.get(typed_words("answers").get(fold(typed), fold(typed)))
        if answer is not None:
            return answer
        wanted = tr("yes or no")
    elif dr := read_dr(typed.rstrip("*")):
        return dr.figure
    else:
        wanted = tr("a whole number from 0 to {max_dr:,}, or two, such as 12/5", max_dr=MAX_DR)
    raise Refusal(
        "{name} must be {wanted}, not {typed}.", name=name, wanted=wanted, typed=shortened(tidy(typed[:100]), 20)
    )
