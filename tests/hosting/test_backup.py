"""fluxbot backup and fluxbot restore."""

import asyncio
import sqlite3
import stat
from random import Random

import pytest

from bot.hosting import backup
from bot.hosting.system import holding
from bot.store.disk.directory import DataDirectory
from tests.hosting.audit import Audit
from tests.hosting.care import CRASHED_CHANGE, DAMAGE, contents, crash, dump, execute, make_too_new
from tests.hosting.players import POINTS, Players

pytestmark = pytest.mark.slow


@pytest.fixture
def saved(tmp_path):
    return DataDirectory(tmp_path / "backups" / "monday #1?")


def disk_is_full(source, target):
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    raise error


def test_a_backup_is_whole_private_and_shows_progress(fluxbot, data, saved):
    crash(data.file(22))
    before = contents(data.path)
    ok, said = fluxbot("backup", saved.path)
    assert ok and said.splitlines()[:2] == ["[1/2] 11.db copied", "[2/2] 22.db copied"]
    assert {name.name for name, held in contents(data.path).items() if before[name] != held} <= {"22.db-shm"}
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (saved.path, *saved.path.iterdir())}
    assert modes == {saved.path.name: 0o700, "11.db": 0o600, "22.db": 0o600}
    assert CRASHED_CHANGE in dump(saved.file(22)) and dump(saved.file(11)) == dump(data.file(11))


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_keeps_its_earlier_backup_and_stops_no_other(fluxbot, data, saved, damage):
    fluxbot("backup", saved.path)
    good = saved.file(11).read_bytes()
    DAMAGE[damage](data.file(11))
    crash(data.file(22))
    ok, said = fluxbot("backup", saved.path)
    assert not ok and "NOT copied" in said.splitlines()[0] and "Backed up 1 of 2" in said
    assert saved.file(11).read_bytes() == good and CRASHED_CHANGE in dump(saved.file(22))


def test_a_log_beside_an_earlier_backup_is_not_applied_to_the_next(fluxbot, data, saved):
    fluxbot("backup", saved.path)
    crash(saved.file(11))
    assert fluxbot("backup", saved.path)[0] and dump(saved.file(11)) == dump(data.file(11))


def test_a_newer_file_is_backed_up_but_not_restored(fluxbot, data, saved):
    make_too_new(data.file(11))
    assert fluxbot("backup", saved.path)[0]
    ok, said = fluxbot("restore", saved.path)
    assert not ok and "11.db is from a newer Fluxbot: NOT restored" in said and "22.db restored" in said


def test_folders_that_will_not_do(fluxbot, data, tmp_path, monkeypatch):
    (tmp_path / "alias").symlink_to(data.path)
    (tmp_path / "file").touch()
    with holding(DataDirectory(tmp_path / "another"), ""):
        before = contents(tmp_path)
        for command, folder, cause in (
            ("backup", "data/../data", "data directory"),
            ("backup", "alias", "data directory"),
            ("backup", "another", "data directory"),
            ("backup", "file", "Cannot use"),
            ("restore", "alias", "data directory itself"),
            ("restore", "nowhere", "no server files"),
        ):
            ok, said = fluxbot(command, folder)
            assert not ok and cause in said and contents(tmp_path) == before
    monkeypatch.setenv("FLUX_DATA_DIR", "mistyped")
    ok, said = fluxbot("backup", "saved")
    assert not ok and "no server files" in said


def test_a_restore_keeps_what_it_replaces_and_can_be_taken_back(fluxbot, data, saved):
    fluxbot("backup", saved.path)
    crash(data.file(22))
    backed_up, replaced = contents(saved.path), contents(data.path)
    ok, said = fluxbot("restore", saved.path)
    (aside,) = data.path.glob("replaced-*")
    assert ok and aside.name in said and contents(aside) == replaced and contents(saved.path) == backed_up
    assert sorted(data.owing.guilds()) == [11, 22] and not list(data.path.glob("*.db?*"))
    assert dump(data.file(22)) == dump(saved.file(22)) and CRASHED_CHANGE not in dump(data.file(22))
    ok, said = fluxbot("doctor")
    assert ok and aside.name in said

    assert fluxbot("restore", aside)[0] and CRASHED_CHANGE in dump(data.file(22))


def test_one_damaged_server_is_restored_alone(fluxbot, data, saved):
    fluxbot("backup", saved.path)
    DAMAGE["garbage"](data.file(11))
    execute(data.file(22), CRASHED_CHANGE)
    assert "no 33.db" in fluxbot("restore", saved.path, "--server", 33)[1]
    assert fluxbot("restore", saved.path, "--server", 11)[0] and fluxbot("doctor")[0]
    assert data.owing.guilds() == [11] and CRASHED_CHANGE in dump(data.file(22))


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_backup_replaces_nothing(fluxbot, data, saved, damage):
    fluxbot("backup", saved.path)
    DAMAGE[damage](saved.file(11))
    good = data.file(11).read_bytes()
    ok, said = fluxbot("restore", saved.path)
    assert not ok and "Restored 1 of 2" in said and data.file(11).read_bytes() == good


def test_a_full_disk_loses_neither_copy(fluxbot, data, saved, monkeypatch):
    fluxbot("backup", saved.path)
    for command, module in (("backup", backup), ("restore", backup)):
        monkeypatch.setattr(module, "copy_database", disk_is_full)
        ok, said = fluxbot(command, saved.path)
        assert not ok and "disk is full" in said and saved.guilds() == data.guilds() == [11, 22]


async def test_a_backup_taken_in_play_restores_on_a_new_host(host, server, guild, tmp_path):
    saved, players = DataDirectory(tmp_path / "saved"), Players(guild, Random(1))
    bot = await host.start()
    await players.sit_down()
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(one) for one in players.play()]
        await server.until(lambda: len(players.moves) > 10)
        answered = {move.sent.id for move in players.moves if move.sent.response}
        backed_up, checked = await asyncio.gather(host.run("backup", saved.path), host.run("doctor"))
        for task in playing:
            task.cancel()
    assert backed_up[0] == checked[0] == 0
    status, said = await host.run("restore", saved.path)
    assert status == 1 and "Stop it before you restore" in said
    await bot.stop()

    host.data = tmp_path / "new"
    assert (await host.run("restore", saved.path))[0] == 0
    audit = Audit(DataDirectory(host.data).file(guild.id))
    assert answered <= set(audit.journalled) and audit.ledger == audit.balances
    spent = sum(move.points for move in players.moves if move.name == "Corvin" and move.sent.id in audit.journalled)
    await host.start()
    assert f"{POINTS - spent - 1:,} Flux Points left" in (await guild.ok(guild.ben, "flux find", points=1)).text
