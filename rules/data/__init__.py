"""The tables and the starter codex that a new campaign begins with, and the rules in words."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.effects.items import Item
from rules.effects.line import read
from rules.gm.tables import Row, Table, TableName
from rules.spells.spell import Spell


def _text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(_text(f"{name}.toml"))


@cache
def stock_table(name: TableName) -> Table:
    rows = ({"high": None, **row, "effects": read(row.get("effects", ""))} for row in _load(name)["row"])
    return Table(key=name, rows=tuple(Row(**row) for row in rows))


@cache
def starter_codex() -> tuple[Spell, ...]:
    return tuple(Spell(**spell | {"effects": read(spell.get("effects", ""))}) for spell in _load("codex")["spell"])


@cache
def starter_item() -> Item:
    """The ready-made arcanist's."""
    description = "A thimble of bitter green syrup. Whoever drinks it regains 2d4 HP."
    return Item(name="Mending Draught", effects=read("heal 2d4; targets 1"), description=description, left=())


@cache
def reference() -> dict[str, str]:
    """The rules in words, by section."""
    _, *sections = _text("reference.md").split("\n## ")
    return {title: body.strip() for title, _, body in (section.partition("\n") for section in sections)}
