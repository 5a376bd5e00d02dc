"""What a guild's file holds after a kill, read with plain SQL."""

import json
import sqlite3
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


def _with_its_log(file):
    log = file.with_name(f"{file.name}-wal")
    return {part.name: part.read_bytes() for part in (file, log) if part.exists()}


@contextmanager
def copy_of(file):
    """So that recovering the log is left to the bot."""
    # A bot that has just started moves the log into the file. Read across that, the pair would show an older state.
    parts = _with_its_log(file)
    while parts != (again := _with_its_log(file)):
        parts = again
    with TemporaryDirectory() as folder:
        for name, held in parts.items():
            Path(folder, name).write_bytes(held)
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
