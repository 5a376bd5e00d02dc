"""Make one pass over the outbox, turning its rows into messages that are ready to go."""

import logging
import sqlite3
from collections import deque
from collections.abc import Container, Hashable
from dataclasses import dataclass
from hashlib import blake2s

from bot.cards import live
from bot.cards.core.card import Card
from bot.cards.gm.inbox import reminder
from bot.logs import trace
from bot.play.combat import prompts
from bot.play.core.scene import Caller, Scene
from bot.store import outbox
from bot.store.errors import Trouble, trouble_from
from bot.store.outbox import Owed, Pending, Posted
from bot.store.records import ONLY, Campaign
from bot.store.things import Things
from rules.base import Refusal

log = logging.getLogger(__name__)

_BARE, _FLEETING = ".", "!"


def digest(card: Card) -> str:
    """Return a hash of what a card shows, with a mark at its end if it is fleeting or has nothing to press."""
    if card.fleeting:
        mark = _FLEETING
    elif card.buttons or card.menu or card.more_menus:
        mark = ""
    else:
        mark = _BARE
    return blake2s(card.model_dump_json().encode(), digest_size=12).hexdigest() + mark


def is_bare(posted: Posted) -> bool:
    """Return whether a message is known to have nothing to press."""
    return posted.digest.endswith(_BARE)


def is_fleeting(posted: Posted) -> bool:
    """Return whether a message only calls someone, and so is deleted instead of changed."""
    return posted.digest.endswith(_FLEETING)


def _about(row: Owed) -> Hashable:
    """Return a key that is the same for all the rows about one message."""
    pending = row.pending
    if pending.what in ("post", "letter", "reminder"):
        return row.id, row.interaction
    return row.campaign, pending.what, pending.kind, pending.key, pending.reader


@dataclass(frozen=True)
class Bundle:
    """A Bundle holds the rows about one message, which a single send settles."""

    rows: list[Owed]

    @property
    def about(self) -> Hashable:
        return _about(self.rows[0])

    @property
    def campaign(self) -> int:
        return self.rows[0].campaign

    @property
    def pending(self) -> Pending:
        """Return what its newest row owes, together with whatever the earlier rows asked for."""
        to_send = [row.pending for row in self.rows]
        last = to_send[-1]
        return last.but(
            fresh=any(pending.fresh and pending.number == last.number for pending in to_send),
            awaited=any(pending.awaited for pending in to_send),
            check=any(pending.check for pending in to_send),
            fallback=max(pending.fallback for pending in to_send),
            reply_to=max(pending.reply_to for pending in to_send),
        )

    @property
    def card_key(self) -> tuple[str, str, int]:
        """Return the kind, the key and the reader under which its message is remembered."""
        pending = self.rows[0].pending
        return "ping" if pending.what == "ping" else pending.kind, pending.key, pending.reader


def bundles(db: sqlite3.Connection, now: float, answering: Container[int]) -> list[Bundle]:
    """Return the bundles that are due.

    A card is left alone while a reply that may itself become that card is on its way.
    """
    grouped: dict[object, list[Owed]] = {}
    for row in outbox.owed(db):
        grouped.setdefault(_about(row), []).append(row)
    return [
        Bundle(rows)
        for rows in grouped.values()
        if any(row.due <= now for row in rows) and not any(row.interaction in answering for row in rows)
    ]


@dataclass(frozen=True)
class Drawn:
    """A Drawn is a card that is ready to go, with the message that already shows it if there is one."""

    pending: Pending
    card: Card
    posted: Posted | None
    may_post: bool
    """This says whether it is worth a new message, if there is no old one to edit."""

    @property
    def queue(self) -> int | None:
        """Return the DM or channel in which it must keep its place, or None for an edit."""
        if self.posted and not self.pending.fresh:
            return None
        return self.pending.reader if self.pending.by_dm else self.pending.channel


def draw(db: sqlite3.Connection, guild: int, bundle: Bundle) -> Drawn | None:
    """Draw a bundle's card for its reader from the present state. Return None if there is nothing to send."""
    pending = bundle.pending
    scene = Scene(db, Caller(guild, pending.reader), bundle.campaign).aloud()
    if pending.kind:
        pending = pending.but(channel=scene.home(pending.kind, pending.key, pending.channel))
    if pending.reader and pending.what != "letter" and not scene.is_gm:
        return None
    posted = outbox.posted(db, bundle.campaign, *bundle.card_key) if pending.is_live else None
    if posted and not posted.message:
        posted = None
    sent_only_as_news = pending.what == "ping" or (pending.what == "card" and pending.reader)
    # A prompt is sent once. If it is gone, the tracker's Defend brings it back.
    sent_already = posted and pending.kind == prompts.KIND
    may_post = (pending.fresh or not sent_only_as_news) and not sent_already
    if not posted and not may_post:
        return None
    card = reminder(scene, pending) if pending.what == "reminder" else live.drawn(scene, pending)
    if card is None:
        return Drawn(pending.but(fresh=False), live.gone(pending.kind), posted, may_post=False) if posted else None
    # An unchanged card is never touched: even "(edited)" would tell the table that the GM did something.
    if posted and posted.digest == digest(card) and not (pending.fresh or pending.check):
        return None
    return Drawn(pending, card, posted, may_post)


