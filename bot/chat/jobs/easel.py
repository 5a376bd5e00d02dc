"""Draw pictures off the event loop, with servers taking turns."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from cachetools import LRUCache

from bot.cards.core.card import Chart
from bot.cards.core.map_view import MapView
from bot.chat.render import Address
from bot.logs import trace
from bot.store.locks import KeyedLock
from bot.store.store import Store
from bot.store.things import Things
from rules.maps.battle_map import BattleMap

if TYPE_CHECKING:
    from bot.chat.maps.ground import Ground

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 1.5
CACHED_GROUND_BYTES = 64 * 2**20
"""The decoded maps that are kept, for all servers together, take at most this much memory."""


def _draw_chart(chart: Chart) -> bytes:
    from bot.chat.picture import png

    return png(chart)


def _decode_map(battle_map: BattleMap) -> "Ground":
    from bot.chat.maps.ground import ground_of

    return ground_of(battle_map)


def _draw_map(view: MapView, ground: "Ground") -> bytes:
    from bot.chat.maps.painting import jpeg

    return jpeg(view, ground)


class _Queue:
    """A _Queue runs a few drawings at a time, and only one for each server."""

    def __init__(self, at_once: int) -> None:
        self.places = asyncio.Semaphore(at_once)
        self._turns = KeyedLock[int]()

    async def run(self, guild: int, drawing: Callable[[], Awaitable[bytes | None]]) -> bytes | None:
        """Return what a drawing gives, or None if the queue is too long or the drawing fails."""
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await held.enter_async_context(self._turns.of(guild))
                    await held.enter_async_context(self.places)
            except TimeoutError:
                return None
            try:
                return await drawing()
            except Exception as error:
                log.warning("Guild %d: a picture could not be drawn: %s", guild, trace(error))
                return None


class Easel:
    def __init__(self, store: Store) -> None:
        self._store = store
        # matplotlib is not safe on two threads at once.
        self._charts = _Queue(at_once=1)
        # With two places, one server's huge map does not hold up the others' maps.
        self._maps = _Queue(at_once=2)
        self._grounds: LRUCache[str, Ground] = LRUCache(CACHED_GROUND_BYTES, getsizeof=attrgetter("size_in_bytes"))
        self._under_way: set[asyncio.Task[bytes | None]] = set()

    async def _map(self, address: Address, view: MapView) -> bytes | None:
        """Draw a map, or return None if it is no longer stored."""
        ground = self._grounds.get(view.map_key)
        if ground is None:
            battle_map = await self._store.read(
                address.guild, lambda db: Things(db, address.campaign).peek(BattleMap, view.map_key)
            )
            if battle_map is None:
                return None
            ground = await asyncio.to_thread(_decode_map, battle_map)
            self._grounds[ground.map_key] = ground
        return await asyncio.to_thread(_draw_map, view, ground)

    async def draw(self, address: Address, subject: Chart | MapView, seconds: float | None = None) -> bytes | None:
        """Return a chart as a PNG or a map as a JPEG, or None if it cannot be drawn, or not within those seconds.

        The card has its facts in text anyway.
        """
        if isinstance(subject, MapView):
            drawing = self._maps.run(address.guild, partial(self._map, address, subject))
        else:
            drawing = self._charts.run(address.guild, partial(asyncio.to_thread, _draw_chart, subject))
        # A thread cannot be stopped, so a drawing that is late runs on and keeps its place in the queue.
        task = asyncio.create_task(drawing)
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        await asyncio.wait([task], timeout=seconds)
        return task.result() if task.done() and not task.cancelled() else None

    async def close(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)
