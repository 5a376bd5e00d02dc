"""Nothing from a deleted or imported place reaches a new audience unless someone chooses so."""

import json

import pytest

from bot.store.records import STILL_OPEN, Openness
from rules.characters.character import Character
from tests.privacy.test_places import plot, private_channel, private_thread, thread_in_private_channel
from tests.support.arena import begin, gurps, undo
from tests.support.journal import erase
from tests.support.rooms import overwrite, shut_out
from tests.support.table import labels, menu, replies, text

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
    assert "lockpick" in text(t.public()[-1]) and "lockpick" in text(await t.ok(t.cat, "history"))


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
    await t.env.advance_time(60)
    await t.fluxon(t.ben, "Bram")
    await t.contact(t.ben, intent="Light the lamps", where=inn)
    await t.env.advance_time(60)
    await t.rule("No penalties")
    ann, _ = await go(t, inn)
    assert "Light the lamps" in await all_told(t, ann)


async def test_undo_leaves_what_is_known_of_a_place(t):
    inn = t.guild.create_text_channel("inn")
    await t.ok(t.gm, "gm time", hours=1, where=inn)
    await undo(t)
    assert Openness(key=str(inn.id), open_until=STILL_OPEN) in await t.things(Openness)


async def narrated_after_ann_left(t, place):
    """Ann is in Ben's group, and is shut out before the GM narrates it from a DM."""
    for member, name in ((t.ann, "Ada"), (t.ben, "Bram")):
        await t.fluxon(member, name)
    lobby, t.channel = t.channel, place
    await t.ok(t.ben, "manifest", kind="group", intent="Open the box")
    await t.step(t.ann, t.card(), "Join", pledge=5)
    t.dice.totals(10, 10, 10, 10)
    await t.step(t.ben, t.card(), "Begin")
    await t.rule("No penalties")
    t.dice.totals(15)
    await t.step(t.ben, t.card(), "Ask the Matrix")
    await t.step(t.ben, t.card(), "Imprint")
    await t.env.advance_time(60)
    await shut_out(t, place, t.ann)
    await t.env.advance_time(60)
    t.dice.totals(10)
    await t.rule("Finish imprint")
    await t.rule("Narrate and sustain", text="The duke is the traitor.")
    t.channel = lobby


@pytest.mark.parametrize("go", [deleted, imported])
@pytest.mark.parametrize("began_open", [False, True])
async def test_what_a_gm_tells_by_dm_is_kept_from_a_member_of_the_attempt_who_was_removed(t, go, began_open):
    place = t.guild.create_text_channel("inn") if began_open else private_channel(t, t.gm, t.ann, t.ben)
    await t.env.settle()
    await narrated_after_ann_left(t, place)
    ann, _ = await go(t, place)
    told = await all_told(t, ann)
    assert "traitor" not in told and "Ask a GM to bring it here" in told
    gm = t.admin if go is imported else t.gm
    await t.step(gm, await offer(t, gm, "gm inbox"), BRING)
    assert "traitor" in text(t.card())


async def test_an_attempt_that_a_gm_plays_on_before_bringing_it_stays_out_of_the_history_here(t):
    await imported(t, await begun(t))
    t.dice.totals(14)
    await t.step(t.admin, await offer(t, t.admin, "gm inbox"), "Ask the Matrix")
    assert "Ada" not in text(await t.ok(t.cat, "history"))


@pytest.mark.parametrize("go", [deleted, imported])
async def test_a_private_fight_waits_for_a_gm_and_names_nobody_meanwhile(t, go):
    await gurps(t, t.ann, "Ada")
    cellar = private_channel(t, t.gm, t.ann)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.ann, "combat join", initiative=5, where=cellar)
    await shut_out(t, cellar, t.ann)
    await t.ok(t.gm, "combat add", name="Traitor", initiative=1, where=cellar)
    ann, _ = await go(t, cellar)
    await t.refused(t.do(ann, "attack", target="Traitor 1"), "channel that is gone", "combat move")
    assert "Traitor" not in str(await ann.autocomplete(t.channel, "attack", "target", ""))
    await t.refused(t.do(t.cat, "combat show"), "no encounter")
    await t.ok(t.admin if go is imported else t.gm, "combat move")
    assert "Traitor" in text(await t.ok(t.cat, "combat show"))


