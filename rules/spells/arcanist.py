"""An arcanist's figures and where they stand."""

from collections.abc import Container
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal
from rules.characters.stats import Bonus, Protection
from rules.gm.clock import TURNS_A_MINUTE
from rules.gm.house import Access
from rules.language import tr
from rules.spells.spell import MAX_FLUX, MAX_SPELLS, Flux, Level, Spell, shown_affinity
from rules.text import Name, Phrase, counted, match
from rules.wording import SOMEONE, Named

MAX_BONUS_SLOTS = 100
MEDITATION_MINUTES = 10
CRYSTAL_MINUTES = 1
MAX_TARGETS = 25

Target = Phrase | Named
"""A target: a character by key, or else the text that was typed."""


def rest_minutes(crystal: bool) -> int:
    return CRYSTAL_MINUTES if crystal else MEDITATION_MINUTES


class Concentration(Frozen):
    """A spell being gathered. It keeps its own copy, so a change to the codex cannot strand it."""

    spell: Spell
    gathered: Flux = 0
    unseen: bool = False
    modifier: int = 0
    targets: Annotated[tuple[Target, ...], Field(max_length=MAX_TARGETS)] = ()

    @property
    def named(self) -> tuple[Named, ...]:
        return tuple(aim for aim in self.targets if isinstance(aim, Named))

    def forgetting(self, keys: Container[str]) -> Self:
        """An erased target keeps its place, since the first is struck differently from the rest."""
        nobody = Named(key="", name=SOMEONE)
        aims = tuple(nobody if isinstance(aim, Named) and aim.key in keys else aim for aim in self.targets)
        return self.but(targets=aims)


class Talents(Frozen):
    """What an arcanist and a file of one have alike."""

    intelligence: Level = 10
    dexterity: Level = 10
    # None until given, so that a GURPS attribute can stand in: see Character.stat.
    force: Level | None = None
    constitution: Level | None = None
    perception: Level | None = None
    precision: Level | None = None
    charisma: Level | None = None
    affinities: Annotated[dict[Name, Level], Field(max_length=100)] = {}
    bonus_slots: Annotated[int, Field(ge=0, le=MAX_BONUS_SLOTS)] = 0


