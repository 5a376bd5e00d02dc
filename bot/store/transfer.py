"""Move whole campaigns in and out of a guild's file, with little of either in memory."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bot.store import campaigns, schema
from bot.store.disk.directory import DataDirectory
from bot.store.disk.opening import empty_log
from bot.store.kinds import KINDS, MODELS
from bot.store.outbox import TABLE
from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from rules.attempts.attempt import Rumour

DRAFTED = DEFAULT_CAMPAIGN + 1
"""This is the number of the campaign in a draft."""

_COPIED = {"things": None, "counters": None, "journal": "id", "topics": "entry"}
"""This names each table that an import fills, with its column that numbers journal entries."""


def document(things: Things, kind: str, key: str) -> str:
    """Return the JSON of one thing as it is stored."""
    query = "SELECT doc FROM things WHERE campaign = ? AND kind = ? AND key = ?"
    return str(things.db.execute(query, (things.campaign, kind, key)).fetchone()[0])


def documents(things: Things, kind: str) -> Iterator[str]:
    """Yield the JSON of each thing of that kind as it is stored, in the order of `Things.all`."""
    # Only the row numbers are sorted, or SQLite would copy every document to do it.
    rows = "SELECT rowid FROM things WHERE campaign = ? AND kind = ? ORDER BY length(key), key"
    for row in things.db.execute(rows, (things.campaign, kind)):
        yield things.db.execute("SELECT doc FROM things WHERE rowid = ?", row).fetchone()[0]


def documents_for_export(things: Things, kind: str) -> Iterator[str]:
    """Yield each with its present channel as its site, since an export holds no cards to say where it moved."""
    query = "SELECT key, channel FROM cards WHERE campaign = ? AND reader = ? AND channel AND kind IN (?, 'rumour')"
    channels = dict(things.db.execute(query, (things.campaign, TABLE, kind))) if KINDS[MODELS[kind]].carded else {}
    for doc in documents(things, kind):
        if not channels:
            yield doc
            continue
        thing = json.loads(doc)
        channel = channels.get(thing["key"], thing["site"])
        # The table's card for a hidden attempt is its rumour's.
        if rumour := thing.get("rumour"):
            channel = channels.get(Rumour(**rumour).card_of(thing["key"]), channel)
        yield json.dumps(thing | {"site": channel}, ensure_ascii=False, separators=(",", ":"))


@contextmanager
def draft(file: Path | None = None) -> Iterator[Things]:
    """Open an empty campaign in a file of its own, where an import can be checked.

    If no file is named, a temporary one is used, which is deleted when it is closed.
    """
    with closing(sqlite3.connect(file or "", isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        schema.migrate(db, DataDirectory(Path()), 0)
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -8192; BEGIN")
        for (index,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL").fetchall():
            db.execute(f"DROP INDEX {index}")
        yield Things(db, DRAFTED)
        db.commit()


def adopt(db: sqlite3.Connection, file: Path) -> int:
    """Copy a draft in as a new campaign, within the open transaction, and return its number.

    SQLite does the copying without the interpreter.
    """
    db.execute("ATTACH ? AS draft", (str(file),))
    (shift,) = db.execute("SELECT ifnull(max(id), 0) FROM main.journal").fetchone()
    values = {"number": campaigns.new_id(db), "shift": shift, "drafted": DRAFTED}
    for table, numbering in _COPIED.items():
        changed = {"campaign": ":number", numbering: f"{numbering} + :shift"}
        columns = ", ".join(changed.get(name, name) for _, name, *_ in db.execute(f"PRAGMA main.table_info({table})"))
        db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM draft.{table} WHERE campaign = :drafted", values)
    return int(values["number"])


def let_go(db: sqlite3.Connection) -> None:
    """Close the draft that `adopt` attached, and give back the disk that the log took.

    Call this outside any transaction.
    """
    if db.execute("SELECT 1 FROM pragma_database_list WHERE name = 'draft'").fetchall():
        db.execute("DETACH draft")
    empty_log(db)


def rehome_cards(things: Things) -> None:
    """Give each of an imported campaign's cards no channel, since its old ones are another server's or campaign's."""
    things.db.executemany(
        "INSERT INTO cards (campaign, kind, key, reader, channel, message, digest) "
        "SELECT campaign, kind, key, ?, 0, 0, '' FROM things WHERE campaign = ? AND kind = ?",
        [(TABLE, things.campaign, stored.kind) for stored in KINDS.values() if stored.carded],
    )