async def test_no_attack_lands_in_a_fight_whose_open_channel_was_deleted(t):
    await gurps(t, t.ann, "Ada")
    lobby, t.channel = t.channel, t.guild.create_text_channel("arena")
    await begin(t, t.ann, {"name": "Orc"})
    arena, t.channel = t.channel, lobby
    await lose(t, arena)
    await t.refused(t.do(t.ann, "attack", target="Orc 1"), "has no channel")


@pytest.mark.parametrize("go", [deleted, imported])
async def test_the_end_of_a_hidden_manifestation_is_not_told_outside_its_place(t, go):
    await t.fluxon(t.gm, "Warden", npc=True)
    cellar = private_channel(t, t.gm, t.ann)
    card = (await t.contact(t.gm, intent="Break the dam", where=cellar)).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(14, 10)
    await t.step(t.gm, card, "Ask the Matrix")
    await t.step(t.gm, card, "Imprint")
    await t.rule("Narrate and sustain", text="The wall groans.")
    await t.rule("Tell the table", text="The wall groans.")
    await go(t, cellar)
    gm, posted = t.admin if go is imported else t.gm, len(t.public())
    status = (await t.ok(gm, "flux status", character="Warden")).response
    assert "The manifestation ends" in text(await t.press(gm, status, "End manifestation"))
    assert len(t.public()) == posted and "groans" not in text(await t.ok(t.cat, "history"))


async def test_an_erasure_from_elsewhere_changes_nothing_that_is_known_of_a_fights_place(t):
    await gurps(t, t.cat, "Cy")
    cellar = private_channel(t, t.gm, t.cat)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.cat, "combat join", initiative=5, where=cellar)
    await erase(t, t.cat)
    assert Openness(key=str(cellar.id), open_until=0) in await t.things(Openness)


async def test_a_combatant_can_erase_their_data_from_a_private_thread(t):
    await gurps(t, t.cat, "Cy")
    await begin(t, t.cat, {"name": "Orc"})
    t.channel = private_thread(t, t.cat, t.gm)
    await t.env.settle()
    await erase(t, t.cat)
    assert [one.name for one in await t.things(Character)] == ["Orc 1"]


@pytest.mark.parametrize("go", [deleted, imported])
async def test_a_card_that_cannot_be_posted_is_not_handed_to_a_player_who_was_removed(t, go):
    await narrated_after_ann_left(t, cellar := private_channel(t, t.gm, t.ann, t.ben))
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.gm, "combat join", character="Ada", initiative=5, where=cellar)
    await t.ok(t.gm, "combat add", name="Traitor", initiative=1, where=cellar)
    ann, _ = await go(t, cellar)
    assert "raitor" not in text(await t.ok(ann, "character edit", name="Eve", hp=5))
    assert "raitor" not in text(await t.step(ann, (await t.ok(ann, "privacy erase")).response, "Confirm"))


@pytest.mark.parametrize("go", [deleted, imported])
async def test_a_players_own_step_does_not_shut_them_out(t, go):
    ann, _ = await go(t, await begun(t))
    t.dice.totals(14)
    card = replies(await t.press(ann, await offer(t, ann, "flux status"), "Ask the Matrix"))[-1]
    await t.step(ann, card, BRING)
    assert "Imprint" in labels(t.card())


async def test_an_attempt_brought_to_a_private_place_is_news_there(t):
    den = private_channel(t, t.gm, t.cat)
    t.dice.totals(10)
    await t.ok(t.cat, "roll", what="12", where=den)
    await shut_out(t, den, t.cat)
    await lose(t, await plot(t))
    await t.step(t.gm, await offer(t, t.gm, "gm inbox", where=den), BRING)
    await lose(t, den)
    assert not await t.cat.autocomplete(t.channel, "manifest", "against", "")


