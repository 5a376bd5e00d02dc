"""This module gives each connection a thread, and limits how many are open."""

import asyncio
import sqlite3
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import aiosqlite

from bot.store.errors import Trouble
from bot.store.locks import KeyedLock
from rules.language import in_language, spoken

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]


class Connection(aiosqlite.Connection):
    """A Connection is one open file, with the thread on which all its work is done."""

    async def open(self) -> None:
        try:
            await self
        except Exception:
            # aiosqlite only tells its thread to stop. One that outlived the event loop would die with a traceback.
            await asyncio.to_thread(self._thread.join)
            raise

    async def run(self, work: Work[T]) -> T:
        """Do a whole job on the connection's thread.

        That takes one hop, and leaves no await at which the job could be cut in half.
        """
        result: T = await self._execute(in_language, spoken(), partial(work, self._conn))  # type: ignore[no-untyped-call]
        return result


class Pool:
    """A Pool holds at most `size` connections, one for each guild, each doing one job at a time.

    When it is full, the one that was least recently used is closed.
    """

    def __init__(
        self,
        size: int,
        connect: Callable[[int], sqlite3.Connection],
        on_close: Callable[[int, sqlite3.Connection], None] = lambda guild, db: None,
    ) -> None:
        self._size, self._connect, self._on_close = size, connect, on_close
        self._idle: OrderedDict[int, Connection] = OrderedDict()
        self._busy = 0
        self._free_connections = asyncio.Semaphore(size)
        self._turns = KeyedLock[int]()
        self._closing: dict[int, asyncio.Task[None]] = {}
        self._closed = False

    async def run(self, guild: int, work: Work[T]) -> T:
        """Do a job on a guild's connection, after that guild's earlier jobs."""
        # The guild's turn comes first, so one slow guild queues on its own and takes a single connection.
        async with self._turns.of(guild), self._free_connections:
            if self._closed:
                raise Trouble("The bot is restarting, so nothing was changed. Try again in a minute.")
            self._busy += 1
            try:
                connection = self._idle.pop(guild, None) or await self._open(guild)
                try:
                    return await connection.run(work)
                finally:
                    self._idle[guild] = connection
            finally:
                self._busy -= 1

    async def _open(self, guild: int) -> Connection:
        """Open a guild's connection, first closing the longest idle one if the pool is full."""
        await self._shut(guild)
        if self._idle and len(self._idle) + self._busy > self._size:
            await self._shut(next(iter(self._idle)))
        connection = Connection(partial(in_language, spoken(), partial(self._connect, guild)), iter_chunk_size=64)
        await connection.open()
        return connection

    async def _shut(self, guild: int) -> None:
        """Close a guild's idle connection, and wait for that. The closing goes on even if the caller is cancelled."""

        async def close(connection: Connection) -> None:
            try:
                await connection.run(lambda db: self._on_close(guild, db))
            finally:
                await connection.close()
                del self._closing[guild]

        if connection := self._idle.pop(guild, None):
            self._closing[guild] = asyncio.create_task(close(connection))
        if closing := self._closing.get(guild):
            await asyncio.shield(closing)

    async def release(self, guild: int) -> None:
        """Close a guild's connection once its earlier jobs are done."""
        async with self._turns.of(guild):
            await self._shut(guild)

    async def close(self) -> None:
        """Refuse any further job, and close every connection."""
        self._closed = True
        for guild in {*self._turns.keys_in_use(), *self._idle, *self._closing}:
            await self.release(guild)
