"""Run `fluxbot backup` and `fluxbot restore`.

They take the servers' files one by one, so that a bad one stops no other.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.fair_dice import fair_die
from bot.hosting.examine import Unreadable, Unsound, require_sound, snapshot
from bot.hosting.system import holding
from bot.play.core.scene import Caller, Scene
from bot.play.privacy import erasure
from bot.store import schema
from bot.store.disk import opening
from bot.store.disk.directory import DataDirectory, copy_database, private_directory, side_files
from bot.store.journal import journal
from rules.base import Refusal
from rules.text import counted

SET_ASIDE = "replaced-"


def erase_again(file: Path, data: DataDirectory, guild: int) -> None:
    """Repeat in a restored file each erasure that was made since it was last played in.

    A file that was played in after an erasure has had it already, and may hold what that member has done since.
    """
    with closing(opening.connect(file)) as db:
        if not (erased := data.erased_since(guild, journal.last_played(db))):
            return
        # The copy that a migration keeps would hold them too.
        with TemporaryDirectory(dir=private_directory(data.scratch)) as folder:
            schema.migrate(db, DataDirectory(Path(folder)), guild)
        db.execute("BEGIN IMMEDIATE")
        with db:
            for user, at in erased.items():
                scene = Scene(db, Caller(guild, user, at=at), die=fair_die)
                erasure.discard_uploads(scene, erasure.find(scene, ()))
                erasure.erase(scene)


def each_file(source: DataDirectory, guilds: list[int], work: Callable[[int], None], done: str) -> int:
    """Do the work for each guild, and return for how many it succeeded.

    It prints a line for each, such as "[1/2] 11.db copied".
    """
    count = 0
    for place, guild in enumerate(guilds, 1):
        try:
            work(guild)
        except Unsound as fault:
            outcome = f"{fault}: NOT {done}"
        except Unreadable as fault:
            outcome = f"NOT {done}: {fault}"
        else:
            outcome, count = done, count + 1
        print(f"[{place}/{len(guilds)}] {source.file(guild).name} {outcome}", flush=True)
    return count


def _prepare(data: DataDirectory, target: DataDirectory) -> None:
    """Create the backup's folder, and refuse one that is a bot's data directory."""
    try:
        private_directory(target.path)
        if target.path.samefile(data.path) or target.lock.exists():
            raise Refusal.worded(f"{target.path} is a bot's data directory.\nGive the backup a folder of its own.")
    except OSError as error:
        raise Refusal.worded(f"Cannot use {target.path}: {error.strerror}.\nGive a writable folder.") from None


def _counters(db: sqlite3.Connection) -> dict[tuple[int, str], int]:
    return {(campaign, name): value for campaign, name, value in db.execute("SELECT * FROM counters")}


def _has_gone_back(db: sqlite3.Connection, earlier: Path) -> bool:
    """Return whether any counter in a file is lower than in its earlier backup.

    No play, erasure or deletion lowers a counter, so such a file was emptied or replaced.
    """
    now = _counters(db)
    # A copy that is absent or damaged is not worth keeping.
    with suppress(Unsound), snapshot(earlier, at_rest=True) as copy:
        return any(value > now.get(name, 0) for name, value in _counters(copy).items())
    return False


def _copy(file: Path, target: Path) -> None:
    """Back up one file, unless it is unsound or has lost data that its earlier backup holds."""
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
    """Copy every server's file to the target folder. This is safe while the bot runs."""
    if not (guilds := data.expected()):
        raise Refusal.worded(
            f"There are no server files in {data.path.absolute()} to back up.\n"
            "Run this where the bot runs, or set FLUX_DATA_DIR."
        )
    _prepare(data, target)
    copied = each_file(data, guilds, lambda guild: _copy(data.file(guild), target.file(guild)), "copied")
    print(f"Backed up {copied:,} of {counted(len(guilds), 'server file')} to {target.path}.")
    if copied < len(guilds):
        raise Refusal.worded(
            "Earlier backups of the files that were not copied are untouched.\n"
            f"Check that {target.path} has room, and run: fluxbot doctor"
        )


def _restore(source: Path, data: DataDirectory, guild: int, aside: Path) -> None:
    """Put one backed-up file in place, and move the file that it replaces to `aside`."""
    file = data.file(guild)
    arriving = file.with_name(f"{file.name}.restoring")
    with snapshot(source, at_rest=True) as db:
        if require_sound(db) > len(schema.migrations()):
            raise Unsound("is from a newer Fluxbot")
        # Left by a restore that was cut off. SQLite would apply them to this copy.
        for side in side_files(arriving):
            side.unlink(missing_ok=True)
        copy_database(db, arriving)
        erase_again(arriving, data, guild)
        data.owing.add(guild)
        # The old log goes with the old file: it holds that file's last actions, and would corrupt the new one.
        for old in (*side_files(file), file):
            if old.exists():
                old.rename(private_directory(aside) / old.name)
        arriving.rename(file)


def _chosen(source: DataDirectory, data: DataDirectory, only: int | None) -> list[int]:
    """Return the guilds to restore, or refuse a folder that has none or is the data directory itself."""
    if not (guilds := [guild for guild in source.guilds() if only in (None, guild)]):
        missing = "no server files" if only is None else f"no {source.file(only).name}"
        raise Refusal.worded(f"{source.path} holds {missing}.\nGive a folder that fluxbot backup wrote.")
    if data.path.exists() and source.path.samefile(data.path):
        raise Refusal.worded(f"{source.path} is the data directory itself.\nGive a folder that fluxbot backup wrote.")
    return guilds


def restore(source: DataDirectory, data: DataDirectory, only: int | None = None) -> None:
    """Put back the files of a backup, or only one guild's, and keep those that they replace."""
    guilds = _chosen(source, data, only)
    with holding(data, "Stop it before you restore."):
        aside = data.path / f"{SET_ASIDE}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        restored = each_file(source, guilds, lambda guild: _restore(source.file(guild), data, guild, aside), "restored")
    print(f"Restored {restored:,} of {counted(len(guilds), 'server file')} to {data.path}.")
    if aside.exists():
        print(f"What they replaced is in {aside}. To go back, restore that folder.")
    if restored < len(guilds):
        raise Refusal.worded(
            "Some files were not restored.\nMend the cause given above, or try another backup with --server."
        )
