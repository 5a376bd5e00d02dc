"""Manoeuvres, bursts, locations, defences and injury, through the commands."""

import pytest

from tests.support.arena import arcanotech, begin, choices, fill, gurps, hp, newest, stored, turn_card, undo, up
from tests.support.table import boxes, labels, replies, text


async def gun(t, member, damage="2d pi", level=14, **figures):
    await t.ok(member, "character attack", name="Gun", damage=damage, level=level, ranged=True, **figures)


async def duel(t, damage="2d cut", level=14, **bo):
    await gurps(t, t.ann, "Ada", damage, level, Dodge=9)
    await gurps(t, t.ben, "Bo", **bo)
    await begin(t, t.ann, t.ben)


async def states(t, name):
    return [one.name for one in (await stored(t, name)).fighting.conditions]


def table_saw(t):
    return "\n".join(map(text, t.public()))


async def test_a_head_shot(t):
    await duel(t, hp=12, HT=11)
    await gun(t, t.ann, level=16)
    t.dice.totals(9)
    t.dice.totals(6, count=2)
    t.dice.totals(8)
    shown = text(await t.ok(t.ann, "attack", target="Bo", using="Gun", location="skull", range=2))
    assert shown.startswith("Ada → Bo: 🎯 Hit in the skull. 16 HP lost, now -4/12.")
    assert "- DR 2 = 4, × 4" in shown and "Major wound: Failure by 7" in shown and "8 vs 1 (HT 11 · Skull -10)" in shown
    assert await states(t, "Bo") == ["Shock", "Prone", "Unconscious"]


async def test_a_burst(t):
    await duel(t, Dodge=9, DR=1, Block=12)
    await gun(t, t.ann, "1d pi", rate=10, recoil=2)
    t.dice.totals(7)
    prompt = (await t.ok(t.ann, "attack", target="Bo", using="Gun", shots=9, range=10)).response
    assert "by 3 shots" in text(prompt) and "vs 12 (Skill 14 · 10 yards -4 · 9 shots +2)" in text(prompt)
    assert labels(prompt) == ["Dodge", "Other…", "No defence"]
    await t.restart()
    t.dice.totals(9)
    t.dice.exactly(4, 6)
    await t.step(t.ben, prompt, "Dodge")
    assert "Hit 2 times. Dodged 1 more. 8 HP lost" in text(newest(t)) and await hp(t, "Bo") == [12]


async def test_an_arm(t):
    await duel(t, hp=10)
    t.dice.totals(10)
    t.dice.totals(8, count=2)
    shown = text(await t.ok(t.ann, "attack", target="Bo", location="arm"))
    assert "Hit in an arm. 6 HP lost" in shown and "Crippled arm" in shown and await hp(t, "Bo") == [4]
    await undo(t)
    assert (await hp(t, "Bo"), await states(t, "Bo")) == ([10], [])


async def test_a_random_location_is_rolled_after_the_defence(t):
    await duel(t, "1d cut", Dodge=8)
    t.dice.totals(14)
    prompt = (await t.ok(t.ann, "attack", target="Bo", location="random")).response
    t.dice.totals(12, 17)
    t.dice.exactly(3)
    await t.step(t.ben, prompt, "Dodge")
    assert "Hit in the neck. 6 HP lost" in text(newest(t))


@pytest.mark.parametrize(
    ("damage", "how", "faces", "words"),
    [
        ("3d cr", {"manoeuvre": "strong"}, (1, 1, 1), "6 HP lost"),
        ("1d cr ex", {}, (5,), "Also ex, for the GM to apply"),
        ("1d cr ex", {}, (5,), "5 HP lost"),
        ("2 burn", {}, (), "2 HP lost"),
        ("1d fat", {}, (4,), "-4 FP, now 6/10"),
        ("1d(0.5) cut", {}, (2,), "1 HP lost"),
    ],
)
async def test_kinds_of_damage(t, damage, how, faces, words):
    await duel(t, damage, FP=10)
    t.dice.exactly(3, 3, 3, *faces)
    assert words in text(await t.ok(t.ann, "attack", target="Bo", **how))


async def test_range_halves_damage_and_has_an_end(t):
    await duel(t)
    await gun(t, t.ann, range="10/50")
    await t.refused(t.do(t.ann, "attack", target="Bo", using="Gun", range=51), "reaches only 50 yards")
    await t.refused(t.do(t.ann, "attack", target="Bo", using="Gun", shots=2), "at most 1 shot")
    await t.refused(t.do(t.ann, "attack", target="Bo", using="Sword", deceptive=3), "needs 10")
    t.dice.exactly(3, 3, 3, 4, 5)
    shown = text(await t.ok(t.ann, "attack", target="Bo", using="Gun", range=10))
    assert "4 HP lost" in shown and "halved for range" in shown


