"""A job that comes round again for as long as there is something to do, and costs nothing otherwise."""

from collections.abc import Awaitable, Callable

from discord.ext import tasks


class RepeatingJob:
    def __init__(self, job: Callable[[], Awaitable[None]], seconds: float, wanted: Callable[[], object]) -> None:
        self._job, self._wanted = job, wanted
        self._loop = tasks.loop(seconds=seconds)(self._turn)

    async def _turn(self) -> None:
        # The loop's first turn comes at once, when whoever woke it has only just tried.
        if self._loop.current_loop:
            await self._job()
        if not self._wanted():
            self._loop.stop()

    def wake(self) -> None:
        if not self._loop.is_running() and self._wanted():
            self._loop.start()

    def end(self) -> None:
        self._wanted = lambda: False
        self._loop.cancel()
