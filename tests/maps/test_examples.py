"""The rules' worked examples for maps, played through the commands."""

import pytest

from tests.support.arena import arcanotech, gurps, hp, newest, stored, write_spell
from tests.support.files import SAMPLES
from tests.support.maps import cells, on_map, shown
from tests.support.table import text

needs_samples = pytest.mark.skipif(not (SAMPLES / "maps").is_dir(), reason="the sample maps are not here")


def sample(name):
    return name, (SAMPLES / "maps" / name).read_bytes()


def rat(name, at):
    return {"name": name, "called": name, "at": at}


async def test_a_walk(t):
    await gurps(t, t.ann, "Ada", Basic_Move=5)
    await on_map(t, (t.ann, "B2"), rat("Rat", "T14"))
    await t.refused(t.do(t.ann, "move", to="G5"), "The way to G5 is 6 m", "5 m left")
    assert "Walks to F5 (5 m)" in text(await t.ok(t.ann, "move", to="f5"))
    await t.refused(t.do(t.ann, "move", to="F6"), "0 m left")


async def test_a_long_shot(t):
    await gurps(t, t.ann, "Ada")
    await t.ok(t.ann, "character attack", name="Bow", damage="1d imp", level=14, ranged=True)
    await on_map(t, (t.ann, "A1"), rat("Rat", "I7"))
    t.dice.totals(11)
    shot = text(await t.ok(t.ann, "attack", target="Rat", using="Bow"))
    assert "10 yards" in shot and "Missed" in shot
    t.dice.exactly(3, 3, 4, 2)
    assert "Hit" in text(await t.ok(t.ann, "attack", target="Rat", using="Bow"))
    t.dice.exactly(4, 5, 5, 2)
    assert "Hit" in text(await t.ok(t.ann, "attack", target="Rat", using="Bow", range=2))


async def test_a_blast(t):
    await write_spell(t, "Blast", cost=1, damage="5", area="2", effects="burst 3")
    await arcanotech(t, t.ann, "Ada", "Blast")
    await on_map(t, (t.ann, "A1"), rat("Aimed", "E5"), rat("Near", "G7"), rat("Far", "H7"))
    t.dice.exactly(15)
    await t.ok(t.ann, "cast", spell="Blast", target="Aimed")
    assert await hp(t, "Aimed", "Near", "Far") == [5, 8, 10]


async def test_a_cone(t):
    await write_spell(t, "Wave", cost=1, damage="5", effects="cone 8")
    await arcanotech(t, t.ann, "Ada", "Wave")
    await on_map(t, (t.ann, "A5"), rat("Aimed", "E5"), rat("Inside", "F7"), rat("Wide", "D8"), rat("Far", "J5"))
    t.dice.exactly(15)
    await t.ok(t.ann, "cast", spell="Wave", target="Aimed")
    assert await hp(t, "Aimed", "Inside", "Wide", "Far", "Ada") == [5, 5, 10, 10, 20]


async def test_a_shove(t):
    await write_spell(t, "Shove", cost=1, effects="push 3")
    await write_spell(t, "Long", cost=15)
    await arcanotech(t, t.ann, "Ada", "Shove")
    await arcanotech(t, t.ben, "Bo", "Long", influx=7, recovery=0)
    await on_map(t, (t.ben, "C1"), (t.ann, "A1"), walls="F1")
    await t.ok(t.ben, "cast", spell="Long", end=True)
    t.dice.exactly(19)
    await t.ok(t.ann, "cast", spell="Shove", target="Bo")
    assert await cells(t, "Bo") == ["E1"] and "Is pushed to E1" in text(newest(t))
    arcanist = (await stored(t, "Bo")).arcanist
    assert (arcanist.concentration, arcanist.reserve) == (None, 17)


@needs_samples
async def test_a_door(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "C5"), rat("Rat", "A5"), file=sample("red-tower.dd2vtt"))
    view = await shown(t, t.ann)
    assert (len(view.in_sight), len(view.known), len(view.tokens)) == (56, 56, 1) and "Rat" not in text(t.tracker())
    await t.step(t.ann, newest(t), "Door")
    view = await shown(t, t.ann)
    assert (len(view.in_sight), len(view.tokens)) == (62, 2) and "Rat" in text(t.tracker())


@needs_samples
async def test_a_narrow_door(t):
    await gurps(t, t.ann, "Ada")
    await on_map(t, (t.ann, "M11"), file=sample("tomb.dd2vtt"))
    assert len((await shown(t, t.ann)).in_sight) == 26
    await t.ok(t.ann, "map door", state="open")
    assert len((await shown(t, t.ann)).in_sight) == 35
    assert "Walks to Q11 (4 m)" in text(await t.ok(t.ann, "move", to="Q11"))


@needs_samples
@pytest.mark.parametrize("name", ["clearing", "study", "two-rooms"])
async def test_the_other_samples_are_played_on(t, name):
    await gurps(t, t.ann, "Ada", Basic_Speed=6)
    await t.ok(t.gm, "map set", file=sample(f"{name}.dd2vtt"))
    await t.ok(t.ann, "combat join")
    await t.ok(t.gm, "combat add", name="Rat", count=3)
    assert len((await shown(t, t.ann)).tokens) == 4
