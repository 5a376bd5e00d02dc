"""This module sees to what the bot needs of its host: a token, a data directory of its own, and a clean stop."""

import asyncio
import re
import signal
import sqlite3
import sys
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from bot.settings import Settings
from bot.store.disk.directory import DataDirectory, private_directory
from bot.store.disk.opening import OLDEST_SQLITE
from rules.base import Refusal

PORTAL = "https://discord.com/developers/applications"
DESCRIPTORS = 4096
"""This is several times what the open files, the workers and the sockets take together."""


def raise_descriptor_limit() -> None:
    """Raise the limit on open files. macOS starts a process with 256, which some 80 open servers would use up."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < DESCRIPTORS:
            wanted = DESCRIPTORS if hard == resource.RLIM_INFINITY else min(DESCRIPTORS, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def sqlite_fault() -> tuple[str, str] | None:
    """Return the cause and the next step if this Python's SQLite is too old, or else None."""
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return None
    found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
    return (
        f"This Python has SQLite {found}, and Fluxbot needs {needed} or later.",
        "Use a Python that brings its own: uv run --managed-python fluxbot",
    )


def on_stop(stop: Callable[[], object]) -> None:
    """Call `stop` when the process gets SIGINT or SIGTERM."""
    # Windows has no such handlers; there Ctrl+C cancels the main task, which closes everything too.
    with suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)


def token_of(settings: Settings) -> str:
    return settings.discord_token.get_secret_value().strip() if settings.discord_token else ""


def application_of(token: str) -> int | None:
    """Return the application's id, which is the first of a bot token's three parts, or None for any other text."""
    if not (parts := re.fullmatch(r"([\w-]+)=*\.[\w-]+\.[\w-]+", token, re.ASCII)):
        return None
    try:
        return int(urlsafe_b64decode(parts[1] + "=="))
    except ValueError:
        return None


def _lock(directory: DataDirectory) -> FileLock:
    return FileLock(directory.lock, mode=0o600, blocking=False)


@contextmanager
def holding(directory: DataDirectory, next_step: str) -> Iterator[None]:
    """Lock the data directory for this process, or refuse if another has it.

    The system releases the lock when the process ends, however it ends.
    """
    lock = _lock(directory)
    try:
        private_directory(directory.path)
        lock.acquire()
    except Timeout:
        raise Refusal.worded(f"Another fluxbot is already using {directory.path}.\n{next_step}") from None
    except OSError as error:
        raise Refusal.worded(
            f"Cannot use {directory.path}: {error.strerror}.\nSet FLUX_DATA_DIR to a writable folder."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_held(directory: DataDirectory) -> bool:
    """Return whether a running process has locked the data directory."""
    # Trying the lock would create it.
    if not directory.lock.exists():
        return False
    try:
        with _lock(directory):
            return False
    except Timeout:
        return True
