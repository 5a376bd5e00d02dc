"""This module defines messages, forms and answers as plain data that does not depend on Discord."""

from dataclasses import dataclass, field
from enum import IntEnum
from operator import not_
from typing import Annotated, Literal, NamedTuple

import pydantic

from bot.cards.core.map_view import MapView
from rules.base import Frozen
from rules.characters.character import Character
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
    """A Press says what a button does, which thing it does that to, and at which step it was drawn."""

    verb: str
    key: str = ""
    step: int = 0


class Button(NamedTuple):
    label: str
    press: Press
    style: Literal["primary", "secondary", "danger"] = "secondary"
    disabled: bool = False


class Option(NamedTuple):
    """An Option is one choice in a menu."""

    label: str
    value: str
    description: str = ""
    chosen: bool = False


class Menu(NamedTuple):
    """A Menu is a drop-down list. If `many` is set, several of its options can be chosen."""

    press: Press
    placeholder: str
    options: tuple[Option, ...]
    many: bool = False


class Field(NamedTuple):
    name: str
    value: str
    inline: bool = False


class Curve(NamedTuple):
    """A Curve gives, for each of its chart's points, the lowest and the highest that a chance can be."""

    title: str
    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    beneath: str = ""
    """This says why the chance may be lower still. It is empty if the chance cannot be."""


class Chart(NamedTuple):
    """A Chart is the data for a picture of how chances change with the Flux Points that are spent."""

    points: tuple[int, ...]
    curves: tuple[Curve, ...]
    across: str
    band: str
    mark: int | None
    marked: str
    description: str
    """This is the picture's alt text, for whoever cannot see it."""


class Card(Frozen):
    """A Card is one message.

    `content`, `title`, `text` and `fields` are markdown, with users' words already escaped. The rest is plain text.
    """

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
    """This is the id of the person whom the card may ping."""
    more_mentions: tuple[int, ...] = ()
    fleeting: Annotated[bool, pydantic.Field(exclude=True)] = False
    """This marks a live card that only calls someone. Once it is out of date, it is deleted instead of changed."""
    chart: Annotated[Chart | None, pydantic.Field(exclude=True)] = None
    """This is shown only in a private answer, and is never stored."""
    battle_map: Annotated[MapView | None, pydantic.Field(exclude_if=not_)] = None


class Blank(NamedTuple):
    """A Blank is one thing to fill in on a form."""

    id: str
    label: str
    default: str = ""
    placeholder: str = ""
    required: bool = False
    length: int = 12
    options: tuple[Option, ...] = ()
    """If there are any options, the blank is a menu rather than a text box."""
    many: bool = False


@dataclass(frozen=True)
class Form:
    title: str
    blanks: tuple[Blank, ...]
    step: int | None = None
    """The form's submission carries this in place of its button's step, to detect changes made while it was open."""


@dataclass(frozen=True)
class Answer:
    """An Answer is everything that a command or a press sends back: a card for the table and cards for the caller."""

    public: Card | None = None
    private: list[Card] = field(default_factory=list)
    update: Card | None = None
    """This takes the place of the private card that was pressed. If none was pressed, it is sent privately."""
    live: tuple[str, str] | None = None
    """This is the kind and key of a new live card, which may be the reply itself."""
    file: tuple[str, bytes] | None = None


def aside(card: Card, file: tuple[str, bytes] | None = None) -> Answer:
    """Return an answer of one card, and perhaps a file, that only the caller sees."""
    return Answer(private=[card], file=file)


def confirming(press: Press, danger: bool = True) -> tuple[Button, ...]:
    """Return a Confirm button for that press, and a Cancel button."""
    cancel = Press("never", step=press.step)
    return Button(tr("Confirm"), press, "danger" if danger else "primary"), Button(tr("Cancel"), cancel)


def pager(verb: str, key: str, page: int, more: bool, back: str = "", on: str = "") -> tuple[Button, ...]:
    """Return the buttons for the previous and the next page, or none if there is only one page.

    `back` and `on` replace their usual labels.
    """
    if not page and not more:
        return ()
    previous = Button(back or tr("Previous"), Press(verb, key, page - 1), disabled=not page)
    following = Button(on or tr("Next page"), Press(verb, key, page + 1), disabled=not more)
    return previous, following


A_MENU = 25


SHOWN = "+"
"""This follows an NPC's key on a button, and means that the NPC goes on acting in public."""


def press_for(character: Character, verb: str, shown: bool) -> Press:
    """Return a press that acts for a character until they next act. With `shown`, an NPC acts in public."""
    key = character.key + SHOWN if shown else character.key
    return Press(verb, key, character.number)
