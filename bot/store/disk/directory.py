"""The data directory. Everything in it is readable by its owner only."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import mkdtemp
from urllib.parse import quote


def private_directory(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def create_private(path: Path) -> bool:
    """False if it exists. It is then never opened: closing any descriptor would drop SQLite's locks on it."""
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    return True


def sync_directory(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def side_files(file: Path) -> tuple[Path, Path]:
    """SQLite's write-ahead log and its index."""
    return file.with_name(f"{file.name}-wal"), file.with_name(f"{file.name}-shm")


def sqlite_uri(file: PurePath, options: str) -> str:
    """Not `as_uri`, which makes a network share's server the URI's host, and SQLite refuses any host."""
    return f"file:{quote(os.fsencode(file), safe='')}?{options}"


def copy_database(source: sqlite3.Connection, target: Path) -> None:
    """A consistent copy, even of a file in use. It appears whole or not at all."""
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
    """A set of guilds kept as empty files, so that it can be read without opening any guild's file."""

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
        found = []
        for guild in self.guilds():
            with suppress(FileNotFoundError):
                if (self.path / str(guild)).stat().st_mtime <= when:
                    found.append(guild)
        return found


@dataclass(frozen=True)
class DataDirectory:
    path: Path

    def file(self, guild: int) -> Path:
        return self.path / f"{guild}.db"

    def guilds(self) -> list[int]:
        return sorted(int(file.stem) for file in self.path.glob("*.db") if file.stem.isdecimal())

    def expected(self) -> list[int]:
        """Those that have a file, and those whose file has vanished."""
        return sorted({*self.guilds(), *self.known.guilds()})

    def before_migration(self, guild: int, version: int) -> Path:
        return self.path / f"{guild}.db.v{version}"

    def delete(self, guild: int) -> None:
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
        """Outside the guild's file, so that it outlasts a restore, which must then erase them again."""
        create_private(private_directory(self._erased) / f"{guild}-{user}-{at}")
        sync_directory(self._erased)

    def erased_since(self, guild: int, start: int) -> dict[int, int]:
        """Who, and when last."""
        marks = sorted(tuple(map(int, mark.name.split("-")[1:])) for mark in self._erased.glob(f"{guild}-*-*"))
        return {user: at for user, at in marks if at >= start}

    @property
    def known(self) -> Marks:
        """Guilds that have had a file, so that one which vanishes is missed."""
        return Marks(self.path / "known")

    @property
    def scratch(self) -> Path:
        """Exports and imports under way. What a crash leaves here is deleted at the next start."""
        return self.path / "scratch"

    def new_scratch(self) -> Path:
        return Path(mkdtemp(dir=private_directory(self.scratch))).absolute()

    @property
    def owing(self) -> Marks:
        """Guilds that may owe messages: those open for writing, and those closed with an outbox."""
        return Marks(self.path / "owing")

    @property
    def departed(self) -> Marks:
        """Guilds that removed the bot, each stamped with when."""
        return Marks(self.path / "left")

    @property
    def lock(self) -> Path:
        return self.path / "fluxbot.lock"

    @property
    def synced(self) -> Path:
        return self.path / "commands.sha256"
