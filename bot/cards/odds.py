"""Chances as small bars."""

from bot.cards.card import Button, Card, Field, Press
from bot.cards.story import figures
from bot.cards.words import bar, columns, percent, plain, stack
from bot.play.odds import Outlook
from rules.dice import total_of
from rules.text import shortened


def _fields(outlook: Outlook) -> list[Field]:
    lines = [f"{bar(chance)} **{percent(chance)}** {plain(shortened(label, 24))}" for label, chance in outlook.chances]
    skill = outlook.title != "Reaction"
    basis = figures(outlook.parts, skill)
    prices = (
        f"Points for 50%: **{price.even:,}** · 90%: **{price.likely:,}** · "
        f"best, {percent(price.best_chance)}: **{price.best:,}**"
        + (" (split over both rolls)" if "split" in label else "")
        for label, price in outlook.prices
    )
    name = (
        f"{outlook.title} at {total_of(outlook.parts):,}"
        if basis and skill and "," not in outlook.title
        else outlook.title
    )
    return columns(name, stack(basis and f"*{basis}*", plain(outlook.remark), *lines, *prices).splitlines(), 4800)


def odds_card(name: str, outlooks: list[Outlook], points: int, again: Press) -> Card:
    return Card(
        title=f"{plain(name)} · Odds",
        text=f"Spending {points:,} on each roll shown."
        if points and len(outlooks) > 1 and again.verb == "odds$"
        else "",
        fields=tuple(field for outlook in outlooks for field in _fields(outlook)),
        footer="Exact, from what you know. Secret modifiers are not counted.",
        buttons=(Button("Try other numbers", again),),
    )
