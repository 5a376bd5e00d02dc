"""This module defines a fluxon's figures, and what they have found, hold or are channelling."""

from collections.abc import Container
from enum import StrEnum
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal
from rules.clock import Minutes, Streak
from rules.dice import Part, named, word
from rules.flux.sites import Rating
from rules.language import tr
from rules.text import counted

MAX_PATIENTS = 200
MAX_POINTS = 1_000_000
MAX_AFFINITY = 10
PLAYER_AFFINITY = 3
UNPLACED = 0
"""This is the site of a find or a hold that came by import. It belongs wherever its fluxon next grips."""

Skill = Annotated[int, Field(ge=0, le=1000)]
Affinity = Annotated[int, Field(ge=0, le=MAX_AFFINITY)]
Balance = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS)]


class Traits(Frozen):
    """Traits are the advantages and disadvantages that bear on Flux Points."""

    resistance: bool = False
    luck: Annotated[int, Field(ge=0, le=3)] = 0
    unlucky: bool = False
    charisma: Annotated[int, Field(ge=0, le=100)] = 0
    weirdness_magnet: bool = False

    @property
    def names(self) -> list[str]:
        """Return the translated names of the traits that the character has, with their levels."""
        levels = ((tr("Luck"), self.luck), (tr("Charisma"), self.charisma))
        flags = (
            (tr("Flux Resistance"), self.resistance),
            (tr("Unluckiness"), self.unlucky),
            (tr("Weirdness Magnet"), self.weirdness_magnet),
        )
        return [f"{name} {level}" for name, level in levels if level] + [name for name, has in flags if has]


class Find(Frozen):
    """A Find is the result of a successful find at a site. `carry` is the bonus that it gives to grips there."""

    site: int
    carry: int


class Hold(Frozen):
    """A Hold is the result of a successful grip at a site, with the margin of that grip."""

    site: int
    margin: int


class Risk(StrEnum):
    """A Risk says when a critical failure while channelling goes to the Failure Table."""

    NEVER = "never"
    EFFORT = "effort"
    ALWAYS = "always"

    @property
    def text(self) -> str:
        return {
            Risk.NEVER: tr("A critical failure never goes to the Failure Table."),
            Risk.EFFORT: tr("A critical failure with extra effort goes to the Failure Table."),
            Risk.ALWAYS: tr("A critical failure always goes to the Failure Table."),
        }[self]


class Channelling(Frozen):
    """A Channelling is the Power that a fluxon has drawn. `duration` and `left` are in turns."""

    power: int
    duration: Annotated[int, Field(ge=1)]
    left: int
    penalty: int
    risk: Risk
    rating: Rating
    unseen: bool = False
    """This is True if the table did not see the channelling begin."""
    healed: Annotated[tuple[Annotated[str, Field(max_length=24)], ...], Field(max_length=MAX_PATIENTS)] = ()
    """These are the keys of the characters whom it has healed, since nobody is healed twice by one channelling."""


class Fluxon(Frozen):
    """A Fluxon holds a character's Flux skills and Flux Points, and their present find, hold and channelling."""

    awareness: Skill | None = None
    mastery: Skill | None = None
    affinity: Affinity = 0
    points: Balance = 0
    basic_points: Balance = 0

    recovering: Minutes = 0
    """This counts the minutes towards the next recovered Flux Point, as sped up by Affinity."""
    find: Find | None = None
    hold: Hold | None = None
    failed_finds: Streak = Streak()
    failed_grips: Streak = Streak()
    channelling: Channelling | None = None
    shaken_until: Minutes | None = None
    """Until this game time, the Will roll that ends a channelling has a penalty for an earlier failure."""

    @model_validator(mode="after")
    def _mastery_follows_awareness(self) -> Self:
        if self.mastery is not None:
            if self.awareness is None or self.awareness < 10:
                raise ValueError(tr("Mastery needs Awareness 10 or more: raise Awareness first"))
            if self.mastery > self.awareness - 2:
                raise ValueError(
                    tr(
                        "Mastery can be at most Awareness - 2, which is {awareness}: lower Mastery or raise Awareness",
                        awareness=self.awareness - 2,
                    )
                )
        return self

    @property
    def spendable(self) -> int:
        return max(0, self.points)

    @property
    def debt(self) -> int:
        """Return the balance if it is negative, and otherwise 0."""
        return min(0, self.points)

    def bonuses(self, points: int) -> tuple[Part, ...]:
        """Return the modifiers of an Awareness or Mastery roll: Affinity, the points spent and a negative balance."""
        return named((word("affinity"), self.affinity), (word("points"), points), (word("debt"), self.debt))

    def awareness_part(self, iq: int) -> Part:
        """Return Awareness as a part of a roll, or its default from IQ. Refuse a fluxon who has neither."""
        if self.awareness is not None:
            return word("awareness"), self.awareness
        if self.affinity:
            return word("default"), iq - 10
        raise Refusal(
            "This character has no Flux Awareness, and no Affinity to default from.", "Set it with `/character fluxon`."
        )

    def mastery_part(self) -> Part:
        """Return Mastery as a part of a roll. Refuse a fluxon who lacks it, since it has no default."""
        if self.mastery is None:
            raise Refusal(
                "This character has no Flux Mastery, which has no default.", "Set it with `/character fluxon`."
            )
        return word("mastery"), self.mastery

    def spending(self, points: int) -> Self:
        """Return the fluxon with those points spent. Refuse if the balance does not cover them."""
        if not 0 <= points <= self.spendable:
            balance = counted(self.points, "Flux Point")
            cause = tr("The balance is {balance}, so {points:,} cannot be spent.", balance=balance, points=points)
            if self.spendable:
                instead = tr("Spend from 0 to {spendable:,}.", spendable=self.spendable)
            else:
                instead = tr("Roll without points.")
            raise Refusal.worded(f"{cause} {instead}")
        return self.but(points=self.points - points) if points else self

    def moved(self, sites: Container[int], to: int) -> Self:
        """Return the fluxon with their find and their hold moved to `to`, if they are at any of those sites."""
        find = self.find.but(site=to) if self.find and self.find.site in sites else self.find
        hold = self.hold.but(site=to) if self.hold and self.hold.site in sites else self.hold
        return self.but(find=find, hold=hold)

    def found_at(self, site: int) -> Find | None:
        """Return the fluxon's find if it can be used at that site, or else None."""
        return self.find if self.find and self.find.site in (site, UNPLACED) else None

    def held_at(self, site: int) -> Hold | None:
        """Return the fluxon's hold if it can be used at that site, or else None."""
        return self.hold if self.hold and self.hold.site in (site, UNPLACED) else None

    def require_hold(self, site: int) -> Hold:
        """Return the fluxon's hold at that site, and refuse if they have none there."""
        if hold := self.held_at(site):
            return hold
        where = tr("The hold belongs to another site.") if self.hold else tr("That needs a hold on the Flux.")
        raise Refusal.worded(where, tr("Use `/flux find` here, then `/flux grip`."))

    def let_go(self) -> Self:
        """Return the fluxon with no find and no hold."""
        return self.but(find=None, hold=None)
