"""This module draws a prepared fight for its GM."""

from bot.cards.core.card import Card, Colour, Field
from bot.cards.core.markdown import FIELD, fitted, plain, prose, stack
from rules.combat.plans import Enemies, FightPlan
from rules.language import tr


def _line(enemies: Enemies) -> str:
    hp = tr("{hp:,} HP", hp=enemies.hp) if enemies.hp else ""
    hidden = tr("hidden") if enemies.hidden else ""
    return stack(f"{enemies.count} × {plain(enemies.called)}", hp, hidden, gap=" · ")


def plan_card(plan: FightPlan, news: str = "") -> Card:
    """Draw a prepared fight's enemies and tactics for a GM, with any `news` above them."""
    tactics = stack(tr("**Tactics**"), prose(plan.tactics)) if plan.tactics else ""
    return Card(
        title=f"🔒 {plain(plan.name)}",
        text=stack(news, tactics, gap="\n\n"),
        fields=(Field(tr("Enemies"), fitted(list(map(_line, plan.enemies)), FIELD)),),
        footer=tr("GMs only"),
        colour=Colour.SECRET,
    )
