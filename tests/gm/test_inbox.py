"""/gm party, /gm note and the inbox's waits."""

import json
import re

from bot.store.records import GmNote
from tests.support.sheet import ada, give
from tests.support.table import boxes, labels, open_table, parts, replies, text


async def test_the_party_at_a_glance(t):
    assert "No player has a character" in text(await t.ok(t.gm, "gm party"))
    await t.fluxon(t.ann, "Ada", 14, 12, points=7)
    await t.arcanist(t.ben, "Bo", intelligence=16)
    await t.ok(t.gm, "character create", name="Warden", npc=True)
    await t.ok(t.gm, "gm note", character="Bo", text="Is the *heir*")
    shown = await t.ok(t.gm, "gm party")
    assert shown.ephemeral and "Warden" not in text(shown)
    for words in ("Ada · ann", "Flux Points 7/7", "Awareness 14", "Bo · ben", "Intelligence 16", "Is the \\*heir\\*"):
        assert words in text(shown)
    for number in range(9):
        await t.ok(t.cat, "character create", name=f"Extra {number}")
    first = (await t.ok(t.gm, "gm party")).response
    assert text(await t.step(t.gm, first, "Next page")).count("Extra") == 1
    await t.refused(t.do(t.ann, "gm party"), "Only a GM")
    await t.refused(t.do(t.ann, "gm party", roll="Per"), "Only a GM")
    await t.refused(t.do(t.gm, "gm party", modifier=2), "Give roll")


async def test_a_roll_for_the_party_is_blind(t):
    await ada(t)
    await t.ok(t.ben, "character create", name="Bo")
    await t.ok(t.cat, "character create", name="Cy")
    await give(t, "Cy", skills={"Stealth": 4})
    posted, history = len(t.public()), text(await t.ok(t.ann, "history"))
    t.dice.totals(11, 3)
    rolled = await t.ok(t.gm, "gm party", roll="Stealth", modifier=-2)
    assert rolled.ephemeral and "11 vs 11 (Stealth 13 · Modifier -2)*\nBo: Not rolled: the sheet has no" in text(rolled)
    assert "❌ Cy: Failure by 1\n*3d 🎲 1 1 1 → 3 vs 2" in text(rolled) and "11 vs 11" in text(
        await t.ok(t.gm, "history")
    )
    assert len(t.public()) == posted and text(await t.ok(t.ann, "history")) == history and not t.dms()
    await t.refused(t.do(t.gm, "gm party", roll="Juggling"), "not dice")
    await t.refused(t.do(t.gm, "gm party", roll="400d"), "Roll fewer")


async def test_a_note_is_read_edited_undone_and_removed(t):
    await t.fluxon(t.ann, "Ada")
    assert labels((await t.ok(t.gm, "gm note", character="Ada")).response) == ["Write"]
    await t.ok(t.gm, "gm note", character="Ada", text="Cursed")
    card = (await t.ok(t.gm, "gm note", character="ada")).response
    assert "Cursed" in text(card) and boxes(await t.gm.click(card, label="Edit"))["text"]["value"] == "Cursed"
    assert "Blessed" in text(await t.step(t.gm, card, "Edit", text="Blessed"))
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert "Cursed" in text(await t.ok(t.gm, "character show", character="Ada"))
    await t.contact(t.ann, intent="Rain")
    assert "Cursed" in text(t.dm())
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="Will", visibility="gm")
    assert "Blind roll" in text(t.dm()) and "Cursed" in text(t.dm())
    await t.refused(t.do(t.ann, "gm note", character="Ada"), "Only a GM")
    await t.refused(t.press(t.gm, card, "Remove"), "changed meanwhile")
    card = (await t.ok(t.gm, "gm note", character="Ada")).response
    assert "There is none" in text(await t.step(t.gm, card, "Remove")) and not await t.things(GmNote)


async def test_an_open_note_form_keeps_what_another_gm_adds(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.admin, "campaign gm", user=t.cat)
    card = (await t.ok(t.gm, "gm note", character="Ada", text="Cursed")).response
    form = await t.gm.click(card, label="Edit")
    await t.ok(t.cat, "gm note", character="Ada", text="Owes the Duke")
    await t.gm.submit_modal(form, {"text": "Blessed"})
    assert [one.text for one in await t.things(GmNote)] == ["Blessed\nOwes the Duke"]

    await t.ok(t.cat, "gm note", character="Ada", text="Left-handed")
    await t.step(t.gm, card, "Remove")
    assert [one.text for one in await t.things(GmNote)] == ["Left-handed"]

    form = await t.gm.click(card, label="Edit")
    await t.step(t.cat, (await t.ok(t.cat, "gm note", character="Ada")).response, "Edit", text="Right-handed")
    await t.refused(t.gm.submit_modal(form, {"text": "Tall"}), "changed meanwhile")


async def test_a_note_goes_with_its_character(t):
    await ada(t)
    await t.ok(t.ben, "character create", name="Bo")
    for name in ("Ada", "Bo"):
        await t.ok(t.gm, "gm note", character=name, text="Cursed")
    await t.step(t.ann, (await t.ok(t.ann, "privacy erase")).response, "Confirm")
    await t.step(t.ben, (await t.ok(t.ben, "character delete", character="Bo")).response, "Confirm")
    assert not await t.things(GmNote)


async def test_a_note_changes_nothing_that_a_player_can_get_at(tmp_path):
    games = []
    for secret in ("A traitor", None):
        async with open_table(tmp_path / str(secret)) as t:
            await t.fluxon(t.ann, "Ada")
            if secret:
                await t.ok(t.gm, "gm note", character="Ada", text="Dropped")
                await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
                await t.ok(t.gm, "gm note", character="Ada", text=secret)
            await t.contact(t.ann, intent="Rain")
            looks = (
                "character show",
                "character export",
                "privacy export",
                "flux status",
                "history",
                "recap",
                "gm party",
            )
            results = [await t.do(t.ann, command) for command in looks]
            results += [await t.do(t.ann, "gm note", character="Ada"), await t.press(t.ann, t.card(), "GM")]
            seen = [
                [text(message), parts(message), [(await one.read()).decode() for one in message.attachments]]
                for message in (
                    *(one.message for result in results for one in replies(result)),
                    *t.public(),
                    *t.dms(t.ann),
                )
            ]
            games.append(re.sub(r"\d{10,}", "id", json.dumps(seen, indent=1)))
    assert games[0] == games[1] and "Rain" in games[0]


async def test_the_inbox_says_who_holds_things_up_and_since_when(t):
    assert "Nothing awaits you" in text(await t.ok(t.gm, "gm inbox"))
    await t.fluxon(t.ann, "Ada")
    await t.arcanist(t.ben, "Bo")
    await t.contact(t.ann, intent="Rain")
    assert "Waiting on" not in text(await t.ok(t.gm, "gm inbox"))
    await t.rule("No penalties")
    await t.env.advance_time(3600)
    await t.ok(t.gm, "combat start")
    await t.ok(t.ben, "combat join", initiative=12)
    await t.step(t.gm, t.tracker(), "Next")
    summary = text(await t.ok(t.gm, "gm inbox"))
    waits = re.findall(r"(\w+ \(\w+\)): \[([a-z ]+)\]\(https://discord\S+\), asked <t:(\d+):R>", summary)
    assert [wait[:2] for wait in waits] == [("Ada (ann)", "next step"), ("Bo (ben)", "turn")]
    assert int(waits[1][2]) - int(waits[0][2]) >= 3600
