"""Who is asking, and from where."""

import discord

from bot.chat.reply import UNREACHABLE, is_aside
from bot.play.scene import Caller
from rules.base import Refusal
from rules.text import tidy


def lineage(channel: object) -> tuple[int, ...]:
    """A channel's id, then its parent's and its category's."""
    parent = getattr(channel, "parent_id", None)
    above = getattr(channel, "parent", None) if parent else channel
    return tuple(filter(None, (getattr(channel, "id", None), parent, getattr(above, "category_id", None))))


def caller_of(interaction: discord.Interaction, guild: int | None = None) -> Caller:
    return Caller(
        guild=guild or interaction.guild_id or 0,
        user=interaction.user.id,
        name=tidy(interaction.user.display_name),
        channels=lineage(interaction.channel) if interaction.guild_id else (),
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        interaction=interaction.id,
        at=int(interaction.created_at.timestamp()),
        aside=is_aside(interaction),
    )


async def require_member(interaction: discord.Interaction, caller: Caller) -> None:
    """A DM outlives its reader's place on the server. It is asked over REST, so any shard can answer."""
    if not caller.guild or interaction.guild_id not in (None, caller.guild):
        raise Refusal("That works only in the server where the game is played. Try it in a channel there.")
    if interaction.guild_id is None:
        try:
            await interaction.client.http.get_member(caller.guild, caller.user)
        except (discord.NotFound, discord.Forbidden):
            raise Refusal("That card is from a server that you or I have left, so it no longer works.") from None
        except UNREACHABLE:
            raise Refusal("Discord did not answer me, so nothing was changed. Press it again.") from None
