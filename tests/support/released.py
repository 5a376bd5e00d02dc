"""Loading the file or the export that a release wrote of one game."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.disk.directory import create_private, private_directory


class Release:
    def __init__(self, schema, game=""):
        self.folder = Path(__file__).parents[1] / "migrations" / f"schema{schema}" / game
        self.ids = json.loads((self.folder / "ids.json").read_text(encoding="utf-8"))

    def here(self, t, stored):
        """With this run's ids for the server, its channel and its members."""
        ids = {str(old): str(getattr(t, name).id) for name, old in self.ids["ids"].items()}
        # Any other is an interaction's or a message's, and must not meet one of this run's.
        return re.sub(r"\b\d{19}\b", lambda found: ids.get(found[0], found[0][1:]), stored)

    def read(self, t, name):
        return self.here(t, (self.folder / name).read_text(encoding="utf-8"))

    async def from_file(self, t):
        create_private(file := private_directory(t.folder) / f"{t.guild.id}.db")
        with closing(sqlite3.connect(file)) as db:
            db.executescript(f"PRAGMA secure_delete = ON; {self.read(t, 'file.sql')}")

    async def from_export(self, t):
        await t.ok(t.admin, "campaign gm", user=t.gm)
        offer = await t.ok(t.gm, "campaign import", file=("campaign.json", self.read(t, "campaign.json").encode()))
        await t.step(t.gm, offer.response, "Confirm")


async def migrated(t, age):
    """Let `age` put the file's contents as schema 2 held them, and start again on that."""
    await t.bot.close()
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute("PRAGMA secure_delete = ON")
        age(db)
        db.execute("ALTER TABLE outbox RENAME COLUMN pending TO debt")
        db.execute("DROP TABLE private_threads")
        db.execute("PRAGMA user_version = 2")
    await t.restart()


def worded(hint):
    """The leader's Sense, as schema 1 stored it."""
    query = "UPDATE things SET doc = json_set(doc, '$.senses', 1, '$.hint', ?) WHERE kind = 'attempt'"
    return lambda db: db.execute(query, (hint,))
