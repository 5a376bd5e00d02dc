"""The cards and the ping say what just happened, and offer what can be done about it."""

import pytest

from bot.cards import live
from bot.cards.characters.status import status
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.core.scene import Caller, Scene
from rules.attempts.attempt import Manifestation
from rules.characters.character import Character
from tests.support.released import migrated, worded
from tests.support.table import boxes, labels, text


def ping(t):
    return [one for one in t.public() if "Open the card" in one.content][-1]


async def loose(t):
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ann, "flux grip")


async def won(t):
    await t.accepted(t.ben, "Bo", 16, kind="contest")


async def test_the_ping_only_calls_and_goes_once_it_is_answered(t, ada):
    await t.contact(t.ann)
    await t.rule("No penalties")
    assert "over to Ada to ask." in text(ping(t)) and "\n" not in text(ping(t)) and not labels(ping(t))
    seen = []
    for total in (9, 9, 18):
        t.dice.totals(total)
        await t.step(t.ann, t.card(), "Ask the Matrix")
        seen.append(t.card().embeds[0].description.splitlines()[-1])
    assert seen == ["The Matrix refuses.", "The Matrix refuses. That makes 2 refusals.", "The Matrix accepts."]
    assert t.public()[-1].id == t.card().id and "Find" not in text(t.card())
    assert "Find: Success" in text(await t.step(t.ben, t.card(), "Details"))
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint")
    assert "Imprints.\nThe Matrix acts." in text(t.card())
    assert "Imprints:" not in text(t.card())
    await t.rule("Narrate", text="Rain falls.")
    assert text(ping(t)).endswith("> Rain falls.")


async def test_a_random_manifestation_under_control_can_be_dismissed(t, ada):
    await loose(t)
    t.dice.totals(14, count=4)
    await t.ok(t.ann, "manifest", kind="random")
    await t.rule("Describe", text="Sparks drift.")
    assert "> Sparks drift." in text(t.card()) and "to take control or let it run" in text(ping(t))
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Take control", points=2)
    assert "can be dismissed" in text(t.card())
    card = text(t.card())
    assert card.index("Sparks drift") < card.index("spending 2") < card.index("In control")
    await t.step(t.ann, t.card(), "Dismiss")
    assert "The manifestation ends" in text(t.card())


async def test_the_loser_of_a_contest_is_told(t, sustained):
    await won(t)
    (told,) = [one for one in t.public() if "Taken over" in one.content]
    assert [user.id for user in told.mentions] == [t.ann.id]
    assert "Bo takes control" in told.content and "It stands" not in told.content
    card = text(t.card("Ada"))
    assert card.index("It stands") < card.index("Bo takes control") and "Over" not in card
    assert (await t.ben.click(t.card("Bo"), label="Dismiss")).modal["title"] == "Dismiss"


async def test_cancelling_a_won_contest_leaves_the_manifestation(t, sustained):
    await won(t)
    await t.rule("Cancel attempt")
    assert await t.things(Manifestation) and "goes on as it was" in text(ping(t))
    await t.step(t.ben, t.card("Bo"), "End manifestation")
    assert not await t.things(Manifestation)


@pytest.mark.parametrize(
    ("total", "stays", "words"), [(17, True, "dismissal fails"), (10, False, "manifestation ends")]
)
async def test_narrating_a_dismissal_follows_its_roll(t, sustained, total, stays, words):
    await won(t)
    t.dice.totals(total)
    await t.step(t.ben, t.card("Bo"), "Dismiss")
    assert "goes on" not in text(t.card("Bo"))
    await t.rule("Narrate", text="It shivers.")
    assert bool(await t.things(Manifestation)) == stays and words in text(ping(t))


async def test_contest_refuses_before_its_form(t, sustained):
    await t.fluxon(t.cat, "Cy", 14, 12)
    await t.refused(t.ann.click(t.card(), label="Contest"), "already holds")
    await t.refused(t.cat.click(t.card(), label="Contest"), "Awareness 22")
    await t.contact(t.ben)
    await t.refused(t.ben.click(t.card("Ada"), label="Contest"), "already in an attempt")


