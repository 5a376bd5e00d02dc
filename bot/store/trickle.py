"""Large writes reach the disk, and large files leave it, in steps. Every other server's commit queues behind them."""

import asyncio
import os
import sqlite3
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from bot.store import schema, syncing
from bot.store.disk.directory import side_files

STEP = 16 * 1024 * 1024
"""Bytes to free at once."""


@asynccontextmanager
async def trickling(*files: Path) -> AsyncIterator[None]:
    """Keeps these files synced, from when they exist."""

    def start() -> subprocess.Popen[bytes]:
        # A process of its own, since closing any descriptor of a database drops that process's locks on it.
        command = [sys.executable, "-I", "-S", syncing.__file__, *map(str, files)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)

    process = await asyncio.to_thread(start)
    try:
        yield
    finally:
        process.kill()
        await asyncio.to_thread(process.communicate)


def files_of(db: sqlite3.Connection) -> dict[str, Path]:
    """Its own, called main, and any that are attached."""
    return {name: Path(file) for _, name, file in db.execute("PRAGMA database_list")}


def _steps_down(file: Path) -> range:
    with suppress(FileNotFoundError):
        return range(file.stat().st_size - STEP, 0, -STEP)
    return range(0)


def whittle(file: Path) -> None:
    """Cut a scratch file down to almost nothing."""
    with suppress(OSError), file.open("r+b") as opened:
        for size in _steps_down(file):
            opened.truncate(size)
            os.fsync(opened)


def empty_log(db: sqlite3.Connection) -> bool:
    """Outside any transaction. False if a long read, such as a backup, is in the way."""
    # The first write after a checkpoint cuts the log to its limit.
    touch = f"PRAGMA wal_checkpoint; PRAGMA user_version = {schema.version_of(db)}"
    try:
        for size in _steps_down(side_files(files_of(db)["main"])[0]):
            db.executescript(f"PRAGMA journal_size_limit = {size}; {touch}")
    finally:
        db.execute("PRAGMA journal_size_limit = -1").fetchall()
    ((busy, _, _),) = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    return not busy
