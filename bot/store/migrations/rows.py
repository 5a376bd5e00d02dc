"""Read and write a campaign's things as plain JSON, without today's models."""

import json
import sqlite3
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol

Doc = dict[str, Any]
Rewound = dict[tuple[int, str, str], Doc | None]
"""This holds things as they were before the changes seen so far, by their campaign, kind and key."""


class StoredCampaign(Protocol):
    """A StoredCampaign is one campaign in an open file. A `Things` will do for one."""

    @property
    def db(self) -> sqlite3.Connection: ...

    @property
    def campaign(self) -> int: ...


class _StoredCampaign(NamedTuple):
    db: sqlite3.Connection
    campaign: int


def campaigns_in(db: sqlite3.Connection) -> list[StoredCampaign]:
    query = "SELECT campaign FROM things WHERE kind = 'campaign' ORDER BY campaign"
    return [_StoredCampaign(db, number) for (number,) in db.execute(query)]


def as_json(value: Any) -> str:
    """Return JSON with no spaces or escaped letters, as the models write it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def load(stored: StoredCampaign, kind: str, *, only_live: bool = False) -> list[Doc]:
    """Return the document of each of a campaign's things of one kind."""
    query = "SELECT doc FROM things WHERE campaign = ? AND kind = ? AND live >= ?"
    return [json.loads(doc) for (doc,) in stored.db.execute(query, (stored.campaign, kind, only_live))]


def save(stored: StoredCampaign, kind: str, doc: Doc) -> None:
    """Replace a thing's document. The columns by which it is looked up stay as they are."""
    query = "UPDATE things SET doc = ? WHERE campaign = ? AND kind = ? AND key = ?"
    stored.db.execute(query, (as_json(doc), stored.campaign, kind, doc["key"]))


def reshaped(doc: str, reshape: Callable[[Doc], None] | None) -> str:
    """Return some JSON once `reshape` has changed it in place. With no `reshape`, it is not even read."""
    if reshape is None:
        return doc
    fields = json.loads(doc)
    reshape(fields)
    return as_json(fields)


def reshaped_change(
    db: sqlite3.Connection, campaign: int, change: Doc, things: Rewound, reshaped_json: Callable[[str, str], str]
) -> Doc:
    """Return one of undo's changes with both of its sides reshaped. Give the changes from the newest to the oldest.

    A change holds only some fields, so each side is made whole from `things`, which this winds back.
    """
    address = campaign, change["kind"], change["key"]
    if address not in things:
        row = db.execute("SELECT doc FROM things WHERE (campaign, kind, key) = (?, ?, ?)", address).fetchone()
        things[address] = row and json.loads(row[0])
    after = change["after"] and (things[address] or {}) | change["after"]
    things[address] = before = change["before"] and (after or {}) | change["before"]
    old, new = (side and json.loads(reshaped_json(change["kind"], as_json(side))) for side in (before, after))
    if old and new:
        differ = [name for name in new if name in old and old[name] != new[name]]
        old, new = ({name: side[name] for name in differ} for side in (old, new))
    return change | {"before": old, "after": new}


def reshape_kinds(db: sqlite3.Connection, kinds: Collection[str], reshaped_json: Callable[[str, str], str]) -> None:
    """Reshape every thing of these kinds in a file, and undo's changes to them.

    Taking back a GM's edit then gives the upgraded thing.
    """
    # The changes come first, since they are wound back from the things as they were stored.
    things: Rewound = {}
    # An undone entry may still hold its changes, but the things no longer show them.
    query = "SELECT id FROM journal WHERE changes IS NOT NULL AND NOT undone ORDER BY id DESC"
    for (number,) in db.execute(query).fetchall():
        campaign, stored = db.execute("SELECT campaign, changes FROM journal WHERE id = ?", (number,)).fetchone()
        old = json.loads(stored)
        new = [
            reshaped_change(db, campaign, change, things, reshaped_json) if change["kind"] in kinds else change
            for change in old
        ]
        if new != old:
            db.execute("UPDATE journal SET changes = ? WHERE id = ?", (as_json(new), number))
    for kind in kinds:
        for (row,) in db.execute("SELECT rowid FROM things WHERE kind = ?", (kind,)).fetchall():
            (doc,) = db.execute("SELECT doc FROM things WHERE rowid = ?", (row,)).fetchone()
            if (new_doc := reshaped_json(kind, doc)) != doc:
                db.execute("UPDATE things SET doc = ? WHERE rowid = ?", (new_doc, row))
