"""Delivering what the outbox owes: after each commit, after a failure, and after a restart."""

import asyncio
import logging
from collections.abc import Coroutine, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import blake2s
from typing import Any
from weakref import WeakValueDictionary

import discord

from bot.cards.core.undelivered import Undelivered
from bot.chat.delivery import messages
from bot.chat.delivery.messages import Bundle, Drawn
from bot.chat.delivery.rounds import Round, give_up, postpone
from bot.chat.delivery.sending import NotOurs, Sender
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.jobs.repeating import RepeatingJob
from bot.chat.mentions import Mentions
from bot.chat.render import Address
from bot.store.errors import Damaged, TooNew, Trouble
from bot.store.store import Store

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
PATIENCE_SECONDS = 2
"""How long one request may hold up a guild's other messages."""
SLOW_DOWN = (30046, 40003)
"""Too many edits of old messages, and DMs opened too fast. Neither need come as a 429."""


def _is_final(error: Exception) -> bool:
    """Asking again would be refused again, and enough refused requests get the bot's address banned."""
    if isinstance(error, discord.HTTPException):
        return error.status < 500 and error.status != 429 and error.code not in SLOW_DOWN
    return isinstance(error, NotOurs)


class Courier:
    def __init__(self, bot: discord.Client, store: Store, mentions: Mentions) -> None:
        self._bot, self._store, self._mentions = bot, store, mentions
        self._rounds: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._answering: set[int] = set()
        self._undelivered: dict[int, list[Undelivered]] = {}
        self._under_way: dict[asyncio.Task[Any], set[tuple[int, Hashable]]] = {}
        """Each request, with the guild's message and queue that must wait for it."""
        self.owing: set[int] = set()
        """Guilds with something left to try again."""
        self.retries = RepeatingJob(self.catch_up, RETRY_SECONDS, lambda: self.owing)

    @contextmanager
    def answering(self, interaction: int) -> Iterator[None]:
        """Hold an action's messages back until its reply has gone."""
        self._answering.add(interaction)
        try:
            yield
        finally:
            self._answering.discard(interaction)

    def _start(self, job: Coroutine[Any, Any, Any], *holds: tuple[int, Hashable]) -> asyncio.Task[Any]:
        task = asyncio.create_task(job)
        self._under_way[task] = set(holds)
        task.add_done_callback(self._under_way.pop)
        return task

    def _held(self, guild: int) -> set[Hashable]:
        return {what for holds in self._under_way.values() for where, what in holds if where == guild}

    async def _briefly(self, guild: int, job: Coroutine[Any, Any, Any], *holds: Hashable) -> bool:
        """discord.py sleeps through a rate limit, for minutes if need be. Such a request is left to finish alone."""
        task = self._start(job, *((guild, what) for what in holds if what is not None))
        await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        if task.done():
            return not task.cancelled() and bool(task.result())
        self._start(self._follow(guild, task))
        return False

    async def _follow(self, guild: int, slow: asyncio.Task[Any]) -> None:
        with suppress(Trouble):
            await slow
        await self.deliver(guild)

    async def _hand_over(self, guild: int, bundle: Bundle, ready: Drawn, sender: Sender) -> bool:
        """True if it left something new to send."""
        row = bundle.rows[-1]
        # Discord drops a repeated nonce, which covers a send that arrived though its answer did not.
        nonce = blake2s(repr((guild, row.id, row.interaction, row.pending)).encode(), digest_size=12).hexdigest()
        try:
            posted = await sender.deliver(ready, nonce)
        except (*UNREACHABLE, NotOurs) as error:
            log.info(
                "Guild %d: a %s was not delivered (%s)", guild, row.pending.what, getattr(error, "code", "no answer")
            )
            if not ready.pending.reader and ready.pending.what != "ping":
                gone = isinstance(error, discord.NotFound | NotOurs)
                for waiting in {one.interaction for one in bundle.rows} & self._undelivered.keys():
                    self._undelivered[waiting].append(Undelivered(ready.card, ready.pending, gone))
            if _is_final(error):
                left = isinstance(error, discord.NotFound)
                return await self._store.jot(guild, partial(give_up, bundle=bundle, reader_left=left))
            return await self._store.jot(guild, partial(postpone, bundle=bundle, now=_now()))
        await self._store.jot(guild, lambda db: messages.settle(db, bundle, posted))
        old = ready.posted
        if ready.pending.fresh and not row.pending.by_dm and old and not messages.is_bare(old):
            self._start(sender.retire(old))
        return False

    async def _round(self, guild: int, members: set[int]) -> None:
        work = Round(guild, self._answering)
        while True:
            work.held |= self._held(guild)
            if (due := await self._store.jot(guild, partial(work.advance, now=_now()))) is None:
                break
            bundle, ready = due
            sender = Sender(self._bot, Address(guild, bundle.campaign), members, self._mentions)
            work.again |= await self._briefly(guild, self._hand_over(guild, *due, sender), bundle.about, ready.queue)
        if work.emptied:
            self.owing.discard(guild)

    async def deliver(self, guild: int, interaction: int = 0, user: int = 0) -> list[Undelivered]:
        """Returns the public cards of that user's interaction which did not reach their channel."""
        undelivered = self._undelivered[interaction] = []
        try:
            async with self._rounds.setdefault(guild, asyncio.Lock()):
                self.owing.add(guild)
                await self._round(guild, {user})
        except (Damaged, TooNew):
            self.owing.discard(guild)
        except Trouble:
            log.info("Guild %d: what it owes will be tried again", guild)
        finally:
            self._undelivered.pop(interaction, None)
            self.retries.wake()
        return undelivered

    async def catch_up(self) -> None:
        for guild in list(self.owing):
            await self.deliver(guild)

    async def close(self) -> None:
        self.retries.end()
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)


def _now() -> float:
    return discord.utils.utcnow().timestamp()
