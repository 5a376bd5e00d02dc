"""What holds a person outside the campaigns: files that wait for Confirm, and copies from before a migration.

Neither can be rewritten, so an erasure drops each one that holds their id, and no other. The search runs in a worker.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from bot.files.campaigns.stream import chunks
from bot.play.core.scene import Scene
from bot.store import staging


class Leftovers(NamedTuple):
    uploads: Sequence[tuple[int, int]] = ()
    """Whose each is, and the number of its Confirm."""
    copies: Sequence[Path] = ()


def _file_holds(data: bytes, user: int) -> bool:
    mark, seen = str(user).encode(), b""
    # With the end of the chunk before, since the id may lie across two.
    return any(mark in (seen := seen[-len(mark) :] + chunk) for chunk in chunks(data))


def _value_holds(value: object, user: int) -> bool:
    return _file_holds(value, user) if isinstance(value, bytes) else str(user) in str(value)


def _copy_holds(copy: Path, user: int) -> bool:
    """By its rows, whatever its schema. One that cannot be read may hold anybody."""
    try:
        with closing(sqlite3.connect(copy)) as db:
            tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
            rows = (row for (table,) in tables for row in db.execute(f"SELECT * FROM {table}"))
            return any(_value_holds(value, user) for row in rows for value in row)
    except sqlite3.DatabaseError:
        return True


def others_wait(scene: Scene) -> bool:
    return bool(staging.of_others(scene.things.db, scene.caller.user))


def find(scene: Scene, copies: Iterable[Path]) -> Leftovers:
    db, user = scene.things.db, scene.caller.user
    held = staging.of_others(db, user)
    uploads = {(whose, number) for whose, name, number in held if _file_holds(staging.piece(db, whose, name), user)}
    return Leftovers(sorted(uploads), [copy for copy in copies if _copy_holds(copy, user)])


def discard_uploads(scene: Scene, found: Leftovers) -> None:
    for whose, number in found.uploads:
        staging.discard(scene.things.db, whose, number)
