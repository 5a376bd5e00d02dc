"""What macOS, Windows and a restart loop do to the bot, as far as any system can show it."""

import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from bot.chat.sync import RESERVE, pause
from bot.hosting.system import DESCRIPTORS
from bot.store.disk.directory import sqlite_uri
from bot.worker import Worker

pytestmark = pytest.mark.slow

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it stands in for another system")
DAY = 86_400


@on_linux
async def test_the_bot_raises_a_low_limit_on_descriptors(host):
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
    try:
        bot = await host.start()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert resource.prlimit(bot.child.pid, resource.RLIMIT_NOFILE) == (min(DESCRIPTORS, hard), hard)


@on_linux
def test_a_worker_is_outside_the_group_that_ctrl_c_reaches(monkeypatch):
    flags, start = [], subprocess.Popen

    def as_on_windows(*arguments, creationflags=0, **more):
        flags.append(creationflags)
        return start(*arguments, **more)

    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", as_on_windows)
    assert Worker().run(os.getpgrp, 60, print) != os.getpgrp() and flags == [0x200]


@on_linux
@pytest.mark.parametrize("name", [r"\\nas\backups\11.db", r"\\?\UNC\nas\b\11.db", r"C:\50% é #1\11.db"])
def test_sqlite_is_given_a_windows_path_exactly(name, tmp_path, monkeypatch):
    # Here such a path is one odd file name, which SQLite finds only if the URI gave it every character.
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(name)) as db:
        db.execute("PRAGMA user_version = 7")
    with closing(sqlite3.connect(sqlite_uri(PureWindowsPath(name), "mode=ro"), uri=True)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (7,)


def test_nothing_else_builds_a_file_uri():
    sources = (Path(__file__).parents[2] / "bot").rglob("*.py")
    assert [file.name for file in sources if ".as_uri(" in file.read_text(encoding="utf-8")] == []


@pytest.mark.parametrize("shards", [1, 2, 16])
def test_a_day_of_crashing_never_uses_up_the_logins(shards):
    now, remaining, waits = 0, 1000, []
    while True:
        waits.append(pause({"total": 1000, "remaining": remaining, "reset_after": (DAY - now) * 1000}, shards))
        if (now := now + waits[-1] + 10) >= DAY:
            break
        remaining -= shards
    assert remaining >= RESERVE and not any(waits[: 500 // shards])
    # A bot that is mended meanwhile is soon back.
    assert max(waits) < 200 * shards


@pytest.mark.parametrize("settings", [{}, {"FLUX_SHARDS": "1"}])
async def test_with_few_logins_left_it_waits_and_says_why(host, server, settings):
    server.logins["remaining"] = 3
    bot = await host.launch(**settings)
    await bot.says("Only 3 of today's 1000 logins are left, so waiting 86400 s")
    assert await bot.stop(signal.SIGTERM) == 0 and not server.sockets


async def test_flux_shards_wins_over_discords_advice(host, server):
    server.shards = 2
    await host.launch(FLUX_SHARDS="1")
    assert (await server.until(lambda: server.greetings))[0]["d"]["shard"] == [0, 1]
