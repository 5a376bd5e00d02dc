"""Narrations, descriptions and tables' results that reach the hit points."""

import pytest

from bot.store.records import InboxItem
from tests.privacy.test_places import private_channel
from tests.support.arena import begin, choices, fill, gurps, hp, stored, undo
from tests.support.table import boxes, labels, text


def picked(form):
    return [name for name, option in choices(form, "targets").items() if option.get("default")]


async def opened(t, label, card=None):
    return await t.gm.user.click(card or t.dm(), label=label)


async def send(t, form, **typed):
    """As a client does: whatever is not changed goes as it was filled in."""
    filled = {name: box["value"] for name, box in boxes(form).items() if box.get("value")}
    return await fill(t.gm.user, form, **{**filled, "targets": picked(form), **typed})


async def narrate(t, label="Narrate", **typed):
    result = await send(t, await opened(t, label, gm_card(t, label)), **{"text": "It happens.", **typed})
    assert "⚠️" not in text(result), text(result)
    return result


def gm_card(t, label):
    return [one for one in t.dms() if label in labels(one)][-1]


async def imprinted(t, member=None, name="Ada", **options):
    await t.accepted(member or t.ann, name, 15, **options)
    t.dice.totals(10)
    await t.step(member or t.ann, t.card(name), "Imprint")


async def conditions(t, name):
    return [one.name for one in (await stored(t, name)).fighting.conditions]


def table_text(t, where=None):
    return "\n".join(map(text, t.public(where)))


@pytest.fixture
async def orcs(t, ada):
    await gurps(t, t.gm, "Grak", npc=True, DR=2)
    await gurps(t, t.gm, "Urz", npc=True, DR=5)
    await begin(t, t.ann, {"name": "Grak"}, {"name": "Urz"})


async def test_a_falling_tower_and_its_undo(t, orcs):
    await t.ok(t.gm, "gm wards", subject="Urz 1", rating=1)
    await imprinted(t, target="Grak, Urz")
    before, form = await t.state(), await opened(t, "Narrate")
    assert picked(form) == ["Grak 1", "Urz 1"]
    assert [name for name, one in choices(form, "targets").items() if "Warded at 1" in one["description"]] == ["Urz 1"]
    t.dice.totals(11)
    result = await send(t, form, text="The tower falls.", effects="hurt 3d cr")
    assert await hp(t, "Grak 1", "Urz 1") == [11, 14] and "DR 5" in text(result)
    (card,) = (text(one) for one in t.public() if "What the Flux does" in text(one))
    assert card.index("The tower falls") < card.index("11") < card.index("Urz") and "DR" not in table_text(t)
    assert "The tower falls" not in text(t.public()[-1])
    await undo(t)
    assert await t.state() == before


async def test_picks_fall_in_the_menus_order_however_they_arrive(t, orcs):
    await imprinted(t, target="Grak, Urz")
    for order in (["Urz 1", "Grak 1"], ["Grak 1", "Urz 1"]):
        t.dice.exactly(1, 100)
        await narrate(t, effects="first hurt 5\n50% hurt 1", targets=order)
        assert await hp(t, "Grak 1", "Urz 1") == [14, 20]
        await undo(t)


async def test_the_name_that_copies_were_made_from_picks_the_copies(t, ada):
    await gurps(t, t.gm, "Orc", npc=True)
    await begin(t, t.ann, {"name": "Orc", "count": 2})
    await imprinted(t, target="orc")
    assert picked(await opened(t, "Narrate")) == ["Orc 1", "Orc 2"]


@pytest.mark.parametrize(
    ("effects", "targets", "cause"),
    [
        ("hrut 3d", ["Ada"], "Did you mean hurt"),
        ("hurt 3", [], "fall on nobody"),
        ("self heal 1", ["Ada"], "nobody casts"),
    ],
)
async def test_a_refused_line_keeps_the_narration(t, ada, effects, targets, cause):
    await imprinted(t)
    form = await opened(t, "Narrate")
    refusal = await t.refused(send(t, form, text="Boom.", effects=effects, targets=targets), cause)
    form = await t.gm.user.click(refusal.response, label="Correct it")
    assert (boxes(form)["text"]["value"], boxes(form)["effects"]["value"], picked(form)) == ("Boom.", effects, targets)
    await send(t, form, effects="hurt 3", targets=["Ada"])
    assert await hp(t, "Ada") == [7] and "Boom." in text(t.card())


