"""Campaigns can be told apart, and what is done to them is in the journal."""

from bot.store import campaigns
from bot.store.journal import journal
from bot.store.records import Campaign
from bot.store.things import Things
from tests.support.table import text


async def names(t):
    return [one.name for one in (await t.read(campaigns.everything)).values()]


async def copy(t, where):
    file = "campaign.json", await t.download(await t.ok(t.gm, "campaign export"))
    return await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=file, where=where)).response, "Confirm")


async def test_each_import_gets_a_name_of_its_own(t):
    await t.ok(t.gm, "campaign rename", name="X" * 64)
    said = text(await copy(t, t.guild.create_text_channel("one")))
    assert "was taken" in said and "/campaign rename" in said
    await copy(t, t.guild.create_text_channel("two"))
    assert await names(t) == ["X" * 64, f"{'X' * 58}… (2)", f"{'X' * 58}… (3)"]


async def test_a_campaign_that_nobody_has_used_gives_up_its_name(t):
    file = "campaign.json", await t.download(await t.ok(t.gm, "campaign export"))
    t.open_guild()
    await t.step(t.admin, (await t.ok(t.admin, "campaign import", file=file)).response, "Confirm")
    assert await names(t) == ["Main campaign (2)", "Main campaign"]


async def test_renaming(t):
    await t.ok(t.gm, "campaign create", name="West", where=t.guild.create_text_channel("west"))
    await t.refused(t.do(t.ann, "campaign rename", name="Mine"), "Only a GM")
    await t.refused(t.do(t.gm, "campaign rename", name=" WEST"), "already a campaign called")
    await t.refused(t.do(t.gm, "campaign rename", name="Main campaign"), "already called")
    assert "Main campaign is now called Éast" in text(await t.ok(t.gm, "campaign rename", name="Éast"))
    await t.ok(t.admin, "campaign rename", name="East")
    assert await names(t) == ["East", "West"]


async def test_a_deleted_first_campaign_takes_no_name_that_is_in_use(t):
    await t.ok(t.gm, "campaign rename", name="Old")
    await t.ok(t.gm, "campaign create", name="Main campaign", where=t.guild.create_text_channel("new"))
    await t.step(t.gm, (await t.ok(t.gm, "campaign delete")).response, "Confirm")
    assert await names(t) == ["Main campaign (2)", "Main campaign"]


async def test_every_label_and_value_offered_binds_its_own_campaign(t):
    # Imports used to keep their names, so a file may hold namesakes.
    for name in ("Main campaign", "#1", "main campaign (#2)", "West"):
        made = Campaign(name=name, gms=(t.gm.id,))
        await t.bot.services.store.write(t.guild.id, lambda db, made=made: campaigns.create(db, made))
    offered = await t.gm.autocomplete(t.channel, "campaign bind", "campaign", "")
    assert len({choice["name"] for choice in offered}) == 5 and offered[-1]["name"] == "West"
    for number, choice in enumerate(offered, 1):
        for typed in (choice["name"], choice["value"]):
            channel = t.guild.create_text_channel("spare")
            await t.ok(t.gm, "campaign bind", campaign=typed, where=channel)
            assert await t.read(lambda db, place=channel.id: campaigns.covering(db, [place])) == number


async def test_each_change_is_in_the_journal_and_beyond_undo(t):
    west, copied = t.guild.create_text_channel("west"), t.guild.create_text_channel("copy")
    await t.ok(t.gm, "campaign create", name="West", where=west)
    await t.ok(t.gm, "campaign bind", campaign="West", channel=t.guild.create_text_channel("more"))
    await t.ok(t.gm, "campaign rename", name="East")
    await copy(t, copied)
    await t.step(t.gm, (await t.ok(t.gm, "campaign delete", where=west)).response, "Confirm")
    entries = await t.read(lambda db: [entry for _, entry in journal.everything(Things(db, 1))])
    assert [note.gist for entry in entries for note in entry.public] == [
        "gm · Is now a GM of Main campaign.",
        "gm · Starts the campaign West.",
        "gm · Gives a channel to West.",
        "gm · Renames the campaign from Main campaign to East.",
        "gm · Imports the campaign East (2).",
        "gm · Deletes a campaign.",
    ]
    assert await t.read(lambda db: journal.undoable(Things(db, 1))) == []
