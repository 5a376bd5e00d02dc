"""The messages that a guild still owes, and where its live cards are."""

import sqlite3
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.base import Frozen

MAX_TRIES = 10
TABLE = 0
"""The reader of a public card."""


class Pending(Frozen):
    """A reference to be rendered when it is sent. Only a post or a letter carries its own words.

    post: a finished card for `channel`. letter: one for member `reader`, by DM.
    card: the live card of a thing, for the table or one GM.
    ping: the short message that calls whoever is awaited at step `number`.
    notice: tell the table that GM `reader` could not be reached.
    reminder: of the wait whose stage is `body`, made at time `number`, for the awaited player or for GM `reader`.
    """

    what: Literal["post", "letter", "card", "ping", "notice", "reminder"]
    kind: str = ""
    key: str = ""
    reader: int = TABLE
    channel: int = 0
    number: int = 0
    body: str = ""
    fresh: bool = False
    """Send a new message, since an edit notifies nobody."""
    awaited: bool = False
    """The table knows that it waits for this GM, so it may be told if the DM fails."""
    check: bool = False
    """Make sure that the message still exists, even if it has nothing new to say."""
    fallback: int = 0
    """Where a card goes if its own channel no longer exists."""
    aloud: bool = False
    """A GM's reminder that goes to the channel, since their DMs are closed."""
    player_unreachable: Annotated[bool, Field(alias="astray")] = False
    """A GM's reminder of a player who could not be called, since the channel is gone or out of reach."""
    reply_to: int = 0
    """The interaction whose reply may have shown it already."""

    @property
    def is_live(self) -> bool:
        """Its message is remembered, and kept current."""
        return self.what in ("card", "ping")

    @property
    def by_dm(self) -> bool:
        return self.reader != TABLE and self.what != "notice" and not self.aloud


class Owed(NamedTuple):
    id: int
    campaign: int
    interaction: int
    tries: int
    due: float
    pending: Pending


class Posted(NamedTuple):
    channel: int
    message: int
    digest: str


def owe(db: sqlite3.Connection, campaign: int, interaction: int, pending: Pending) -> int:
    query = "INSERT INTO outbox (campaign, interaction, pending) VALUES (?, ?, ?)"
    return db.execute(query, (campaign, interaction, pending.model_dump_json())).lastrowid or 0


def owed(db: sqlite3.Connection) -> list[Owed]:
    rows = db.execute("SELECT id, campaign, interaction, tries, due, pending FROM outbox ORDER BY id")
    return [Owed._make((*row[:-1], Pending.model_validate_json(row[-1]))) for row in rows]


def is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM outbox LIMIT 1").fetchone() is None


def settle(db: sqlite3.Connection, number: int, interaction: int) -> None:
    """SQLite gives a deleted row's number out again, so it takes the interaction too to name a row."""
    db.execute("DELETE FROM outbox WHERE id = ? AND interaction = ?", (number, interaction))


def postpone(db: sqlite3.Connection, row: Owed, now: float) -> bool:
    """Try again at the next chance, then after waits that double from 30 seconds. False once it is given up."""
    tries = row.tries + 1
    if tries >= MAX_TRIES:
        settle(db, row.id, row.interaction)
        return False
    wait = 0 if tries == 1 else 30 * 2 ** (tries - 2)
    query = "UPDATE outbox SET tries = ?, due = ? WHERE id = ? AND interaction = ?"
    db.execute(query, (tries, now + wait, row.id, row.interaction))
    return True


def posted(db: sqlite3.Connection, campaign: int, kind: str, key: str, reader: int = TABLE) -> Posted | None:
    row = db.execute(
        "SELECT channel, message, digest FROM cards WHERE campaign = ? AND kind = ? AND key = ? AND reader = ?",
        (campaign, kind, key, reader),
    ).fetchone()
    return Posted._make(row) if row else None


def shown_by(db: sqlite3.Connection, campaign: int, message: int) -> list[Pending]:
    """The table's card that is this message, if any."""
    query = "SELECT kind, key FROM cards WHERE campaign = ? AND message = ? AND reader = ? AND kind != 'ping'"
    return [Pending(what="card", kind=kind, key=key) for kind, key in db.execute(query, (campaign, message, TABLE))]


def remember(db: sqlite3.Connection, campaign: int, kind: str, key: str, reader: int, where: Posted) -> None:
    db.execute("INSERT OR REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?, ?)", (campaign, kind, key, reader, *where))


def rehome(db: sqlite3.Connection, campaign: int, kind: str, key: str, channel: int) -> None:
    """The table's card is to be posted anew in that channel. Zero leaves it with none."""
    remember(db, campaign, kind, key, TABLE, Posted(channel, 0, ""))


def is_homeless(db: sqlite3.Connection, campaign: int, kind: str, key: str) -> bool:
    return (where := posted(db, campaign, kind, key)) is not None and not where.channel


def house_homeless(db: sqlite3.Connection, campaign: int, channel: int) -> None:
    db.execute("UPDATE cards SET channel = ? WHERE campaign = ? AND channel = 0", (channel, campaign))


def forget_user(db: sqlite3.Connection, user: int, names_them: Callable[[str], bool]) -> None:
    db.execute("DELETE FROM cards WHERE reader = ?", (user,))
    for row in owed(db):
        if row.pending.reader == user or names_them(row.pending.body):
            settle(db, row.id, row.interaction)
