"""A public card that did not reach its channel, shown to the one whose action owed it."""

from typing import NamedTuple

from bot.cards.core.card import Button, Card, Press
from bot.store.outbox import Pending
from rules.language import later, tr

_REFUSED = later(
    "⚠️ This is saved, but I could not show it in its channel. `/campaign show` lists any permission that I lack, "
    "and `/flux status` brings a lost card back."
)
_GONE = later("This is saved, but I could not show it: its channel is gone, or was left behind by an import.")


class Undelivered(NamedTuple):
    card: Card
    pending: Pending
    gone: bool
    """The channel is, rather than shut to the bot."""
    given_up: bool
    """The courier will not try again."""

    def can_be_a_reply(self, channel: int) -> bool:
        """Whether a reply in that channel can show it instead. The bot could not keep most live cards current."""
        stands_alone = self.pending.what == "post" or self.pending.kind == "rumour"
        return stands_alone and self.given_up and not self.gone and self.pending.channel == channel

    def for_caller(self, in_channel: bool) -> Card:
        card, pending = self.card.but(mention=0), self.pending
        if not self.gone:
            return card.but(content=tr(_REFUSED))
        if (pending.what, pending.kind) != ("card", "attempt"):
            return card.but(content=tr("⚠️ {gone} `/gm inbox` lists what a GM can bring to another.", gone=tr(_GONE)))
        if not in_channel:
            return card.but(
                content=tr("⚠️ {gone} Run `/gm inbox` in the channel where it should go on.", gone=tr(_GONE))
            )
        return card.but(
            content=tr(
                "This attempt has lost its channel, so only you see this card. **Bring it here** shows "
                "it, with its intent and log, to everyone in this channel."
            ),
            buttons=(Button(tr("Bring it here"), Press("bring", f"{pending.key}~{pending.channel}")), *card.buttons),
        )