@pytest.mark.parametrize("go", [deleted, imported])
async def test_a_gm_brings_what_the_table_knew_of_a_hidden_attempt_so_that_it_can_be_contested(t, go):
    await t.fluxon(t.ann, "Ada")
    await t.fluxon(t.gm, "Warden", npc=True)
    cellar = private_channel(t, t.gm, t.ann)
    card = (await t.contact(t.gm, intent="Break the dam", where=cellar)).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(14)
    await t.step(t.gm, card, "Ask the Matrix")
    await t.step(t.gm, card, "Make it known")
    ann, _ = await go(t, cellar)
    gm = t.admin if go is imported else t.gm
    await t.step(gm, await offer(t, gm, "gm inbox"), BRING)
    t.dice.totals(10, 10)
    await t.step(ann, t.public()[-1], "Contest")
    assert "Held by Someone unseen" in text(t.card())
    told = "\n".join([await all_told(t, ann), *map(text, t.public())])
    assert "Warden" not in told and "Break the dam" not in told
    assert not any(BRING in labels(one) for one in replies(await t.ok(gm, "gm inbox")))


async def test_an_older_exports_fight_does_not_follow_from_one_channel_among_several(t):
    await gurps(t, t.ann, "Ada")
    cellar = private_channel(t, t.gm, t.ann)
    await t.ok(t.gm, "combat start", where=cellar)
    await t.ok(t.ann, "combat join", initiative=5, where=cellar)
    campaign = json.loads(await t.download(await t.ok(t.gm, "campaign export")))
    del campaign["things"]["openness"]
    t.open_guild()
    file = "c.json", json.dumps(campaign | {"version": 3}).encode()
    await t.step(t.admin, (await t.ok(t.admin, "campaign import", file=file)).response, "Confirm")
    await t.refused(t.do(t.cat, "combat show"), "no encounter")


async def test_undo_in_a_copy_says_nothing_in_the_channel_that_it_left_behind(t):
    cellar = await begun(t)
    file = "c.json", await t.download(await t.ok(t.gm, "campaign export"))
    t.channel, posted = t.guild.create_text_channel("copy"), len(t.public(cellar))
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=file)).response, "Confirm")
    t.dice.totals(14)
    await t.press(t.gm, await offer(t, t.gm, "gm inbox"), "Ask the Matrix")
    await t.press(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert len(t.public(cellar)) == posted and not any("Ada" in text(one) for one in t.public())


@pytest.mark.parametrize("ends_private", [True, False])
async def test_an_import_judges_a_fight_by_the_channel_that_it_was_moved_to(t, ends_private):
    cellar = private_channel(t, t.gm)
    first, last = (t.channel, cellar) if ends_private else (cellar, t.channel)
    await t.ok(t.gm, "combat start", where=first)
    await t.ok(t.gm, "combat move", where=last)
    await t.ok(t.gm, "combat add", name="Traitor", initiative=1, where=last)
    await imported(t, last)
    assert ("Traitor" in text(await t.do(t.cat, "combat show"))) != ends_private


async def test_an_import_judges_an_attempt_by_the_channel_that_it_was_brought_to(t):
    await t.fluxon(t.ben, "Bram")
    inn = await begun(t, lambda t, *members: t.guild.create_text_channel("inn"))
    t.dice.totals(10)
    await t.ok(t.ben, "roll", what="12", where=inn)
    await lose(t, inn)
    den = private_channel(t, t.gm, t.ann)
    await t.step(t.gm, await offer(t, t.gm, "gm inbox", where=den), BRING)
    t.dice.totals(14)
    await t.step(t.ann, t.card(where=den), "Ask the Matrix")
    ann, ben = await imported(t, den)
    assert [bool(await one.autocomplete(t.channel, "manifest", "against", "")) for one in (ann, ben)] == [True, False]


async def test_the_inbox_never_repeats_a_rumour_that_the_bot_cannot_check(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    await t.step(t.gm, (await t.contact(t.gm)).response, "Make it known")
    await overwrite(t, t.channel, t.bot.user, read_message_history=False)
    posted = len(t.public())
    await t.do(t.gm, "gm inbox")
    assert len(t.public()) == posted


async def test_an_open_fight_follows_one_import_after_another(t):
    await t.ok(t.gm, "combat start")
    await t.ok(t.gm, "combat add", name="Orc", initiative=1)
    await imported(t, t.channel)
    t.gm = t.admin
    await imported(t, t.channel)
    assert "Orc" in text(await t.ok(t.cat, "combat show"))


async def test_a_player_brings_their_attempt_from_an_open_channel_where_they_never_acted(t):
    await lose(t, await begun(t))
    await t.step(t.gm, await offer(t, t.gm, "gm inbox", where=t.guild.create_text_channel("square")), BRING)
    file = "c.json", await t.download(await t.ok(t.gm, "campaign export"))
    t.channel = t.guild.create_text_channel("copy")
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=file)).response, "Confirm")
    await t.step(t.ann, await offer(t, t.ann, "flux status"), BRING)
    await plays_on(t, t.ann)


