"""A GURPS body: where it can be hit, the DR there, and how it bears injury."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.text import Name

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

Figure = Annotated[int, Field(ge=0, le=MAX_DR)]
Against = Annotated[dict[Name, Figure], Field(max_length=MAX_EXCEPTIONS)]


class Dr(Frozen):
    general: Figure = 0
    against: Against = {}
    """The whole figure, where it differs. A key that is no damage type, such as "cold", is for the GM."""

    @classmethod
    def split(cls, first: int, rest: int) -> Self:
        return cls(general=rest, against=dict.fromkeys(SPLIT if first != rest else (), first))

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
            raise ValueError("the torso's DR goes in attributes, and not in body")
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
