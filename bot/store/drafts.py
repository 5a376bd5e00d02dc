"""Each user's latest refused form. It is staged like an upload, so it expires and is erased like one."""

import sqlite3

from bot.store import staging

_KIND = "form"


def keep(db: sqlite3.Connection, user: int, interaction: int, now: int, data: bytes) -> None:
    staging.stage(db, user, _KIND, interaction, now, data)


def kept(db: sqlite3.Connection, user: int, interaction: int) -> bytes | None:
    query = "SELECT data FROM staged WHERE user = ? AND kind = ? AND interaction = ?"
    return next((bytes(data) for (data,) in db.execute(query, (user, _KIND, interaction))), None)


def all_of(db: sqlite3.Connection, user: int) -> list[bytes]:
    return [data for (data,) in db.execute("SELECT data FROM staged WHERE user = ? AND kind = ?", (user, _KIND))]
