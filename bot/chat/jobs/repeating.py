"""Repeat a job for as long as there is something to do, at no cost otherwise."""

from collections.abc import Awaitable, Callable

from discord.ext import tasks


class RepeatingJob:
    """A RepeatingJob runs every so many seconds once it is woken, until `wanted` returns something false."""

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
        """Start the repeats if there is something to do. The first comes after one interval."""
        if not self._loop.is_running() and self._wanted():
            self._loop.start()

    def end(self) -> None:
        """Stop the repeats for good."""
        self._wanted = lambda: False
        self._loop.cancel()
