"""What keeps the bot from posting and editing where an interaction came from. Answering it needs no access at all."""

import asyncio

import discord

from bot.chat.reply import UNREACHABLE
from bot.chat.sync import PERMISSIONS, invite_link

ASKING_SECONDS = 1
_FROZEN = "A card here changes only when it is pressed, and I cannot call anyone."


def lacks_bot_user(interaction: discord.Interaction) -> bool:
    """An app can be installed for its commands alone."""
    return interaction.guild_id is not None and interaction.client.get_guild(interaction.guild_id) is None


def no_bot_user(interaction: discord.Interaction) -> str:
    return (
        "My commands were added to this server without my bot user, so I cannot keep cards current, call players "
        f"or DM a GM. Someone with Manage Server can [add it]({invite_link(interaction.application_id)}), "
        "and the game carries on as it is."
    )


def _missing(interaction: discord.Interaction) -> list[str]:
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
    """Whether the channel may be shut to the bot, as far as can be told without asking."""
    return lacks_bot_user(interaction) or _in_private_thread(interaction) or bool(_missing(interaction))


async def _ask(interaction: discord.Interaction) -> list[str]:
    """A private thread has its parent's permissions whether or not the bot is in it, so only Discord can say."""
    try:
        # Shielded: cancelled during a global rate limit, discord.py would never let another request through.
        asking = asyncio.shield(interaction.client.fetch_channel(interaction.channel_id or 0))
        await asyncio.wait_for(asking, ASKING_SECONDS)
    except (discord.Forbidden, discord.NotFound):
        if _in_private_thread(interaction):
            return [f"I am not in this private thread. {_FROZEN} Mention me in a message here to add me."]
        return [f"I cannot see this channel. {_FROZEN} Give me **View Channel** in its settings."]
    except UNREACHABLE:
        return ["Discord did not tell me whether I can see this channel. Try again in a moment."]
    return []


async def obstacles(interaction: discord.Interaction) -> list[str]:
    """Each as markdown, with its remedy."""
    if lacks_bot_user(interaction):
        return [no_bot_user(interaction)]
    missing = _missing(interaction)
    found = [f"I am missing **{', '.join(missing)}**. Grant them in this channel's settings."] if missing else []
    return found if "View Channel" in missing else found + await _ask(interaction)
