"""Store the messages that a guild still owes, and where its live cards are."""

import sqlite3
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.base import Frozen

MAX_TRIES = 10
TABLE = 0
"""This stands for the reader of a public card."""


class Pending(Frozen):
    """A Pending refers to a message that is drawn when it is sent. Only a post or a letter carries its own words.

    A post is a finished card for `channel`, and a letter is one for member `reader`, by DM.
    A card is the live card of a thing, for the table or one GM.
    A ping is the short message that calls whoever is awaited at step `number`.
    A notice tells the table that GM `reader` could not be reached.
    A reminder is of the wait whose stage is `body`. It was made at time `number`, for the awaited player or for GM
    `reader`.
    """

    what: Literal["post", "letter", "card", "ping", "notice", "reminder"]
    kind: str = ""
    key: str = ""
    reader: int = TABLE
    channel: int = 0
    number: int = 0
    body: str = ""
    fresh: bool = False
    """This asks for a new message, since an edit notifies nobody."""
    awaited: bool = False
    """The table knows that it waits for this GM, so it may be told if the DM fails."""
    check: bool = False
    """This asks the courier to make sure that the message still exists, even if it has nothing new to say."""
    fallback: int = 0
    """A card goes to this channel if its own no longer exists."""
    aloud: bool = False
    """This is a GM's reminder that goes to the channel, since their DMs are closed."""
    player_unreachable: Annotated[bool, Field(alias="astray")] = False
    """This is a GM's reminder of a player who could not be called, since the channel is gone or out of reach."""
    reply_to: int = 0
    """This is the interaction whose reply may have shown it already."""

    @property
    def is_live(self) -> bool:
        """Return whether its message is remembered, and kept current."""
        return self.what in ("card", "ping")

    @property
    def by_dm(self) -> bool:
        return self.reader != TABLE and self.what != "notice" and not self.aloud


class Owed(NamedTuple):
    """An Owed is one row of the outbox."""

    id: int
    campaign: int
    interaction: int
    tries: int
    due: float
    pending: Pending


class Posted(NamedTuple):
    """A Posted says where a live card's message is, with a digest of what it shows."""

    channel: int
    message: int
    digest: str


def owe(db: sqlite3.Connection, campaign: int, interaction: int, pending: Pending) -> int:
    """Add a message to the outbox, and return the number of its row."""
    query = "INSERT INTO outbox (campaign, interaction, pending) VALUES (?, ?, ?)"
    return db.execute(query, (campaign, interaction, pending.model_dump_json())).lastrowid or 0


def owed(db: sqlite3.Connection) -> list[Owed]:
    """Return every row of the outbox, oldest first."""
    rows = db.execute("SELECT id, campaign, interaction, tries, due, pending FROM outbox ORDER BY id")
    return [Owed._make((*row[:-1], Pending.model_validate_json(row[-1]))) for row in rows]


def is_empty(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM outbox LIMIT 1").fetchone() is None


def settle(db: sqlite3.Connection, number: int, interaction: int) -> None:
    """Delete a row of the outbox.

    SQLite gives a deleted row's number out again, so it takes the interaction too to name a row.
    """
    db.execute("DELETE FROM outbox WHERE id = ? AND interaction = ?", (number, interaction))


def postpone(db: sqlite3.Connection, row: Owed, now: float) -> bool:
    """Put off a row that could not be sent, or delete it and return False once it has had all its tries.

    It is tried again at the next chance, and then after waits that double from 30 seconds.
    """
    tries = row.tries + 1
    if tries >= MAX_TRIES:
        settle(db, row.id, row.interaction)
        return False
    wait = 0 if tries == 1 else 30 * 2 ** (tries - 2)
    query = "UPDATE outbox SET tries = ?, due = ? WHERE id = ? AND interaction = ?"
    db.execute(query, (tries, now + wait, row.id, row.interaction))
    return True


def posted(db: sqlite3.Connection, campaign: int, kind: str, key: str, reader: int = TABLE) -> Posted | None:
    """Return where a thing's live card for that reader is, if it has one."""
    row = db.execute(
        "SELECT channel, message, digest FROM cards WHERE campaign = ? AND kind = ? AND key = ? AND reader = ?",
        (campaign, kind, key, reader),
    ).fetchone()
    return Posted._make(row) if row else None


def shown_by(db: sqlite3.Connection, campaign: int, message: int) -> list[Pending]:
    """Return the table's live card that this message shows, in a list that is empty if there is none."""
    query = "SELECT kind, key FROM cards WHERE campaign = ? AND message = ? AND reader = ? AND kind != 'ping'"
    return [Pending(what="card", kind=kind, key=key) for kind, key in db.execute(query, (campaign, message, TABLE))]


def remember(db: sqlite3.Connection, campaign: int, kind: str, key: str, reader: int, where: Posted) -> None:
    """Store where a thing's live card for that reader is."""
    db.execute("INSERT OR REPLACE INTO cards VALUES (?, ?, ?, ?, ?, ?, ?)", (campaign, kind, key, reader, *where))


def rehome(db: sqlite3.Connection, campaign: int, kind: str, key: str, channel: int) -> None:
    """Record that the table's card is to be posted anew in that channel. Zero leaves it with no channel."""
    remember(db, campaign, kind, key, TABLE, Posted(channel, 0, ""))


def is_homeless(db: sqlite3.Connection, campaign: int, kind: str, key: str) -> bool:
    """Return whether the table's card for a thing has been left with no channel."""
    where = posted(db, campaign, kind, key)
    return where is not None and not where.channel


def house_homeless(db: sqlite3.Connection, campaign: int, channel: int) -> None:
    """Give that channel to each of a campaign's cards that has none."""
    db.execute("UPDATE cards SET channel = ? WHERE campaign = ? AND channel = 0", (channel, campaign))


def forget_user(db: sqlite3.Connection, user: int, names_them: Callable[[str], bool]) -> None:
    """Forget a user's live cards, and drop each owed message that is for them or names them."""
    db.execute("DELETE FROM cards WHERE reader = ?", (user,))
    for row in owed(db):
        if row.pending.reader == user or names_them(row.pending.body):
            settle(db, row.id, row.interaction)
