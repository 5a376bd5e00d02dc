"""Effects as data. Each kind has the pattern that reads it, and the template that writes it back."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from rules.base import Frozen
from rules.characters.stats import STATS, Stat
from rules.effects.amounts import AMOUNT, ROLLED_ATTRIBUTES, Against, Amount, Figure
from rules.language import tr
from rules.text import Name
from rules.wording import drawn

MAX_CLAUSES = 10
MAX_STACKS = 100

_AMOUNT = f"(?P<amount>{AMOUNT})"
_DAMAGE = rf"{_AMOUNT}(?: ?(?P<against>(?<= )(?!per turn$).+?|\(.+?))?"


class _Effect(Frozen):
    READ: ClassVar[str]
    WRITE: ClassVar[str]
    EXAMPLE: ClassVar[str]

    @property
    def hostile(self) -> bool:
        return False

    @property
    def lasts(self) -> bool:
        """It is laid as a part of a condition."""
        return False

    @property
    def figures(self) -> dict[str, Any]:
        return {name: value for name, value in self if name != "do" and value}

    def __str__(self) -> str:
        return drawn(self.WRITE, self.figures)


class _Hostile(_Effect):
    @property
    def hostile(self) -> bool:
        return True


class _Lasting(_Effect):
    @property
    def lasts(self) -> bool:
        return True


class Edge(_Lasting):
    """It changes this strike, unless its clause says that it is for later ones."""


class Hurt(_Hostile):
    READ, EXAMPLE = rf"hurt {_DAMAGE}(?P<per_turn> per turn)?", "hurt 2d6 RRAD, hurt 3d cr or hurt 1d4 per turn"
    WRITE = "hurt {amount}[ {against}][ per turn{per_turn:?}]"
    do: Literal["hurt"] = "hurt"
    amount: Amount
    against: Against = ""
    per_turn: bool = False

    @property
    def lasts(self) -> bool:
        return self.per_turn


class Heal(_Effect):
    READ, WRITE, EXAMPLE = f"heal {_AMOUNT}", "heal {amount}", "heal 1d6"
    do: Literal["heal"] = "heal"
    amount: Amount


class Refill(_Effect):
    READ, WRITE, EXAMPLE = f"flux {_AMOUNT}", "flux {amount}", "flux 2d4"
    do: Literal["flux"] = "flux"
    amount: Amount


class Fatigue(_Hostile):
    READ, WRITE, EXAMPLE = f"fatigue {_AMOUNT}", "fatigue {amount}", "fatigue 2"
    do: Literal["fatigue"] = "fatigue"
    amount: Amount


class Drain(_Effect):
    READ, WRITE, EXAMPLE = "drain (?P<percent>[0-9]+) ?%", "drain {percent}%", "drain 50%"
    do: Literal["drain"] = "drain"
    percent: Annotated[int, Field(ge=1, le=500)]


class Shield(_Lasting):
    READ, WRITE, EXAMPLE = f"shield {_AMOUNT}", "shield {amount}", "shield 4"
    do: Literal["shield"] = "shield"
    amount: Amount


class Bonus(_Lasting):
    READ, WRITE, EXAMPLE = f"(?P<sign>[+-]) ?{_AMOUNT} (?P<to>.+)", "{sign}{amount} {to}", "+2 attack or -1 rolls"
    do: Literal["bonus"] = "bonus"
    sign: Literal["+", "-"] = "+"
    amount: Amount
    to: Figure

    @classmethod
    def of(cls, value: int, to: str) -> Self:
        return cls(sign="-" if value < 0 else "+", amount=str(abs(value)), to=to)

    @property
    def hostile(self) -> bool:
        return self.sign == "-"

    @property
    def value(self) -> int | None:
        """None while it is dice."""
        return int(self.sign + self.amount) if self.amount.isdecimal() else None


class Control(_Hostile, _Lasting):
    READ = WRITE = EXAMPLE = "control"
    do: Literal["control"] = "control"


class Silence(_Hostile, _Lasting):
    READ = WRITE = EXAMPLE = "silence"
    do: Literal["silence"] = "silence"


class Mark(_Hostile, _Lasting):
    READ, WRITE, EXAMPLE = "mark (?P<name>.+)", "mark {name}", "mark Prone"
    do: Literal["mark"] = "mark"
    name: Name


class Inflict(_Hostile):
    READ, EXAMPLE = "inflict (?:(?P<count>[0-9]+) )?(?P<spell>.+)", "inflict Burn or inflict 4 Frostbite"
    WRITE = "inflict [{count} ]{spell}"
    do: Literal["inflict"] = "inflict"
    spell: Name
    count: Annotated[int, Field(ge=1, le=MAX_STACKS)] | None = None


class Stacks(_Hostile, _Lasting):
    READ, EXAMPLE = f"stacks (?P<at>[0-9]+) hurt {_DAMAGE}", "stacks 5 hurt 2d20+8 RRAD"
    WRITE = "stacks {at} hurt {amount}[ {against}]"
    do: Literal["stacks"] = "stacks"
    at: Annotated[int, Field(ge=1, le=MAX_STACKS)]
    amount: Amount
    against: Against = ""


class Dispel(_Effect):
    READ, WRITE, EXAMPLE = "dispel(?P<all> all)?", "dispel[ all{all:?}]", "dispel or dispel all"
    do: Literal["dispel"] = "dispel"
    all: bool = False


class Ignore(Edge):
    READ, EXAMPLE = f"ignore(?:(?P<all> all)| {_AMOUNT})", "ignore 10 or ignore all"
    WRITE = "ignore [{amount}][all{all:?}]"
    do: Literal["ignore"] = "ignore"
    amount: Amount | None = None
    all: bool = False


class Critical(Edge):
    READ, WRITE, EXAMPLE = "critical(?: (?P<natural>[0-9]+))?", "critical[ {natural}]", "critical or critical 19"
    do: Literal["critical"] = "critical"
    natural: Annotated[int, Field(ge=2, le=20)] | None = None
    """None doubles every hit."""


class Sure(Edge):
    READ = WRITE = EXAMPLE = "sure"
    do: Literal["sure"] = "sure"


class Targets(_Effect):
    READ, WRITE, EXAMPLE = f"targets {_AMOUNT}", "targets {amount}", "targets 2 or targets 1d3+1"
    do: Literal["targets"] = "targets"
    amount: Amount


class Half(_Effect):
    READ, WRITE, EXAMPLE = "half", "half", "half save Dexterity 18"
    do: Literal["half"] = "half"


Effect = (
    Hurt | Heal | Refill | Fatigue | Drain | Shield | Bonus | Control | Silence | Mark | Inflict | Stacks | Dispel
) | (Ignore | Critical | Sure | Targets | Half)
AnyEffect = Annotated[Effect, Field(discriminator="do")]


class Save(Frozen):
    """A check of a stat against a difficulty, or a success roll of a GURPS attribute with a modifier."""

    of: str
    number: Annotated[int, Field(ge=-999, le=999)] = 0

    @model_validator(mode="after")
    def _can_be_rolled(self) -> Self:
        if self.of not in (*STATS, *ROLLED_ATTRIBUTES) or (self.stat and self.number < 0):
            raise ValueError(tr("a save is a stat and a difficulty, as in save Constitution 20, or is like save HT-2"))
        return self

    @property
    def stat(self) -> Stat | None:
        return next((stat for stat in STATS if stat == self.of), None)

    def __str__(self) -> str:
        return f"{self.of.title()} {self.number}" if self.stat else self.of + f"{self.number:+}" * bool(self.number)


class Clause(Frozen):
    what: AnyEffect
    chance: Annotated[int, Field(ge=1, le=100)] | None = None
    on: Literal["", "self", "first"] = ""
    """Blank is each target."""
    next: bool = False
    """Until the bearer's next attack roll."""
    turns: Amount | None = None
    save: Save | None = None

    @model_validator(mode="after")
    def _every_word_counts(self) -> Self:
        what = self.what
        if (self.next or self.turns) and not what.lasts:
            raise ValueError(tr("{do} happens at once, so it takes neither for nor next", do=what.do))
        if isinstance(what, Half) and not self.save:
            raise ValueError(tr("half needs a save, as in {example}", example=what.EXAMPLE))
        if (isinstance(what, Targets) or self.is_edge) and (self.chance or self.save or self.on):
            raise ValueError(tr("{do} is about the whole strike, so it takes no chance, save or first", do=what.do))
        return self

    @property
    def is_edge(self) -> bool:
        """It changes the strike that it is in, and is laid on nobody."""
        return isinstance(self.what, Edge) and not (self.next or self.turns or self.on == "self")

    @property
    def is_plain(self) -> bool:
        return not (self.chance or self.on == "first" or self.next or self.turns or self.save)

    def __str__(self) -> str:
        words = (
            f"{self.chance}%" if self.chance else "",
            self.on,
            str(self.what),
            "next" * self.next,
            f"for {self.turns}" if self.turns else "",
            f"save {self.save}" if self.save else "",
        )
        return " ".join(filter(None, words))


Effects = Annotated[tuple[Clause, ...], Field(max_length=MAX_CLAUSES, fail_fast=True)]

Left = Literal[
    "movement", "terrain", "summoning", "information", "illusion", "senses", "objects", "mind", "conditions", "figures",
    "activated", "allies", "armour", "attack_kind", "barrier", "blocking", "bystanders", "carrying", "chain",
    "chosen_stat", "costs", "cover", "devices", "dice", "dodging", "ending", "guarding", "immunity", "knockdown",
    "off_hand", "pools", "recovery", "reloading", "renewing", "rerolls", "resistance", "stealth", "strikes",
    "surprise", "targets", "tasks", "zone",
]  # fmt: skip
LeftToGm = Annotated[tuple[Left, ...], Field(max_length=10)] | None
"""What a description promises beyond its data. None where nobody has compared the two."""
