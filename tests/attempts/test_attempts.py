"""Sites, the clock, controlled manifestation, Sense and wards."""

import pytest
import simcord

from bot.store.records import InboxItem
from rules.attempts.wards import Ward
from rules.characters.character import Character
from tests.support.table import labels, menu, parts, text


@pytest.fixture(autouse=True)
async def ada(t):
    await t.fluxon(t.ann, "Ada")


async def ask(t, total, points=0):
    t.dice.totals(total)
    await t.step(t.ann, t.card(), "Ask the Matrix", points=points)
    return text(t.dm()).rpartition("Reaction 🎲")[2]


async def find(t, **options):
    t.dice.totals(options.pop("total", 10))
    return text(await t.ok(t.ann, "flux find", **options))


async def test_threads_and_forum_posts_inherit_a_rating_and_play_through(t):
    backend, forum = t.env.backend, t.guild.create_forum_channel("scenes")
    thread = backend.create_thread(t.channel.id, "aside", t.ann.id)
    post = (await t.bot.get_channel(forum.id).create_thread(name="The ruin", content="Dusk.")).thread
    thread, post = (simcord.ChannelHandle(t.env, t.guild, backend.get_channel(one.id)) for one in (thread, post))
    await t.env.settle()
    await t.site(3)
    await t.site(2, channel=forum)
    assert "Flux Rating +3" in await find(t, where=thread)
    await t.refused(t.do(t.ann, "flux grip"), "another site")
    assert "Flux Rating +2" in await find(t, where=post)
    await t.site(0, where=post)
    assert "Flux Rating" not in await find(t, where=post)
    await t.contact(t.ann, where=post)
    assert f"/{post.id}/{t.card(where=post).id})" in text(t.dm())
    await t.rule("No penalties")
    assert t.ann.mention in t.public(post)[-1].content and "Ask the Matrix" in labels(t.card(where=post))


@pytest.mark.parametrize(("faces", "rating"), [([3], 2), ([4], 3), ([6, 5], 4), ([6, 6], 5)])
async def test_a_random_site(t, faces, rating):
    t.dice.exactly(*faces)
    told = text(await t.ok(t.gm, "gm site", random=True))
    assert f"Flux Rating {rating}" in told and ("needs a reason" in told) == (rating >= 4)


async def test_repeat_penalties_end_after_an_hour_and_points_recover(t):
    await find(t, total=17, points=5)
    await t.ok(t.gm, "gm time", minutes=59)
    assert "Repeat try -1" in await find(t, total=17)
    summary = text(await t.ok(t.gm, "gm time", days=2))
    assert "Recovers 2 Flux Points, to 27" in summary and "Repeat penalties end" in summary
    assert "Repeat" not in await find(t)
    await t.ok(t.gm, "campaign rules", recovery_hours=1)
    await t.ok(t.gm, "gm time", days=1)
    assert await t.points(t.ann) == 30


async def test_failed_contact_can_be_tried_again(t):
    t.dice.totals(10, 17)
    await t.ok(t.ann, "manifest", find_points=1, grip_points=2)
    assert not t.dms() and "Contact failed" in text(t.card())
    t.dice.totals(10, 10)
    await t.step(t.ann, t.card(), "Try again")
    assert "Repeat try -1" in text(t.card()) and await t.points(t.ann) == 27
    assert "Main campaign" in text(t.dm())
    await t.step(t.ann, t.card(), "Withdraw")
    await t.refused(t.do(t.ann, "flux channel", dice=0), "needs a hold")


async def test_a_failure_table_result_can_be_replaced(t):
    t.dice.totals(10, 18, 9)
    await t.ok(t.ann, "manifest")
    await t.rule("Replace", text="Every lamp bursts.")
    assert "Every lamp bursts." in text(t.public()[-1])
    assert not await t.things(InboxItem)


async def test_refusals_and_bias_follow_the_fluxon_until_time_passes(t):
    await t.contact(t.ann)
    await t.rule("No penalties")
    assert "Bias -2 for 7 days" in await ask(t, 6)
    assert "Bias -2 · Earlier refusals -1" in await ask(t, 12)
    await t.step(t.ann, t.card(), "Withdraw")
    await t.contact(t.ann)
    assert "suggested reaction modifier -2" in text(t.dm()) and "Earlier refusals -2" in text(t.dm())
    await t.rule("No penalties")
    await t.ok(t.gm, "gm time", hours=1)
    assert "*Bias -2*" in await ask(t, 12)
    moved = await t.ok(t.gm, "gm time", days=7)
    assert "bias" not in text(moved.response) and "bias ends" in text(moved.followups[0])
    assert "Bias" not in await ask(t, 13)


