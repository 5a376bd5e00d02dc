"""Turning waits that have lasted `remind_hours` into messages owed."""

import sqlite3
from collections.abc import Iterator

from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import table_view
from bot.play.core.scene import Caller, Scene
from bot.play.gm.waits import Wait, at, player_of
from bot.store import outbox, waits
from bot.store.outbox import Pending
from rules.attempts.attempt import Attempt


def _patience(scene: Scene) -> int:
    return scene.house.remind_hours * 60 * 60


def _scenes(db: sqlite3.Connection, guild: int) -> Iterator[tuple[Scene, int]]:
    """Each campaign that has someone to remind, with when the first is due."""
    for campaign, since in waits.oldest(db).items():
        scene = Scene(db, Caller(guild), campaign)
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
        for spot in waits.unreminded(db, campaign, now - _patience(scene)):
            if (wait := at(scene.things, spot)) is None:
                waits.end(db, campaign, spot)
            elif _is_held_up(scene, wait):
                waits.begin(db, campaign, spot, now)
            else:
                waits.strike(db, campaign, spot)
                for pending in _to_send(scene, wait, now):
                    outbox.owe(db, campaign, 0, pending)
                    owed = True
    return owed
