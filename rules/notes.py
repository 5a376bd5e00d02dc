"""This module defines the notes that tell the story of play.

A note holds facts, and its words are drawn from them as plain text.
"""

from collections.abc import Iterable, Mapping
from functools import partial
from operator import is_, not_
from typing import Annotated, Any, Self

from pydantic import Field

from rules.base import Frozen
from rules.dice import Check, StatCheck, Throw
from rules.text import fold
from rules.wording import (
    Named,
    Role,
    Value,
    Values,
    colon,
    drawn,
    everyone_in,
    facts,
    names_in,
    renamed,
    shown_name,
    source,
    template,
    term,
)

_absent = partial(is_, None)
_UNBOUNDED = {"who", "name", "roll", "result"}
"""Nearly every change is to these fields, which have no limit to check again."""
_NO_FIGURES = {"roll": None, "result": None, "progress": None}


class Note(Frozen):
    """A Note records one thing that happened.

    Its `text` tells the outcome with no figures, so the table may see it even of an NPC. The figures go in `detail`,
    `roll`, `result` and `progress`.
    """

    who: str = Field(default="", exclude_if=not_)
    name: str = Field(default="", exclude_if=not_)
    say: str
    """This names the note's template. Stored notes hold these names, so one is never renamed or removed."""
    values: Values = Field(default_factory=dict, exclude_if=not_)
    about: tuple[str, ...] = Field(default=(), exclude_if=not_, max_length=100)
    """These are the keys of others in whose history the note belongs, though it does not name them."""
    quoting: str = Field(default="", exclude_if=not_)
    """This is the key of the person whose words the note repeats to someone else. It is erased with them too."""
    veil: str = Field(default="", exclude_if=not_)
    """This is empty until the figures are taken out, and then holds all that is left of the roll."""
    roll: Annotated[Check | StatCheck | Throw, Field(discriminator="kind")] | None = Field(
        default=None, exclude_if=_absent
    )
    result: int | None = Field(default=None, exclude_if=_absent)
    """This is the total of dice that are not a game roll."""
    progress: tuple[int, int] | None = Field(default=None, exclude_if=_absent)

    def but(self, **changes: Any) -> Self:
        """Return a changed copy, and check the bounds again only if a changed field has any."""
        return self.model_copy(update=changes) if changes.keys() <= _UNBOUNDED else super().but(**changes)

    @property
    def label(self) -> str:
        """Return the words that say what the note is about."""
        return drawn(template(self.say).label, self.values)

    @property
    def text(self) -> str:
        """Return the words that tell the outcome. In a veiled note, what is left of the roll comes first."""
        return self.text_with(self.values)

    def text_with(self, values: Mapping[str, Value]) -> str:
        """Return the words that would tell the outcome, if the note had these values."""
        text = drawn(template(self.say).text, values)
        return text if self.veil in ("", "quiet") else f"{term('common.verdicts', self.veil)}. {text}".strip()

    @property
    def detail(self) -> str:
        """Return the words that give the figures. A veiled note has none."""
        return "" if self.veil else drawn(template(self.say).detail, self.values)

    @property
    def is_story(self) -> bool:
        """Return whether the note belongs in a recap."""
        return source(self.say).story

    @property
    def role(self) -> Role:
        """Return the note's part in the story of a fight."""
        return source(self.say).role

    def veiled(self) -> "Note":
        """Return the note without its figures, keeping the verdict and the values that its label and text show."""
        rolled = self.result is not None or isinstance(self.roll, StatCheck)
        veil = getattr(self.roll, "verdict", "") or self.veil or ("rolled" if rolled else "quiet")
        shown = names_in(*source(self.say)[:2])
        values = {name: value for name, value in self.values.items() if name in shown}
        return self.model_copy(update={"values": values, "veil": veil, **_NO_FIGURES})

    @property
    def concerns(self) -> set[str]:
        """Return the keys of everyone whom the note is by, quotes, names or is about."""
        return {self.who, self.quoting, *self.about, *[one.key for one in everyone_in(self.values.values())]} - {""}

    def naming(self, names: Mapping[str, Named]) -> Self:
        """Return the note with these names in place of those that it holds for the same keys."""
        if names.keys().isdisjoint(self.concerns):
            return self
        name = names[self.who].name if self.name and self.who in names else self.name
        about = tuple(key for key in self.about if key not in names or names[key].key)
        return self.but(name=name, values=renamed(self.values, names), about=about)

    @property
    def gist(self) -> str:
        """Return the note in brief: whose it is, then its label and text, or its detail if it has neither."""
        label, text = self.label, self.text
        what = f"{label}{colon()} {text}" if label and text else label or text or self.detail
        return f"{shown_name(self.name)} · {what}" if self.name else what


def say(name: str, /, **values: Any) -> Note:
    """Return a note of the named template with these values.

    A value that is None, False or empty is left out, and so is the [part] of the template that holds it.
    """
    return Note(say=name, values=facts(name, values))


def listing(typed: Iterable[str], named: Iterable[Named]) -> tuple[str | Named, ...]:
    """Return typed names as a value for a note. A name that belongs to one of `named` is stored with their key."""
    keys = {fold(one.name): one.key for one in named}
    return tuple(
        Named(key=keys[fold(name)], name=name.strip()) if fold(name) in keys else name.strip()
        for name in typed
        if name.strip()
    )
