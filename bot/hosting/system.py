"""What the bot needs of the machine."""

import sqlite3
import sys

from bot.store.opening import OLDEST_SQLITE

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
