"""Send a card with its chart or its map, or without it if that cannot be drawn or Discord will not take it."""

import io
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

import discord

from bot.cards.core.card import Card
from bot.cards.core.markdown import clip
from bot.chat.jobs.easel import Easel
from bot.chat.render import Address

T = TypeVar("T")
Parts = dict[str, Any]

CHART_FILE, MAP_FILE = "odds.png", "map.jpg"
ALT_TEXT = 1024
_UNRELATED_STATUSES = (401, 404, 429)
_UNRELATED_CODES = (30046, 40003, 40060, 50001, 50007, 50083, 50278)
"""These mean slow down, already answered, no access, DMs closed or thread archived. No file causes them."""


class Picture(NamedTuple):
    name: str
    data: bytes
    description: str


def has_picture(card: Card) -> bool:
    return card.battle_map is not None or card.chart is not None


async def picture_of(card: Card, address: Address, easel: Easel, seconds: float | None = None) -> Picture | None:
    """Draw a card's picture. Return None if it has none, or if that cannot be drawn within those seconds."""
    subject = card.battle_map or card.chart
    data = None if subject is None else await easel.draw(address, subject, seconds)
    if subject is None or data is None:
        return None
    return Picture(MAP_FILE if card.battle_map else CHART_FILE, data, clip(subject.description, ALT_TEXT))


def may_attach(bot: discord.Client, channel_id: int) -> bool:
    """Return False if the cached permissions show that a picture cannot be sent through that channel."""
    channel = bot.get_channel(channel_id)
    if not isinstance(channel, discord.abc.GuildChannel | discord.Thread) or channel.guild.me is None:
        return True
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return True
    permissions = channel.permissions_for(channel.guild.me)
    return permissions.attach_files and permissions.embed_links


async def send_with(
    picture: Picture | None, parts: Parts, send: Callable[[Parts, list[discord.File]], Awaitable[T]]
) -> T:
    """Call `send` with a message's parts and its picture. If the picture may be why that fails, call it without.

    An edit must pass the files as its `attachments` even when there are none, or an old picture stays as a loose file.
    """
    if picture:
        file = discord.File(io.BytesIO(picture.data), filename=picture.name, description=picture.description or None)
        embed = parts["embeds"][0].copy() if parts["embeds"] else discord.Embed()
        try:
            return await send({**parts, "embeds": [embed.set_image(url=f"attachment://{picture.name}")]}, [file])
        except discord.HTTPException as error:
            if error.status in _UNRELATED_STATUSES or error.code in _UNRELATED_CODES:
                raise
    return await send(parts, [])
