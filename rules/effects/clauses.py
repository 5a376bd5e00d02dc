"""This module defines effects as data. Each kind has a pattern that reads it and a template that writes it back."""

from collections.abc import Iterable, Sequence
from operator import not_
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.effects.amounts import AMOUNT, DISTANCE, ROLLED_ATTRIBUTES, SKILL, Against, Amount, Distance, Figure
from rules.figures.skills import skill_figure
from rules.figures.stats import STATS, Stat
from rules.language import tr
from rules.text import Name, SkillName
from rules.wording import drawn

MAX_CLAUSES = 10
MAX_STACKS = 100
MAX_RECHARGE = 100
MAX_METRES = 10_000

Side = Literal["party", "enemy", "neutral"]

_AMOUNT = f"(?P<amount>{AMOUNT})"
_DAMAGE = rf"{_AMOUNT}(?: ?(?P<against>(?<= )(?!per turn(?: once)?$).+?|\(.+?))?"
_METRES = "(?P<metres>[0-9]+)(?: ?m)?"

Metres = Annotated[int, Field(ge=1, le=MAX_METRES)]


class _Effect(Frozen):
    """Every kind of effect is built on this.

    `READ` is the pattern that reads it from a line, `WRITE` is the template that writes it back, and `EXAMPLE` is shown
    to someone who mistypes it.
    """

    READ: ClassVar[str]
    WRITE: ClassVar[str]
    EXAMPLE: ClassVar[str]

    @property
    def hostile(self) -> bool:
        """Return whether it is bad for whoever it falls on."""
        return False

    @property
    def lasts(self) -> bool:
        """Return whether it is laid as a part of a condition, and does not happen at once."""
        return False

    @property
    def figures(self) -> dict[str, Any]:
        """Return the fields that are set, by name, for a template to draw."""
        return {name: value for name, value in self if name != "do" and value}

    def __str__(self) -> str:
        # A number is given as text, since a template would write 2000 as 2,000 and no line could read that.
        return drawn(self.WRITE, {name: str(value) for name, value in self.figures.items()})


class _Hostile(_Effect):
    @property
    def hostile(self) -> bool:
        return True


class _Lasting(_Effect):
    @property
    def lasts(self) -> bool:
        return True


class Edge(_Lasting):
    """An Edge changes the strike that it is in, unless its clause says that it is for later strikes."""


class Hurt(_Hostile):
    """This deals damage, either at once or as each of its bearer's turns starts."""

    READ = rf"hurt {_DAMAGE}(?:(?P<per_turn> per turn)(?P<once> once)?)?"
    EXAMPLE = "hurt 2d6 RRAD, hurt 3d cr or hurt 1d4 per turn"
    WRITE = "hurt {amount}[ {against}][ per turn{per_turn:?}][ once{once:?}]"
    do: Literal["hurt"] = "hurt"
    amount: Amount
    against: Against = ""
    per_turn: bool = False
    once: bool = Field(default=False, exclude_if=not_)
    """Its first roll is kept for every later turn."""

    @property
    def lasts(self) -> bool:
        return self.per_turn


class Heal(_Effect):
    """This gives back HP."""

    READ, WRITE, EXAMPLE = f"heal {_AMOUNT}", "heal {amount}", "heal 1d6"
    do: Literal["heal"] = "heal"
    amount: Amount


class Refill(_Effect):
    """This adds Flux to an arcanist's Reserve."""

    READ, WRITE, EXAMPLE = f"flux {_AMOUNT}", "flux {amount}", "flux 2d4"
    do: Literal["flux"] = "flux"
    amount: Amount


class Fatigue(_Hostile):
    """This takes FP."""

    READ, WRITE, EXAMPLE = f"fatigue {_AMOUNT}", "fatigue {amount}", "fatigue 2"
    do: Literal["fatigue"] = "fatigue"
    amount: Amount


class Drain(_Effect):
    """This heals whoever made the strike by a percentage of the HP that it took."""

    READ, WRITE, EXAMPLE = "drain (?P<percent>[0-9]+) ?%", "drain {percent}%", "drain 50%"
    do: Literal["drain"] = "drain"
    percent: Annotated[int, Field(ge=1, le=500)]


