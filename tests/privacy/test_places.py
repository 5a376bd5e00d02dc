"""Nobody but a GM learns through the bot what happened in a place that they cannot see."""

import json

import discord
import pytest
import simcord

from bot.play.history import recap
from tests.support.journal import history_pages, narrated, undo_offer
from tests.support.table import labels, replies, text

SECRETS = ("Poison", "darkens", "Warden", "lockpick")
PRIVATE_THREAD = 12


def private_channel(t, *members):
    let_in = discord.PermissionOverwrite(view_channel=True)
    overwrites = {t.guild.default_role: discord.PermissionOverwrite(view_channel=False), t.bot.user: let_in}
    return t.guild.create_text_channel("cellar", overwrites=overwrites | dict.fromkeys(members, let_in))


def thread_of(t, parent, *members, **kind):
    thread = t.env.backend.create_thread(parent.id, "aside", members[0].id, **kind)
    for member in members:
        t.env.backend.add_thread_member(thread.id, member.id)
    return simcord.ChannelHandle(t.env, t.guild, thread)


def private_thread(t, *members):
    return thread_of(t, t.channel, *members, t.bot.user, type=PRIVATE_THREAD)


def thread_in_private_channel(t, *members):
    return thread_of(t, private_channel(t, *members), *members)


async def plot(t, make=private_channel):
    """Ann and the GM play where Ben can watch and Cat cannot. The table is left in its open channel."""
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    await t.fluxon(t.gm, "Warden", npc=True)
    lobby, t.channel = t.channel, make(t, t.gm, t.ann, t.ben)
    await t.env.settle()
    await t.accepted(t.ann, "Ada", 16, intent="Poison the well")
    t.dice.totals(10, 10, 10)
    await t.step(t.ann, t.card(), "Imprint")
    await t.step(t.gm, t.dm(), next(one for one in labels(t.dm()) if "ustain" in one), text="The water darkens.")
    await t.ok(t.ann, "roll", what="12 # lockpick")
    await t.ok(t.gm, "roll", what="IQ", character="Warden", hidden=False)
    cellar, t.channel = t.channel, lobby
    return cellar


async def learnt(t, member):
    """Which secrets they can get at from the open channel."""
    looks = [("recap", {"since": "all"}), ("character list", {}), ("flux status", {})]
    looks += [("history", {"character": name}) for name in ("Ada", "Wardem")]
    found = [text(await t.do(member, command, **options)) for command, options in looks]
    found += await history_pages(t, member)
    for command, option in (("manifest", "target"), ("manifest", "against"), ("history", "character")):
        found.append(json.dumps(await member.autocomplete(t.channel, command, option, "")))
    return tuple(secret for secret in SECRETS if secret in "\n".join(found))


@pytest.mark.parametrize("make", [private_channel, private_thread, thread_in_private_channel])
async def test_only_those_who_can_see_a_place_learn_of_it(t, make):
    await plot(t, make)
    assert await learnt(t, t.cat) == ()
    assert await learnt(t, t.ben) == await learnt(t, t.ann) == SECRETS
    await t.refused(t.do(t.cat, "character show", character="Warden"), "no character called")
    await t.refused(t.do(t.cat, "manifest", kind="contest"), "no manifestation to contest")


async def test_a_gm_needs_no_access(t):
    await plot(t)
    await t.ok(t.admin, "campaign gm", user=t.cat)
    assert await learnt(t, t.cat) == SECRETS


async def test_access_counts_as_it_is_now(t):
    thread = await plot(t, private_thread)
    assert await learnt(t, t.cat) == ()
    t.env.backend.add_thread_member(thread.id, t.cat.id)
    t.env.backend.remove_thread_member(thread.id, t.ann.id)
    assert await learnt(t, t.cat) == SECRETS
    assert await learnt(t, t.ann) == ()


async def test_a_thread_that_is_not_cached_is_asked_for_once(t):
    thread = await plot(t, thread_in_private_channel)
    t.bot.get_guild(t.guild.id)._remove_thread(thread)
    before = len(t.env.http_requests)
    assert await learnt(t, t.cat) == ()
    assert await learnt(t, t.ben) == SECRETS
    assert sum(one.path.endswith(f"/channels/{thread.id}") for one in t.env.http_requests[before:]) == 1


