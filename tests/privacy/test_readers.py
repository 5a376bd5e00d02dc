"""Who counts as a reader of a channel, and what it costs to find out."""

import discord
import pytest

from bot.chat.sight import MOST_WATCHED
from bot.play.history.reading import PAGE
from tests.privacy.test_places import SECRETS, learnt, plot, private_channel, private_thread, thread_in_private_channel
from tests.support.arena import begin
from tests.support.rooms import obfuscate, overwrite
from tests.support.table import labels, replies, text


async def hide_from_bot(t, *channels):
    for channel in channels:
        obfuscate(t, channel)
    await t.env.settle()


async def test_the_players_of_a_channel_that_the_bot_cannot_view_keep_its_history(t):
    await hide_from_bot(t, await plot(t))
    assert await learnt(t, t.ann) == SECRETS
    assert await learnt(t, t.cat) == ()


async def forbid(t, thread):
    t.bot.get_guild(t.guild.id)._remove_thread(thread)
    t.env.inject_error("GET", f"/channels/{thread.id}*", status=403, code=50001, times=None)


@pytest.mark.parametrize(
    ("make", "shut"), [(private_channel, hide_from_bot), (private_thread, forbid), (thread_in_private_channel, forbid)]
)
async def test_from_elsewhere_such_a_place_is_read_only_up_to_ones_last_action(t, make, shut):
    """The bot cannot tell that a player has been removed from it."""

    async def told(**where):
        looks = [("history", {}), ("recap", {"since": "all"}), ("flux status", {}), ("character list", {})]
        return "\n".join([text(await t.do(t.ann, command, **options, **where)) for command, options in looks])

    cellar = await plot(t, make)
    await t.env.advance_time(60)
    await t.ok(t.gm, "character create", name="Assassin", npc=True)
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="IQ", character="Assassin", hidden=False, where=cellar)
    await shut(t, cellar)
    assert "lockpick" in await told() and "darkens" in await told() and "Assassin" not in await told()
    assert "Warden" in await told() and "Assassin" in await told(where=cellar)
    await t.ok(t.ann, "history", character="Warden")
    await t.refused(t.do(t.ann, "history", character="Assassin"), "no character called")


async def test_so_is_every_place_on_a_server_with_no_bot_user(t, monkeypatch):
    cellar = await plot(t)
    await t.env.advance_time(60)
    t.dice.totals(10)
    await t.ok(t.ben, "roll", what="12 # behind her back", where=cellar)
    monkeypatch.setattr(t.bot, "get_guild", lambda _: None)
    told = text(await t.do(t.ann, "history"))
    assert "lockpick" in told and "behind her back" not in told


@pytest.mark.parametrize("hidden", ["both", "the holder's", "the challenger's"])
async def test_a_channel_that_the_bot_cannot_view_is_like_no_other(t, hidden):
    cellar, attic = await plot(t), private_channel(t, t.gm, t.ann, t.cat)
    await t.fluxon(t.ann, "Ann's other")
    await hide_from_bot(t, *{"both": (cellar, attic), "the holder's": (cellar,), "the challenger's": (attic,)}[hidden])
    cause = "Contest it there" if hidden == "the challenger's" else "no manifestation to contest"
    assert "Poison" not in text(await t.refused(t.do(t.ann, "manifest", kind="contest", where=attic), cause))


async def test_an_open_channel_is_not_like_one_that_the_bot_cannot_view(t):
    await plot(t, lambda t, *members: t.channel)
    attic = private_channel(t, t.gm, t.ben)
    await hide_from_bot(t, attic)
    await t.refused(t.do(t.ben, "manifest", kind="contest", where=attic), "other readers")


@pytest.mark.parametrize("asked_from", ["there", "elsewhere"])
async def test_a_member_without_history_reads_none_through_the_bot(t, asked_from):
    cellar = await plot(t)
    await overwrite(t, cellar, t.ben, view_channel=True, read_message_history=False)
    if asked_from == "there":
        t.channel = cellar
    assert await learnt(t, t.ben) == ()
    assert "Poison" not in (await t.download(await t.ok(t.ben, "privacy export"))).decode()
    assert await learnt(t, t.ann) == SECRETS


async def test_a_member_without_history_can_still_play_and_gains_nothing_by_it(t):
    lobby, cellar = t.channel, await plot(t)
    await overwrite(t, cellar, t.ben, view_channel=True, read_message_history=False)
    t.channel = cellar
    await t.contact(t.ben, kind="contest")
    assert "Held by Ada" in text(t.card("Bo")) and "Poison" not in text(t.card("Bo"))
    for command in ("history", "recap"):
        assert "Read Message History" in text(await t.ok(t.ben, command))
    t.channel = lobby
    await hide_from_bot(t, cellar)
    assert await learnt(t, t.ben) == ()


