"""Every schema that was ever released still opens, and migrating is safe."""

import sqlite3
import stat
from contextlib import closing

import pytest

from bot.hosting.examine import require_sound, unbalanced
from bot.store import outbox, schema
from bot.store.journal import journal
from bot.store.store import Store
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.attempts.steps import Step
from rules.characters.character import Character
from tests.hosting.care import dump
from tests.hosting.played import FIXTURES, fixture, load

pytestmark = pytest.mark.slow

NEWEST = len(schema.migrations())
LAYOUT = "SELECT type, name, sql FROM sqlite_schema ORDER BY name"


@pytest.fixture
async def store(data):
    yield (opened := Store(data.path))
    await opened.close()


@pytest.fixture
def release(monkeypatch):
    """Pretend to be a later release, which has these migrations too."""
    known = schema.migrations()
    return lambda *scripts: monkeypatch.setattr(schema, "migrations", lambda: (*known, *scripts))


def version_in(file):
    with closing(sqlite3.connect(file)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def test_every_version_has_a_fixture():
    assert set(FIXTURES.iterdir()) == {fixture(version) for version in range(1, NEWEST + 1)}


@pytest.mark.parametrize("version", range(1, NEWEST + 1))
async def test_a_fixture_opens_whole(store, version):
    assert version_in(load(store.directory.file(33), version)) == version
    new_layout = await store.read(44, lambda db: db.execute(LAYOUT).fetchall())

    def look(db):
        things = Things(db, 1)
        assert require_sound(db) == NEWEST and unbalanced(db) == 0
        assert db.execute(LAYOUT).fetchall() == new_layout
        balances = {one.name: one.fluxon and one.fluxon.points for one in things.all(Character)}
        assert balances == {"Alminiyax": 13, "Tamara": 4, "Corvin": None}
        (attempt,) = things.live(Attempt)
        assert (attempt.step, attempt.request.intent) == (Step.ROLLED, "A storm over the harbour")
        assert [(row.pending.what, row.pending.key) for row in outbox.owed(db)] == [("card", attempt.key)]
        undoable = journal.undoable(things)
        assert len(undoable) > 10 and all(journal.changes(things, number) for number in undoable)

    await store.read(33, look)


async def test_a_file_is_copied_before_it_is_migrated(store, data, release, fluxbot):
    before, untouched = dump(data.file(11)), data.file(22).read_bytes()
    release("CREATE TABLE extra AS SELECT count(*) FROM cards; DELETE FROM cards;")
    ok, said = fluxbot("doctor")
    assert ok and "migrated when next used" in said

    assert await store.read(11, lambda db: db.execute("SELECT * FROM extra").fetchone()[0]) > 0
    copy = data.before_migration(11, NEWEST)
    assert dump(copy) == before and stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert (version_in(copy), version_in(data.file(11))) == (NEWEST, NEWEST + 1)
    assert data.file(22).read_bytes() == untouched


async def test_a_failed_migration_changes_nothing(store, data, release):
    before = data.file(11).read_bytes()
    release("DELETE FROM things;", "DROP TABLE journal; INSERT INTO missing VALUES (1);")
    with pytest.raises(sqlite3.OperationalError, match="missing"):
        await store.write(11, lambda db: db.execute("DELETE FROM cards"))
    assert data.file(11).read_bytes() == before and not list(data.path.glob("11.db-*"))
    assert dump(data.before_migration(11, NEWEST)) == dump(data.file(11))