async def test_when_discord_does_not_say_nothing_is_shown(t):
    thread = await plot(t, private_thread)
    t.env.inject_error("GET", f"/channels/{thread.id}/thread-members/{t.ben.id}", status=503, times=None)
    await t.refused(t.do(t.ben, "history"), "which channels you can see")
    assert [one["name"] for one in await t.ben.autocomplete(t.channel, "history", "character", "")] == [
        "Ada",
        "Bo",
        "Cy",
    ]


async def test_a_place_that_is_gone_is_seen_by_those_who_acted_there(t):
    cellar = await plot(t)
    t.env.backend.delete_channel(cellar.id)
    await t.env.settle()
    assert await learnt(t, t.cat) == await learnt(t, t.ben) == ()
    assert await learnt(t, t.ann) == SECRETS


async def test_so_is_one_that_came_by_import(t):
    await plot(t)
    exported, people = await t.download(await t.ok(t.gm, "campaign export")), (t.ann, t.ben)
    t.open_guild()
    ann, ben = (t.guild.add_member(one.user) for one in people)
    preview = await t.ok(t.admin, "campaign import", file=("campaign.json", exported))
    await t.step(t.admin, preview.response, "Confirm")
    for member, seen in ((ann, True), (ben, False)):
        told = text(await t.ok(member, "recap", since="all"))
        assert ("Ada · “Poison the well” · Narration: The water darkens." in told) is seen
        assert ("lockpick" in text(await t.ok(member, "history"))) is seen


async def test_a_worker_writes_the_same_recap(t, monkeypatch):
    await plot(t, private_thread)
    await t.ok(t.gm, "gm time", hours=1)
    monkeypatch.setattr(recap, "SHORT", 0)
    for member, seen in ((t.ben, True), (t.cat, False)):
        written = text(await t.ok(member, "recap", since="all"))
        assert "1 hour" in written and ("darkens" in written) is seen


async def test_pages_do_not_count_what_they_leave_out(t):
    cellar = private_channel(t, t.ann)
    for number in range(27):
        t.dice.totals(10)
        await t.ok(t.ann, "roll", what=f"12 # roll{number}.", where=cellar if number % 3 else t.channel)
    pages = await history_pages(t, t.cat)
    assert [[n for n in range(27) if f"roll{n}." in page] for page in pages] == [[3, 6, 9, 12, 15, 18, 21, 24], [0]]


async def test_a_players_ledger_stays_whole_and_says_no_more(t):
    await t.fluxon(t.cat, "Cy")
    t.dice.totals(10)
    await t.ok(t.gm, "flux find", character="Cy", points=3, where=private_channel(t, t.gm))
    for options in ({}, {"ledger": True}):
        told = text(await t.ok(t.cat, "history", **options))
        assert "Cy -3 → 27" in told and "Find" not in told
    assert "Find" not in (await t.download(await t.ok(t.cat, "privacy export"))).decode()


async def test_a_contest_does_not_carry_a_manifestation_into_another_channel(t):
    cellar = await plot(t)
    await t.refused(t.do(t.ben, "manifest", kind="contest"), "Contest it there")
    posted = len(t.public())
    await t.contact(t.gm, kind="contest", character="Warden")
    await t.contact(t.ben, kind="contest", where=cellar)
    assert len(t.public()) == posted and await learnt(t, t.cat) == ()


async def test_no_card_comes_from_a_place_that_the_owner_cannot_see(t):
    await t.fluxon(t.cat, "Cy")
    cellar = private_channel(t, t.gm)
    await t.contact(t.gm, character="Cy", intent="Poison the well", where=cellar)
    await t.ok(t.gm, "character create", name="Warden", npc=True)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.gm, "combat add", name="Warden", initiative=9, where=cellar)
    await t.ok(t.gm, "combat join", character="Cy", initiative=5, where=cellar)
    await t.ok(t.gm, "combat start")
    for command in ("manifest", "character delete", "flux status", "combat join", "combat leave", "combat show"):
        told = text(await t.do(t.cat, command))
        assert "Poison" not in told and "Warden" not in told and str(cellar.id) not in told, command
    assert not any("Poison" in text(one) or "Warden" in text(one) for one in t.public())