@pytest.mark.parametrize(
    ("there", "here", "alike"),
    [
        ({"connect": False}, {}, True),
        ({"view_channel": False}, {"connect": False}, False),
        ({"view_channel": False}, {"read_message_history": False}, False),
        ({"read_message_history": False}, {}, False),
        ({"read_message_history": False}, {"read_message_history": False}, True),
    ],
)
async def test_readers_are_compared_by_the_permissions_that_reading_takes(t, there, here, alike):
    def shutting_out_cat(rule):
        return t.guild.create_text_channel("side", overwrites={t.cat: discord.PermissionOverwrite(**rule)})

    await plot(t, lambda t, *members: shutting_out_cat(there))
    other = shutting_out_cat(here)
    await t.env.settle()
    if alike:
        await t.contact(t.ben, kind="contest", where=other)
        assert "Poison" in text(t.card("Bo", where=other))
    else:
        await t.refused(t.do(t.ben, "manifest", kind="contest", where=other), "other readers")


async def thread_requests(t, action):
    before = len(t.env.http_requests)
    result = await action
    return result, sum(one.method == "GET" for one in t.env.http_requests[before:])


@pytest.mark.parametrize("archived", [False, True])
async def test_many_private_threads_take_few_requests(t, archived):
    own = private_thread(t, t.gm, t.ben)
    await t.env.settle()
    t.dice.totals(*[10] * 41)
    await t.ok(t.ben, "roll", what="12 # his own", where=own)
    for number in range(40):
        thread = private_thread(t, t.gm, t.ann)
        await t.env.settle()
        await t.ok(t.ann, "roll", what=f"12 # scene {number}", where=thread)
        if archived:
            t.bot.get_guild(t.guild.id)._remove_thread(thread)

    page, requests = await thread_requests(t, t.ok(t.ben, "history"))
    assert "his own" in text(page) and "scene" not in text(page) and requests == MOST_WATCHED + 1
    page, requests = await thread_requests(t, t.ok(t.ann, "history"))
    assert "scene 39" in text(page) and requests == PAGE + 1
    _, requests = await thread_requests(t, t.ok(t.cat, "privacy export"))
    assert requests == MOST_WATCHED


async def test_a_contest_of_a_hidden_holder_carries_no_intent_out_of_its_channel(t):
    lobby, cellar = t.channel, await plot(t)
    t.channel = cellar
    card = (await t.contact(t.gm, kind="contest", character="Warden")).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(18)
    await t.step(t.gm, card, "Ask the Matrix")
    t.channel = lobby
    t.env.backend.delete_channel(cellar.id)
    await t.env.settle()
    card = next(one for one in replies(await t.ok(t.gm, "gm inbox")) if "Make it known" in labels(one))
    await t.step(t.gm, card, "Make it known")
    await t.contact(t.ann, kind="contest")
    assert "Someone unseen" in text(t.card()) and "Poison" not in text(t.card())


async def test_an_edit_that_a_fight_is_told_of_opens_nothing_of_its_channel(t):
    cellar = await plot(t)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.gm, "combat join", character="Cy", initiative=1, where=cellar)
    await hide_from_bot(t, cellar)
    await t.ok(t.cat, "character edit", iq=11)
    assert await learnt(t, t.cat) == ()


async def test_where_the_bot_cannot_post_the_table_is_told_by_a_reply(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.gm, "Warden", npc=True)
    card = (await t.contact(t.gm)).response
    await begin(t, t.ann)
    t.env.inject_error("POST", f"/channels/{t.channel.id}/messages", status=403, code=50001, times=None)
    await t.ok(t.ann, "character edit", hp=25)
    assert "to 25/25" in text(t.public()[-1])
    await t.step(t.gm, card, "Make it known")
    assert "Someone unseen is working the Flux" in text(t.public()[-1])


@pytest.mark.parametrize("command", ["history", "recap"])
async def test_a_player_is_told_to_ask_in_a_place_that_the_bot_cannot_view(t, command):
    cellar = await plot(t)
    hint = f"I cannot view <#{cellar.id}>"
    assert hint not in text(await t.ok(t.ann, command))
    await hide_from_bot(t, cellar)
    assert hint in text(await t.ok(t.ann, command))
    for member, where in ((t.ann, cellar), (t.cat, t.channel), (t.gm, t.channel)):
        assert "I cannot view" not in text(await t.do(member, command, where=where))


async def test_the_recap_of_such_a_place_keeps_what_each_line_was_about(t):
    await hide_from_bot(t, await plot(t))
    assert "Poison" in text(await t.ok(t.ann, "recap", since="all"))


async def test_status_says_that_a_fight_or_an_attempt_is_out_of_sight_and_offers_no_turn(t):
    cellar = await plot(t)
    await t.contact(t.ann, where=cellar)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.ann, "combat join", initiative=5, where=cellar)
    await t.ok(t.gm, "combat next", where=cellar)
    assert "End turn" in labels((await t.ok(t.ann, "flux status")).response)
    await hide_from_bot(t, cellar)
    card = (await t.ok(t.ann, "flux status")).response
    assert text(card).count("a channel that you or I cannot see") == 2 and "End turn" not in labels(card)
