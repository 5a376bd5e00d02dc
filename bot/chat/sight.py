"""Asking Discord which places a member can see. Channels are in discord.py's cache; some threads take a request."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import NamedTuple, TypeVar

import discord

from bot.chat.delivery.courier import UNKNOWN_CHANNEL
from bot.chat.interactions.reply import UNREACHABLE
from bot.play.core.scene import Caller, Gate, Place, Unasked
from rules.base import Refusal
from rules.language import tr

T = TypeVar("T")

PATIENT_SECONDS = 20
HURRIED_SECONDS = 1
"""For an autocomplete or a form, which cannot be deferred."""
_KEPT_SECONDS = 600
_MOST_KEPT = 50_000
_AT_ONCE = 5


class _Thread(NamedTuple):
    guild: int
    parent: int
    private: bool

    @classmethod
    def of(cls, channel: object) -> "_Thread | None":
        if not isinstance(channel, discord.Thread):
            return None
        return cls(channel.guild.id, channel.parent_id, channel.is_private())


def _lets_in(channel: discord.abc.GuildChannel, who: discord.Member | discord.Role) -> bool:
    allowed = channel.permissions_for(who)
    in_voice = isinstance(channel, discord.VoiceChannel | discord.StageChannel)
    return allowed.view_channel and (allowed.connect or not in_voice)


def _gates(channel: discord.abc.GuildChannel) -> frozenset[Gate]:
    rules = frozenset(
        (target.id, allowed)
        for target, overwrite in channel.overwrites.items()
        for allowed in (overwrite.view_channel, overwrite.connect)
        if allowed is not None
    )
    everyone = _lets_in(channel, channel.guild.default_role) and all(allowed for _, allowed in rules)
    return frozenset() if everyone else frozenset([rules])


class Threads:
    """Those that discord.py does not hold, such as archived ones. Who is in one is never remembered."""

    def __init__(self, bot: discord.Client) -> None:
        self._bot = bot
        self._kept: dict[int, tuple[float, _Thread | None]] = {}

    async def find(self, guild: discord.Guild, place: int) -> _Thread | None:
        if cached := guild.get_thread(place):
            return _Thread.of(cached)
        until, thread = self._kept.get(place, (0, None))
        if until < monotonic():
            thread = None
            with suppress(discord.NotFound, discord.Forbidden):
                thread = _Thread.of(await self._bot.fetch_channel(place))
            if len(self._kept) >= _MOST_KEPT:
                self._kept.clear()
            self._kept[place] = monotonic() + _KEPT_SECONDS, thread
        return thread if thread and thread.guild == guild.id else None


class Sight:
    """One interaction's caller, with all that has been found out for them so far."""

    def __init__(self, interaction: discord.Interaction, caller: Caller, threads: Threads) -> None:
        self._interaction, self.caller, self._threads = interaction, caller, threads

    async def _is_in(self, thread: int) -> bool | None:
        try:
            await self._interaction.client.http.get_thread_member(thread, self.caller.user)
        except discord.NotFound as error:
            return None if error.code == UNKNOWN_CHANNEL else False
        except discord.Forbidden:
            return None
        return True

    async def _place(self, member: discord.Member, place: int) -> Place:
        if channel := member.guild.get_channel(place):
            return Place(_lets_in(channel, member), _gates(channel))
        here = self._interaction.channel
        thread = _Thread.of(here) if here and here.id == place else await self._threads.find(member.guild, place)
        if not (thread and (parent := member.guild.get_channel(thread.parent))):
            return Place()
        visible, gates = _lets_in(parent, member), _gates(parent)
        if not thread.private:
            return Place(visible, gates)
        by_invitation = visible and not parent.permissions_for(member).manage_threads
        return Place(await self._is_in(place) if by_invitation else visible, gates | {frozenset([(place, True)])})

    async def _gather(self, places: list[int], found: dict[int, Place]) -> None:
        user, guild = self._interaction.user, self._interaction.client.get_guild(self.caller.guild)
        if guild is None:
            return
        member = user if isinstance(user, discord.Member) else await guild.fetch_member(user.id)
        for start in range(0, len(places), _AT_ONCE):
            some = places[start : start + _AT_ONCE]
            found.update(zip(some, await asyncio.gather(*(self._place(member, one) for one in some)), strict=True))

    async def ask(self, places: Iterable[int], hurried: bool = False) -> None:
        """In a hurry, a place that Discord is slow to tell of is taken to be gone."""
        found = dict.fromkeys(set(places).difference(self.caller.places), Place())
        # Shielded: cancelled during a global rate limit, discord.py would never let another request through.
        asking = asyncio.shield(self._gather(list(filter(None, found)), found))
        try:
            await asyncio.wait_for(asking, HURRIED_SECONDS if hurried else PATIENT_SECONDS)
        except UNREACHABLE:
            if not hurried:
                raise Refusal(
                    tr("Discord did not tell me which channels you can see. Try again in a moment.")
                ) from None
        self.caller = replace(self.caller, places={**self.caller.places, **found})

    async def through(self, job: Callable[[], Awaitable[T]], hurried: bool = False) -> T:
        """Run a job, and again whenever it stops to ask about places. It must take `caller` afresh each time."""
        while True:
            try:
                return await job()
            except Unasked as unasked:
                await self.ask(unasked.places, hurried)
