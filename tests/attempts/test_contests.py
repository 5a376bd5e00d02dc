import pytest

from rules.attempts.attempt import Attempt, Manifestation
from rules.attempts.steps import Step
from tests.support.table import labels, text


@pytest.fixture(autouse=True)
async def held(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    await t.accepted(t.ann, "Ada", 15, intent="A wall of water")


async def contest(t, member, name, total, **options):
    await t.accepted(member, name, total, kind="contest", **options)
    return text(t.dm())


async def pressed_late(t, member, verb, name):
    """A button that is no longer offered, from a card that had not caught up."""
    attempt = next(one for one in await t.things(Attempt) if one.leader.name == name)
    return await t.send(member, f"fx:{t.guild.id}:1:{verb}:{attempt.key}:{attempt.number}")


async def sustain(t):
    t.dice.totals(10)
    await t.step(t.ann, t.card("Ada"), "Imprint")
    await t.rule("Narrate and sustain", text="It stands.")


async def test_a_tie_takes_control_and_a_later_three_sets_it_wild(t):
    assert "Takes control" in await contest(t, t.ben, "Bo", 15, against="a wall of water")
    assert "Held by Bo" in text(t.card("Ada")) and "Imprint" not in labels(t.card("Ada"))
    assert {"Imprint", "Dismiss"} <= set(labels(t.card("Bo")))
    assert "→ 3\n*Earlier contests -2*\nIt runs wild" in await contest(t, t.cat, "Cy", 5)
    assert "runs wild" in text(t.card("Bo")) and "Imprint" not in labels(t.card("Bo"))
    assert not any("to beat" in text(message) or "→ 15" in text(message) for message in t.public())
    await t.rule("Narrate and sustain", text="It thrashes.")
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "wild")
    assert "Only a GM" in text(await pressed_late(t, t.cat, "end", "Cy"))
    await t.rule("End manifestation")
    assert await t.things(Manifestation) == []


async def test_the_holder_waits_and_every_contest_raises_the_penalty(t):
    await t.contact(t.ben, kind="contest")
    assert "Waiting for the contest by Bo" in text(t.card("Ada"))
    assert "Bo is contesting" in text(await pressed_late(t, t.ann, "imprint", "Ada"))
    assert "Bo is contesting" in text(await pressed_late(t, t.ann, "withdraw", "Ada"))
    await t.rule("Cancel attempt")
    assert any(t.ann.mention in message.content for message in t.public()[-2:])
    assert "Fails to take control" in await contest(t, t.ben, "Bo", 14)
    await t.ok(t.gm, "campaign rules", contest_penalty=-3)
    assert "*Earlier contests -3*" in await contest(t, t.ben, "Bo", 17)
    assert "*Earlier contests -6*" in await contest(t, t.cat, "Cy", 18)
    t.dice.totals(10)
    await t.step(t.ann, t.card("Ada"), "Imprint")


async def test_a_rival_group_takes_a_sustained_manifestation_and_dismisses_it(t):
    await sustain(t)
    assert "Ada: A wall of water" in text(await t.ok(t.ben, "flux status"))
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "already holds")
    (choice,) = await t.ben.autocomplete(t.channel, "manifest", "against", "wall")
    await t.ok(t.ben, "manifest", kind="group", against=choice["value"])
    await t.refused(t.press(t.ann, t.card("Bo"), "Join", pledge=1), "already holds")
    await t.step(t.cat, t.card("Bo"), "Join", pledge=9)
    t.dice.totals(*[10] * 4)
    await t.step(t.ben, t.card("Bo"), "Begin")
    await t.rule("No penalties")
    t.dice.totals(10, 10)
    await t.step(t.ben, t.card("Bo"), "Ask the Matrix", points=6)
    await t.step(t.ben, t.card("Bo"), "Dismiss")
    await t.rule("Finish imprint")
    assert "Dismissal" in text(t.dm())
    await t.rule("Narrate", text="It drains away.")
    assert {attempt.step for attempt in await t.things(Attempt)} == {Step.OVER}
    assert await t.things(Manifestation) == []


async def test_only_its_holder_ends_a_sustained_manifestation_and_contests_end_with_it(t):
    await sustain(t)
    await t.refused(t.press(t.ben, t.card("Ada"), "End manifestation"), "Ada's to take")
    t.dice.totals(17)
    await t.step(t.ben, t.card("Ada"), "Contest", intent="Part it")
    await t.step(t.ann, t.card("Ada"), "End manifestation")
    assert "nothing to contest" in text(t.card("Bo"))


async def test_a_hidden_rival_is_never_named(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    t.dice.totals(10, 10)
    card = (await t.ok(t.gm, "manifest", kind="contest")).response
    t.dice.totals(10)
    imprinted = await t.step(t.ann, t.card("Ada"), "Imprint")
    assert "contest by Warden" in text(t.dm()) and "Narrate" not in labels(t.dm())
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(18)
    await t.step(t.gm, card, "Ask the Matrix")
    assert "Someone unseen takes control" in text(t.card("Ada"))
    seen = [*t.public(), imprinted, await t.ok(t.ann, "flux status"), await t.ok(t.ann, "history")]
    assert not any("Warden" in text(one) for one in seen)


async def test_a_contest_names_its_prize_and_the_first_card_follows_the_holder(t):
    await contest(t, t.ben, "Bo", 15)
    await t.contact(t.cat, kind="contest")
    assert all("Held by Bo.\n> A wall of water" in text(card) for card in (t.dm(), t.card("Cy")))
    await t.rule("No penalties")
    t.dice.totals(18)
    await t.step(t.cat, t.card("Cy"), "Ask the Matrix")
    assert "Held by Cy" in text(t.card("Ada")) and "Held by" not in text(t.card("Bo"))
    await t.step(t.cat, t.card("Cy"), "Withdraw")
    assert await t.things(Manifestation)
    await t.step(t.gm, (await t.ok(t.gm, "gm inbox")).response, "Narrate", text="It falls.")
    assert "Held by" not in text(t.card("Ada"))


async def test_the_holder_waits_for_a_group_that_is_partly_in_contact(t):
    await t.ok(t.ben, "manifest", kind="group", against="Ada")
    await t.step(t.cat, t.card("Bo"), "Join", pledge=0)
    t.dice.totals(10, 10, 17)
    await t.step(t.ben, t.card("Bo"), "Begin")
    assert "Bo is contesting" in text(await pressed_late(t, t.ann, "imprint", "Ada"))
