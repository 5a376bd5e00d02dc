"""An erasure takes all that is one person's, and nothing that is anyone else's."""

import json
import sqlite3
from contextlib import closing

import pytest

from rules.attempts.wards import Ward
from tests.support.table import labels, menu, text


async def erase(t, member):
    await t.step(member, (await t.ok(member, "privacy erase")).response, "Confirm")


def on_disk(t, word):
    return any(word.encode() in file.read_bytes() for file in t.folder.glob("*.db*"))


async def copy_to(t, where):
    file = "campaign.json", (await exported(t)).encode()
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=file, where=where)).response, "Confirm")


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
    t.dice.exactly(10, 3)
    await t.ok(t.ben, "cast", spell="Ember Dart", target="Arya Stark")
    await erase(t, t.ann)
    await erase(t, nicknamed)
    assert [ward.plan.subjects for ward in await t.things(Ward)] == [("Arya Stark", "Someone"), ("Duke",)]
    history = text(await t.ok(t.gm, "history"))
    assert all(words in history for words in ("Ward 3 on Duke", "Prepared: Ember Dart", "A GM has left"))
    offered = [option["label"] for option in menu((await t.ok(t.gm, "gm undo")).response)["options"]]
    assert "Ember Dart" in offered[0] and "Duke" in offered[1]


async def test_it_reaches_undo_notices_and_a_group_that_was_left_but_not_others_quirks_and_labels(t):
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
    assert [word for word in words if word in before and word not in after] == list(words[1:])
    assert "Obsessed with Quillon" in after and '"name":"Quillon"' not in after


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
    await t.fluxon(t.ann, "Quillon")
    await t.bot.services.store.write_unsynced(t.guild.id, lambda db: db.execute("PRAGMA busy_timeout = 0").fetchall())
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as backup:
        backup.executescript("BEGIN; SELECT count(*) FROM things")
        await erase(t, t.ann)
        assert t.bot.services.store.unscrubbed
    await t.env.advance_time(60)
    assert not on_disk(t, "Quillon")


async def test_erasure_keeps_the_ward_on_anothers_open_attempt(t):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await t.fluxon(t.ben, "Bo")
    await t.contact(t.ben, intent="Topple the Duke", target="Duke")
    await t.ok(t.ann, "character create", name="Duke")
    await t.rule("No penalties")
    assert "Wards: -9" in text(t.dm())
    await erase(t, t.ann)
    shown = text(await t.ok(t.gm, "gm inbox"))
    assert "Wards: -9" in shown and "Topple the Duke" in shown


async def test_two_erased_names_do_not_come_to_share_a_ward(t):
    await t.ok(t.ann, "character create", name="Quillon")
    await t.ok(t.cat, "character create", name="Zorblat")
    await t.ok(t.gm, "gm wards", subject="Quillon", rating=9)
    await erase(t, t.ann)
    await t.fluxon(t.ben, "Bo")
    await t.contact(t.ben, target="Zorblat")
    assert "Wards: -9" not in text(t.dm())
    await erase(t, t.cat)
    assert "Wards: -9" not in text(await t.ok(t.gm, "gm inbox"))


async def test_the_words_of_a_ward_that_a_gm_marked_are_erased(t):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.warded(t.ann, "Ada", object="Marzipan locket")
    await t.contact(t.ben)
    await t.gm.user.select(t.dm(), [menu(t.dm())["options"][0]["value"]])
    assert on_disk(t, "Marzipan")
    await erase(t, t.ann)
    assert not on_disk(t, "Marzipan")


async def test_the_words_of_a_deleted_characters_ended_ward_are_erased(t):
    await t.fluxon(t.ann, "Ada")
    await t.warded(t.ann, "Ada", object="Marzipan locket")
    await t.step(t.ann, (await t.ok(t.ann, "character delete")).response, "Confirm")
    await t.ok(t.gm, "gm wards", subject="Marzipan locket", end=True)
    assert on_disk(t, "Marzipan")
    await erase(t, t.ann)
    assert not on_disk(t, "Marzipan")


