"""A file and exports written at 2bcc6ed, of the same game, in today's bot.

Ann's Fern raised a marzipan palace past a ward, and has sensed her next attempt. Cy has laid Slow Burn on an
ogre and gathers Long Burn, and Bo has yet to defend. history.txt is the GM's /history at that release.
"""

import pytest

from tests.support.arena import hp, undo, up
from tests.support.journal import erase, on_disk, undo_offer, whole_history
from tests.support.released import Release
from tests.support.table import open_table, text

RELEASE = Release(2)
both = pytest.mark.parametrize("load", [RELEASE.from_file, RELEASE.from_export], ids=["file", "export"])


@pytest.fixture
async def t(tmp_path):
    async with open_table(tmp_path / "data", gm=False) as table:
        yield table


def lines(history):
    return [line for line in history.splitlines() if line and line != "History" and "· page" not in line]


@both
async def test_its_history_reads_word_for_word_as_it_did(t, load):
    await load(t)
    assert lines(await whole_history(t, t.gm)) == lines(RELEASE.read(t, "history.txt"))
    assert "Ogre · HT: Critical success." in await whole_history(t, t.ben)


async def test_its_buttons_work_and_its_spells_still_deal_damage_each_turn(t):
    await RELEASE.from_file(t)
    t.dice.totals(7)
    assert "Defends" in text(await t.send(t.ben, RELEASE.here(t, RELEASE.ids["Dodge"])))
    t.dice.totals(10)
    assert "Flux Mastery" in text(await t.send(t.ann, RELEASE.here(t, RELEASE.ids["Roll again"])))
    await t.ok(t.gm, "combat next")
    (before,) = await hp(t, "Ogre 1")
    t.dice.exactly(19)
    await t.ok(t.gm, "combat next")
    assert up(t) == "Cy" and await hp(t, "Ogre 1") == [before]
    t.dice.exactly(1, 2)
    await t.ok(t.gm, "combat next")
    assert await hp(t, "Ogre 1") == [before - 3]


@both
async def test_a_sense_and_a_ward_in_a_roll_are_still_known(t, load):
    await load(t)
    assert "at least 10" in text(await t.ok(t.ann, "flux status"))
    offer = await t.ok(t.gm, "gm reveal", attempt="A marzipan palace")
    assert "ward" in text(offer).partition("They would see")[0]


async def test_its_actions_are_undone_in_todays_shapes(t):
    await RELEASE.from_file(t)
    await undo(t)
    await t.step(t.gm, await undo_offer(t, "Long Burn"), "Confirm")
    assert (await t.sheet(t.cat))["arcanist"]["reserve"] == 18
    await t.step(t.gm, await undo_offer(t, "Added Slow Burn"), "Confirm")
    await t.step(t.gm, await undo_offer(t, "Sense"), "Confirm")
    assert "at least 10" not in text(await t.ok(t.ann, "flux status"))


@both
async def test_an_erasure_leaves_nothing_of_a_player(t, load):
    await load(t)
    await erase(t, t.ann)
    assert not any(on_disk(t, word) for word in ("Fern", "marzipan", str(t.ann.id)))
    assert "Sugar towers" in await whole_history(t, t.gm)


async def test_its_character_export_imports(t):
    await t.ok(t.ann, "character import", file=("cy.json", RELEASE.read(t, "character.json").encode()))
    assert (await t.sheet(t.ann))["arcanist"]["prepared"] == ["Glimmer Shield", "Knit Flesh"]
