"""Every test's requests are checked by a fixture. These show that the check sees them, and can fail."""

from contextlib import suppress

import discord
import pytest

from tests.support.discord_spec import faults, needs_spec

CALLBACK = "/interactions/1/token/callback"


def button(**more):
    return {"components": [{"type": 1, "components": [{"type": 2, "style": 1, "custom_id": "a", **more}]}]}


@needs_spec
async def test_the_command_tree_is_one_that_discord_describes(t):
    (sync,) = [one for one in t.env.http_requests if one.method == "PUT" and one.path.endswith("/commands")]
    assert len(sync.json) == len(t.bot.tree.get_commands()) and faults("PUT", sync.path, sync.json) == []
    assert faults("PUT", sync.path, [sync.json[0] | {"description": "x" * 101}])


@needs_spec
@pytest.mark.parametrize(
    ("method", "path", "body", "query", "cause"),
    [
        ("POST", "/channels/1/messages", button(label="x" * 81), {}, "label"),
        ("POST", "/channels/1/messages", {"nonce": "x" * 26}, {}, "nonce"),
        ("POST", "/webhooks/1/token", {"content": "x" * 2001}, {}, "content"),
        ("PATCH", "/webhooks/1/token/messages/@original", {"embeds": [{"title": "x" * 257}]}, {}, "title"),
        ("POST", CALLBACK, {"type": 7, "data": button(custom_id="x" * 101)}, {}, "custom_id"),
        ("POST", CALLBACK, {"type": 8, "data": {"choices": [{"name": "", "value": "a"}]}}, {}, "choices"),
        ("POST", CALLBACK, {"type": 9, "data": {"custom_id": "a", "title": "b", "components": []}}, {}, "components"),
        ("GET", "/channels/1/messages", None, {"limit": "101"}, "limit"),
        ("GET", "/channels/1/nothing", None, {}, "no such route"),
    ],
)
def test_a_request_that_discord_would_refuse_is_found(method, path, body, query, cause):
    assert cause in faults(method, path, body, query)[0]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"embed": discord.Embed(description="語" * 4096)}, "12,288 bytes"),
        pytest.param({"content": "x", "nonce": "x" * 26}, "nonce", marks=needs_spec),
    ],
)
async def test_the_fixture_sees_what_the_bot_sends(t, request_faults, parts, cause):
    with suppress(discord.HTTPException):
        await t.bot.get_partial_messageable(t.channel.id).send(**parts)
    assert cause in request_faults[0]
    request_faults.clear()
