"""Each effect, through the commands."""

import pytest

from tests.combat.test_moving import imported
from tests.support.arena import arcanotech, begin, gurps, hp, stored, undo, up, write_spell
from tests.support.table import replies, text


async def duel(t, effects="", spell=None, ada=None, **bo):
    """Ada, who is up, has the spell Hex. Her attacks hit Bo on a 5."""
    await write_spell(t, "Hex", **({"effects": effects} if effects else {}), **(spell or {}))
    await arcanotech(t, t.ann, "Ada", "Hex", **(ada or {}))
    await arcanotech(t, t.ben, "Bo", **bo)
    await begin(t, t.ann, t.ben)


async def cast(t, *faces, target="Bo"):
    t.dice.exactly(*faces)
    return text(await t.ok(t.ann, "cast", spell="Hex", **({"target": target} if target else {}))).replace("\u00a0", " ")


async def attack(t, member, target, *faces):
    t.dice.exactly(*faces)
    return text(await t.ok(member, "attack", target=target)).replace("\u00a0", " ")


async def apply(t, effects, targets="Bo", **more):
    return await t.ok(t.gm, "gm apply", effects=effects, targets=targets, **more)


async def held(t, name):
    return {one.name: one.turns for one in (await stored(t, name)).fighting.conditions}


async def turns(t, count):
    for _ in range(count):
        await t.ok(t.gm, "combat next")


async def test_a_mend(t):
    await duel(t, "heal 1d6", hp=10)
    await t.ok(t.gm, "combat damage", target="Bo", amount=7)
    assert "+5 HP, now 8/10" in await cast(t, 5)
    await cast(t, 6)
    assert await hp(t, "Bo") == [10]


async def test_a_disc(t):
    await write_spell(t, "Spark", damage="2d6", resist="RRAD")
    await duel(t, "shield 4", {"duration": "3"}, {"rrad": 1})
    await t.ok(t.gm, "combat leave", character="Bo")
    await t.ok(t.ben, "spell prepare", spell="Spark")
    await t.ok(t.ben, "combat join")
    assert "absorbs 4 damage" in await cast(t, target="") and await held(t, "Ada") == {"Hex": 3}
    t.dice.exactly(15, 3, 4)
    assert "7 - RRAD 1, 4 absorbed" in text(await t.ok(t.ben, "cast", spell="Spark", target="Ada"))
    assert (await hp(t, "Ada"), await held(t, "Ada")) == ([18], {})


async def test_a_leech(t):
    await duel(t, "drain 50%; -2 rolls for 3", {"damage": "2d6", "resist": "RINT"}, rint=2)
    await t.ok(t.gm, "combat damage", target="Ada", amount=15)
    await cast(t, 15, 4, 5)
    assert await hp(t, "Ada", "Bo") == [8, 13]
    assert "6 → 14" in (shown := await attack(t, t.ben, "Ada", 6)) and "Hex -2" in shown


async def test_winding_up(t):
    await duel(t, "self +5 attack next; self +1d8 damage next", ada={"precision": 14}, dexterity=13, rmec=4)
    await cast(t, target="")
    assert "Hex +5" in await attack(t, t.ann, "Bo", 1) and await held(t, "Ada") == {}
    assert "2 → 16" in await attack(t, t.ann, "Bo", 2, 9) and await hp(t, "Bo") == [15]
    await cast(t, target="")
    assert "+ Hex 1d8 (3)" in await attack(t, t.ann, "Bo", 20, 2, 3) and await hp(t, "Bo") == [9]


async def test_frostbite(t):
    await write_spell(t, "Frostbite", effects="-1 attack; stacks 5 hurt 2d20+8 RRAD", duration="2")
    await duel(t, "inflict 4 Frostbite", rrad=3)
    await cast(t, 15)
    assert "Frostbite -4" in await attack(t, t.ben, "Ada", 2)
    await t.ok(t.gm, "gm spell", name="Hex", effects="inflict 2 Frostbite")
    await cast(t, 15, 5, 6)
    assert await hp(t, "Bo") == [4] and "Frostbite -1" in await attack(t, t.ben, "Ada", 2)


async def test_a_falling_tower(t):
    for name, dr in (("Orc", 2), ("Big, Bad Orc", 5)):
        await gurps(t, t.gm, name, npc=True, DR=dr)
    t.dice.totals(11)
    result = await apply(t, "hurt 3d cr", "orc, Big, Bad Orc")
    assert await hp(t, "Orc", "Big, Bad Orc") == [11, 14]
    assert all(one.ephemeral for one in replies(result)) and not any("Orc" in text(one) for one in t.public())