async def test_house_rules_change_the_bias(t):
    await t.ok(t.gm, "campaign rules", bias_penalty=5, bias_days=1)
    await t.contact(t.ann)
    await t.rule("No penalties")
    assert "Bias -5 for 1 day" in await ask(t, 4)


@pytest.mark.parametrize(
    ("total", "outcome"), [(10, "as asked"), (12, "subtly flawed"), (13, "Something else"), (18, "A disaster")]
)
async def test_only_the_gm_learns_how_the_imprint_went(t, total, outcome):
    await t.accepted(t.ann, "Ada")
    await t.rule("Set penalties", reaction=0, imprint=-15)
    t.dice.totals(total)
    await t.step(t.ann, t.card(), "Imprint")
    assert outcome in text(t.dm()) and outcome not in text(t.card())
    assert ("Failure Table" in labels(t.dm())) == (total == 18)
    if total == 18:
        t.dice.totals(10)
        assert "Post" in labels((await t.rule("Failure Table")).followups[0])


async def test_a_hopeless_imprint_is_rolled_and_fails(t):
    await t.accepted(t.ann, "Ada")
    await t.rule("Set penalties", reaction=0, imprint=-1000)
    t.dice.totals(3)
    await t.step(t.ann, t.card(), "Imprint", points=4)
    assert "failure" in text(t.dm()) and await t.points(t.ann) == 26


@pytest.mark.parametrize(
    ("total", "hint"),
    [
        (10, "reaction: at least 10. Against the imprint: a few at most"),
        (4, "exactly -11. Against the imprint: exactly -3"),
    ],
)
async def test_sense_tells_only_the_fluxon_and_only_once_per_refusal(t, total, hint):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=3)
    await t.contact(t.ann, target="duke")
    await t.refused(t.do(t.ann, "flux sense"), "once the GM has ruled")
    await t.rule("Set penalties", reaction=-8, imprint=0)
    t.dice.totals(total)
    sensed = await t.step(t.ann, t.card(), "Sense")
    assert sensed.ephemeral and hint in text(sensed) and "ward" not in text(sensed).lower()
    assert "Against" not in text(t.card()) and hint in text(await t.ok(t.ann, "flux status"))
    await t.refused(t.do(t.ann, "flux sense"), "once per attempt")
    await ask(t, 10)
    t.dice.totals(17)
    assert "Against" not in text(await t.ok(t.ann, "flux sense", points=2))


async def test_impossible_cancel_and_ruling_early(t):
    await t.contact(t.ann)
    await t.rule("Impossible")
    assert "cannot do" in text(t.card())
    t.dice.totals(17)
    await t.ok(t.ann, "manifest")
    gm_card = (await t.step(t.gm, t.card(), "GM")).response
    await t.step(t.gm, gm_card, "Set penalties", reaction=-1, imprint=-1)
    t.dice.totals(10, 10)
    await t.step(t.ann, t.card(), "Try again")
    assert "Ask the Matrix" in labels(t.card())
    await t.step(t.gm, gm_card, "Cancel attempt")
    assert (await t.things(Character))[0].attempt == ""


async def test_the_awaited_player_is_pinged_once_with_a_link_to_the_card(t):
    await t.contact(t.ann)
    await t.rule("No penalties")
    ping = t.public()[-1]
    assert [user.id for user in ping.mentions] == [t.ann.id] and str(t.card().id) in ping.content
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    assert ping.id not in {one.id for one in t.public()} and "Imprint" in labels(t.public()[-1])


async def test_a_new_ping_takes_the_place_of_the_last(t):
    await t.contact(t.ann)
    await t.rule("No penalties")
    t.dice.totals(14)
    await t.step(t.gm, t.card(), "Ask the Matrix")
    (ping,) = [one for one in t.public() if t.ann.id in {user.id for user in one.mentions}]
    assert "to imprint" in ping.content


