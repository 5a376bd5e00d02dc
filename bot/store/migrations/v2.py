"""What schema 1 lacked. This runs on things that `v3` has already reshaped."""

import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from hashlib import blake2s
from typing import Any

from bot.store import campaigns
from bot.store.journal import journal
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.attempts.wards import Ward, WardPlan, names_in
from rules.text import PHRASE_LENGTH, fingerprint, fold

_FINGERPRINT = re.compile(r"[0-9a-f]{16}")


def _first_fold(name: str) -> str:
    """Schema 1 dropped every combining mark, so that がき was かき."""
    return "".join(letter for letter in fold(name) if not unicodedata.combining(letter))


def _first_fingerprint(name: str) -> str:
    return blake2s(_first_fold(name).encode(), digest_size=8).hexdigest()


def _names(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _names(inner)
    elif isinstance(value, str) and len(value) <= PHRASE_LENGTH and not value.isascii():
        yield from (value, *value.split(","))


def _refold(things: Things) -> None:
    db, campaign = things.db, things.campaign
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
    db.executemany("INSERT INTO fingerprints VALUES (?, ?, ?)", moved)

    def address(old: str) -> str:
        kind, named, name = old.partition("~")
        return (
            f"{kind}~{folds.get(name, name)}" if named else _FINGERPRINT.sub(lambda at: prints.get(at[0], at[0]), old)
        )

    for number, touched, changes in reachable if moved else ():
        touched = {way: list(map(address, addresses)) for way, addresses in json.loads(touched).items()}
        changes = [change | {"key": prints.get(change["key"], change["key"])} for change in json.loads(changes)]
        values = (json.dumps(one, ensure_ascii=False, separators=(",", ":")) for one in (touched, changes))
        db.execute("UPDATE journal SET touched = ?, changes = ? WHERE id = ?", (*values, number))


def _key_the_subjects(things: Things) -> None:
    """Schema 1 kept a ward's subjects and an attempt's target only as typed."""

    def keyed(plan: WardPlan) -> WardPlan:
        return plan.but(named=things.players_called(plan.subjects))

    for ward in things.all(Ward):
        things.put(ward.but(plan=keyed(ward.plan)))
    for attempt in things.live(Attempt):
        asked = attempt.request
        asked = asked.but(
            named=things.players_called((asked.target, *names_in(asked.target))), ward=asked.ward and keyed(asked.ward)
        )
        things.put(attempt.but(request=asked))


def from_schema_1(things: Things) -> None:
    """What a migrated file and an imported version 1 export both need."""
    _key_the_subjects(things)


def upgrade(db: sqlite3.Connection) -> None:
    for number in campaigns.everything(db):
        things = Things(db, number)
        journal.forget_changes(things, -1)
        _refold(things)
        from_schema_1(things)


def current_key(things: Things, key: str) -> str:
    """A button's key, with any fingerprint from schema 1 replaced by the one that its name has now."""

    def current(found: re.Match[str]) -> str:
        query = "SELECT new FROM fingerprints WHERE campaign = ? AND old = ?"
        return str(next(iter(things.db.execute(query, (things.campaign, found[0]))), (found[0],))[0])

    return _FINGERPRINT.sub(current, key)
