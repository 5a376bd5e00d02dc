"""A hint that goes stale, and feeling for other people's workings."""

import pytest

from tests.support.table import labels, text


@pytest.mark.parametrize("change", ["penalties", "ward"])
async def test_a_new_ruling_voids_a_hint_and_allows_another(t, ada, change):
    await t.contact(t.ann, target="Duke")
    await t.rule("No penalties")
    t.dice.totals(4)
    assert "exactly 0" in text(await t.step(t.ann, t.card(), "Sense"))
    await t.rule("Set penalties", reaction=0, imprint=0)
    await t.refused(t.do(t.ann, "flux sense"), "once per attempt")
    if change == "ward":
        await t.ok(t.gm, "gm wards", subject="Duke", rating=12)
    else:
        await t.rule("Set penalties", reaction=-12, imprint=0)
    status = text(await t.ok(t.ann, "flux status"))
    assert "exactly" not in status and "Sense again" in status and "ward" not in status.lower()
    t.dice.totals(10)
    assert "at least 10" in text(await t.step(t.ann, t.card(), "Sense"))
    await t.refused(t.do(t.ann, "flux sense"), "once per attempt")


async def test_sensing_others_is_blind_and_the_gm_answers(t, bo):
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.site(3)
    await t.contact(t.gm, intent="Seal the vault")
    await t.contact(t.ben, where=t.guild.create_text_channel("elsewhere"), intent="Fog")
    t.dice.totals(10)
    asked = await t.ok(t.ann, "flux sense", points=2)
    assert "The GM has the roll" in text(asked) and "🎲" not in text(asked) and await t.points(t.ann) == 28
    card = text(t.dm())
    assert "10 vs 31" in card and "🔒 Warden · Manifestation · Contact made: Seal the vault" in card
    assert "Fog" not in card and "You feel the Flux being worked here." in card and "Replace" in labels(t.dm())
    await t.rule("Send")
    assert "being worked" in text(t.dm(t.ann)) and "being worked" not in text(await t.ok(t.ben, "history"))


async def test_hidden_is_never_ignored(t, ada):
    await t.refused(t.do(t.ann, "flux sense", hidden=True), "Only an NPC")
    await t.fluxon(t.gm, "Warden", npc=True)
    card = (await t.contact(t.gm)).response
    await t.step(t.gm, card, "No penalties")
    await t.refused(t.do(t.gm, "flux sense", hidden=False), "began hidden")
    t.dice.totals(10)
    assert "a few at most" in text(await t.ok(t.gm, "flux sense", hidden=True))
