"""Everything that awaits a GM or a player, and reminding them of it once."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import table_view
from bot.play.core import roster
from bot.play.core.commit import restore_card
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Caller, Scene
from bot.play.gm import waits
from bot.play.gm.waits import Wait, at, player_of
from bot.store import outbox
from bot.store.outbox import Pending
from bot.store.records import InboxItem
from bot.store.waits import begin, end, oldest, strike, unreminded
from rules.attempts.attempt import Attempt
from rules.attempts.moves import AWAITS_GM
from rules.attempts.steps import Step
from rules.characters.character import Character
from rules.combat.encounter import Encounter

PAGE = 5


class ListedWait(NamedTuple):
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
        if isinstance(thing, Attempt) and (thing.rumour or not thing.hidden):
            restore_card(scene, *thing.table_card, scene.home("attempt", thing.key, thing.site))
    return shown


def held_up(scene: Scene) -> list[ListedWait]:
    """The longest wait first."""
    scene.require_gm()
    things, held = scene.things, []
    for thing in waits.under_way(things):
        for wait in waits.waits_of(thing):
            character, user = things.peek(Character, wait.character), waits.player_of(things, wait)
            # An attempt that awaits a GM has a card of its own.
            if character and (user or isinstance(thing, Encounter)):
                held.append(ListedWait(wait, character, roster.player_of(scene, user), waits.since(things, wait)))
    return sorted(held, key=lambda one: one.since or 0)


def _patience(scene: Scene) -> int:
    return scene.house.remind_hours * 60 * 60


def _scenes(db: sqlite3.Connection, guild: int) -> Iterator[tuple[Scene, int]]:
    """Each campaign that has someone to remind, with when the first is due."""
    for campaign, since in oldest(db).items():
        scene = Scene(db, Caller(guild), campaign).aloud()
        if patience := _patience(scene):
            yield scene, since + patience


def next_due(db: sqlite3.Connection, guild: int) -> int | None:
    return min((due for _, due in _scenes(db, guild)), default=None)


def _is_held_up(scene: Scene, wait: Wait) -> bool:
    """By something else that the table can see. What it cannot see must make no difference."""
    return wait.task == "attempt" and bool(
        table_view(AttemptInPlay(scene, scene.things.need(Attempt, wait.spot.key))).challengers
    )


def _to_send(scene: Scene, wait: Wait, now: int) -> list[Pending]:
    kind, key, stage = wait.spot
    pending = Pending(what="reminder", kind=kind, key=key, body=stage, channel=wait.site, number=now, fresh=True)
    if player_of(scene.things, wait):
        return [pending]
    return [pending.but(reader=gm, awaited=not wait.hidden) for gm in scene.campaign.gms]


def remind(db: sqlite3.Connection, guild: int, now: int) -> bool:
    """True if any message is now owed."""
    owed = False
    for scene, _ in _scenes(db, guild):
        campaign = scene.things.campaign
        for spot in unreminded(db, campaign, now - _patience(scene)):
            if (wait := at(scene.things, spot)) is None:
                end(db, campaign, spot)
            elif _is_held_up(scene, wait):
                begin(db, campaign, spot, now)
            else:
                strike(db, campaign, spot)
                for pending in _to_send(scene, wait, now):
                    outbox.owe(db, campaign, 0, pending)
                    owed = True
    return owed
