"""A GURPS body: where it can be hit, the DR there, and how it bears injury."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal, given
from rules.characters.attributes import words_of
from rules.language import tr
from rules.notation.damage import DAMAGE_TYPES
from rules.text import Name, fold, shortened, suggestion, tidy

Location = Literal["torso", "vitals", "skull", "eye", "face", "neck", "groin", "arm", "leg", "hand", "foot"]
Tolerance = Literal["unliving", "homogenous", "diffuse"]
LOCATIONS: tuple[Location, ...] = get_args(Location)
TOLERANCES: tuple[Tolerance, ...] = get_args(Tolerance)

MAX_DR = 100_000
MAX_EXCEPTIONS = 20
SKULL = 2
PIERCING = ("pi-", "pi", "pi+", "pi++")
SPLIT = ("cut", *PIERCING)
"""What the first figure of a split DR, such as 12/5, meets."""

DR, TOLERANCE, HIGH_PAIN_THRESHOLD = "DR", "Injury Tolerance", "High Pain Threshold"
DR_NAMES: dict[Location, str] = {location: DR if location == "torso" else f"{DR} {location}" for location in LOCATIONS}
BODY_FIGURES = (TOLERANCE, HIGH_PAIN_THRESHOLD, *DR_NAMES.values())

_ALSO_CALLED: dict[str, Location] = {
    **{name: location for location in LOCATIONS for name in (location, f"{location}s")},
    "feet": "foot",
    "vital": "vitals",
    "brain": "skull",
    "chest": "torso",
}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_SIDE = re.compile(r"^(?:(?:left|right|fore|hind|mid|front|rear|upper|lower) ?)+| (?:left|right|[0-9 ]+)$")

Figure = Annotated[int, Field(ge=0, le=MAX_DR)]
Against = Annotated[dict[Name, Figure], Field(max_length=MAX_EXCEPTIONS)]


class Dr(Frozen):
    general: Figure = 0
    against: Against = {}
    """The whole figure, where it differs. A key that is no damage type, such as "cold", is for the GM."""

    @classmethod
    def split(cls, first: int, rest: int) -> Self:
        return cls(general=rest, against=dict.fromkeys(SPLIT if first != rest else (), first))

    def __str__(self) -> str:
        first = self.meeting("cut")
        if self.against == dict.fromkeys(SPLIT, first):
            return f"{first}/{self.general}"
        exceptions = ", ".join(f"{kind} {figure}" for kind, figure in self.against.items())
        return f"{self.general} ({exceptions})" if exceptions else str(self.general)

    @property
    def left_to_gm(self) -> dict[str, int]:
        return {kind: figure for kind, figure in self.against.items() if kind not in DAMAGE_TYPES}

    @property
    def figure(self) -> "int | Dr":
        return self if self.against else self.general

    def meeting(self, damage_type: str) -> int:
        return self.against.get(damage_type, self.general)

    def plus(self, more: int) -> Self:
        against = {kind: min(figure + more, MAX_DR) for kind, figure in self.against.items()}
        return self.but(general=min(self.general + more, MAX_DR), against=against)


class Body(Frozen):
    locations: Annotated[tuple[Location, ...], Field(max_length=len(LOCATIONS), fail_fast=True)] = ()
    """In the sheet's order. A body that lists none has them all."""
    dr: dict[Location, Dr] = {}
    """Away from the torso, where the sheet gives it."""
    torso_against: Against = {}
    """Where the torso's differs from the attribute DR."""
    tolerance: Tolerance | None = None
    high_pain_threshold: bool = False

    @model_validator(mode="after")
    def _one_torso(self) -> Self:
        if "torso" in self.dr:
            raise ValueError(tr("the torso's DR goes in attributes, and not in body"))
        return self

    def struck(self, location: Location) -> Location:
        """Where a hit on that location lands."""
        there = self.locations or LOCATIONS
        return location if location in there else "torso" if "torso" in there else there[0]

    def dr_at(self, location: Location, torso: int) -> Dr:
        """`torso` is the attribute DR."""
        if location in self.dr:
            return self.dr[location]
        if location == "eye":
            return Dr()
        return Dr(general=torso, against=self.torso_against).plus(SKULL if location == "skull" else 0)


