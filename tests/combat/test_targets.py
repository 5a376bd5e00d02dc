"""Whom a typed name means."""

import pytest

from tests.support.arena import arcanotech, begin, hp, stored
from tests.support.table import text


@pytest.fixture
async def ogres(t):
    await arcanotech(t, t.gm, "Ogre", npc=True)
    await arcanotech(t, t.ann, "Ada", "Ember Dart", "Rime Lance")
    await begin(t, t.ann, {"name": "Ogre"}, {"name": "Ogre", "hidden": True})


async def test_the_name_that_copies_were_made_from_means_the_one_still_standing(t, ogres):
    t.dice.exactly(19, 4)
    await t.ok(t.ann, "attack", target="ogre")
    await t.refused(t.do(t.gm, "combat damage", target="Ogre", amount=1), "Ogre 1 or Ogre 2")
    await t.ok(t.gm, "combat damage", target="Ogre 2", amount=20)
    await t.ok(t.gm, "combat damage", target="Ogre", amount=3)
    await t.ok(t.gm, "combat condition", target="Ogre", name="Prone")
    t.dice.exactly(19, 2)
    await t.ok(t.gm, "attack", character="Ogre", target="Ada")
    assert await hp(t, "Ogre", "Ogre 1", "Ogre 2", "Ada") == [20, 13, 0, 18]
    assert (await stored(t, "Ogre 1")).fighting.conditions and not (await stored(t, "Ogre")).fighting.conditions
    await t.ok(t.gm, "combat heal", target="Ogre 2", amount=5)
    await t.ok(t.gm, "combat edit", target="Ogre 2", hidden=False)
    await t.refused(t.do(t.ann, "cast", spell="Ember Dart", target="Ogre"), "Ogre 1 or Ogre 2")


@pytest.mark.parametrize("slip", ["Og", "Orge", "Ogre1", "Oger 1", "Ogre 2", "Ogre 7"])
async def test_a_near_miss_asks_before_anything_is_spent(t, ogres, slip):
    await t.refused(t.do(t.ann, "cast", spell="Ember Dart", target=f"the gate, {slip}"), "Did you mean Ogre 1?")
    await t.refused(t.do(t.ann, "attack", target=slip), "Did you mean Ogre 1?")


@pytest.mark.parametrize("other", ["the gate", '"Ore"'])
async def test_any_other_text_shows_the_dice_and_applies_nothing(t, ogres, other):
    t.dice.exactly(19, 4)
    assert "nothing is applied" in text(await t.ok(t.ann, "attack", target=other))
    assert await hp(t, "Ogre 1") == [20]


async def test_an_attack_spell_asks_for_a_target_but_a_push_keeps_the_one_it_has(t, ogres):
    await t.refused(t.do(t.ann, "cast", spell="Rime Lance"), "needs a target: Ogre 1?")
    await t.ok(t.ann, "cast", spell="Rime Lance", target="Ogre")
    t.dice.exactly(1)
    assert "6/12" in text(await t.ok(t.ann, "cast", spell="Rime Lance", push=1))


async def test_out_of_an_encounter_only_what_is_not_hostile_is_given(t):
    await t.ok(t.gm, "gm spell", name="Glimmer Shield", effects="shield 4")
    await arcanotech(t, t.ann, "Ada", "Glimmer Shield", "Ember Dart", influx=20)
    await arcanotech(t, t.ben, "Smith, John")
    for name in ("Guide", "Lurker"):
        await t.ok(t.gm, "character create", name=name, npc=True)
    t.dice.totals(10)
    await t.ok(t.gm, "roll", what="IQ", character="Guide", hidden=False)
    await t.refused(t.do(t.ann, "cast", spell="Glimmer Shield", target="Guid"), "Did you mean Guide?")
    shown = text(await t.ok(t.ann, "cast", spell="Glimmer Shield", target="smith, john, Guide, Lurker, Lurkes"))
    assert shown.count("Takes hold") == 1 and "Guide: The GM is told" in shown and "Lurker, Lurkes" in shown
    given = [bool((await stored(t, name)).fighting.conditions) for name in ("Smith, John", "Guide", "Lurker", "Ada")]
    assert given == [True, True, False, False]
    t.dice.exactly(19, 4)
    assert "nothing is applied" in text(await t.ok(t.ann, "attack", target="Guide"))
