"""This module packs several values into the key of a button, and reads them back.

Old messages keep their buttons, so no format here may change its separator or the order of its fields.
"""

from typing import ClassVar, Self

from rules.base import Frozen


class PackedKey(Frozen):
    """A PackedKey is written as its fields in order. Its last ones may be None, and are then left off."""

    SEPARATOR: ClassVar[str] = "."

    @classmethod
    def read(cls, key: str) -> Self:
        """Read the text that `packed` gave."""
        return cls.model_validate(dict(zip(cls.model_fields, key.split(cls.SEPARATOR), strict=False)))

    @property
    def packed(self) -> str:
        values = (int(value) if isinstance(value, bool) else value for _, value in self if value is not None)
        return self.SEPARATOR.join(map(str, values))


class TurnKey(PackedKey):
    """A TurnKey names the encounter of a turn's button."""

    encounter: str
    gm_step: int | None = None
    """This counts hidden turns, so it goes only on a GM's own card."""


class CloseInKey(PackedKey):
    """A CloseInKey says who closes in on whom, and in which turn."""

    encounter: str
    step: int
    walker: str
    target: str


class PromptKey(PackedKey):
    """A PromptKey names a defence prompt by the first of its blows."""

    encounter: str
    first_blow: int


class DefenceKey(PackedKey):
    """A DefenceKey holds the choice that a defence button stands for."""

    encounter: str
    choice: str
    blows: str | None = None
    """On a prompt, this is a hexadecimal mask of the blows that the button answers, counted from the button's step."""


class SpellKey(PackedKey):
    """A SpellKey names a spell, and the character who would prepare or cast it."""

    caster: str
    spell: str


class RollKey(PackedKey):
    """A RollKey holds the options of a roll while its maker picks from a menu what to roll."""

    character: str
    visibility: str
    hidden: str
    times: int
    points: int


class ResultKey(PackedKey):
    """A ResultKey says where a table's result came from, and for whom."""

    SEPARATOR = "~"

    item: str
    failure: bool
    whose: str
    site: int


class NumberedKey(PackedKey):
    """A NumberedKey is the key of an attempt with one number, such as its step or the channel that it has lost."""

    SEPARATOR = "~"

    key: str
    number: int = 0


def packed_list(*values: object) -> str:
    """Return the key of a button that carries any number of values."""
    return "~".join(map(str, values))


def read_list(key: str) -> list[str]:
    """Read the text that `packed_list` gave."""
    return key.split("~")