class Arcanist(Talents):
    reserve: Flux = 20
    max_reserve: Flux = 20
    beyond_maximum: Flux | None = Field(default=None, exclude_if=lambda flux: flux is None)
    """The Flux that a lower maximum cut off. It is None unless the maximum has changed on a partly spent Reserve.

    While it is set, which is until the next rest, a Reserve that only looks full is not filled to a higher maximum.
    """
    influx: Annotated[int, Field(ge=1, le=10_000)] = 5
    recovery: Flux = 2
    defence: Bonus = 0
    rmec: Bonus = 0
    rrad: Bonus = 0
    rint: Bonus = 0
    prepared: Annotated[tuple[Name, ...], Field(max_length=400)] = ()

    turn: int = 1
    mobilised: Annotated[int, Field(ge=0)] = 0
    concentration: Concentration | None = None
    ready_on: Annotated[dict[Name, int], Field(max_length=MAX_SPELLS)] = {}
    stable_on: int = 0
    dazed: bool = False

    @model_validator(mode="after")
    def _within_reserve(self) -> Self:
        if self.reserve > self.max_reserve:
            raise ValueError(
                tr(
                    "the Flux Reserve ({reserve}) is over its maximum ({max_reserve})",
                    reserve=self.reserve,
                    max_reserve=self.max_reserve,
                )
            )
        return self

    @property
    def slots(self) -> int:
        return max(4, 2 + self.intelligence // 5) + self.bonus_slots

    @property
    def protection(self) -> Protection:
        return Protection(defence=self.defence, rmec=self.rmec, rrad=self.rrad, rint=self.rint)

    @property
    def wits(self) -> int:
        """Intelligence as it is this turn."""
        return self.intelligence - self.dazed

    @property
    def influx_left(self) -> int:
        return max(0, self.influx - self.mobilised)

    @property
    def push_left(self) -> int:
        return max(0, min(self.influx, 2 * self.influx - self.mobilised))

    def is_heavy(self, spell: Spell) -> bool:
        return spell.cost > self.influx

    def would_overload(self, spell: Spell) -> bool:
        return self.is_heavy(spell) and self.turn < self.stable_on

    def casting_time(self, spell: Spell) -> int:
        """In turns, from the start of one and with no push."""
        return max(1, -(-spell.cost // self.influx))

    def cooling(self, spell: str) -> int:
        """Turns until a spell can be used again."""
        name = match(spell, self.ready_on)
        return self.ready_on[name] - self.turn if name else 0

    def with_flux(self, change: int) -> Self:
        return self.but(reserve=max(0, min(self.max_reserve, self.reserve + change)))

    def resized(self, max_reserve: int) -> Self:
        """Change the maximum. A full Reserve stays full, and one that was drawn on is never refilled."""
        if self.reserve == self.max_reserve and self.beyond_maximum is None:
            return self.but(max_reserve=max_reserve, reserve=max_reserve)
        # What was cut off comes back only if the Reserve stands at its maximum.
        cut_off = (self.beyond_maximum or 0) if self.reserve == self.max_reserve else 0
        left = min(MAX_FLUX, self.reserve + cut_off)
        beyond = max(0, left - max_reserve)
        return self.but(max_reserve=max_reserve, reserve=min(left, max_reserve), beyond_maximum=beyond)

    def fitted(self) -> Self:
        """With fewer slots, the spells prepared last drop out."""
        return self.but(prepared=self.prepared[: self.slots])

    def after(self, turns: int) -> Self:
        """At the start of a later turn."""
        turn = self.turn + turns
        cooling = {name: ready for name, ready in self.ready_on.items() if ready > turn}
        return self.but(turn=turn, mobilised=0, dazed=False, ready_on=cooling)

    def rested(self, crystal: bool) -> Self:
        return self.after(rest_minutes(crystal) * TURNS_A_MINUTE).with_flux(self.max_reserve).but(beyond_maximum=None)

    def renewed(self) -> Self:
        """As if they had never cast."""
        return self.but(
            reserve=self.max_reserve,
            beyond_maximum=None,
            mobilised=0,
            concentration=None,
            ready_on={},
            stable_on=0,
            dazed=False,
        )

    @property
    def swappable(self) -> tuple[str, ...]:
        """The prepared spells, but for one that is being gathered."""
        busy = self.concentration and match(self.concentration.spell.name, self.prepared)
        return tuple(name for name in self.prepared if name != busy)

    def may_use(self, spell: Spell, access: Access) -> bool:
        return spell.player_castable and spell.requirements.met_by(self.affinities, access)

    def require_access(self, spell: Spell, access: Access) -> None:
        if not spell.player_castable:
            raise Refusal(
                "{spell} is only inflicted by other spells.", "See what is open in `/spell list`.", spell=spell.name
            )
        if not spell.requirements.met_by(self.affinities, access):
            have = tr(" and ").join(
                f"{shown_affinity(name)} {self.affinities.get(name, 0)}" for name in (spell.school, spell.type)
            )
            raise Refusal(
                "{spell} needs {needs}; this character has {have}.",
                "Record affinities with `/character affinity`, or see what is open in `/spell list`.",
                spell=spell.name,
                needs=spell.requirements.text(access),
                have=have,
            )

    def preparing(self, spell: Spell, access: Access) -> Self:
        if match(spell.name, self.prepared):
            raise Refusal("{spell} is already prepared.", "Use it with `/cast`.", spell=spell.name)
        self.require_access(spell, access)
        if len(self.prepared) >= self.slots:
            raise Refusal(
                "All {slots} are full.",
                "Swap a spell out, or free one with `/spell unprepare`.",
                slots=counted(self.slots, "slot"),
            )
        return self.but(prepared=(*self.prepared, spell.name))

    def without(self, spell: str) -> Self:
        name = match(spell, self.prepared)
        return self.but(prepared=tuple(other for other in self.prepared if other != name))
