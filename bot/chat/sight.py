"""Ask Discord which places a member can read. Channels are in discord.py's cache; some threads take a request."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from enum import Enum, auto
from time import monotonic
from typing import NamedTuple, TypeVar

import discord

from bot.chat.delivery.courier import UNKNOWN_CHANNEL
from bot.chat.interactions.reply import UNREACHABLE
from bot.play.core.places import Gate, Place, Unasked, gate_of_its_own
from bot.play.core.scene import Caller
from bot.store.locks import KeyedLock
from rules.base import Refusal

T = TypeVar("T")

PATIENT_SECONDS = 60
HURRIED_SECONDS = 1
"""An autocomplete or a form cannot be deferred, so it waits no longer than this."""
MOST_WATCHED = 5
"""One interaction asks about this many private threads in which its caller has never acted.

Discord tells of one thread at a time, and the bot has 50 requests a second for all of its servers.
"""
_KEPT_SECONDS = 600
_MOST_KEPT = 50_000
_TO_READ: tuple[str, ...] = ("view_channel", "read_message_history")
_TO_READ_VOICE = (*_TO_READ, "connect")
_AS_PERMISSIONS = {names: discord.Permissions(**dict.fromkeys(names, True)) for names in (_TO_READ, _TO_READ_VOICE)}


class _Thread(NamedTuple):
    guild: int
    parent: int
    private: bool

    @classmethod
    def of(cls, channel: object) -> "_Thread | None":
        if not isinstance(channel, discord.Thread):
            return None
        return cls(channel.guild.id, channel.parent_id, channel.is_private())


def _needed_to_read(channel: discord.abc.GuildChannel) -> tuple[str, ...]:
    """Return the permissions that a member needs to read what was said in a channel."""
    if isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return _TO_READ_VOICE
    return _TO_READ


def _can_read(channel: discord.abc.GuildChannel, who: discord.Member | discord.Role) -> bool:
    return channel.permissions_for(who) >= _AS_PERMISSIONS[_needed_to_read(channel)]


def _gates(channel: discord.abc.GuildChannel) -> frozenset[Gate]:
    """Return the gate that a channel's readers must pass, or none if everyone can read it."""
    needed = _needed_to_read(channel)
    rules = frozenset(
        (target.id, permission, getattr(overwrite, permission))
        for target, overwrite in channel.overwrites.items()
        for permission in needed
        if getattr(overwrite, permission) is not None
    )
    if _can_read(channel, channel.guild.default_role) and all(allowed for _, _, allowed in rules):
        return frozenset()
    return frozenset([(needed, rules)])


def is_open_to_all(guild: discord.Guild | None, place: object) -> bool:
    """Return whether every member of the server is known to be able to read a channel or a thread."""
    if guild is None or not isinstance(place, discord.Thread | discord.abc.GuildChannel):
        return False
    thread = _Thread.of(place)
    channel = guild.get_channel(thread.parent if thread else place.id)
    return channel is not None and not (thread and thread.private) and not _gates(channel)


def _in_channel(channel: discord.abc.GuildChannel | None, member: discord.Member, place: int) -> Place:
    """Judge a channel, or a thread by its channel."""
    if channel is None:
        return Place.unknown(place)
    # Discord gives every channel that the bot cannot view the same false overwrite, which says nothing of its readers.
    if not channel.permissions_for(channel.guild.me).view_channel:
        return Place.shut_to_the_bot(place)
    return Place(_can_read(channel, member), _gates(channel))


class _Missing(Enum):
    """This says why Discord tells nothing of a thread."""

    GONE = auto()
    FORBIDDEN = auto()


class Threads:
    """Threads finds out what only a request can tell about threads.

    Who is in one is never remembered, since Discord sends no change.
    """

    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._kept: dict[int, tuple[float, _Thread | _Missing | None]] = {}
        self._turns = KeyedLock[int]()

    async def _request(self, guild: int, request: Callable[[], Awaitable[T]]) -> T:
        """Make a server's requests one at a time, so that no server can use up the bot's share."""
        async with self._turns.of(guild):
            # Shielded: cancelled during a global rate limit, discord.py would never let another request through.
            return await asyncio.shield(request())

    async def find(self, guild: discord.Guild, place: int) -> _Thread | _Missing:
        """Look a thread up. discord.py does not hold the archived ones."""
        if cached := guild.get_thread(place):
            return _Thread.of(cached) or _Missing.GONE
        until, thread = self._kept.get(place, (0, None))
        if until < monotonic():
            try:
                thread = _Thread.of(await self._request(guild.id, lambda: self._bot.fetch_channel(place)))
            except discord.NotFound:
                thread = _Missing.GONE
            except discord.Forbidden:
                thread = _Missing.FORBIDDEN
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[place] = monotonic() + _KEPT_SECONDS, thread
        if thread is None or (isinstance(thread, _Thread) and thread.guild != guild.id):
            return _Missing.GONE
        return thread

    async def has_member(self, guild: int, thread: int, user: int) -> bool | _Missing:
        """Return whether a user is in a thread, or why Discord will not say."""
        try:
            await self._request(guild, lambda: self._bot.http.get_thread_member(thread, user))
        except discord.NotFound as error:
            return _Missing.GONE if error.code == UNKNOWN_CHANNEL else False
        except discord.Forbidden:
            return _Missing.FORBIDDEN
        return True


