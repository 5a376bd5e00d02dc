"""The five worked fights, through the commands."""

from tests.support.arena import arcanotech, begin, gurps, hp, newest, up, write_spell
from tests.support.table import labels, text


async def test_a_rifle(t):
    await arcanotech(t, t.ann, "Ada", precision=14)
    await arcanotech(t, t.ben, "Bo", dexterity=13, rmec=2)
    plate = b"name: Plate\ncategory: armure\nstats:\n  RMEC: '+2'\n"
    await t.step(t.gm, (await t.ok(t.gm, "gm codex", file=("plate.yaml", plate))).response, "Confirm")
    await t.ok(t.ben, "character gear", name="Plate")
    await begin(t, t.ann, t.ben)
    t.dice.exactly(2, 9)
    shown = text(await t.ok(t.ann, "attack", target="Bo"))
    assert "2 → 16" in shown and "Defence 16. Damage 1d12 (9) - RMEC 4 (Plate +2)" in shown
    assert shown.startswith("Ada → Bo: 🎯 Hit. 5 HP lost, now 15/20.\n")
    assert await hp(t, "Bo") == [15]


async def test_a_fireball(t):
    await write_spell(t, "Fireball", cost=4, damage="2d6+3", area="1d4", resist="RRAD")
    await arcanotech(t, t.ann, "Ada", "Fireball", intelligence=16)
    await arcanotech(t, t.ben, "Bo", rrad=1)
    await arcanotech(t, t.cat, "Cy", rrad=3)
    await begin(t, t.ann, t.ben, t.cat)
    t.dice.exactly(20, 3, 4, 2)
    shown = text(await t.ok(t.ann, "cast", spell="Fireball", target="Bo, cy"))
    assert "Cost 4 Flux" in shown and "19 HP lost" in shown and " 1 HP lost" in shown
    assert await hp(t, "Bo", "Cy") == [1, 19]


async def test_a_stun(t):
    await write_spell(t, "Stun", cost=1, condition="control", duration="1")
    await arcanotech(t, t.ann, "Ada", "Stun")
    await arcanotech(t, t.ben, "Bo", "Rime Lance", influx=7, recovery=0)
    await begin(t, t.ben, t.ann)
    assert "7/12" in text(await t.ok(t.ben, "cast", spell="Rime Lance", target="Ada"))
    await t.ok(t.ben, "combat next")
    t.dice.exactly(15)
    assert "Loses 3 Flux and gets 4 back" in text(await t.ok(t.ann, "cast", spell="Stun", target="Bo"))
    assert await t.reserve(t.ben) == 17 and "Stun (control, 1 turn)" in text(t.tracker())
    await t.refused(t.do(t.ben, "attack", target="Ada"), "controlled by Stun")
    assert "their turn passes" in text(await t.ok(t.ann, "combat next"))
    assert up(t) == "Ada" and "Round 2" in text(t.tracker()) and "Stun" not in text(t.tracker())


async def test_a_sword(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.ben, "Bo", Dodge=8, DR=4)
    await begin(t, t.ann, t.ben)
    t.dice.totals(12)
    prompt = (await t.ok(t.ann, "attack", target="Bo")).response
    assert labels(prompt) == ["Dodge", "Dodge and retreat", "Other…", "No defence"]
    assert t.ben.mention in prompt.content
    t.dice.totals(10)
    t.dice.totals(9, count=2)
    await t.step(t.ben, prompt, "Dodge")
    assert "9 - DR 4 = 5, × 1½" in text(newest(t)) and await hp(t, "Bo") == [13]


async def test_a_needle(t):
    await gurps(t, t.ann, "Ada", "1d-2(2) pi-", 12)
    await gurps(t, t.ben, "Bo", DR=1)
    await begin(t, t.ann, t.ben)
    t.dice.exactly(3, 3, 3, 1)
    assert "1 - DR 0 = 1, × ½" in text(await t.ok(t.ann, "attack", target="Bo"))
    assert await hp(t, "Bo") == [19]
