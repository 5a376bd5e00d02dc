"""/gm undo: what it restores, and the later actions that go with it."""

import json

import pytest

from rules.attempts.attempt import Attempt
from rules.attempts.wards import Ward
from rules.characters.character import Character
from tests.support.table import menu, text


@pytest.fixture(autouse=True)
async def ada(t):
    await t.fluxon(t.ann, "Ada", 13, 11, points=10, will=12)


@pytest.fixture
async def adept(t):
    await t.fluxon(t.ben, "Bo")


async def offer_for(t, label):
    offer = (await t.ok(t.gm, "gm undo")).response
    option = next(one for one in menu(offer)["options"] if label in one["label"])
    await t.gm.select(offer, [option["value"]], custom_id=menu(offer)["custom_id"])
    return offer


async def dependants(t, label):
    return text(await offer_for(t, label)).partition("depend on it")[2].partition("What will change")[0]


async def test_undo_shows_the_change_restores_it_and_tells_the_table(t):
    before = await t.state()
    t.dice.totals(10)
    await t.ok(t.ann, "flux find", points=4)
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "Flux Points 6 → 10" in text(offer) and "carry +2 → none" in text(offer)
    second = (await t.ok(t.gm, "gm undo")).response
    await t.step(t.gm, offer, "Confirm")
    assert await t.state() == before
    assert "took back 1 action" in text(t.public()[-1])
    assert "undone\n✅ Ada · Find" in text(await t.ok(t.ann, "history"))
    await t.refused(t.press(t.gm, second, "Confirm"), "already been undone")


async def test_undo_names_what_depends_on_it_and_leaves_the_rest(t, adept):
    t.dice.totals(10, 10, 10)
    await t.ok(t.ann, "flux find")
    await t.ok(t.ben, "flux find", points=1)
    offer = (await t.ok(t.gm, "gm undo")).response
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    await t.ok(t.ann, "flux grip", points=2)
    async with t.unchanged():
        assert "More has happened" in text(await t.press(t.gm, offer, "Confirm"))
    assert "depend on it" in text(offer) and "Ada · Grip" in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert [(one.fluxon.points, bool(one.fluxon.find)) for one in await t.things(Character)] == [
        (10, False),
        (29, True),
    ]


async def test_undo_takes_back_the_clock_and_an_attempt(t, adept):
    await t.contact(t.ben, find_points=3)
    card = t.card()
    await t.ok(t.gm, "gm time", days=2)
    for _ in range(2):
        await t.step(t.gm, (await t.ok(t.gm, "gm undo")).response, "Confirm")
    assert await t.things(Attempt) == [] and "Day 1, 00:00" in text(await t.ok(t.ben, "flux status"))
    assert text(next(one for one in t.public() if one.id == card.id)) == "This attempt was taken back."
    assert await t.points(t.ben) == 30


async def test_a_plain_roll_can_be_undone_and_never_stands_in_the_way(t):
    t.dice.totals(10, 10)
    await t.ok(t.ann, "flux find", points=5)
    await t.ok(t.ann, "roll", what="3d")
    offer = (await t.ok(t.gm, "gm undo")).response
    assert "Ada · Roll" in text(offer)
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    assert "depend" not in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert await t.points(t.ann) == 10


async def test_undo_knows_what_relied_on_something_being_gone(t, adept):
    for command in ("combat start", "combat end", "combat start"):
        await t.ok(t.gm, command)
    assert "An encounter begins" in await dependants(t, "encounter is over")
    for subject in ("Duke", "Earl"):
        await t.ok(t.gm, "gm wards", subject=subject, rating=2)
        await t.ok(t.gm, "gm wards", subject=subject, end=True)
    await t.accepted(t.ben, "Bo", target="duke")
    assert "Reaction" in await dependants(t, "ended: Ward 2 on Duke")
    assert await dependants(t, "ended: Ward 2 on Earl") == ""

    await t.fluxon(t.cat, "Cy")
    await t.contact(t.cat, kind="contest")
    await t.step(t.gm, t.dm(), "Cancel attempt")
    await t.step(t.ben, t.card("Bo"), "Withdraw")
    assert "withdrawn" in await dependants(t, "cancels")


