"""Many guilds, each with a file of its own."""

import json
import os
import shutil
import tracemalloc
from pathlib import Path
from typing import Any

import discord
import simcord

from benchmarks.seeding import seeding
from benchmarks.stage import Seat, new_guild
from bot.store.disk.directory import DataDirectory

PLAYERS = 5
ENTRIES = 500
"""Enough to fill a connection's page cache."""


def crowd(env: simcord.Env, folder: Path, guilds: int) -> list[list[Seat]]:
    """The players of each guild. The same people play everywhere, so that one file can be copied for all."""
    users = [env.create_user(f"user{number}") for number in range(1 + PLAYERS)]
    tables = [new_guild(env, users) for _ in range(guilds)]
    gm, *players = tables[0]
    with seeding(folder, gm.caller, [player.caller for player in players]) as seeder:
        seeder.play_until(ENTRIES)
    _copy(folder, gm.caller.guild, [other.caller.guild for other, *_ in tables[1:]])
    return [players for _, *players in tables]


def add_idle(env: simcord.Env, folder: Path, guilds: int) -> None:
    """Guilds with a new campaign in which nobody will play. The bot is told of them, but simcord keeps no copy."""
    backend = env.backend
    (gm,) = new_guild(env, [env.create_user("idle")])
    with seeding(folder, gm.caller):
        pass
    others = [(backend.snowflake(), backend.snowflake()) for _ in range(guilds - 1)]
    _copy(folder, gm.caller.guild, [guild for guild, _ in others])

    def announce(event: str, payload: Any) -> None:
        if event == "GUILD_CREATE" and payload["id"] == str(gm.caller.guild):
            text = json.dumps(payload)
            for guild, channel in others:
                own = text.replace(payload["id"], str(guild)).replace(str(gm.channel.id), str(channel))
                backend.emit(event, json.loads(own))

    backend.subscribers.append(announce)


def cached_bytes(env: simcord.Env, channels: int, roles: int) -> float:
    """What discord.py holds for one guild of this size, whether or not anyone plays there."""
    guild, copies = env.create_guild(), 100
    for number in range(channels):
        guild.create_text_channel(f"channel-{number}")
    for number in range(roles):
        guild.create_role(f"Role {number}")
    text = json.dumps(simcord.backend.serializers.guild_create_payload(env.backend, env.backend.get_guild(guild.id)))
    tracemalloc.start()
    kept = [discord.Guild(data=json.loads(text), state=env.bot._connection) for _ in range(copies)]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / len(kept)


def _copy(folder: Path, guild: int, others: list[int]) -> None:
    directory = DataDirectory(folder)
    for other in others:
        shutil.copyfile(directory.file(guild), directory.file(other))
    # Or the first commits would wait for all this to reach the disk.
    os.sync()
