"""Everything that awaits a GM, and after it whatever else is under way."""

from bot.play.notices import restore_card
from bot.play.pages import Page, page_of
from bot.play.scene import Scene
from bot.store.records import Omen
from rules.fluxon.attempt import AWAITS_GM, Attempt, Step

PAGE = 5


def open_inbox(scene: Scene, page: int = 0) -> Page[Attempt | Omen]:
    scene.require_gm()
    attempts = scene.things.live(Attempt)
    others = sorted((one for one in attempts if one.step not in AWAITS_GM), key=lambda one: one.step is Step.SUSTAINED)
    waiting: list[Attempt | Omen] = [
        *(one for one in attempts if one.step in AWAITS_GM),
        *scene.things.all(Omen),
        *others,
    ]
    shown = page_of(waiting, page, PAGE)
    for thing in shown.items:
        if isinstance(thing, Attempt) and not thing.hidden:
            restore_card(scene, "attempt", thing.key, thing.site)
    return shown
