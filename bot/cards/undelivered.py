"""This module shows a public card that did not reach its channel to the person whose action produced it."""

import re
from typing import NamedTuple

from bot.cards.core.card import Button, Card, Press
from bot.play.core.keys import NumberedKey
from bot.play.core.scene import Scene
from bot.store.outbox import Pending
from rules.attempts.attempt import Attempt
from rules.combat.encounter import Encounter
from rules.language import later, tr

_REFUSED = later(
    "⚠️ This is saved, but I could not show it in its channel. `/campaign show` lists any permission that I lack, "
    "and `/flux status` brings a lost card back."
)
_GONE = later("This is saved, but I could not show it: its channel is gone, or was left behind by an import.")
_CAN_BE_BROUGHT = {
    "attempt": later(
        "This attempt has lost its channel, so only you see this card. **Bring it here** shows "
        "it, with its intent and log, to everyone in this channel."
    ),
    "rumour": later(
        "The table's card for a hidden attempt has lost its channel. **Bring it here** shows "
        "this card, and nothing more, to everyone in this channel."
    ),
}


class Undelivered(NamedTuple):
    """An Undelivered is a public card that could not be sent, with its outbox message and what went wrong."""

    card: Card
    pending: Pending
    gone: bool
    """This is true if the channel is gone, and false if it is only shut to the bot."""
    given_up: bool
    """This is true if the courier will not try again."""

    @property
    def _thing(self) -> str:
        """Return the key of the attempt or the fight, with which the key of a rumour's or a volley's card begins."""
        return re.split("[~.]", self.pending.key)[0]

    def may_be_read(self, scene: Scene) -> bool:
        """Return whether the caller may know what the card says.

        Editing a sheet can produce a card for a place that the caller has left.
        """
        pending = self.pending
        key = self._thing
        if pending.kind == "rumour":
            # Only a GM can bring one whose channel is gone.
            return scene.is_gm if self.gone else scene.sees(pending.channel, key)
        if pending.kind == "attempt" and (attempt := scene.things.peek(Attempt, key)):
            return scene.sees_card("attempt", key, attempt.site)
        if not pending.channel and (fight := scene.things.peek(Encounter, key)):
            return scene.sees_card("encounter", key, fight.site)
        # A post with no channel is of the caller's own move, which has been checked.
        return not pending.channel or scene.sees(pending.channel)

    def can_be_a_reply(self, channel: int) -> bool:
        """Return whether a reply in that channel can show the card instead.

        Most live cards cannot be shown that way, because the bot could not keep them current.
        """
        stands_alone = self.pending.what == "post" or (self.pending.kind == "rumour" and not self.pending.check)
        return stands_alone and self.given_up and not self.gone and self.pending.channel == channel

    def is_needed_to_play(self, live: tuple[str, str] | None) -> bool:
        """Return whether this is an action's `live` card, a new tracker or ask, in a channel shut to the bot.

        A reply shows it instead, since nobody could join the fight or roll without it.
        """
        is_new = self.pending.kind in ("encounter", "ask") and (self.pending.kind, self.pending.key) == live
        return is_new and self.given_up and not self.gone

    def for_caller(self, in_channel: bool) -> Card:
        """Draw the caller's private copy of the card, with a line on what went wrong and what they can do."""
        card, pending = self.card.but(mention=0), self.pending
        if not self.gone:
            return card.but(content=tr(_REFUSED))
        if pending.what != "card" or pending.kind not in _CAN_BE_BROUGHT:
            return card.but(content=tr("⚠️ {gone} `/gm inbox` lists what a GM can bring to another.", gone=tr(_GONE)))
        if not in_channel:
            return card.but(
                content=tr("⚠️ {gone} Run `/gm inbox` in the channel where it should go on.", gone=tr(_GONE))
            )
        bring = Button(tr("Bring it here"), Press("bring", NumberedKey(key=self._thing, number=pending.channel).packed))
        return card.but(content=tr(_CAN_BE_BROUGHT[pending.kind]), buttons=(bring, *card.buttons))
