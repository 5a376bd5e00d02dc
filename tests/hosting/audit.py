"""What a guild's file holds after a kill, read with plain SQL."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def copy_of(file):
    """So that recovering the log is left to the bot."""
    with TemporaryDirectory() as folder:
        for part in file.parent.glob(f"{file.name}*"):
            shutil.copy(part, folder)
        with closing(sqlite3.connect(Path(folder, file.name))) as db:
            yield db


class Audit:
    def __init__(self, file):
        with copy_of(file) as db:
            self._read(db)

    def _read(self, db):
        def documents(kind):
            return [json.loads(doc) for (doc,) in db.execute("SELECT doc FROM things WHERE kind = ?", (kind,))]

        self.integrity = db.execute("PRAGMA integrity_check").fetchall()
        self.journalled = [number for (number,) in db.execute("SELECT interaction FROM journal ORDER BY id")]
        self.owed = db.execute("SELECT count(*) FROM outbox").fetchone()[0]
        self.attempts = documents("attempt")
        self.balances = {one["name"]: one["fluxon"]["points"] for one in documents("character") if one["fluxon"]}
        self.ledger, self.balance_after, sums = Counter(), {}, Counter()
        for campaign, number, private in db.execute("SELECT campaign, interaction, private FROM journal ORDER BY id"):
            for posting in json.loads(private)["ledger"]:
                self.ledger[posting["name"]] += posting["change"]
                self.balance_after[number] = posting["balance"]
                sums[campaign, posting["who"]] += posting["change"]
                assert sums[campaign, posting["who"]] == posting["balance"]
