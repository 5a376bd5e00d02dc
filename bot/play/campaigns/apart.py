"""Reading a campaign from a worker's process."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from bot.play.scene import Caller, Scene
from bot.store.directory import sqlite_uri

T = TypeVar("T")


def on_snapshot(file: Path, caller: Caller, campaign: int, work: Callable[[Scene], T]) -> T:
    """Play goes on meanwhile, and `work` sees none of it."""
    with closing(sqlite3.connect(sqlite_uri(file, "mode=rw"), uri=True, isolation_level=None)) as db:
        db.executescript("PRAGMA query_only = ON; BEGIN")
        return work(Scene(db, caller, campaign))
