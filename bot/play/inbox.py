"""This module lists everything that awaits a GM or a player, and reminds them of it once."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from bot.play.asks.answering import KIND, is_lost
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.restoring import restore_card
from bot.play.attempts.views import table_view
from bot.play.core import roster, waits
from bot.play.core.pages import Page, page_of
from bot.play.core.scene import Caller, Scene
from bot.play.core.waits import Wait, at, player_of
from bot.store import outbox
from bot.store.outbox import Pending
from bot.store.records import InboxItem
from bot.store.waits import begin, end, oldest, strike, unreminded
from rules.attempts.attempt import Attempt
from rules.attempts.moves import AWAITS_GM
from rules.attempts.steps import Step
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.rolls.ask import Ask

PAGE = 5


class ListedWait(NamedTuple):
    """A ListedWait is a wait for a player, or for a GM's move in a fight, with what the inbox shows about it."""

    wait: waits.Wait
    character: Character
    player: str
    """This is the display name of the player who is awaited, or "NPC" if it is a GM."""
    since: int | None
    """This is when the wait began, in real time, or None if that is not known."""


def open_inbox(scene: Scene, page: int = 0) -> Page[Attempt | InboxItem | Ask]:
    """Return one page of the inbox: attempts that await a GM, then other secrets, asks and the other attempts.

    Blind rolls come last among the secrets, so that a run of them buries nothing. The table's card for an attempt or
    an ask on the page is restored if it has been lost.
    """
    scene.require_gm()
    attempts = scene.things.live(Attempt)
    others = sorted((one for one in attempts if one.step not in AWAITS_GM), key=lambda one: one.step is Step.SUSTAINED)
    waiting: list[Attempt | InboxItem | Ask] = [
        *(one for one in attempts if one.step in AWAITS_GM),
        *sorted(scene.things.all(InboxItem), key=lambda item: item.kind == "blind"),
        *scene.things.live(Ask),
        *others,
    ]
    shown = page_of(waiting, page, PAGE)
    for thing in shown.items:
        if isinstance(thing, Attempt) and (thing.rumour or not thing.hidden):
            restore_card(scene, *thing.table_card, scene.home("attempt", thing.key, thing.site))
        elif isinstance(thing, Ask) and not is_lost(scene, thing):
            restore_card(scene, KIND, thing.key, thing.site)
    return shown


def held_up(scene: Scene) -> list[ListedWait]:
    """Return the waits that the inbox lists, with the longest first."""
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
    """Return how many seconds a wait lasts before its reminder. Zero means that there are no reminders."""
    return scene.house.remind_hours * 60 * 60


def _scenes(db: sqlite3.Connection, guild: int) -> Iterator[tuple[Scene, int]]:
    """Yield a scene for each campaign that has someone to remind, with the time when its first reminder is due."""
    for campaign, since in oldest(db).items():
        scene = Scene(db, Caller(guild), campaign).aloud()
        if patience := _patience(scene):
            yield scene, since + patience


def next_due(db: sqlite3.Connection, guild: int) -> int | None:
    """Return the time when the server's next reminder is due, or None if it has none to come."""
    return min((due for _, due in _scenes(db, guild)), default=None)


def _is_held_up(scene: Scene, wait: Wait) -> bool:
    """Return whether an attempt is held up by a challenger that the table can see.

    What the table cannot see must make no difference, or a reminder would give it away.
    """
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
    """Put a reminder in the outbox for each wait that has lasted long enough, and return whether there were any."""
    owed = False
    for scene, _ in _scenes(db, guild):
        campaign = scene.things.campaign
        called: set[tuple[str, int]] = set()
        for spot in unreminded(db, campaign, now - _patience(scene)):
            if (wait := at(scene.things, spot)) is None:
                end(db, campaign, spot)
            elif _is_held_up(scene, wait):
                begin(db, campaign, spot, now)
            else:
                strike(db, campaign, spot)
                if wait.task == "roll":
                    # One press rolls for all of a player's characters.
                    player = spot.key, player_of(scene.things, wait)
                    if player in called:
                        continue
                    called.add(player)
                for pending in _to_send(scene, wait, now):
                    outbox.owe(db, campaign, 0, pending)
                    owed = True
    return owed
