"""This module covers the Matrix's reaction, its memory of a fluxon, the imprint, and sensing its resistance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rules.base import Frozen
from rules.clock import DAY, Minutes, Streak
from rules.dice import MAX_MODIFIER, Check, Part, PartName, Reaction, named, word
from rules.flux.fluxon import Fluxon
from rules.gm.house import HouseRules
from rules.notes import Note, say
from rules.text import Key
from rules.wording import Said, phrase

RUNS_WILD = 3
"""A contest reaction of this total or less makes the manifestation run wild."""


class LastAttempt(Frozen):
    """A LastAttempt is what the Matrix remembers of the latest attempt by a fluxon that it answered."""

    at: Minutes
    serial: int
    """This puts in order the attempts that finish while the clock stands still."""
    failed: bool
    secret: bool = True
    """This is True if the attempt ended with a secret roll, so that only GMs know whether it failed."""


class Mood(Frozen):
    """A Mood is how the Matrix regards one fluxon. All of it is secret, except what `bounds` reads."""

    refusals: Streak = Streak()
    seen: Streak = Streak()
    """This counts refusals as the player saw them. The player cannot tell which were due only to a ward."""
    biased_until: Minutes | None = None
    doubted_until: Minutes | None = None
    """This is when the bias would end if the last refusal that the player saw had brought one.

    It is None if that was not recorded.
    """
    last: LastAttempt | None = None

    @property
    def feels_time(self) -> bool:
        """Return whether the mood holds refusals or a bias, which lapse as game time passes."""
        return bool(self.refusals.count or self.seen.count) or self.biased_until is not None

    def by(self, now: int) -> Self:
        """Return the mood at the game time `now`, without the refusals and the bias that have lapsed."""
        until = self.biased_until if self.biased_until is not None and now < self.biased_until else None
        return self.but(refusals=self.refusals.by(now), seen=self.seen.by(now), biased_until=until)

    def doubt_ends(self, house: HouseRules) -> int:
        """Return the game time from which the player can be sure that there is no bias.

        If that was not recorded, any attempt may have held a refusal, so it is counted from the latest.
        """
        if self.doubted_until is not None:
            return self.doubted_until
        times = []
        if self.last:
            times.append(self.last.at)
        if self.seen.count:
            times.append(self.seen.at)
        return max(times) + house.bias_days * DAY if times else 0

    def doubting(self, refused: bool, now: int, house: HouseRules) -> Self:
        """Return the mood with a record of how long the player must suspect a bias, after one more reaction."""
        new_bias_ends = now + house.bias_days * DAY if refused else 0
        return self.but(doubted_until=max(self.doubt_ends(house), new_bias_ends))

    def bounds(self, now: int, house: HouseRules) -> tuple["Mood", "Mood"]:
        """Return the kindest and the harshest that the mood can be, for all that the player knows."""
        last, until = self.last, self.doubt_ends(house)
        kind, harsh = (last.but(failed=failed) if last and last.secret else last for failed in (False, True))
        return Mood(last=kind), Mood(refusals=self.seen, biased_until=until if now < until else None, last=harsh)

    def soured(self, unwarded: int, now: int, house: HouseRules) -> Self:
        """Return the mood with a new bias if the reaction, without the ward, was Bad or worse.

        Otherwise, or if the house rules give a bias no days, return this same object.
        """
        if Reaction.of(unwarded) > Reaction.BAD or not house.bias_days:
            return self
        return self.but(biased_until=now + house.bias_days * DAY)

    def answered(self, total: int, unwarded: int, needed: int, now: int) -> Self:
        """Return the mood after a reaction.

        An acceptance clears the refusals. A refusal that was due only to a ward adds to `seen` but not to `refusals`.
        """
        if total >= needed:
            return self.but(refusals=Streak(), seen=Streak())
        refusals = self.refusals if unwarded >= needed else self.refusals.longer(now)
        return self.but(refusals=refusals, seen=self.seen.longer(now))


def average(figures: Iterable[int]) -> int:
    """Return the mean of the figures, rounded down."""
    listed = list(figures)
    return sum(listed) // len(listed)


def latest(moods: Iterable[Mood]) -> LastAttempt | None:
    """Return the latest attempt that any of the moods remembers, or None."""
    return max((mood.last for mood in moods if mood.last), key=lambda last: last.serial, default=None)


def suggested_modifier(since: int) -> int:
    """Return the reaction modifier that a GM is advised to give, from the game time since the last attempt."""
    if since < 7 * DAY:
        return -2
    return 1 if since >= 30 * DAY else 0


@dataclass(frozen=True)
class Circle:
    """A Circle holds the fluxons who are in contact, with the Matrix's mood towards each.

    A lone fluxon is a circle of one.
    """

    fluxons: Sequence[Fluxon]
    moods: Sequence[Mood]

    @property
    def affinity(self) -> int:
        """Return the fluxons' average Affinity."""
        return average(fluxon.affinity for fluxon in self.fluxons)

    def since(self, now: int) -> int | None:
        """Return the game time since the last attempt by any of the fluxons, or None if there has been none."""
        last = latest(self.moods)
        return now - last.at if last else None

    def reaction_parts(
        self, points: int, modifier: int, contests: int | None, house: HouseRules, source: PartName
    ) -> tuple[Part, ...]:
        """Return every modifier to the reaction except the ward.

        `source` is the name under which `modifier` is shown. `contests` counts earlier contest reactions, and is None
        outside a contest.
        """
        last, size = latest(self.moods), len(self.fluxons)
        if contests is None:
            earlier_tries = word("refusals"), average(-mood.refusals.count for mood in self.moods)
        else:
            earlier_tries = word("contests"), contests * house.contest_penalty
        return named(
            (word("affinity"), self.affinity),
            (word("points"), points),
            (source, modifier),
            (word("bias"), average(0 if mood.biased_until is None else house.bias_penalty for mood in self.moods)),
            (word("last_failed"), -size if size > 1 and last and last.failed else 0),
            earlier_tries,
        )

    def mastery_parts(self, *modifiers: Part) -> tuple[Part, ...]:
        """Return the parts of a Mastery roll: the average skill, those modifiers and the average negative balance."""
        mastery = average(fluxon.mastery or 0 for fluxon in self.fluxons)
        debt = average(fluxon.debt for fluxon in self.fluxons)
        name = word("mastery") if len(self.fluxons) == 1 else word("average_mastery")
        return (name, mastery), *named(*modifiers, (word("debt"), debt))


