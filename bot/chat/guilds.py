"""Delete a server's file 30 days after the bot is removed from it, and never during an outage or a game."""

import logging
import sqlite3
from collections.abc import Awaitable
from contextlib import suppress

import discord

from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.jobs.repeating import RepeatingJob
from bot.store.disk.directory import Marks
from bot.store.errors import Damaged, Trouble
from bot.store.store import Store

log = logging.getLogger(__name__)

KEPT_SECONDS = 30 * 24 * 60 * 60
SWEEP_SECONDS = 6 * 60 * 60
NOT_A_MEMBER = (10004, 50001)
"""These are Discord's codes for Unknown Guild and Missing Access."""


def _last_played(db: sqlite3.Connection) -> float:
    (interaction,) = db.execute("SELECT max(interaction) FROM journal").fetchone()
    return discord.utils.snowflake_time(interaction or 0).timestamp()


async def _is_shut_out(request: Awaitable[object]) -> bool | None:
    """Return whether Discord answers a request by saying that the bot is not in that guild.

    Only Discord's own word counts, so any other failure gives None.
    """
    try:
        await request
    except UNREACHABLE as error:
        return True if getattr(error, "code", 0) in NOT_A_MEMBER else None
    return False


class Departures:
    """Departures keeps track of the guilds that have removed the bot, and deletes their files in time."""

    def __init__(self, bot: discord.Client, store: Store) -> None:
        self._bot, self._store, self._departed = bot, store, store.directory.departed
        self._botless = Marks(store.directory.path / "botless")
        """These guilds have used the app without its bot user. Discord lists them nowhere, nor says when they go."""
        self.sweeps = RepeatingJob(self._sweep, SWEEP_SECONDS, self._departed.guilds)

    def left(self, guild: int) -> None:
        """Start the 30 days after which a guild's file is deleted, unless they have started already."""
        if self._store.directory.file(guild).exists():
            self._departed.stamp(guild, discord.utils.utcnow().timestamp())
            self.sweeps.wake()

    def returned(self, guild: int) -> None:
        """Record that the bot is in a guild, so that its file is kept."""
        self._departed.discard(guild)
        self._botless.discard(guild)

    def heard_from(self, guild: int) -> None:
        """Record that an interaction came from a guild that the bot user is not in."""
        # A disk that is full or read-only is reported by the action itself.
        with suppress(OSError):
            self._botless.add(guild)

    async def take_stock(self) -> None:
        """Catch removals that happened while the bot was down. Discord lists a guild even during its outage."""
        present = {guild.id for guild in self._bot.guilds}
        for guild in present.intersection(self._departed.guilds()):
            self.returned(guild)
        # No guilds at all is likelier a wrong token than a removal from every one.
        if present:
            for guild in set(self._store.directory.guilds()) - present:
                self.left(guild)
        self.sweeps.wake()
        await self._sweep()

    async def _is_gone(self, guild: int) -> bool:
        """Return whether Discord confirms that a guild has neither the bot nor its commands."""
        http = self._bot.http
        gone = await _is_shut_out(http.get_guild(guild, with_counts=False))
        if gone is False:
            self.returned(guild)
        elif gone and guild in self._botless:
            # A guild's commands can be listed for as long as the app is installed there.
            gone = await _is_shut_out(http.get_guild_commands(self._bot.application_id or 0, guild))
            if gone is False:
                self._departed.discard(guild)
                self.left(guild)
        return bool(gone)

    async def _is_played(self, guild: int, since: float) -> bool:
        """Return whether a guild has been played in since that time.

        A file that cannot be read just now counts as played, unless it is damaged.
        """
        try:
            return self._store.directory.file(guild).exists() and await self._store.read(guild, _last_played) > since
        except Trouble as trouble:
            return not isinstance(trouble, Damaged)

    async def _sweep(self) -> None:
        """Delete the file of each guild that removed the bot 30 days ago, is still gone, and has not played since."""
        since = discord.utils.utcnow().timestamp() - KEPT_SECONDS
        for guild in self._departed.stamped_before(since):
            if (
                not self._bot.get_guild(guild)
                and await self._is_gone(guild)
                and not await self._is_played(guild, since)
            ):
                await self._store.delete(guild)
                self._botless.discard(guild)
                log.info("Guild %d: deleted, 30 days after the bot was removed", guild)
