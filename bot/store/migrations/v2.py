"""Add what schema 1 lacked. This runs on things that `v3` has already reshaped."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from hashlib import blake2s
from typing import Any

from bot.store.migrations.rows import Doc, StoredCampaign, as_json, campaigns_in, load, save
from rules.text import fingerprint, fold

_FINGERPRINT = re.compile(r"[0-9a-f]{16}")
_LONGEST_NAME = 200
_UNDO_REACH = 500
"""Since schema 2, only this many of a campaign's newest entries keep their changes."""


def _first_fold(name: str) -> str:
    """Fold a name as schema 1 did. It dropped every combining mark, so that がき was かき."""
    return "".join(letter for letter in fold(name) if not unicodedata.combining(letter))


def _first_fingerprint(name: str) -> str:
    return blake2s(_first_fold(name).encode(), digest_size=8).hexdigest()


def _names(value: Any) -> Iterator[str]:
    """Yield every text in a JSON value that could be a name which now folds differently."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _names(inner)
    elif isinstance(value, str) and len(value) <= _LONGEST_NAME and not value.isascii():
        yield from (value, *value.split(","))


def _forget_old_changes(stored: StoredCampaign) -> None:
    beyond = "SELECT id FROM journal WHERE campaign = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
    query = f"UPDATE journal SET changes = NULL WHERE id IN ({beyond}) AND changes IS NOT NULL"
    stored.db.execute(query, (stored.campaign, _UNDO_REACH))


def _refold(stored: StoredCampaign) -> None:
    """Fold every name again, in the things and in what undo keeps, and record each fingerprint that changes."""
    db, campaign = stored.db, stored.campaign
    rows = db.execute("SELECT rowid, kind, label FROM things WHERE campaign = ?", (campaign,)).fetchall()
    for row, kind, label in rows:
        if not label.isascii():
            db.execute("UPDATE things SET name = ? WHERE rowid = ?", (fold(label), row))
            if kind == "spell":
                db.execute("UPDATE things SET key = ? WHERE rowid = ?", (fingerprint(label), row))

    # What undo goes by: the names in the things, and in the changes that it can still reach.
    docs = db.execute("SELECT doc FROM things WHERE campaign = ? AND kind != 'table'", (campaign,)).fetchall()
    query = "SELECT id, touched, changes FROM journal WHERE campaign = ? AND changes IS NOT NULL"
    reachable = db.execute(query, (campaign,)).fetchall()
    names = [label for _, _, label in rows if not label.isascii()]
    names += [name for *_, doc in (*docs, *reachable) for name in _names(json.loads(doc))]
    prints: dict[str, str] = {}
    folds: dict[str, str] = {}
    for name in dict.fromkeys(names):
        prints.setdefault(_first_fingerprint(name), fingerprint(name))
        folds.setdefault(_first_fold(name), fold(name))
    moved = [(campaign, old, new) for old, new in prints.items() if old != new]
    if not moved:
        return
    db.executemany("INSERT INTO fingerprints VALUES (?, ?, ?)", moved)

    def address(old: str) -> str:
        kind, named, name = old.partition("~")
        if named:
            return f"{kind}~{folds.get(name, name)}"
        return _FINGERPRINT.sub(lambda found: prints.get(found[0], found[0]), old)

    update = "UPDATE journal SET touched = ?, changes = ? WHERE id = ?"
    for number, touched, changes in reachable:
        touched = {way: list(map(address, addresses)) for way, addresses in json.loads(touched).items()}
        changes = [change | {"key": prints.get(change["key"], change["key"])} for change in json.loads(changes)]
        db.execute(update, (as_json(touched), as_json(changes), number))


def _players_called(stored: StoredCampaign, typed: Iterable[str]) -> list[Doc]:
    """Return the key and the name of each player's character who is the only one to have one of these names."""
    query = "SELECT key, label FROM things WHERE campaign = ? AND kind = 'character' AND name = ? AND owner"
    found: dict[str, str] = {}
    for name in typed:
        bearers = stored.db.execute(query, (stored.campaign, fold(name))).fetchall()
        if len(bearers) == 1:
            found.update(bearers)
    return [{"key": key, "name": name} for key, name in found.items()]


def from_schema_1(stored: StoredCampaign) -> None:
    """Store the keys of the characters that wards and open attempts name, which schema 1 kept only as typed text.

    A migrated file and an imported version 1 export both need this.
    """
    for ward in load(stored, "ward"):
        ward["plan"]["named"] = _players_called(stored, ward["plan"]["subjects"])
        save(stored, "ward", ward)
    for attempt in load(stored, "attempt", only_live=True):
        request = attempt["request"]
        target = request.get("target", "")
        request["named"] = _players_called(stored, (target, *target.split(",")))
        if plan := request.get("ward"):
            plan["named"] = _players_called(stored, plan["subjects"])
        save(stored, "attempt", attempt)


def upgrade(db: sqlite3.Connection) -> None:
    """Bring every campaign in a file of schema 1 up to date."""
    for stored in campaigns_in(db):
        _forget_old_changes(stored)
        _refold(stored)
        from_schema_1(stored)


def current_key(stored: StoredCampaign, key: str) -> str:
    """Return a button's key, with any fingerprint from schema 1 replaced by the one that its name has now."""

    def current(found: re.Match[str]) -> str:
        query = "SELECT new FROM fingerprints WHERE campaign = ? AND old = ?"
        row = stored.db.execute(query, (stored.campaign, found[0])).fetchone()
        return str(row[0]) if row else found[0]

    return _FINGERPRINT.sub(current, key)
