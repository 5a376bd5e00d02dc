"""SIGKILL in the middle of play. KILLS sets how many times, and SEED the moments and the spends."""

import asyncio
import os
import signal
from collections import Counter
from random import Random

import pytest

from bot.store.disk.directory import DataDirectory
from tests.hosting.audit import Audit
from tests.hosting.guild import Guild, buttons, words
from tests.hosting.loopback import PATIENCE
from tests.hosting.players import LEADER, POINTS, ROLLERS, Players
from tests.hosting.process import needs_sigkill
from tests.hosting.sidelines import Erasures, Fight, Imports

pytestmark = [needs_sigkill, pytest.mark.slow]

KILLS = int(os.environ.get("KILLS", "3"))
SEED = int(os.environ.get("SEED", "1"))
OFFERS = {
    "faltered": ("public", "Try again"),
    "ruling": ("dms", "No penalties"),
    "listening": ("public", "Ask the Matrix"),
    "accepted": ("public", "Imprint"),
    "rolled": ("dms", "Narrate"),
}


def check_file(audit, players, before_play):
    """The players' own notes are the oracle. Returns the moves that happened."""
    assert audit.integrity == [("ok",)]
    journalled = set(audit.journalled)
    assert [move for move in players.moves if move.sent.response and move.sent.id not in journalled] == []
    happened = [move for move in players.moves if move.sent.id in journalled]
    assert sorted(audit.journalled[before_play:]) == [move.sent.id for move in happened]
    for name in (LEADER, *ROLLERS.values()):
        spent = sum(move.points for move in happened if move.name == name)
        assert audit.balances[name] == audit.ledger[name] == POINTS - spent
    return happened


def shown(audit, guild, moves):
    """How many times each roll is in the channel. A character's balance after it tells it from all others."""
    cards = [words(message) for message in guild.public]
    return [
        sum(move.name in card and f"{audit.balance_after[move.sent.id]:,} Flux Points left" in card for card in cards)
        for move in moves
        if move.what == "find"
    ]


def stale_cards(audit, guild):
    """Attempts whose newest card in the channel, or whose GM, has not caught up with the file."""
    newest = {buttons(one)["GM"].split(":")[4]: one for one in guild.public if "GM" in buttons(one)}
    stale = []
    for attempt in audit.attempts:
        key, step = attempt["key"], attempt["step"]
        if key not in newest:
            current = False
        elif step == "over":
            current = "The sky splits." in words(newest[key])
        else:
            where, label = OFFERS[step]
            here = f":{key}:{attempt['number']}"
            called = any(buttons(one).get(label, "").endswith(here) for one in getattr(guild, where))
            current = called and (step == "rolled" or buttons(newest[key])["Withdraw"].endswith(here))
        stale += [] if current else [key]
    return stale


async def play_until_killed(bot, server, tables, sidelines, random):
    for sideline in sidelines:
        await sideline.get_ready()
    moment, pause = len(server.requests) + random.randint(1, 120), random.uniform(0, 0.01)
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(one) for players in tables for one in players.play()]
        playing += [group.create_task(sideline.play(moment)) for sideline in sidelines]
        await server.until(lambda: len(server.requests) >= moment)
        await asyncio.sleep(pause)
        assert await bot.stop(signal.SIGKILL) == -signal.SIGKILL
        for task in playing:
            task.cancel()


async def drained(file):
    async with asyncio.timeout(PATIENCE):
        while (audit := Audit(file)).owed:  # noqa: ASYNC110  (another process's file gives no signal)
            await asyncio.sleep(0.1)
    return audit


async def test_nothing_is_lost_or_done_twice(host, server):
    moments, tally, data = Random(SEED), Counter(), DataDirectory(host.data)
    tables = [Players(Guild(server), Random(f"{SEED}:{number}")) for number in range(2)]
    kinds = {kind: Guild(server) for kind in (Fight, Imports, Erasures)}
    sidelines = [kind(guild, data.file(guild.id), Random(SEED), tally) for kind, guild in kinds.items()]
    bot = await host.start()
    for players in (*tables, *sidelines):
        await players.sit_down()
    before_play = len(Audit(data.file(tables[0].guild.id)).journalled)
    checked = set()

    for _ in range(KILLS):
        await play_until_killed(bot, server, tables, sidelines, moments)
        tally["kills"] += 1
        audits = [Audit(data.file(players.guild.id)) for players in tables]
        tally["kills that left messages owed"] += any(audit.owed for audit in audits)
        news = []
        for players, killed in zip(tables, audits, strict=True):
            guild = players.guild
            new = [move for move in check_file(killed, players, before_play) if move.sent.id not in checked]
            checked.update(move.sent.id for move in new)
            tally.update(f"actions: {move.what}" for move in new)
            tally["actions saved but not answered"] += sum(not move.sent.response for move in new)
            times = shown(killed, guild, new)
            assert set(times) <= {0, 1}
            tally["rolls missing from the channel until the restart"] += times.count(0)
            tally["attempts with a card or DM behind until the restart"] += len(stale_cards(killed, guild))
            players.pick_up({move.sent.id for move in new})
            news.append(new)
        for sideline in sidelines:
            assert Audit(sideline.file).integrity == [("ok",)]
            sideline.killed()
        bot = await host.start()
        for sideline in sidelines:
            await drained(sideline.file)
            await sideline.restarted()
        for players, killed, new in zip(tables, audits, news, strict=True):
            # Nobody has done anything since the kill, so only start-up can have sent these.
            audit = await drained(data.file(players.guild.id))
            assert audit.journalled == killed.journalled and stale_cards(audit, players.guild) == []
            assert set(shown(audit, players.guild, new)) <= {1}
            # Discord may deliver an interaction again. The next audit would find it, had it been played again.
            for move in new[-3:]:
                await server.deliver(move.sent.payload)

    for players in tables:
        await players.guild.ok(players.guild.ann, "character show")
    assert await bot.stop() == 0
    for players in tables:
        check_file(Audit(data.file(players.guild.id)), players, before_play)
        cards = [buttons(one)["GM"] for one in players.guild.public if "GM" in buttons(one)]
        assert len(cards) == len(set(cards))
        tally["actions neither saved nor answered"] += sum(move.sent.id not in checked for move in players.moves)
    tally["actions"] = len(checked)
    assert (await host.run("doctor"))[0] == 0
    print("", *(f"{number:>7,}  {what}" for what, number in sorted(tally.items())), sep="\n")


async def test_a_reply_and_a_dm_cut_off_by_a_kill_go_out_after_the_restart(host, server, guild):
    bot = await host.start()
    await guild.lay()
    await guild.fluxon(guild.ben, "Corvin")
    await guild.contact()
    await guild.press(guild.gm, "No penalties")
    # A card is drawn when it is sent, so an edit still owed for that press would show the next roll early.
    await drained(DataDirectory(host.data).file(guild.id))
    dm = server.fail("PATCH", f"/channels/{guild.gm}/messages/.*")
    await guild.press(guild.ann, "Ask the Matrix", points=100)
    await server.until(lambda: dm.met)
    reply = server.fail("POST", "/interactions/.*")
    await server.deliver(guild.command(guild.ben, "flux find", points=7))
    await server.until(lambda: reply.met)
    await bot.stop(signal.SIGKILL)

    def arrived():
        return [any(told in words(one) for one in place) for place, told in owed]

    owed = (guild.dms, "Flux Points +100"), (guild.public, "993 Flux Points left")
    assert arrived() == [False, False]
    await host.start()
    await server.until(lambda: all(arrived()))