async def test_a_rumour_that_was_undone_does_not_decide_an_attempts_exported_channel(t):
    await t.fluxon(t.gm, "Warden", npc=True)
    inn, den = t.guild.create_text_channel("inn"), private_channel(t, t.gm)
    card = (await t.contact(t.gm, where=inn)).response
    # The ninth rumour's key sorts after the tenth's.
    for _ in range(9):
        await t.step(t.gm, card, "Make it known")
        await undo(t)
        card = (await t.ok(t.gm, "gm inbox", where=inn)).response
    await t.step(t.gm, card, "Make it known")
    await lose(t, inn)
    await t.step(t.gm, await offer(t, t.gm, "gm inbox", where=den), BRING)
    (attempt,) = json.loads(await t.download(await t.ok(t.gm, "campaign export")))["things"]["attempt"]
    assert (attempt["rumour"]["key"], attempt["site"]) == ("r10", den.id)


@pytest.mark.parametrize("go", [deleted, imported])
@pytest.mark.parametrize("in_private", [False, True])
async def test_what_is_told_of_a_lost_hidden_attempt_is_in_the_history_of_where_it_is_posted(t, go, in_private):
    await t.fluxon(t.gm, "Warden", npc=True)
    cellar = private_channel(t, t.gm)
    await t.contact(t.gm, intent="Break the dam", where=cellar)
    await go(t, cellar)
    gm = t.admin if go is imported else t.gm
    table = private_channel(t, gm) if in_private else t.channel
    if go is imported and in_private:
        await t.ok(gm, "campaign bind", channel=table, campaign="Main campaign")
    await t.step(gm, (await t.ok(gm, "gm inbox", where=table)).response, "Make it known")
    card = (await t.ok(gm, "gm inbox")).response
    await t.step(gm, card, "No penalties")
    t.dice.totals(14, 10)
    for label in ("Ask the Matrix", "Imprint"):
        await t.step(gm, card, label)
    for label in ("Narrate and sustain", "Tell the table"):
        await t.step(gm, (await t.ok(gm, "gm inbox")).response, label, text="The wall groans.")
    assert "groans" in text(t.public(table)[-1])
    recap = text(await t.ok(t.cat, "recap", since="all"))
    assert ["Someone unseen is working" in recap, "groans" in recap] == [not in_private] * 2


@pytest.mark.parametrize("go", [deleted, imported])
@pytest.mark.parametrize("made_known", [False, True])
async def test_a_hidden_rivals_move_puts_nothing_of_a_lost_card_in_the_history_here(t, go, made_known):
    cellar = await plot(t)
    await t.contact(t.gm, kind="contest", where=cellar)
    await go(t, cellar)
    gm = t.admin if go is imported else t.gm
    card = (await t.ok(gm, "gm inbox")).response
    for label in ("Make it known", "No penalties") if made_known else ("No penalties",):
        await t.press(gm, card, label)
    t.dice.totals(18)
    await t.press(gm, card, "Ask the Matrix")
    assert "takes control" in text(await t.ok(gm, "history"))
    for command, options in (("history", {}), ("recap", {"since": "all"})):
        assert "takes control" not in text(await t.ok(t.cat, command, **options))


