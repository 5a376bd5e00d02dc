"""This module looks up what the published game's entries do in the bot's own table.

Patterns over their prose would misread it, and nobody would be told.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from rules.base import Frozen
from rules.effects import line
from rules.effects.clauses import Clause, Left
from rules.text import PROSE_LENGTH, fold

Kind = Literal["spells", "gear", "items", "feats"]

_NUMBER = re.compile(r"[+-]?\d+(?:d\d+)?%?|(?<!\w)d\d+|\bR(?:MEC|RAD|INT)\b")
# No row is written from a price or a prerequisite, so those can change freely.
_WRITTEN_FROM = ("effect", "effects", "duration", "special_effects", "special_properties")


class Row(Frozen):
    """A Row says what one published entry does. It applies only while the entry's text still has these `numbers`."""

    name: str
    level: int = 0
    numbers: str
    effects: str = ""
    fields: dict[str, str | bool] = {}
    left: tuple[Left, ...] = ()

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return line.read(self.effects, weapon=True)


def _slug(name: str) -> str:
    return re.sub(r"[\W_]", "", fold(name[:PROSE_LENGTH]))


@cache
def table() -> dict[tuple[str, str, int], list[Row]]:
    """Return the rows by kind, name and level. Two series can share a name, and are told apart by their numbers."""
    rows = defaultdict(list)
    for kind, listed in tomllib.loads((files("rules") / "data" / "published.toml").read_text(encoding="utf-8")).items():
        for row in map(Row.model_validate, listed):
            rows[kind, _slug(row.name), row.level].append(row)
    return dict(rows)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str):
        yield value[:PROSE_LENGTH]


def numbers_in(entry: dict[Any, Any]) -> str:
    """Return the numbers, dice and resistances in the fields that a row is written from, joined by spaces."""
    texts = _texts([entry.get(field) for field in _WRITTEN_FROM])
    return " ".join(number for text in texts for number in _NUMBER.findall(text))


class Lookup:
    """A Lookup finds the rows for one upload, and keeps the names of the entries that had to be taken as text."""

    def __init__(self) -> None:
        self.changed: list[str] = []
        self.unknown: list[str] = []

    def row(self, kind: Kind, called: str, entry: dict[Any, Any], names: Iterable[str], level: int = 0) -> Row | None:
        """Return the row for an entry. If there is none, return None and note the entry as changed or unknown.

        `names` are those that the table may know it by, since a translation keeps only its folder's name. An entry that
        says nothing of its effects is not noted as unknown.
        """
        rows = [row for name in names for row in table().get((kind, _slug(name), level), ())]
        numbers = numbers_in(entry)
        if found := next((row for row in rows if row.numbers == numbers), None):
            return found
        if rows:
            self.changed.append(called)
        elif any(entry.get(field) for field in _WRITTEN_FROM):
            self.unknown.append(called)
        return None
