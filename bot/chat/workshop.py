"""Sharing out the workers, so that one member's or one server's heavy work cannot keep the rest waiting."""

import asyncio
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.chat.limiter import Limiter
from bot.progress import Listener
from bot.store.trouble import Trouble
from bot.worker import Stopped, Worker
from rules.base import Refusal

T = TypeVar("T")

UPLOADS_PER_MINUTE, JOBS_PER_MINUTE = 20, 5
HELD_FILES = 2

_RESTARTING = "The bot is restarting, so nothing was changed. Try again in a minute."


class Lane:
    """Work of one sort. Each server has one place in the queue, so servers take turns."""

    def __init__(self, limiter: Limiter, workers: int, seconds: float, too_much: str) -> None:
        self.limiter, self._seconds, self._too_much = limiter, seconds, too_much
        self._places = asyncio.Semaphore(workers)
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._working: set[Worker] = set()
        self._closed = False

    def turn(self, guild: int) -> asyncio.Lock:
        return self._turns.setdefault(guild, asyncio.Lock())

    def _run(self, job: Callable[[], T], listener: Listener) -> T:
        self._working.add(worker := Worker.hire())
        try:
            if self._closed:
                worker.stop()
            return worker.run(job, self._seconds, listener)
        except Stopped:
            raise (Trouble(_RESTARTING) if self._closed else Refusal(self._too_much)) from None
        finally:
            self._working.discard(worker)

    async def run(self, job: Callable[[], T], listener: Listener) -> T:
        async with self._places:
            listener(0)
            return await asyncio.to_thread(self._run, job, listener)

    def close(self) -> None:
        self._closed = True
        for worker in self._working.copy():
            worker.stop()


class Workshop:
    def __init__(self, limited: bool) -> None:
        # A file is read whole, so one at a time. Long jobs stream, and must end while Discord still takes an answer.
        self.uploads = Lane(
            Limiter(UPLOADS_PER_MINUTE * limited, "upload"),
            workers=1,
            seconds=60,
            too_much="That file takes too much time or memory to read, so nothing was changed. Try a smaller one.",
        )
        self.jobs = Lane(
            Limiter(JOBS_PER_MINUTE * limited, "heavy command"),
            workers=2,
            seconds=12 * 60,
            too_much="That took too much time or memory, so nothing was changed. Tell whoever hosts the bot.",
        )
        self.held_files = asyncio.Semaphore(HELD_FILES)
        """Downloads that wait in memory for a worker."""

    def close(self) -> None:
        self.uploads.close()
        self.jobs.close()
