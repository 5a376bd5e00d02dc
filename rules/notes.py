"""The story of play, one note at a time. A note holds facts, and its words are drawn from them as plain text."""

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
"""Nearly every change is to these, which have no limit to check again."""
_NO_FIGURES = {"roll": None, "result": None, "progress": None}


class Note(Frozen):
    """`text` tells the outcome with no figures, so the table may see it of an NPC. The figures go in the rest."""

    who: str = Field(default="", exclude_if=not_)
    name: str = Field(default="", exclude_if=not_)
    say: str
    """Its template. Stored notes hold these names, so one is never renamed or removed."""
    values: Values = Field(default_factory=dict, exclude_if=not_)
    about: tuple[str, ...] = Field(default=(), exclude_if=not_, max_length=100)
    """Others in whose history it belongs, though it does not name them."""
    quoting: str = Field(default="", exclude_if=not_)
    """Whose words it repeats to someone else. It is erased with them too."""
    veil: str = Field(default="", exclude_if=not_)
    """Set once the figures are taken out, to all that is left of the roll."""
    roll: Annotated[Check | StatCheck | Throw, Field(discriminator="kind")] | None = Field(
        default=None, exclude_if=_absent
    )
    result: int | None = Field(default=None, exclude_if=_absent)
    """The total of dice that are not a game roll."""
    progress: tuple[int, int] | None = Field(default=None, exclude_if=_absent)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes) if changes.keys() <= _UNBOUNDED else super().but(**changes)

    @property
    def label(self) -> str:
        return drawn(template(self.say).label, self.values)

    @property
    def text(self) -> str:
        text = drawn(template(self.say).text, self.values)
        return text if self.veil in ("", "quiet") else f"{term('common.verdicts', self.veil)}. {text}".strip()

    @property
    def detail(self) -> str:
        return "" if self.veil else drawn(template(self.say).detail, self.values)

    @property
    def is_story(self) -> bool:
        return source(self.say).story

    def veiled(self) -> "Note":
        rolled = self.result is not None or isinstance(self.roll, StatCheck)
        veil = getattr(self.roll, "verdict", "") or self.veil or ("rolled" if rolled else "quiet")
        shown = names_in(*source(self.say)[:2])
        values = {name: value for name, value in self.values.items() if name in shown}
        return self.model_copy(update={"values": values, "veil": veil, **_NO_FIGURES})

    @property
    def concerns(self) -> set[str]:
        """The keys of everyone whom it is by, names or is about."""
        return {self.who, self.quoting, *self.about, *[one.key for one in everyone_in(self.values.values())]} - {""}

    def naming(self, names: Mapping[str, Named]) -> Self:
        """With these names for those keys."""
        if names.keys().isdisjoint(self.concerns):
            return self
        name = names[self.who].name if self.name and self.who in names else self.name
        about = tuple(key for key in self.about if key not in names or names[key].key)
        return self.but(name=name, values=renamed(self.values, names), about=about)

    @property
    def gist(self) -> str:
        label, text = self.label, self.text
        what = f"{label}{colon()} {text}" if label and text else label or text or self.detail
        return f"{shown_name(self.name)} · {what}" if self.name else what


def say(name: str, /, **values: Any) -> Note:
    """A value that is None, False or empty is left out, and with it the [part] of the template that holds it."""
    return Note(say=name, values=facts(name, values))


def listing(typed: Iterable[str], named: Iterable[Named]) -> tuple[str | Named, ...]:
    """Typed names as a note's value: by key, where they are one of `named`."""
    keys = {fold(one.name): one.key for one in named}
    return tuple(
        Named(key=keys[fold(name)], name=name.strip()) if fold(name) in keys else name.strip()
        for name in typed
        if name.strip()
    )
