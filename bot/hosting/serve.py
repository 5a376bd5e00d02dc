"""Connect to Discord and stay connected."""

import asyncio
import gc
import logging
import shutil
import sys

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.app import create_bot
from bot.hosting.system import PORTAL, holding, on_stop, raise_descriptor_limit, token_of
from bot.logs import start_logging
from bot.settings import Settings
from bot.store.disk.directory import DataDirectory
from rules.base import Refusal

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.001
"""After each SQLite call, a roll waits this long to take the interpreter back from a busy server's thread."""

_DEMO = "To play without a token: uv run --extra demo fluxbot demo"
_REJECTED = f"Discord rejected the token: reset it at {PORTAL} and update DISCORD_TOKEN.\n{_DEMO}"
_UNTRUSTED = (
    "This machine does not trust the certificate that it was shown for Discord.\n"
    "Check its clock and install its root certificates (with Python from python.org on macOS, run Install "
    "Certificates.command). Behind a proxy, set SSL_CERT_FILE to the proxy's."
)
_CLOSE_CODES = {
    4004: _REJECTED,
    4010: "Discord rejected the number of shards.\nRemove FLUX_SHARDS, so that Discord chooses.",
    4011: "The bot is in too many servers for its shards.\nRemove FLUX_SHARDS if it is set, and start it again.",
}


def _take_over(directory: DataDirectory) -> None:
    """Delete the scratch files of an earlier run, and mark every guild that has a file as known."""
    shutil.rmtree(directory.scratch, ignore_errors=True)
    directory.known.add(*set(directory.guilds()).difference(directory.known.guilds()))


async def _run(settings: Settings, token: str) -> None:
    """Run the bot until it fails or the process is told to stop, and then close it."""
    bot = create_bot(settings)
    # All that is loaded by now lives as long as the process. Walking it at each collection slows large actions.
    gc.freeze()
    stopping = asyncio.Event()
    on_stop(stopping.set)
    running, stopped = asyncio.create_task(bot.start(token)), asyncio.create_task(stopping.wait())
    try:
        await asyncio.wait((running, stopped), return_when=asyncio.FIRST_COMPLETED)
        if running.done():
            running.result()
    finally:
        # First, so that a login or a shard still on its way cannot open anything after the close.
        running.cancel()
        await asyncio.wait([running])
        await bot.close()
    log.info("Stopped")


def serve(settings: Settings) -> None:
    """Run the bot on its data directory.

    If it cannot start or stay connected, refuse with the cause and the next step.
    """
    if not (token := token_of(settings)):
        raise Refusal.worded(
            f"No token: copy .env.example to .env and set DISCORD_TOKEN to a bot's from {PORTAL}\n{_DEMO}"
        )
    if not (token.isascii() and token.isprintable()):
        raise Refusal.worded(f"DISCORD_TOKEN holds characters that no token has: copy it again from {PORTAL}\n{_DEMO}")
    if settings.api_url:
        Route.BASE = settings.api_url.rstrip("/")
    if settings.gateway_url:
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.gateway_url)
    raise_descriptor_limit()
    sys.setswitchinterval(SWITCH_SECONDS)
    directory = DataDirectory(settings.data_dir)
    with holding(directory, "Stop it, or give this one its own FLUX_DATA_DIR."):
        start_logging()
        try:
            _take_over(directory)
            asyncio.run(_run(settings, token))
        except discord.LoginFailure:
            raise Refusal.worded(_REJECTED) from None
        except discord.ConnectionClosed as error:
            other = f"Discord closed the connection with code {error.code}.\nUpgrade Fluxbot, and start it again."
            raise Refusal.worded(_CLOSE_CODES.get(error.code, other)) from None
        except aiohttp.ClientConnectorCertificateError:
            raise Refusal.worded(_UNTRUSTED) from None
        except (aiohttp.ClientError, TimeoutError, discord.DiscordServerError, discord.GatewayNotFound):
            raise Refusal.worded(
                f"Could not reach Discord: check this machine's network and try again.\n{_DEMO}"
            ) from None
        except discord.HTTPException as error:
            raise Refusal.worded(
                f"Discord refused a request at start-up, with status {error.status} and code {error.code}.\n"
                f"Try again in an hour. If it goes on, check the application at {PORTAL}"
            ) from None
        except OSError as error:
            raise Refusal.worded(f"Cannot use {settings.data_dir}: {error.strerror}.\nRun: fluxbot doctor") from None
