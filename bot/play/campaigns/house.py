"""This module changes a campaign's house rules."""

from typing import Any

from bot.play.campaigns.language import switch
from bot.play.core.scene import Scene
from bot.play.gm.adjustments import stated
from bot.store.records import House
from rules.notes import say
from rules.spells.spell import affinity_name
from rules.text import tidy


def change(scene: Scene, changes: dict[str, Any]) -> None:
    """Change some house rules, and tell the table."""
    scene.require_gm()
    rules = scene.things.put(House(rules=scene.house.but(**changes))).rules
    if "language" in changes:
        switch(scene, rules.language)
    scene.tell(None, say("house.changed", rules=[stated(rules, name) for name in changes]))


def set_volatility(scene: Scene, name: str, level: int) -> None:
    """Set the volatility of a School or Type, and tell the table. Level 0 removes it."""
    scene.require_gm()
    name = affinity_name(tidy(name))
    levels = {known: value for known, value in (scene.house.volatility | {name: level}).items() if value}
    scene.things.put(House(rules=scene.house.but(volatility=levels)))
    scene.tell(None, say("house.volatility", name=name, level=level))
