import pytest
import simcord

from rules.attempts.attempt import Attempt
from tests.support.table import labels, text


@pytest.fixture
async def three(t):
    for member, name in ((t.ann, "Ada"), (t.ben, "Bo"), (t.cat, "Cy")):
        await t.fluxon(member, name)
    await t.ok(t.ann, "manifest", kind="group", pledge=10)
    await t.step(t.ben, t.card(), "Join", pledge=20)
    await t.step(t.cat, t.card(), "Join", pledge=1, find_points=2)


async def members(t):
    return [(member.name, member.pledge) for member in (await t.things(Attempt))[-1].members]


async def in_contact(t):
    t.dice.totals(*[10] * 6)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")


async def test_pledges_order_and_leaving(t, three):
    await t.step(t.ben, t.card(), "Join", pledge=99)
    await t.refused(t.press(t.ben, t.card(), "Reorder", order="3"), "Ada's to take")
    await t.refused(t.press(t.ann, t.card(), "Reorder", order="Di"), "No member")
    await t.step(t.ann, t.card(), "Reorder", order="cy")
    assert await members(t) == [("Ada", 10), ("Cy", 1), ("Bo", 30)]
    await t.ok(t.gm, "gm points", character="Bo", change=-26)
    assert "15 Flux Points" in text(t.card())
    await t.ok(t.gm, "gm points", character="Bo", change=26)
    await t.step(t.ann, t.card(), "Leave")
    assert await members(t) == [("Cy", 1), ("Bo", 4)] and t.cat.mention in t.public()[-1].content
    await t.refused(t.do(t.ben, "manifest"), "already in an attempt")


async def test_joining_needs_the_skill_and_an_open_gathering(t, three):
    late = t.member("late")
    await t.fluxon(late, "Di", 23, 21)
    await t.refused(t.press(late, t.card(), "Join", pledge=1), "Mastery 22")
    await t.ok(late, "character fluxon", awareness=24, mastery=22)
    opened = await late.click(t.card(), label="Join")
    await in_contact(t)
    await t.refused(late.submit_modal(opened, {"pledge": "1"}), "moved on")


async def test_a_failure_stops_the_run_and_starting_over_costs_one_each_time(t, three):
    t.dice.totals(10, 10, 17)
    await t.step(t.ann, t.card(), "Begin")
    assert await t.points(t.cat) == 30
    t.dice.totals(17)
    await t.step(t.ann, t.card(), "Start over")
    assert "Go on" not in labels(t.card())
    t.dice.totals(*[10] * 6)
    await t.step(t.ann, t.card(), "Start over")
    assert text(t.card()).count("Starting over -2") == 6 and "Repeat" not in text(t.card())
    assert await t.points(t.cat) == 28


async def test_nobody_pays_beyond_their_pledge(t, three):
    await in_contact(t)
    await t.refused(t.press(t.ann, t.card(), "Ask the Matrix", points=32), "pool cannot cover")
    t.dice.totals(3)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=26)
    assert [await t.points(one) for one in (t.ann, t.ben, t.cat)] == [20, 15, 27]


async def test_an_interrupted_imprint_fails_and_weighs_on_the_next_group(t, three):
    await in_contact(t)
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.ann, t.card(), "Imprint", points=3)
    await t.rule("Interrupt")
    await t.rule("Narrate", text="It buckles.")
    assert await t.points(t.ben) == 29 and "00:00" in text(await t.ok(t.ann, "flux status"))
    await t.ok(t.ann, "manifest", kind="group")
    await t.step(t.ben, t.card(), "Join", pledge=0)
    t.dice.totals(*[10] * 4)
    await t.step(t.ann, t.card(), "Begin")
    assert "Last attempt failed -2" in text(t.dm())


async def test_a_gm_drops_acts_for_and_hands_the_lead(t, three):
    gm_card = (await t.step(t.gm, t.card(), "GM")).response
    await t.step(t.gm, gm_card, "Drop", name="3")
    await t.step(t.gm, gm_card, "Hand the lead", name="bo")
    assert await members(t) == [("Bo", 20), ("Ada", 10)] and t.ben.mention in t.public()[-1].content
    await t.step(t.gm, t.card(), "Join", pledge=5, character="Cy")
    t.dice.totals(*[10] * 6)
    await t.step(t.gm, t.card(), "Begin")
    assert "Contact made" in text(t.card())


