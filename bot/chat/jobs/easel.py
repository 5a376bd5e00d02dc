"""Drawing pictures off the event loop, one at a time, with servers taking turns."""

import asyncio
from contextlib import AsyncExitStack
from weakref import WeakValueDictionary

from bot.cards.core.card import Chart

PATIENCE_SECONDS = 1.5


def _draw(chart: Chart) -> bytes:
    from bot.chat.picture import png

    return png(chart)


class Easel:
    def __init__(self) -> None:
        # matplotlib is not safe on two threads at once.
        self._place = asyncio.Lock()
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def draw(self, guild: int, chart: Chart) -> bytes | None:
        """None if the queue is too long. The card has its figures in text, and should not wait."""
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await held.enter_async_context(self._turns.setdefault(guild, asyncio.Lock()))
                    await held.enter_async_context(self._place)
            except TimeoutError:
                return None
            return await asyncio.to_thread(_draw, chart)
