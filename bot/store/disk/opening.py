"""Open a guild's file, without ever mistaking a lost one for a new one."""

import os
import sqlite3
import stat
from contextlib import closing, suppress
from pathlib import Path

from bot.store import schema
from bot.store.disk.directory import DataDirectory, create_private, private_directory, side_files, sync_directory
from bot.store.errors import Damaged, ReadOnly

OLDEST_SQLITE = (3, 35)
"""This is the first version that has RETURNING."""

# On macOS only fullfsync reaches the disk itself. Elsewhere it does nothing.
_SETTINGS = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA cache_size = -128"


def connect(file: Path, wait_seconds: float = 0) -> sqlite3.Connection:
    """Open a file so that each commit waits for the disk and what is deleted is overwritten."""
    db = sqlite3.connect(file, timeout=wait_seconds, isolation_level=None)
    try:
        db.executescript(_SETTINGS)
    except BaseException:
        db.close()
        raise
    return db


def is_writable(file: Path) -> bool:
    """Return whether this user may read and write a file.

    A file marked read-only is left alone even by root, who could write to it.
    """
    return bool(file.stat().st_mode & stat.S_IWUSR) and os.access(file, os.R_OK | os.W_OK)


def require_present(file: str) -> None:
    """Raise `Damaged` if a file is missing or empty.

    SQLite would take an empty file for a new one, and would go on writing to a deleted one.
    """
    # Every action comes here, and pathlib would cost more than the call itself.
    with suppress(FileNotFoundError):
        if os.stat(file).st_size:  # noqa: PTH116
            return
    raise Damaged


def _create(directory: DataDirectory, guild: int) -> None:
    """Create a guild's file. It appears whole or not at all, so an empty file is always one that lost its contents."""
    file = directory.file(guild)
    new = file.with_name(f"{file.name}.new")
    for left_over in (new, *side_files(new)):
        left_over.unlink(missing_ok=True)
    create_private(new)
    with closing(connect(new)) as db:
        schema.migrate(db, directory, guild)
    new.rename(file)
    sync_directory(directory.path)


def make_ready(directory: DataDirectory, guild: int) -> None:
    """Create the file of a guild that never had one, or else check that it is there to be written."""
    private_directory(directory.path)
    file = directory.file(guild)
    if not (file.exists() or guild in directory.known or side_files(file)[0].exists()):
        _create(directory, guild)
    require_present(str(file))
    directory.known.add(guild)
    if not is_writable(file):
        raise ReadOnly
    for side in side_files(file):
        # SQLite gives these the file's mode when it makes them, and they keep it when the file's is put right.
        with suppress(FileNotFoundError):
            if not is_writable(side):
                side.chmod(0o600)


def empty_log(db: sqlite3.Connection) -> bool:
    """Empty the write-ahead log, or return False if a long read, such as a backup, is in the way.

    Call this outside any transaction.
    """
    ((busy, _, _),) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    return not busy
