"""Share out the workers, so that one member's or one server's heavy work cannot keep the rest waiting."""

import asyncio
from collections.abc import Callable
from functools import partial
from math import inf
from typing import TypeVar

from bot.chat.interactions.limiter import Limiter
from bot.chat.interactions.reply import Deadline, Late
from bot.files.formats.archive import is_small_zip
from bot.files.formats.upload import is_packed
from bot.progress import Listener
from bot.store.errors import Trouble
from bot.store.locks import KeyedLock
from bot.worker import Stopped, Worker
from rules.base import Refusal
from rules.language import in_language, later, noun, spoken

T = TypeVar("T")

UPLOADS_PER_MINUTE, JOBS_PER_MINUTE = 20, 5
SMALL_FILE = 2 * 1024 * 1024
"""This is in bytes. A sheet from GCA 5, the bulkiest format, is about half of it."""
HELD_SMALL_FILES, HELD_LARGE_FILES = 16, 2
"""These limit how many small and large downloads may wait in memory for a worker."""

_RESTARTING = later("The bot is restarting, so nothing was changed. Try again in a minute.")


class Lane:
    """A Lane runs work of one sort on a few workers.

    Each server has one job at a time in its queue, so servers take turns.
    """

    def __init__(self, limiter: Limiter, workers: int, seconds: float, too_much: str) -> None:
        self.limiter, self._seconds, self._too_much = limiter, seconds, too_much
        self._free_workers = asyncio.Semaphore(workers)
        self._turns = KeyedLock[int]()
        self._working: set[Worker] = set()
        self._closed = False

    def turn(self, guild: int) -> asyncio.Lock:
        """Return the lock that a server holds while it has a job in this lane."""
        return self._turns.of(guild)

    def _run(self, job: Callable[[], T], listener: Listener, seconds: float) -> T:
        worker = Worker.hire()
        self._working.add(worker)
        try:
            if self._closed:
                worker.stop()
            return worker.run(partial(in_language, spoken(), job), seconds, listener)
        finally:
            self._working.discard(worker)

    async def run(self, job: Callable[[], T], listener: Listener, deadline: Deadline) -> T:
        """Wait for a free worker and run a job in it. Refuse if it runs out of time or memory."""
        async with deadline.queueing(self._free_workers):
            listener(0)
            try:
                return await asyncio.to_thread(self._run, job, listener, min(self._seconds, deadline.left))
            except Stopped:
                if self._closed:
                    raise Trouble(_RESTARTING) from None
                if deadline.missed:
                    raise Late from None
                raise Refusal(self._too_much) from None

    def close(self) -> None:
        self._closed = True
        for worker in self._working.copy():
            worker.stop()


def _upload_lane(limiter: Limiter, workers: int) -> Lane:
    too_much = later("That file takes too much time or memory to read, so nothing was changed. Try a smaller one.")
    return Lane(limiter, workers, seconds=60, too_much=too_much)


class WorkerPool:
    """The WorkerPool has a lane for large uploads, one for small uploads, and one for other long jobs."""

    def __init__(self, limited: bool) -> None:
        # A large file can take most of a worker's memory, so they are read one at a time.
        self.uploads = _upload_lane(Limiter(UPLOADS_PER_MINUTE if limited else 0, noun("upload")), workers=1)
        # A server has one upload read at a time, so two servers always leave a worker for the rest.
        self._quick_uploads = _upload_lane(self.uploads.limiter, workers=3)
        # Long jobs stream, and have until their interaction's deadline.
        self.jobs = Lane(
            Limiter(JOBS_PER_MINUTE if limited else 0, noun("heavy command")),
            workers=2,
            seconds=inf,
            too_much=later("That took too much memory, so nothing was changed. Tell whoever hosts the bot."),
        )
        self._small_files = asyncio.Semaphore(HELD_SMALL_FILES)
        self._large_files = asyncio.Semaphore(HELD_LARGE_FILES)

    def room_for(self, size: int) -> asyncio.Semaphore:
        """Return the semaphore to hold from a file's download until it has been read.

        Large files have their own, so they cannot crowd out small ones.
        """
        return self._small_files if size <= SMALL_FILE else self._large_files

    def lane_for(self, data: bytes) -> Lane:
        """Return the lane that reads a file.

        Small files have workers of their own. A packed file is small only if it is known to unpack to little.
        """
        if len(data) > SMALL_FILE or (is_packed(data) and not is_small_zip(data, SMALL_FILE)):
            return self.uploads
        return self._quick_uploads

    def close(self) -> None:
        for lane in (self.uploads, self._quick_uploads, self.jobs):
            lane.close()
