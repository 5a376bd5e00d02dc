"""Undo against a member who would put an action out of reach, and what undo and erasure leave standing."""

import json

import pytest

from bot.store.journal import journal
from bot.store.things import Things
from rules.characters.character import Character
from tests.support.journal import erase, narrated, on_disk, undo_offer, whole_history
from tests.support.table import menu, text


@pytest.fixture
async def brawl(t):
    await t.ok(t.gm, "combat start")
    for member, name, initiative in ((t.ann, "Fern", 9), (t.ben, "Bo", 1)):
        await t.ok(member, "character create", name=name)
        await t.ok(member, "combat join", initiative=initiative)
    await t.ok(t.gm, "combat next")
    await t.ok(t.admin, "campaign gm", user=t.ann)
    await t.ok(t.ann, "combat damage", target="Bo", amount=7)


async def test_damage_can_be_undone_after_its_dealer_is_erased(t, brawl):
    await erase(t, t.ann)
    await t.step(t.gm, await undo_offer(t, "Bo · Damage"), "Confirm")
    (bo,) = await t.things(Character)
    assert bo.hp == 10 and bo.encounter and not on_disk(t, "Fern")


async def test_an_attack_can_be_undone_after_the_attacker_is_erased(t, brawl):
    await t.ok(t.ann, "character arcanist")
    await t.ok(t.ann, "character attack", name="Knife", damage="1d4", stat="force")
    t.dice.exactly(19, 2)
    await t.ok(t.ann, "attack", target="Bo")
    assert (await t.sheet(t.ben))["hp"] == 1
    await erase(t, t.ann)
    offer = (await t.ok(t.gm, "gm undo", character="Bo")).response
    assert "HP 1 → 3" in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert (await t.sheet(t.ben))["hp"] == 3


async def test_undo_reaches_past_a_flood_by_page_and_by_character(t, brawl):
    for level in range(1, 31):
        await t.ok(t.ann, "character skill", name="Noise", level=level)
    assert "HP 3 → 10" in text(await undo_offer(t, "Bo · Damage"))
    offer = (await t.ok(t.gm, "gm undo", character="bo")).response
    assert not any("Noise" in option["label"] for option in menu(offer)["options"])
    await t.step(t.gm, offer, "Confirm")
    assert (await t.sheet(t.ben))["hp"] == 10


async def test_an_action_out_of_reach_keeps_its_words_but_not_its_changes(t, monkeypatch):
    monkeypatch.setattr(journal, "REACH", 3)
    monkeypatch.setattr(journal, "TIDIED_EVERY", 1)
    await t.ok(t.ann, "character create", name="Ada")
    offer = (await t.ok(t.gm, "gm undo")).response
    for level in range(1, 4):
        await t.ok(t.gm, "gm time", hours=level)
    await t.refused(t.press(t.gm, offer, "Confirm"), "too old")
    assert len(await t.read(lambda db: journal.undoable(Things(db, 1)))) == 3
    assert "Created" in await whole_history(t, t.ann)


async def test_undo_says_what_is_restored_and_calls_those_affected(t, brawl):
    await t.step(t.gm, await undo_offer(t, "Bo · Damage"), "Confirm")
    notice = next(one for one in reversed(t.public()) if "took back" in text(one))
    assert "Restored: HP 10" in text(notice) and t.ben.mention in notice.content and "Is hit" not in text(notice)
    assert t.ann.mention not in notice.content
    await t.ok(t.gm, "gm time", days=2)
    await t.step(t.gm, await undo_offer(t, "Time passes"), "Confirm")
    assert "back at Day 1, 00:00" in text(t.public()[-1]) and "Day 3" not in text(t.public()[-1])


async def test_undoing_a_private_change_tells_its_owner_what_and_the_table_only_that(t):
    await t.ok(t.ann, "character create", name="Ada")
    await t.ok(t.ann, "character skill", name="Poisons", level=14)
    await t.step(t.gm, await undo_offer(t, "Poisons"), "Confirm")
    assert t.ann.mention in t.public()[-1].content and "Poisons" not in text(t.public()[-1])
    assert "↩️ Ada" in await whole_history(t, t.ann) and "↩️ Ada" not in await whole_history(t, t.ben)


async def test_erasure_leaves_other_peoples_prose_and_their_undo(t):
    await t.fluxon(t.ann, "Fern")
    await t.fluxon(t.ben, "Bo")
    await narrated(t, t.ben, "Bo", "Burn Fern's letters", "Fern-shaped burns cover the wall.")
    await t.ok(t.gm, "gm quirk", character="Bo", quirk="Dreams of Fern")
    await erase(t, t.ann)
    told = await whole_history(t, t.ben)
    assert all(words in told for words in ("Fern-shaped burns", "Burn Fern's letters")) and "Someone" not in told
    assert (await t.sheet(t.ben))["quirks"] == ["Dreams of Fern"]
    for label in ("Dreams of Fern", "Fern-shaped"):
        await t.step(t.gm, await undo_offer(t, label), "Confirm")
    assert (await t.sheet(t.ben))["quirks"] == []


async def test_the_privacy_export_has_each_actions_name_channel_and_time(t):
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="3d")
    (campaign,) = json.loads(await t.download(await t.ok(t.ann, "privacy export")))["campaigns"]
    (action,) = campaign["history"]
    assert (action["display_name"], action["channel"], action["command"]) == ("ann", str(t.channel.id), "roll")
    assert action["time"].startswith(f"{t.public()[-1].created_at:%Y-%m-%dT%H:%M}")
    assert action["notes"][0]["result"] == 10
