"""No fight is stranded by an import, or by the loss of its channel."""

import pytest
import simcord

from rules.combat.encounter import Encounter
from tests.support.arena import begin, gurps, hp, offered, turn_card, undo
from tests.support.table import labels, replies, text

pytestmark = pytest.mark.slow

DAY = 24 * 60 * 60


async def duel(t):
    await gurps(t, t.ann, "Ada", Dodge=8)
    await gurps(t, t.ben, "Bo", Dodge=8)
    await begin(t, t.ann, t.ben)


async def second_fight(t):
    cellar = t.guild.create_text_channel("cellar")
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.gm, "combat add", name="Spy", initiative=1, hidden=True, where=cellar)
    return cellar


async def imported(t, fresh=True):
    """Play goes on in a new channel. Unless the file is `fresh` there, it is imported in the old one."""
    file, new = await t.download(await t.ok(t.gm, "campaign export")), t.guild.create_text_channel("new")
    where = new if fresh else t.channel
    offer = await t.ok(t.gm, "campaign import", file=("c.json", file), where=where)
    await t.step(t.gm, offer.response, "Confirm")
    t.channel = new
    return "\n".join(map(text, where.history(viewer=t.gm)))


def reminders(messages):
    return [one for one in messages if "⏰" in one.content]


async def delete(t, channel):
    await t.bot.http.delete_channel(channel.id)
    await t.env.settle()


async def test_a_fight_outlives_its_thread(t):
    hall = t.channel
    t.channel = thread = simcord.ChannelHandle(t.env, t.guild, t.env.backend.create_thread(hall.id, "duel", t.ann.id))
    await duel(t)
    t.dice.totals(10)
    await t.ok(t.ann, "attack", target="Bo")
    await delete(t, thread)
    t.channel = hall
    await t.env.advance_time(DAY + 60)
    assert "Bo's defence" in text(reminders(t.dms())[0]) and "combat move" in text(reminders(t.dms())[0])
    assert "Encounter 1, round 1: Ada, Bo" in text(await t.ok(t.gm, "gm inbox"))
    await t.refused(t.do(t.ann, "combat show"), "combat move")
    await t.refused(t.do(t.ann, "combat move"), "Only a GM")
    assert not await offered(t, t.ann, "combat move", "encounter")
    await t.ok(t.gm, "combat move")
    assert "Waiting for Bo to defend" in text(t.tracker()) and t.ben.mention in t.public()[-1].content
    await t.restart()
    await t.env.advance_time(DAY + 60)
    t.dice.exactly(1, 1)
    await t.step(t.ben, reminders(t.public())[0], "No defence")
    assert await hp(t, "Bo") == [17] and "17/20" in text(t.tracker())
    assert f"<#{hall.id}>" in text(await t.ok(t.ann, "flux status"))
    await t.ok(t.gm, "combat end")
    assert not await t.things(Encounter)


async def test_a_move_leaves_word_and_frees_the_old_channel(t):
    await t.refused(t.do(t.gm, "combat move"), "no encounter to move")
    await duel(t)
    old, cellar = t.channel, await second_fight(t)
    await t.refused(t.do(t.gm, "combat move"), "has an encounter already")
    t.channel = t.guild.create_text_channel("yard")
    await t.refused(t.do(t.gm, "combat move"), "any of 2")
    await t.refused(t.do(t.gm, "combat move", encounter="dragon"), "No encounter goes by that")
    label = (await offered(t, t.gm, "combat move", "encounter", "ada"))[0]["name"]
    await t.ok(t.ann, "combat next", where=old)
    await t.ok(t.gm, "combat move", encounter=label)
    assert f"moved to <#{t.channel.id}>" in text(t.public(old)[-1])
    assert t.ben.mention in turn_card(t).content
    await t.step(t.ben, t.tracker(), "Next")
    assert "Round 2" in text(t.tracker()) and "Spy" in text(await t.ok(t.gm, "combat show", where=cellar))
    await t.ok(t.gm, "combat start", where=old)


async def test_undo_does_not_put_two_fights_in_one_channel(t):
    await duel(t)
    await second_fight(t)
    await t.ok(t.gm, "combat end")
    await t.ok(t.gm, "combat move")
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "a channel that has another now" in text(offer) and "Confirm" not in labels(offer)
    await t.ok(t.gm, "combat move", where=t.guild.create_text_channel("attic"))
    await undo(t)
    assert "Waiting for Ada" in text(await t.ok(t.gm, "combat show"))


async def test_an_only_fight_and_flux_rating_follow_an_import_and_are_reminded_of(t):
    await t.site(4, unsafe=True)
    await duel(t)
    await t.env.advance_time(DAY + 60)
    assert "Flux Rating 4, unsafe" in await imported(t) and not any("Rating" in text(one) for one in t.public())
    assert "Flux Rating 4, unsafe" in text(await t.ok(t.gm, "gm site"))
    await t.env.advance_time(DAY + 60)
    await t.step(t.ann, reminders(t.public())[0], "End turn")
    assert "Waiting for Bo" in text(t.tracker())


async def test_they_follow_a_later_binding_too_as_does_an_attempt(t):
    await t.site(4)
    await t.fluxon(t.cat, "Cy")
    await t.contact(t.cat)
    await t.rule("No penalties")
    await duel(t)
    await t.env.advance_time(DAY + 60)
    await imported(t, fresh=False)
    assert "Flux Rating 4" in text(await t.ok(t.gm, "campaign bind"))
    assert "Bo" in text(await t.ok(t.ann, "combat show"))
    await t.step(t.cat, replies(await t.ok(t.cat, "flux status"))[-1], "Bring it here")
    await t.env.advance_time(DAY + 60)
    assert sorted("Cy's attempt" in text(one) for one in reminders(t.public())) == [False, True]


async def test_two_fights_and_two_ratings_are_kept_apart(t):
    await t.site(4)
    await duel(t)
    await t.site(2, where=await second_fight(t))
    told = await imported(t)
    assert "2 fights with no channel" in told and "Flux Rating 4" in told and "Flux Rating 2" in told
    await t.refused(t.do(t.ann, "combat show"), "no encounter")
    assert text(await t.ok(t.gm, "gm inbox")).count("no channel") == 2
    await t.ok(t.gm, "combat move", encounter="e1")
    await t.refused(t.do(t.gm, "combat move", encounter="Spy"), "has an encounter already")
    await t.ok(t.gm, "combat end")
    await t.refused(t.do(t.gm, "combat show"), "no encounter")
    await t.ok(t.gm, "combat move", encounter="Spy")
    assert "Spy" in text(await t.ok(t.gm, "combat show")) and not any("Spy" in text(one) for one in t.public())


async def test_an_attempt_whose_channel_is_gone_is_brought_back_by_the_inbox(t):
    await t.fluxon(t.ann, "Ada")
    hall, t.channel = t.channel, t.guild.create_text_channel("cellar")
    await t.contact(t.ann)
    await t.rule("No penalties")
    await delete(t, t.channel)
    t.channel = hall
    await t.env.advance_time(DAY + 60)
    assert "gm inbox" in text(reminders(t.dms())[0])
    await t.step(t.gm, replies(await t.ok(t.gm, "gm inbox"))[-1], "Bring it here")
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
