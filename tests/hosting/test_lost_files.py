"""A file that was emptied, deleted or made read-only is never taken for a new server's."""

import sqlite3
import stat
from contextlib import closing

import pytest

from bot.store import schema
from bot.store.disk.directory import DataDirectory, side_files
from bot.store.store import Store
from rules.maps.battle_map import BattleMap
from tests.hosting.care import contents, crash, dump
from tests.support.map_files import picture
from tests.support.maps import on_map, shown
from tests.support.table import text

pytestmark = pytest.mark.slow

LOSSES = {"emptied": lambda file: file.write_bytes(b""), "deleted": lambda file: file.unlink()}


def file_of(t):
    return DataDirectory(t.folder).file(t.guild.id)


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_lost_file_is_damaged_keeps_its_backup_and_is_restored(t, fluxbot, tmp_path, loss):
    await t.fluxon(t.ann, "Ada")
    await t.bot.close()
    assert fluxbot("backup", "saved")[0]
    good = contents(tmp_path / "saved")
    LOSSES[loss](file_of(t))
    await t.restart()
    assert "damaged" in text(await t.do(t.ann, "character create", name="Bo"))
    await t.bot.close()
    for command in (["backup", "saved"], ["doctor"]):
        ok, said = fluxbot(*command)
        assert not ok and f"{file_of(t).name} is {'empty' if loss == 'emptied' else 'missing'}" in said
    assert contents(tmp_path / "saved") == good
    assert fluxbot("restore", "saved")[0]
    await t.restart()
    assert await t.points(t.ann) == 30


async def test_a_fights_map_comes_back_from_a_backup(t, fluxbot):
    await t.fluxon(t.ann, "Ada")
    await on_map(t, (t.ann, "C2"), file=("cave.png", picture(256, 96)), width=8, walls="E1-E2")
    maps, view = await t.things(BattleMap), await shown(t, t.ann)
    await t.bot.close()
    assert fluxbot("backup", "saved")[0]
    file_of(t).unlink()
    assert fluxbot("restore", "saved")[0]
    await t.restart()
    assert maps[0].picture and await t.things(BattleMap) == maps and await shown(t, t.ann) == view


@pytest.mark.parametrize("loss", LOSSES)
async def test_a_file_lost_during_play_takes_no_more_actions(t, loss):
    LOSSES[loss](file_of(t))
    assert "damaged" in text(await t.do(t.ann, "character create", name="Bo"))


async def test_a_fresh_start_is_possible_and_does_not_replace_the_backup(t, fluxbot, tmp_path):
    await t.fluxon(t.ann, "Ada")
    await t.bot.close()
    fluxbot("backup", "saved")
    good = contents(tmp_path / "saved")
    file_of(t).unlink()
    assert f"known/{t.guild.id}" in fluxbot("doctor")[1]
    (t.folder / "known" / str(t.guild.id)).unlink()
    await t.restart()
    await t.ok(t.admin, "campaign gm", user=t.gm)
    await t.bot.close()
    ok, said = fluxbot("backup", "saved")
    assert not ok and "has lost data" in said and contents(tmp_path / "saved") == good


async def test_a_campaign_deleted_on_purpose_is_backed_up_as_deleted(t, fluxbot, tmp_path):
    await t.fluxon(t.ann, "Zephyrine")
    await t.bot.close()
    fluxbot("backup", "saved")
    await t.restart()
    await t.step(t.gm, (await t.ok(t.gm, "campaign delete")).response, "Confirm")
    await t.bot.close()
    assert fluxbot("backup", "saved")[0] and "Zephyrine" not in str(dump(tmp_path / "saved" / file_of(t).name))


def test_a_damaged_backup_is_replaced_by_a_good_one(fluxbot, data, tmp_path):
    fluxbot("backup", "saved")
    (copy := tmp_path / "saved" / "11.db").write_bytes(b"not a database" * 100)
    assert fluxbot("backup", "saved")[0] and dump(copy) == dump(data.file(11))


def test_the_log_of_an_emptied_file_is_kept(fluxbot, data):
    crash(data.file(11))
    LOSSES["emptied"](data.file(11))
    fluxbot("backup", "saved")
    assert side_files(data.file(11))[0].stat().st_size


async def test_a_crash_while_a_file_is_first_made_leaves_a_new_server(tmp_path, monkeypatch):
    def cut_off(db, *_):
        db.execute("CREATE TABLE things (half)")
        raise InterruptedError

    store = Store(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(Exception, match="nothing was changed"):
        patch.setattr(schema, "migrate", cut_off)
        await store.read(1, schema.version_of)
    assert await store.read(1, schema.version_of) == len(schema.migrations())
    await store.close()


async def test_a_read_only_file_is_named_and_works_again_once_mended(t, fluxbot):
    await t.restart()
    file_of(t).chmod(0o400)
    assert "is read-only" in text(await t.do(t.ann, "character create", name="Ada"))
    assert not any(side.exists() for side in side_files(file_of(t)))
    file_of(t).chmod(0o600)
    await t.ok(t.ann, "character create", name="Ada")


async def test_a_log_left_read_only_is_named_by_doctor_and_mended_by_the_bot(fluxbot, data):
    crash(data.file(11))
    for side in (sides := side_files(data.file(11))):
        side.chmod(0o400)
    ok, said = fluxbot("doctor")
    assert not ok and "11.db-wal, 11.db-shm" in said and "chmod 600" in said
    store = Store(data.path)
    await store.write(11, lambda db: db.execute("DELETE FROM bindings").close())
    assert [stat.S_IMODE(side.stat().st_mode) for side in sides] == [0o600, 0o600]
    assert await store.read(11, lambda db: db.execute("PRAGMA fullfsync").fetchone()) == (1,)
    await store.close()


async def test_a_crash_just_after_an_erasure_leaves_nothing_in_the_log(data):
    with closing(sqlite3.connect(data.file(11), isolation_level=None)) as db:
        db.executescript("PRAGMA secure_delete = ON; UPDATE things SET brief = 'Zorblat'; UPDATE things SET brief = ''")
        left = {part: part.read_bytes() for part in data.path.glob("11.db*")}
    for part, held in left.items():
        part.write_bytes(held)
    assert b"Zorblat" in b"".join(left.values())
    store = Store(data.path)
    await store.read(11, schema.version_of)
    assert b"Zorblat" not in b"".join(contents(data.path).values())
    await store.close()
