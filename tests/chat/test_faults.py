"""When Discord or the disk fails: the user is told, nothing is half applied, and nothing is retried for ever."""

import asyncio
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.cards.core.card import Card
from bot.chat.delivery import messages
from bot.chat.interactions.reply import Reply
from bot.store import outbox, store
from bot.store.errors import Trouble
from tests.hosting.audit import Audit
from tests.support.table import labels, replies, text


@pytest.fixture(autouse=True)
async def ada(t):
    await t.fluxon(t.ann, "Ada")


def requests(t, method, path):
    return sum(entry.method == method and entry.path.endswith(path) for entry in t.env.http_requests)


def file(t):
    return t.folder / f"{t.guild.id}.db"


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (503, 0)])
async def test_when_the_reply_fails_the_result_still_reaches_the_channel_once(t, status, code):
    t.env.inject_error("POST", "/interactions/*", status=status, code=code, times=None)
    t.dice.totals(10, 10, 10)
    await t.do(t.ann, "flux find", points=2)
    await t.do(t.ann, "manifest")
    await t.restart()
    assert ["28 Flux Points left" in text(one) for one in t.public()[1:]] == [True, False]
    assert "Contact made" in text(t.card())


@pytest.mark.parametrize(("status", "code"), [(429, 0), (500, 0), (503, 0), (400, 40003)])
async def test_a_dm_that_fails_for_now_goes_out_later(t, status, code):
    t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=status, code=code, times=2)
    await t.contact(t.ann)
    assert not t.dms()
    await t.restart()
    await t.env.advance_time(120)
    assert len(t.dms()) == 1 and await t.owes_nothing()


@pytest.mark.slow
async def test_a_dm_that_keeps_failing_is_given_up_and_the_gm_is_told(t):
    path = f"/channels/{t.gm.user.dm_channel.id}/messages"
    t.env.inject_error("POST", path, status=503, code=0, times=None)
    await t.contact(t.ann)
    await t.env.advance_time(3 * 3600)
    assert requests(t, "POST", path) == outbox.MAX_TRIES and await t.owes_nothing()
    assert "/gm inbox" in t.public()[-1].content


@pytest.mark.parametrize(("status", "code"), [(403, 50007), (403, 50278)])
async def test_closed_dms_are_not_retried(t, status, code):
    path = f"/channels/{t.gm.user.dm_channel.id}/messages"
    t.env.inject_error("POST", path, status=status, code=code, times=None)
    await t.contact(t.ann)
    await t.env.advance_time(600)
    assert requests(t, "POST", path) == 1
    assert "Set penalties" in labels((await t.step(t.gm, t.public()[-1], "GM")).response)
    shown = (await t.ok(t.gm, "campaign show")).response
    await t.refused(t.press(t.gm, shown, "Send me a test DM"), "cannot DM you")


async def test_missing_permissions(t):
    for role in t.env.backend.get_guild(t.guild.id).roles.values():
        role.permissions &= ~discord.Permissions(administrator=True).value
    shut = discord.PermissionOverwrite(send_messages=False, embed_links=False)
    quiet = t.guild.create_text_channel("quiet", overwrites={t.guild.default_role: shut})
    shown = await t.do(t.gm, "campaign show", where=quiet)
    assert "I am missing Send Messages, Embed Links" in text(shown)
    t.dice.totals(10, 10)
    result = await t.do(t.ann, "ward", rating=1, where=quiet)
    assert "could not show it" in text(result) and "Withdraw" in labels(replies(result)[-1])
    await t.env.advance_time(600)
    assert requests(t, "POST", f"/channels/{quiet.id}/messages") == 1
    await t.step(t.gm, shown.response, "Send me a test DM")
    assert "This is a test" in t.dm().content


async def test_an_attempt_outlives_its_channel(t):
    doomed = t.guild.create_text_channel("doomed")
    await t.contact(t.ann, where=doomed)
    t.env.backend.delete_channel(doomed.id)
    assert "could not show it" in text(await t.press(t.gm, t.dm(), "No penalties"))
    await t.step(t.ann, replies(await t.ok(t.ann, "flux status"))[-1], "Bring it here")
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    assert "Imprint" in labels(t.card()) and await t.owes_nothing()


async def test_a_gm_who_left_gets_no_more_secrets_and_their_dm_stops_working(t):
    await t.ok(t.gm, "campaign gm", user=t.cat)
    await t.contact(t.ann)
    t.guild.remove_member(t.gm)
    await t.refused(t.press(t.gm, t.dm(), "No penalties"), "left")
    await t.step(t.cat, t.dm(t.cat), "Set penalties", reaction=-7, imprint=0)
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    assert len(t.dms(t.gm)) == 1 and "-7" not in text(t.dm(t.gm)) and "GM -7" in text(t.dm(t.cat))


async def test_an_owed_dm_is_not_sent_to_someone_who_is_no_longer_a_gm(t):
    t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=503, code=0)
    await t.contact(t.ann)
    await t.ok(t.admin, "campaign gm", user=t.gm, remove=True)
    assert not t.dms() and await t.owes_nothing()


