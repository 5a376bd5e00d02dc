"""A member's own data."""

from bot.cards.core.card import Card
from bot.cards.core.notes import notice


def exported(number: int, count: int) -> Card:
    what = "Your characters and your play, in every campaign on this server."
    return notice(what) if count == 1 else notice(f"{what} Each part opens by itself.", f"Part {number} of {count}")
