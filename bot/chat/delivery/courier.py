"""Deliver what the outbox owes: after each commit, after a failure, and after a restart."""

import asyncio
import logging
from collections.abc import Coroutine, Hashable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2s
from typing import Any

import discord

from bot.cards.core.card import Card
from bot.cards.undelivered import Undelivered
from bot.chat.delivery import messages
from bot.chat.delivery.messages import Bundle, Drawn, Round, digest, give_up, postpone
from bot.chat.delivery.pictures import Picture, has_picture, may_attach, picture_of, send_with
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.jobs.easel import Easel
from bot.chat.jobs.repeating import RepeatingJob
from bot.chat.mentions import Mentions
from bot.chat.render import Address, message
from bot.store.disk.pool import Work
from bot.store.errors import Damaged, TooNew, Trouble
from bot.store.locks import KeyedLock
from bot.store.outbox import Pending, Posted
from bot.store.store import Store

log = logging.getLogger(__name__)

RETRY_SECONDS = 30
PATIENCE_SECONDS = 2
"""One request may hold up a guild's other messages for this long."""
SLOW_DOWN = (30046, 40003)
"""These codes mean too many edits of old messages, and DMs opened too fast. Neither need come as a 429."""
UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
THREAD_ARCHIVED = 50083


class NotOurs(Exception):
    """The channel is another server's, as it is after a campaign is imported."""


class Sender:
    """A Sender makes the requests that post or edit one campaign's messages."""

    def __init__(
        self, bot: discord.Client, address: Address, members: set[int], mentions: Mentions, easel: Easel
    ) -> None:
        """Take `members` to have been on the server a moment ago. Any more who are found there are added to them."""
        self._bot, self._address, self._mentions = bot, address, mentions
        self._members, self._easel = members, easel

    async def _require_ours(self, channel: int) -> None:
        """Raise `NotOurs` unless that channel is on this server."""
        # Archived threads are not cached.
        found = channel and (self._bot.get_channel(channel) or await self._bot.fetch_channel(channel))
        if getattr(getattr(found, "guild", None), "id", None) != self._address.guild:
            raise NotOurs

    def _parts(self, card: Card) -> dict[str, Any]:
        return message(self._mentions.linked(card), self._address)

    async def _picture(self, card: Card, channel: int) -> Picture | None:
        if has_picture(card) and may_attach(self._bot, channel):
            return await picture_of(card, self._address, self._easel)
        return None

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self._bot.get_partial_messageable(posted.channel).get_partial_message(posted.message)

    async def _edit(self, ready: Drawn, posted: Posted) -> Posted | None:
        """Bring a message up to date, or only check that it exists if it is unchanged.

        Return None if it is gone, or cannot be edited until something new is posted beside it.
        """
        try:
            if posted.digest == digest(ready.card):
                await self._message(posted).fetch()
            else:
                await send_with(
                    await self._picture(ready.card, posted.channel),
                    self._parts(ready.card.but(mention=0)),
                    lambda parts, files: self._message(posted).edit(**parts, attachments=files),
                )
        except discord.HTTPException as error:
            if error.code not in (UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, THREAD_ARCHIVED):
                raise
            return None
        return posted._replace(digest=digest(ready.card))

    async def _reply(self, pending: Pending) -> Posted | None:
        """Look in the channel for the reply that may have shown this card already.

        A reply can arrive though the bot never hears so, and shown twice it would read as a second roll.
        """
        channel = self._bot.get_partial_messageable(pending.channel)
        with suppress(discord.Forbidden, discord.NotFound):
            async for sent in channel.history(after=discord.Object(pending.reply_to), limit=100):
                if sent.interaction_metadata and sent.interaction_metadata.id == pending.reply_to:
                    return Posted(channel.id, sent.id, "")
        return None

    async def _destination(self, ready: Drawn) -> int:
        """Return the channel for a new message: its reader's DMs, its own channel, or else its fallback."""
        pending = ready.pending
        if pending.by_dm:
            if ready.posted:
                return ready.posted.channel
            return (await self._bot.create_dm(discord.Object(pending.reader))).id
        try:
            await self._require_ours(pending.channel)
        except (discord.NotFound, NotOurs):
            # Not when it is forbidden: a place that the bot cannot see may be hidden from the fallback's readers too.
            if not pending.fallback:
                raise
            return pending.fallback
        return pending.channel

    async def deliver(self, ready: Drawn, nonce: str) -> Posted | None:
        """Edit, delete or post a card's message, and return where it is.

        Return None if it has no message to edit and is not worth a new one.
        """
        pending, old = ready.pending, ready.posted
        if pending.by_dm and pending.reader not in self._members:
            # A GM who has left the server is sent no more secrets.
            await self._bot.http.get_member(self._address.guild, pending.reader)
            self._members.add(pending.reader)
        if pending.reply_to and not old:
            old = await self._reply(pending)
            if old and pending.what == "post":
                return old
        if old and not pending.fresh and messages.is_fleeting(old):
            with suppress(discord.NotFound):
                await self._message(old).delete()
            return Posted(old.channel, 0, "")
        if old and not pending.fresh:
            edited = await self._edit(ready, old)
            if edited:
                return edited
        if not ready.may_post:
            return None
        channel = self._bot.get_partial_messageable(await self._destination(ready))
        sent = await send_with(
            await self._picture(ready.card, channel.id),
            self._parts(ready.card),
            lambda parts, files: channel.send(**parts, files=files, nonce=nonce),
        )
        return Posted(channel.id, sent.id, digest(ready.card))

    async def retire(self, old: Posted) -> None:
        """Take the buttons off a message that a newer one has replaced, or delete one that only called someone."""
        with suppress(*UNREACHABLE):
            if messages.is_fleeting(old):
                await self._message(old).delete()
            else:
                await self._message(old).edit(view=None)


