"""Changing house rules."""

from typing import Any

from bot.play.scene import Scene
from bot.store.records import House
from rules.arcanist.spell import affinity_name
from rules.house import HouseRules
from rules.notes import say
from rules.text import tidy
from rules.wording import Said, phrase


def stated(rules: HouseRules, name: str) -> Said:
    value = getattr(rules, name)
    if name == "remind_hours" and not value:
        return phrase("house.remind_hours", never=True)
    return phrase(f"house.{name}", value=int(value) if isinstance(value, bool) else value)


def change(scene: Scene, changes: dict[str, Any]) -> None:
    scene.require_gm()
    rules = scene.things.put(House(rules=scene.house.but(**changes))).rules
    scene.tell(None, say("house.changed", rules=[stated(rules, name) for name in changes]))


def set_volatility(scene: Scene, name: str, level: int) -> None:
    scene.require_gm()
    name = affinity_name(tidy(name))
    levels = {known: value for known, value in (scene.house.volatility | {name: level}).items() if value}
    scene.things.put(House(rules=scene.house.but(volatility=levels)))
    scene.tell(None, say("house.volatility", name=name, level=level))
