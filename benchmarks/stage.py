"""A bot under simcord, with a stopwatch on every interaction."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from logging.handlers import BufferingHandler
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import discord
import simcord
from simcord.types import HttpLogEntry

from bot.app import Fluxbot, create_bot
from bot.play.core.scene import Caller
from bot.settings import Settings
from rules.dice import Die

POLL = 0.05
"""How long simcord sleeps when it finds the bot neither idle nor about to finish a task."""
CHORE = "discord-ext-tasks"
"""How the task of a job that comes round again is named. It sleeps between turns, so it is not waited for."""


class Failed(Exception):
    """The bot did not do what was being timed, so the figure would mean nothing."""


def fluxbot(folder: Path, die: Die | None = None) -> Fluxbot:
    # The limiter stays on, so that its cost is counted, but out of reach.
    return create_bot(Settings(_env_file=None, data_dir=folder, actions_per_minute=10**6), die)


def words(result: simcord.InteractionResult) -> str:
    """Everything in the first response."""
    message = result.response
    return f"{message.content} {[embed.to_dict() for embed in message.embeds]}" if message else ""


def expect(result: simcord.InteractionResult, *wanted: str) -> None:
    said = words(result)
    if "⚠️" in said or not all(word in said for word in wanted):
        raise Failed(f"expected {wanted}, got {said!r}")


@dataclass(frozen=True)
class Seat:
    member: simcord.MemberActor
    channel: simcord.ChannelHandle

    @property
    def caller(self) -> Caller:
        return Caller(self.member.guild.id, self.member.id, self.member.name, (self.channel.id,), manager=True)

    def slash(self, command: str, /, **options: Any) -> Awaitable[simcord.InteractionResult]:
        return self.member.slash(self.channel, command, **options)

    def complete(self, command: str, option: str, typed: str) -> Awaitable[list[dict[str, Any]]]:
        return self.member.autocomplete(self.channel, command, option, typed)


def new_guild(env: simcord.Env, users: Sequence[simcord.UserHandle]) -> list[Seat]:
    guild = env.create_guild(owner=users[0])
    channel = guild.create_text_channel("play")
    return [Seat(guild.add_member(user), channel) for user in users]


class Lap(NamedTuple):
    to_reply: float
    """From the gateway event to the response's arrival at the REST API."""
    end_to_end: float
    """The whole of `await member.slash(...)`: simcord's work too, and all that the bot does after replying."""


def medians(laps: Iterable[Lap]) -> Lap:
    return Lap(*map(median, zip(*laps, strict=True)))


class _Responses(list[HttpLogEntry]):
    """Stands in for simcord's log of requests, and keeps only when each interaction got its response."""

    def __init__(self) -> None:
        self.at: dict[int, float] = {}

    def append(self, request: HttpLogEntry) -> None:
        if request.path.endswith("/callback"):
            self.at[int(request.path.split("/")[2])] = perf_counter()


class Volley(NamedTuple):
    waits: list[float]
    """For each interaction, from the arrival of them all to its response."""
    seconds: float
    """Until the bot had nothing left to do."""
    deferred: int


class Stage:
    def __init__(self, env: simcord.Env) -> None:
        self.env, self._responses, self._emitted = env, _Responses(), 0.0
        self.laps: dict[str, list[Lap]] = defaultdict(list)
        env.backend.http_requests = self._responses
        env.backend.subscribers.insert(0, self._on_event)

    def _on_event(self, event: str, _: object) -> None:
        if event == "INTERACTION_CREATE":
            self._emitted = perf_counter()

    async def step(
        self, name: str, action: Awaitable[simcord.InteractionResult], *wanted: str
    ) -> simcord.InteractionResult:
        """Time an action, check its answer, and keep its lap under that name."""
        lap, result = await self.time(action)
        expect(result, *wanted)
        self.laps[name].append(lap)
        return result

    async def time(self, action: Awaitable[Any]) -> tuple[Lap, Any]:
        self._responses.at.clear()
        start = perf_counter()
        result = await action
        end = perf_counter()
        if len(self._responses.at) != 1:
            raise Failed("the interaction got no response")
        return Lap(self._responses.at.popitem()[1] - self._emitted, end - start), result

    def forget(self) -> None:
        """simcord keeps every message and event for ever, which Discord does not ask of the bot's host."""
        backend = self.env.backend
        for kept in (backend.transcript, backend.interactions, backend.interaction_tokens):
            kept.clear()
        for messages in backend.messages.values():
            messages.clear()

    def _find(self, seat: Seat) -> tuple[Any, dict[str, Any]]:
        backend = self.env.backend
        options = [{"name": "find", "type": 1, "options": []}]
        return simcord.interactions.base_payload(
            backend,
            type=discord.InteractionType.application_command.value,
            channel_id=seat.channel.id,
            guild_id=seat.member.guild.id,
            user_id=seat.member.id,
            data={"id": backend.find_command("flux", None)["id"], "name": "flux", "type": 1, "options": options},
        )

    async def volley(self, seats: Sequence[Seat]) -> Volley:
        """Everyone sends /flux find at the same instant.

        The events go straight to discord.py's parser. simcord's gateway would track every task and timer, at a cost
        that grows with the square of their number, and would put the timer that defers on its virtual clock.
        """
        self.forget()
        records, payloads = zip(*map(self._find, seats), strict=True)
        idle = asyncio.all_tasks()
        start = perf_counter()
        for payload in payloads:
            self.env.bot._connection.parse_interaction_create(payload)
        while busy := [task for task in asyncio.all_tasks() - idle if not task.get_name().startswith(CHORE)]:
            await asyncio.gather(*busy)
        seconds = perf_counter() - start
        # An action that deferred posts its card through the channel, and answers with a private receipt.
        cards = sum("Find" in str(one.embeds) for kept in self.env.backend.messages.values() for one in kept.values())
        if cards != len(seats):
            raise Failed(f"{len(seats)} rolls led to {cards} cards")
        waits = [self._responses.at.pop(record.id) - start for record in records]
        return Volley(waits, seconds, sum(record.ephemeral for record in records))


@asynccontextmanager
async def running(env: simcord.Env) -> AsyncIterator[Stage]:
    """Starts the bot in a world that may have been built already. Fails if it logs so much as a warning."""
    complaints = BufferingHandler(10**6)
    complaints.setLevel(logging.WARNING)
    logging.getLogger().addHandler(complaints)
    stage = Stage(env)
    await env.start()
    try:
        with env.time_context():
            yield stage
    finally:
        logging.getLogger().removeHandler(complaints)
        await env.bot.close()
        await env.shutdown()
    env.raise_errors()
    if complaints.buffer:
        raise Failed(complaints.buffer[0].getMessage())
