"""Commands in the bot's own words are clickable, and users' text never is."""

import re

import pytest

from bot.cards.core.card import Card, Field
from bot.cards.core.markdown import EMBED, FIELD, TEXT
from bot.chat.mentions import Mentions
from tests.support.table import text


def clickable(thing):
    return set(re.findall(r"(?<!\\)</([a-z ]+):\d+>", text(thing)))


async def test_help_and_refusals_carry_the_ids_that_discord_gave_even_after_a_start_with_no_sync(t):
    for _ in range(2):
        ids = {one.name: one.id for one in await t.bot.tree.fetch_commands()}
        shown = text(await t.ok(t.ann, "help", topic="players"))
        assert f"</flux find:{ids['flux']}>" in shown and f"</manifest:{ids['manifest']}>" in shown
        await t.refused(t.do(t.ann, "gm time", days=1), f"</campaign gm:{ids['campaign']}>")
        await t.restart()
    assert sum(one.method == "PUT" for one in t.env.http_requests) == 1


async def test_a_message_that_the_courier_sends_is_linked_too(t):
    await t.fluxon(t.ann, "Ada")
    t.env.inject_error("POST", f"/channels/{t.gm.user.dm_channel.id}/messages", status=403, code=50007)
    await t.contact(t.ann)
    assert clickable(t.public()[-1]) == {"gm inbox"}


@pytest.mark.parametrize("typed", ["/gm undo", "use `/gm undo` now", "\\`/gm undo`", "</gm undo:1>", "a /gm   undo"])
async def test_what_users_type_is_never_a_command(t, typed):
    await t.fluxon(t.ann, "Ada")
    refusal = await t.refused(t.do(t.ann, "flux find", character=typed), "undo")
    await t.contact(t.ann, intent=typed)
    await t.ok(t.ann, "character edit", name=typed)
    # This one quotes the stored name.
    busy = await t.refused(t.do(t.ann, "cast", spell="Ember Dart"), "undo")
    for message in (refusal, busy, *t.public(), *t.dms()):
        assert "gm undo" not in clickable(message)
    assert clickable(busy)


async def test_a_hidden_name_changes_nothing_that_a_player_can_click(t):
    before = text(await t.do(t.ann, "gm time", days=1))
    await t.ok(t.gm, "character create", name="/campaign gm", npc=True)
    assert text(await t.do(t.ann, "gm time", days=1)) == before


def test_a_mention_is_never_made_where_it_would_be_cut():
    mentions = Mentions()
    mentions.learn({"roll": 10**18})
    assert mentions.linked(Card(text="`/roll 3d`, `/rolls`, `/x`")).text == f"</roll:{10**18}> `3d`, `/rolls`, `/x`"
    full = (Field("f", "x" * 990),) * 6
    for card in (
        Card(text="`/roll`".rjust(TEXT)),
        Card(fields=(Field("f", "`/roll`".rjust(FIELD)),)),
        Card(text="`/roll`".rjust(EMBED - 6 * 991), fields=full),
    ):
        assert mentions.linked(card) == card
