"""Store a guild's campaigns, and the channels that are bound to them."""

import sqlite3
from collections.abc import Sequence

from bot.store.records import DEFAULT_CAMPAIGN, ONLY, Campaign, House
from bot.store.things import Things
from rules.data import starter_codex
from rules.gm.house import HouseRules
from rules.language import ENGLISH

# Two counters, since a backup takes one that has gone down for a lost file.
_AWAITED, _SETTLED = "language", "language_settled"


def new_id(db: sqlite3.Connection) -> int:
    """Return a campaign number that this guild has never used."""
    return Things(db, 0).count_up("campaign")


def await_language(db: sqlite3.Connection) -> None:
    """Record that the default campaign of a new file has no language of its own yet."""
    Things(db, 0).count_up(_AWAITED)


def awaits_language(db: sqlite3.Connection) -> bool:
    """Return whether the default campaign's language has still to be chosen."""
    counters = Things(db, 0).counters()
    return _AWAITED in counters and _SETTLED not in counters


def settle_language(things: Things) -> bool:
    """Record that this campaign has its language, and return whether it was still waiting for one."""
    waiting = things.campaign == DEFAULT_CAMPAIGN and awaits_language(things.db)
    if waiting:
        Things(things.db, 0).count_up(_SETTLED)
    return waiting


def furnish(things: Things, campaign: Campaign, language: str = ENGLISH) -> None:
    """Store what a campaign starts with: its own record, its language and the starter codex."""
    things.put(campaign)
    if language != ENGLISH:
        things.put(House(rules=HouseRules(language=language)))
    for spell in starter_codex(language):
        things.put(spell)


def create(db: sqlite3.Connection, campaign: Campaign, language: str = ENGLISH) -> int:
    """Store a new campaign, and return its number."""
    things = Things(db, new_id(db))
    furnish(things, campaign, language)
    return things.campaign


def everything(db: sqlite3.Connection) -> dict[int, Campaign]:
    """Return each of the guild's campaigns by its number."""
    found = {}
    for number in range(1, Things(db, 0).counters().get("campaign", 0) + 1):
        if campaign := Things(db, number).peek(Campaign, ONLY):
            found[number] = campaign
    return found


def covering(db: sqlite3.Connection, channels: Sequence[int]) -> int:
    """Return the number of the campaign played in a place, given as a channel and then each of its ancestors."""
    marks = ", ".join("?" * len(channels))
    bound = dict(db.execute(f"SELECT channel, campaign FROM bindings WHERE channel IN ({marks})", channels))
    return int(next((bound[channel] for channel in channels if channel in bound), DEFAULT_CAMPAIGN))


def bind(db: sqlite3.Connection, channel: int, campaign: int) -> None:
    db.execute("INSERT OR REPLACE INTO bindings VALUES (?, ?)", (channel, campaign))


def channels(db: sqlite3.Connection, campaign: int) -> list[int]:
    """Return the channels that are bound to a campaign."""
    return [channel for (channel,) in db.execute("SELECT channel FROM bindings WHERE campaign = ?", (campaign,))]


def delete(db: sqlite3.Connection, campaign: int) -> None:
    """Delete all of a campaign but its counters.

    Those stay because the default campaign starts afresh under its old number, and old buttons must not fit it.
    """
    tables = """SELECT one.name FROM sqlite_schema AS one, pragma_table_info(one.name) AS field
        WHERE one.type = 'table' AND field.name = 'campaign' AND one.name != 'counters'"""
    for (table,) in db.execute(tables).fetchall():
        db.execute(f"DELETE FROM {table} WHERE campaign = ?", (campaign,))