async def test_an_all_out_attack_has_no_defence_until_the_next_turn(t):
    await duel(t, damage="1d cr")
    t.dice.totals(17)
    assert "No defence until" in text(await t.ok(t.ann, "attack", target="Bo", manoeuvre="all-out", end=True))
    t.dice.exactly(3, 3, 3, 1, 1)
    assert "3 HP lost" in text(await t.ok(t.ben, "attack", target="Ada", end=True))
    assert up(t) == "Ada" and await states(t, "Ada") == []


async def test_retreat_other_and_repeated_parries(t):
    await duel(t, Dodge=8, Parry=11, Block=10)

    async def threaten(**how):
        t.dice.totals(9)
        return (await t.ok(t.ann, "attack", target="Bo", **how)).response

    prompt = await threaten()
    assert labels(prompt) == ["Dodge", "Parry", "Block", "Dodge and retreat", "Other…", "No defence"]
    await t.refused(t.cat.click(prompt, label="Other…"))
    form = await t.ben.click(prompt, label="Other…")
    await t.refused(fill(t.ben, form, defence="Parry 11", modifier="2"), "needs a sign")
    t.dice.totals(10)
    await fill(t.ben, await t.ben.click(prompt, label="Other…"), defence="Parry 11", retreat="Retreat", modifier="-2")
    assert "vs 10 (Parry 11 · Retreat +1 · Modifier -2)" in text(newest(t))
    prompt = await threaten(deceptive=1)
    assert "Dodge 7 · Parry 6 · Block 9" in text(prompt) and "Dodge and retreat" not in labels(prompt)
    t.dice.totals(9)
    await t.step(t.ben, prompt, "Block")
    prompt = await threaten()
    assert labels(prompt) == ["Dodge", "Parry", "Other…", "No defence"]
    t.dice.totals(8)
    await t.step(t.ben, prompt, "Dodge")
    await t.ok(t.ann, "combat next")
    prompt = await threaten()
    t.dice.totals(11)
    await t.step(t.ben, prompt, "Dodge and retreat")
    assert "Defends" in text(newest(t)) and await hp(t, "Bo") == [20]


async def test_aim_adds_accuracy_and_a_defence_spoils_it(t):
    await duel(t)
    await t.refused(t.do(t.ann, "combat manoeuvre", name="aim"), "no GURPS ranged attack")
    await t.refused(t.do(t.ben, "combat manoeuvre", name="cover"), "own turn")
    await gun(t, t.ann, accuracy=3)
    await t.ok(t.ann, "combat manoeuvre", name="aim")
    assert up(t) == "Bo"
    await t.ok(t.ben, "combat next")
    await fill(t.ann, await t.ann.click(turn_card(t), label="Manoeuvre"), name="Aim")
    await t.ok(t.ben, "combat next")
    t.dice.totals(18)
    assert "Aim +4" in text(await t.ok(t.ann, "attack", target="Bo", using="Gun"))
    await t.refused(t.do(t.ann, "combat manoeuvre", name="aim"), "has acted in this turn")
    for member in (t.ann, t.ben):
        await t.ok(member, "combat next")
    await t.ok(t.ann, "combat manoeuvre", name="aim")
    t.dice.totals(10, 5)
    await t.step(t.ann, (await t.ok(t.ben, "attack", target="Ada")).response, "Dodge")
    assert "Loses their aim" in text(newest(t)) and await states(t, "Ada") == []


async def test_cover_counts_only_against_what_is_ranged(t):
    await arcanotech(t, t.ann, "Ada")
    await arcanotech(t, t.ben, "Bo")
    await t.ok(t.ben, "character attack", name="Club", damage="1d6", stat="force")
    await t.ok(t.ben, "character attack", name="Rifle", ranged=True)
    await t.refused(t.do(t.ann, "combat manoeuvre", name="cover"), "in no encounter")
    await begin(t, t.ann, t.ben)
    await t.step(t.ann, turn_card(t), "Take cover")
    t.dice.exactly(6)
    assert "Defence 17 (In cover +2)" in text(await t.ok(t.ben, "attack", target="Ada", using="Rifle"))
    t.dice.exactly(6, 4)
    assert "RMEC 1 (In cover +1)" in text(await t.ok(t.ben, "attack", target="Ada", using="Club"))
    await t.ok(t.gm, "combat end")
    assert await states(t, "Ada") == []


