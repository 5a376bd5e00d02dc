"""fluxbot backup: a copy of every guild's file, taken while the bot runs or not."""

from pathlib import Path

from bot.hosting.examine import require_sound, side_files, snapshot
from bot.hosting.progress import each_file
from bot.store.directory import DataDirectory, copy_database, private_directory
from rules.base import Refusal
from rules.text import counted


def _prepare(data: DataDirectory, target: DataDirectory) -> None:
    try:
        private_directory(target.path)
        if target.path.samefile(data.path) or target.lock.exists():
            raise Refusal(f"{target.path} is a bot's data directory.\nGive the backup a folder of its own.")
    except OSError as error:
        raise Refusal(f"Cannot use {target.path}: {error.strerror}.\nGive a writable folder.") from None


def _copy(file: Path, target: Path) -> None:
    # One snapshot, so that what is copied is what was checked.
    with snapshot(file) as db:
        require_sound(db)
        # Left by whatever opened the earlier copy. SQLite would apply them to this one.
        for side in side_files(target):
            side.unlink(missing_ok=True)
        copy_database(db, target)


def backup(data: DataDirectory, target: DataDirectory) -> None:
    if not (guilds := data.guilds()):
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
