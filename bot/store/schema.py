"""Create a guild's tables, and bring an older file up to date."""

import sqlite3
from functools import cache
from importlib.resources import files

from bot.store import campaigns
from bot.store.disk.directory import DataDirectory, copy_database
from bot.store.errors import Damaged, TooNew
from bot.store.migrations import v2, v3, v4, v5
from bot.store.records import Campaign

APPLICATION_ID = int.from_bytes(b"Flux")
DEFAULT_NAME = "Main campaign"


@cache
def migrations() -> tuple[str, ...]:
    """Return the SQL of each migration, in order. Their count is the present schema version."""
    scripts = sorted(files("bot.store").joinpath("migrations").iterdir(), key=lambda script: script.name)
    return tuple(script.read_text(encoding="utf-8") for script in scripts if script.name.endswith(".sql"))


def version_of(db: sqlite3.Connection) -> int:
    """Return a file's schema version, or refuse a file that this release must not write to. It only reads."""
    version = int(db.execute("PRAGMA user_version").fetchone()[0])
    ours = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    if not ours and db.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
        raise Damaged
    if version > len(migrations()):
        raise TooNew
    return version


def migrate(db: sqlite3.Connection, directory: DataDirectory, guild: int) -> None:
    """Run all of a file's pending migrations in one transaction, after copying the file aside."""
    version, scripts = version_of(db), migrations()
    db.execute("PRAGMA journal_mode = WAL")
    if version == len(scripts):
        return
    if version:
        copy_database(db, directory.before_migration(guild, version))
    with db:
        db.executescript(
            f"BEGIN IMMEDIATE; {''.join(scripts[version:])};"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(scripts)};"
        )
        if not version:
            campaigns.create(db, Campaign(name=DEFAULT_NAME))
            campaigns.await_language(db)
        if 0 < version < 3:
            v3.upgrade(db)
        if version == 1:
            v2.upgrade(db)
        if 0 < version < 4:
            v4.upgrade(db)
        if 0 < version < 5:
            v5.upgrade(db)
