"""Confirm does what its card showed, or shows the card again."""

from bot.store import campaigns
from rules.spells.spell import Spell
from tests.support.journal import undo_offer
from tests.support.table import labels, text

CSV = "c.csv", b"name,school,type,cost\nKiln,Fire,Weapon,4\nSpark,Fire,Weapon,1\n"


async def costs(t):
    return {one.name: one.cost for one in await t.things(Spell) if one.name in ("Kiln", "Spark")}


async def previewed(t):
    await t.ok(t.gm, "gm spell", name="Kiln", school="Fire", type="Weapon", cost=4)
    return (await t.ok(t.gm, "gm codex", file=CSV)).response


async def test_a_codex_does_not_revert_an_edit_made_after_its_preview(t):
    offer = await previewed(t)
    await t.ok(t.gm, "gm spell", name="Kiln", cost=9)
    async with t.unchanged():
        again = await t.press(t.gm, offer, "Confirm")
    assert "nothing was imported" in text(again) and "cost 9 → 4" in text(again)
    await t.step(t.gm, again.response, "Confirm")
    assert await costs(t) == {"Kiln": 4, "Spark": 1}


async def test_nor_bring_back_a_spell_removed_since(t):
    offer = await previewed(t)
    await t.ok(t.gm, "gm spell", name="Kiln", remove=True)
    again = await t.press(t.gm, offer, "Confirm")
    assert "Adds 2" in text(again) and await costs(t) == {}
    await t.step(t.gm, again.response, "Cancel")


async def test_an_edit_that_the_file_leaves_alone_does_not_hold_it_up(t):
    offer = await previewed(t)
    await t.ok(t.gm, "gm spell", name="Kiln", cooldown=3)
    await t.restart()
    await t.step(t.gm, offer, "Confirm")
    assert await costs(t) == {"Kiln": 4, "Spark": 1}


async def test_reveal_does_not_publish_rolls_made_after_its_preview(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "gm wards", subject="Duke", rating=2)
    await t.accepted(t.ann, "Ada", 18, target="Duke")
    await t.step(t.ann, t.card(), "Withdraw")
    offer = (await t.ok(t.gm, "gm reveal")).response
    await t.step(t.gm, await undo_offer(t, ""), "Confirm")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    await t.rule("Narrate", text="It falls.")
    async with t.unchanged():
        again = await t.press(t.gm, offer, "Confirm")
    assert "nothing was revealed" in text(again) and "Confirm" in labels(again.response)
    assert "Revealed" in text(await t.step(t.gm, again.response, "Confirm"))


async def test_a_second_confirm_does_not_delete_the_campaign_that_took_its_place(t):
    first, second = [(await t.ok(member, "campaign delete")).response for member in (t.gm, t.admin)]
    await t.step(t.gm, first, "Confirm")
    await t.fluxon(t.ann, "Ada")
    await t.refused(t.press(t.admin, second, "Confirm"), "already been confirmed")
    assert len(await t.read(campaigns.everything)) == 1
