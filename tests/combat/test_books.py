"""The GURPS sums that the bot applies by itself, from a sheet or a command to the card."""

import pytest

from tests.support.arena import begin, choices, fill, gurps, hp, newest, stored
from tests.support.files import SAMPLES, gcs, item, needs_samples, trait, weapon
from tests.support.sheet import give
from tests.support.table import labels, text


def scores(**values):
    def calc(value):
        return {"value": value[1], "current": value[0]} if isinstance(value, tuple) else {"value": value}

    return [{"attr_id": name, "calc": calc(value)} for name, value in values.items()]


async def bring(t, *, attributes=None, profile=(), **fields):
    sheet = gcs(profile={"name": "Bo", **dict(profile)}, attributes=attributes or scores(hp=100), **fields)
    return text(await t.ok(t.ben, "character import", file=("bo.gcs", sheet)))


async def duel(t, damage="12 imp", level=20, ranged=False):
    await gurps(t, t.ann, "Ada")
    await t.ok(t.ann, "character attack", name="Sword", damage=damage, level=level, ranged=ranged)
    await begin(t, t.ann, t.ben)


async def hit(t, *after, **options):
    t.dice.totals(10, *after)
    return text(await t.ok(t.ann, "attack", target="Bo", **options))


def dr(figure):
    return {"body_type": {"locations": [{"id": name, "calc": {"dr": figure}} for name in ("torso", "vitals", "skull")]}}


@pytest.mark.parametrize(("name", "lost"), [("Homogenous", 4), ("Unliving", 8), ("Diffuse", 1), ("Diffuse Light", 16)])
async def test_a_trait_that_is_only_a_tolerance_counts(t, name, lost):
    await bring(t, traits=[trait(name)], settings=dr(4))
    await duel(t)
    await hit(t)
    assert await hp(t, "Bo") == [100 - lost]


@pytest.mark.parametrize(
    ("traits", "location", "lost"),
    [
        ([], "vitals", 36),
        ([trait("No Vitals")], "vitals", 24),
        ([trait("Injury Tolerance", modifiers=[{"name": "No Vitals"}])], "vitals", 24),
        ([trait("Injury Tolerance", modifiers=[{"name": "No Vitals", "disabled": True}])], "vitals", 36),
        ([trait("Injury Tolerance (No Brain)")], "skull", 24),
        ([trait("Unliving"), trait("No Vitals")], "vitals", 12),
    ],
)
async def test_a_missing_organ_is_wounded_as_the_torso(t, traits, location, lost):
    await bring(t, traits=traits, settings=dr(0))
    await duel(t)
    await hit(t, location=location)
    assert await hp(t, "Bo") == [100 - lost]


@pytest.mark.parametrize("low", [{"hp": (2, 10)}, {"hp": 10, "fp": (1, 10)}])
async def test_a_sheet_that_was_saved_reeling_is_halved_once(t, low):
    await bring(t, attributes=scores(basic_speed=6, **low), calc={"dodge": [5, 4, 3, 2, 1]})
    t.dice.totals(10, 10)
    assert "vs 5" in text(await t.ok(t.ben, "roll", what="Dodge"))
    await t.ok(t.ben, "character edit", hp=10, **({"fp": 10} if "fp" in low else {}))
    assert "vs 9" in text(await t.ok(t.ben, "roll", what="Dodge"))


async def test_a_dodge_that_is_not_given_follows_from_basic_speed(t):
    await gurps(t, t.ben, "Bo", Basic_Speed=5.75)
    await duel(t)
    assert "Dodge 8" in await hit(t)


async def test_a_plain_npc_is_lent_a_speed_but_no_dodge(t):
    await gurps(t, t.ann, "Ada", "3 cr", Basic_Speed=6)
    await begin(t, t.ann, {"name": "Rat"})
    t.dice.totals(10)
    await t.ok(t.ann, "attack", target="Rat")
    assert await hp(t, "Rat 1") == [7]