async def test_a_narration_that_a_contest_holds_up_keeps_its_effects(t, bo):
    await imprinted(t)
    form = await opened(t, "Narrate")
    await t.contact(t.ben, kind="contest")
    assert "Not posted yet" in text(await send(t, form, text="Boom.", effects="hurt 3", targets=["Bo"]))
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    assert await hp(t, "Bo") == [10]
    await send(t, await opened(t, "Narrate", gm_card(t, "Narrate")))
    assert await hp(t, "Bo") == [7]


async def test_what_is_sustained_ends_with_it_and_the_rest_stays(t, bo):
    await t.ok(t.gm, "gm apply", effects="+1 DR", targets="Bo")
    await imprinted(t, target="Bo")
    await narrate(t, "Narrate and sustain", effects="-2 attack; mark Soaked for 5")
    assert await conditions(t, "Bo") == ["Effect 1", "Effect 2", "Soaked"]
    await t.step(t.ann, t.card(), "End manifestation")
    assert await conditions(t, "Bo") == ["Effect 1", "Soaked"] and "No longer has Effect 2" in table_text(t)
    await undo(t)
    assert len(await conditions(t, "Bo")) == 3


@pytest.mark.parametrize(("total", "ending"), [(18, "dismissed"), (18, "reshaped"), (3, "wild")])
async def test_it_ends_with_it_after_a_takeover_too(t, bo, total, ending):
    await imprinted(t, target="Bo")
    await narrate(t, "Narrate and sustain", effects="mark Held")
    await t.accepted(t.ben, "Bo", total, kind="contest")
    assert await conditions(t, "Bo") == ["Held"]
    if ending != "wild":
        t.dice.totals(10)
        await t.step(t.ben, t.card("Bo"), "Dismiss" if ending == "dismissed" else "Imprint")
    if ending == "dismissed":
        await narrate(t)
    else:
        await narrate(t, "Narrate and sustain", effects="mark Drenched", targets=["Ada"])
        assert [await conditions(t, name) for name in ("Ada", "Bo")] == [["Drenched"], ["Held"]]
        await t.step(t.gm, gm_card(t, "End manifestation"), "End manifestation")
    assert [await conditions(t, name) for name in ("Ada", "Bo")] == [[], []]


async def test_a_player_who_ends_it_learns_nothing_of_an_unseen_bearer(t, ada):
    await gurps(t, t.gm, "Lurker", npc=True)
    await imprinted(t)
    await narrate(t, "Narrate and sustain", effects="mark Held", targets=["Lurker"])
    assert await conditions(t, "Lurker") == ["Held"] and "What the Flux does" not in table_text(t)
    ended = await t.step(t.ann, t.card(), "End manifestation")
    assert not await conditions(t, "Lurker") and "Lurker" not in text(ended) + table_text(t)


async def test_a_hidden_npcs_effects_land_without_its_name(t, ada):
    await t.fluxon(t.gm, "Warden", npc=True)
    card = (await t.contact(t.gm, target="Ada")).response
    await t.step(t.gm, card, "No penalties")
    t.dice.totals(14, 10)
    await t.step(t.gm, card, "Ask the Matrix")
    await t.step(t.gm, card, "Imprint")
    await narrate(
        t, "Narrate and sustain", text="The Warden laughs.", effects="hurt 4; -1 rolls", targets=["Ada", "Warden"]
    )
    assert await hp(t, "Ada", "Warden") == [6, 6] and "6/10" in table_text(t)
    await t.step(t.gm, gm_card(t, "End manifestation"), "End manifestation")
    seen = table_text(t) + "".join([text(await t.ok(t.ann, look)) for look in ("history", "recap", "flux status")])
    assert "No longer has" in seen and "Warden" not in seen and "laughs" not in seen


async def test_it_is_told_where_it_happens_though_its_target_fights_elsewhere(t, bo):
    await begin(t, t.ben)
    lobby, t.channel = t.channel, private_channel(t, t.gm, t.ann)
    await imprinted(t, target="Bo")
    await narrate(t, text="A secret bolt.", effects="hurt 2")
    assert await hp(t, "Bo") == [8] and "secret bolt" in table_text(t) and "secret bolt" not in table_text(t, lobby)


@pytest.fixture
async def lightning(t, bo):
    """Ada has let ball lightning loose in a fight with five others, of whom Cy is warded."""
    await t.fluxon(t.cat, "Cy")
    await gurps(t, t.gm, "Orc", npc=True)
    await gurps(t, t.gm, "Absent", npc=True)
    await t.ok(t.gm, "gm wards", subject="Cy", rating=3)
    await begin(t, t.ann, t.ben, t.cat, {"name": "Orc", "count": 3})
    t.dice.totals(10, 10)
    for command in ("flux find", "flux grip"):
        await t.ok(t.ann, command)
    t.dice.totals(14, count=4)
    await t.ok(t.ann, "manifest", kind="random")