class Sight:
    """A Sight holds one interaction's caller, with all that has been found out for them so far."""

    def __init__(self, interaction: discord.Interaction, caller: Caller, threads: Threads) -> None:
        self._interaction, self.caller, self._threads = interaction, caller, threads
        self._watched = 0

    def is_private(self, place: int) -> bool:
        """Return whether discord.py's cache has that place, and shows that some member cannot read it."""
        guild = self._interaction.client.get_guild(self.caller.guild)
        found = guild.get_channel_or_thread(place) if guild else None
        return found is not None and not is_open_to_all(guild, found)

    async def _is_in_private_thread(self, thread: int, *, acted_there: bool) -> bool | _Missing:
        if thread == self._interaction.channel_id:
            return True
        if not acted_there:
            self._watched += 1
            if self._watched > MOST_WATCHED:
                return False
        return await self._threads.has_member(self.caller.guild, thread, self.caller.user)

    async def _thread(self, guild: discord.Guild, place: int, unasked: Unasked) -> _Thread | _Missing:
        here = self._interaction.channel
        if here and here.id == place:
            return _Thread.of(here) or _Missing.GONE
        if parent := unasked.private_threads.get(place):
            return _Thread(guild.id, parent, private=True)
        return await self._threads.find(guild, place)

    async def _place(self, member: discord.Member, place: int, unasked: Unasked) -> Place:
        """Work out whether a member can read one channel or thread, and which gates its readers must pass."""
        if channel := member.guild.get_channel(place):
            return _in_channel(channel, member, place)
        thread = await self._thread(member.guild, place, unasked)
        if isinstance(thread, _Missing):
            # Another server's channels are forbidden too, but they have no parent on this one.
            visit = unasked.visits.get(place)
            foreign = visit is not None and member.guild.get_channel(visit.parent) is None
            return Place.unknown(place) if foreign or thread is _Missing.GONE else Place.shut_to_the_bot(place)
        parent = member.guild.get_channel(thread.parent)
        found = _in_channel(parent, member, place)
        if not thread.private:
            return found
        if parent and found.visible and not parent.permissions_for(member).manage_threads:
            is_in = await self._is_in_private_thread(place, acted_there=place in unasked.visits)
            if isinstance(is_in, _Missing):
                return Place(None, found.gates | {gate_of_its_own(place)}, shut=is_in is _Missing.FORBIDDEN)
            found = found._replace(visible=is_in)
        return found._replace(gates=found.gates | {gate_of_its_own(place)})

    async def _gather(self, unasked: Unasked, found: dict[int, Place]) -> None:
        """Put what Discord tells of each place in `found`, which keeps what was learnt if this is cut short."""
        user, guild = self._interaction.user, self._interaction.client.get_guild(self.caller.guild)
        if guild is None:
            found.update({place: Place.shut_to_the_bot(place) for place in unasked.places})
            return
        member = user if isinstance(user, discord.Member) else await asyncio.shield(guild.fetch_member(user.id))
        # Discord's ids grow with time, so the newest threads are asked about first.
        for place in sorted(unasked.places, reverse=True):
            found[place] = await self._place(member, place, unasked) if place else Place.unknown(place)

    async def _ask(self, unasked: Unasked, hurried: bool) -> None:
        """Ask about those places, and add the answers to the caller.

        In a hurry, a place that Discord is slow to tell of is taken to be out of sight.
        """
        found = {place: Place.out_of_sight(place) for place in unasked.places}
        try:
            await asyncio.wait_for(self._gather(unasked, found), HURRIED_SECONDS if hurried else PATIENT_SECONDS)
        except UNREACHABLE:
            if not hurried:
                raise Refusal("Discord did not tell me which channels you can see. Try again in a moment.") from None
        self.caller = replace(self.caller, places={**self.caller.places, **found})

    async def through(self, job: Callable[[], Awaitable[T]], hurried: bool = False) -> T:
        """Run a job, and again whenever it stops to ask about places. It must take `caller` afresh each time."""
        while True:
            try:
                return await job()
            except Unasked as unasked:
                await self._ask(unasked, hurried)
