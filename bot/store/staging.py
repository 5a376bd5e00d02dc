"""Uploads that wait for Confirm. They are stored, like everything else, so the button outlives a restart."""

import sqlite3

from rules.base import Refusal

KEPT_SECONDS = 24 * 60 * 60


def stage(db: sqlite3.Connection, user: int, kind: str, interaction: int, now: int, data: bytes) -> None:
    db.execute("DELETE FROM staged WHERE at < ?", (now - KEPT_SECONDS,))
    db.execute("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, ?, ?)", (user, kind, interaction, now, data))


def take(db: sqlite3.Connection, user: int, kind: str, interaction: int) -> bytes:
    query = "DELETE FROM staged WHERE user = ? AND kind = ? AND interaction = ? RETURNING data"
    rows = db.execute(query, (user, kind, interaction)).fetchall()
    if not rows:
        raise Refusal("That has already been confirmed, cancelled or replaced. Run the command again if you need to.")
    return bytes(rows[0][0])


def discard(db: sqlite3.Connection, user: int, interaction: int | None = None) -> None:
    db.execute("DELETE FROM staged WHERE user = ? AND interaction = ifnull(?, interaction)", (user, interaction))
