"""This module draws the table's card for a hidden attempt that a GM has made known, or has told of."""

from bot.cards.core.card import Button, Card, Colour, Press
from bot.cards.core.markdown import quoted, stack
from bot.play.attempts.contests import Standing
from rules.attempts.attempt import Rumour
from rules.language import later, tr

_STANDINGS = {
    Standing.UNANSWERED: later(
        "Someone unseen is working the Flux here. It can be contested once the Matrix accepts it."
    ),
    Standing.UNDER_WAY: later("Someone unseen is working the Flux here, and the Matrix has accepted it."),
    Standing.SUSTAINED: later("Someone unseen sustains it."),
    Standing.TAKEN_OVER: later("It has been taken over in a contest."),
    Standing.WILD: later("It runs wild, in nobody's control."),
    Standing.OVER: later("The working that was felt here is over."),
}


def rumour_card(rumour: Rumour, standing: Standing) -> Card:
    """Return the table's card for a rumour, with a Contest button while it can be contested."""
    # A GM's words about something that is finished need no more said.
    said_all = rumour.text and standing is Standing.OVER
    text = stack(quoted(rumour.text), "" if said_all else tr(_STANDINGS[standing]), gap="\n\n")
    card = Card(title=tr("The Flux is at work"), text=text)
    if not standing.is_contestable:
        return card
    ways = tr(
        "Press **Contest** to wrest it alone. "
        "For a group, run `/manifest` with `kind: group`, and pick it in `against`."
    )
    return card.but(
        text=stack(text, ways), colour=Colour.GOLD, buttons=(Button(tr("Contest"), Press("contest", rumour.key)),)
    )
