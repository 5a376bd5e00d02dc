"""This module works out who is awaited.

Waits are read from the attempts, fights and asks themselves, so no step and no undo needs code of its own for them.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bot.play.core.scene import Scene
from bot.store import waits
from bot.store.kinds import MODELS, Thing, kind_of
from bot.store.things import Things
from bot.store.waits import WaitKey
from rules.attempts.attempt import Attempt
from rules.attempts.moves import AWAITS_GM, AWAITS_LEADER
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.rolls.ask import Ask


@dataclass(frozen=True)
class Wait:
    """A Wait is an attempt's step, a turn, a defence or an ask's roll that cannot go on until someone acts."""

    spot: WaitKey
    task: Literal["attempt", "turn", "defence", "roll"]
    site: int
    character: str
    """This is the key of the character whose attempt, turn, defence or roll it is.

    It is empty if nobody in a fight can act.
    """
    hidden: bool = False
    """If this is true, the table must not learn of the wait."""
    for_gm: bool = False
    """If this is true, a GM is awaited, whoever plays the character."""
    blow: int | None = None


def _in_fight(fight: Encounter) -> Iterator[Wait]:
    def spot(stage: str) -> WaitKey:
        return WaitKey(kind_of(Encounter), fight.key, stage)

    for blow in fight.blows:
        yield Wait(spot(f"defence {blow.number}"), "defence", fight.site, blow.target, blow=blow.number)
    # A turn cannot end while a defence is awaited.
    if not fight.blows and (fight.current or fight.stalled):
        stage = f"turn {fight.public_step} {fight.gm_step} {fight.current}"
        yield Wait(spot(stage), "turn", fight.site, fight.current, fight.unseen_turn)


def waits_of(thing: Thing | None) -> Iterator[Wait]:
    """Yield the waits of an attempt, a fight or an ask. Anything else has none."""
    if isinstance(thing, Attempt) and thing.step in AWAITS_GM | AWAITS_LEADER:
        spot = WaitKey(kind_of(Attempt), thing.key, f"{thing.step} {thing.number} {thing.leader.key}")
        yield Wait(spot, "attempt", thing.site, thing.leader.key, thing.hidden, thing.step in AWAITS_GM)
    elif isinstance(thing, Encounter):
        yield from _in_fight(thing)
    elif isinstance(thing, Ask):
        yield from (Wait(WaitKey(kind_of(Ask), thing.key, key), "roll", thing.site, key) for key in thing.awaited)


def under_way(things: Things) -> list[Attempt | Encounter | Ask]:
    """Return the campaign's live attempts, its fights and its open asks."""
    return [*things.live(Attempt), *things.all(Encounter), *things.live(Ask)]


def everything(things: Things) -> list[Wait]:
    """Return every wait in the campaign."""
    return [wait for thing in under_way(things) for wait in waits_of(thing)]


def time_afresh(things: Things, moved: Iterable[Thing], now: int) -> None:
    """Restart the waits of things that have moved channel, so whoever is awaited has their full time and reminder."""
    for thing in moved:
        for wait in waits_of(thing):
            waits.begin(things.db, things.campaign, wait.spot, now)


def keep_time(scene: Scene) -> None:
    """Record, at the end of an action, which waits it began and which it ended."""
    db, campaign = scene.things.db, scene.things.campaign
    for _, before, after in scene.things.changed():
        was, now = {wait.spot for wait in waits_of(before)}, {wait.spot for wait in waits_of(after)}
        for spot in was - now:
            waits.end(db, campaign, spot)
        for spot in now - was:
            waits.begin(db, campaign, spot, scene.caller.at)


def at(things: Things, spot: WaitKey) -> Wait | None:
    """Return the wait that a stored record refers to, or None once its attempt, fight or ask has moved on."""
    return next((wait for wait in waits_of(things.peek(MODELS[spot.kind], spot.key)) if wait.spot == spot), None)


def player_of(things: Things, wait: Wait) -> int:
    """Return the id of the player who is awaited, or 0 if it is the GMs who are."""
    character = things.peek(Character, wait.character)
    return 0 if character is None or wait.for_gm or wait.hidden else character.owner


def since(things: Things, wait: Wait) -> int | None:
    """Return when a wait began, in real time.

    This is None if it began before waits were timed, or if its campaign has had no channel since it was imported.
    """
    return waits.since(things.db, things.campaign, wait.spot)