async def defend(t, name, total, retreat=False):
    form = await t.ben.click(newest(t), label="Other…")
    label = next(one for one in choices(form, "defence") if one.startswith(name))
    t.dice.totals(total)
    await fill(t.ben, form, defence=label, **({"retreat": "Retreat"} if retreat else {}))
    return text(newest(t))


@needs_samples
async def test_andrew_seong_dodges_and_retreats_with_karate(t):
    sheet = (SAMPLES / "sheets" / "v2-andrew-seong.gcs").read_bytes()
    await t.ok(t.ben, "character import", file=("seong.gcs", sheet))
    await t.ok(t.ben, "character edit", name="Bo")
    await duel(t)
    assert "Dodge 9 · Parry 10" in await hit(t)
    assert "vs 13" in await defend(t, "Parry", 13, retreat=True)


@pytest.mark.parametrize(
    ("parry", "traits", "second", "retreating"),
    [
        ("16", [], 12, 13),
        ("16F", [], 14, 17),
        ("16", [trait("Trained By A Master")], 14, 15),
        ("16F", [trait("Weapon Master (Rapier)")], 15, 18),
    ],
)
async def test_a_second_parry(t, parry, traits, second, retreating):
    await bring(t, traits=traits, equipment=[item("Rapier", weapon("", 20, "1d imp", parry=parry))])
    await duel(t)
    await hit(t)
    await defend(t, "Parry", 10)
    assert f"Parry {second}" in await hit(t)
    assert f"vs {retreating}" in await defend(t, "Parry", 10, retreat=True)


async def test_a_retreat_parries_with_whichever_weapon_is_then_best(t):
    await gurps(t, t.ben, "Bo")
    await t.ok(t.ben, "character attack", name="Sword", parry=11)
    await t.ok(t.ben, "character attack", name="Foil", level=14, parry=10, fencing=True)
    await duel(t)
    assert "Parry 11" in await hit(t)
    assert "vs 13" in await defend(t, "Parry", 10, retreat=True)


@pytest.mark.parametrize(
    ("damage", "blocks"), [("2d pi", False), ("2d pi+", False), ("2d burn", False), ("1d imp", True)]
)
async def test_bullets_and_beams_cannot_be_blocked(t, damage, blocks):
    await gurps(t, t.ben, "Bo", Dodge=8, Block=12)
    await duel(t, damage, ranged=True)
    await hit(t)
    assert ("Block" in labels(newest(t))) == blocks and "Dodge" in labels(newest(t))


@pytest.mark.parametrize(("size", "ranged", "own", "level"), [(5, True, 1, 17), (5, False, 0, 16), (-2, False, 1, 9)])
async def test_size(t, size, ranged, own, level):
    await bring(t, profile={"SM": size})
    await duel(t, "1 cr", 12, ranged)
    await t.ok(t.ann, "character attribute", name="SM", value=f"{own:+}")
    assert f"vs {level}" in await hit(t)


@pytest.mark.parametrize(("ranged", "level"), [(True, 10), (False, 12)])
async def test_a_prone_target_is_harder_to_shoot(t, ranged, level):
    await gurps(t, t.ben, "Bo")
    await duel(t, "1 cr", 12, ranged)
    await t.ok(t.ben, "combat condition", target="Bo", name="Prone")
    assert f"vs {level}" in await hit(t)


async def test_a_weapons_worked_out_figures_come_before_its_own(t):
    gun = weapon("", 12, "2d pi", "W1", accuracy="6", rate_of_fire="5", bulk="-1") | {"accuracy": "4", "recoil": "2"}
    await bring(t, equipment=[item("Rifle", gun | {"rate_of_fire": "3", "bulk": "-4"})])
    (rifle,) = (await t.sheet(t.ben))["attacks"]
    assert [rifle[name] for name in ("accuracy", "rate", "bulk", "recoil")] == [6, 5, -1, 2]


