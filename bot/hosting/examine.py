"""Examine a guild's file from outside the bot, without changing it."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from bot.store import campaigns, outbox, schema
from bot.store.disk.directory import side_files, sqlite_uri
from bot.store.errors import Damaged, trouble_from
from bot.store.journal import journal
from bot.store.kinds import MODELS
from bot.store.things import Things
from rules.characters.character import Character

LOCK_WAIT_SECONDS = 5


class Unsound(Exception):
    """This says what is wrong with a file, in words that follow its name. They never quote its contents."""


class Unreadable(Exception):
    """The file could not be looked at, which says nothing of what it holds."""


def _options(file: Path, at_rest: bool) -> str:
    """Return the options with which SQLite can open that file and leave it as it was."""
    log, index = side_files(file)
    if log.exists():
        # A connection that may write would fold a crashed bot's log into the file as it closed.
        return "mode=ro&readonly_shm=1" if at_rest and index.exists() else "mode=ro"
    # A read-only connection would leave an empty log and index behind.
    return "immutable=1" if at_rest else "mode=rw"


@contextmanager
def snapshot(file: Path, at_rest: bool = False) -> Iterator[sqlite3.Connection]:
    """Open a view of a file as it is at one moment.

    If `at_rest` promises that nothing writes to it, not even its index is touched.
    """
    try:
        # Checked here, since SQLite deletes the log of an empty file, and that log may be all that is left.
        if not file.exists():
            raise Unsound("is missing")
        if not file.stat().st_size:
            raise Unsound("is empty")
        uri = sqlite_uri(file.absolute(), _options(file, at_rest))
        with closing(sqlite3.connect(uri, uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None)) as db:
            db.executescript("PRAGMA query_only = ON; BEGIN")
            yield db
    except (Damaged, ValidationError, UnicodeDecodeError):
        raise Unsound("holds a record that cannot be read") from None
    except sqlite3.Error as error:
        trouble = trouble_from(error)
        if trouble is None or isinstance(trouble, Damaged):
            raise Unsound("is damaged") from None
        raise Unreadable(str(error)) from None
    except OSError as error:
        raise Unreadable(error.strerror) from None


def _campaigns(db: sqlite3.Connection) -> list[Things]:
    return [Things(db, number) for number in campaigns.everything(db)]


def require_sound(db: sqlite3.Connection) -> int:
    """Raise `Unsound` unless a file is intact, and return its schema version.

    That may be older or newer than this release's.
    """
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise Unsound("fails SQLite's integrity check")
    if not db.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
        raise Unsound("is empty")
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise Unsound("is not a Fluxbot file")
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    if version == len(schema.migrations()):
        # SQLite checks its pages, not the documents in them.
        outbox.owed(db)
        for things in _campaigns(db):
            for model in MODELS.values():
                things.all(model)
    return version


def unbalanced(db: sqlite3.Connection) -> int:
    """Return how many characters have a Flux Point balance that is not the sum of their ledger."""
    count = 0
    for things in _campaigns(db):
        sums: Counter[str] = Counter()
        for _, entry in journal.everything(things):
            for posting in entry.private.ledger:
                sums[posting.who] += posting.change
        count += sum(sums[one.key] != (one.fluxon.points if one.fluxon else 0) for one in things.all(Character))
    return count
