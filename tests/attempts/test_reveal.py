"""Reveal asks before it gives a secret away, and publishes once."""

import pytest

from tests.support.table import labels, text


async def finished(t, **options):
    await t.accepted(t.ann, "Ada", 18, **options)
    await t.step(t.ann, t.card(), "Withdraw")


async def test_it_publishes_once(t, ada):
    await finished(t)
    card = (await t.step(t.gm, t.card(), "GM")).response
    await t.rule("Reveal")
    assert "→ 18" in text(t.public()[-1]) and "Reveal" not in labels(t.dm())
    await t.refused(t.press(t.gm, card, "Reveal"), "already been revealed")
    await t.refused(t.do(t.gm, "gm reveal"), "already been revealed")


async def test_plain_reveal_passes_over_a_ward(t, ada):
    await finished(t)
    await t.warded(t.ann, "Ada")
    assert "→ 18" in text(revealed := await t.ok(t.gm, "gm reveal")) and "Ward" not in text(revealed)


@pytest.mark.parametrize(("secret", "words"), [("npc", "Warden"), ("raised", "Cost -3"), ("warded", "Ward -2")])
async def test_it_shows_a_secret_to_the_gm_and_asks_first(t, ada, secret, words):
    if secret == "npc":
        await t.fluxon(t.gm, "Warden", npc=True)
        t.dice.totals(10, 10, 9)
        card = (await t.ok(t.gm, "manifest")).response
        for label in ("No penalties", "Ask the Matrix", "Withdraw"):
            await t.step(t.gm, card, label)
    elif secret == "raised":
        await t.warded(t.ann, "Ada")
    else:
        await t.ok(t.gm, "gm wards", subject="Duke", rating=2)
        await finished(t, target="Duke")
    (choice,) = await t.gm.autocomplete(t.channel, "gm reveal", "attempt", "")
    async with t.unchanged():
        first, second = [(await t.ok(t.gm, "gm reveal", attempt=choice[part])).response for part in ("name", "value")]
    assert first.ephemeral and words in text(first) and labels(first) == ["Confirm", "Cancel"]
    await t.step(t.gm, first, "Confirm")
    assert words in text(t.public()[-1])
    await t.refused(t.press(t.gm, second, "Confirm"), "already been revealed")


async def test_every_label_picks_its_own_attempt_however_long_or_alike(t, bo):
    for total in (15, 16):
        await t.accepted(t.ann, "Ada", total, intent="🌊" * 200)
        t.dice.totals(10)
        await t.step(t.ann, t.card(), "Imprint")
        await t.rule("Narrate and sustain", text="It stands.")
    offered = await t.ben.autocomplete(t.channel, "manifest", "against", "")
    await t.contact(t.ben, against=offered[1]["name"])
    assert "Total to beat in a contest\n16" in text(t.dm())
    offered = await t.gm.autocomplete(t.channel, "gm reveal", "attempt", "")
    await t.ok(t.gm, "gm reveal", attempt=offered[1]["name"])
    assert "→ 15" in text(t.public()[-1])
