"""Guide me."""

import pytest

from tests.support.table import boxes, labels, replies, text

PLAIN = {"complexity": "simple", "scale": "room", "nature": "possible", "distance": "sight", "knowledge": "well"}


async def guided(t, message, label="Guide me", **choices):
    form = await t.gm.user.click(message, label=label)
    assert list(boxes(form)) == list(PLAIN)
    return replies(await t.gm.user.submit_modal(form, {name: [one] for name, one in (PLAIN | choices).items()}))[-1]


async def filled(t, message):
    return [box["value"] for box in boxes(await t.gm.user.click(message, label="Set penalties")).values()]


@pytest.mark.parametrize(
    ("choices", "reaction", "imprint"),
    [({"complexity": "intricate", "nature": "unnatural"}, -9, -15), ({"scale": "village"}, -5, -50)],
)
async def test_the_two_examples_through_the_form(t, ada, choices, reaction, imprint):
    await t.contact(t.ann, intent="Something")
    ruling = t.dm()
    card = await guided(t, ruling, **choices)
    assert f"Reaction {reaction} · Imprint {imprint}" in text(card) and "Waiting for the GM" in text(t.card())
    assert await filled(t, ruling) == [str(reaction), str(imprint)]
    assert f"guide suggests\nReaction {reaction} · Imprint {imprint}" in text(t.dm()) and "Use these" in labels(t.dm())
    await t.gm.user.click(card, label="Use these")
    assert f"Your penalties\nReaction {reaction} · Imprint {imprint}" in text(t.dm())
    assert "Ask the Matrix" in labels(t.card())


async def test_it_explains_its_sum_its_cost_and_what_was_ruled_before(t, ada):
    for intent, imprint in (("Break the old dam", -70), ("A candle", -1)):
        await t.contact(t.ann, intent=intent)
        await t.rule("Set penalties", reaction=-4, imprint=imprint)
        await t.rule("Impossible")
    await t.contact(t.ann, intent="Break the dam")
    assert await filled(t, t.dm()) == ["-2", "0"]
    card = await guided(t, t.dm(), scale="village", nature="likely", distance="far")
    for line in (
        "Reaction -7 · Imprint -45",
        "Scale, village: -5 / -50\nNature, likely (imprint ×0.5): 0 / +25\nDistance, far: 0 / -20",
        "Time since the last attempt: -2 / 0",
        "Ada has 30 Flux Points\nReaction (0%): 9 for 50% · 13 for 90%\nImprint (0%): 30 for 50% · 34 (4 short)",
    ):
        assert line in text(card)
    assert "Complexity" not in text(card) and len(text(card).splitlines()) <= 11
    compared = text(await t.gm.user.click(card, label="Compare"))
    assert "rulings\nBreak the old dam: -4 / -70\nA candle: -4 / -1" in compared
    assert "Pulverising a dam: -5 / -50" in compared
    assert "-10,000 · Imprint -10,000" in text(await guided(t, card, "Choose again", nature="ridiculous"))


async def test_a_group_is_priced_against_its_pool(t, pair):
    assert "The pool has 30 Flux Points" in text(await guided(t, t.dm()))
