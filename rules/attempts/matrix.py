"""The Matrix: its reaction, its memory of a fluxon, the imprint, and sensing its resistance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from rules.base import Frozen
from rules.dice import MAX_MODIFIER, Check, Part, PartName, Reaction, named, word
from rules.flux.fluxon import Fluxon
from rules.gm.clock import DAY, Minutes, Streak
from rules.gm.house import HouseRules
from rules.notes import Note, say
from rules.text import Key
from rules.wording import Said, phrase

RUNS_WILD = 3


class LastAttempt(Frozen):
    at: Minutes
    serial: int
    """Orders attempts that finish while the clock stands still."""
    failed: bool
    secret: bool = True
    """Only GMs know whether it failed, as it ended with a secret roll."""


class Mood(Frozen):
    """How the Matrix regards one fluxon. All of it is secret, but for what `bounds` reads."""

    refusals: Streak = Streak()
    seen: Streak = Streak()
    """Refusals as the player saw them, who cannot tell which were only a ward's doing."""
    biased_until: Minutes | None = None
    doubted_until: Minutes | None = None
    """When the bias would end had the last refusal that the player saw brought one. None if that was not recorded."""
    last: LastAttempt | None = None

    @property
    def feels_time(self) -> bool:
        return bool(self.refusals.count or self.seen.count) or self.biased_until is not None

    def by(self, now: int) -> Self:
        until = self.biased_until if self.biased_until is not None and now < self.biased_until else None
        return self.but(refusals=self.refusals.by(now), seen=self.seen.by(now), biased_until=until)

    def doubt_ends(self, house: HouseRules) -> int:
        """Where it was not recorded, any attempt may have held a refusal."""
        if self.doubted_until is not None:
            return self.doubted_until
        times = []
        if self.last:
            times.append(self.last.at)
        if self.seen.count:
            times.append(self.seen.at)
        return max(times) + house.bias_days * DAY if times else 0

    def doubting(self, refused: bool, now: int, house: HouseRules) -> Self:
        new_bias_ends = now + house.bias_days * DAY if refused else 0
        return self.but(doubted_until=max(self.doubt_ends(house), new_bias_ends))

    def bounds(self, now: int, house: HouseRules) -> tuple["Mood", "Mood"]:
        """The kindest and the harshest that it can be, for all that the player knows."""
        last, until = self.last, self.doubt_ends(house)
        kind, harsh = (last.but(failed=failed) if last and last.secret else last for failed in (False, True))
        return Mood(last=kind), Mood(refusals=self.seen, biased_until=until if now < until else None, last=harsh)

    def soured(self, unwarded: int, now: int, house: HouseRules) -> Self:
        if Reaction.of(unwarded) > Reaction.BAD or not house.bias_days:
            return self
        return self.but(biased_until=now + house.bias_days * DAY)

    def answered(self, total: int, unwarded: int, needed: int, now: int) -> Self:
        if total >= needed:
            return self.but(refusals=Streak(), seen=Streak())
        refusals = self.refusals if unwarded >= needed else self.refusals.longer(now)
        return self.but(refusals=refusals, seen=self.seen.longer(now))


def average(figures: Iterable[int]) -> int:
    listed = list(figures)
    return sum(listed) // len(listed)


def latest(moods: Iterable[Mood]) -> LastAttempt | None:
    return max((mood.last for mood in moods if mood.last), key=lambda last: last.serial, default=None)


def suggested_modifier(since: int) -> int:
    """For a reaction, from the game time since the last attempt."""
    if since < 7 * DAY:
        return -2
    return 1 if since >= 30 * DAY else 0


@dataclass(frozen=True)
class Circle:
    """Those in contact, as the Matrix meets them. A lone fluxon is a circle of one."""

    fluxons: Sequence[Fluxon]
    moods: Sequence[Mood]

    @property
    def affinity(self) -> int:
        return average(fluxon.affinity for fluxon in self.fluxons)

    def since(self, now: int) -> int | None:
        """Game time since the last attempt of any of them."""
        last = latest(self.moods)
        return now - last.at if last else None

    def reaction_parts(
        self, points: int, modifier: int, contests: int | None, house: HouseRules, source: PartName
    ) -> tuple[Part, ...]:
        """Every modifier but the ward. `contests` counts earlier contest reactions, and is None outside a contest."""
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
        mastery = average(fluxon.mastery or 0 for fluxon in self.fluxons)
        debt = average(fluxon.debt for fluxon in self.fluxons)
        name = word("mastery") if len(self.fluxons) == 1 else word("average_mastery")
        return (name, mastery), *named(*modifiers, (word("debt"), debt))


class Outcome(StrEnum):
    """What the GM has to narrate."""

    AS_ASKED = "as_asked"
    FLAWED = "flawed"
    OTHER = "other"
    DISASTER = "disaster"
    INTERRUPTED = "interrupted"
    WILD = "wild"
    LET_GO = "let_go"

    @classmethod
    def of(cls, roll: Check) -> "Outcome":
        if roll.success:
            return cls.AS_ASKED
        if roll.critical:
            return cls.DISASTER
        return cls.FLAWED if roll.margin >= -2 else cls.OTHER

    @property
    def rolled(self) -> bool:
        return self not in (Outcome.INTERRUPTED, Outcome.WILD, Outcome.LET_GO)

    @property
    def text(self) -> str:
        return say("attempts.imprint", outcome=self).text


def sense_parts(fluxon: Fluxon, iq: int, rating: int, points: int) -> tuple[Part, ...]:
    return fluxon.awareness_part(iq), *named((word("rating"), rating)), *fluxon.bonuses(points)


def felt(modifier: int, exactly: bool) -> int:
    """The mildest that a sensed modifier can be: half of it, rounded up to a multiple of 5, and 0 for a few at most."""
    if exactly:
        return modifier
    return 0 if modifier > -5 else modifier // 10 * 5


def _as_felt(figure: int, exactly: bool) -> Said:
    if exactly:
        return phrase("attempts.exactly", figure=figure or None, nothing=not figure)
    return phrase("attempts.at_least", figure=-figure) if figure else phrase("attempts.a_few")


def workings_felt(roll: Check, kinds: Sequence[str]) -> Said:
    """A draft of the GM's answer. Failure feels the same as there being nothing, and nobody is ever named."""
    if not (roll.success and kinds):
        return phrase("attempts.nothing_felt")
    if roll.critical:
        return phrase("attempts.workings_known", workings=list(dict.fromkeys(kinds)))
    return phrase("attempts.workings_felt", several=len(kinds) > 1)


class Hint(Frozen):
    """What one member sensed. The figures in it have already been blurred, so their player may see it."""

    reaction: int
    imprint: int
    exact: bool

    def bounds(self, figure: int) -> tuple[int, int]:
        """The mildest and the harshest modifier that would have felt like one of its figures."""
        if self.exact:
            return figure, figure
        return (min(-5, 2 * figure + 9), 2 * figure) if figure else (MAX_MODIFIER, -4)

    def note(self, warding: bool) -> Note:
        second = {"ward_roll" if warding else "imprint": _as_felt(self.imprint, self.exact)}
        return say("attempts.hint", reaction=_as_felt(self.reaction, self.exact), **second)


class Sensing(Frozen):
    """A successful Sense, with the true penalties that it felt. It is void while they differ."""

    who: Key
    penalties: tuple[int, int]
    exact: bool

    @property
    def hint(self) -> Hint:
        reaction, imprint = (felt(penalty, self.exact) for penalty in self.penalties)
        return Hint(reaction=reaction, imprint=imprint, exact=self.exact)
