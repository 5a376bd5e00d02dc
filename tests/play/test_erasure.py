"""An erasure takes all that is one person's, and nothing that is anyone else's."""

import json
import sqlite3
from contextlib import closing

from rules.fluxon.wards import Ward
from tests.table import labels, menu, text


async def erase(t, member):
    await t.step(member, (await t.ok(member, "privacy erase")).response, "Confirm")


async def test_erasure_leaves_other_peoples_words_wards_and_undo_alone(t):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    for name in ("Will", "Duke", "Fin"):
        await t.ok(t.ben, "character create", name=name)
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann, intent="The dam will hold")
    await erase(t, t.ben)
    assert "The dam will hold" in text(t.card()) and "Ward 9 on Duke" in text(await t.ok(t.gm, "gm wards"))
    assert "Reaches for the Matrix" in text(await t.ok(t.gm, "gm undo"))


async def test_erasing_on_your_turn_passes_it_on_and_leaves_no_target(t):
    await t.arcanist(t.ann, "Ada", "Rime Lance")
    await t.ok(t.ben, "character create", name="Zorblat")
    await t.ok(t.gm, "gm wards", subject="zorblat", rating=3)
    await t.ok(t.gm, "combat start")
    for member, initiative in ((t.ann, 9), (t.ben, 1)):
        await t.ok(member, "combat join", initiative=initiative)
    await t.ok(t.ann, "cast", spell="Rime Lance", target="ZORBLAT")
    await t.ok(t.ann, "combat next")
    await erase(t, t.ben)
    assert "10/12" in text(t.public()[-1]) and "10/12" in text(await t.ok(t.ann, "history"))
    assert b"zorblat" not in (await t.download(await t.ok(t.gm, "campaign export"))).lower()
    await erase(t, t.gm)
    assert "A GM has left" in text(t.public()[-1])


async def exported(t):
    return (await t.download(await t.ok(t.gm, "campaign export"))).decode()


async def test_a_name_inside_another_name_or_the_games_own_words_stays(t):
    for name in ("Stark", "Ember", "Ward", "Number"):
        await t.ok(t.ann, "character create", name=name)
    await t.ok(t.admin, "campaign gm", user=(nicknamed := t.member("GM")))
    await t.arcanist(t.ben, "Arya Stark", "Ember Dart")
    await t.ok(t.gm, "gm wards", subject="Arya Stark, Stark", rating=2)
    await t.ok(t.gm, "gm wards", subject="Duke", rating=3)
    await t.ok(t.ben, "cast", spell="Ember Dart", target="Arya Stark")
    await erase(t, t.ann)
    await erase(t, nicknamed)
    assert [ward.plan.subjects for ward in await t.things(Ward)] == [("Arya Stark", "Someone"), ("Duke",)]
    history = text(await t.ok(t.gm, "history"))
    assert all(words in history for words in ("Ward 3 on Duke", "Prepared: Ember Dart", "A GM has left"))
    offered = [option["label"] for option in menu((await t.ok(t.gm, "gm undo")).response)["options"]]
    assert "Ember Dart" in offered[0] and "Duke" in offered[1]


async def test_it_reaches_quirks_labels_undo_notices_and_a_group_that_was_left(t):
    await t.fluxon(t.ann, "Quillon")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.gm, "gm quirk", character="Bo", quirk="Obsessed with Quillon")
    await t.ok(t.ann, "manifest", kind="group", intent="A marzipan palace", target="Landlord")
    await t.step(t.ben, t.card(), "Join", pledge=1)
    await t.step(t.ann, t.card(), "Leave")
    await t.ok(t.ann, "character skill", name="Zither", level=12)
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    t.dice.totals(10)
    await t.ok(t.ben, "roll", what="3d vs Quillon")
    (own,) = json.loads(await t.download(await t.ok(t.ann, "privacy export")))["campaigns"]
    assert own["requests"] == [{"intent": "A marzipan palace", "target": "Landlord"}]
    words, before = ("Quillon", "marzipan", "Landlord", "Zither"), await exported(t)
    await erase(t, t.ann)
    after = await exported(t)
    assert [word for word in words if word in before and word not in after] == list(words)


async def test_a_group_keeps_anothers_request(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.ben, "manifest", kind="group", intent="Topple him")
    await t.step(t.ann, t.card(), "Join", pledge=1)
    await t.step(t.gm, (await t.press(t.gm, t.card(), "GM")).response, "Hand the lead", name="Ada")
    await erase(t, t.ann)
    assert "Topple him" in text(t.card("Bo"))


async def test_a_group_goes_on_under_the_same_wards_and_its_new_leader_is_called(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await t.ok(t.ann, "manifest", kind="group", target="Duke")
    await t.step(t.ben, t.card(), "Join", pledge=1)
    t.dice.totals(10, 10, 10, 10)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    await erase(t, t.ann)
    assert "Wards: -9" in text(t.dm()) and t.ben.mention in t.public()[-1].content


async def test_undo_cannot_reopen_what_relied_on_the_erased(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ann, "Ada")
    await t.contact(t.ben, kind="contest")
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    for member, command in ((t.gm, "combat start"), (t.gm, "combat end"), (t.ann, "combat start")):
        await t.ok(member, command)
    await erase(t, t.ann)
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "no longer be undone" in text(offer) and "Confirm" not in labels(offer)
    assert not any("withdrawn" in option["label"] for option in menu(offer)["options"])


async def test_a_campaign_bound_to_a_category_hears_that_its_gm_left(t):
    west = t.guild.create_category("West")
    saloon = t.guild.create_text_channel("saloon", category=west)
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "campaign create", name="West")
    await t.ok(t.gm, "campaign bind", channel=west)
    await t.ok(t.gm, "gm time", hours=1, where=saloon)
    await erase(t, t.gm)
    assert "A GM has left West" in text(t.public(saloon)[-1])


async def test_the_log_is_emptied_once_a_backup_lets_go(t):
    def on_disk():
        return any(b"Quillon" in file.read_bytes() for file in t.folder.glob("*.db*"))

    await t.fluxon(t.ann, "Quillon")
    await t.bot.desk.store.jot(t.guild.id, lambda db: db.execute("PRAGMA busy_timeout = 0").fetchall())
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM things")
        await erase(t, t.ann)
        assert t.bot.desk.store.unscrubbed
    await t.env.advance_time(60)
    assert not on_disk()
