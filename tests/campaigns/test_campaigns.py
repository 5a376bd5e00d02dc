"""Several campaigns on a server, moving one, and privacy."""

import json

import pytest
import simcord

from bot.chat.guilds import KEPT_SECONDS
from bot.store.journal import journal
from bot.store.things import Things
from rules.attempts.attempt import Attempt
from rules.characters.character import Character
from tests.support.table import labels, replies, text


async def test_each_campaign_has_its_own_gms_clock_codex_rules_and_characters(t):
    category = t.guild.create_category("West")
    lobby, west = t.guild.create_text_channel("lobby"), t.guild.create_text_channel("west", category=category)
    await t.fluxon(t.ann, "Ada")
    await t.refused(t.do(t.ben, "campaign create", name="West"), "Manage Server")
    assert "played in this channel" in text(await t.ok(t.admin, "campaign create", name="West", where=lobby))
    await t.ok(t.admin, "campaign bind", channel=category, where=lobby)
    await t.ok(t.admin, "campaign gm", user=t.ben, where=west)
    await t.refused(t.do(t.gm, "gm inbox", where=west), "Only a GM of West")
    await t.refused(t.do(t.ben, "campaign bind", campaign="west"), "GM of Main campaign")
    await t.refused(t.do(t.gm, "gm site", channel=west, rating=5), "another campaign")
    await t.refused(t.do(t.ann, "flux find", where=west), "no character")
    async with t.unchanged():
        await t.ok(t.ben, "gm time", days=3, where=west)
        await t.ok(t.ben, "gm spell", name="Ember Dart", remove=True, where=west)
        await t.ok(t.ben, "campaign rules", bias_days=1, where=west)
        await t.fluxon(t.ann, "Ada", points=1, where=west)
    assert (await t.points(t.ann), await t.points(t.ann, where=west)) == (30, 1)
    await t.contact(t.ann, where=west)
    assert "West" in text(t.dm(t.ben)) and not t.dms(t.gm)

    asked = await t.ok(t.ben, "campaign delete", where=west)
    await t.step(t.ben, asked.response, "Confirm")
    assert await t.points(t.ann, where=west) == 30
    assert "deleted" in text(await t.press(t.ben, t.dm(t.ben), "No penalties"))


async def test_a_new_campaign_never_hides_a_game_in_progress(t):
    await t.fluxon(t.ann, "Ada")
    assert "/campaign bind" in text(await t.ok(t.gm, "campaign create", name="Sequel"))
    assert await t.points(t.ann) == 30
    other = t.guild.create_text_channel("sequel")
    assert "Sequel" in text(await t.ok(t.gm, "campaign bind", channel=other))


async def test_deleting_the_default_campaign_starts_it_afresh(t):
    await t.fluxon(t.ann, "Ada")
    t.dice.totals(10)
    old = await t.ok(t.ann, "flux find")
    await t.step(t.gm, (await t.ok(t.gm, "campaign delete")).response, "Confirm")
    await t.fluxon(t.ann, "Ada")
    await t.refused(t.press(t.ann, old.response, "Grip"), "no longer exists")


async def test_a_campaign_moves_to_another_server_and_play_goes_on(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "gm wards", subject="Duke", rating=1)
    await t.accepted(t.ann, "Ada", 16, target="Duke")
    exported = await t.download(await t.ok(t.gm, "campaign export"))
    home, posted, gm, ann = t.channel, len(t.public()), t.gm.user, t.ann.user
    t.open_guild()
    steward = t.guild.roles["Steward"]
    t.gm, t.ann = t.guild.add_member(gm, roles=[steward]), t.guild.add_member(ann)
    await t.refused(t.do(t.gm, "campaign import", file=("c.json", exported[:-9])), "not a whole")
    tampered = json.loads(exported)
    tampered["things"]["character"] = []
    await t.refused(t.do(t.gm, "campaign import", file=("c.json", json.dumps(tampered).encode())), "missing member")
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=("c.json", exported))).response, "Confirm")
    assert await t.download(await t.ok(t.gm, "campaign export")) == exported
    await t.step(t.ann, replies(await t.ok(t.ann, "flux status"))[-1], "Bring it here")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint", points=2)
    await t.rule("Narrate", text="It lands.")
    assert "It lands." in text(t.card()) and len(t.public(home)) == posted


@pytest.fixture
async def played(t):
    await t.fluxon(t.ann, "Zephyrine")
    await t.ok(t.ann, "character edit", name="Quillon")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.gm, "gm wards", subject="Quillon, Bo", rating=1)
    await t.accepted(t.ann, "Quillon", intent="A marzipan palace")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint", points=2)
    await t.rule("Narrate and sustain", text="Quillon grins.")
    await t.ok(t.ben, "manifest", kind="group", target="Quillon")
    await t.step(t.ann, t.card(), "Join", pledge=3)
    await t.ok(t.ann, "combat start")
    await t.ok(t.ann, "combat join", initiative=3)
    await t.ok(t.ann, "character create", name="Ephemera")
    await t.step(t.ann, (await t.ok(t.ann, "character delete")).response, "Confirm")


