"""What SQLite does for a command: its query plans, and how many steps they take."""

import sqlite3
from collections.abc import Awaitable
from typing import NamedTuple

from bot.store.store import Store


class Effort(NamedTuple):
    steps: int
    """Instructions of SQLite's virtual machine. Unlike a time, this is the same on every run."""
    scans: set[str]
    """Plan lines that read the whole of a table that grows with play."""


_GROWING = ("things", "journal", "topics", "cards")


async def effort(store: Store, guild: int, action: Awaitable[object]) -> Effort:
    steps, statements = 0, set[str]()

    def step() -> None:
        nonlocal steps
        steps += 1

    def watch(db: sqlite3.Connection, on: bool) -> None:
        db.set_progress_handler(step if on else None, 1)
        db.set_trace_callback(statements.add if on else None)

    def scans(db: sqlite3.Connection) -> set[str]:
        queries = [one for one in statements if one.startswith(("SELECT", "UPDATE", "DELETE"))]
        lines = (row[-1] for query in queries for row in db.execute(f"EXPLAIN QUERY PLAN {query}"))
        return {line for line in lines if line.startswith("SCAN ") and line.split()[1] in _GROWING}

    for run in (store.read, store.write):
        await run(guild, lambda db: watch(db, on=True))
    await action
    for run in (store.read, store.write):
        await run(guild, lambda db: watch(db, on=False))
    return Effort(steps, await store.write(guild, scans))
