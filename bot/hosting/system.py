"""What the bot needs of the machine."""

import sqlite3

from bot.store.opening import OLDEST_SQLITE


def sqlite_fault() -> tuple[str, str] | None:
    """The cause and the next step, if this Python's SQLite will not do."""
    if sqlite3.sqlite_version_info >= OLDEST_SQLITE:
        return None
    found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
    return (
        f"This Python has SQLite {found}, and Fluxbot needs {needed} or later.",
        "Use a Python that brings its own: uv run --managed-python fluxbot",
    )