async def test_the_form_takes_a_manoeuvre_a_location_and_numbers(t):
    await duel(t)
    await gun(t, t.ann, rate=10)

    async def attack(numbers):
        form = await t.ann.click(turn_card(t), label="Attack")
        picks = {"using": "Gun", "manoeuvre": "All-Out Attack", "location": "Leg"}
        return await fill(t.ann, form, target="Bo", modifier=numbers, **picks)

    for typed, words in (
        ("far", "cannot read"),
        ("2", "needs a sign"),
        ("shots 0", "from 1"),
        ("3 yd range 4", "twice"),
    ):
        await t.refused(attack(typed), words)
    await t.refused(attack("range 2.5"), "cannot read")
    t.dice.totals(16)
    shown = text(await attack("5 yards, -1, Shots 5"))
    assert "(Skill 14 · Modifier -1 · All-Out Attack +1 · 5 yards -2 · 5 shots +1 · Leg -2)" in shown


async def test_a_stun_passes_turns_until_it_is_shaken_off_and_shock_reaches_rolls(t):
    await duel(t, "2d cr", hp=10, HT=10, DX=12)
    t.dice.exactly(3, 3, 3, 3, 3)
    t.dice.totals(11)
    shown = text(await t.ok(t.ann, "attack", target="Bo"))
    assert "Shock -4" in shown and await states(t, "Bo") == ["Shock", "Stunned", "Prone"]
    await t.refused(t.do(t.ben, "attack", target="Ada"), "is stunned")
    await t.refused(t.do(t.ben, "combat condition", target="Bo", name="Stunned", remove=True), "Only a GM")
    t.dice.totals(10)
    assert "Shock -4" in text(await t.ok(t.ben, "roll", what="DX"))
    t.dice.totals(10)
    assert "Stunned: Their turn passes" in text(await t.ok(t.ann, "combat next"))
    assert up(t) == "Ada" and await states(t, "Bo") == ["Prone"]
    await t.ok(t.ann, "combat next")
    t.dice.totals(12)
    assert "Prone -4" in text(await t.ok(t.ben, "roll", what="Sword"))
    await t.step(t.ben, turn_card(t), "Get up")
    assert up(t) == "Bo" and await states(t, "Bo") == []


async def test_shock_reaches_a_find_and_a_skill(t):
    await gurps(t, t.ann, "Ada")
    await t.fluxon(t.ben, "Bo")
    await t.ok(t.ben, "character attribute", name="HT", value="10")
    await t.site(1)
    await begin(t, t.ann, t.ben)
    await t.ok(t.gm, "gm apply", effects="hurt 2 cr", targets="Bo")
    t.dice.totals(10)
    assert "Shock -2" in text(await t.ok(t.ben, "flux find"))
    await t.ok(t.ben, "character skill", name="Stealth", level=12)
    t.dice.totals(10, 10)
    assert ["Shock" in text(await t.ok(t.ben, "roll", what=what)) for what in ("Stealth", "HT")] == [True, False]


async def test_death_checks_follow_any_damage_and_only_the_gm_hears_of_death(t):
    await duel(t, hp=10, HT=10)
    t.dice.totals(10, 10)
    await t.ok(t.gm, "gm apply", effects="hurt 20 cr", targets="Bo")
    assert "Death check: Success" in text(newest(t)) and "Major wound: Success" in text(newest(t))
    t.dice.totals(11)
    await t.ok(t.ben, "combat damage", target="Bo", amount=10)
    assert "Is out" in text(newest(t)) and "dead" not in table_saw(t) and "they are dead" in text(t.dm())


async def test_the_table_gets_no_figure_of_an_npcs_injury(t):
    await gurps(t, t.ann, "Ada", "3d imp")
    await gurps(t, t.gm, "Golem", hp=17, npc=True, HT=13, DR=3, Injury_Tolerance="unliving")
    await begin(t, t.ann, {"name": "Golem"})
    t.dice.exactly(3, 3, 3, 4, 4, 4)
    t.dice.totals(15)
    await t.ok(t.ann, "attack", target="Golem", location="arm")
    assert "Stunned" in text(t.tracker()) and "Crippled arm" in text(t.tracker())
    history = text(await t.ok(t.ann, "history")) + text(await t.ok(t.ann, "combat show"))
    t.dice.totals(14)
    await t.ok(t.gm, "combat next")
    for secret in ("Shock", "HT 13", "vs 13", "DR", "Major", "HP lost", "/17", "×", "at most", "Shaking"):
        assert secret not in table_saw(t) + history
    record = text(await t.ok(t.gm, "history"))
    assert "Major wound" in record and "HT 13" in record and "Shock" in text(await t.ok(t.gm, "combat show")) + record