async def test_an_all_npc_ritual_is_never_seen(t):
    for name in ("Third", "Second", "First"):
        await t.fluxon(t.gm, name, npc=True)
    before, history = len(t.public()), text(await t.ok(t.ann, "history"))
    card = (await t.ok(t.gm, "manifest", kind="group")).response
    await t.refused(t.press(t.gm, card, "Add NPCs", names="Second, Fourth"), "no character called Fourth")
    await t.step(t.gm, card, "Add NPCs", names="second,\nthird")
    t.dice.totals(*[10] * 6, 14, 10)
    for label in ("Begin", "No penalties", "Ask the Matrix", "Imprint", "Finish imprint"):
        await t.step(t.gm, card, label)
    await t.step(t.gm, card, "Narrate and sustain", text="The seal holds.")
    assert "3 members" in text(card) and "The seal holds." in text(card)
    assert (len(t.public()), text(await t.ok(t.ann, "history"))) == (before, history)
    assert await t.ann.autocomplete(t.channel, "manifest", "against", "") == []


async def test_twenty_join_at_once_and_two_ask_together(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.ann, "manifest", kind="group")
    crowd = [t.member(f"player{number}") for number in range(20)]
    for number, member in enumerate(crowd):
        await t.fluxon(member, f"Singer {number:02}")
    await t.at_once(*((member, t.card(), "Join", {"pledge": 5}) for member in (*crowd, *crowd[:5])))
    assert len(await members(t)) == 21
    assert all(text(t.card()).count(f"Singer {number:02}") == 1 for number in range(20))
    t.dice.totals(*[10] * 42)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    t.dice.totals(3)
    results = await t.at_once(*((one, t.card(), "Ask the Matrix", {"points": 4}) for one in (t.ann, t.gm)))
    assert sorted("moved on" in text(result) for result in results) == [False, True]
    assert sum(pledge for _, pledge in await members(t)) == 126


async def test_a_hundred_members_with_the_longest_names_fit(t):
    names = [f"{number:03}" + "*_😀" * 20 + "x" for number in range(101)]
    for name in names:
        await t.fluxon(t.gm, name, npc=True)
    card = (await t.ok(t.gm, "manifest", kind="group", character=names[0], hidden=False, intent="😀*" * 250)).response
    for start in (1, 34, 67):
        await t.step(t.gm, card, "Add NPCs", names="\n".join(names[start : start + 33]))
    await t.refused(t.press(t.gm, card, "Add NPCs", names=names[100]), "at most 100")
    t.dice.totals(*[10] * 200)
    await t.step(t.gm, card, "Begin")
    assert "100 members" in text(t.card()) and "Waiting for the GM" in text(t.card()) and "True odds" in text(card)
    details = (await t.step(t.ann, t.card(), "Details")).response
    for _ in range(4):
        await t.step(t.ann, details, "Next page")
    assert "`100`" in text(details)


async def test_a_deleted_panel_comes_back(t, three):
    t.env.backend.delete_message(t.channel.id, t.card().id)
    await t.ok(t.ben, "flux status")
    assert "3 members" in text(t.card())
    t.env.backend.delete_message(t.channel.id, t.card().id)
    await t.ok(t.gm, "gm points", character="Bo", change=-29)
    assert "12 Flux Points" in text(t.card())


async def test_a_panel_in_an_archived_thread_is_posted_again(t):
    thread = simcord.ChannelHandle(t.env, t.guild, t.env.backend.create_thread(t.channel.id, "ritual", t.ann.id))
    await t.fluxon(t.ann, "Ada")
    await t.contact(t.ann, where=thread)
    old = t.card(where=thread)
    t.env.inject_error("PATCH", f"/channels/{thread.id}/messages/{old.id}", status=400, code=50083)
    await t.rule("No penalties")
    assert t.card(where=thread).id != old.id and "Ask the Matrix" in labels(t.card(where=thread))


async def test_an_imprints_hours_are_told_and_pass_no_turns_for_others(t, three):
    other = t.member("di")
    await t.fluxon(other, "Di")
    t.dice.totals(10, 10, 10, 10)
    for command, options in (("flux find", {}), ("flux grip", {}), ("flux channel", {"dice": 0})):
        await t.ok(other, command, **options)
    await in_contact(t)
    t.dice.totals(14, 10)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.ann, t.card(), "Imprint", points=12)
    assert "95.4% Success" in text(await t.ok(t.ann, "flux odds", modifier=-22))
    await t.rule("Finish imprint")
    assert "3 hours" in text(t.public()[-1]) and "Power 10" in text(await t.ok(other, "flux status"))


async def test_a_group_is_no_way_round_the_rules(t, three):
    t.dice.totals(17)
    await t.ok(t.ben, "flux find")
    await t.ok(t.cat, "character fluxon", mastery=21)
    await t.refused(t.press(t.ann, t.card(), "Begin"), "Cy no longer has the skill")
    await t.ok(t.cat, "character fluxon", mastery=22)
    await in_contact(t)
    assert "Repeat try -1" in text(t.card())
    t.dice.totals(9)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.ben, t.card(), "Leave")
    await t.contact(t.ben)
    assert "Since the last attempt, no time" in text(t.dm())
