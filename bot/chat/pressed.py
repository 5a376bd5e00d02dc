"""The live card that was pressed. The press's own response can change it, with no access to its channel."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from bot.cards.card import Card
from bot.chat.parcels import Bundle, digest, parcel_of
from bot.play.scene import Scene
from bot.store import outbox
from bot.store.outbox import Debt, Owed, Posted


@dataclass(frozen=True)
class PressedCard:
    bundle: Bundle
    posted: Posted
    card: Card | None
    """What it should show now, if that is something else."""

    def shows(self, db: sqlite3.Connection, card: Card) -> None:
        """Note it, so that the courier need not make the same edit."""
        shelf = self.bundle.campaign, *self.bundle.shelf
        if (now := outbox.posted(db, *shelf)) and now.message == self.posted.message:
            # After two edits at once there is no telling which came last, so it is left to be drawn again.
            outbox.remember(db, *shelf, now._replace(digest=digest(card) if now == self.posted else ""))


def find(scene: Scene, message: int, debts: Iterable[Debt]) -> PressedCard | None:
    """Whichever of those cards is that message."""
    db, campaign = scene.things.db, scene.things.campaign
    for debt in debts:
        bundle = Bundle([Owed(0, campaign, 0, 0, 0, debt)])
        if debt.is_live and (posted := outbox.posted(db, campaign, *bundle.shelf)) and posted.message == message:
            parcel = None if debt.fresh else parcel_of(db, scene.caller.guild, bundle)
            return PressedCard(bundle, posted, parcel.card if parcel and digest(parcel.card) != posted.digest else None)
    return None


def frozen(scene: Scene, message: int) -> PressedCard | None:
    """In a channel that the bot cannot reach, it may have missed earlier changes."""
    return find(scene, message, outbox.shown_by(scene.things.db, scene.things.campaign, message))
