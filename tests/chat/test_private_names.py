"""Each name that its library does not document and the code leans on. pyproject.toml caps both libraries."""

import ast
import inspect
import sqlite3
import threading
import tomllib
from importlib.metadata import version
from pathlib import Path

import discord
import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import HTTPClient, Route

from bot.app import create_bot
from bot.cards.core.card import Button, Card, Press
from bot.chat.render import Address, message
from bot.settings import Settings
from bot.store.disk.pool import Connection
from tests.hosting.loopback import TOKEN, open_loopback

ROOT = Path(__file__).parents[2]
REQUESTS = {
    "get_bot_gateway": ((), "/gateway/bot"),
    "get_member": ((1, 2), "/guilds/1/members/2"),
    "get_thread_member": ((1, 2), "/channels/1/thread-members/2"),
    "get_guild": ((1,), "/guilds/1"),
    "get_guild_commands": ((1, 2), "/applications/1/guilds/2/commands"),
}


@pytest.mark.parametrize("library", ["aiosqlite", "discord.py"])
def test_the_next_minor_version_is_kept_out(library):
    major, minor = map(int, version(library).split(".")[:2])
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    assert next(one for one in needed if one.startswith(library)).endswith(f",<{major}.{minor + 1}")


def test_every_use_of_the_http_client_is_tested_here():
    files = (file for package in ("bot", "cogs") for file in (ROOT / package).rglob("*.py"))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
    used = {
        one.attr for one in nodes if isinstance(one, ast.Attribute) and ast.unparse(one.value).split(".")[-1] == "http"
    }
    assert used == {*REQUESTS, "close"}


async def test_execute_runs_a_job_with_conn_on_the_thread():
    connection = Connection(lambda: sqlite3.connect(":memory:"), iter_chunk_size=64)
    await connection.open()
    db, thread = await connection.run(lambda db: (db, threading.current_thread()))
    await connection.close()
    assert isinstance(db, sqlite3.Connection) and thread is connection._thread is not threading.current_thread()


async def test_the_thread_of_a_connection_that_fails_to_open_has_ended(tmp_path):
    connection = Connection(lambda: sqlite3.connect(tmp_path / "no" / "such.db"), iter_chunk_size=64)
    with pytest.raises(sqlite3.OperationalError):
        await connection.open()
    assert not connection._thread.is_alive()


@pytest.mark.parametrize("name", REQUESTS)
async def test_the_http_client_asks_at_route_base(name, monkeypatch):
    (arguments, path), client = REQUESTS[name], discord.Client(intents=discord.Intents.none())
    async with open_loopback() as server, client:
        monkeypatch.setattr(Route, "BASE", server.api_url)
        await client.login(TOKEN)
        server.fail("GET", path, 404)
        assert isinstance(client.http, HTTPClient)
        with pytest.raises((discord.NotFound, discord.GatewayNotFound)):
            await getattr(client.http, name)(*arguments)
        assert server.requests[-1].path == path


async def test_the_number_of_shards_comes_first_and_the_default_gateway_is_used(tmp_path, monkeypatch):
    bot = create_bot(Settings(_env_file=None, data_dir=tmp_path))
    async with open_loopback() as server, bot:
        monkeypatch.setattr(Route, "BASE", server.api_url)
        server.shards = 3
        await bot.login(TOKEN)
        assert (await bot.http.get_bot_gateway())[0] == 3
    assert isinstance(DiscordWebSocket.DEFAULT_GATEWAY, yarl.URL)
    assert "DEFAULT_GATEWAY" in inspect.getsource(discord.AutoShardedClient.launch_shards)


async def test_a_stopped_view_is_sent_and_not_kept(t):
    card = Card(content="x", buttons=(Button("Go", Press("go")),))
    await t.bot.get_channel(t.channel.id).send(**message(card, Address(1, 2)))
    assert t.env.http_requests[-1].json["components"][0]["components"][0]["custom_id"] == "fx:1:2:go::0"
    assert not t.bot._connection._view_store._synced_message_views


def test_the_voice_warnings_can_be_turned_off():
    source = inspect.getsource(discord.Client.__init__)
    assert "VoiceClient.warn_nacl" in source and "VoiceClient.warn_dave" in source
