"""Everything that awaits a GM, and after it whatever else is under way."""

from typing import NamedTuple

from bot.play.core import roster
from bot.play.core.notices import restore_card
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Scene
from bot.play.gm import waits
from bot.store.records import InboxItem
from rules.attempts.attempt import Attempt
from rules.attempts.moves import AWAITS_GM
from rules.attempts.steps import Step
from rules.characters.character import Character
from rules.combat.encounter import Encounter

PAGE = 5


class Held(NamedTuple):
    """Something that waits on a player, or on a GM's move in a fight."""

    wait: waits.Wait
    character: Character
    player: str
    since: int | None


def open_inbox(scene: Scene, page: int = 0) -> Page[Attempt | InboxItem]:
    """Blind rolls come after the other secrets, so that a run of them buries nothing."""
    scene.require_gm()
    attempts = scene.things.live(Attempt)
    others = sorted((one for one in attempts if one.step not in AWAITS_GM), key=lambda one: one.step is Step.SUSTAINED)
    waiting: list[Attempt | InboxItem] = [
        *(one for one in attempts if one.step in AWAITS_GM),
        *sorted(scene.things.all(InboxItem), key=lambda item: item.kind == "blind"),
        *others,
    ]
    shown = page_of(waiting, page, PAGE)
    for thing in shown.items:
        if isinstance(thing, Attempt) and not thing.hidden:
            restore_card(scene, "attempt", thing.key, thing.site)
    return shown


def held_up(scene: Scene) -> list[Held]:
    """The longest wait first."""
    scene.require_gm()
    things, held = scene.things, []
    for thing in waits.under_way(things):
        for wait in waits.waits_of(thing):
            character, user = things.peek(Character, wait.character), waits.player_of(things, wait)
            # An attempt that awaits a GM has a card of its own.
            if character and (user or isinstance(thing, Encounter)):
                held.append(Held(wait, character, roster.player_of(scene, user), waits.since(things, wait)))
    return sorted(held, key=lambda one: one.since or 0)
