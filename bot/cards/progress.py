"""Long work under way."""

from bot.cards.card import Card, Colour
from bot.cards.words import bar, stack

SENT_BY_DM = Card(text="That took a long while, so the answer is in your DMs.", colour=Colour.QUIET)


def under_way(doing: str, percent: int | None) -> Card:
    """With no percentage, it has not had its turn yet."""
    if percent is None:
        state = "Waiting for other long work to finish."
    else:
        state = f"{bar(percent, 100)} **{percent}%**" if percent else ""
    return Card(text=stack(f"⏳ {doing}…", state), footer="The result will appear here.", colour=Colour.QUIET)


def overdue(answer: Card, command: str, channel: int | None) -> Card:
    """An answer that comes by DM must say what it answers."""
    asked = stack(f"Your `/{command}`" if command else "Your request", f"in <#{channel}>" if channel else "", gap=" ")
    return answer.but(content=stack(f"{asked} took too long to answer there.", answer.content))