@pytest.mark.parametrize(("armour", "damage", "lost"), [(4, "5 burn", 2), ({"all": 1, "fire": 3}, "5 burn", 2)])
async def test_a_beam_to_the_vitals(t, armour, damage, lost):
    await bring(t, settings=dr(armour))
    await duel(t, damage, ranged=True)
    await hit(t, location="vitals")
    assert await hp(t, "Bo") == [100 - lost]


@pytest.mark.parametrize(("levels", "dead"), [(1, False), (0, True)])
async def test_hard_to_kill(t, levels, dead):
    await bring(t, attributes=scores(hp=10, ht=11), traits=[trait("Hard to Kill", levels=levels, can_level=True)])
    t.dice.totals(12)
    await t.ok(t.gm, "combat damage", target="Bo", amount=20)
    assert (await stored(t, "Bo")).fighting.dead == dead


async def test_hard_to_subdue(t):
    await gurps(t, t.ben, "Bo", hp=10, HT=10, Hard_to_Subdue=2)
    await t.ok(t.gm, "combat damage", target="Bo", amount=10)
    t.dice.totals(12)
    assert "Stays up" in text(await t.ok(t.ben, "turn"))


@pytest.mark.parametrize(("total", "table"), [(13, None), (15, 12)])
async def test_a_fright_check_is_made_at_13_at_most(t, total, table):
    await t.ok(t.ben, "character create", name="Bo", will=16)
    t.dice.totals(total, *([10] if table else []))
    shown = text(await t.ok(t.ben, "roll", what="Fright Check"))
    assert "vs 13" in shown and ("Failure by 2" in shown and "Fright table: 12" in shown) == bool(table)


@pytest.mark.parametrize("line", ["hurt 5 fat", "fatigue 5"])
@pytest.mark.parametrize(("fp", "lost"), [(5, 0), (1, 4), (-3, 5)])
async def test_fatigue_below_0_takes_hp(t, line, fp, lost):
    await gurps(t, t.ben, "Bo", HT=10)
    await t.ok(t.ben, "character edit", fp=fp)
    await t.ok(t.gm, "gm apply", effects=line, targets="Bo")
    bo = await stored(t, "Bo")
    assert (bo.fp, bo.hp) == (fp - 5, 20 - lost)


async def test_a_homogenous_skull_takes_no_penalty_to_a_major_wound(t):
    await gurps(t, t.ben, "Bo", HT=12, Injury_Tolerance="Homogenous")
    await duel(t, "13 cr")
    assert "vs 12" in await hit(t, 12, location="skull")
    await t.ok(t.gm, "combat heal", target="Bo", amount=20)
    await t.ok(t.ann, "character attack", name="Sword", damage="5 cr")
    assert "Knockdown" not in await hit(t, location="skull")


@pytest.mark.parametrize(("max_hp", "blinded"), [(39, True), (40, False)])
async def test_more_than_a_tenth_of_hp_blinds_an_eye(t, max_hp, blinded):
    await gurps(t, t.ben, "Bo", hp=max_hp)
    await duel(t, "1 imp")
    assert ("Blinded eye" in await hit(t, location="eye")) == blinded


@pytest.mark.parametrize(("will", "keeps"), [(10, True), (11, False)])
@pytest.mark.parametrize("by_hand", [False, True])
async def test_a_wound_spoils_an_aim_unless_will_holds(t, will, keeps, by_hand):
    await gurps(t, t.ben, "Bo")
    await t.ok(t.ben, "character attack", name="Gun", damage="1d pi", level=12, accuracy=3)
    await gurps(t, t.ann, "Ada", "1 cr")
    await begin(t, t.ben, t.ann)
    await t.ok(t.ben, "combat manoeuvre", name="aim")
    if by_hand:
        t.dice.totals(will)
        await t.ok(t.gm, "combat damage", target="Bo", amount=1)
    else:
        await hit(t, will)
    assert bool((await stored(t, "Bo")).fighting.state("aiming")) == keeps