CAUGHT = ["Bo", "Orc 1", "Orc 2", "Orc 3"]


async def test_ball_lightning_goes_from_the_dm_to_four_characters_in_one_form(t, lightning):
    form = await opened(t, "Describe")
    assert picked(form) == CAUGHT and "Ball lightning" in boxes(form)["text"]["value"]
    t.dice.exactly(3, 4)
    await send(t, form)
    assert await hp(t, *CAUGHT, "Ada", "Cy", "Absent") == [3, 13, 13, 13, 10, 10, 20]
    assert "to take control" in text(t.public()[-1]) and "Effects, applied" in text(gm_card(t, "Apply"))


@pytest.mark.parametrize(("total", "fluxon"), [(17, []), (18, ["Ada"])])
async def test_only_a_critical_failure_of_control_turns_it_on_the_fluxon(t, lightning, total, fluxon):
    await narrate(t, "Describe", effects="")
    t.dice.totals(total)
    await t.step(t.ann, t.card(), "Take control")
    form = await opened(t, "Apply")
    assert picked(form) == CAUGHT + fluxon
    t.dice.exactly(1, 1)
    await send(t, form)
    assert await hp(t, "Bo", "Ada") == [8, 8 if fluxon else 10]


@pytest.mark.parametrize(("controlled", "left"), [(True, []), (False, ["Dazzled"])])
async def test_a_random_ones_conditions_end_when_it_is_dismissed(t, lightning, controlled, left):
    await narrate(t, "Describe", effects="mark Dazzled")
    if controlled:
        t.dice.totals(10)
        await t.step(t.ann, t.card(), "Take control")
    await t.step(t.ann, t.card(), "Dismiss" if controlled else "Let it run")
    assert await conditions(t, "Bo") == left


async def test_a_row_that_catches_nobody_is_described_as_it_comes(t, ada):
    t.dice.totals(10, 10)
    for command in ("flux find", "flux grip"):
        await t.ok(t.ann, command)
    t.dice.totals(14, count=4)
    await t.ok(t.ann, "manifest", kind="random")
    await narrate(t, "Describe")
    assert await hp(t, "Ada") == [10] and "Effects to apply\n2d burn" in text(gm_card(t, "Apply"))


async def lashed_back(t):
    """Row 17, of 1d cutting."""
    t.dice.totals(10, 18, 16)
    for command in ("flux find", "flux grip"):
        await t.ok(t.ann, command)


@pytest.mark.parametrize("post_first", [True, False])
async def test_a_failure_is_applied_to_the_fluxon_before_or_after_it_is_posted(t, bo, post_first):
    await lashed_back(t)
    card = (await t.rule("Post")).followups[0] if post_first else t.dm()
    form = await opened(t, "Apply", card)
    assert (boxes(form)["effects"]["value"], picked(form)) == ("hurt 1d cut", ["Ada"])
    await t.refused(send(t, form, effects="none"), "nothing to apply")
    t.dice.exactly(4)
    await send(t, await opened(t, "Apply", card))
    if not post_first:
        assert not (await t.step(t.gm, card, "Post")).followups
    assert await hp(t, "Ada", "Bo") == [4, 10] and not await t.things(InboxItem)
    assert not any("Apply" in labels(one) for one in t.dms())


async def test_only_a_gm_applies(t, ada):
    await lashed_back(t)
    assert "Only a GM" in text(await t.send(t.ann, f"fx:{t.guild.id}:1:result:o1~1~c1~{t.channel.id}:17"))


async def test_a_disaster_suggests_the_attempts_fluxons(t, bo):
    await t.accepted(t.ann, "Ada")
    t.dice.totals(18, 16)
    await t.step(t.ann, t.card(), "Imprint")
    card = (await t.rule("Failure Table")).followups[0]
    assert picked(await opened(t, "Apply", card)) == ["Ada"]


async def test_a_spontaneous_one_suggests_whoever_last_acted_there(t, bo):
    await t.fluxon(t.cat, "Cy")
    await t.ok(t.gm, "gm wards", subject="Bo", rating=1)
    t.dice.totals(10, 10, 10, 3)
    for member, where in ((t.ann, None), (t.ben, None), (t.cat, t.guild.create_text_channel("away"))):
        await t.ok(member, "flux find", where=where)
    t.dice.totals(14, count=4)
    await t.ok(t.gm, "gm spontaneous")
    assert picked(await opened(t, "Apply")) == ["Ada"]
