"""A prepared fight, as its GM sees it."""

from bot.cards.core.card import Card, Colour, Field
from bot.cards.core.markdown import FIELD, fitted, plain, prose, stack
from rules.combat.plans import Enemies, FightPlan


def _line(enemies: Enemies) -> str:
    marks = f"{enemies.hp:,} HP" if enemies.hp else "", "hidden" if enemies.hidden else ""
    return stack(f"{enemies.count} × {plain(enemies.called)}", *marks, gap=" · ")


def plan_card(plan: FightPlan, news: str = "") -> Card:
    return Card(
        title=f"🔒 {plain(plan.name)}",
        text=stack(news, plan.tactics and f"**Tactics**\n{prose(plan.tactics)}", gap="\n\n"),
        fields=(Field("Enemies", fitted(list(map(_line, plan.enemies)), FIELD)),),
        footer="GMs only",
        colour=Colour.SECRET,
    )
