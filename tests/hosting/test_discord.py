"""What the real Discord does and simcord does not: shut channels, slow-downs, cached forms and slow uploads."""

import os
import time

import pytest

from bot.chat.delivery.courier import PATIENCE_SECONDS
from bot.chat.guilds import KEPT_SECONDS
from bot.store.disk.directory import DataDirectory
from tests.hosting.guild import Guild, buttons, words
from tests.hosting.loopback import DEFERRED, EPHEMERAL, MODAL, UPDATE
from tests.hosting.payloads import INVITED, PRIVATE_THREAD, VOICE

pytestmark = pytest.mark.slow

VIEW_CHANNEL, CONNECT = 1 << 10, 1 << 20
SHUT = {
    "not in this private thread": {"kind": PRIVATE_THREAD, "seen": False},
    "missing **View Channel**": {"seen": False, "permissions": INVITED & ~VIEW_CHANNEL},
    "missing **Connect**": {"kind": VOICE, "seen": False},
    "without my bot user": {"has_bot": False},
}


async def test_campaign_show_tells_the_truth(host, server):
    places = {cause: Guild(server, **how) for cause, how in SHUT.items()}
    places["cannot see this channel"] = Guild(server, seen=False)
    sound = [
        Guild(server),
        Guild(server, kind=PRIVATE_THREAD),
        Guild(server, kind=VOICE, permissions=INVITED | CONNECT),
    ]
    await host.start()
    for cause, guild in places.items():
        shown = (await guild.answered(guild.command(guild.ann, "campaign show"))).text
        assert cause in shown and "all that I need" not in shown
    for guild in sound:
        assert "all that I need" in (await guild.ok(guild.ann, "campaign show")).text


async def test_a_pressed_card_changes_where_the_bot_cannot_go(host, server):
    guilds = [Guild(server, **how) for how in SHUT.values()]
    await host.start()
    for guild in guilds:
        await guild.lay()
        await guild.fluxon(guild.ben, "Corvin")
        card = (await guild.ok(guild.ann, "manifest", kind="group")).message
        joined = await guild.press(guild.ben, "Join", pledge=3)
        assert joined.response["type"] == UPDATE and "Corvin" in words(card)

        tracker = (await guild.ok(guild.ann, "combat start")).message
        await guild.answered(guild.click(guild.ben, tracker, buttons(tracker)["Join"]))
        assert "Corvin" in words(tracker)

        # What a command changed shows at the next press, even one that is refused.
        late = await guild.answered(guild.command(guild.ann, "combat join", initiative=3))
        await server.until(lambda sent=late: "could not show it" in sent.text)
        assert "Alminiyax" not in words(tracker)
        await guild.answered(guild.click(guild.cat, tracker, buttons(tracker)["Join"]))
        assert "Alminiyax" in words(tracker)
        assert not server.asked("PATCH", f".*/{card['id']}")

        # A press that also posts something changes its card first.
        begun = await guild.answered(guild.click(guild.ben, tracker, buttons(tracker)["Next"]))
        await server.until(lambda sent=begun: sent.followups)
        assert "Round 1" in words(tracker) and begun.message is guild.public[-1] is not tracker


async def test_a_gm_is_told_once_that_the_bot_user_is_missing(host, server):
    guild = Guild(server, has_bot=False)
    await host.start()
    first = await guild.ok(guild.gm, "campaign gm", user=guild.gm)
    await server.until(lambda: first.followups)
    assert (
        "without my bot user" in first.text and "scope=bot" in first.text and first.followups[0]["flags"] == EPHEMERAL
    )
    later = [await guild.ok(who, "help") for who in (guild.gm, guild.ann, guild.ann)]
    assert not any(sent.followups for sent in later)


async def test_a_server_with_the_app_but_no_bot_user_is_deleted_only_once_it_removes_the_app(host, server, guild):
    resting, played, removed = (Guild(server, has_bot=False) for _ in range(3))
    directory = DataDirectory(host.data)
    bot = await host.start()
    for one in (resting, removed):
        await one.ok(one.ann, "help")
    await played.lay()
    await bot.stop()
    server.guilds[2:] = []
    long_ago = time.time() - KEPT_SECONDS - 60
    for one in (resting, played, removed):
        directory.departed.add(one.id)
        os.utime(directory.departed.path / str(one.id), (long_ago, long_ago))
    # As after an upgrade: only its journal shows that it is played on.
    (host.data / "botless" / str(played.id)).unlink()

    bot = await host.start()
    await bot.says(f"Guild {removed.id}: deleted")
    # Each is asked for, and two for their commands.
    await server.until(lambda: len(server.asked("GET", r".*/guilds/\d+(/commands)?")) == 5)
    await played.ok(played.ann, "flux find")
    await bot.stop()
    assert directory.guilds() == [resting.id, played.id]


async def test_a_rate_limited_edit_holds_up_nothing_else(host, server, guild):
    bot = await host.start()
    await guild.lay()
    tracker = (await guild.ok(guild.ann, "combat start")).message
    limit = server.fail("PATCH", f".*/{tracker['id']}", 429, code=30046, retry_after=600)
    await guild.ok(guild.ann, "combat join", initiative=3)
    await server.until(lambda: limit.met)
    await guild.ok(guild.ann, "combat damage", target="Alminiyax", amount=1)
    await guild.ok(guild.ann, "roll", what="3d", visibility="gm")
    await server.until(lambda: guild.dms)
    assert len(server.asked("PATCH", f".*/{tracker['id']}")) == 1

    assert await bot.stop() == 0
    await host.start()
    await server.until(lambda: "9/10" in words(tracker))


@pytest.mark.parametrize("status", [429, 400])
async def test_a_card_catches_up_after_a_rate_limit(host, server, guild, status):
    await host.start()
    await guild.lay()
    tracker = (await guild.ok(guild.ann, "combat start")).message
    limit = server.fail("PATCH", f".*/{tracker['id']}", status, code=30046, retry_after=PATIENCE_SECONDS + 0.5)
    await guild.ok(guild.ann, "combat join", initiative=3)
    await server.until(lambda: limit.met)
    # Any action is a chance to try again, though it changes nothing on the card.
    await guild.ok(guild.gm, "gm site", rating=2)
    await server.until(lambda: "Alminiyax" in words(tracker))


async def test_a_form_has_a_new_id_each_time_and_a_released_id_still_routes(host, server, guild):
    await host.start()
    await guild.lay()
    await guild.contact()
    card = await server.until(lambda: guild.showing("Set penalties"))
    released = buttons(card)["Set penalties"]
    opened = [(await guild.answered(guild.click(guild.gm, card, released))).response for _ in range(2)]
    assert [one["type"] for one in opened] == [MODAL, MODAL]
    assert len({released, *(one["data"]["custom_id"] for one in opened)}) == 3
    await guild.answered(guild.click(guild.gm, card, released, {"reaction": "-73", "imprint": "0"}))
    assert "-73" in words(card)


async def test_every_download_is_deferred_before_it_is_uploaded(host, server, guild):
    await host.start()
    await guild.lay()
    asked = {
        "campaign export": guild.gm,
        "gm codex": guild.gm,
        "character export": guild.ann,
        "privacy export": guild.ann,
    }
    for command, who in asked.items():
        sent = await guild.ok(who, command)
        await server.until(lambda sent=sent: sent.files)
        assert sent.response == {"type": DEFERRED, "data": {"flags": EPHEMERAL}}
    assert not any(one.files for one in server.asked("POST", ".*/callback"))
