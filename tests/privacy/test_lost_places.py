"""Nothing from a deleted or imported place reaches a new audience unless someone chooses so."""

import pytest

from tests.privacy.test_places import plot, private_channel, private_thread
from tests.support.rooms import shut_out
from tests.support.table import labels, replies, text

BRING = "Bring it here"


def leaked(t):
    return any("Poison" in text(one) or "Ada" in text(one) for one in t.public()[t.posted :])


async def lose(t, place):
    t.env.backend.delete_channel(place.id)
    await t.env.settle()
    t.posted = len(t.public())


async def begun(t, make=private_channel):
    await t.fluxon(t.ann, "Ada")
    place = make(t, t.gm, t.ann)
    await t.env.settle()
    await t.contact(t.ann, intent="Poison the well", where=place)
    await t.rule("No penalties")
    return place


async def offer(t, member, command, **options):
    card = replies(await t.ok(member, command, **options))[-1]
    assert card.ephemeral and BRING in labels(card)
    return card


async def plays_on(t, member):
    t.dice.totals(14)
    await t.step(member, t.card(), "Ask the Matrix")
    assert "Poison" in text(t.card()) and "Imprint" in labels(t.card()) and await t.owes_nothing()


@pytest.mark.parametrize("make", [private_channel, private_thread])
@pytest.mark.parametrize(("who", "command"), [("ann", "flux status"), ("gm", "gm inbox")])
async def test_an_attempt_leaves_a_deleted_place_only_when_brought(t, make, who, command):
    await lose(t, await begun(t, make))
    card = await offer(t, getattr(t, who), command)
    await t.do(t.gm, "combat show")
    assert not leaked(t)
    await t.step(getattr(t, who), card, BRING)
    await plays_on(t, t.ann)


async def test_so_does_one_that_came_by_import(t):
    await begun(t)
    exported, user = await t.download(await t.ok(t.gm, "campaign export")), t.ann.user
    t.open_guild()
    ann = t.guild.add_member(user)
    await t.step(t.admin, (await t.ok(t.admin, "campaign import", file=("c.json", exported))).response, "Confirm")
    t.posted = len(t.public())
    await offer(t, t.admin, "gm inbox")
    card = await offer(t, ann, "flux status")
    assert not leaked(t) and "Ada" not in text(await t.ok(t.cat, "recap", since="all"))
    await t.step(ann, card, BRING)
    await plays_on(t, ann)


async def test_an_old_offer_does_not_move_it_again(t):
    await lose(t, await begun(t))
    stale, den = await offer(t, t.ann, "flux status"), private_channel(t, t.gm, t.ann)
    await t.step(t.gm, await offer(t, t.gm, "gm inbox", where=den), BRING)
    await t.refused(t.press(t.ann, stale, BRING), "given a channel since")
    assert "Poison" in text(t.card(where=den)) and not leaked(t)


async def test_a_deleted_card_comes_back_in_its_own_channel(t):
    cellar = await begun(t)
    t.posted = len(t.public())
    await t.bot.http.delete_message(cellar.id, t.card(where=cellar).id)
    assert len(replies(await t.ok(t.ann, "flux status"))) == 1
    assert "Poison" in text(t.card(where=cellar)) and not leaked(t)


async def test_a_gm_can_still_post_a_blind_roll_from_a_deleted_place(t):
    cellar = private_channel(t, t.gm, t.ann)
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="12 # lockpick", visibility="gm", where=cellar)
    await lose(t, cellar)
    card = (await t.ok(t.gm, "gm inbox")).response
    assert len(t.public()) == t.posted
    await t.step(t.gm, card, next(one for one in labels(card) if one.startswith("Post")))
    assert "lockpick" in text(t.public()[-1])


async def test_a_contest_does_not_carry_a_manifestation_out_of_a_deleted_place(t):
    await lose(t, await plot(t))
    await t.fluxon(t.ann, "Eve")
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "brought here")
    await t.step(t.gm, await offer(t, t.gm, "gm inbox"), BRING)
    await t.contact(t.ann, kind="contest")
    assert "Poison" in text(t.card("Eve"))


async def gone_on_without_ann(t, place):
    """Ann plays there, and is then shut out. The others play on."""
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="12 # lockpick", where=place)
    await t.env.advance_time(60)
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="12 # while it was hers", where=place)
    await t.env.advance_time(60)
    await shut_out(t, place, t.ann)
    await t.fluxon(t.ben, "Bram")
    await t.contact(t.ben, intent="Betray Ann", where=place)
    await t.rule("No penalties")
    t.dice.totals(14)
    await t.step(t.ben, t.card(where=place), "Ask the Matrix")


async def deleted(t, place):
    await lose(t, place)
    return t.ann, t.ben


async def imported(t, place):
    exported, users = await t.download(await t.ok(t.gm, "campaign export")), (t.ann.user, t.ben.user)
    t.open_guild()
    members = [t.guild.add_member(user) for user in users]
    await t.step(t.admin, (await t.ok(t.admin, "campaign import", file=("c.json", exported))).response, "Confirm")
    return members


async def all_told(t, member):
    looks = [("history", {}), ("recap", {"since": "all"}), ("flux status", {})]
    return "\n".join([text(await t.ok(member, command, **options)) for command, options in looks])


@pytest.mark.parametrize("go", [deleted, imported])
@pytest.mark.parametrize("began_open", [False, True])
async def test_a_player_who_was_removed_learns_nothing_when_the_place_goes(t, go, began_open):
    await t.fluxon(t.ann, "Ada")
    place = t.guild.create_text_channel("inn") if began_open else private_channel(t, t.gm, t.ann, t.ben)
    await t.env.settle()
    await gone_on_without_ann(t, place)
    ann, ben = await go(t, place)
    told = await all_told(t, ann)
    assert "lockpick" in told and "Betray" not in told and "Bram" not in told
    assert ("while it was hers" in told) == began_open
    assert "Betray Ann" in await all_told(t, ben)
    assert not await ann.autocomplete(t.channel, "manifest", "against", "")


@pytest.mark.parametrize("go", [deleted, imported])
async def test_the_players_of_an_open_place_keep_all_of_it(t, go):
    await t.fluxon(t.ann, "Ada")
    inn = t.guild.create_text_channel("inn")
    await t.env.settle()
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="12", where=inn)
    await t.ok(t.gm, "gm time", hours=1, where=inn)
    await t.step(t.gm, (await t.ok(t.gm, "gm undo", where=inn)).response, "Confirm")
    await t.env.advance_time(60)
    await t.fluxon(t.ben, "Bram")
    await t.contact(t.ben, intent="Light the lamps", where=inn)
    await t.env.advance_time(60)
    await t.rule("No penalties")
    ann, _ = await go(t, inn)
    assert "Light the lamps" in await all_told(t, ann)
