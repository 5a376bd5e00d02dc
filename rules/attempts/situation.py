"""This module sums an attempt's secret rolls. Real rolls and odds both take their modifiers from here."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rules.attempts.matrix import RUNS_WILD, Circle, Mood
from rules.attempts.steps import Kind
from rules.attempts.wards import reaction_bonus
from rules.dice import MAX_MODIFIER, Die, Part, Reaction, Throw, named, throw, word
from rules.gm.house import HouseRules

WARD = word("ward")


@dataclass(frozen=True)
class Reply:
    """A Reply is the Matrix's answer when it is asked."""

    roll: Throw
    unwarded: int
    """This is the reaction's total without the ward."""
    accepted: bool
    soured: bool
    """This is True if the reaction left a bias against the members."""
    moods: Sequence[Mood]
    """These are the Matrix's moods towards each member after the reaction."""


@dataclass(frozen=True)
class Situation:
    """A Situation holds all that bears on the reaction and on the Mastery roll after it, except the points spent."""

    circle: Circle
    rating: int
    house: HouseRules = field(default_factory=HouseRules)
    kind: Kind = Kind.CONTROLLED
    reaction: Part = (word("gm"), 0)
    imprint: Part = (word("gm"), 0)
    ward: int = 0
    """This is the rating of the strongest ward that applies."""
    cost: int = 0
    """This is the cost of the ward being raised, which comes off the ward roll."""
    answer: int = 0
    """This is the total of the reaction that was accepted."""
    contests: int = 0
    to_beat: int = 0

    @property
    def needed(self) -> int:
        """Return the lowest reaction total that is accepted, or that takes control in a contest."""
        if self.kind is Kind.CONTEST:
            return max(self.to_beat, RUNS_WILD + 1)
        return Reaction.NEUTRAL if self.kind is Kind.WARD else Reaction.GOOD

    @property
    def _reaction_ward(self) -> int:
        return 0 if self.kind is Kind.CONTEST else self.ward

    @property
    def penalties(self) -> tuple[int, int]:
        """Return the penalties that Sense feels, which are the GM's two modifiers with the ward counted in."""
        return self.reaction[1] - self._reaction_ward, self.imprint[1] - self.ward

    def ruled(self, reaction: int, imprint: int) -> "Situation":
        """Return the situation with those two modifiers as the GM's."""
        return replace(self, reaction=(word("gm"), reaction), imprint=(word("gm"), imprint))

    def bounds(self, now: int, unseen_contests: int = 0) -> "Bounds":
        """Return the best and the worst that the situation can be, as far as a player can work out.

        Both are built afresh, so that no secret is carried over by oversight.
        """
        moods = zip(*(mood.bounds(now, self.house) for mood in self.circle.moods), strict=True)
        kind, harsh = (Circle(self.circle.fluxons, list(some)) for some in moods)
        known = Situation(kind, self.rating, self.house, self.kind, cost=self.cost)
        known = replace(known, contests=self.contests - unseen_contests)
        # The total that a contest must beat was accepted once, and a GM's bonus may have put it anywhere above that.
        return Bounds(
            replace(known, answer=Reaction.EXCELLENT, to_beat=Reaction.GOOD),
            replace(known, circle=harsh, to_beat=MAX_MODIFIER),
        )

    def reaction_parts(self, points: int) -> tuple[Part, ...]:
        """Return every modifier to the reaction, including the ward."""
        contests = self.contests if self.kind is Kind.CONTEST else None
        parts = self.circle.reaction_parts(points, self.reaction[1], contests, self.house, self.reaction[0])
        return *parts, *named((WARD, -self._reaction_ward))

    def mastery_parts(self, points: int) -> tuple[Part, ...]:
        """Return the skill and the modifiers of the imprint, the ward roll or the control roll."""
        site, affinity = (word("rating"), self.rating), (word("affinity"), self.circle.affinity)
        chosen = (word("points"), points), self.imprint
        if self.kind is Kind.WARD:
            bonus = (word("reaction"), reaction_bonus(self.answer))
            return self.circle.mastery_parts(bonus, site, affinity, *chosen, (word("cost"), -self.cost))
        if self.kind is Kind.RANDOM:
            return self.circle.mastery_parts((word("rating"), -self.rating), affinity, *chosen, (WARD, -self.ward))
        return self.circle.mastery_parts(site, *chosen, (WARD, -self.ward))

    def ask(self, points: int, now: int, die: Die) -> Reply:
        """Roll the reaction, and return the Matrix's reply.

        The Matrix's mood goes by the total without the ward. A contest counts as neither a refusal nor an acceptance.
        """
        roll = throw(die, 3, *self.reaction_parts(points))
        unwarded = roll.total + self._reaction_ward
        moods = [mood.soured(unwarded, now, self.house) for mood in self.circle.moods]
        soured = any(after is not before for after, before in zip(moods, self.circle.moods, strict=True))
        accepted = roll.total >= self.needed
        moods = [mood.doubting(not accepted, now, self.house) for mood in moods]
        if self.kind is not Kind.CONTEST:
            moods = [mood.answered(roll.total, unwarded, self.needed, now) for mood in moods]
        return Reply(roll, unwarded, accepted, soured, moods)


class Bounds(NamedTuple):
    """Bounds are the best and the worst case for all that a player knows. The true situation lies between them."""

    best: Situation
    worst: Situation