async def test_a_roll_posted_to_a_thread_that_is_shut_to_the_bot_stays_out_of_the_history_here(t):
    thread = thread_in_private_channel(t, t.gm, t.ann)
    await t.env.settle()
    t.dice.totals(10)
    await t.ok(t.ann, "roll", what="12 # lockpick", visibility="gm", where=thread)
    t.bot.get_guild(t.guild.id)._remove_thread(thread)
    for method in ("GET", "POST"):
        t.env.inject_error(method, f"/channels/{thread.id}*", status=403, code=50001, times=None)
    card = (await t.ok(t.gm, "gm inbox")).response
    await t.press(t.gm, card, next(one for one in labels(card) if one.startswith("Post")))
    assert "lockpick" not in text(await t.ok(t.cat, "history"))


@pytest.mark.parametrize("go", [deleted, imported])
@pytest.mark.parametrize("in_private", [False, True])
async def test_a_takeover_is_in_the_history_of_the_holders_channel_and_is_undone_there(t, go, in_private):
    cellar = await plot(t)
    await t.contact(t.gm, kind="contest", where=cellar)
    ann, _ = await go(t, cellar)
    gm = t.admin if go is imported else t.gm
    back = private_channel(t, gm, ann)
    if go is imported:
        await t.ok(gm, "campaign bind", channel=back, campaign="Main campaign")
    holders, desk = (back, t.channel) if in_private else (t.channel, back)
    await t.step(ann, await offer(t, ann, "flux status", where=holders), BRING)
    card = (await t.ok(gm, "gm inbox", where=desk)).response
    await t.step(gm, card, "No penalties")
    t.dice.totals(18)
    await t.step(gm, card, "Ask the Matrix")

    async def who_reads(words):
        return [words in text(await t.ok(one, "recap", since="all")) for one in (ann, t.cat)]

    assert "takes control" in text(t.public(holders)[-1])
    assert await who_reads("takes control") == [True, not in_private]
    undoing = (await t.ok(gm, "gm undo", where=desk)).response
    assert "Someone unseen takes control" in text(undoing)
    await t.press(gm, undoing, "Confirm")
    assert await who_reads("takes control") == [False, False]
    (notice,) = [one for one in t.public(holders) if "took back 1 action" in text(one)]
    assert ann.mention in notice.content and "Warden" not in text(notice)
    assert not any("took back" in text(one) for one in t.public(desk))


async def test_a_takeover_from_another_channel_is_recapped_and_undone_as_one_action(t):
    await plot(t)
    t.channel = private_channel(t, t.gm, t.ann, t.ben)
    await t.contact(t.ben, kind="contest")
    await t.rule("No penalties")
    t.dice.totals(18)
    await t.step(t.ben, t.card(), "Ask the Matrix")
    assert text(await t.ok(t.ann, "recap", since="all")).lower().count("takes control") == 1
    await undo(t)
    assert any("took back 1 action" in text(one) and t.ann.mention in one.content for one in t.public())


async def test_a_chain_counts_a_hidden_takeover_apart_from_the_gms_other_actions(t):
    await plot(t)
    t.channel = private_channel(t, t.gm, t.ann, t.ben)
    card = (await t.contact(t.gm, kind="contest")).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(18)
    await t.step(t.gm, card, "Ask the Matrix")
    undoing = (await t.ok(t.gm, "gm undo")).response
    imprint = next(one["value"] for one in menu(undoing)["options"] if "Imprints" in one["label"])
    await t.gm.select(undoing, [imprint], custom_id=menu(undoing)["custom_id"])
    told = text(await t.press(t.gm, undoing, "Confirm"))
    assert "took back 3 actions" in told
