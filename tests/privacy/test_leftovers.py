"""What waits for Confirm neither outlasts an erasure nor waits for ever."""

import asyncio
import gzip
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.files.campaigns.stream import CHUNK
from bot.play.privacy import erasure
from bot.store import campaigns, staging
from tests.campaigns.test_parts import exported, staged
from tests.support.journal import erase, on_disk
from tests.support.table import text

pytestmark = pytest.mark.slow

CSV = "c.csv", b"name,school,type\nSpark,Fire,Weapon\n"


@pytest.fixture
async def data(t):
    await t.fluxon(t.ann, "Quillon")
    return await t.download(await t.ok(t.gm, "campaign export"))


async def offered(t, data):
    return (await t.ok(t.gm, "campaign import", file=("campaign.json", data))).response


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
async def test_an_unconfirmed_import_goes_with_someone_whom_it_holds(t, data, pack):
    offer = await offered(t, pack(data))
    await erase(t, t.ann)
    assert await staged(t) == 0 and not on_disk(t, "Quillon")
    await t.refused(t.press(t.gm, offer, "Confirm"), "erased", "again")
    assert len(await t.read(campaigns.everything)) == 1


async def test_every_part_goes_with_it(t, data, monkeypatch):
    await t.accepted(t.ann, "Quillon", 16)
    for file in (await exported(t, monkeypatch))[:-1]:
        await t.ok(t.gm, "campaign import", file=file)
    assert await staged(t) > 1
    await erase(t, t.ann)
    assert await staged(t) == 0


async def test_uploads_that_hold_nothing_of_theirs_go_on_waiting(t, data):
    offer, spells = await offered(t, data), (await t.ok(t.gm, "gm codex", file=CSV)).response
    await erase(t, t.cat)
    await t.step(t.gm, spells, "Confirm")
    assert "Imported" in text(await t.step(t.gm, offer, "Confirm"))


async def test_an_erasure_catches_a_file_that_was_still_being_downloaded(t, data, monkeypatch):
    asked, read = (await t.ok(t.ann, "privacy erase")).response, discord.Attachment.read
    downloading, erasing = asyncio.Event(), asyncio.Event()
    turn = t.bot.services.pool.jobs.turn

    def taking_turn(guild):
        if downloading.is_set():
            erasing.set()
        return turn(guild)

    async def slow(file):
        downloading.set()
        await erasing.wait()
        return await read(file)

    async def only_sent(*_, **__):
        pass

    with monkeypatch.context() as patch:
        patch.setattr(discord.Attachment, "read", slow)
        patch.setattr(t.bot.services.pool.jobs, "turn", taking_turn)
        patch.setattr(type(t.env), "_settle_internal", only_sent)
        await t.do(t.gm, "campaign import", file=("campaign.json", data))
        await downloading.wait()
        await t.press(t.ann, asked, "Confirm")
        await erasing.wait()
    await t.env.settle()
    assert await staged(t) == 0 and not on_disk(t, "Quillon")


@pytest.mark.parametrize("restart", [False, True])
async def test_what_waits_is_cleared_after_a_day_on_an_idle_server(t, data, restart):
    offer = await offered(t, data)
    await t.env.advance_time(staging.KEPT_SECONDS / 2)
    await t.ok(t.gm, "gm codex", file=CSV)
    if restart:
        await t.restart()
    for left in (1, 0):
        await t.env.advance_time(staging.KEPT_SECONDS / 2 + 5)
        assert await staged(t) == left
    await t.refused(t.press(t.gm, offer, "Confirm"), "after a day")


async def test_what_an_earlier_release_left_waiting_cannot_be_confirmed(t, data):
    offers = await offered(t, data), (await t.ok(t.gm, "gm codex", file=CSV)).response
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute("UPDATE staged SET at = at - ?", (staging.KEPT_SECONDS,))
    for offer in offers:
        await t.refused(t.press(t.gm, offer, "Confirm"), "after a day")


async def test_an_unreadable_copy_is_taken_to_hold_them(t, data):
    (copy := t.folder / f"{t.guild.id}.db.v1").write_bytes(b"Quillon" * 1000)
    await erase(t, t.ann)
    assert not copy.exists()


def test_an_id_is_found_across_two_chunks():
    data = b" " * (CHUNK - 3) + b"1234567"
    assert erasure._file_holds(data, 1234567) and not erasure._file_holds(data, 1234568)
