"""Give the starter spells and items their ranges, areas and movement, in a file, an export or undo's changes.

This runs on things that `v4` has already reshaped. `v5.json` holds what it needs of the starter codex, and never
changes. A spell that is being gathered is left to fire as it was begun.
"""

import json
import sqlite3
from functools import cache, partial
from importlib.resources import files
from typing import NamedTuple

from bot.store.migrations.rows import Doc, reshape_kinds, reshaped


class Starter(NamedTuple):
    """A Starter is one spell or item in one language as schema 4 stored it, with the fields that change."""

    stored: Doc
    changes: Doc


@cache
def frozen_data() -> dict[str, dict[str, Starter]]:
    """Return the starters that change, by their kind and then by their English or their French name."""
    data = json.loads((files("bot.store.migrations") / "v5.json").read_text(encoding="utf-8"))
    return {kind: {one["stored"]["name"]: Starter(**one) for one in listed} for kind, listed in data.items()}


def _give_space(starters: dict[str, Starter], entry: Doc) -> None:
    """Give a starter its new fields. One that a GM changed in any way is left as it is."""
    starter = starters.get(entry.get("name", ""))
    if starter and entry == starter.stored:
        entry |= starter.changes


def reshaped_json(kind: str, doc: str) -> str:
    """Return the JSON of one thing as schema 5 stores it. What is in that shape already stays as it is."""
    starters = frozen_data().get(kind)
    return reshaped(doc, partial(_give_space, starters) if starters else None)


def upgrade(db: sqlite3.Connection) -> None:
    """Upgrade the spells and items in a file of schema 4 or earlier."""
    reshape_kinds(db, frozen_data(), reshaped_json)
