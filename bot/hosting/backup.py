"""fluxbot backup: a copy of every guild's file, taken while the bot runs or not."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from bot.hosting.examine import Unsound, require_sound, snapshot
from bot.hosting.progress import each_file
from bot.store.directory import DataDirectory, copy_database, private_directory, side_files
from rules.base import Refusal
from rules.text import counted


def _prepare(data: DataDirectory, target: DataDirectory) -> None:
    try:
        private_directory(target.path)
        if target.path.samefile(data.path) or target.lock.exists():
            raise Refusal(f"{target.path} is a bot's data directory.\nGive the backup a folder of its own.")
    except OSError as error:
        raise Refusal(f"Cannot use {target.path}: {error.strerror}.\nGive a writable folder.") from None


def _counters(db: sqlite3.Connection) -> dict[tuple[int, str], int]:
    return {(campaign, name): value for campaign, name, value in db.execute("SELECT * FROM counters")}


def _has_gone_back(db: sqlite3.Connection, earlier: Path) -> bool:
    """No play, erasure or deletion lowers a counter, so a file with a lower one was emptied or replaced."""
    now = _counters(db)
    # A copy that is absent or damaged is not worth keeping.
    with suppress(Unsound), snapshot(earlier, at_rest=True) as copy:
        return any(value > now.get(name, 0) for name, value in _counters(copy).items())
    return False


def _copy(file: Path, target: Path) -> None:
    # One snapshot, so that what is copied is what was checked.
    with snapshot(file) as db:
        require_sound(db)
        if _has_gone_back(db, target):
            raise Unsound("has lost data that its earlier backup holds (restore that, or move it away)")
        # Left by whatever opened the earlier copy. SQLite would apply them to this one.
        for side in side_files(target):
            side.unlink(missing_ok=True)
        copy_database(db, target)


def backup(data: DataDirectory, target: DataDirectory) -> None:
    if not (guilds := data.expected()):
        raise Refusal(
            f"There are no server files in {data.path.absolute()} to back up.\n"
            "Run this where the bot runs, or set FLUX_DATA_DIR."
        )
    _prepare(data, target)
    copied = each_file(data, guilds, lambda guild: _copy(data.file(guild), target.file(guild)), "copied")
    print(f"Backed up {copied:,} of {counted(len(guilds), 'server file')} to {target.path}.")
    if copied < len(guilds):
        raise Refusal(
            "Earlier backups of the files that were not copied are untouched.\n"
            f"Check that {target.path} has room, and run: fluxbot doctor"
        )