async def test_a_card_does_not_leave_a_thread_that_the_bot_is_shut_out_of(t):
    await t.fluxon(t.ann, "Ada")
    thread = thread_of(t, t.channel, t.ann, type=PRIVATE_THREAD)
    await t.contact(t.ann, intent="Poison the well", where=thread)
    t.bot.get_guild(t.guild.id)._remove_thread(thread)
    t.env.inject_error("GET", f"/channels/{thread.id}*", status=403, code=50001, times=None)
    t.env.inject_error("GET", f"/channels/{thread.id}/messages/*", status=404, code=10008, times=None)
    await t.do(t.ann, "flux status")
    await t.do(t.gm, "gm inbox")
    assert not any("Poison" in text(one) for one in t.public())


async def test_each_channel_hears_only_of_its_own_undone_actions(t):
    await t.fluxon(t.ann, "Ada")
    cellar = private_channel(t, t.gm, t.ann)
    t.dice.totals(10)
    await t.ok(t.ann, "flux find", points=1)
    await t.ok(t.ann, "manifest", kind="group", intent="Poison the well", where=cellar)
    await t.step(t.gm, await undo_offer(t, "Find"), "Confirm")
    here, there = text(t.public()[-1]), "\n".join(map(text, t.public(cellar)))
    assert "took back 1 action" in here and "Find" in here and "group" not in here
    assert "took back 1 action" in there and "↩️ Ada · Calls a group" in there
    assert await learnt(t, t.cat) == ()


async def test_an_undo_is_not_announced_here_when_its_channel_is_gone(t):
    cellar = private_channel(t, t.gm, t.ann)
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="12 # lockpick", where=cellar)
    t.env.backend.delete_channel(cellar.id)
    await t.env.settle()
    done = await t.press(t.gm, await undo_offer(t, "lockpick"), "Confirm")
    assert "Undone" in text(done) and not any("lockpick" in text(one) for one in t.public())


async def test_the_clock_tells_nothing_of_another_place(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find", points=3, where=private_channel(t, t.ann))
    await t.ok(t.ben, "flux find", points=3)
    await t.ok(t.gm, "gm time", days=30)
    assert "Bo" in text(t.public()[-1]) and "Ada" not in text(t.public()[-1])


async def test_a_ward_does_not_tell_who_exists(t):
    await plot(t)
    made = await t.contact(t.cat, "ward", rating=1, subjects="Warden")
    assert "No character that you know of is called Warden" in text(made)


async def test_a_deleted_npc_is_remembered_only_by_those_who_saw_them(t):
    await plot(t)
    await t.step(t.gm, (await t.ok(t.gm, "character delete", character="Warden")).response, "Confirm")
    for member, names in ((t.ben, ["Warden (deleted)"]), (t.cat, [])):
        assert [one["name"] for one in await member.autocomplete(t.channel, "history", "character", "Wa")] == names


async def test_play_in_ones_own_channel_asks_discord_nothing(t):
    await plot(t, private_thread)
    before = len(t.env.http_requests)
    t.dice.totals(10)
    assert replies(await t.ok(t.cat, "roll", what="IQ"))
    await narrated(t, t.ben, "Bo", "A light", "It shines.")
    assert not [one for one in t.env.http_requests[before:] if "thread-members" in one.path]


async def test_dice_stand_when_an_action_stops_to_ask_about_a_place(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    t.dice.totals(10)
    await t.ok(t.cat, "flux find", points=3, where=private_channel(t, t.cat))
    await t.ok(t.ann, "manifest", kind="group")
    await t.step(t.ben, t.card(), "Join")
    t.dice.totals(10, 10, 10, 10, 16)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.ann, t.card(), "Imprint")
    t.dice.exactly(1, 2, 6)
    await t.rule("Finish imprint")
    assert "1 2 6" in text(await t.ok(t.gm, "history"))
