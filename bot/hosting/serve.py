"""Connecting to Discord and staying there."""

import asyncio

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route
from filelock import FileLock, Timeout

from bot.app import create_bot
from bot.hosting.signals import on_stop
from bot.logs import start_logging
from bot.settings import Settings
from bot.store.directory import DataDirectory, private_directory
from rules.base import Refusal

_DEMO = "To play without one: uv run --extra demo fluxbot demo"
_PORTAL = "https://discord.com/developers/applications"


def token_of(settings: Settings) -> str:
    if not (token := settings.discord_token and settings.discord_token.get_secret_value().strip()):
        raise Refusal(f"No token: copy .env.example to .env and set DISCORD_TOKEN to a bot's from {_PORTAL}\n{_DEMO}")
    return token


def lock(directory: DataDirectory) -> FileLock:
    """The system releases it when the process ends, however it ends."""
    try:
        private_directory(directory.path)
        (held := FileLock(directory.lock, mode=0o600)).acquire(blocking=False)
    except Timeout:
        raise Refusal(
            f"Another fluxbot is already using {directory.path}.\nStop it, or give this one its own FLUX_DATA_DIR."
        ) from None
    except OSError as error:
        raise Refusal(
            f"Cannot use {directory.path}: {error.strerror}.\nSet FLUX_DATA_DIR to a writable folder."
        ) from None
    return held


async def _run(settings: Settings, token: str) -> None:
    bot = create_bot(settings)
    stopping = asyncio.Event()
    on_stop(stopping.set)
    running, stopped = asyncio.create_task(bot.start(token)), asyncio.create_task(stopping.wait())
    try:
        await asyncio.wait((running, stopped), return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
    finally:
        await bot.close()
        running.cancel()
        stopped.cancel()


def serve(settings: Settings) -> None:
    token = token_of(settings)
    held = lock(DataDirectory(settings.data_dir))
    if settings.api_url:
        Route.BASE = settings.api_url.rstrip("/")
    if settings.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.gateway_url)
    start_logging()
    try:
        asyncio.run(_run(settings, token))
    except discord.LoginFailure:
        raise Refusal(f"Discord rejected the token: reset it at {_PORTAL} and update DISCORD_TOKEN.\n{_DEMO}") from None
    except (aiohttp.ClientError, OSError, discord.DiscordServerError):
        raise Refusal(f"Could not reach Discord: check this machine's network and try again.\n{_DEMO}") from None
    finally:
        held.release()