class Outcome(StrEnum):
    """An Outcome is the result of an attempt that the GM has to narrate."""

    AS_ASKED = "as_asked"
    FLAWED = "flawed"
    OTHER = "other"
    DISASTER = "disaster"
    INTERRUPTED = "interrupted"
    WILD = "wild"
    LET_GO = "let_go"

    @classmethod
    def of(cls, roll: Check) -> "Outcome":
        """Return the outcome of an imprint roll."""
        if roll.success:
            return cls.AS_ASKED
        if roll.critical:
            return cls.DISASTER
        return cls.FLAWED if roll.margin >= -2 else cls.OTHER

    @property
    def rolled(self) -> bool:
        """Return whether this outcome comes from an imprint roll."""
        return self not in (Outcome.INTERRUPTED, Outcome.WILD, Outcome.LET_GO)

    @property
    def text(self) -> str:
        return say("attempts.imprint", outcome=self).text


def sense_parts(fluxon: Fluxon, iq: int, rating: int, points: int) -> tuple[Part, ...]:
    """Return the skill and the modifiers of a Sense roll."""
    return fluxon.awareness_part(iq), *named((word("rating"), rating)), *fluxon.bonuses(points)


def felt(modifier: int, exactly: bool) -> int:
    """Return a modifier as Sense feels it, which is the mildest that it can be.

    Unless it is felt exactly, that is half of the penalty, rounded up to a multiple of 5. A penalty of less than 5 is
    felt as 0, which stands for "a few at most".
    """
    if exactly:
        return modifier
    return 0 if modifier > -5 else modifier // 10 * 5


def _as_felt(figure: int, exactly: bool) -> Said:
    if exactly:
        return phrase("attempts.exactly", figure=figure or None, nothing=not figure)
    return phrase("attempts.at_least", figure=-figure) if figure else phrase("attempts.a_few")


def workings_felt(roll: Check, kinds: Sequence[str]) -> Said:
    """Return a draft of the GM's answer to a fluxon who feels for other people's workings.

    A failure feels the same as there being nothing, and nobody is ever named.
    """
    if not (roll.success and kinds):
        return phrase("attempts.nothing_felt")
    if roll.critical:
        return phrase("attempts.workings_known", workings=list(dict.fromkeys(kinds)))
    return phrase("attempts.workings_felt", several=len(kinds) > 1)


class Hint(Frozen):
    """A Hint is what one member sensed. Its figures have already been blurred, so their player may see it."""

    reaction: int
    imprint: int
    exact: bool

    def bounds(self, figure: int) -> tuple[int, int]:
        """Return the mildest and the harshest modifier that would have been felt as that figure of the hint."""
        if self.exact:
            return figure, figure
        return (min(-5, 2 * figure + 9), 2 * figure) if figure else (MAX_MODIFIER, -4)

    def note(self, warding: bool) -> Note:
        """Return the note that tells the hint. With `warding`, the second figure is called the ward roll's."""
        second = {"ward_roll" if warding else "imprint": _as_felt(self.imprint, self.exact)}
        return say("attempts.hint", reaction=_as_felt(self.reaction, self.exact), **second)


class Sensing(Frozen):
    """A Sensing is a successful Sense, with the true penalties that it felt. It is void while the penalties differ."""

    who: Key
    penalties: tuple[int, int]
    exact: bool

    @property
    def hint(self) -> Hint:
        reaction, imprint = (felt(penalty, self.exact) for penalty in self.penalties)
        return Hint(reaction=reaction, imprint=imprint, exact=self.exact)
