"""Shares, pledges and what each member paid."""

from rules.attempts.attempt import Attempt
from tests.support.table import boxes, labels, text


async def names(t):
    return [member.name for member in (await t.things(Attempt))[-1].members]


async def test_one_player_has_a_share_and_the_leader_or_a_gm_drops_many_at_once(t, ada):
    await t.ok(t.ann, "manifest", kind="group")
    for number in range(11):
        await t.fluxon(t.ben, f"Bo {number}")
        if number < 10:
            await t.step(t.ben, t.card(), "Join", pledge=0)
    await t.refused(t.press(t.ben, t.card(), "Join", pledge=0, character="Bo 10"), "at most 10 of one player's")
    await t.fluxon(t.cat, "Cy")
    await t.step(t.cat, t.card(), "Join", pledge=0)
    await t.refused(t.press(t.ben, t.card(), "Drop", name="Cy"), "Ada's to take")
    await t.refused(t.press(t.ann, t.card(), "Drop", name="2, 9-13"), "numbered 13")
    await t.step(t.ann, t.card(), "Drop", name="bo 9, 3-8")
    assert await names(t) == ["Ada", "Bo 0", "Bo 7", "Bo 8", "Cy"]
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Drop", name="Ben")
    assert await names(t) == ["Ada", "Cy"] and "Dropped from the group: Bo 0, Bo 7, Bo 8." in text(t.card())
    await t.contact(t.ben, character="Bo 0")


async def test_add_npcs_takes_no_players_character(t, bo):
    await t.ok(t.ann, "manifest", kind="group")
    card = (await t.step(t.gm, t.card(), "GM")).response
    await t.refused(t.press(t.gm, card, "Add NPCs", names="Bo"), "player's character", "Join")


async def test_a_pledge_is_a_ceiling_for_the_whole_attempt(t, pair):
    await t.rule("No penalties")
    t.dice.totals(3, 18)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=8)
    form = await t.ben.click(t.card(), label="Change pledge")
    assert boxes(form)["pledge"]["value"] == "20" and "find_points" not in boxes(form)
    await t.ben.submit_modal(form, {"pledge": "5"})
    await t.refused(t.press(t.ann, t.card(), "Ask the Matrix", points=8), "Spend up to 7")
    await t.step(t.ann, t.card(), "Ask the Matrix", points=7)
    assert await t.points(t.ben) == 25
    assert "nothing more will" in text(await t.step(t.ben, t.card(), "Change pledge", pledge=0))
    await t.step(t.ann, t.card(), "Withdraw")
    assert "Flux Points paid\nAda 11 · Bo 5" in text(t.card())


async def test_the_join_form_says_what_comes_on_top(t, bo):
    await t.ok(t.ann, "manifest", kind="group")
    form = await t.ben.click(t.card(), label="Join")
    said = [one["label"] for one in form.modal["components"]]
    assert said[:2] == ["Pledge for reaction and imprint (0 to 30)", "On your find, on top of the pledge"]


async def test_a_call_past_a_pool_with_an_npc_in_it_takes_all_and_shows_only_the_players_share(t, ada):
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.ok(t.ann, "manifest", kind="group", pledge=4)
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Add NPCs", names="Warden", pledge=13)
    t.dice.totals(*[10] * 4, 3)
    await t.step(t.ann, t.card(), "Begin")
    await t.rule("No penalties")
    await t.refused(t.press(t.gm, t.card(), "Ask the Matrix", points=99), "Spend up to 17")
    await t.step(t.ann, t.card(), "Ask the Matrix", points=99)
    assert "Flux Points +17" in text(t.dm()) and "only 17 of the 99" in text(t.dm())
    await t.step(t.ann, t.card(), "Withdraw")
    assert "paid\nAda 4\n" in text(t.card()) and "spending" not in text(t.card()) and "Warden 13" in text(t.dm())


async def test_every_member_senses_for_themselves(t, pair):
    await t.fluxon(t.cat, "Cy")
    await t.rule("Set penalties", reaction=-11, imprint=0)
    await t.refused(t.press(t.cat, t.card(), "Sense"), "no character in this attempt")
    t.dice.totals(10, 17)
    assert "at least 10" in text(await t.ok(t.ben, "flux sense", points=15))
    assert "Bo · 15" in text(t.card()) and "at least" not in text(await t.ok(t.ann, "flux status"))
    status = (await t.ok(t.ben, "flux status")).response
    assert "at least 10" in text(status) and "Ask the Matrix" not in labels(status)
    async with t.unchanged():
        recalled = await t.step(t.ben, t.card(), "Sense")
    assert recalled.ephemeral and "once per attempt" in text(recalled) and "at least 10" in text(recalled)
    await t.step(t.ann, t.card(), "Sense")
    assert "Ada · Sense" in text(t.card())
