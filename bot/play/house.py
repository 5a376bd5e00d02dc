"""Changing house rules."""

from typing import Any

from bot.play.scene import Scene
from bot.store.records import House
from rules.arcanist.spell import affinity_name
from rules.text import tidy


def change(scene: Scene, changes: dict[str, Any]) -> None:
    scene.require_gm()
    rules = scene.things.put(House(rules=scene.house.but(**changes))).rules
    scene.tell(None, "House rules", ", ".join(f"{name} is now {getattr(rules, name)}" for name in changes) + ".")


def set_volatility(scene: Scene, name: str, level: int) -> None:
    scene.require_gm()
    name = affinity_name(tidy(name))
    levels = {known: value for known, value in (scene.house.volatility | {name: level}).items() if value}
    scene.things.put(House(rules=scene.house.but(volatility=levels)))
    scene.tell(None, "Volatility", f"{name} is now {level}.")