def _moved_meanwhile(db: sqlite3.Connection, bundle: Bundle, posted: Posted) -> bool:
    """Return whether a fight has moved to another channel since its card was drawn.

    An edit can wait out a rate limit for minutes, and must not take a fight back to the channel that it left.
    """
    now = outbox.posted(db, bundle.campaign, *bundle.card_key) if bundle.pending.kind == "encounter" else None
    return now is not None and now.channel != posted.channel


def settle(db: sqlite3.Connection, bundle: Bundle, posted: Posted | None = None) -> None:
    """Delete a bundle's rows, and remember its message if that is a live card."""
    for row in bundle.rows:
        outbox.settle(db, row.id, row.interaction)
    if posted and bundle.rows[0].pending.is_live and not _moved_meanwhile(db, bundle, posted):
        outbox.remember(db, bundle.campaign, *bundle.card_key, posted)


def wrap(db: sqlite3.Connection, guild: int, bundle: Bundle) -> Drawn | None:
    """Draw a bundle's card, or settle the bundle and return None if there is nothing to send."""
    ready = draw(db, guild, bundle)
    if ready is None:
        settle(db, bundle)
    return ready


def give_up(db: sqlite3.Connection, bundle: Bundle, reader_left: bool = False) -> bool:
    """Drop a message that cannot be delivered, and return True if another is now owed in its place.

    The table may be owed a notice that the GM could not be reached, or the GMs one that a player was not.
    """
    settle(db, bundle)
    pending = bundle.pending
    campaign = Things(db, bundle.campaign).peek(Campaign, ONLY)
    if campaign and pending.what == "reminder" and not pending.reader:
        for gm in campaign.gms:
            outbox.owe(
                db, bundle.campaign, bundle.rows[-1].interaction, pending.but(reader=gm, player_unreachable=True)
            )
        return True
    if not pending.awaited or campaign is None or (reader_left and len(campaign.gms) > 1):
        return False
    instead = pending.but(aloud=True) if pending.what == "reminder" else pending.but(what="notice", fresh=False)
    outbox.owe(db, bundle.campaign, bundle.rows[-1].interaction, instead.but(awaited=False))
    return True


def postpone(db: sqlite3.Connection, bundle: Bundle, now: float) -> bool:
    """Put off a bundle's rows, or give it up if they have had all their tries.

    Return True if that owes a new message.
    """
    hopeful = [outbox.postpone(db, row, now) for row in bundle.rows]
    return not any(hopeful) and give_up(db, bundle)


class Round:
    """A Round is one pass over a guild's outbox, in which each message is tried once."""

    def __init__(self, guild: int, answering: Container[int]) -> None:
        self._guild, self._answering = guild, answering
        self._listed: deque[Bundle] = deque()
        self._tried: set[Hashable] = set()
        self.held: set[Hashable] = set()
        """These are the messages and queues that a slow request has held since the round began.

        The end of that request starts another round.
        """
        self.again = True
        """The outbox may hold something that has not been listed."""
        self.emptied = False

    def _list(self, db: sqlite3.Connection, now: float) -> None:
        """Queue the bundles that are due and have not been tried in this round."""
        self.again = False
        for bundle in bundles(db, now, self._answering):
            last = bundle.rows[-1]
            row = last.id, last.interaction, last.pending
            if row not in self._tried:
                self._tried.add(row)
                self._listed.append(bundle)

    def _wrap(self, db: sqlite3.Connection, bundle: Bundle) -> Drawn | None:
        """Draw a bundle's card as `wrap` does, but give it up if drawing fails for any reason but the file's."""
        try:
            return wrap(db, self._guild, bundle)
        except Exception as error:
            if isinstance(error, Trouble) or (isinstance(error, sqlite3.Error) and trouble_from(error)):
                raise
            # One card that cannot be drawn must not hold up the rest for ever.
            if not isinstance(error, Refusal):
                log.error("Guild %d: a card could not be drawn: %s", self._guild, trace(error))
            self.again |= give_up(db, bundle)
            return None

    def advance(self, db: sqlite3.Connection, now: float) -> tuple[Bundle, Drawn] | None:
        """Return the next thing to send, drawn at this moment, or None at the end of the round.

        Whatever needs no request is settled on the way.
        """
        while self._listed or self.again:
            if not self._listed:
                self._list(db, now)
                continue
            bundle = self._listed.popleft()
            if bundle.about not in self.held:
                ready = self._wrap(db, bundle)
                if ready and ready.queue not in self.held:
                    return bundle, ready
        self.emptied = outbox.is_empty(db)
        return None
