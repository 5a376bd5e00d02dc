"""This module draws the notice that goes with a member's own data."""

from bot.cards.core.card import Card
from bot.cards.core.notes import notice
from rules.language import tr


def exported(number: int, count: int) -> Card:
    """Draw the notice that goes with part `number` of a member's export, which has `count` parts."""
    what = tr("Your characters and your play, in every campaign on this server.")
    if count == 1:
        return notice(what)
    return notice(
        tr("{what} Each part opens by itself.", what=what), tr("Part {number} of {count}", number=number, count=count)
    )
