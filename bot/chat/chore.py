"""A job that comes round again for as long as there is something to do, and costs nothing otherwise."""

import asyncio
from collections.abc import Awaitable, Callable


class Chore:
    def __init__(self, job: Callable[[], Awaitable[None]], seconds: float, wanted: Callable[[], object]) -> None:
        self._job, self._seconds, self._wanted = job, seconds, wanted
        self._task: asyncio.Task[None] | None = None

    async def _repeat(self) -> None:
        while self._wanted():
            await asyncio.sleep(self._seconds)
            await self._job()

    def wake(self) -> None:
        if (self._task is None or self._task.done()) and self._wanted():
            self._task = asyncio.create_task(self._repeat())

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()
