"""A GM lets the table know of a hidden manifestation, so that it can be contested."""

import json

import pytest

from tests.support.arena import undo
from tests.support.journal import whole_history
from tests.support.table import labels, menu, parts, text


def rumours(t, where=None):
    return [one for one in t.public(where) if text(one).startswith("The Flux is at work")]


def desk(t):
    """The GM's newest card for the hidden attempt."""
    return [one for one in t.dms() if "Warden" in (one.embeds[0].title or "")][-1]


@pytest.fixture
async def warden(t, ada):
    """The GM's card for a hidden NPC who is in contact."""
    await t.fluxon(t.gm, "Warden", npc=True)
    card = (await t.contact(t.gm, intent="Break the dam")).response
    await t.step(t.gm, card, "No penalties")
    return card


async def accept(t, card, reaction=14):
    t.dice.totals(reaction)
    await t.step(t.gm, card, "Ask the Matrix")


async def all_that_is_learnt(t, member):
    found = [await whole_history(t, member), text(await t.ok(member, "recap", since="all"))]
    found += [text(await t.ok(member, "flux status")), *map(text, t.public())]
    found.append(json.dumps(await member.autocomplete(t.channel, "manifest", "against", "")))
    return "\n".join(found)


async def test_the_dam_from_the_hidden_start_to_the_takeover(t, bo):
    for name in ("Acolyte", "Warden"):
        await t.fluxon(t.gm, name, npc=True)
    card = (await t.ok(t.gm, "manifest", kind="group", intent="Break the dam", character="Warden")).response
    await t.step(t.gm, card, "Add NPCs", names="Acolyte")
    t.dice.totals(10, 10, 10, 10)
    await t.step(t.gm, card, "Begin")
    await t.step(t.gm, card, "Set penalties", reaction="-4", imprint="-50")
    t.dice.totals(14)
    await t.step(t.gm, card, "Ask the Matrix", points=10)
    await t.step(t.gm, card, "Imprint", points=40)

    t.dice.totals(4)
    await t.ok(t.ann, "flux sense")
    sense = t.dm()
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "no manifestation to contest")
    await t.step(t.gm, sense, "Make it known")
    assert labels(t.dm()) == ["Send", "Replace", "Put away"]
    await t.step(t.gm, sense, "Send")
    assert "feel it clearly" in text(t.dm(t.ann)) and labels(rumours(t)[-1]) == ["Contest"]

    await t.restart()
    (offered,) = await t.ann.autocomplete(t.channel, "manifest", "against", "")
    await t.ok(t.ann, "manifest", kind="group", against=offered["value"], intent="Hold the wall")
    await t.step(t.ben, t.card(), "Join", pledge=20)
    t.dice.totals(10, 10, 10, 10)
    await t.step(t.ann, t.card(), "Begin")
    await t.refused(t.press(t.gm, card, "Finish imprint"), "Ada is contesting")
    await t.rule("No penalties")
    # The holders rolled 14 + 10 - 4, and a tie takes it.
    t.dice.totals(12)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=8)
    assert "Held by Ada" in text(t.card()) and {"Imprint", "Dismiss"} <= set(labels(t.card()))
    assert "taken over" in text(rumours(t)[-1]) and not labels(rumours(t)[-1])

    await t.step(t.ann, t.card(), "Dismiss")
    t.dice.totals(9)
    await t.rule("Finish imprint")
    await t.rule("Narrate", text="The wall holds.")
    assert "is over" in text(rumours(t)[-1])
    learnt = await all_that_is_learnt(t, t.ben)
    assert "Someone unseen is working the Flux" in learnt and "The wall holds." in learnt
    assert not any(secret in learnt for secret in ("Warden", "Acolyte", "Break the dam"))


async def test_contest_is_offered_from_the_accepted_reaction_on(t, warden):
    await t.step(t.gm, warden, "Make it known")
    (early,) = rumours(t)
    assert "once the Matrix accepts" in text(early) and not labels(early)
    assert "Make it known" not in labels(warden) and "The table knows of it" in text(warden)
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "no manifestation to contest")
    await accept(t, warden, 8)
    assert len(rumours(t)) == 1 and not rumours(t)[0].edited_at
    await accept(t, warden, 15)
    assert t.public()[-1].id == rumours(t)[1].id and labels(rumours(t)[1]) == ["Contest"]
    t.dice.totals(10, 10)
    await t.step(t.ann, rumours(t)[1], "Contest")
    assert "Held by Someone unseen" in text(t.card())


async def test_the_table_can_be_told_more_later_and_hears_of_the_end(t, warden):
    await accept(t, warden)
    await t.step(t.gm, warden, "Make it known")
    t.dice.totals(10)
    await t.step(t.gm, warden, "Imprint")
    await t.rule("Narrate and sustain", text="The wall groans.")
    assert "groans" not in await all_that_is_learnt(t, t.ann)
    await t.rule("Tell the table", text="The wall groans.")
    first, second = rumours(t)
    assert (labels(first), labels(second)) == ([], ["Contest"]) and "The wall groans." in text(second)
    await undo(t)
    await t.step(t.gm, desk(t), "End manifestation")
    assert "The working that was felt here is over." in text(t.public()[-1]) and not labels(rumours(t)[-1])


async def test_undo_takes_it_back_and_names_nobody(t, warden):
    await accept(t, warden)
    await t.step(t.gm, warden, "Make it known")
    await undo(t)
    assert text(t.public()[-2]) == "This was taken back." and "Warden" not in await all_that_is_learnt(t, t.ann)
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "no manifestation to contest")


async def test_a_sense_asks_which_of_several(t, warden):
    await t.fluxon(t.gm, "Hermit", npc=True)
    await t.contact(t.gm, intent="Rain")
    await accept(t, warden)
    t.dice.totals(10)
    await t.ok(t.ann, "flux sense")
    sense = t.dm()
    options = {one["label"]: one["value"] for one in menu(sense)["options"]}
    assert list(options) == ["Warden", "Hermit"]
    await t.gm.user.select(sense, [options["Warden"]], custom_id=menu(sense)["custom_id"])
    assert [labels(one) for one in rumours(t)] == [["Contest"]] and "Make it known" in labels(t.dm())


async def test_only_a_gm_makes_it_known_and_only_once(t, warden):
    button = next(one["custom_id"] for one in parts(warden) if one.get("label") == "Make it known")
    assert "Only a GM" in text(await t.send(t.ann, button)) and not rumours(t)
    await t.step(t.gm, warden, "Make it known")
    assert "moved on" in text(await t.send(t.gm, button)) and len(rumours(t)) == 1


async def test_a_ward_cannot_be_contested_so_is_not_offered(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    assert "Make it known" not in labels((await t.contact(t.gm, "ward", rating=1)).response)


async def test_the_table_hears_when_it_ends_without_being_sustained(t, warden):
    await t.step(t.gm, warden, "Make it known")
    await t.step(t.gm, warden, "Withdraw")
    assert "is over" in text(t.public()[-1]) and "is over" in text(await t.ok(t.ann, "recap", since="all"))
