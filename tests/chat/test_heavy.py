"""Heavy work: deferred first, limited by itself, run in another process, and stopped cleanly."""

import asyncio
import os
import sys
import time
from asyncio.subprocess import PIPE
from functools import partial

import discord
import pytest

from bot.chat.interactions.reply import Deadline
from bot.chat.jobs import heavy, pool
from bot.chat.jobs.pool import WorkerPool
from bot.progress import tracked
from bot.store import campaigns, transfer
from bot.store.errors import Damaged, Trouble
from bot.worker import Failed, Stopped, Worker
from rules.base import Refusal
from tests.hosting.process import needs_sigkill
from tests.support.table import labels, open_table, text

pytestmark = pytest.mark.slow

CSV = "c.csv", b"name,school,type\nSpark,Fire,Weapon\n"


def run(job, seconds=60, listener=lambda _: None):
    return Worker.hire().run(job, seconds, listener)


def _counting():
    return sum(tracked(range(1000), 1000))


def _endless():
    for _ in tracked([1], 1):
        time.sleep(600)


def _damaged():
    raise Damaged


def test_a_job_runs_in_another_process_that_is_used_again_and_says_how_far_it_is():
    heard = []
    assert run(os.getpid) == run(os.getpid) != os.getpid()
    assert run(_counting, listener=heard.append) == 499_500 and heard == list(range(100))


def test_a_worker_is_not_given_the_token(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "made-up")
    assert Worker().run(partial(os.getenv, "DISCORD_TOKEN"), 60, print) is None


def test_a_refusal_passes_through_and_a_bug_is_logged_without_its_words(caplog):
    with pytest.raises(Trouble, match="damaged"):
        run(_damaged)
    with pytest.raises(Failed):
        run(partial(int, "a secret plan"))
    assert "ValueError" in caplog.text and "secret plan" not in caplog.text


def test_a_job_is_stopped_when_its_time_is_up():
    with pytest.raises(Stopped):
        run(partial(time.sleep, 60), seconds=0.1)
    assert run(_counting)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_job_is_stopped_when_it_takes_too_much_memory():
    with pytest.raises(Stopped):
        run(partial(bytearray, 500 * 2**20))


async def test_closing_stops_a_job_and_says_why():
    shop, begun = WorkerPool(limited=False), asyncio.Event()
    job = asyncio.create_task(shop.jobs.run(partial(time.sleep, 60), lambda _: begun.set(), Deadline()))
    await begun.wait()
    shop.close()
    with pytest.raises(Trouble, match="restarting"):
        await job


@pytest.mark.parametrize("command", ["campaign export", "privacy export", "gm codex"])
async def test_a_download_is_deferred_before_it_is_uploaded(t, command):
    result = await t.ok(t.gm, command)
    callback = [one.json for one in t.env.http_requests if one.path.endswith("/callback")][-1]
    assert callback["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert result.ephemeral and await t.download(result)


async def test_heavy_commands_have_a_limit_of_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "UPLOADS_PER_MINUTE", 1)
    async with open_table(tmp_path, actions_per_minute=120) as t:
        asked = (await t.ok(t.gm, "privacy erase")).response
        for _ in range(pool.JOBS_PER_MINUTE):
            await t.ok(t.gm, "privacy export")
        await t.refused(t.do(t.gm, "campaign export"), "5 heavy commands a minute")
        await t.refused(t.press(t.gm, asked, "Confirm"), "5 heavy commands a minute")
        await t.ok(t.gm, "gm codex", file=CSV)
        await t.refused(t.do(t.gm, "gm codex", file=CSV), "1 upload a minute")
        await t.ok(t.gm, "character list")
        await t.ok(t.ann, "privacy export")
        await t.env.advance_time(61)
        await t.step(t.gm, asked, "Confirm")


async def test_no_limit_on_actions_lifts_it(t):
    for _ in range(pool.JOBS_PER_MINUTE + 1):
        await t.ok(t.ann, "privacy export")


@pytest.fixture
async def offer(t):
    await t.fluxon(t.ann, "Ada")
    file = "campaign.json", await t.download(await t.ok(t.gm, "campaign export"))
    return (await t.ok(t.gm, "campaign import", file=file)).response


async def test_an_import_that_fails_at_the_last_step_leaves_nothing(t, offer, monkeypatch):
    def refuse(*_):
        raise Refusal("No.")

    before = await t.read(lambda db: list(db.iterdump()))
    monkeypatch.setattr(transfer, "rehome_cards", refuse)
    await t.refused(t.press(t.gm, offer, "Confirm"), "No.")
    assert await t.read(lambda db: list(db.iterdump())) == before and not list((t.folder / "scratch").iterdir())
    attached = await t.bot.services.store.write_unsynced(
        t.guild.id, lambda db: db.execute("PRAGMA database_list").fetchall()
    )
    assert "draft" not in [name for _, name, _ in attached]


async def test_two_presses_of_confirm_import_once(t, offer):
    await t.at_once(*[(t.gm, offer.message, "Confirm", None)] * 2)
    assert len(await t.read(campaigns.everything)) == 2


async def test_long_work_says_that_it_is_under_way_and_how_far(t, monkeypatch):
    def edits():
        return [str(one.json) for one in t.env.http_requests if one.method == "PATCH"]

    def slow(_):
        for _ in tracked(range(1000), 100):
            if any("%" in one for one in edits()):
                break
            time.sleep(0.02)
        return []

    monkeypatch.setattr(heavy, "NEWS_SECONDS", 0.01)
    monkeypatch.setattr("bot.play.privacy.erasure.erase", slow)
    result = await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    assert any("Erasing your data" in one and "%" in one for one in edits())
    assert "Erased." in text(result) and not labels(result.response)


@needs_sigkill
async def test_a_worker_ends_with_a_bot_that_is_killed():
    script = (
        "import os, signal; from bot.worker import Worker; from tests.chat.test_heavy import _endless;"
        "Worker.hire().run(_endless, 600, lambda _: os.kill(os.getpid(), signal.SIGKILL))"
    )
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", script, env=environment, stderr=PIPE)
    # The worker shares that pipe, so it closes only when both have gone.
    assert await asyncio.wait_for(bot.communicate(), 60) == (None, b"") and bot.returncode < 0
