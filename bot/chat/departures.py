"""Deleting a server's file 30 days after the bot is removed from it, and never because of an outage."""

import logging

import discord

from bot.chat.chore import Chore
from bot.chat.reply import UNREACHABLE
from bot.store.store import Store

log = logging.getLogger(__name__)

KEPT_SECONDS = 30 * 24 * 60 * 60
SWEEP_SECONDS = 6 * 60 * 60
NOT_A_MEMBER = (10004, 50001)
"""Unknown Guild and Missing Access."""


class Departures:
    def __init__(self, bot: discord.Client, store: Store) -> None:
        self._bot, self._store, self._left = bot, store, store.directory.left
        self.sweeps = Chore(self._sweep, SWEEP_SECONDS, self._left.guilds)

    def left(self, guild: int) -> None:
        if self._store.directory.file(guild).exists():
            self._left.stamp(guild, discord.utils.utcnow().timestamp())
            self.sweeps.wake()

    def returned(self, guild: int) -> None:
        self._left.discard(guild)

    async def take_stock(self) -> None:
        """Catch removals that happened while the bot was down. Discord lists a guild even during its outage."""
        present = {guild.id for guild in self._bot.guilds}
        for guild in present.intersection(self._left.guilds()):
            self.returned(guild)
        # No guilds at all is likelier a wrong token than a removal from every one.
        for guild in set(self._store.directory.guilds()) - present if present else ():
            self.left(guild)
        self.sweeps.wake()
        await self._sweep()

    async def _is_gone(self, guild: int) -> bool:
        """Only Discord's own word that the bot is not there counts."""
        try:
            await self._bot.http.get_guild(guild, with_counts=False)
        except UNREACHABLE as error:
            return getattr(error, "code", 0) in NOT_A_MEMBER
        self.returned(guild)
        return False

    async def _sweep(self) -> None:
        for guild in self._left.stamped_before(discord.utils.utcnow().timestamp() - KEPT_SECONDS):
            if self._bot.get_guild(guild) is None and await self._is_gone(guild):
                await self._store.delete(guild)
                log.info("Guild %d: deleted, 30 days after the bot was removed", guild)