class Shield(_Lasting):
    """This absorbs damage until its amount is used up."""

    READ, WRITE, EXAMPLE = f"shield {_AMOUNT}", "shield {amount}", "shield 4"
    do: Literal["shield"] = "shield"
    amount: Amount


class Bonus(_Lasting):
    """This is a modifier, up or down, on a figure, a stat, an attribute or a skill."""

    READ = f"(?P<sign>[+-]) ?{_AMOUNT} (?P<to>{SKILL}(?= )|.+)(?: (?P<skill>.+))?"
    WRITE, EXAMPLE = "{sign}{amount} {to}[ {skill}]", "+2 attack or -1 rolls"
    do: Literal["bonus"] = "bonus"
    sign: Literal["+", "-"] = "+"
    amount: Amount
    to: Figure
    skill: SkillName | None = Field(default=None, exclude_if=not_)
    """This names the skill, if it is on one."""

    @model_validator(mode="after")
    def _names_its_skill(self) -> Self:
        if (self.to == SKILL) != bool(self.skill):
            raise ValueError(tr("a modifier on a skill names it, as in +4 skill Stealth"))
        return self

    @property
    def figure(self) -> str:
        """Return what it is on, in the form that sums ask for."""
        return skill_figure(self.skill) if self.skill else self.to

    @classmethod
    def of(cls, value: int, to: str) -> Self:
        """Make a fixed modifier from a signed number."""
        sign = "-" if value < 0 else "+"
        return cls(sign=sign, amount=str(abs(value)), to=to)

    @property
    def hostile(self) -> bool:
        return self.sign == "-"

    @property
    def value(self) -> int | None:
        """Return the modifier as a signed number, or None while its amount is still dice."""
        if not self.amount.isdecimal():
            return None
        return int(self.sign + self.amount)


class Control(_Hostile, _Lasting):
    """This keeps its bearer from attacking and casting."""

    READ = WRITE = EXAMPLE = "control"
    do: Literal["control"] = "control"


class Silence(_Hostile, _Lasting):
    """This keeps its bearer from casting any spell that costs Flux."""

    READ = WRITE = EXAMPLE = "silence"
    do: Literal["silence"] = "silence"


class Advantage(_Lasting):
    """This makes its bearer roll each 1d20 attack and check twice, and keep the better."""

    READ = WRITE = EXAMPLE = "advantage"
    do: Literal["advantage"] = "advantage"


class Disadvantage(_Hostile, _Lasting):
    """This makes its bearer roll each 1d20 attack and check twice, and keep the worse."""

    READ = WRITE = EXAMPLE = "disadvantage"
    do: Literal["disadvantage"] = "disadvantage"


class Root(_Hostile, _Lasting):
    """This keeps its bearer from moving and from retreating."""

    READ = WRITE = EXAMPLE = "root"
    do: Literal["root"] = "root"


class Charm(_Hostile, _Lasting):
    """This puts its bearer on the side of whoever laid it."""

    READ = WRITE = EXAMPLE = "charm"
    do: Literal["charm"] = "charm"
    side: Side | None = Field(default=None, exclude_if=not_)
    """This is filled in as it is laid, and is no part of a line."""

    @property
    def figures(self) -> dict[str, Any]:
        return {}


class Recharge(_Effect):
    """After an attack, this keeps its weapon from being used for that many of its bearer's turns."""

    READ, WRITE, EXAMPLE = "recharge (?P<turns>[0-9]+)", "recharge {turns}", "recharge 2"
    do: Literal["recharge"] = "recharge"
    turns: Annotated[int, Field(ge=1, le=MAX_RECHARGE)]


class Mark(_Hostile, _Lasting):
    """This lays a condition that is only a name."""

    READ, WRITE, EXAMPLE = "mark (?P<name>.+)", "mark {name}", "mark Prone"
    do: Literal["mark"] = "mark"
    name: Name


class Inflict(_Hostile):
    """This lays the lasting effects of another spell in the codex, with `count` stacks."""

    READ, EXAMPLE = "inflict (?:(?P<count>[0-9]+) )?(?P<spell>.+)", "inflict Burn or inflict 4 Frostbite"
    WRITE = "inflict [{count} ]{spell}"
    do: Literal["inflict"] = "inflict"
    spell: Name
    count: Annotated[int, Field(ge=1, le=MAX_STACKS)] | None = None