async def test_a_ping_that_someone_deleted_holds_nothing_up(t):
    await t.contact(t.ann)
    await t.rule("No penalties")
    await t.public()[-1].delete()
    await t.step(t.ann, t.card(), "Withdraw")
    assert await t.owes_nothing()


async def test_a_ping_from_before_keeps_its_buttons_working(t):
    await t.contact(t.ann)
    await t.rule("No penalties")
    ask = next(part["custom_id"] for part in parts(t.card()) if part["label"] == "Ask the Matrix")
    form = await t.send(t.ann, ask)
    t.dice.totals(14)
    await t.send(t.ann, form.modal["custom_id"], {"points": ""})
    assert "Imprint" in labels(t.card())


async def test_a_private_intent_is_for_those_taking_part(t):
    opened = await t.contact(t.ann, intent="Steal the crown", target="The king", private=True)
    assert opened.ephemeral and "crown" in text(t.dm())
    assert not any("crown" in text(message) or "king" in text(message).split() for message in t.public())
    assert "crown" in text(await t.step(t.ann, t.card(), "Details"))
    assert "crown" not in text(await t.step(t.ben, t.card(), "Details"))


@pytest.mark.parametrize(
    ("options", "cost"),
    [
        ({}, 6),
        ({"subjects": "me, Bo, bo"}, 24),
        ({"subjects": "Bo"}, 10),
        ({"subjects": "Bo, Cy, Di"}, 60),
        ({"object": "The gate", "hexes": 3}, 30),
    ],
)
async def test_what_a_ward_costs(t, options, cost):
    opened = await t.contact(t.ann, "ward", rating=2, **options)
    assert opened.ephemeral and f"at -{cost}." in text(opened)
    assert "A ward is being raised" in text(t.card()) and "Ward 2" not in text(t.card())


async def test_a_ward_takes_shields_against_a_later_attack_and_is_ended(t):
    await t.contact(t.ann, "ward", rating=4)
    await t.rule("No penalties")
    await ask(t, 16)
    t.dice.totals(15)
    assert "it takes" in text(await t.step(t.ann, t.card(), "Imprint"))
    assert "15 vs 15\n*Mastery 24 · Reaction +2 · Flux Rating +1 · Cost -12*" in text(t.dm())
    await t.ok(t.gm, "gm wards", subject="Ada", rating=1)
    await t.ok(t.gm, "gm wards", subject="Someone else", rating=9)

    await t.fluxon(t.ben, "Bo")
    await t.accepted(t.ben, "Bo", 17, target="ada")
    assert "Ward -4" in text(t.dm())
    options = menu(t.dm())["options"]
    assert [option["default"] for option in options] == [True, True, False]
    await t.gm.user.select(t.dm(), [options[2]["value"]], custom_id=menu(t.dm())["custom_id"])
    t.dice.totals(10)
    await t.step(t.ben, t.card("Bo"), "Imprint")
    assert "Flux Rating +1 · Ward -9" in text(t.dm())

    await t.ok(t.ann, "character edit", name="Adela")
    status = await t.ok(t.ann, "flux status")
    assert "Ward 4 on Adela" in text(status) and "Ward 1 on Adela" in text(status)
    await t.step(t.ann, status.response, "End ward")
    await t.ok(t.gm, "gm wards", subject="adela", end=True)
    assert [ward.plan.rating for ward in await t.things(Ward)] == [9]


async def test_a_failed_ward_only_spends_the_points(t):
    await t.contact(t.ann, "ward", rating=7)
    await t.rule("No penalties")
    await ask(t, 10)
    t.dice.totals(12)
    assert "fails to take" in text(await t.step(t.ann, t.card(), "Imprint", points=3))
    assert (await t.things(Ward), await t.points(t.ann)) == ([], 27)


async def test_a_hold_and_a_concentration_survive_a_restart(t):
    await t.arcanist(t.ben, "Bo", "Rime Lance")
    cast = await t.ok(t.ben, "cast", spell="Rime Lance")
    await find(t, points=2)
    t.dice.totals(10)
    await t.ok(t.ann, "flux grip")
    await t.restart()
    status = text(await t.ok(t.ann, "flux status"))
    assert "superb hold" in status and "28 of 30" in status
    assert "10/12" in text(await t.step(t.ben, cast.response, "End turn"))
