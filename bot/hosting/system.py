"""What the bot needs of the machine and of its host, and stopping cleanly."""

import asyncio
import re
import signal
import sqlite3
import sys
from base64 import urlsafe_b64decode
from collections.abc import Callable
from contextlib import suppress

from bot.settings import Settings
from bot.store.disk.opening import OLDEST_SQLITE

DESCRIPTORS = 4096
"""Several times what the open files, the workers and the sockets take together."""


def raise_descriptor_limit() -> None:
    """macOS starts a process with 256, which some 80 open servers would use up."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < DESCRIPTORS:
            wanted = DESCRIPTORS if hard == resource.RLIM_INFINITY else min(DESCRIPTORS, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def sqlite_fault() -> tuple[str, str] | None:
    """The cause and the next step, if this Python's SQLite will not do."""
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return None
    found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
    return (
        f"This Python has SQLite {found}, and Fluxbot needs {needed} or later.",
        "Use a Python that brings its own: uv run --managed-python fluxbot",
    )


def on_stop(stop: Callable[[], object]) -> None:
    # Windows has no such handlers; there Ctrl+C cancels the main task, which closes everything too.
    with suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)


PORTAL = "https://discord.com/developers/applications"


def token_of(settings: Settings) -> str:
    return settings.discord_token.get_secret_value().strip() if settings.discord_token else ""


def application_of(token: str) -> int | None:
    """A bot token has three parts, of which the first is the application's id. None for anything else."""
    if not (parts := re.fullmatch(r"([\w-]+)=*\.[\w-]+\.[\w-]+", token, re.ASCII)):
        return None
    try:
        return int(urlsafe_b64decode(parts[1] + "=="))
    except ValueError:
        return None
