"""This module builds the bot, and connects Discord's events to its services."""

import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import sync
from bot.chat.access import lacks_bot_user
from bot.chat.guilds import Departures
from bot.chat.interactions import router
from bot.chat.interactions.commands import refuse
from bot.chat.services import Services
from bot.chat.sync import invite_link, sync_commands
from bot.fair_dice import fair_die
from bot.logs import trace
from bot.settings import Settings
from bot.store.store import Store
from cogs import COGS, commands_of
from rules.base import Refusal
from rules.dice import Die

log = logging.getLogger(__name__)

# The bot has no voice, so a warning that voice packages are missing would only mislead.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class _Tree(app_commands.CommandTree[discord.Client]):
    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError, /) -> None:
        """Refuse a command for which Discord sent options that do not fit. Commands answer for their own errors."""
        log.warning("A command did not fit: %s", trace(error))
        if interaction.type is discord.InteractionType.application_command:
            await refuse(interaction, Refusal("That command has changed, or an option did not fit. Type it again."))


class Fluxbot(commands.AutoShardedBot):
    """Fluxbot is the Discord client, with its commands and the services that they share."""

    def __init__(self, settings: Settings, die: Die) -> None:
        super().__init__(
            command_prefix=(),
            help_command=None,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=settings.shards or 1,
            tree_cls=_Tree,
        )
        self.settings = settings
        self.services = Services(self, Store(settings.data_dir), die, settings.actions_per_minute)
        self.departures = Departures(self, self.services.store)
        self._has_connected = False
        self._cogs = [cog() for cog in COGS]
        # Adding a cog must wait for the event loop, and the tree is wanted whole before then.
        for command in commands_of(self._cogs):
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        """Add the cogs, sync the commands, and load what was owed or due when the bot last stopped."""
        for cog in self._cogs:
            await self.add_cog(cog, override=True)
        self.services.mentions.learn(await sync_commands(self.tree, self.services.store.directory))
        self.services.courier.owing.update(self.services.store.directory.owing.guilds())
        self.services.reminders.load()
        log.info("Invite the bot with %s", invite_link(self.application_id or 0))

    async def connect(self, *, reconnect: bool = True) -> None:
        """Choose the number of shards, wait if the day's logins are running out, and connect."""
        self._has_connected = True
        # Left to ask for itself, discord.py would also take Discord's gateway address over FLUX_GATEWAY_URL.
        advised, _, limit = await self.http.get_bot_gateway()
        self.shard_count = self.settings.shards or advised
        await sync.pace(limit, self.shard_count)
        await super().connect(reconnect=reconnect)

    async def on_ready(self) -> None:
        log.info("Ready in %d servers", len(self.guilds))
        await self.services.courier.catch_up()
        self.services.reminders.wake()
        await self.departures.take_stock()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if lacks_bot_user(interaction) and interaction.guild_id:
            self.departures.heard_from(interaction.guild_id)
        await router.route(interaction)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self.departures.left(guild.id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self.departures.returned(guild.id)

    async def close(self) -> None:
        self.departures.sweeps.end()
        await self.services.close()
        if self._has_connected:
            await super().close()
        else:
            # discord.py's sharded close assumes that connect has run.
            await self.http.close()


def create_bot(settings: Settings, die: Die | None = None) -> Fluxbot:
    """Return the bot, not yet connected. Every game die comes from `die`, which is given the number of sides."""
    return Fluxbot(settings, die or fair_die)