async def test_a_privacy_export_holds_the_callers_data(t, played):
    (campaign,) = json.loads(await t.download(await t.ok(t.ann, "privacy export")))["campaigns"]
    assert [one["name"] for one in campaign["characters"]] == ["Quillon"]
    assert campaign["requests"] == [{"intent": "A marzipan palace"}] and "Ephemera" in str(campaign["history"])


async def test_erasure_reaches_the_journal_and_the_disk_and_undo_brings_nothing_back(t, played):
    earlier = (await t.ok(t.gm, "gm undo")).response
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    await t.refused(t.press(t.gm, earlier, "Confirm"), "no longer be undone")
    stored = b"".join(file.read_bytes() for file in t.folder.glob(f"{t.guild.id}.db*")).lower()
    # The GM typed that, so it is theirs.
    assert b"quillon grins." in stored
    stored = stored.replace(b"quillon grins.", b"")
    for trace in ("quillon", "zephyrine", "ephemera", "marzipan", str(t.ann.id), '"ann"'):
        assert trace.encode() not in stored, trace
    assert "1 member" in text(t.card("Bo")) and "Nobody has joined" in text(t.tracker())
    while "Confirm" in labels(offer := (await t.ok(t.gm, "gm undo")).response):
        await t.step(t.gm, offer, "Confirm")
    assert all(one.owner != t.ann.id for one in await t.things(Character))
    assert all(member.owner != t.ann.id for one in await t.things(Attempt) for member in one.members)
    entries = await t.read(lambda db: [entry for _, entry in journal.everything(Things(db, 1))])
    assert any(entry.head.actor == t.ben.id for entry in entries)
    await t.ok(t.gm, "history")


async def test_a_file_is_deleted_thirty_days_after_removal_and_not_for_an_outage(t):
    gone = t.guild
    t.open_guild()
    await t.ok(t.ann, "help")
    flaky = t.guild
    t.open_guild()
    for guild in (gone, flaky):
        t.env.backend.remove_guild(guild.id)
    await t.env.settle()
    t.env.inject_error("GET", f"/guilds/{flaky.id}", status=503, code=0, times=None)
    await t.env.advance_time(KEPT_SECONDS - 3600)
    assert (t.folder / f"{gone.id}.db").exists()
    await t.env.advance_time(7 * 3600)
    assert not list(t.folder.glob(f"{gone.id}.*")) and (t.folder / f"{flaky.id}.db").exists()


async def test_a_copy_imported_on_the_same_server_speaks_only_in_its_own_channel(t):
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann)
    await t.ok(t.gm, "combat start")
    t.dice.totals(7)
    await t.ok(t.ann, "roll", what="3d", visibility="gm")
    exported, copy = await t.download(await t.ok(t.gm, "campaign export")), t.guild.create_text_channel("copy")
    async with t.unchanged():
        offer = await t.ok(t.admin, "campaign import", file=("c.json", exported), where=copy)
        await t.step(t.admin, offer.response, "Confirm")
        assert t.gm.mention in t.public(copy)[-1].content
        attempt, blind, _sheet_changes, lost = replies(await t.ok(t.admin, "gm inbox", where=copy))
        await t.step(t.admin, lost, "Bring it here")
        await t.step(t.admin, attempt, "No penalties")
        assert t.ann.mention in t.public(copy)[-1].content and "Ask the Matrix" in labels(t.card(where=copy))
        await t.step(t.admin, blind, "Post")
        assert "🎲 7" in text(t.public(copy)[-1])
        await t.ok(t.admin, "combat end", where=copy)


async def test_a_new_campaign_does_not_hide_a_game_in_a_thread(t):
    thread = simcord.ChannelHandle(t.env, t.guild, t.env.backend.create_thread(t.channel.id, "aside", t.ann.id))
    await t.fluxon(t.ann, "Ada", where=thread)
    await t.ok(t.admin, "campaign create", name="Sequel")
    assert await t.points(t.ann, where=thread) == 30


async def test_a_new_campaign_does_not_hide_one_just_imported(t):
    await t.fluxon(t.ann, "Ada")
    exported, copy = await t.download(await t.ok(t.gm, "campaign export")), t.guild.create_text_channel("copy")
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=("c.json", exported), where=copy)).response, "Confirm")
    assert "/campaign bind" in text(await t.ok(t.gm, "campaign create", name="Sequel", where=copy))
    assert await t.points(t.ann, where=copy) == 30
