"""Putting one parcel in its channel or DM."""

from contextlib import suppress
from typing import Any

import discord

from bot.cards.core.card import Card
from bot.chat.delivery.messages import Drawn, digest
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.mentions import Mentions
from bot.chat.render import Address, message
from bot.store.outbox import Pending, Posted

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083


class NotOurs(Exception):
    """The channel is another server's, as it is after a campaign is imported."""


class Sender:
    def __init__(self, bot: discord.Client, address: Address, members: set[int], mentions: Mentions) -> None:
        """`members` were on the server a moment ago. Any more who are found there are added."""
        self._bot, self._address, self._mentions = bot, address, mentions
        self._members = members

    async def _require_ours(self, channel: int) -> None:
        # Archived threads are not cached.
        found = channel and (self._bot.get_channel(channel) or await self._bot.fetch_channel(channel))
        if getattr(getattr(found, "guild", None), "id", None) != self._address.guild:
            raise NotOurs

    def _parts(self, card: Card) -> dict[str, Any]:
        return message(self._mentions.linked(card), self._address)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self._bot.get_partial_messageable(posted.channel).get_partial_message(posted.message)

    async def _edit(self, ready: Drawn, posted: Posted) -> Posted | None:
        """None if the message is gone, or cannot be edited until something new is posted beside it."""
        try:
            if posted.digest == digest(ready.card):
                await self._message(posted).fetch()
            else:
                await self._message(posted).edit(**self._parts(ready.card.but(mention=0)))
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, THREAD_ARCHIVED):
                raise
            return None
        return posted._replace(digest=digest(ready.card))

    async def _reply(self, pending: Pending) -> Posted | None:
        """A reply can arrive though the bot never hears so, and shown twice it would read as a second roll."""
        channel = self._bot.get_partial_messageable(pending.channel)
        with suppress(discord.Forbidden, discord.NotFound):
            async for sent in channel.history(after=discord.Object(pending.reply_to), limit=100):
                if sent.interaction_metadata and sent.interaction_metadata.id == pending.reply_to:
                    return Posted(channel.id, sent.id, "")
        return None

    async def _destination(self, ready: Drawn) -> int:
        pending = ready.pending
        if pending.by_dm:
            if ready.posted:
                return ready.posted.channel
            return (await self._bot.create_dm(discord.Object(pending.reader))).id
        try:
            await self._require_ours(pending.channel)
        except (discord.NotFound, NotOurs):
            # Not when it is forbidden: a place that the bot cannot see may be hidden from the fallback's readers too.
            if pending.is_live or not pending.fallback:
                raise
            return pending.fallback
        return pending.channel

    async def deliver(self, ready: Drawn, nonce: str) -> Posted | None:
        pending, old = ready.pending, ready.posted
        if pending.by_dm and pending.reader not in self._members:
            # A GM who has left the server is sent no more secrets.
            await self._bot.http.get_member(self._address.guild, pending.reader)
            self._members.add(pending.reader)
        if pending.reply_to and not old:
            old = await self._reply(pending)
            if old and pending.what == "post":
                return old
        if old and not pending.fresh and (edited := await self._edit(ready, old)):
            return edited
        if not ready.may_post:
            return None
        channel = self._bot.get_partial_messageable(await self._destination(ready))
        sent = await channel.send(**self._parts(ready.card), nonce=nonce)
        return Posted(channel.id, sent.id, digest(ready.card))

    async def retire(self, old: Posted) -> None:
        """Take the buttons off a message that a newer one has replaced."""
        with suppress(*UNREACHABLE):
            await self._message(old).edit(view=None)
