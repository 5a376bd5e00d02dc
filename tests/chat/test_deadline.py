"""A slow answer: it edits its placeholder, has 12 minutes from the interaction, and after that comes by DM."""

import asyncio
import json
import time
from functools import partial

import discord
import pytest

from bot.chat.interactions import reply
from bot.chat.interactions.reply import Deadline, Late
from bot.chat.jobs.pool import WorkerPool
from tests.support.table import text


def through_token(t):
    return [(one.method, one.path.rpartition("/")[2]) for one in t.env.http_requests if "/webhooks/" in one.path]


async def test_a_deferred_answer_edits_the_original_response(t):
    result = await t.ok(t.gm, "campaign export")
    assert through_token(t) == [("PATCH", "@original")]
    assert result.response.ephemeral and json.loads(await t.download(result)) and not t.dms()


@pytest.mark.parametrize("dms_open", [True, False])
async def test_work_that_is_out_of_time_is_stopped_and_its_sender_is_told(t, monkeypatch, dms_open):
    if not dms_open:
        t.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    with monkeypatch.context() as patch:
        patch.setattr(reply, "MINUTES", 0)
        result = await t.do(t.gm, "campaign export")
    if dms_open:
        assert f"in <#{t.channel.id}>" in text(t.dm()) and "campaign export" in text(t.dm())
        assert "in your DMs" in text(result)
    assert "I stopped it and nothing was changed" in text(t.dm() if dms_open else result)
    assert await t.download(await t.ok(t.gm, "campaign export"))


@pytest.mark.parametrize("command", ["campaign export", "privacy export"])
async def test_a_file_whose_upload_outlives_the_token_comes_by_dm(t, monkeypatch, command):
    edit = discord.Interaction.edit_original_response

    async def slow(interaction, **parts):
        if parts.get("attachments"):
            monkeypatch.setattr(Deadline, "left", -4 * 60)
        return await edit(interaction, **parts)

    t.env.inject_error("*", "/webhooks/*", status=401, code=50027, times=None)
    monkeypatch.setattr(discord.Interaction, "edit_original_response", slow)
    result = await t.do(t.gm, command)
    (dm,) = t.dms()
    assert command in text(dm) and json.loads(await dm.attachments[0].read())
    assert not result.response.attachments


async def test_time_in_the_queue_counts(monkeypatch):
    monkeypatch.setattr(reply, "MINUTES", 0.005)
    turn = asyncio.Lock()
    async with Deadline().queueing(turn):
        with pytest.raises(Late):
            async with Deadline().queueing(turn):
                pytest.fail("It jumped the queue.")
    assert not turn.locked()


async def test_a_worker_gets_only_what_is_left_of_the_time(monkeypatch):
    monkeypatch.setattr(reply, "MINUTES", 0.01)
    with pytest.raises(Late):
        await WorkerPool(limited=False).jobs.run(partial(time.sleep, 600), lambda _: None, Deadline())
