"""Whom the starter spells can be cast on."""

import pytest

from tests.support.arena import arcanotech, begin, hp, stored, write_spell
from tests.support.table import text


async def fight(t, *spells):
    await arcanotech(t, t.ann, "Ada", *spells, influx=20)
    await arcanotech(t, t.ben, "Bo")
    await begin(t, t.ann, t.ben, {"name": "Orc", "hp": 20})


async def conditions(t, name):
    return [(one.name, one.turns) for one in (await stored(t, name)).fighting.conditions]


@pytest.mark.parametrize("spell", ["Ember Dart", "Knit Flesh", "Rime Lance", "Static Nettle", "Borrowed Face"])
async def test_a_spell_for_one_is_refused_on_two(t, spell):
    await fight(t, spell)
    await t.ok(t.gm, "gm apply", effects="hurt 5", targets="Bo, Orc 1")
    await t.refused(t.do(t.ann, "cast", spell=spell, target="Bo, Orc 1"), "at most 1 target", "Nothing was spent")


async def test_a_spell_that_only_lasts_is_still_laid_when_it_has_a_limit(t):
    await write_spell(t, "Halo", duration="3", effects="targets 2")
    await fight(t, "Halo", "Borrowed Face")
    await t.ok(t.ann, "cast", spell="Borrowed Face")
    await t.ok(t.ann, "cast", spell="Halo", target="Bo")
    assert (await conditions(t, "Ada"), await conditions(t, "Bo")) == ([("Borrowed Face", 100)], [("Halo", 3)])


async def test_a_shield_goes_to_its_one_target(t):
    await fight(t, "Glimmer Shield")
    await t.ok(t.ann, "cast", spell="Glimmer Shield", target="Bo")
    assert (await conditions(t, "Ada"), await conditions(t, "Bo")) == ([], [("Glimmer Shield", 3)])


async def test_steady_aim_helps_a_shot_and_not_a_spell(t):
    await fight(t, "Steady Aim", "Ember Dart")
    await t.ok(t.ann, "cast", spell="Steady Aim")
    t.dice.exactly(15, 2)
    assert "Steady Aim" not in text(await t.ok(t.ann, "cast", spell="Ember Dart", target="Orc"))
    t.dice.exactly(3, 4)
    assert "Steady Aim" in text(await t.ok(t.ann, "attack", target="Orc")) and await hp(t, "Orc 1") == [14]
