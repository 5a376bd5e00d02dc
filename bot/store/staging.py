"""Store uploads that wait for Confirm, and refused forms, so that their buttons outlive a restart."""

import sqlite3
import threading

from rules.base import Refusal
from rules.language import later

KEPT_SECONDS = 24 * 60 * 60

_GONE = later(
    "That has already been confirmed, cancelled or replaced, or I cleared it: after a day, or because it held the data "
    "of a member who has since erased theirs. Run the command again if you need to."
)
_PIECES = "user = ?1 AND (kind = ?2 OR kind GLOB ?2 || ' *')"
_KIND = "form"
QUESTION = "question"
"""This is the kind of a command or a press whose caller has been asked to confirm it."""


class _Thread(threading.local):
    has_staged = True
    """This starts as True, since a file may hold uploads from before its connection was opened."""


_this_thread = _Thread()
"""Each connection has a thread of its own, so what is kept here is about one guild's file."""


def next_expiry(db: sqlite3.Connection) -> int | None:
    """Return when the oldest thing that is staged is due to be cleared, or None if there is nothing."""
    (oldest,) = db.execute("SELECT min(at) FROM staged").fetchone()
    return None if oldest is None else int(oldest) + KEPT_SECONDS


def new_expiry(db: sqlite3.Connection) -> int | None:
    """Return `next_expiry` if this connection has staged anything since it last asked, or else None with no query."""
    if not _this_thread.has_staged:
        return None
    _this_thread.has_staged = False
    return next_expiry(db)


def expire(db: sqlite3.Connection, now: int) -> None:
    """Delete whatever has waited for a day."""
    db.execute("DELETE FROM staged WHERE at <= ?", (now - KEPT_SECONDS,))


def stage(db: sqlite3.Connection, user: int, kind: str, interaction: int, now: int, data: bytes) -> None:
    """Store data for a user to confirm, in place of their earlier data of that kind."""
    expire(db, now)
    db.execute("INSERT OR REPLACE INTO staged VALUES (?, ?, ?, ?, ?)", (user, kind, interaction, now, data))
    _this_thread.has_staged = True


def peek(db: sqlite3.Connection, user: int, kind: str, interaction: int) -> bytes:
    """Return what waits for this Confirm and leave it there, or refuse if it is gone."""
    query = "SELECT data FROM staged WHERE user = ? AND kind = ? AND interaction = ?"
    row = db.execute(query, (user, kind, interaction)).fetchone()
    if row is None:
        raise Refusal(_GONE)
    return bytes(row[0])


def take(db: sqlite3.Connection, user: int, kind: str, interaction: int, now: int) -> bytes:
    """Remove and return what waits for this Confirm, or refuse if it is gone."""
    expire(db, now)
    query = "DELETE FROM staged WHERE user = ? AND kind = ? AND interaction = ? RETURNING data"
    rows = db.execute(query, (user, kind, interaction)).fetchall()
    if not rows:
        raise Refusal(_GONE)
    return bytes(rows[0][0])


def discard(db: sqlite3.Connection, user: int, interaction: int | None = None) -> None:
    """Delete what a user staged in that interaction, or all that they staged if none is given."""
    db.execute("DELETE FROM staged WHERE user = ? AND interaction = ifnull(?, interaction)", (user, interaction))


def discard_alike(db: sqlite3.Connection, kind: str, data: bytes) -> None:
    """Delete whatever anyone has staged of that kind with the same data."""
    db.execute("DELETE FROM staged WHERE kind = ? AND data = ?", (kind, data))


def of_others(db: sqlite3.Connection, user: int) -> list[tuple[int, str, int]]:
    """Return the user, the name and the number of the Confirm of all that other users have staged."""
    return db.execute("SELECT user, kind, interaction FROM staged WHERE user != ?", (user,)).fetchall()


def stage_piece(
    db: sqlite3.Connection, user: int, kind: str, whole: str, piece: int, interaction: int, now: int, data: bytes
) -> list[int]:
    """Store one of several uploads that wait together, and return the numbers of the pieces now held.

    Pieces of any other `whole` are deleted.
    """
    prefix = f"{kind} {whole} "
    db.execute(f"DELETE FROM staged WHERE {_PIECES} AND NOT instr(kind, ?3)", (user, kind, prefix))
    stage(db, user, f"{prefix}{piece:03}", interaction, now, data)
    db.execute(f"UPDATE staged SET interaction = ?3, at = ?4 WHERE {_PIECES}", (user, kind, interaction, now))
    return [int(name.removeprefix(prefix)) for name, _ in sizes(db, user, kind, interaction, now)]


def discard_pieces(db: sqlite3.Connection, user: int, kind: str) -> None:
    db.execute(f"DELETE FROM staged WHERE {_PIECES}", (user, kind))


def sizes(db: sqlite3.Connection, user: int, kind: str, interaction: int, now: int) -> list[tuple[str, int]]:
    """Return the name and size of each piece that waits for this Confirm, in order. Refuse if there is none."""
    query = f"SELECT kind, length(data) FROM staged WHERE {_PIECES} AND interaction = ?3 AND at > ?4 ORDER BY kind"
    if not (rows := db.execute(query, (user, kind, interaction, now - KEPT_SECONDS)).fetchall()):
        raise Refusal(_GONE)
    return rows


def piece(db: sqlite3.Connection, user: int, name: str) -> bytes:
    """Return the data of one piece, by the name that `sizes` gave."""
    return bytes(db.execute("SELECT data FROM staged WHERE user = ? AND kind = ?", (user, name)).fetchone()[0])


def keep(db: sqlite3.Connection, user: int, interaction: int, now: int, data: bytes) -> None:
    """Store a user's refused form, in place of their earlier one."""
    stage(db, user, _KIND, interaction, now, data)


def kept(db: sqlite3.Connection, user: int, interaction: int) -> bytes | None:
    """Return the refused form of that interaction, if it is still stored."""
    query = "SELECT data FROM staged WHERE user = ? AND kind = ? AND interaction = ?"
    return next((bytes(data) for (data,) in db.execute(query, (user, _KIND, interaction))), None)


def all_of(db: sqlite3.Connection, user: int, kind: str = _KIND) -> list[bytes]:
    """Return the data of every refused form, or of everything of another kind, that is stored for a user."""
    return [data for (data,) in db.execute("SELECT data FROM staged WHERE user = ? AND kind = ?", (user, kind))]