@pytest.mark.parametrize(("max_hp", "gained"), [(9, 1), (19, 1), (20, 2), (35, 3)])
async def test_a_day_of_rest_heals_by_tens_of_hp(t, max_hp, gained):
    await gurps(t, t.ben, "Bo", hp=max_hp, HT=10)
    await t.ok(t.ben, "character edit", hp=1)
    t.dice.totals(10)
    await t.ok(t.gm, "gm time", days=1, rest=True)
    assert await hp(t, "Bo") == [1 + gained]


async def test_only_a_gm_brings_back_the_dead(t):
    await t.ok(t.gm, "gm item", name="Potion", effects="heal 50")
    await gurps(t, t.ann, "Ada")
    await t.ok(t.ann, "character item", name="Potion", count=2)
    await gurps(t, t.ben, "Bo", hp=10, HT=10)
    t.dice.totals(17)
    await t.ok(t.gm, "combat damage", target="Bo", amount=20)
    await t.refused(t.do(t.ann, "use", item="Potion", target="Bo"), "past such help")
    assert "past healing" in text(await t.ok(t.ann, "use", item="Potion", target='"Bo"'))
    assert "past healing" in text(await t.ok(t.ben, "combat heal", target="Bo", amount=50))
    await t.refused(t.do(t.ben, "character edit", hp=10), "only a GM")
    await t.ok(t.gm, "gm time", days=30, rest=True)
    assert await hp(t, "Bo") == [-10]
    assert "Back in the fight" in text(await t.ok(t.gm, "combat heal", target="Bo", amount=50))


@pytest.mark.parametrize(("name", "value"), [("SM", "big"), ("Hard to Kill", "-1"), ("No Vitals", "3"), ("SM", "101")])
async def test_a_trait_that_cannot_be_read_is_refused(t, name, value):
    await gurps(t, t.ben, "Bo")
    await t.refused(t.do(t.ben, "character attribute", name=name, value=value), f"{name} must be")


async def test_traits_are_shown_and_outlast_an_export(t):
    await gurps(t, t.ben, "Bo", SM=-1, No_Brain="yes", Weapon_Master="oui", Dur_à_tuer=2)
    shown = text(await t.ok(t.ben, "character show"))
    assert all(one in shown for one in ("SM -1", "No Brain", "Hard to Kill 2"))
    exported = await t.download(await t.ok(t.ben, "character export"))
    body = (await stored(t, "Bo")).body
    await t.ok(t.ben, "character edit", name="Old Bo")
    await t.ok(t.cat, "character import", file=("bo.json", exported))
    assert (await stored(t, "Bo")).body == body and body.weapon_master


async def test_a_dodge_follows_a_basic_speed_and_not_a_speed_that_was_lent(t):
    await gurps(t, t.ann, "Ada", Basic_Speed=6)
    await gurps(t, t.gm, "Guard", npc=True, Basic_Speed=5)
    await t.ok(t.gm, "combat start")
    await t.ok(t.ann, "combat join")
    assert "5" in text(await t.ok(t.gm, "combat add", name="Rat"))
    await t.ok(t.gm, "character attribute", character="Rat 1", name="DR", value="2")
    assert [(await stored(t, name)).defences for name in ("Guard", "Rat 1")] == [{"Dodge": 8}, {}]


async def test_a_house_attribute_with_a_traits_name_stays_one_until_it_is_set(t):
    house = {"SM": 14, "Weapon Master": 3}
    await gurps(t, t.ann, "Ada")
    await give(t, "Ada", attributes=house)
    await t.ok(t.ann, "character attribute", name="DR", value="2")
    exported = await t.download(await t.ok(t.ann, "character export"))
    await t.ok(t.ann, "character edit", name="Old")
    await t.ok(t.ben, "character import", file=("ada.json", exported))
    for name in ("Old", "Ada"):
        one = await stored(t, name)
        assert one.attributes == house | {"DR": 2} and not one.body.traits
    await t.ok(t.ann, "character attribute", name="Weapon Master", value="none")
    await t.ok(t.ann, "character attribute", name="SM", value="1")
    old = await stored(t, "Old")
    assert (old.attributes, old.body.traits) == ({"DR": 2}, {"SM": 1})
