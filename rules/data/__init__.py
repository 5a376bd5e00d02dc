"""The tables and the starter codex that a new campaign begins with."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.arcanist.spell import Spell
from rules.tables import Row, Table, TableName


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


@cache
def stock_table(name: TableName) -> Table:
    return Table(key=name, rows=tuple(Row(**{"high": None, **row}) for row in _load(name)["row"]))


@cache
def starter_codex() -> tuple[Spell, ...]:
    return tuple(Spell(**spell) for spell in _load("codex")["spell"])
