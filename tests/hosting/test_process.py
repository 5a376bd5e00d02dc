"""The real process against the loopback server: starting, staying connected and stopping."""

import signal
import sqlite3
import stat
from contextlib import closing

import pytest

from bot.chat.sync import invite_link
from tests.hosting.guild import Guild, words
from tests.hosting.loopback import DEFERRED, EPHEMERAL, MESSAGE, TOKEN
from tests.hosting.payloads import APPLICATION

pytestmark = pytest.mark.slow

SYNC = ("PUT", r"/applications/\d+/commands")
CALLBACK = ("POST", r"/interactions/.*/callback")
IDENTIFY, RESUME = 2, 6


@pytest.mark.parametrize(
    ("token", "cause", "requests"),
    [("", "No token", 0), (f"{TOKEN}x", "rejected the token", 1), ("two\nlines", "characters", 0)],
    ids=["missing", "rejected", "garbled"],
)
async def test_a_bad_token_gets_two_plain_lines(host, server, token, cause, requests):
    status, log = await host.run(DISCORD_TOKEN=token)
    first, second = log.splitlines()
    assert status == 1 and cause in first and "DISCORD_TOKEN" in first and "fluxbot demo" in second
    assert len(server.requests) == requests


async def test_an_outage_at_start_up_is_named(host, server):
    server.fail("GET", "/gateway/bot", 503)
    status, log = await host.run()
    assert status == 1 and "Could not reach Discord" in log


async def test_a_session_from_login_to_sigterm(host, server, guild):
    bot = await host.start()
    assert invite_link(APPLICATION) in bot.log
    assert {"flux", "manifest", "ward", "cast"} <= {command["name"] for command in server.commands}
    assert (server.greetings[0]["d"]["intents"], server.greetings[0]["d"]["shard"]) == (1, [0, 1])

    await guild.lay()
    await guild.contact(intent="A storm of marmalade")
    await guild.press(guild.gm, "Set penalties", reaction="-73", imprint="-91")
    await server.until(lambda: "Reaction -73" in words(guild.dms[-1]))
    refused = await guild.answered(guild.command(guild.ann, "flux find", character="Zebedee"))
    assert "⚠️" in refused.text

    status, log = await host.run()
    assert status == 1 and "already using" in log and len(server.asked("GET", "/users/@me")) == 1
    status, log = await host.run("doctor")
    assert status == 0 and "a bot is running" in log and "1 server file checked, 1 sound" in log

    made = [host.data, *host.data.rglob("*")]
    assert {f"{guild.id}.db", f"{guild.id}.db-wal", f"{guild.id}.db-shm"} <= {path.name for path in made}
    assert [path for path in made if stat.S_IMODE(path.stat().st_mode) & 0o077] == []

    await bot.says("Ready in 1 servers")
    assert await bot.stop() == 0 and bot.log.endswith("Stopped\n")
    assert await server.until(lambda: server.close_codes) == [1000]
    assert not list(host.data.glob("*.db-*")) and not list((host.data / "owing").iterdir())
    for private in ("marmalade", "Alminiyax", "Zebedee", "Quillfeather", "-73", "-91"):
        assert private not in bot.log


async def test_commands_are_synced_only_when_they_differ(host, server):
    async def syncs():
        assert await (await host.start()).stop(signal.SIGINT) == 0
        return len(server.asked(*SYNC))

    assert [await syncs(), await syncs()] == [1, 1]
    server.commands.pop()
    assert await syncs() == 2
    (host.data / "commands.sha256").write_text("an older release's")
    assert await syncs() == 3


async def test_it_reconnects_until_its_token_is_reset(host, server, guild):
    bot = await host.start()
    await guild.lay()

    await server.session(0).socket.close(code=4000)
    await guild.ok(guild.ann, "flux find", points=1)
    await server.until(lambda: len(server.greetings) == 2)
    await server.session(0).socket.send_json({"op": 7})
    await server.until(lambda: len(server.greetings) == 3)
    assert "998 Flux Points left" in (await guild.ok(guild.ann, "flux find", points=1)).text

    await server.session(0).socket.send_json({"op": 9, "d": False})
    await server.until(lambda: len(server.greetings) == 4)
    assert "997 Flux Points left" in (await guild.ok(guild.ann, "flux find", points=1)).text
    assert [one["op"] for one in server.greetings] == [IDENTIFY, RESUME, RESUME, IDENTIFY]

    await server.session(0).socket.close(code=4004)
    assert await bot.ended() == 1 and "rejected the token" in bot.log.splitlines()[-2]


