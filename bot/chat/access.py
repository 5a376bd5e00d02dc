"""Work out who is asking, from where, and what the bot may do there."""

import asyncio

import discord

from bot.chat.interactions.reply import UNREACHABLE, is_aside
from bot.chat.sight import is_open_to_all
from bot.chat.sync import PERMISSIONS, invite_link
from bot.play.core.scene import Caller
from rules.base import Refusal
from rules.language import later, nearest, tr
from rules.text import tidy

ASKING_SECONDS = 1
_FROZEN = later("A card here changes only when it is pressed, and I cannot call anyone.")
_PERMISSION_NAMES = (
    later("View Channel"),
    later("Send Messages"),
    later("Send Messages in Threads"),
    later("Embed Links"),
    later("Attach Files"),
    later("Read Message History"),
    later("Manage Threads"),
    later("Connect"),
)
"""These are the permissions that `_missing` can name. They are listed so that the catalogue collects them."""


def lineage(channel: object) -> tuple[int, ...]:
    """Return a channel's id, then its parent's and its category's."""
    parent = getattr(channel, "parent_id", None)
    above = getattr(channel, "parent", None) if parent else channel
    return tuple(filter(None, (getattr(channel, "id", None), parent, getattr(above, "category_id", None))))


def caller_of(interaction: discord.Interaction, guild: int | None = None) -> Caller:
    """Return who sent an interaction and from where. `guild` is given for a button, which may be pressed in a DM."""
    return Caller(
        guild=guild or interaction.guild_id or 0,
        user=interaction.user.id,
        name=tidy(interaction.user.display_name),
        channels=lineage(interaction.channel) if interaction.guild_id else (),
        manager=interaction.permissions.manage_guild or interaction.permissions.administrator,
        interaction=interaction.id,
        at=int(interaction.created_at.timestamp()),
        aside=is_aside(interaction),
        in_private_thread=_in_private_thread(interaction),
        in_the_open=is_open_to_all(interaction.client.get_guild(interaction.guild_id or 0), interaction.channel),
        lacks_history=bool(interaction.guild_id) and not interaction.permissions.read_message_history,
        language=nearest(interaction.locale.value),
    )


async def require_member(interaction: discord.Interaction, caller: Caller) -> None:
    """Refuse an interaction that comes from another server, or from a DM whose reader has left this one.

    A DM outlives its reader's place on the server. Discord is asked over REST, so any shard can answer.
    """
    if not caller.guild or interaction.guild_id not in (None, caller.guild):
        raise Refusal("That works only in the server where the game is played. Try it in a channel there.")
    if interaction.guild_id is None:
        try:
            await interaction.client.http.get_member(caller.guild, caller.user)
        except (discord.NotFound, discord.Forbidden):
            raise Refusal("That card is from a server that you or I have left, so it no longer works.") from None
        except UNREACHABLE:
            raise Refusal("Discord did not answer me, so nothing was changed. Press it again.") from None


def lacks_bot_user(interaction: discord.Interaction) -> bool:
    """Return whether the bot is not a member of this server. An app can be installed for its commands alone."""
    return interaction.guild_id is not None and interaction.client.get_guild(interaction.guild_id) is None


def no_bot_user(interaction: discord.Interaction) -> str:
    """Return the words that explain a missing bot user, with a link that adds it."""
    return tr(
        "My commands were added to this server without my bot user, so I cannot keep cards "
        "current, call players or DM a GM. Someone with Manage Server can [add "
        "it]({invite_link}), and the game carries on as it is.",
        invite_link=invite_link(interaction.application_id),
    )


def _missing(interaction: discord.Interaction) -> list[str]:
    """Return the English names of the permissions that the bot needs in this channel and lacks."""
    channel, needed = interaction.channel, discord.Permissions(PERMISSIONS.value)
    if isinstance(channel, discord.Thread):
        needed.update(send_messages=False, manage_threads=channel.locked)
    else:
        in_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
        needed.update(send_messages_in_threads=False, connect=in_voice)
    names = (name.replace("read_messages", "view_channel") for name, on in needed & ~interaction.app_permissions if on)
    return [name.replace("_", " ").title().replace(" In ", " in ") for name in names]


def _in_private_thread(interaction: discord.Interaction) -> bool:
    return isinstance(interaction.channel, discord.Thread) and interaction.channel.is_private()


def in_doubt(interaction: discord.Interaction) -> bool:
    """Return whether the channel may be shut to the bot, as far as can be told without asking Discord."""
    return lacks_bot_user(interaction) or _in_private_thread(interaction) or bool(_missing(interaction))


async def _ask(interaction: discord.Interaction) -> list[str]:
    """Ask Discord whether the bot can see this channel, and return the obstacle if it cannot.

    A private thread has its parent's permissions whether or not the bot is in it, so only Discord can say.
    """
    try:
        # Shielded: cancelled during a global rate limit, discord.py would never let another request through.
        asking = asyncio.shield(interaction.client.fetch_channel(interaction.channel_id or 0))
        await asyncio.wait_for(asking, ASKING_SECONDS)
    except (discord.Forbidden, discord.NotFound):
        if _in_private_thread(interaction):
            return [
                tr(
                    "I am not in this private thread. {frozen} Mention me in a message here to add me.",
                    frozen=tr(_FROZEN),
                )
            ]
        return [tr("I cannot see this channel. {frozen} Give me **View Channel** in its settings.", frozen=tr(_FROZEN))]
    except UNREACHABLE:
        return [tr("Discord did not tell me whether I can see this channel. Try again in a moment.")]
    return []


async def obstacles(interaction: discord.Interaction) -> list[str]:
    """Return each thing that keeps the bot from using this channel, as markdown with its remedy."""
    if lacks_bot_user(interaction):
        return [no_bot_user(interaction)]
    missing = _missing(interaction)
    found = []
    if missing:
        names = ", ".join(map(tr, missing))
        found.append(tr("I am missing **{names}**. Grant them in this channel's settings.", names=names))
    if "View Channel" not in missing:
        found += await _ask(interaction)
    return found