Figures = dict[str, int | str | Dr]
"""Attributes and body as one list, by the names that /character attribute takes."""


def as_figures(attributes: Mapping[str, int], body: Body) -> Figures:
    torso = {DR: body.dr_at("torso", attributes.get(DR, 0))} if body.torso_against else {}
    armour = {name: body.dr[location].figure for location, name in DR_NAMES.items() if location in body.dr}
    traits = {
        TOLERANCE: body.tolerance and body.tolerance.title(),
        HIGH_PAIN_THRESHOLD: body.high_pain_threshold or None,
    }
    return {**attributes, **torso, **armour, **given(**traits)}


def from_figures(figures: Figures, locations: tuple[Location, ...]) -> dict[str, object]:
    """A character's `attributes` and `body`. Whatever has a DR can be hit."""
    rest = dict(figures)
    armour = {
        location: figure if isinstance(figure := rest.pop(name), Dr) else Dr(general=figure)
        for location, name in DR_NAMES.items()
        if name in rest
    }
    locations = tuple(dict.fromkeys((*locations, *armour))) if locations else ()
    if torso := armour.pop("torso", None):
        rest = {name: torso.general if name == DR else rest[name] for name in figures if name == DR or name in rest}
    body = Body(
        locations=locations,
        dr=armour,
        torso_against=torso.against if torso else {},
        tolerance=str(rest.pop(TOLERANCE)).lower() if isinstance(rest.get(TOLERANCE), str) else None,
        high_pain_threshold=bool(rest.pop(HIGH_PAIN_THRESHOLD, False)),
    )
    return {"attributes": rest, "body": body}


def location_called(name: str) -> Location | None:
    return _ALSO_CALLED.get(_SIDE.sub("", words_of(name)))


def tolerances_in(text: str) -> list[Tolerance]:
    words = re.findall("[a-z]+", fold(text).replace("homogeneous", "homogenous"))
    return [kind for kind in TOLERANCES if kind in words]


def read_dr(text: str) -> Dr | None:
    """From 4, 12/5, or layers such as 12/5+2."""
    layers = [
        re.fullmatch(r" ?([0-9]{1,6})(?:\.00?)?(?: ?/ ?([0-9]{1,6}))? ?", one) for one in fold(text[:100]).split("+")
    ]
    first, rest = (sum(int(layer[side] or layer[1]) for layer in layers if layer) for side in (1, 2))
    return Dr.split(first, rest) if all(layers) and max(first, rest) <= MAX_DR else None


def body_figure_name(typed: str) -> str | None:
    words = words_of(typed).replace("damage resistance", "dr")
    if found := re.fullmatch("dr(?: (.+))?|(.+) dr", words):
        if location := location_called(part := found[1] or found[2] or "torso"):
            return DR_NAMES[location]
        raise Refusal(
            "{part} is no hit location.{hint} There are {names}.",
            part=part,
            hint=suggestion(part, LOCATIONS),
            names=", ".join(LOCATIONS),
        )
    return next((name for name in (TOLERANCE, HIGH_PAIN_THRESHOLD) if fold(name) == words), None)


def body_figure(name: str, typed: str) -> int | str | Dr:
    if name == TOLERANCE:
        if len(words_of(typed).split()) == 1 and (kinds := tolerances_in(typed)):
            return kinds[0].title()
        wanted = tr("Unliving, Homogenous, Diffuse or none")
    elif name == HIGH_PAIN_THRESHOLD:
        if (had := _YES_OR_NO.get(fold(typed))) is not None:
            return had
        wanted = tr("yes or no")
    elif dr := read_dr(typed.rstrip("*")):
        return dr.figure
    else:
        wanted = tr("a whole number from 0 to {max_dr:,}, or two, such as 12/5", max_dr=MAX_DR)
    raise Refusal(
        "{name} must be {wanted}, not {typed}.", name=name, wanted=wanted, typed=shortened(tidy(typed[:100]), 20)
    )