class Stacks(_Hostile, _Lasting):
    """This lets a condition stack up, and deals damage when it reaches `at` stacks."""

    READ, EXAMPLE = f"stacks (?P<at>[0-9]+) hurt {_DAMAGE}", "stacks 5 hurt 2d20+8 RRAD"
    WRITE = "stacks {at} hurt {amount}[ {against}]"
    do: Literal["stacks"] = "stacks"
    at: Annotated[int, Field(ge=1, le=MAX_STACKS)]
    amount: Amount
    against: Against = ""


class Dispel(_Effect):
    """This lifts the newest condition that a spell laid, or all of them."""

    READ, WRITE, EXAMPLE = "dispel(?P<all> all)?", "dispel[ all{all:?}]", "dispel or dispel all"
    do: Literal["dispel"] = "dispel"
    all: bool = False


class Ignore(Edge):
    """This lets a strike pass through some or all of its target's resistance or DR."""

    READ, EXAMPLE = f"ignore(?:(?P<all> all)| {_AMOUNT})", "ignore 10 or ignore all"
    WRITE = "ignore [{amount}][all{all:?}]"
    do: Literal["ignore"] = "ignore"
    amount: Amount | None = None
    all: bool = False


class Critical(Edge):
    """This doubles a strike's damage."""

    READ, WRITE, EXAMPLE = "critical(?: (?P<natural>[0-9]+))?", "critical[ {natural}]", "critical or critical 19"
    do: Literal["critical"] = "critical"
    natural: Annotated[int, Field(ge=2, le=20)] | None = None
    """This is the lowest natural roll that doubles the damage. With None, every hit is doubled."""


class Sure(Edge):
    """This makes a strike hit whatever is rolled, and allows no defence."""

    READ = WRITE = EXAMPLE = "sure"
    do: Literal["sure"] = "sure"


class Targets(_Effect):
    """This limits how many targets a strike reaches."""

    READ, WRITE, EXAMPLE = f"targets {_AMOUNT}", "targets {amount}", "targets 2 or targets 1d3+1"
    do: Literal["targets"] = "targets"
    amount: Amount


class Half(_Effect):
    """This halves a strike's damage for each target who makes the save in its clause."""

    READ, WRITE, EXAMPLE = "half", "half", "half save Dexterity 18"
    do: Literal["half"] = "half"


class Spatial(_Effect):
    """A Spatial effect is applied only on a map."""


class Range(Spatial):
    """This limits how far away a strike's target or cell may be."""

    READ, WRITE, EXAMPLE = f"range {_METRES}", "range {metres}", "range 15"
    do: Literal["range"] = "range"
    metres: Metres


class Indirect(Spatial):
    """This lets a strike reach a target to which there is no clear line."""

    READ = WRITE = EXAMPLE = "indirect"
    do: Literal["indirect"] = "indirect"


class Area(Spatial):
    """An Area finds a strike's targets by where they stand."""

    metres: Metres
    foes: bool = Field(default=False, exclude_if=not_)
    """It takes only the foes of the strike's maker."""


class Burst(Area):
    """This takes everyone near the target or the cell or, in a `self` clause, everyone else near the maker."""

    READ, WRITE = f"burst {_METRES}(?P<foes> foes)?", "burst {metres}[ foes{foes:?}]"
    EXAMPLE = "burst 3 or self burst 4 foes"
    do: Literal["burst"] = "burst"


class Cone(Area):
    """This takes everyone near the maker who is within 30 degrees of the aim."""

    READ, WRITE, EXAMPLE = f"cone {_METRES}(?P<foes> foes)?", "cone {metres}[ foes{foes:?}]", "cone 8 or cone 8 foes"
    do: Literal["cone"] = "cone"


class Line(Area):
    """This takes everyone on the line from the maker through the aim."""

    READ, WRITE, EXAMPLE = f"line {_METRES}(?P<foes> foes)?", "line {metres}[ foes{foes:?}]", "line 25 or line 25 foes"
    do: Literal["line"] = "line"


class Push(Spatial, _Hostile):
    """This moves its target straight away from the maker, or from a burst's centre."""

    READ, WRITE, EXAMPLE = f"push {_AMOUNT}(?: ?m)?", "push {amount}", "push 3"
    do: Literal["push"] = "push"
    amount: Amount


class Travel(Spatial):
    """A Travel effect takes the strike's maker somewhere, whoever its targets are."""

    amount: Distance


