"""Long work under way."""

from bot.cards.card import Card, Colour
from bot.cards.words import bar, stack


def under_way(doing: str, percent: int | None) -> Card:
    """With no percentage, it has not had its turn yet."""
    if percent is None:
        state = "Waiting for other long work to finish."
    else:
        state = f"{bar(percent, 100)} **{percent}%**" if percent else ""
    return Card(text=stack(f"⏳ {doing}…", state), footer="The result will appear here.", colour=Colour.QUIET)