@pytest.mark.parametrize("stage", ["login", "gateway"])
async def test_sigterm_while_connecting(host, server, stage):
    server.says_hello = False
    stalled = server.fail("GET", "/users/@me") if stage == "login" else None
    bot = await host.launch()
    await server.until(lambda: stalled.met if stalled else server.sockets)
    assert await bot.stop() == 0 and bot.log.endswith("Stopped\n")


async def test_sigterm_lets_an_action_finish(host, server, guild):
    bot = await host.start()
    await guild.lay()
    # discord.py waits before it tries again, so the signal finds the reply unsent.
    failure = server.fail(*CALLBACK, 502)
    sent = await server.deliver(guild.command(guild.ann, "flux find", points=1))
    await server.until(lambda: failure.met)
    assert await bot.stop() == 0
    assert "999 Flux Points left" in sent.text and not list((host.data / "owing").iterdir())


async def test_a_dm_click_on_shard_0_reaches_a_guild_on_shard_1(host, server):
    server.shards, guild = 2, Guild(server, shard=1)
    await host.start()
    assert [one["d"]["shard"] for one in server.greetings] == [[0, 2], [1, 2]]
    await guild.lay()
    await guild.contact()
    await guild.press(guild.gm, "No penalties")
    await server.until(lambda: guild.showing("Ask the Matrix"))
    on_shard_0 = [event["d"] for event in server.session(0).events[1:]]
    assert [one["data"]["custom_id"].split(":")[3] for one in on_shard_0] == ["lenient"]


async def test_429_and_5xx_are_retried_and_nothing_is_done_twice(host, server, guild):
    await host.start(FLUX_SHARDS="1")
    await guild.lay()
    for status in (429, 500):
        server.fail(*CALLBACK, status)
    sent = await guild.ok(guild.ann, "flux find", points=1)
    assert [one.status for one in server.asked("POST", f"/interactions/{sent.id}/.*")] == [429, 500, 200]
    assert sent.response["type"] == MESSAGE and sum("999 Flux Points left" in words(one) for one in guild.public) == 1

    # discord.py gives up on a 503, which leaves the DM to the outbox and the next action.
    dm = ("POST", f"/channels/{guild.gm}/messages")
    faults, earlier = [server.fail(*dm, status) for status in (429, 502, 503)], len(server.asked(*dm))
    await guild.contact()
    await server.until(lambda: faults[-1].met)
    await guild.ok(guild.gm, "gm site", rating=2)
    await server.until(lambda: guild.showing("No penalties"))
    assert [one.status for one in server.asked(*dm)][earlier:][:4] == [429, 502, 503, 200]
    assert sum("Go to the scene" in words(one) and "No penalties" in str(one) for one in guild.dms) == 1


async def test_a_locked_file_makes_it_defer_privately(host, server, guild):
    await host.start()
    await guild.lay()
    await guild.ok(guild.gm, "gm site", rating=2)
    with closing(sqlite3.connect(host.data / f"{guild.id}.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        # The second queues behind the first, so it is still waiting when the first gives up.
        first = await server.deliver(guild.command(guild.ann, "flux find", points=100))
        second = await server.deliver(guild.command(guild.ann, "flux find", points=1))
        await server.until(lambda: first.followups and second.response)
    await server.until(lambda: "999 Flux Points left" in words(guild.public[-1]))

    for sent, told in ((first, "locked"), (second, "The result is in the channel")):
        assert sent.response == {"type": DEFERRED, "data": {"flags": EPHEMERAL}}
        assert len(sent.followups) == 1 and told in sent.text
    assert not server.asked("POST", "/webhooks/.*")
    methods = [one.method for one in server.requests if str(second.id) in one.path]
    assert (methods[0], methods[-1]) == ("POST", "PATCH")
