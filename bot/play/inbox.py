"""Everything that awaits a GM, and after it whatever else is under way."""

from dataclasses import dataclass

from bot.play.notices import restore_card
from bot.play.scene import Scene
from bot.store.records import Omen
from rules.fluxon.attempt import AWAITS_GM, Attempt, Step

PAGE = 5


@dataclass(frozen=True)
class Inbox:
    things: list[Attempt | Omen]
    total: int
    page: int
    more: bool


def open_inbox(scene: Scene, page: int = 0) -> Inbox:
    scene.require_gm()
    attempts = scene.things.live(Attempt)
    others = sorted((one for one in attempts if one.step not in AWAITS_GM), key=lambda one: one.step is Step.SUSTAINED)
    waiting: list[Attempt | Omen] = [
        *(one for one in attempts if one.step in AWAITS_GM),
        *scene.things.all(Omen),
        *others,
    ]
    page = max(0, min(page, (len(waiting) - 1) // PAGE))
    shown = waiting[page * PAGE : (page + 1) * PAGE]
    for thing in shown:
        if isinstance(thing, Attempt) and not thing.hidden:
            restore_card(scene, "attempt", thing.key, thing.site)
    return Inbox(shown, len(waiting), page, (page + 1) * PAGE < len(waiting))