@pytest.mark.parametrize("private", [False, True])
async def test_an_intent_is_added_from_the_card(t, bo, private):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=3)
    await t.contact(t.ann, private=private)
    assert "No intent yet" in text(t.dm())
    await t.refused(t.press(t.ben, t.card(), "Add intent", intent="Mine"), "Ada's to take")
    await t.step(t.ann, t.card(), "Add intent", intent="Stop his heart", target="Duke")
    assert len(t.dms()) == 2 and "Stop his heart" in text(t.dm()) and "Wards: -3" in text(t.dm())
    assert "Add intent" not in labels(t.card()) and "Stop his heart" in text(await t.ok(t.ann, "history"))
    assert ("heart" in text(t.card()) + text(await t.ok(t.ben, "history"))) != private


async def test_status_keeps_the_channelling_buttons_in_an_attempt(t, ada):
    await loose(t)
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux channel", dice=0)
    await t.contact(t.ann)
    assert {"Withdraw", "End turn", "Release"} <= set(labels((await t.ok(t.ann, "flux status")).response))


async def test_a_finished_ward_is_no_longer_being_raised(t, ada):
    await t.warded(t.ann, "Ada")
    assert "being raised" not in text(t.card()) and "warding is done" in text(t.card())


async def test_a_lone_imprint_can_be_interrupted_until_it_is_narrated(t, ada):
    await t.accepted(t.ann, "Ada")
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Imprint", points=3)
    await t.rule("Interrupt")
    assert "interrupted and fails" in text(t.card()) and "Interrupt" not in labels(t.dm())
    assert (await t.things(Character))[0].mood.last.failed and await t.points(t.ann) == 27
    await t.rule("Narrate", text="It gutters.")


async def test_a_hidden_narration_is_posted_without_a_name_and_can_then_be_contested(t, ada):
    await t.fluxon(t.gm, "Warden", npc=True)
    t.dice.totals(10, 10, 14, 10)
    card = (await t.ok(t.gm, "manifest", intent="Seal the vault")).response
    for label in ("No penalties", "Ask the Matrix", "Imprint"):
        await t.step(t.gm, card, label)
    form = await t.gm.click(card, label="Narrate and sustain")
    assert "not told" in form.modal["components"][0]["label"]
    await t.gm.submit_modal(form, {"text": "The Warden's frost climbs."})
    await t.refused(t.do(t.ann, "manifest", kind="contest"), "no manifestation")
    form = await t.gm.click(card, label="Tell the table")
    assert boxes(form)["text"]["value"] == "The Warden's frost climbs."
    await t.gm.submit_modal(form, {"text": "Frost climbs the door."})
    posted = t.public()[-1]
    assert "> Frost climbs the door." in text(posted) and "Tell the table" not in labels(card)
    offered = await t.ann.autocomplete(t.channel, "manifest", "against", "")
    assert [(one["name"], one["value"]) for one in offered] == [("Someone unseen: Frost climbs the door.", "r1")]
    t.dice.totals(10, 10)
    await t.step(t.ann, posted, "Contest")
    assert "Held by Someone unseen.\n> Frost climbs" in text(t.card())
    await t.step(t.gm, card, "End manifestation")
    assert any("someone unseen sustained is over" in text(one) for one in t.public())
    seen = [*t.public(), await t.ok(t.ann, "history"), await t.ok(t.ann, "flux status")]
    assert not any(word in text(one) for one in seen for word in ("Warden", "vault"))
    assert "no longer be contested" in text(await t.send(t.ann, f"fx:{t.guild.id}:1:contest:r1:0"))


async def test_an_attempt_stored_as_words_still_draws_and_loses_its_hint_to_a_new_ruling(t, ada):
    await t.contact(t.ann)
    await t.rule("No penalties")

    await migrated(t, worded("Against the reaction: exactly 0. Against the imprint: exactly 0."))
    await t.refused(t.do(t.ann, "flux sense"), "once per attempt", "exactly 0")
    await t.rule("Set penalties", reaction=-9, imprint=0)
    assert "exactly" not in text(await t.ok(t.ann, "flux status"))
    t.dice.totals(10)
    assert "at least 5" in text(await t.ok(t.ann, "flux sense"))


async def test_drawing_writes_nothing(t, pair):
    def draw(db):
        scene = Scene(db, Caller(t.guild.id, t.gm.id, aside=True))
        in_play = AttemptInPlay.open(scene, "a1")
        cards = [status(scene, in_play.characters[0]), live.opened(in_play), live.stepped(in_play)]
        return len(cards), scene.to_send, list(scene.things.changed())

    assert await t.read(draw) == (3, [], [])