async def test_an_undo_notice_is_erased_though_there_is_a_namesake(t):
    await t.arcanist(t.ann, "Quillon", "Ember Dart")
    t.dice.exactly(10, 3)
    await t.ok(t.ann, "cast", spell="Ember Dart", target="my landlord Marzipan")
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    await t.ok(t.gm, "character create", name="Quillon", npc=True)
    await erase(t, t.ann)
    assert "Marzipan" not in text(await t.ok(t.ben, "history"))


async def test_the_turn_does_not_pass_to_another_erased_character(t):
    await t.ok(t.gm, "combat start")
    await t.arcanist(t.ann, "Zorblat", "Rime Lance")
    await t.ok(t.ann, "cast", spell="Rime Lance", target="Marzipan")
    await t.ok(t.ann, "combat join", initiative=5)
    await t.ok(t.ann, "character create", name="Quillon")
    await t.ok(t.ann, "combat join", initiative=9)
    await t.ok(t.ben, "character create", name="Bo")
    await t.ok(t.ben, "combat join", initiative=1)
    await t.ok(t.gm, "combat next")
    seen = {one.id for one in t.public()}
    await erase(t, t.ann)
    new = "\n".join(text(one) for one in t.public() if one.id not in seen)
    assert ("Zorblat" in new, "Marzipan" in new, on_disk(t, "Marzipan")) == (False, False, False), new


async def test_the_next_players_turn_does_not_write_the_name_back(t):
    await t.arcanist(t.ben, "Bo", "Rime Lance")
    await t.ok(t.ann, "character create", name="Quillon")
    await t.ok(t.gm, "combat start")
    for member, initiative in ((t.ben, 9), (t.ann, 1)):
        await t.ok(member, "combat join", initiative=initiative)
    await t.ok(t.ben, "cast", spell="Rime Lance", target="Quillon")
    await t.ok(t.ben, "combat next")
    await erase(t, t.ann)
    assert ("Quillon" in text(t.public()[-1]), on_disk(t, "Quillon")) == (False, False), text(t.public()[-1])


async def test_a_gm_leaving_does_not_name_a_private_campaign_elsewhere(t):
    back = t.guild.create_text_channel("backroom")
    await t.ok(t.gm, "campaign create", name="Bo is the traitor", where=back)
    await t.ok(t.gm, "character create", name="Handler", npc=True, where=back)
    await erase(t, t.gm)
    assert not [text(one) for one in t.public() if "traitor" in text(one)]
    assert "A GM has left" in text(t.public(back)[-1])


async def test_an_imported_campaign_hears_that_its_gm_left(t):
    await t.fluxon(t.ann, "Ada")
    copy = t.guild.create_text_channel("copy")
    await copy_to(t, copy)
    await erase(t, t.gm)
    assert [sum("A GM has left" in text(one) for one in t.public(where)) for where in (t.channel, copy)] == [1, 1]


async def test_an_imported_ward_is_older_than_a_name_taken_since(t):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await copy_to(t, copy := t.guild.create_text_channel("copy"))
    await t.ok(t.ann, "character create", name="Duke", where=copy)
    await erase(t, t.ann)
    assert "Ward 9 on Duke" in text(await t.ok(t.gm, "gm wards", where=copy))


async def test_an_imported_characters_name_goes_from_an_imported_ward(t):
    await t.ok(t.ann, "character create", name="Quillon")
    await t.ok(t.gm, "gm wards", subject="Quillon", rating=9)
    await copy_to(t, copy := t.guild.create_text_channel("copy"))
    await t.ok(t.gm, "gm time", hours=1, where=copy)
    await erase(t, t.ann)
    assert not on_disk(t, "Quillon")


@pytest.mark.parametrize(("name", "typed"), [("Éowyn", "Eowyn"), ("Eowyn", "éowyn"), ("D'Arcy", "d’arcy")])
async def test_a_name_typed_another_way_is_erased_too(t, name, typed):
    await t.ok(t.ann, "character create", name=name)
    await t.ok(t.gm, "gm wards", subject=typed, rating=3)
    await t.ok(t.gm, "gm wards", subject=name, end=True)
    assert on_disk(t, typed)
    await erase(t, t.ann)
    assert not on_disk(t, typed) and "nothing to take back" in text(await t.ok(t.gm, "gm undo"))
