"""A GM's words are neither lost nor posted with a hidden name, and nothing ends unnamed."""

import pytest

from rules.attempts.attempt import Attempt
from rules.attempts.steps import Step
from tests.support.table import boxes, labels, menu, replies, text


async def hidden_narration(t):
    await t.fluxon(t.gm, "The Duke of Ash", npc=True)
    await t.ok(t.gm, "character create", name="Spy", npc=True)
    card = (await t.contact(t.gm, intent="Fog", character="The Duke of Ash")).response
    t.dice.totals(14, 10)
    for label in ("No penalties", "Ask the Matrix", "Imprint"):
        await t.step(t.gm, card, label)
    await t.step(t.gm, card, "Narrate", text="Fog.")
    return card


@pytest.mark.parametrize(
    "words", ["The Duke of Ash calls a fog.", "the DUKE’s fog rolls in", "A spy runs.", "霧はDukeから"]
)
async def test_tell_the_table_asks_before_it_posts_a_name(t, words):
    card = await hidden_narration(t)
    async with t.unchanged():
        first = (await t.step(t.gm, card, "Tell the table", text=words)).response
        assert first.ephemeral and words in text(first) and labels(first) == ["Confirm", "Cancel"]
        await t.step(t.gm, first, "Cancel")
        second = (await t.step(t.gm, card, "Tell the table", text=words)).response
    await t.restart()
    await t.step(t.gm, second, "Confirm")
    assert words in text(t.public()[-1])


async def test_words_with_no_name_are_posted_at_once(t):
    await t.step(t.gm, await hidden_narration(t), "Tell the table", text="A flash of the ashen sky.")
    assert "ashen" in text(t.public()[-1])


async def test_posting_a_hidden_npcs_roll_or_failure_asks_too(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    t.dice.totals(9)
    await t.ok(t.gm, "roll", what="Will # the Warden resists", visibility="gm")
    posted = len(t.public())
    asked = replies(await t.rule("Post"))[0]
    assert "It names Warden" in text(asked) and len(t.public()) == posted
    await t.gm.user.click(asked, label="Confirm")
    assert "Warden resists" in text(t.public()[-1])
    t.dice.totals(10, 18, 10)
    for command in ("flux find", "flux grip"):
        await t.ok(t.gm, command)
    asked = replies(await t.rule("Replace", text="The Warden screams."))[0]
    assert len(t.public()) == posted + 1
    await t.gm.user.click(asked, label="Confirm")
    assert "The Warden screams." in text(t.public()[-1])


@pytest.mark.parametrize("total", [9, 18])
async def test_a_narration_that_a_contest_held_up_is_kept(t, bo, total):
    await t.accepted(t.ann, "Ada", 15)
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    form = await t.gm.user.click(t.dm(), label="Narrate")
    await t.contact(t.ben, kind="contest")
    assert "A contest comes first" in text(await t.gm.user.submit_modal(form, {"text": "Rain."}))
    await t.step(t.gm, (await t.step(t.gm, t.card("Bo"), "GM")).response, "No penalties")
    t.dice.totals(total)
    await t.step(t.ben, t.card("Bo"), "Ask the Matrix")
    assert not any("Rain." in text(one) for one in (*t.public(), await t.ok(t.ann, "history")))
    card = (await t.step(t.gm, t.card("Ada"), "GM")).response
    assert "Your narration, not posted\nRain." in text(card)
    if total == 9:
        assert boxes(await t.gm.click(card, label="Narrate and sustain"))["text"]["value"] == "Rain."
        await t.step(t.gm, card, "Narrate", text="Rain.")
        assert "Rain." in text(t.card("Ada")) and "Your narration" not in text(card)


async def test_status_names_what_it_ends(t, sustained):
    assert "You sustain\nA wall of water" in text(await t.ok(t.ann, "flux status"))
    await t.accepted(t.ann, "Ada", intent="A bridge")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    await t.rule("Narrate and sustain", text="It spans.")
    async with t.unchanged():
        asked = (await t.step(t.ann, (await t.ok(t.ann, "flux status")).response, "End manifestation")).response
    options = {one["label"]: one["value"] for one in menu(asked)["options"]}
    assert list(options) == ["A bridge", "A wall of water"]
    await t.ann.select(asked, [options["A bridge"]], custom_id=menu(asked)["custom_id"])
    assert [one.step for one in await t.things(Attempt)] == [Step.SUSTAINED, Step.OVER]
    await t.step(t.ann, (await t.ok(t.ann, "flux status")).response, "End manifestation")
    assert [one.step for one in await t.things(Attempt)] == [Step.OVER, Step.OVER]


async def test_a_second_note_is_added_to_the_first(t, ada):
    for words in ("Cursed", "The heir"):
        card = await t.ok(t.gm, "gm note", character="Ada", text=words)
    assert "Cursed\nThe heir" in text(card) and "Cursed · The heir" in text(await t.ok(t.gm, "gm party"))
    await t.ok(t.gm, "gm note", character="Ada", text="x" * 1000)
    await t.refused(t.do(t.gm, "gm note", character="Ada", text="y" * 1000), "2,000 characters")
    assert len(boxes(await t.gm.click(card.response, label="Edit"))["text"]["value"]) == 1016
