"""This module lays out the data directory. Everything in it is readable by its owner only."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import mkdtemp
from urllib.parse import quote


def private_directory(path: Path) -> Path:
    """Create a directory that only its owner can use, unless it exists, and return its path."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def create_private(path: Path) -> bool:
    """Create an empty file that only its owner can use, or return False if it exists.

    An existing file is never opened, since closing any descriptor would drop SQLite's locks on it.
    """
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    return True


def sync_directory(path: Path) -> None:
    """Wait until a directory's list of files is on disk, where the system allows it."""
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def side_files(file: Path) -> tuple[Path, Path]:
    """Return the paths of a file's write-ahead log and of that log's index."""
    return file.with_name(f"{file.name}-wal"), file.with_name(f"{file.name}-shm")


def sqlite_uri(file: PurePath, options: str) -> str:
    """Return the URI by which SQLite opens a file with those options.

    `as_uri` will not do, since it makes a network share's server the URI's host, and SQLite refuses any host.
    """
    return f"file:{quote(os.fsencode(file), safe='')}?{options}"


def copy_database(source: sqlite3.Connection, target: Path) -> None:
    """Make a consistent copy of a database, even of one in use. The copy appears whole or not at all."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    create_private(partial)
    try:
        with closing(sqlite3.connect(partial)) as copy:
            copy.execute("PRAGMA fullfsync = ON")
            source.backup(copy)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@dataclass(frozen=True)
class Marks:
    """Marks are a set of guilds kept as empty files, so that it can be read without opening any guild's file."""

    path: Path

    def __contains__(self, guild: int) -> bool:
        return (self.path / str(guild)).exists()

    def add(self, *guilds: int) -> None:
        folder = private_directory(self.path)
        if sum(create_private(folder / str(guild)) for guild in guilds):
            sync_directory(folder)

    def discard(self, guild: int) -> None:
        (self.path / str(guild)).unlink(missing_ok=True)

    def guilds(self) -> list[int]:
        return [int(mark.name) for mark in self.path.glob("*") if mark.name.isdecimal()]

    def stamp(self, guild: int, when: float) -> None:
        """Mark a guild with a time, unless it is marked already."""
        mark = private_directory(self.path) / str(guild)
        if create_private(mark):
            os.utime(mark, (when, when))

    def stamped_before(self, when: float) -> list[int]:
        """Return the guilds that were marked at that time or earlier."""
        found = []
        for guild in self.guilds():
            with suppress(FileNotFoundError):
                if (self.path / str(guild)).stat().st_mtime <= when:
                    found.append(guild)
        return found


@dataclass(frozen=True)
class DataDirectory:
    """A DataDirectory knows where each file and each set of marks is kept."""

    path: Path

    def file(self, guild: int) -> Path:
        return self.path / f"{guild}.db"

    def guilds(self) -> list[int]:
        """Return the guilds that have a file."""
        return sorted(int(file.stem) for file in self.path.glob("*.db") if file.stem.isdecimal())

    def expected(self) -> list[int]:
        """Return the guilds that have a file, and those whose file has vanished."""
        return sorted({*self.guilds(), *self.known.guilds()})

    def before_migration(self, guild: int, version: int) -> Path:
        """Return the path of the copy that is made before a guild's file is migrated from that version."""
        return self.path / f"{guild}.db.v{version}"

    def delete(self, guild: int) -> None:
        """Delete a guild's file, with its copies, its marks and the records of its erasures."""
        self.known.discard(guild)
        # The file goes last: a log with no file would look like a loss.
        for file in sorted(self.path.glob(f"{guild}.db*"), reverse=True):
            file.unlink()
        self.owing.discard(guild)
        self.departed.discard(guild)
        for mark in self._erased.glob(f"{guild}-*"):
            mark.unlink()

    @property
    def _erased(self) -> Path:
        return self.path / "erased"

    def note_erasure(self, guild: int, user: int, at: int) -> None:
        """Record that a member erased their data.

        This is kept outside the guild's file, so that it outlasts a restore, which must then erase them again.
        """
        create_private(private_directory(self._erased) / f"{guild}-{user}-{at}")
        sync_directory(self._erased)

    def erased_since(self, guild: int, start: int) -> dict[int, int]:
        """Return the members who have erased their data since that time, each with when they last did."""
        marks = sorted(tuple(map(int, mark.name.split("-")[1:])) for mark in self._erased.glob(f"{guild}-*-*"))
        return {user: at for user, at in marks if at >= start}

    @property
    def known(self) -> Marks:
        """Return the guilds that have had a file, so that one which vanishes is missed."""
        return Marks(self.path / "known")

    @property
    def scratch(self) -> Path:
        """Return the folder for exports and imports under way.

        What a crash leaves there is deleted at the next start.
        """
        return self.path / "scratch"

    def new_scratch(self) -> Path:
        return Path(mkdtemp(dir=private_directory(self.scratch))).absolute()

    @property
    def owing(self) -> Marks:
        """Return the guilds that may owe messages: those open for writing, and those closed while they owed some."""
        return Marks(self.path / "owing")

    @property
    def departed(self) -> Marks:
        """Return the guilds that removed the bot, each stamped with when it did."""
        return Marks(self.path / "left")

    @property
    def lock(self) -> Path:
        return self.path / "fluxbot.lock"

    @property
    def synced(self) -> Path:
        """Return the path of the file that holds a digest of the commands that Discord was last sent."""
        return self.path / "commands.sha256"
