"""A card's map goes wherever the card does, and the card goes without it when it must."""

import asyncio
import threading
from unittest.mock import AsyncMock, Mock

import discord
import pytest

from bot.cards import live
from bot.cards.core.card import Answer, Button, Card, Press, aside
from bot.cards.core.map_view import MapView
from bot.chat.interactions import reply
from bot.chat.interactions.call import Call
from bot.chat.jobs import easel
from bot.chat.mentions import Mentions
from bot.chat.render import Address
from bot.store.outbox import Pending
from bot.store.records import DEFAULT_CAMPAIGN
from bot.store.things import Things
from rules.maps.battle_map import BattleMap
from rules.maps.cells import Cell
from tests.support.table import replies, text

GRID = BattleMap(width=9, height=7)
VIEW = MapView(
    map_key=GRID.key,
    top_left=Cell(0, 0),
    bottom_right=Cell(8, 6),
    known=None,
    in_sight=frozenset(),
    description="A bare room.",
)
MOVED = VIEW.but(last_way=(Cell(0, 0), Cell(1, 1)))
CARD = Card(text="The room", battle_map=VIEW, buttons=(Button("On", Press("never")),))
CALLBACK, ORIGINAL = "/interactions/*/*/callback", "/webhooks/*/*/messages/@original"


@pytest.fixture
async def play(t, monkeypatch):
    """Return a function that uses a command, or presses a message, with any work in place of its own."""
    await t.bot.services.store.write(t.guild.id, lambda db: Things(db, DEFAULT_CAMPAIGN).put(GRID))
    run = Call.run

    async def played(work, on=None):
        with monkeypatch.context() as patch:
            patch.setattr(Call, "run", lambda call, job: run(call, lambda: call.write(work)))
            patch.setattr(Call, "welcomed", lambda call, scene, answer: answer)
            return await (t.ann.click(on, label="On") if on else t.do(t.ann, "flux status"))

    return played


def posting(card):
    """Return work that leaves a card for the courier to post."""
    return lambda scene: scene.to_send.append(live.post(scene, card)) or Answer()


async def shown(message):
    """Return the view that a message's picture was drawn from, or None if it has no picture and no loose file."""
    if not message.attachments:
        assert not any(embed.image.url for embed in message.embeds)
        return None
    (file,) = message.attachments
    assert message.embeds[0].image.url.endswith("map.jpg")
    return MapView.model_validate_json(await file.read())


def cards(t):
    return [message for message in t.public() if "The room" in text(message)]


async def test_a_public_reply_is_public_and_has_the_map_with_its_alt_text(t, play):
    result = await play(lambda scene: Answer(public=CARD))
    (card,) = cards(t)
    assert card.id == result.response.id and await shown(card) == VIEW
    assert card.attachments[0].description == "A bare room."


async def test_a_private_reply_and_its_follow_up_each_have_their_map(play):
    first, second = replies(await play(lambda scene: Answer(private=[CARD, CARD.but(battle_map=MOVED)])))
    assert first.ephemeral and second.ephemeral
    assert (await shown(first), await shown(second)) == (VIEW, MOVED)


async def test_an_update_replaces_the_map_and_then_takes_it_away(play):
    (card,) = replies(await play(lambda scene: aside(CARD)))
    await play(lambda scene: Answer(update=CARD.but(battle_map=MOVED)), on=card)
    assert await shown(card) == MOVED
    await play(lambda scene: Answer(update=CARD.but(battle_map=None)), on=card)
    assert await shown(card) is None


async def test_the_courier_posts_it_and_sends_it_by_dm(t, play):
    await play(posting(CARD))
    await play(lambda scene: scene.to_send.append(live.letter(scene, t.gm.id, CARD)) or Answer())
    (card,) = cards(t)
    assert await shown(card) == await shown(t.dm()) == VIEW


async def test_the_courier_replaces_the_map_of_a_live_card_and_then_takes_it_away(t, play, monkeypatch):
    def redraw(scene):
        scene.to_send.append(Pending(what="card", kind="encounter", key="e1", channel=t.channel.id))
        return Answer()

    for view in (VIEW, MOVED, None):
        monkeypatch.setattr(live, "drawn", Mock(return_value=CARD.but(battle_map=view)))
        await play(redraw)
        (card,) = cards(t)
        assert await shown(card) == view


async def test_a_card_of_plain_words_gets_an_embed_for_its_map_and_long_alt_text_is_cut(t, play):
    await play(posting(Card(content="The room", battle_map=VIEW.but(description="x" * 2000))))
    (card,) = cards(t)
    assert await shown(card) and len(card.attachments[0].description) == 1024


