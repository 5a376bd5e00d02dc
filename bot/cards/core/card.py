"""A message, a form and an answer, before Discord has anything to do with them."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

import pydantic

from rules.base import Frozen
from rules.language import tr


class Colour(IntEnum):
    FLUX = 0x8E6CEF
    ARCANE = 0x2FA8D8
    GOOD = 0x3BA55D
    BAD = 0xD9534F
    GOLD = 0xF1C40F
    SECRET = 0xE08A2E
    QUIET = 0x747F8D


class Press(NamedTuple):
    """What a button does, to which thing, and the step at which it was drawn."""

    verb: str
    key: str = ""
    step: int = 0


class Button(NamedTuple):
    label: str
    press: Press
    style: Literal["primary", "secondary", "danger"] = "secondary"
    disabled: bool = False


class Option(NamedTuple):
    label: str
    value: str
    description: str = ""
    chosen: bool = False


class Menu(NamedTuple):
    press: Press
    placeholder: str
    options: tuple[Option, ...]
    many: bool = False


class Field(NamedTuple):
    name: str
    value: str
    inline: bool = False


class Curve(NamedTuple):
    """A chance at each of its chart's points, which lies between two figures."""

    title: str
    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    beneath: str = ""
    """Why it may be lower still, if it may."""


class Chart(NamedTuple):
    points: tuple[int, ...]
    curves: tuple[Curve, ...]
    across: str
    band: str
    mark: int | None
    marked: str
    description: str
    """Its alt text, for whoever cannot see it."""


class Card(Frozen):
    """`content`, `title`, `text` and `fields` are markdown, with users' words already escaped. The rest is plain."""

    content: str = ""
    title: str = ""
    text: str = ""
    fields: tuple[Field, ...] = ()
    footer: str = ""
    colour: int = Colour.FLUX
    buttons: tuple[Button, ...] = ()
    menu: Menu | None = None
    more_menus: tuple[Menu, ...] = ()
    mention: int = 0
    """The person whom it may ping."""
    more_mentions: tuple[int, ...] = ()
    fleeting: Annotated[bool, pydantic.Field(exclude=True)] = False
    """A live card that only calls someone. Once it no longer holds, it is deleted instead of changed."""
    chart: Annotated[Chart | None, pydantic.Field(exclude=True)] = None
    """Shown only in a private answer, and never stored."""


class Blank(NamedTuple):
    id: str
    label: str
    default: str = ""
    placeholder: str = ""
    required: bool = False
    length: int = 12
    options: tuple[Option, ...] = ()
    """With these it is a menu rather than a box."""
    many: bool = False


@dataclass(frozen=True)
class Form:
    title: str
    blanks: tuple[Blank, ...]
    step: int | None = None
    """What its submit carries in place of its button's step, to tell what has changed while it was open."""


@dataclass(frozen=True)
class Answer:
    public: Card | None = None
    private: list[Card] = field(default_factory=list)
    update: Card | None = None
    """Takes the place of the private card that was pressed. If there is none, it is sent privately."""
    live: tuple[str, str] | None = None
    """The kind and key of a new live card, which may be the reply itself."""
    file: tuple[str, bytes] | None = None


def aside(card: Card, file: tuple[str, bytes] | None = None) -> Answer:
    return Answer(private=[card], file=file)


def confirming(press: Press, danger: bool = True) -> tuple[Button, ...]:
    cancel = Press("never", step=press.step)
    return Button(tr("Confirm"), press, "danger" if danger else "primary"), Button(tr("Cancel"), cancel)


def pager(verb: str, key: str, page: int, more: bool, back: str = "", on: str = "") -> tuple[Button, ...]:
    if not page and not more:
        return ()
    return Button(back or tr("Previous"), Press(verb, key, page - 1), disabled=not page), Button(
        on or tr("Next page"), Press(verb, key, page + 1), disabled=not more
    )
