"""This package loads the tables and the starter codex that a new campaign begins with, and the rules in words.

The figures are in the English files. A language's file of the same name holds only words, which are laid over them.
"""

import tomllib
from functools import cache
from typing import Any

from rules.effects.gear import Item
from rules.effects.line import read, renamed
from rules.gm.tables import Row, Table, TableName
from rules.language import ENGLISH, data_text, locales, spoken
from rules.spells.spell import Spell

Doc = dict[str, Any]


def _load(name: str) -> Doc:
    return tomllib.loads(data_text(f"{name}.toml", ENGLISH))


def _words(name: str, language: str) -> Doc:
    file = locales() / language / f"{name}.toml"
    return tomllib.loads(file.read_text(encoding="utf-8")) if file.is_file() else {}


def _entries(name: str, kind: str, by: str, language: str) -> list[Doc]:
    """Return the entries of one kind in an English file.

    That language's words are laid over each, matched by its field `by`.
    """
    words = _words(name, language)
    spells = {english: one["name"] for english, one in _words("codex", language).get("spell", {}).items()}
    names = spells | words.get("names", {})
    return [
        one | words.get(kind, {}).get(str(one[by]), {}) | {"effects": renamed(read(one.get("effects", "")), names)}
        for one in _load(name)[kind]
    ]


@cache
def own_name(language: str) -> str:
    """Return what a language's speakers call it."""
    return "English" if language == ENGLISH else str(_words("language", language).get("name", language))


@cache
def _table(name: TableName, language: str) -> Table:
    return Table(key=name, rows=tuple(Row(**{"high": None, **row}) for row in _entries(name, "row", "low", language)))


def stock_table(name: TableName) -> Table:
    """Return the table that a campaign begins with, in the language being spoken."""
    return _table(name, spoken())


@cache
def starter_codex(language: str = ENGLISH) -> tuple[Spell, ...]:
    """Return the spells that a campaign begins with, which are in the same order in every language."""
    return tuple(Spell(**spell) for spell in _entries("codex", "spell", "name", language))


@cache
def starter_items(language: str = ENGLISH) -> tuple[Item, ...]:
    """Return the items of the ready-made arcanist."""
    return tuple(Item(**item) for item in _entries("codex", "item", "name", language))


@cache
def _reference(language: str) -> dict[str, str]:
    _, *sections = data_text("reference.md", language).split("\n## ")
    return {title: body.strip() for title, _, body in (section.partition("\n") for section in sections)}


def reference() -> dict[str, str]:
    """Return the rules in words, in the language being spoken, by the title of each section."""
    return _reference(spoken())