async def test_undo_names_what_went_by_a_withdrawal_a_marked_ward_or_a_full_balance(t, adept):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await t.contact(t.ben, target="The castle")
    await t.gm.user.select(t.dm(), [menu(t.dm())["options"][0]["value"]])
    await t.rule("No penalties")
    await t.ok(t.gm, "gm wards", subject="Duke", end=True)
    t.dice.totals(14, 10, 10, 10)
    await t.step(t.ben, t.card("Bo"), "Ask the Matrix")
    assert "Reaction" in await dependants(t, "Ward ended")

    await t.fluxon(t.cat, "Cy")
    await t.ok(t.cat, "manifest", kind="contest")
    await t.step(t.cat, t.card("Cy"), "Withdraw")
    await t.step(t.ben, t.card("Bo"), "Imprint")
    assert "Imprints" in await dependants(t, "withdrawn")

    for change in (-5, 5):
        await t.ok(t.gm, "gm points", character="Ada", change=change)
    await t.ok(t.gm, "gm time", days=3)
    assert "Time passes" in await dependants(t, "Ada · Flux Points")


async def test_undoing_a_creation_leaves_the_next_character_and_keeps_them_active(t):
    for name in ("Oops", "Warden"):
        await t.ok(t.gm, "character create", name=name, npc=True)
    offer = (await t.ok(t.gm, "gm undo")).response
    await t.gm.select(offer, [menu(offer)["options"][1]["value"]], custom_id=menu(offer)["custom_id"])
    await t.step(t.gm, offer, "Confirm")
    listed = text(await t.ok(t.gm, "character list"))
    assert "▶️ Warden" in listed and "Oops" not in listed


async def test_undoing_a_deletion_names_the_time_that_passed(t):
    await t.ok(t.gm, "gm points", character="Ada", change=-5)
    await t.step(t.ann, (await t.ok(t.ann, "character delete")).response, "Confirm")
    await t.ok(t.gm, "gm time", days=3)
    offer = await offer_for(t, "Deleted")
    assert "Time passes" in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert await t.points(t.ann) == 5


async def test_undoing_a_wards_end_names_a_later_rename(t, adept):
    await t.warded(t.ben, "Bo")
    await t.ok(t.gm, "gm wards", subject="Bo", end=True)
    await t.ok(t.ben, "character edit", name="Bea")
    await t.step(t.gm, await offer_for(t, "Ward ended"), "Confirm")
    (ward,), (_, character) = await t.things(Ward), await t.things(Character)
    assert character.name in ward.plan.subjects


async def test_undoing_an_unprepare_names_the_spells_removal(t):
    await t.arcanist(t.ann, "Cy", "Ember Dart")
    await t.ok(t.ann, "spell unprepare", spell="Ember Dart")
    await t.ok(t.gm, "gm spell", name="Ember Dart", remove=True)
    await t.step(t.gm, await offer_for(t, "Unprepared"), "Confirm")
    assert (await t.sheet(t.ann))["arcanist"]["prepared"] == ["Ember Dart"]
    await t.ok(t.ann, "cast", spell="Ember Dart")


async def test_undoing_a_new_spell_names_the_import_that_prepared_it(t):
    await t.arcanist(t.ann, "Cy")
    sheet = await t.sheet(t.ann)
    sheet["arcanist"]["prepared"] = ["Frob"]
    await t.ok(t.gm, "gm spell", name="Frob", school="Fire", type="Weapon")
    await t.ok(t.ben, "character import", file=("a.json", json.dumps(sheet).encode()))
    assert (await t.sheet(t.ben))["arcanist"]["prepared"] == ["Frob"]
    await t.step(t.gm, await offer_for(t, "Added Frob"), "Confirm")
    assert [one.name for one in await t.things(Character) if one.owner == t.ben.id] == []
