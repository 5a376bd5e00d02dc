"""A small played campaign. To write the newest schema's fixture: python -m tests.hosting.played"""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import schema
from bot.store.disk.directory import DataDirectory, create_private, private_directory
from tests.support.table import open_table

FIXTURES = Path(__file__).parent / "schemas"


def fixture(version):
    return FIXTURES / f"v{version}.sql"


def load(file, version=None):
    private_directory(file.parent)
    create_private(file)
    with closing(sqlite3.connect(file)) as db:
        db.executescript(fixture(version or len(schema.migrations())).read_text(encoding="utf-8"))
        db.execute("PRAGMA journal_mode = WAL")
    return file


async def _play(t):
    await t.site(4)
    await t.ok(t.gm, "campaign rules", recovery_hours=12)
    await t.fluxon(t.ann, "Alminiyax", points=23, affinity=1)
    await t.fluxon(t.cat, "Tamara", 13, 11, points=5)
    await t.arcanist(t.ben, "Corvin", "Ember Dart")
    await t.ok(t.gm, "gm time", hours=3)

    await t.contact(t.ann, "ward", rating=1)
    await t.rule("No penalties")
    t.dice.totals(16)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=2)
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint", points=3)
    await t.accepted(t.ann, "Alminiyax", 16, intent="A storm over the harbour")

    t.dice.totals(8, 17, 10)
    await t.ok(t.cat, "flux find", points=1)
    await t.ok(t.cat, "flux grip")
    await t.ok(t.gm, "combat start")
    await t.ok(t.ben, "combat join", initiative=14)

    # Leaves the GM's card owed.
    t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=503, times=None)
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint", points=5)


async def write_fixture():
    with TemporaryDirectory() as folder:
        async with open_table(Path(folder)) as t:
            await _play(t)
        with closing(sqlite3.connect(DataDirectory(Path(folder)).file(t.guild.id))) as db:
            version = schema.version_of(db)
            header = f"PRAGMA application_id = {schema.APPLICATION_ID};", f"PRAGMA user_version = {version};"
            fixture(version).write_text("\n".join([*header, *db.iterdump(), ""]), encoding="utf-8")
    print(f"Wrote {fixture(version)}")


if __name__ == "__main__":
    asyncio.run(write_fixture())
