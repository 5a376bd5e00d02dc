"""Keeping a restore from bringing back people who erased their data after the backup."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.app import fair_die
from bot.play.core.scene import Caller, Scene
from bot.play.privacy import erasure, leftovers
from bot.store import schema
from bot.store.disk import opening
from bot.store.disk.directory import DataDirectory, private_directory


def _last_played(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT ifnull(max(json_extract(head, '$.at')), 0) FROM journal").fetchone()[0])


def erase_again(file: Path, data: DataDirectory, guild: int) -> None:
    """A file that was played in after an erasure has had it already, and may hold what they have done since."""
    with closing(opening.connect(file)) as db:
        if not (erased := data.erased_since(guild, _last_played(db))):
            return
        # The copy that a migration keeps would hold them too.
        with TemporaryDirectory(dir=private_directory(data.scratch)) as folder:
            schema.migrate(db, DataDirectory(Path(folder)), guild)
        db.execute("BEGIN IMMEDIATE")
        with db:
            for user, at in erased.items():
                scene = Scene(db, Caller(guild, user, at=at), die=fair_die)
                leftovers.discard_uploads(scene, leftovers.find(scene, ()))
                erasure.erase(scene)
