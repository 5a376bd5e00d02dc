"""Whom a ward covers, and who is told of it."""

import pytest

from bot.play.attempts import wards
from bot.play.core.scene import Caller, Scene
from rules.attempts.attempt import Attempt
from rules.attempts.wards import Ward
from rules.characters.character import Character
from tests.support.table import menu, text


async def grant(t, subject, rating=3):
    return await t.ok(t.gm, "gm wards", subject=subject, rating=rating)


async def choose(t, message, values):
    return await t.gm.user.select(message, values, custom_id=menu(message)["custom_id"])


@pytest.mark.parametrize(
    ("subject", "target"), [("Ada", "ann"), ("ann", "Ada"), ("Ada", "Ann’s lungs"), ("Ann", "the roof and Ada's head")]
)
async def test_a_player_stands_for_their_character(t, bo, subject, target):
    await grant(t, subject)
    await t.contact(t.ben, target=target)
    assert "Wards: -3\nWard 3 on Ada" in text(t.dm())


async def test_a_ward_on_oneself_by_the_players_name_is_priced_so(t, bo):
    assert "Ward 2 on Ada. The ward roll will be at -6" in text(
        await t.contact(t.ann, "ward", rating=2, subjects="Ann")
    )
    told = text(await t.contact(t.ben, "ward", rating=1, subjects=f"{t.ann.mention}, Adda"))
    assert "Ward 1 on Ada, Adda" in told and "is called Adda" in told


async def test_near_matches_are_suggested_and_not_counted(t, bo):
    for subject in ("The Duke of Ash", "Ada", "The gate"):
        await grant(t, subject)
    await t.contact(t.ben, intent="Drown Ann", target="duke")
    assert "None marked.\nNear matches, not marked\nWard 3 on The Duke of Ash\nWard 3 on Ada\n*If" in text(t.dm())
    assert [option["value"] for option in menu(t.dm())["options"]] == ["g1", "g2", "g3"]


async def test_every_ward_can_be_reached_and_none_is_unmarked_unseen(t, ada):
    await grant(t, "Gate")
    for rating in range(1, 28):
        listed = await grant(t, "Duke", rating)
    assert "Ward 27 on Duke" in text(await t.step(t.gm, listed.response, "Next page")) and "Gate" not in text(listed)
    await t.contact(t.ann, target="Duke")
    card = t.dm()
    await choose(t, card, ["g2"])
    assert (await t.things(Attempt))[0].secrets.wards == ("g27", "g28", "g2")
    page = (await t.rule("All wards")).response
    await t.gm.user.click(page, label="Next page")
    await choose(t, page, ["g1"])
    assert (await t.things(Attempt))[0].secrets.wards == ("g2", "g1") and "2 of 28 wards marked" in text(page)
    await t.ok(t.gm, "gm wards", subject="Gate", end=True)
    await t.refused(choose(t, page, []), "have changed")


async def test_ending_a_shared_ward_on_one_subject_leaves_the_others_and_tells_its_maker(t, bo):
    await t.warded(t.ann, "Ada", subjects="me, Bo")
    posted = len(t.public())
    await t.ok(t.gm, "gm wards", subject="ben", end=True)
    assert len(t.public()) == posted
    assert [ward.plan.subjects for ward in await t.things(Ward)] == [("Ada",)]
    assert "Ward 1 on Bo, by a GM's ruling\nWhat is left of it: Ward 1 on Ada." in text(t.dm(t.ann))


async def test_a_granted_ward_is_in_its_subjects_status_and_no_borrowers(t, bo):
    await grant(t, "Ada, Duke", 7)
    status = text(await t.ok(t.ann, "flux status"))
    assert "Ward 7 on Ada" in status and "Duke" not in status
    await t.ok(t.ben, "character edit", name="Duke")
    assert "Ward" not in text(await t.ok(t.ben, "flux status"))


