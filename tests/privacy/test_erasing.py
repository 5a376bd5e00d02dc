"""What an erasure leaves for the others."""

import re

import pytest

from tests.support.journal import erase, on_disk, whole_history
from tests.support.released import migrated
from tests.support.rooms import backroom, shut_out
from tests.support.table import labels, text


async def as_schema_2_wrote_it(t):
    def work(db):
        db.create_function("unquoted", 1, lambda doc: re.sub(r',"quoting":"\w+"|"quoting":"\w+",', "", doc))
        db.execute(
            "UPDATE journal SET public = unquoted(public), private = unquoted(private), secret = unquoted(secret)"
        )

    await migrated(t, work)


@pytest.mark.parametrize("visibility", ["table", "me", "gm"])
async def test_the_opponent_that_they_typed_goes_from_a_released_contest(t, visibility):
    for member, name, opponent in ((t.ann, "Ada", "Landlord"), (t.ben, "Bo", "Bailiff")):
        await t.ok(member, "character create", name=name)
        t.dice.totals(10, 9)
        await t.ok(member, "roll", what="Will", against="17", opponent=opponent, visibility=visibility)
        if visibility == "gm":
            await t.rule(next(label for label in labels(t.dm()) if label.startswith(("Post", "Show", "Tell"))))
    await as_schema_2_wrote_it(t)
    assert "Landlord" in await whole_history(t, t.gm)
    await erase(t, t.ann)
    assert not on_disk(t, "Landlord") and "Bailiff" in await whole_history(t, t.gm)


async def fight(t, *members):
    await t.ok(t.gm, "combat start")
    for place, (member, name) in enumerate(members):
        await t.ok(member, "character create", name=name)
        await t.ok(member, "combat join", initiative=9 - place)
    await t.ok(t.gm, "combat next")


async def test_whoever_is_up_next_is_called_with_their_buttons(t):
    await fight(t, (t.ann, "Quillon"), (t.ben, "Bo"), (t.cat, "Cy"))
    await erase(t, t.ann)
    card = t.public()[-1]
    assert t.ben.mention in card.content and "Quillon" not in text(card)
    assert {"Take cover", "End turn"} <= set(labels(card))
    assert t.cat.mention in text(await t.step(t.ben, card, "End turn"))


async def test_nobody_is_called_when_the_turn_has_not_passed(t):
    await fight(t, (t.ben, "Bo"), (t.ann, "Quillon"))
    before = len(t.public())
    await erase(t, t.ann)
    assert len(t.public()) == before


async def test_an_erased_gm_is_not_called_to_play_an_npc(t):
    await t.ok(t.admin, "campaign gm", user=t.cat)
    await fight(t, (t.gm, "Quillon"))
    await t.ok(t.gm, "character create", name="Ogre", npc=True)
    await t.ok(t.gm, "combat join", character="Ogre", initiative=1)
    await erase(t, t.gm)
    (card,) = [one for one in t.public() if "End turn" in labels(one)][1:]
    assert t.cat.mention in card.content and not on_disk(t, str(t.gm.id))


async def test_a_fight_that_they_cannot_see_does_not_stop_their_erasure(t):
    back = backroom(t, t.ann, t.ben)
    await t.ok(t.gm, "combat start", where=back)
    for member, name, initiative in ((t.ann, "Quillon", 9), (t.ben, "Bo", 1)):
        await t.ok(member, "character create", name=name)
        await t.ok(member, "combat join", initiative=initiative, where=back)
    await t.ok(t.gm, "combat next", where=back)
    await shut_out(t, back, t.ann)
    before = len(t.public())
    await erase(t, t.ann)
    assert t.ben.mention in t.public(back)[-1].content and len(t.public()) == before
    assert not on_disk(t, "Quillon")
