"""Give the spells and items of schemas 1 to 3 their limits on targets, in a file, an export or undo's changes.

This runs on things that `v3` has already reshaped. `v4.json` holds what it needs of the starter codex and of the
published game's table, and never changes. A spell that is being gathered is left to fire as it was begun.
"""

import json
import sqlite3
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from bot.store.migrations.rows import Doc, reshape_kinds, reshaped


class StarterSpell(NamedTuple):
    """A StarterSpell is one spell in one language as schema 3 stored it, with the effects that it gains."""

    released: Doc
    effects: list[Doc]


class AreaItem(NamedTuple):
    """An AreaItem is the effects of a published item that has an area, as schema 3 imported them and as they become.

    Each digest is the word that stands for those effects in the item's `imported`.
    """

    released_effects: list[Doc]
    released_digest: str
    effects: list[Doc]
    digest: str


class FrozenData(NamedTuple):
    """FrozenData is the contents of `v4.json`."""

    starter_spells: dict[str, StarterSpell]
    """This holds the starter spells that change, by their English and their French names."""
    area_items: list[AreaItem]


@cache
def frozen_data() -> FrozenData:
    data = json.loads((files("bot.store.migrations") / "v4.json").read_text(encoding="utf-8"))
    spells = [StarterSpell(**one) for one in data["starter_spells"]]
    return FrozenData({one.released["name"]: one for one in spells}, [AreaItem(**one) for one in data["area_items"]])


def _spell(spell: Doc) -> None:
    """Give a starter spell its new effects. One that a GM changed in any way is left as it is."""
    starter = frozen_data().starter_spells.get(spell.get("name", ""))
    if starter and spell == starter.released:
        spell["effects"] = starter.effects


def _item(item: Doc) -> None:
    """Let an imported item with an area go on reaching several targets, unless a GM changed its effects.

    It is known by its effects and their digest, since a translation gives it another name.
    """
    digests = item.get("imported", "").split()
    for known in frozen_data().area_items:
        if known.released_digest in digests and item.get("effects") == known.released_effects:
            # With the old digest, the next upload would take these effects for a GM's edit.
            digests[digests.index(known.released_digest)] = known.digest
            item |= {"effects": known.effects, "imported": " ".join(digests)}


_RESHAPE: dict[str, Callable[[Doc], None]] = {"spell": _spell, "item": _item}


def reshaped_json(kind: str, doc: str) -> str:
    """Return the JSON of one thing as schema 4 stores it. What is in that shape already stays as it is."""
    return reshaped(doc, _RESHAPE.get(kind))


def upgrade(db: sqlite3.Connection) -> None:
    """Upgrade the spells and items in a file of schema 3 or earlier."""
    reshape_kinds(db, _RESHAPE, reshaped_json)