def _is_final(error: Exception) -> bool:
    """Return whether asking again would be refused again. Enough refused requests get the bot's address banned."""
    if isinstance(error, discord.HTTPException):
        return error.status < 500 and error.status != 429 and error.code not in SLOW_DOWN
    return isinstance(error, NotOurs)


@dataclass
class _Sending:
    """A _Sending is one message on its way to Discord, which its round waits for only briefly."""

    bundle: Bundle
    ready: Drawn
    round_waits: bool = True
    settle: Work[None] | None = None
    """This clears the message's rows. It is left here for the round if the message arrived while that waited."""


class Courier:
    """The Courier sends what each guild owes, in one round at a time for each guild."""

    def __init__(self, bot: discord.Client, store: Store, mentions: Mentions, easel: Easel) -> None:
        self._bot, self._store, self._mentions, self._easel = bot, store, mentions, easel
        self._rounds = KeyedLock[int]()
        self._answering: set[int] = set()
        self._undelivered: dict[int, list[Undelivered]] = {}
        self._under_way: dict[asyncio.Task[Any], set[tuple[int, Hashable]]] = {}
        """This holds each request that is under way, with the guild's message and queue that must wait for it."""
        self.owing: set[int] = set()
        """These are the guilds that have something left to try again."""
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
        """Run a job in the background. Until it ends, it holds back those messages and queues."""
        task = asyncio.create_task(job)
        self._under_way[task] = set(holds)
        task.add_done_callback(self._under_way.pop)
        return task

    def _held(self, guild: int) -> set[Hashable]:
        """Return a guild's messages and queues that must wait for a request that is under way."""
        return {what for holds in self._under_way.values() for where, what in holds if where == guild}

    async def _send_briefly(self, guild: int, sending: _Sending, sender: Sender) -> bool:
        """Send a message, waiting only `PATIENCE_SECONDS` for it. Return True if that left something new to send.

        discord.py sleeps through a rate limit, for minutes if need be. Such a request is left to finish alone.
        """
        holds = [(guild, what) for what in (sending.bundle.about, sending.ready.queue) if what is not None]
        task = self._start(self._send(guild, sending, sender), *holds)
        try:
            await asyncio.wait([task], timeout=PATIENCE_SECONDS)
        finally:
            sending.round_waits = False
        if task.done():
            return not task.cancelled() and bool(task.result())
        self._start(self._follow(guild, task))
        return False

    async def _follow(self, guild: int, slow: asyncio.Task[Any]) -> None:
        """Wait for a slow request to end, and then deliver what it held back."""
        with suppress(Trouble):
            await slow
        await self.deliver(guild)

    async def _note_failure(self, guild: int, bundle: Bundle, ready: Drawn, error: Exception) -> bool:
        """Give up or postpone a message that was not delivered. Return True if that left something new to send."""
        pending, final = ready.pending, _is_final(error)
        log.info("Guild %d: a %s was not delivered (%s)", guild, pending.what, getattr(error, "code", "no answer"))
        if not pending.reader and pending.what != "ping":
            gone = isinstance(error, discord.NotFound | NotOurs)
            for waiting in {one.interaction for one in bundle.rows} & self._undelivered.keys():
                self._undelivered[waiting].append(Undelivered(ready.card, pending, gone, final))
        if final:
            left = isinstance(error, discord.NotFound)
            return await self._store.write_unsynced(guild, partial(give_up, bundle=bundle, reader_left=left))
        return await self._store.write_unsynced(guild, partial(postpone, bundle=bundle, now=now()))

    async def _send(self, guild: int, sending: _Sending, sender: Sender) -> bool:
        """Send one message, and see to its rows. Return True if that left something new to send."""
        bundle, ready = sending.bundle, sending.ready
        row = bundle.rows[-1]
        # Discord drops a repeated nonce, which covers a send that arrived though its answer did not.
        nonce = blake2s(repr((guild, row.id, row.interaction, row.pending)).encode(), digest_size=12).hexdigest()
        try:
            posted = await sender.deliver(ready, nonce)
        except (*UNREACHABLE, NotOurs) as error:
            return await self._note_failure(guild, bundle, ready, error)
        settle = partial(messages.settle, bundle=bundle, posted=posted)
        if sending.round_waits:
            sending.settle = settle
        else:
            await self._store.write_unsynced(guild, settle)
        old = ready.posted
        if ready.pending.fresh and not row.pending.by_dm and old and not messages.is_bare(old):
            self._start(sender.retire(old))
        return False

    async def _round(self, guild: int, members: set[int]) -> None:
        """Send all that is due, in order. One job on the guild's thread settles each message and draws the next."""
        work, settle = Round(guild, self._answering), None
        while True:
            work.held |= self._held(guild)
            due = await self._store.write_unsynced(guild, partial(work.advance, now=now()), first=settle)
            if due is None:
                break
            sending = _Sending(*due)
            sender = Sender(self._bot, Address(guild, sending.bundle.campaign), members, self._mentions, self._easel)
            work.again |= await self._send_briefly(guild, sending, sender)
            settle = sending.settle
        if work.emptied:
            self.owing.discard(guild)

    async def deliver(self, guild: int, interaction: int = 0, user: int = 0) -> list[Undelivered]:
        """Send what a guild owes.

        Return the public cards of that user's interaction which did not reach their channel.
        """
        undelivered = self._undelivered[interaction] = []
        try:
            async with self._rounds.of(guild):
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
        """Deliver for every guild that may still owe something."""
        for guild in list(self.owing):
            await self.deliver(guild)

    async def close(self) -> None:
        self.retries.end()
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)


def now() -> float:
    """Return the time in seconds since 1970."""
    return discord.utils.utcnow().timestamp()