@pytest.mark.parametrize(
    ("effects", "faces", "lost"),
    [
        ("hurt 5", (15,), 5),
        ("hurt 5 RMEC", (15,), 2),
        ("hurt 5 RMEC", (20,), 7),
        ("hurt 5 RMEC", (4,), 0),
        ("hurt 5 RMEC; ignore 2", (15,), 4),
        ("ignore all; hurt 5 RMEC", (15,), 5),
        ("hurt 5; critical 19", (19,), 10),
        ("hurt 5; critical 19", (18,), 5),
        ("hurt 5; critical", (5,), 10),
        ("hurt 5; sure", (1,), 5),
        ("hurt 9 RMEC; half save Dexterity 18", (15, 8), 1),
        ("hurt 9 RMEC; half save Dexterity 18", (15, 7), 6),
        ("25% hurt 1d6", (15, 25, 4), 4),
        ("25% hurt 1d6 save Force 15", (15, 26), 0),
        ("25% hurt 1d6 save Force 15", (15, 1, 5), 0),
        ("hurt 1d6 save HT-2", (15, 3, 3, 3, 6), 6),
        ("hurt 1d4-3", (15, 1), 0),
    ],
)
async def test_a_strike(t, effects, faces, lost):
    await duel(t, effects, rmec=3)
    await cast(t, *faces)
    assert await hp(t, "Bo") == [20 - lost]


async def test_self_clauses_fall_on_a_miss_and_the_rest_do_not(t):
    await duel(t, "hurt 1d6; -2 attack; self hurt 1d4; self +2 defence for 2")
    await cast(t, 1, 3)
    assert (await hp(t, "Ada", "Bo"), await held(t, "Ada"), await held(t, "Bo")) == ([17, 20], {"Hex": 2}, {})
    assert "Defence 17 (Hex +2)" in await attack(t, t.ben, "Ada", 6)


async def test_a_hostile_spell_asks_for_its_target_and_no_more_than_it_takes(t):
    await duel(t, "silence; targets 1")
    await t.refused(t.do(t.ann, "cast", spell="Hex"), "needs a target")
    await t.refused(t.do(t.ann, "cast", spell="Hex", target="Bo, Ada"), "at most 1 target")
    await t.ok(t.gm, "gm spell", name="Hex", effects="hurt 3; first hurt 1; targets 1d3")
    assert "leaves out Ada" in await cast(t, 1, 15, target="Bo, Ada")
    await cast(t, 2, 15, target="Bo, Ada")
    assert await hp(t, "Ada", "Bo") == [17, 12]


async def test_the_parts_of_a_condition_end_at_their_own_times(t):
    await duel(t, "hurt 2 per turn for 2; -1 defence for 0; -1 attack for 3")
    await cast(t, 15)

    async def parts():
        return [str(part.what) for one in (await stored(t, "Bo")).fighting.conditions for part in one.parts]

    assert len(await parts()) == 3
    await turns(t, 1)
    assert await parts() == ["hurt 2 per turn", "-1 attack"]
    await turns(t, 4)
    assert (await parts(), await hp(t, "Bo")) == (["-1 attack"], [16])
    await turns(t, 1)
    assert await parts() == []


async def test_silence_breaks_and_bars_only_what_costs_flux(t):
    await duel(t, "hurt 1")
    await t.ok(t.gm, "gm spell", name="Hex", cost=12)
    await cast(t)
    assert "Interrupted: silenced" in "".join(map(text, (await apply(t, "silence", "Ada"), t.public()[-1])))
    await t.refused(t.do(t.ann, "cast", spell="Hex", target="Bo"), "silenced by Effect 1")
    await t.ok(t.gm, "gm spell", name="Hex", cost=0)
    await cast(t, 15)
    assert await hp(t, "Bo") == [19]


async def test_dispel_lifts_the_newest_spell_and_is_an_attack_on_an_npc(t):
    await write_spell(t, "Glow", effects="+1 saves for 5")
    await arcanotech(t, t.gm, "Imp", npc=True)
    await write_spell(t, "Hex", effects="dispel")
    await arcanotech(t, t.ann, "Ada", "Hex", "Glow", "Glimmer Shield")
    await begin(t, t.ann, {"name": "Imp"})
    for spell, target in (("Glimmer Shield", "Ada"), ("Glow", "Ada, Imp 1")):
        await t.ok(t.ann, "cast", spell=spell, target=target)
    await apply(t, "-1 rolls", "Ada")
    await cast(t, target="")
    assert list(await held(t, "Ada")) == ["Glimmer Shield", "Effect 1"]
    await cast(t, 2, target="Imp 1")
    assert list(await held(t, "Imp 1")) == ["Glow"]
    await cast(t, 15, target="Imp 1")
    assert await held(t, "Imp 1") == {}


