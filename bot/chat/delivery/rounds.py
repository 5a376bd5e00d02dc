"""One pass over a guild's outbox. Each step is a job for the guild's writing thread."""

import logging
import sqlite3
from collections import deque
from collections.abc import Container, Hashable

from bot.chat.delivery import messages
from bot.chat.delivery.messages import Bundle, Drawn
from bot.logs import trace
from bot.store import outbox
from bot.store.errors import Trouble, trouble_from
from bot.store.records import ONLY, Campaign
from bot.store.things import Things
from rules.base import Refusal

log = logging.getLogger(__name__)


def give_up(db: sqlite3.Connection, bundle: Bundle, reader_left: bool = False) -> bool:
    """True if the table is now owed a notice that the GM could not be reached, or the GMs one that a player was not."""
    messages.settle(db, bundle)
    pending = bundle.pending
    campaign = Things(db, bundle.campaign).peek(Campaign, ONLY)
    if campaign and pending.what == "reminder" and not pending.reader:
        for gm in campaign.gms:
            outbox.owe(db, bundle.campaign, bundle.rows[-1].interaction, pending.but(reader=gm, astray=True))
        return True
    if not pending.awaited or campaign is None or (reader_left and len(campaign.gms) > 1):
        return False
    instead = pending.but(aloud=True) if pending.what == "reminder" else pending.but(what="notice", fresh=False)
    outbox.owe(db, bundle.campaign, bundle.rows[-1].interaction, instead.but(awaited=False))
    return True


def postpone(db: sqlite3.Connection, bundle: Bundle, now: float) -> bool:
    hopeful = [outbox.postpone(db, row, now) for row in bundle.rows]
    return not any(hopeful) and give_up(db, bundle)


class Round:
    def __init__(self, guild: int, answering: Container[int]) -> None:
        self._guild, self._answering = guild, answering
        self._listed: deque[Bundle] = deque()
        self._tried: set[Hashable] = set()
        self.held: set[Hashable] = set()
        """Messages and queues that a slow request has had since the round began. Its end starts another round."""
        self.again = True
        """The outbox may hold something that has not been listed."""
        self.emptied = False

    def _list(self, db: sqlite3.Connection, now: float) -> None:
        self.again = False
        for bundle in messages.bundles(db, now, self._answering):
            last = bundle.rows[-1]
            if (row := (last.id, last.interaction, last.pending)) not in self._tried:
                self._tried.add(row)
                self._listed.append(bundle)

    def _wrap(self, db: sqlite3.Connection, bundle: Bundle) -> Drawn | None:
        try:
            return messages.wrap(db, self._guild, bundle)
        except Exception as error:
            if isinstance(error, Trouble) or (isinstance(error, sqlite3.Error) and trouble_from(error)):
                raise
            # One card that cannot be drawn must not hold up the rest for ever.
            if not isinstance(error, Refusal):
                log.error("Guild %d: a card could not be drawn: %s", self._guild, trace(error))
            self.again |= give_up(db, bundle)
            return None

    def advance(self, db: sqlite3.Connection, now: float) -> tuple[Bundle, Drawn] | None:
        """The next thing to send, drawn at this moment. Whatever needs no request is settled on the way."""
        while self._listed or self.again:
            if not self._listed:
                self._list(db, now)
            elif (bundle := self._listed.popleft()).about not in self.held:
                ready = self._wrap(db, bundle)
                if ready and ready.queue not in self.held:
                    return bundle, ready
        self.emptied = outbox.is_empty(db)
        return None