async def test_without_attach_files_the_courier_does_not_try_but_a_reply_still_has_it(t, play):
    no_files = discord.PermissionOverwrite(attach_files=False)
    t.channel = t.guild.create_text_channel("plain", overwrites={t.guild.default_role: no_files})
    await play(posting(CARD))
    await play(lambda scene: Answer(public=CARD))
    assert [await shown(card) for card in cards(t)] == [None, VIEW]


@pytest.mark.parametrize(("status", "code"), [(413, 40005), (403, 50013), (400, 50035)])
@pytest.mark.parametrize("by_courier", [False, True])
async def test_when_discord_refuses_the_file_the_card_goes_once_without_it(t, play, status, code, by_courier):
    t.env.inject_error("POST", "/channels/*/messages" if by_courier else CALLBACK, status=status, code=code)
    await play(posting(CARD) if by_courier else lambda scene: Answer(public=CARD))
    (card,) = cards(t)
    assert await shown(card) is None and await t.owes_nothing()


async def test_an_update_whose_file_is_refused_leaves_no_old_map(t, play):
    (card,) = replies(await play(lambda scene: aside(CARD)))
    t.env.inject_error("PATCH", ORIGINAL, status=413, code=40005)
    await play(lambda scene: Answer(update=CARD.but(text="Later", battle_map=MOVED)), on=card)
    assert "Later" in text(card) and await shown(card) is None


async def test_a_closed_dm_is_not_tried_again_without_the_map(t, play):
    t.env.inject_error("POST", "/channels/*/messages", status=403, code=50007)
    await play(lambda scene: scene.to_send.append(live.letter(scene, t.gm.id, CARD)) or Answer())
    assert not t.dms() and await t.owes_nothing()


@pytest.mark.usefixtures("real_pictures")
@pytest.mark.parametrize("view", [VIEW.but(map_key="gone"), VIEW.but(top_left=Cell(50, 50))])
async def test_a_map_that_cannot_be_drawn_is_left_out(t, play, view):
    result = await play(lambda scene: Answer(public=CARD.but(battle_map=view)))
    assert text(result) == "The room" and await shown(result.response) is None


@pytest.mark.usefixtures("real_pictures")
async def test_a_real_picture_is_a_jpeg(play):
    (card,) = replies(await play(lambda scene: aside(CARD)))
    assert (await card.attachments[0].read()).startswith(b"\xff\xd8")


async def test_a_public_reply_does_not_wait_for_a_late_picture(monkeypatch):
    # simcord's clock stands still while a thread works, so this test does without it.
    gate, interaction = threading.Event(), Mock(filesize_limit=100)
    interaction.response = AsyncMock(is_done=lambda: False)
    monkeypatch.setattr(reply, "DRAWN_WITHIN", 0.05)
    monkeypatch.setattr(reply, "DEFER_AFTER", 0.01)
    monkeypatch.setattr(easel, "_draw_map", lambda view, ground: gate.wait(20) and b"late")
    one = easel.Easel(AsyncMock(read=AsyncMock(return_value=GRID)))
    await reply.Reply(interaction, Mentions(), one).publicly(CARD, Address(1, 1))
    gate.set()
    await one.close()
    sent = interaction.response.send_message.await_args.kwargs
    assert sent["files"] == [] and not sent["embeds"][0].image.url and "ephemeral" not in sent
    interaction.response.defer.assert_not_called()


async def test_a_map_is_read_from_the_file_once(play, monkeypatch):
    decode = Mock(wraps=easel._decode_map)
    monkeypatch.setattr(easel, "_decode_map", decode)
    await play(lambda scene: Answer(private=[CARD, CARD.but(battle_map=MOVED)]))
    assert decode.call_count == 1


async def test_a_map_waits_neither_for_a_chart_nor_for_another_servers_map(t, play, monkeypatch):
    gate, one, ours = threading.Event(), t.bot.services.easel, Address(t.guild.id, DEFAULT_CAMPAIGN)
    await one.draw(ours, VIEW)
    monkeypatch.setattr(easel, "_draw_chart", lambda chart: gate.wait(20))
    monkeypatch.setattr(easel, "_draw_map", lambda view, ground: gate.wait(20) if view == MOVED else b"drawn")
    slow = asyncio.gather(one.draw(ours, "a chart"), *(one.draw(Address(1, 1), MOVED) for _ in range(3)))
    await asyncio.sleep(0)
    assert await one.draw(ours, VIEW) == b"drawn" and not slow.done()
    gate.set()
    await slow
