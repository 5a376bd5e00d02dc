"""Draw pictures off the event loop, one at a time, with servers taking turns."""

import asyncio
import logging
from contextlib import AsyncExitStack

from bot.cards.core.card import Chart
from bot.logs import trace
from bot.store.locks import KeyedLock

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.5


def _draw(chart: Chart) -> bytes:
    from bot.chat.picture import png

    return png(chart)


class Easel:
    def __init__(self) -> None:
        # matplotlib is not safe on two threads at once.
        self._drawing = asyncio.Lock()
        self._turns = KeyedLock[int]()

    async def draw(self, guild: int, chart: Chart) -> bytes | None:
        """Return a chart as a PNG, or None if the queue is too long or the drawing fails.

        The card has its figures in text anyway.
        """
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await held.enter_async_context(self._turns.of(guild))
                    await held.enter_async_context(self._drawing)
            except TimeoutError:
                return None
            try:
                return await asyncio.to_thread(_draw, chart)
            except Exception as error:
                log.warning("Guild %d: a picture could not be drawn: %s", guild, trace(error))
                return None