class Move(Travel):
    """This gives the maker more metres to walk in this turn."""

    READ, WRITE, EXAMPLE = f"move (?P<amount>{DISTANCE})(?: ?m)?", "move {amount}", "move 10 or move 1d8+speed"
    do: Literal["move"] = "move"


class Teleport(Travel):
    """This takes the maker to a free cell that they can see."""

    READ, WRITE = f"teleport (?P<amount>{DISTANCE})(?: ?m)?", "teleport {amount}"
    EXAMPLE = "teleport 10 or teleport 1d4+speed"
    do: Literal["teleport"] = "teleport"


class Pace(Spatial, _Lasting):
    """This multiplies its bearer's speed."""

    READ, WRITE, EXAMPLE = "speed (?P<percent>[0-9]+) ?%", "speed {percent}%", "speed 50% or speed 200%"
    do: Literal["speed"] = "speed"
    percent: Annotated[int, Field(ge=1, le=1000)]

    @property
    def hostile(self) -> bool:
        return self.percent < 100


Effect = (
    (Hurt | Heal | Refill | Fatigue | Drain | Shield | Bonus | Control | Silence | Mark | Inflict | Stacks | Dispel)
    | (Ignore | Critical | Sure | Targets | Half | Advantage | Disadvantage | Root | Charm | Recharge)
    | (Range | Indirect | Burst | Cone | Line | Push | Move | Teleport | Pace)
)
AnyEffect = Annotated[Effect, Field(discriminator="do")]


class Save(Frozen):
    """A Save is a check of a stat against a difficulty, or a success roll of a GURPS attribute with a modifier."""

    of: str
    number: Annotated[int, Field(ge=-999, le=999)] = 0
    """This is the difficulty for a stat, and the modifier for an attribute."""

    @model_validator(mode="after")
    def _can_be_rolled(self) -> Self:
        if self.of not in (*STATS, *ROLLED_ATTRIBUTES) or (self.stat and self.number < 0):
            raise ValueError(tr("a save is a stat and a difficulty, as in save Constitution 20, or is like save HT-2"))
        return self

    @property
    def stat(self) -> Stat | None:
        """Return the stat that is checked, or None if the save is of a GURPS attribute."""
        return next((stat for stat in STATS if stat == self.of), None)

    def __str__(self) -> str:
        if self.stat:
            return f"{self.of.title()} {self.number}"
        if self.number:
            return f"{self.of}{self.number:+}"
        return self.of


class Clause(Frozen):
    """A Clause is one effect in a line, with whom it falls on, how long it lasts and what chance or save avoids it."""

    what: AnyEffect
    chance: Annotated[int, Field(ge=1, le=100)] | None = None
    on: Literal["", "self", "first", "allies"] = ""
    """This says whom it falls on: the maker, the first target, the maker's whole side, or else each target."""
    next: bool = False
    """This is true if it lasts until its bearer's next attack roll."""
    weapon: bool = Field(default=False, exclude_if=not_)
    """With `next`, it counts only for an attack with a weapon, and no other attack uses it up."""
    turns: Amount | None = None
    save: Save | None = None

    @model_validator(mode="after")
    def _every_word_counts(self) -> Self:
        what = self.what
        if (self.next or self.turns) and not what.lasts:
            raise ValueError(tr("{do} happens at once, so it takes neither for nor next", do=what.do))
        changes_a_figure = isinstance(what, Bonus) and what.to in ("attack", "damage")
        if self.weapon and not (changes_a_figure or isinstance(what, Edge | Advantage | Disadvantage)):
            raise ValueError(
                tr(
                    "next weapon is only for a modifier to attack or damage, "
                    "advantage, disadvantage, ignore, critical or sure"
                )
            )
        if self.on == "allies" and (what.hostile or not what.lasts):
            raise ValueError(tr("allies is only for a benefit that lasts, as in allies advantage next"))
        if isinstance(what, Push) and self.on == "self":
            raise ValueError(tr("push is for a target. To go somewhere oneself, write move or teleport"))
        if isinstance(what, Half) and not self.save:
            raise ValueError(tr("half needs a save, as in {example}", example=what.EXAMPLE))
        is_own = self.on == "self" and isinstance(what, Burst | Travel)
        if self.on == "self" and isinstance(what, Cone | Line | Range):
            raise ValueError(tr("{do} always starts at the caster, so leave self out", do=what.do))
        is_whole = isinstance(what, Targets | Recharge | Range | Indirect | Area | Travel) or self.is_edge
        if is_whole and (self.chance or self.save or (self.on and not is_own)):
            raise ValueError(tr("{do} is about the whole strike, so it takes no chance, save or first", do=what.do))
        return self

    @property
    def is_edge(self) -> bool:
        """Return whether it changes the strike that it is in, and is laid on nobody."""
        return isinstance(self.what, Edge) and not (self.next or self.turns or not self.is_on_targets)

    @property
    def is_on_targets(self) -> bool:
        """Return whether it falls on the strike's targets, rather than on its maker or their side."""
        return self.on in ("", "first") and not isinstance(self.what, Travel)

    @property
    def until(self) -> Literal["", "attack", "weapon"]:
        """Return which of its bearer's attacks ends it, or a blank if none does."""
        if not self.next:
            return ""
        return "weapon" if self.weapon else "attack"

    @property
    def is_plain(self) -> bool:
        """Return whether it has no chance, save or duration, and is for neither the first target nor allies."""
        return not (self.chance or self.on in ("first", "allies") or self.next or self.turns or self.save)

    def __str__(self) -> str:
        words = []
        if self.chance:
            words.append(f"{self.chance}%")
        if self.on:
            words.append(self.on)
        words.append(str(self.what))
        if self.next:
            words.append("next weapon" if self.weapon else "next")
        if self.turns:
            words.append(f"for {self.turns}")
        if self.save:
            words.append(f"save {self.save}")
        return " ".join(words)


