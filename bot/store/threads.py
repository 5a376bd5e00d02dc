"""Remember the private threads that have been played in. A thread's channel and privacy never change."""

import json
import sqlite3
from collections.abc import Iterable


def remember_private(db: sqlite3.Connection, thread: int, parent: int) -> None:
    db.execute("INSERT OR IGNORE INTO private_threads VALUES (?, ?)", (thread, parent))


def private_among(db: sqlite3.Connection, places: Iterable[int]) -> dict[int, int]:
    """Return the channel of each of those places that is known to be a private thread."""
    query = "SELECT id, parent FROM private_threads WHERE id IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, (json.dumps(list(places)),)))
