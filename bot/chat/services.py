"""This module holds what every interaction needs from the bot."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import discord

from bot.chat.delivery.courier import RETRY_SECONDS, Courier
from bot.chat.interactions.limiter import Limiter
from bot.chat.jobs.easel import Easel
from bot.chat.jobs.pool import WorkerPool
from bot.chat.jobs.reminders import Reminders
from bot.chat.jobs.repeating import RepeatingJob
from bot.chat.mentions import Mentions
from bot.chat.sight import Threads
from bot.store.locks import KeyedLock
from bot.store.store import Store
from rules.dice import Die

GRACE_SECONDS = 5


class Services:
    def __init__(self, bot: discord.Client, store: Store, die: Die, per_minute: int) -> None:
        self.store, self.die = store, die
        self.mentions = Mentions()
        self.easel = Easel(store)
        self.courier = Courier(bot, store, self.mentions, self.easel)
        self.reminders = Reminders(store, self.courier)
        self.scrubs = RepeatingJob(store.scrub_again, RETRY_SECONDS, lambda: store.unscrubbed)
        self.threads = Threads(bot)
        self.limiter = Limiter(per_minute)
        self.pool = WorkerPool(limited=per_minute > 0)
        self.warned: set[tuple[int, int]] = set()
        """This holds the guild and the user of each GM who has been told that their guild lacks the bot user."""
        self.languages: dict[int, str] = {}
        """This holds the language last spoken on each server, for what is said before its file is read."""
        self.member_turns = KeyedLock[tuple[int, int]]()
        """This is keyed by guild and user, so that a member has one action at a time in their server's queue."""
        self._calls: set[asyncio.Task[Any] | None] = set()

    @contextmanager
    def busy(self) -> Iterator[None]:
        """Count the current task as an interaction under way, which `close` waits for."""
        task = asyncio.current_task()
        self._calls.add(task)
        try:
            yield
        finally:
            self._calls.discard(task)

    async def close(self) -> None:
        """Let actions under way finish. Whatever they have not sent by then is still in the outbox."""
        self.pool.close()
        if calls := [task for task in self._calls if task and task is not asyncio.current_task()]:
            await asyncio.wait(calls, timeout=GRACE_SECONDS)
        await self.reminders.close()
        await self.courier.close()
        await self.easel.close()
        self.scrubs.end()
        await self.store.close()


def services_of(interaction: discord.Interaction) -> Services:
    return cast("Services", vars(interaction.client)["services"])
