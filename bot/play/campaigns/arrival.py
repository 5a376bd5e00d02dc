"""A campaign's first channel takes over from those that it was played in before an import."""

from typing import NamedTuple

from bot.play.core.scene import Scene
from bot.play.gm import waits
from bot.store import outbox
from bot.store.records import Site
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.combat.encounter import Encounter


class Arrival(NamedTuple):
    carried: Site | None
    """What this channel took over."""
    left: list[Site]
    """Those that differ, so that there is no telling which this channel stands for."""
    fight_here: bool
    fights_left: int


def _sites(things: Things, channel: int) -> tuple[Site | None, list[Site]]:
    if things.peek(Site, str(channel)):
        return None, []
    sites = things.all(Site)
    here = {site.but(key=str(channel)) for site in sites}
    return (things.put(here.pop()), []) if len(here) == 1 else (None, sites)


def arrive(scene: Scene, things: Things, channel: int) -> Arrival:
    """A channel holds one fight: the one that was played in it, or else the only one that there is."""
    db, campaign = things.db, things.campaign
    fights = [one for one in things.all(Encounter) if outbox.is_homeless(db, campaign, "encounter", one.key)]
    # Any channel but the one that the command was given in may be a category, which holds no cards.
    holds_cards = channel == scene.site
    own = [one for one in fights if one.site == channel]
    placed = own[:1] or (fights if holds_cards and len(fights) == 1 else [])
    attempts = [one for one in things.all(Attempt) if outbox.is_homeless(db, campaign, "attempt", one.key)]
    if holds_cards:
        outbox.house_homeless(db, campaign, channel)
    # An attempt from another channel may have been private, so it waits to be brought.
    for attempt in attempts:
        outbox.rehome(db, campaign, "attempt", attempt.key, channel if attempt.site == channel else 0)
    for fight in fights:
        outbox.rehome(db, campaign, "encounter", fight.key, channel if fight in placed else 0)
    waits.time_afresh(things, waits.under_way(things), scene.caller.at)
    scene.abroad = True
    return Arrival(*_sites(things, channel), bool(placed), len(fights) - len(placed))
