"""A prepared fight, as its GM sees it."""

from bot.cards.core.card import Card, Colour, Field
from bot.cards.core.markdown import FIELD, fitted, plain, prose, stack
from rules.combat.plans import Enemies, FightPlan
from rules.language import tr


def _line(enemies: Enemies) -> str:
    marks = tr("{hp:,} HP", hp=enemies.hp) if enemies.hp else "", tr("hidden") if enemies.hidden else ""
    return stack(f"{enemies.count} × {plain(enemies.called)}", *marks, gap=" · ")


def plan_card(plan: FightPlan, news: str = "") -> Card:
    return Card(
        title=f"🔒 {plain(plan.name)}",
        text=stack(news, plan.tactics and stack(tr("**Tactics**"), prose(plan.tactics)), gap="\n\n"),
        fields=(Field(tr("Enemies"), fitted(list(map(_line, plan.enemies)), FIELD)),),
        footer=tr("GMs only"),
        colour=Colour.SECRET,
    )
