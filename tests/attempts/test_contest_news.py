"""What each side of a contest is told, and that no card offers what cannot be done."""

from tests.support.table import labels, text


async def hidden_wall(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    card = (await t.contact(t.gm, intent="A wall")).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(14, 10)
    await t.step(t.gm, card, "Ask the Matrix")
    await t.step(t.gm, card, "Imprint")
    await t.rule("Narrate and sustain", text="A wall rises.")
    await t.rule("Tell the table", text="A wall rises.")
    assert labels(rumour(t)) == ["Contest"] and "Someone unseen sustains it" in text(rumour(t))


def rumour(t):
    (card,) = (one for one in t.public() if text(one).startswith("The Flux is at work"))
    return card


async def undo(t):
    await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")


async def test_a_rumour_loses_its_contest_button_with_its_manifestation(t):
    await hidden_wall(t)
    await t.restart()
    await t.rule("End manifestation")
    assert not labels(rumour(t)) and "sustains" not in text(rumour(t))
    await undo(t)
    assert labels(rumour(t)) == ["Contest"]


async def test_a_rumour_stops_saying_unseen_once_a_player_has_it(t, ada):
    await hidden_wall(t)
    await t.accepted(t.ann, "Ada", 18, kind="contest")
    assert not labels(rumour(t)) and "sustains" not in text(rumour(t))


async def test_undoing_a_rumour_takes_its_card_back(t):
    await hidden_wall(t)
    await undo(t)
    assert not any("Contest" in labels(one) for one in t.public())


async def test_details_leave_the_gms_card_alone(t, ada):
    await t.accepted(t.ann, "Ada")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    card = t.dm()
    assert "Page 1" in text(await t.step(t.gm, card, "Details"))
    assert "Narrate" in labels(next(one for one in t.dms() if one.id == card.id))


async def test_the_holder_hears_of_a_failed_contest_and_not_the_old_narration(t, sustained):
    await t.accepted(t.ben, "Bo", 9, kind="contest")
    news = text(t.public()[-1])
    assert t.ann.mention in news and "Bo's contest is over" in news and "It stands" not in news


async def test_a_holder_cannot_walk_away_from_a_contest(t, bo):
    await t.accepted(t.ann, "Ada", 15)
    await t.fluxon(t.cat, "Cy")
    await t.contact(t.ben, kind="contest")
    await t.contact(t.cat, kind="contest")
    assert not {"Withdraw", "Imprint"} & set(labels(t.card("Ada")))
    for member, name in ((t.ben, "Bo"), (t.cat, "Cy")):
        await t.step(member, t.card(name), "Withdraw")
    assert "Cy's contest is over" in text(t.public()[-1])
    await t.step(t.ann, t.card("Ada"), "Withdraw")


async def test_the_last_member_cannot_leave_a_contest_either(t, pair):
    await t.rule("No penalties")
    t.dice.totals(15)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.fluxon(t.cat, "Cy")
    await t.contact(t.cat, kind="contest")
    await t.step(t.ben, t.card("Ada"), "Leave")
    await t.refused(t.press(t.ann, t.card("Ada"), "Leave"), "Cy is contesting")


async def test_every_member_of_a_group_that_is_taken_over_is_called(t, pair):
    await t.rule("No penalties")
    t.dice.totals(15)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.fluxon(t.cat, "Cy")
    await t.accepted(t.cat, "Cy", 18, kind="contest")
    (call,) = (one for one in t.public() if "Taken over" in one.content)
    assert t.ann.mention in call.content and t.ben.mention in call.content


async def test_every_member_of_a_group_whose_challenge_fails_is_called(t, sustained):
    await t.fluxon(t.cat, "Cy")
    await t.ok(t.ben, "manifest", kind="group", against="Ada")
    await t.step(t.cat, t.card("Bo"), "Join", pledge=0)
    t.dice.totals(10, 10, 10, 10, 9)
    await t.step(t.ben, t.card("Bo"), "Begin")
    await t.rule("No penalties")
    await t.step(t.ben, t.card("Bo"), "Ask the Matrix")
    assert any(t.cat.mention in one.content and "Fails to take control" in one.content for one in t.public()[-2:])


async def test_players_are_not_offered_the_end_of_a_wild_manifestation(t, sustained):
    await t.accepted(t.ben, "Bo", 3, kind="contest")
    await t.step(t.gm, [one for one in t.dms() if "Narrate" in labels(one)][-1], "Narrate and sustain", text="Wild.")
    seen = [*t.public(), (await t.ok(t.ben, "flux status")).response]
    assert not any("End manifestation" in labels(one) for one in seen)
    assert "End manifestation" in labels((await t.step(t.gm, t.card("Bo"), "GM")).response)


async def test_players_are_not_offered_the_odds_of_a_group_with_an_npc(t, ada):
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.ok(t.ann, "manifest", kind="group")
    assert "Odds" in labels(t.card())
    await t.step(t.gm, (await t.step(t.gm, t.card(), "GM")).response, "Add NPCs", names="Warden")
    assert not any("Odds" in labels(one) for one in (*t.public(), (await t.ok(t.ann, "flux status")).response))


async def test_a_failed_sense_is_not_told_to_wait_for_a_new_ruling(t, ada):
    await t.contact(t.ann)
    await t.rule("No penalties")
    t.dice.totals(17)
    await t.ok(t.ann, "flux sense")
    await t.rule("Set penalties", reaction=-1, imprint=0)
    await t.refused(t.do(t.ann, "flux sense"), "once more after each refusal.")
    t.dice.totals(16)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.refused(t.do(t.ann, "flux sense"), "yours is spent")


async def test_a_failed_ward_is_where_its_card_says_to_look(t, ada):
    await t.contact(t.ann, "ward", rating=1)
    await t.rule("No penalties")
    t.dice.totals(14, 17)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    await t.step(t.gm, t.card(), "Imprint")
    assert "/history" in text(t.card()) and "/flux status" not in text(t.card())
    assert "fails to take" in text(await t.ok(t.ann, "history"))
