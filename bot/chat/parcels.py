"""Turning what the outbox owes into messages that are ready to go."""

import sqlite3
from collections.abc import Container, Hashable
from dataclasses import dataclass
from hashlib import blake2s

from bot.cards import live
from bot.cards.card import Card
from bot.cards.reminders import reminder
from bot.play.scene import Caller, Scene
from bot.store import outbox
from bot.store.outbox import Debt, Owed, Posted

_BARE = "."


def digest(card: Card) -> str:
    mark = "" if card.buttons or card.menu or card.more_menus else _BARE
    return blake2s(card.model_dump_json().encode(), digest_size=12).hexdigest() + mark


def is_bare(posted: Posted) -> bool:
    """Whether it is known to have nothing to press."""
    return posted.digest.endswith(_BARE)


def _about(row: Owed) -> Hashable:
    debt = row.debt
    if debt.what in ("post", "letter", "reminder"):
        return row.id, row.interaction
    return row.campaign, debt.what, debt.kind, debt.key, debt.reader


@dataclass(frozen=True)
class Bundle:
    """Rows about one message, which a single send settles."""

    rows: list[Owed]

    @property
    def about(self) -> Hashable:
        return _about(self.rows[0])

    @property
    def campaign(self) -> int:
        return self.rows[0].campaign

    @property
    def debt(self) -> Debt:
        debts = [row.debt for row in self.rows]
        last = debts[-1]
        return last.but(
            fresh=any(debt.fresh and debt.number == last.number for debt in debts),
            awaited=any(debt.awaited for debt in debts),
            check=any(debt.check for debt in debts),
            fallback=max(debt.fallback for debt in debts),
            reply_to=max(debt.reply_to for debt in debts),
        )

    @property
    def shelf(self) -> tuple[str, str, int]:
        """Under what its message is remembered."""
        debt = self.rows[0].debt
        return "ping" if debt.what == "ping" else debt.kind, debt.key, debt.reader


def bundles(db: sqlite3.Connection, now: float, answering: Container[int]) -> list[Bundle]:
    """What is due. A card is left alone while a reply that may itself become that card is on its way."""
    grouped: dict[object, list[Owed]] = {}
    for row in outbox.owed(db):
        grouped.setdefault(_about(row), []).append(row)
    return [
        Bundle(rows)
        for rows in grouped.values()
        if any(row.due <= now for row in rows) and not any(row.interaction in answering for row in rows)
    ]


@dataclass(frozen=True)
class Parcel:
    debt: Debt
    card: Card
    posted: Posted | None
    may_post: bool
    """Whether it is worth a new message, if there is no old one to edit."""

    @property
    def queue(self) -> int | None:
        """The DM or channel in which it must keep its place. An edit has none."""
        if self.posted and not self.debt.fresh:
            return None
        return self.debt.reader if self.debt.by_dm else self.debt.channel


def parcel_of(db: sqlite3.Connection, guild: int, bundle: Bundle) -> Parcel | None:
    """Drawn from the present state, for its reader. None if there is nothing to send."""
    debt = bundle.debt
    scene = Scene(db, Caller(guild, debt.reader), bundle.campaign)
    if debt.kind:
        debt = debt.but(channel=scene.home(debt.kind, debt.key, debt.channel))
    if debt.reader and debt.what != "letter" and not scene.is_gm:
        return None
    posted = outbox.posted(db, bundle.campaign, *bundle.shelf) if debt.is_live else None
    posted = posted if posted and posted.message else None
    may_post = debt.fresh or not (debt.what == "ping" or (debt.what == "card" and debt.reader))
    if not posted and not may_post:
        return None
    if (card := (reminder if debt.what == "reminder" else live.drawn)(scene, debt)) is None:
        return Parcel(debt.but(fresh=False), live.GONE[debt.kind], posted, False) if posted else None
    # An unchanged card is never touched: even "(edited)" would tell the table that the GM did something.
    if posted and posted.digest == digest(card) and not (debt.fresh or debt.check):
        return None
    return Parcel(debt, card, posted, may_post)


def _moved_meanwhile(db: sqlite3.Connection, bundle: Bundle, posted: Posted) -> bool:
    """An edit can wait out a rate limit for minutes, and must not take a fight back to the channel that it left."""
    now = outbox.posted(db, bundle.campaign, *bundle.shelf) if bundle.debt.kind == "encounter" else None
    return now is not None and now.channel != posted.channel


def settle(db: sqlite3.Connection, bundle: Bundle, posted: Posted | None = None) -> None:
    for row in bundle.rows:
        outbox.settle(db, row.id, row.interaction)
    if posted and bundle.rows[0].debt.is_live and not _moved_meanwhile(db, bundle, posted):
        outbox.remember(db, bundle.campaign, *bundle.shelf, posted)


def wrap(db: sqlite3.Connection, guild: int, bundle: Bundle) -> Parcel | None:
    """If there is nothing to send, it is settled here."""
    parcel = parcel_of(db, guild, bundle)
    if parcel is None:
        settle(db, bundle)
    return parcel