async def test_a_delivered_message_is_not_owed_again_when_drawing_the_next_fails(t, monkeypatch):
    draw = messages.draw

    def failing_for_gms(db, guild, bundle):
        if bundle.pending.reader:
            raise Trouble("The disk failed.")
        return draw(db, guild, bundle)

    def owe_two(db):
        post = outbox.Pending(what="post", channel=t.channel.id, body=Card(text="Only once").model_dump_json())
        for pending in (post, post.but(what="letter", reader=t.gm.id)):
            outbox.owe(db, 1, 1, pending)

    monkeypatch.setattr(messages, "draw", failing_for_gms)
    await t.bot.services.store.write(t.guild.id, owe_two)
    await t.bot.services.courier.deliver(t.guild.id)
    assert text(t.public()[-1]) == "Only once"
    assert [row.pending.what for row in await t.read(outbox.owed)] == ["letter"]


async def test_a_full_disk_changes_nothing(t):
    def limit(pages):
        return t.bot.services.store.write_unsynced(
            t.guild.id, lambda db: db.execute(f"PRAGMA max_page_count = {pages}").fetchall()
        )

    await limit(1)
    rows = "name,school,type,description\n" + "".join(f"S{n},Fire,Weapon,{'x' * 999}\n" for n in range(99))
    await t.refused(t.do(t.gm, "gm codex", file=("c.csv", rows.encode())), "disk is full")
    await limit(10**6)
    await t.ok(t.gm, "gm codex", file=("c.csv", rows.encode()))


async def test_a_locked_file_changes_nothing(t, monkeypatch):
    monkeypatch.setattr(store, "LOCK_WAIT_SECONDS", 0.01)
    await t.restart()
    with closing(sqlite3.connect(file(t), isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        await t.refused(t.do(t.ann, "flux find", points=1), "locked", "Try again")
        assert await t.ann.autocomplete(t.channel, "flux find", "character", "a")
    t.dice.totals(10)
    await t.ok(t.ann, "flux find")


def _overwrite(path):
    path.write_bytes(b"not a database" * 999)


def _scramble(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


def _from_the_future(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "cause"), [(_overwrite, "damaged"), (_scramble, "damaged"), (_from_the_future, "newer")]
)
async def test_a_bad_file_affects_one_guild_and_is_never_overwritten(t, spoil, cause):
    await t.restart()
    await t.bot.close()
    spoil(path := file(t))
    before = path.read_bytes()
    await t.restart()
    for command in ("flux find", "help"):
        result = await t.do(t.ann, command)
        assert result.ephemeral and cause in text(result)
    t.open_guild()
    await t.fluxon(t.ann, "Ada")
    await t.restart()
    assert path.read_bytes() == before


async def test_a_bug_is_logged_without_its_words_and_rolled_back(t):
    # With no dice scripted, the die itself raises, after the points are spent.
    await t.refused(t.do(t.ann, "manifest", intent="My secret plan", find_points=3), "went wrong")
    (line,) = t.errors
    assert "AssertionError" in line and "secret plan" not in line
    t.errors.clear()


async def test_each_notice_has_its_own_nonce_or_discord_would_drop_the_second(t):
    t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=403, code=50007, times=None)
    await t.contact(t.ann)
    await t.step(t.gm, (await t.ok(t.gm, "gm inbox")).response, "No penalties")
    t.dice.totals(14, 10)
    for label in ("Ask the Matrix", "Imprint"):
        await t.step(t.ann, t.card(), label)
    posts = [entry.json for entry in t.env.http_requests if entry.method == "POST"]
    assert len({post["nonce"] for post in posts if "awaits a GM" in str(post)}) == 2


async def test_a_reply_that_did_arrive_is_not_posted_again(t, monkeypatch):
    publicly = Reply.publicly

    async def unconfirmed(*args):
        await publicly(*args)
        raise ConnectionResetError

    monkeypatch.setattr(Reply, "publicly", unconfirmed)
    t.dice.totals(10, 10, 10)
    await t.do(t.ann, "flux find")
    await t.do(t.ann, "manifest")
    assert requests(t, "POST", f"/channels/{t.channel.id}/messages") == 0 and await t.owes_nothing()
    card = t.card()
    await t.rule("No penalties")
    assert t.card().id == card.id and "Ask the Matrix" in labels(t.card())


async def test_a_reply_is_struck_off_though_the_next_action_is_refused_and_at_a_clean_stop(t):
    t.dice.totals(10)
    reply = (await t.ok(t.ann, "flux find")).response
    await t.refused(t.do(t.ann, "flux find", points=999), "cannot be spent")
    await t.bot.close()
    assert Audit(file(t)).owed == 0
    await t.restart()
    assert t.public()[-1].id == reply.id and not t.bot.services.courier.owing


async def test_without_leave_to_read_the_channel_a_reply_is_struck_off_at_once(t):
    for role in t.env.backend.get_guild(t.guild.id).roles.values():
        role.permissions &= ~discord.Permissions(administrator=True, read_message_history=True).value
    t.dice.totals(10)
    await t.ok(t.ann, "flux find")
    assert await t.read(outbox.is_empty)


async def test_nothing_is_tried_again_once_the_bot_has_closed(t):
    courier = t.bot.services.courier
    await t.bot.close()
    before = asyncio.all_tasks()
    await courier.deliver(t.guild.id)
    assert courier.owing and asyncio.all_tasks() <= before