@pytest.mark.parametrize("npc", [False, True])
async def test_a_100_shot_burst_in_a_fight_of_50_fits_its_card(t, npc):
    await gurps(t, t.ann, "Ada")
    await gun(t, t.ann, "1d cr", level=200, rate=100, recoil=1)
    await gurps(t, t.gm if npc else t.ben, "Bo", hp=19, npc=npc, HT=30)
    await begin(t, t.ann, {"name": "Bo"} if npc else t.ben, {"name": "Orc", "count": 48})
    form = await t.ann.click(turn_card(t), label="Attack")
    assert len(boxes(form)) == 5 and {"Skull", "Move and Attack"} <= set(choices(form, "manoeuvre"))
    await t.refused(fill(t.ann, form, target="Orc 1", using="Gun", manoeuvre=["Skull", "Arm"]), "one location")
    t.dice.totals(10)
    t.dice.exactly(*[1] * 100)
    t.dice.totals(*[10] * (100 + 4))
    result = await t.ok(t.ann, "attack", target="Bo", using="Gun", shots=100, location="face")
    (card,) = replies(result)
    assert "Hit 100 times in the face" in text(card) and "88 more" in text(card) and len(text(card)) < 1000
    assert await hp(t, "Bo 1" if npc else "Bo") == [-81]


async def test_roll_takes_damage_with_more_words_and_a_halved_dodge(t):
    await gurps(t, t.ann, "Ada", "1d cr ex", Dodge=9)
    t.dice.exactly(5)
    shown = text(await t.ok(t.ann, "roll", what="Sword damage"))
    assert "5" in shown and "ex" in shown
    await t.ok(t.ann, "combat damage", target="Ada", amount=14)
    t.dice.totals(10)
    assert "Dodge 9 · Under ⅓ HP -4" in text(await t.ok(t.ann, "roll", what="Dodge"))
    await t.ok(t.ann, "character attack", name="Sword", damage="12 burn")
    await t.refused(t.do(t.ann, "roll", what="Sword damage"))


async def test_undo_gives_back_a_parry_and_a_life(t):
    await duel(t, hp=10, HT=10, Parry=11)
    t.dice.totals(9)
    prompt = (await t.ok(t.ann, "attack", target="Bo")).response
    before = await stored(t, "Bo")
    t.dice.totals(16)
    t.dice.exactly(6, 6)
    t.dice.totals(10)
    await t.step(t.ben, prompt, "Parry")
    await t.ok(t.gm, "combat damage", target="Bo", amount=99)
    assert (await stored(t, "Bo")).fighting.dead
    await undo(t)
    await undo(t)
    assert (await stored(t, "Bo")).fighting == before.fighting


async def test_a_hidden_npcs_manoeuvre_and_a_someones_are_kept_from_the_table(t):
    await gurps(t, t.ann, "Ada")
    await gurps(t, t.gm, "Orc", npc=True, Dodge=8)
    await begin(t, {"name": "Orc", "hidden": True}, {"name": "Orc"}, t.ann)
    await t.ok(t.gm, "combat manoeuvre", name="defend")
    t.dice.totals(17)
    await t.ok(t.gm, "attack", target="Ada", manoeuvre="all-out", hidden=True)
    assert "All-Out" not in table_saw(t) and text(await t.ok(t.gm, "combat show")).count("All-Out") == 2


async def test_with_no_attack_named_one_is_chosen_that_suits_the_choices_or_an_aim(t):
    await duel(t)
    await gun(t, t.ann, "1d pi", rate=3, accuracy=2)
    for how, used in (({"shots": 3}, "Gun"), ({"deceptive": 1}, "Sword")):
        t.dice.totals(17)
        assert f"{used}: " in text(await t.ok(t.ann, "attack", target="Bo", **how))
    for _ in range(2):
        await t.ok(t.gm, "combat next")
    await t.ok(t.ann, "combat manoeuvre", name="aim")
    await t.ok(t.ben, "combat next")
    t.dice.totals(17)
    assert "Aim +2" in text(await t.ok(t.ann, "attack", target="Bo"))
