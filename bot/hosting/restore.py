"""fluxbot restore: putting a backup's files in place, and keeping those that they replace."""

from datetime import UTC, datetime
from pathlib import Path

from bot.hosting.erased import erase_again
from bot.hosting.examine import Unsound, require_sound, snapshot
from bot.hosting.lock import holding
from bot.hosting.progress import each_file
from bot.store import schema
from bot.store.directory import DataDirectory, copy_database, private_directory, side_files
from rules.base import Refusal
from rules.text import counted

SET_ASIDE = "replaced-"


def _restore(source: Path, data: DataDirectory, guild: int, aside: Path) -> None:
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
    if not (guilds := [guild for guild in source.guilds() if only in (None, guild)]):
        missing = "no server files" if only is None else f"no {source.file(only).name}"
        raise Refusal(f"{source.path} holds {missing}.\nGive a folder that fluxbot backup wrote.")
    if data.path.exists() and source.path.samefile(data.path):
        raise Refusal(f"{source.path} is the data directory itself.\nGive a folder that fluxbot backup wrote.")
    return guilds


def restore(source: DataDirectory, data: DataDirectory, only: int | None = None) -> None:
    guilds = _chosen(source, data, only)
    with holding(data, "Stop it before you restore."):
        aside = data.path / f"{SET_ASIDE}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
        restored = each_file(source, guilds, lambda guild: _restore(source.file(guild), data, guild, aside), "restored")
    print(f"Restored {restored:,} of {counted(len(guilds), 'server file')} to {data.path}.")
    if aside.exists():
        print(f"What they replaced is in {aside}. To go back, restore that folder.")
    if restored < len(guilds):
        raise Refusal("Some files were not restored.\nMend the cause given above, or try another backup with --server.")
