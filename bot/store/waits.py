"""Store since when each thing has waited for someone, and when each guild is next due to remind them."""

import os
import sqlite3
from typing import NamedTuple

from bot.store.disk.directory import Marks


class WaitKey(NamedTuple):
    """A WaitKey names one wait of one thing. `stage` tells it from that thing's other waits."""

    kind: str
    key: str
    stage: str


_ONE = "campaign = ? AND kind = ? AND key = ? AND stage = ?"


def begin(db: sqlite3.Connection, campaign: int, wait: WaitKey, now: int) -> None:
    db.execute("INSERT OR REPLACE INTO waits VALUES (?, ?, ?, ?, ?, 0)", (campaign, *wait, now))


def end(db: sqlite3.Connection, campaign: int, wait: WaitKey) -> None:
    db.execute(f"DELETE FROM waits WHERE {_ONE}", (campaign, *wait))


def strike(db: sqlite3.Connection, campaign: int, wait: WaitKey) -> None:
    """Record that a wait has had its reminder."""
    db.execute(f"UPDATE waits SET reminded = 1 WHERE {_ONE}", (campaign, *wait))


def since(db: sqlite3.Connection, campaign: int, wait: WaitKey) -> int | None:
    """Return when a wait began, or None if it is not stored."""
    row = db.execute(f"SELECT since FROM waits WHERE {_ONE}", (campaign, *wait)).fetchone()
    return int(row[0]) if row else None


def unreminded(db: sqlite3.Connection, campaign: int, begun_by: int) -> list[WaitKey]:
    """Return the waits that had begun by that time and have had no reminder, the longest first."""
    query = "SELECT kind, key, stage FROM waits WHERE campaign = ? AND NOT reminded AND since <= ? ORDER BY since"
    return list(map(WaitKey._make, db.execute(query, (campaign, begun_by))))


def oldest(db: sqlite3.Connection) -> dict[int, int]:
    """Return, for each campaign, when its longest wait that has had no reminder began."""
    return dict(db.execute("SELECT campaign, min(since) FROM waits WHERE NOT reminded GROUP BY campaign"))


class Alarms(Marks):
    """Each of these marks is dated to when its guild should be looked at.

    One that is too early costs only that look.
    """

    def move(self, guild: int, when: float) -> None:
        """Set a guild's alarm to that time."""
        self.add(guild)
        os.utime(self.path / str(guild), (when, when))

    def times(self) -> dict[int, float]:
        return {guild: (self.path / str(guild)).stat().st_mtime for guild in self.guilds()}