Effects = Annotated[tuple[Clause, ...], Field(max_length=MAX_CLAUSES, fail_fast=True)]


ONE_TARGET = Clause(what=Targets(amount="1"))


def without_aiming(effects: Iterable[Clause]) -> list[Clause]:
    """Return the clauses that do something to someone, which a limit on targets, a range and an area do not."""
    return [one for one in effects if not isinstance(one.what, Targets | Range | Indirect | Area)]


def as_played(effects: tuple[Clause, ...], *, on_map: bool) -> tuple[Clause, ...]:
    """Return the clauses that the bot applies, which leaves out those that need a map if there is none."""
    return effects if on_map else tuple(one for one in effects if not isinstance(one.what, Spatial))


def movement_in(effects: Iterable[Clause]) -> list[Clause]:
    """Return the clauses that move someone or change how fast they go. With no map, they are the GM's to apply."""
    return [one for one in effects if isinstance(one.what, Push | Travel | Pace)]


def singles_out_a_foe(effects: Sequence[Clause]) -> bool:
    """Return whether a line takes a target only to say whom its `allies ... next` clauses count against."""
    if not any(one.on == "allies" and one.next for one in effects):
        return False
    on_targets = [one for one in effects if one.is_on_targets]
    return bool(on_targets) and not without_aiming(on_targets)


def dispels_others(effects: Iterable[Clause]) -> bool:
    """Return whether any of the clauses is a dispel on a target. That is help to a player, and an attack on an NPC."""
    return any(isinstance(one.what, Dispel) and one.is_on_targets for one in effects)


def is_hostile(effects: Sequence[Clause], *, on_npc: bool = False) -> bool:
    """Return whether any of the clauses is bad for a target. A dispel is, if it falls on an NPC."""
    harms = any(one.what.hostile and one.is_on_targets for one in effects)
    return harms or (on_npc and dispels_others(effects))


Left = Literal[
    "movement", "terrain", "summoning", "information", "illusion", "senses", "objects", "mind", "conditions", "figures",
    "activated", "allies", "armour", "attack_kind", "barrier", "blocking", "bystanders", "carrying", "chain",
    "chosen_stat", "costs", "cover", "devices", "dice", "dodging", "ending", "guarding", "immunity", "knockdown",
    "off_hand", "pools", "recovery", "reloading", "renewing", "rerolls", "resistance", "stealth", "strikes",
    "same_attack", "surprise", "targets", "tasks", "zone", "free_moves", "jumping", "obstacles", "run_up", "prices",
]  # fmt: skip
LeftToGm = Annotated[tuple[Left, ...], Field(max_length=10)] | None
"""This lists what a description promises beyond its data. It is None where nobody has compared the two."""