async def test_initiative_moves_with_its_condition(t):
    await duel(t, "+5 initiative for 1")
    await cast(t)
    await turns(t, 2)
    assert up(t) == "Ada" and "Round 2" in text(t.tracker())
    await cast(t)
    shown = text(t.tracker())
    assert shown.index("Bo ·") < shown.index("Ada ·")


async def test_flux_and_fatigue(t):
    await duel(t, ada={"reserve": 20})
    await t.ok(t.ben, "character attribute", name="FP", value="10")
    await t.ok(t.gm, "gm spell", name="Hex", cost=5)
    await cast(t, target="")
    await apply(t, "flux 9; fatigue 3", "Ada, Bo")
    ada, bo = await stored(t, "Ada"), await stored(t, "Bo")
    assert (ada.arcanist.reserve, ada.fp, bo.fp) == (20, None, 7) and "Has no FP" in text(t.public()[-1])


async def test_modifiers_add_up_and_no_resistance_goes_below_0(t):
    await duel(t, rmec=1)
    await apply(t, "-3 RMEC; +4 Dexterity")
    await t.ok(t.gm, "combat condition", target="Bo", name="Slow", turns=2, effects="-1 defence; +1 resist")
    shown = await attack(t, t.ann, "Bo", 6, 5)
    assert "Defence 16 (Slow -1, Effect 1 +2)" in shown and "RMEC 0 (Effect 1 -3, Slow +1)" in shown
    assert await held(t, "Bo") == {"Effect 1": None, "Slow": 2}


async def test_a_bonus_counts_for_a_blow_that_lands_after_it_has_ended(t):
    await gurps(t, t.ann, "Ada", damage="1d cr")
    await gurps(t, t.ben, "Bo", Dodge=8, DR=9)
    await begin(t, t.ann, t.ben)
    await apply(t, "+2 damage next; ignore all next", "Ada")
    t.dice.totals(10)
    await t.ok(t.ann, "attack", target="Bo")
    await t.restart()
    t.dice.exactly(3)
    await t.step(t.ben, t.public()[-1], "No defence")
    assert (await hp(t, "Bo"), await held(t, "Ada")) == ([15], {})


async def test_what_cannot_be_applied_is_refused(t):
    await duel(t)
    for effects, targets, words in (
        ("heal lots", "Bo", "heal lots"),
        ("drain 50%", "Bo", "nobody casts"),
        ("inflict Gout", "Bo", "no spell called Gout"),
        ("none", "Bo", "nothing to apply"),
        ("heal 1", "Bo, Zed", "Zed"),
    ):
        await t.refused(t.do(t.gm, "gm apply", effects=effects, targets=targets), words)
    await t.refused(t.do(t.ann, "gm apply", effects="heal 9", targets="Ada"), "GM")
    await t.refused(t.do(t.ann, "combat condition", target="Ada", name="Keen", effects="+9 attack"), "Only a GM")
    await t.refused(t.do(t.gm, "combat condition", target="Ada", name="Keen", effects="heal 1"), "at once")


async def test_one_undo_takes_back_a_whole_cast(t):
    await duel(t, "hurt 6; drain 50%; -2 rolls for 3; self shield 3; +9 initiative", {"cost": 3})
    await t.ok(t.gm, "combat damage", target="Ada", amount=9)
    before = await t.state()
    await cast(t, 15)
    assert await hp(t, "Ada", "Bo") == [14, 14]
    await undo(t)
    assert await t.state() == before


async def test_effects_outlive_a_restart_and_an_export(t):
    await duel(t, "shield 5 for 9; +2 attack next")
    await cast(t)
    await t.restart()
    await imported(t)
    assert "Hex +2" in await attack(t, t.ben, "Ada", 1)
    assert "3 HP lost, now 17/20" in await attack(t, t.ann, "Bo", 15, 8)


async def test_the_most_effects_on_the_most_targets_fit_a_card(t):
    await write_spell(t, "Hex", effects="; ".join(f"99% hurt {n} RRAD per turn save Force 99" for n in range(10)))
    await arcanotech(t, t.ann, "Ada", "Hex")
    await begin(t, t.ann, {"name": "Imp", "count": 25})
    shown = await cast(t, 19, *[2] * 500, target=",".join(f"Imp {n}" for n in range(1, 26)))
    assert "Imp 25" in shown and await held(t, "Imp 1") == {"Hex": 1}
