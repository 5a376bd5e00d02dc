"""This module is the way in to every guild's file."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from bot.store import outbox, schema
from bot.store.disk import opening
from bot.store.disk.directory import DataDirectory, private_directory, side_files
from bot.store.disk.pool import Pool, T, Work
from bot.store.errors import Damaged, Trouble, as_trouble

log = logging.getLogger(__name__)

# A connection takes a thread and up to three descriptors; these keep the process well under 1,024.
WRITERS = 128
READERS = 24
LOCK_WAIT_SECONDS = 2
CHECKED_BYTES = 8 * 1024 * 1024
"""Files up to this size are checked when first opened. Larger ones would keep a player waiting."""


class Store:
    """The Store runs reads and writes on each guild's file, which it creates, checks and migrates as needed."""

    def __init__(self, path: Path) -> None:
        self.directory = DataDirectory(path)
        self._writers = Pool(WRITERS, self._connect_writer, self._close_writer)
        # Autocomplete and forms cannot defer, so they get connections that never queue behind a write.
        self._readers = Pool(READERS, self._connect_reader)
        self._preparing: dict[int, threading.Lock] = {}
        self._prepared: dict[int, str] = {}
        """This holds the path of each guild's file that has been checked and migrated."""
        self._damaged: set[int] = set()
        self._delivered: dict[int, list[tuple[int, int]]] = {}
        self.unscrubbed: set[int] = set()
        """These are the guilds whose log a long read, such as a backup, kept from being emptied."""
        self.before_commit: Callable[[int, sqlite3.Connection], None] = lambda guild, db: None
        """This is called at the end of every write, on the guild's writing thread."""

    def _connect(self, guild: int) -> sqlite3.Connection:
        """Open a guild's file. The first time, check it and bring it up to date."""
        with self._preparing.setdefault(guild, threading.Lock()):
            opening.make_ready(self.directory, guild)
            file = self.directory.file(guild)
            crashed = guild not in self._prepared and side_files(file)[0].exists()
            db = opening.connect(file, LOCK_WAIT_SECONDS)
            try:
                if guild not in self._prepared:
                    schema.version_of(db)
                    small = file.stat().st_size <= CHECKED_BYTES
                    if small and db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                        raise Damaged
                    schema.migrate(db, self.directory, guild)
                    if crashed:
                        # The log may hold what an erasure removed, or most of an import that was cut off.
                        opening.empty_log(db)
                    self._prepared[guild] = str(file)
            except BaseException:
                db.close()
                raise
            return db

    def _connect_reader(self, guild: int) -> sqlite3.Connection:
        db = self._connect(guild)
        db.execute("PRAGMA query_only = ON")
        return db

    def _connect_writer(self, guild: int) -> sqlite3.Connection:
        private_directory(self.directory.path)
        self.directory.owing.add(guild)
        return self._connect(guild)

    def _close_writer(self, guild: int, db: sqlite3.Connection) -> None:
        """Clear the rows that were delivered, and take the guild's `owing` mark away if its outbox is empty."""
        # Should this fail, the mark stays, which costs one needless look at the next start.
        with suppress(sqlite3.Error, OSError):
            if self._delivered.get(guild) and guild not in self._damaged:
                self._writing_unsynced(guild, db, lambda _: None)
            if outbox.is_empty(db):
                self.directory.owing.discard(guild)

    async def _run(self, pool: Pool, guild: int, work: Work[T]) -> T:
        """Do a job on one of a pool's connections.

        A guild whose file is found to be damaged is refused from then on.
        """
        if guild in self._damaged:
            raise Damaged
        try:
            with as_trouble():
                return await pool.run(guild, work)
        except Trouble as trouble:
            if isinstance(trouble, Damaged):
                self._damaged.add(guild)
            log.warning("Guild %d: %s", guild, trouble)
            raise

    def settle_later(self, guild: int, row: int, interaction: int) -> None:
        """Clear an outbox row with the guild's next write, or when its file is closed, to spare a transaction."""
        self._delivered.setdefault(guild, []).append((row, interaction))

    def _writing(self, guild: int, db: sqlite3.Connection, work: Work[T]) -> T:
        """Do the work in one transaction, which also clears the rows that were left by `settle_later`."""
        # The event loop only appends to this list, and only this thread takes from it.
        delivered = self._delivered.get(guild, [])
        rows = delivered.copy()
        opening.require_present(self._prepared[guild])
        db.execute("BEGIN IMMEDIATE")
        with db:
            for row in rows:
                outbox.settle(db, *row)
            result = work(db)
            self.before_commit(guild, db)
        del delivered[: len(rows)]
        return result

    def _writing_unsynced(
        self, guild: int, db: sqlite3.Connection, work: Work[T], first: Work[None] | None = None
    ) -> T:
        db.execute("PRAGMA synchronous = NORMAL")
        try:
            if first:
                self._writing(guild, db, first)
            return self._writing(guild, db, work)
        finally:
            db.execute("PRAGMA synchronous = FULL")

    async def write(self, guild: int, work: Work[T]) -> T:
        """Do the work in one transaction, which is on disk before this returns. Any exception rolls it back."""
        return await self._run(self._writers, guild, lambda db: self._writing(guild, db, work))

    async def write_unsynced(self, guild: int, work: Work[T], *, first: Work[None] | None = None) -> T:
        """Do the work in one transaction, without waiting for the disk.

        This is for the outbox, where a power cut can only repeat a message. `first` is done in the same job, but is
        committed on its own beforehand, so it stands even if the work fails.
        """
        return await self._run(self._writers, guild, lambda db: self._writing_unsynced(guild, db, work, first))

    async def read(self, guild: int, work: Work[T]) -> T:
        """Do work that only reads, on one moment's view of the file. It never waits behind a write."""

        def reading(db: sqlite3.Connection) -> T:
            db.execute("BEGIN")
            with db:
                return work(db)

        return await self._run(self._readers, guild, reading)

    async def maintain(self, guild: int, work: Work[None]) -> None:
        """Do upkeep outside any transaction. Its failure must lose nothing, since a `Trouble` is ignored."""
        with suppress(Trouble):
            await self._run(self._writers, guild, work)

    def copies(self, guild: int) -> list[Path]:
        """Return the copies of a guild's file that were made before each of its migrations."""
        named = (self.directory.before_migration(guild, version) for version in range(len(schema.migrations())))
        return [copy.absolute() for copy in named if copy.exists()]

    async def delete_copies(self, guild: int, copies: Iterable[Path]) -> None:
        def work(_: sqlite3.Connection) -> None:
            for copy in copies:
                for file in (*side_files(copy), copy):
                    file.unlink(missing_ok=True)

        await self._run(self._writers, guild, work)

    async def scrub(self, guild: int) -> None:
        """Empty the write-ahead log, which still holds the old pages after an erasure."""

        def work(db: sqlite3.Connection) -> None:
            if opening.empty_log(db):
                self.unscrubbed.discard(guild)

        self.unscrubbed.add(guild)
        await self.maintain(guild, work)

    async def scrub_again(self) -> None:
        """Try again to empty each log that could not be emptied before."""
        self.unscrubbed -= self._damaged
        for guild in list(self.unscrubbed):
            await self.scrub(guild)

    async def delete(self, guild: int) -> None:
        """Close and delete a guild's file, and forget all about it."""
        await self._readers.release(guild)
        await self._writers.release(guild)
        self.directory.delete(guild)
        self._damaged.discard(guild)
        self._prepared.pop(guild, None)
        self._delivered.pop(guild, None)
        self.unscrubbed.discard(guild)

    async def close(self) -> None:
        await self._readers.close()
        await self._writers.close()
