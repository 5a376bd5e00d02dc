"""This module holds an arcanist's figures, their prepared spells and the state of their casting."""

from collections.abc import Container
from operator import not_
from typing import Annotated, Self

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal
from rules.clock import TURNS_A_MINUTE
from rules.dice import TwoDice
from rules.figures.stats import Bonus, Protection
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
"""A Target is a character, named by key, or else the text that was typed."""


def rest_minutes(crystal: bool) -> int:
    """Return how many minutes it takes to refill the Reserve, with a Flux Crystal or by meditation."""
    if crystal:
        return CRYSTAL_MINUTES
    return MEDITATION_MINUTES


class Concentration(Frozen):
    """A Concentration is a spell that is being gathered.

    It keeps its own copy of the spell, so that a change to the codex cannot strand it.
    """

    spell: Spell
    gathered: Flux = 0
    unseen: bool = False
    modifier: int = 0
    dice: TwoDice | None = Field(default=None, exclude_if=not_)
    using: Phrase = Field(default="", exclude_if=not_)
    """This names the weapon that was chosen for a spell that adds to one."""
    targets: Annotated[tuple[Target, ...], Field(max_length=MAX_TARGETS)] = ()

    @property
    def named(self) -> tuple[Named, ...]:
        """Return the targets that are characters, and not typed text."""
        return tuple(aim for aim in self.targets if isinstance(aim, Named))

    def forgetting(self, keys: Container[str]) -> Self:
        """Return a copy in which the targets with those keys are nobody in particular.

        An erased target keeps its place, since the first target is struck differently from the rest.
        """
        targets = list(self.targets)
        for place, target in enumerate(targets):
            if isinstance(target, Named) and target.key in keys:
                targets[place] = Named(key="", name=SOMEONE)
        return self.but(targets=tuple(targets))


class Talents(Frozen):
    """Talents are the figures that a stored arcanist and a file that describes one have in common."""

    intelligence: Level = 10
    dexterity: Level = 10
    # These are None until they are given, so that a GURPS attribute can stand in: see Character.stat.
    force: Level | None = None
    constitution: Level | None = None
    perception: Level | None = None
    precision: Level | None = None
    charisma: Level | None = None
    speed: Level | None = Field(default=None, exclude_if=lambda metres: metres is None)
    """This is how many metres they walk in a turn. It is None until it is given, and 0 for what cannot move."""
    affinities: Annotated[dict[Name, Level], Field(max_length=100)] = {}
    bonus_slots: Annotated[int, Field(ge=0, le=MAX_BONUS_SLOTS)] = 0


class Arcanist(Talents):
    """An Arcanist is the part of a character that casts spells from a Flux Reserve."""

    reserve: Flux = 20
    max_reserve: Flux = 20
    beyond_maximum: Flux | None = Field(default=None, exclude_if=lambda flux: flux is None)
    """This is the Flux that a lower maximum cut off.

    It is None unless the maximum has changed on a partly spent Reserve. While it is set, which is until the next rest,
    a Reserve that only looks full is not filled to a higher maximum.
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
    """This is the Flux that they have put into spells in this turn."""
    concentration: Concentration | None = None
    ready_on: Annotated[dict[Name, int], Field(max_length=MAX_SPELLS)] = {}
    """This gives, for each spell on cooldown, the turn on which it can be cast again."""
    stable_on: int = 0
    """Starting a heavy spell before this turn overloads them."""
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
        """Return how many spells they can have prepared."""
        return max(4, 2 + self.intelligence // 5) + self.bonus_slots

    @property
    def protection(self) -> Protection:
        return Protection(defence=self.defence, rmec=self.rmec, rrad=self.rrad, rint=self.rint)

    @property
    def wits(self) -> int:
        """Return their Intelligence as it is in this turn, which is one lower while they are dazed."""
        return self.intelligence - self.dazed

    @property
    def influx_left(self) -> int:
        """Return how much more Flux they can mobilise in this turn without a push."""
        return max(0, self.influx - self.mobilised)

    @property
    def push_left(self) -> int:
        """Return the largest push that they can still make. A turn takes at most twice their Influx."""
        return max(0, min(self.influx, 2 * self.influx - self.mobilised))

    def is_heavy(self, spell: Spell) -> bool:
        """Return whether the spell costs more than one turn's Influx."""
        return spell.cost > self.influx

    def would_overload(self, spell: Spell) -> bool:
        """Return whether the spell is heavy, and they have not yet stabilised after their last heavy spell."""
        return self.is_heavy(spell) and self.turn < self.stable_on

    def with_slot_for_npc(self, in_use: int) -> Self:
        """Return this with one more slot if all are full.

        Slots are a player's choice, and an NPC has what it is given.
        """
        if in_use < self.slots or self.bonus_slots >= MAX_BONUS_SLOTS:
            return self
        return self.but(bonus_slots=self.bonus_slots + 1)

    def is_gathering(self, spell: Spell) -> bool:
        """Return whether this is the spell that they are concentrating on."""
        return self.concentration is not None and self.concentration.spell.key == spell.key

    def casting_time(self, spell: Spell) -> int:
        """Return how many turns the spell takes to gather, from the start of a turn and with no push."""
        return max(1, -(-spell.cost // self.influx))

    def cooling(self, spell: str) -> int:
        """Return how many turns are left until a spell can be used again, which is 0 if it is ready."""
        if name := match(spell, self.ready_on):
            return self.ready_on[name] - self.turn
        return 0

    def with_flux(self, change: int) -> Self:
        """Return a copy whose Reserve has changed by that much, kept between 0 and its maximum."""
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
        """Return a copy with no more prepared spells than slots. The spells that were prepared last drop out."""
        return self.but(prepared=self.prepared[: self.slots])

    def after(self, turns: int) -> Self:
        """Return the arcanist as they are at the start of the turn that comes that many turns later."""
        turn = self.turn + turns
        cooling = {name: ready for name, ready in self.ready_on.items() if ready > turn}
        return self.but(turn=turn, mobilised=0, dazed=False, ready_on=cooling)

    def rested(self, crystal: bool) -> Self:
        """Return the arcanist after a rest, with its turns passed and their Reserve full."""
        later = self.after(rest_minutes(crystal) * TURNS_A_MINUTE)
        return later.with_flux(self.max_reserve).but(beyond_maximum=None)

    def renewed(self) -> Self:
        """Return the arcanist as they would be if they had never cast a spell."""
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
        """Return the names of the prepared spells, except for one that is being gathered."""
        if self.concentration is None:
            return self.prepared
        gathering = match(self.concentration.spell.name, self.prepared)
        return tuple(name for name in self.prepared if name != gathering)

    def may_use(self, spell: Spell, access: Access) -> bool:
        """Return whether the spell is one that can be cast, and their affinities meet its requirements."""
        return spell.player_castable and spell.requirements.met_by(self.affinities, access)

    def require_access(self, spell: Spell, access: Access) -> None:
        """Refuse a spell that only other spells inflict, or whose requirements their affinities do not meet."""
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
        """Return a copy with the spell prepared.

        Refuse if it is already prepared, if they may not use it, or if no slot is free.
        """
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
        """Return a copy in which the spell of that name is not prepared."""
        name = match(spell, self.prepared)
        return self.but(prepared=tuple(other for other in self.prepared if other != name))