async def test_a_long_subject_is_ended_as_autocomplete_offers_it(t):
    await grant(t, "x" * 150)
    (offered,) = await t.gm.autocomplete(t.channel, "gm wards", "subject", "x")
    assert "1 ward in force" in text(await t.ok(t.gm, "gm wards", subject=offered["value"]))
    assert "0 wards in force" in text(await t.ok(t.gm, "gm wards", subject=offered["name"], end=True))


async def test_ending_one_namesakes_ward_leaves_the_others(t):
    await t.fluxon(t.ann, "Bo")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.gm, "gm wards", subject="Bo (ann), Bo (ben)", rating=5)
    await t.refused(t.do(t.gm, "gm wards", subject="Bo", end=True), "Bo (ann) or Bo (ben)")
    await t.ok(t.gm, "gm wards", subject="Bo (ann)", end=True)
    assert ["Ward 5" in text(await t.ok(one, "flux status")) for one in (t.ann, t.ben)] == [False, True]
    await t.ok(t.gm, "gm wards", subject="Bo", end=True)
    assert "Ward 5" not in text(await t.ok(t.ben, "flux status"))


@pytest.mark.parametrize(("ended", "left"), [("Ada (ann)", 7), ("Ada (NPC)", 3)])
async def test_so_it_does_when_one_of_them_is_an_npc(t, ended, left):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Ada", npc=True)
    await t.ok(t.gm, "gm wards", subject="Ada (NPC)", rating=7)
    await t.ok(t.gm, "gm wards", subject="Ada (ann)", rating=3)
    await t.refused(t.do(t.gm, "gm wards", subject="Ada", end=True), "Ada (ann)", "Ada (NPC)")
    await t.ok(t.gm, "gm wards", subject=ended, end=True)
    assert [one.plan.rating for one in await t.things(Ward)] == [left]


async def test_an_npcs_ward_does_not_spare_their_namesake_and_the_list_tells_them_apart(t):
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.gm, "character create", name="Ada", npc=True)
    await t.ok(t.gm, "gm wards", subject="Ada (NPC)", rating=7)

    def ratings(db):
        scene = Scene(db, Caller(t.guild.id, t.gm.id))
        return wards.ratings_on(scene, scene.things.all(Character))

    assert await t.read(ratings) == {"c1": 0, "n1": 7}
    await t.ok(t.gm, "gm wards", subject="Ada (ann)", rating=7)
    card = (await t.ok(t.gm, "gm wards")).response
    assert [one["label"] for one in menu(card)["options"]] == ["Ward 7 on Ada (NPC)", "Ward 7 on Ada (ann)"]
    await t.contact(t.ann, target="ann")
    assert "Ward 7 on Ada (ann)" in text(t.dm())


async def test_no_ward_ends_if_one_of_the_names_has_none(t):
    await t.fluxon(t.ann, "Bo")
    await t.ok(t.gm, "gm wards", subject="Bo", rating=5)
    await t.refused(t.do(t.gm, "gm wards", subject="Bo, Nobody", end=True), "No such ward is on Nobody")


@pytest.mark.parametrize(
    ("target", "ratings"),
    [("Ada (ann)", []), ("Ada (ben)", [5]), ("Ada (NPC)", [7]), ("Bo (cat)", [3]), ("Bo (NPC)", [9])],
)
async def test_a_target_takes_the_wards_of_the_namesake_whom_it_means(t, target, ratings):
    for member, name in ((t.ann, "Ada"), (t.ben, "Ada"), (t.cat, "Bo"), (t.gm, "Ada"), (t.gm, "Bo")):
        await t.fluxon(member, name, npc=member is t.gm)
    for subject, rating in (("Ada (ben)", 5), ("Ada (NPC)", 7), ("Bo (cat)", 3), ("Bo (NPC)", 9)):
        await t.ok(t.gm, "gm wards", subject=subject, rating=rating)
    await t.contact(t.cat, target=target)
    (attempt,) = await t.things(Attempt)
    found = await t.read(lambda db: wards.on_target(Scene(db, Caller(t.guild.id, t.gm.id)), attempt.request))
    assert [one.plan.rating for one in found] == ratings
