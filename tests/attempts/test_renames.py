"""A ward stays on its character, whatever anyone is called."""

import pytest

from rules.attempts.wards import Ward
from tests.attempts.test_wards import grant
from tests.support.table import text


async def rename(t, member, name, **options):
    await t.ok(member, "character edit", name=name, **options)


async def warded(t, target):
    await t.contact(t.cat, target=target)
    card = text(t.dm())
    await t.step(t.cat, t.card("Cy"), "Withdraw")
    return "Wards: -" in card


@pytest.fixture(autouse=True)
async def cy(t, bo):
    await t.fluxon(t.cat, "Cy")


async def test_the_wards_of_others_follow_a_rename(t):
    await t.warded(t.ben, "Bo", subjects="Ada")
    await grant(t, "Ada", 7)
    await rename(t, t.ann, "Eve")
    assert [await warded(t, target) for target in ("Eve", "ann", "Eve's lungs", "Ada")] == [True, True, True, False]
    assert "Ward 1 on Eve" in text(await t.ok(t.ben, "flux status"))
    assert "Ward 7 on Eve" in text(await t.ok(t.ann, "flux status"))
    assert "0 wards" in text(await t.ok(t.gm, "gm wards", subject="Eve", end=True))


@pytest.mark.parametrize("name", ["Ada", "Warden", "The gate"])
async def test_a_borrowed_name_neither_takes_a_ward_nor_shows_one(t, name):
    await t.fluxon(t.gm, "Warden", npc=True)
    await grant(t, name)
    await rename(t, t.ben, name)
    assert "Ward 3" not in text(await t.ok(t.ben, "flux status")) and not await warded(t, "ben")
    assert await warded(t, name)
    await rename(t, t.ben, "Bob")
    assert not await warded(t, "Bob") and await warded(t, name)


async def test_a_maker_cannot_move_their_ward_to_themselves(t):
    await t.warded(t.ben, "Bo", subjects="The gate")
    for name in ("The gate", "Bob"):
        await rename(t, t.ben, name)
    assert [ward.plan.subjects for ward in await t.things(Ward)] == [("The gate",)]


async def test_a_gm_says_which_namesake_is_warded(t):
    await t.fluxon(t.gm, "Bo", npc=True)
    await t.refused(t.do(t.gm, "gm wards", subject="Bo", rating=3), "Bo (NPC)")
    assert "1 ward in force" in text(await grant(t, "Bo (NPC)"))
    assert "Ward 3" not in text(await t.ok(t.ben, "flux status"))
    await grant(t, "Ada")
    await rename(t, t.ben, "Ada")
    await t.refused(t.do(t.gm, "gm wards", subject="ben", end=True), "No such ward")


async def test_a_renamed_npc_keeps_a_ward_whose_maker_never_learns_the_name(t):
    await t.fluxon(t.gm, "Spy", npc=True)
    await t.warded(t.ben, "Bo", subjects="Spy, me")
    for name in ("Traitor", "Usurper"):
        await rename(t, t.gm, name)
    await t.fluxon(t.gm, "Spy", npc=True)
    assert await warded(t, "Usurper") and not await warded(t, "Spy")
    assert "Ward 1 on Usurper, Bo" in text(await t.ok(t.gm, "gm wards"))
    await t.ok(t.gm, "gm wards", subject="Usurper", end=True)
    assert "Ward 1 on Spy" in text(t.dm(t.ben)) and "Usurper" not in text(t.dm(t.ben))
    assert not await warded(t, "Usurper") and await warded(t, "Bo")


@pytest.mark.parametrize("name", ["Ada", "Spy"])
async def test_a_rename_in_the_middle_of_an_attempt_drops_no_ward(t, name):
    await t.fluxon(t.gm, "Spy", npc=True)
    await grant(t, name)
    await t.contact(t.cat, target=f"{name}'s lungs")
    await rename(t, t.gm, "Eve", character=name)
    await t.rule("No penalties")
    assert "Wards: -3\nWard 3 on Eve" in text(t.dm())


@pytest.mark.parametrize("name", ["Ada", "Spy"])
async def test_a_rename_while_the_ward_is_being_raised(t, name):
    await t.fluxon(t.gm, "Spy", npc=True)
    await t.contact(t.ben, "ward", rating=1, subjects=name)
    await t.rule("No penalties")
    await rename(t, t.gm, "Eve", character=name)
    t.dice.totals(14, 8)
    for label in ("Ask the Matrix", "Imprint"):
        await t.step(t.ben, t.card("Bo"), label)
    assert await warded(t, "Eve")
