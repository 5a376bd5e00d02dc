"""Costly uploads on some servers do not hold up a small sheet on another."""

import asyncio
import gzip
import time
from functools import partial

import pytest

from bot.chat.jobs.pool import HELD_LARGE_FILES, SMALL_FILE, WorkerPool
from rules.base import Refusal
from tests.support.files import CODEX, gcs, zipped
from tests.support.table import text

pytestmark = pytest.mark.slow


def _read_until_released(folder, data, **_):
    (folder / "begun").touch()
    while not (folder / "released").exists():
        time.sleep(0.01)
    raise Refusal("Released.")


async def _until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110  (what it waits for happens in another process)
            await asyncio.sleep(0.01)


async def _only_sent(*_, **__):
    """Stands in for simcord's wait until the bot is idle."""


@pytest.mark.parametrize(
    ("data", "count"),
    [
        (zipped({"a.yaml": " " * (SMALL_FILE + 1)}), 4),
        (b" " * (SMALL_FILE + 1), HELD_LARGE_FILES + 1),
        (CODEX.encode(), 2),
    ],
    ids=["packed", "large", "small"],
)
async def test_a_small_sheet_is_imported_while_other_servers_files_are_read(t, tmp_path, monkeypatch, data, count):
    servers = []
    for _ in range(count):
        await t.ok(t.admin, "campaign gm", user=t.admin)
        servers.append((t.admin, t.channel))
        t.open_guild()
        await t.env.settle()
    with monkeypatch.context() as patch:
        patch.setattr("cogs.spells.codex.read_codex_file", partial(_read_until_released, tmp_path))
        patch.setattr(type(t.env), "_settle_internal", _only_sent)
        try:
            costly = [await t.do(gm, "gm codex", where=channel, file=("codex", data)) for gm, channel in servers]
            await _until((tmp_path / "begun").exists)
            small = await t.do(t.ann, "character import", file=("tamsin.zip", zipped({"tamsin.gcs": gcs()})))
            await _until(lambda: "Tamsin" in text(small))
            assert not any("Released" in text(one) for one in costly)
        finally:
            (tmp_path / "released").touch()
    await t.env.settle()
    assert all("Released" in text(one) for one in costly)


def test_only_a_small_file_shares_the_sheets_workers():
    pool = WorkerPool(limited=False)
    for data in (CODEX.encode(), b" " * SMALL_FILE, zipped({"a.yaml": " " * SMALL_FILE})):
        assert pool.lane_for(data) is pool.lane_for(gcs())
    many = zipped({f"{number}.yaml": "" for number in range(101)})
    for data in (gzip.compress(b"{}"), b"\xd0\xcf\x11\xe0 an .xls", many, zipped({"a.yaml": ""})[:-9]):
        assert pool.lane_for(data) is not pool.lane_for(gcs())
