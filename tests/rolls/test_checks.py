"""Skills in arcanotech checks, and defaults for a skill that the sheet lacks."""

import pytest

from rules.characters.character import Character
from rules.dice import total_of
from rules.effects.gear import Gear
from rules.effects.line import read as effects
from rules.effects.line import written
from rules.rolls import alternatives
from rules.rolls.parsing import read
from rules.rolls.request import Skill, Stat
from rules.rolls.rollables import Rollables
from rules.spells.arcanist import Arcanist
from tests.rules.helpers import refused
from tests.support.arena import arcanotech, gurps
from tests.support.table import menu, text

SPY = Gear(name="Espion", feat=True, effects=effects("+4 skill Discrétion; +4 skill Déguisement"))
ARCANIST = Character(
    key="c1",
    owner=1,
    name="Lys",
    arcanist=Arcanist(charisma=14, dexterity=12, force=8, perception=15),
    skills={"Persuasion": 3},
    attributes={"Vitesse": 6},
    feats=("Espion",),
)
GURPS = Character(
    key="c2",
    owner=2,
    name="Ada",
    attributes={"ST": 9, "DX": 13, "HT": 11, "Per": 12},
    skills={"Stealth": 14},
    based_on={"Stealth": "DX"},
)
BOTH = GURPS.but(arcanist=ARCANIST.arcanist, feats=("Espion",))


def sheet(character):
    return Rollables(character, {SPY.key: SPY}.get)


@pytest.mark.parametrize(
    ("character", "typed", "bonus", "difficulty"),
    [
        (ARCANIST, "Charisme + Persuasion vs 15", 17, 15),
        (ARCANIST, "persuasion+charisma DC 15", 17, 15),
        (ARCANIST, "Charisme (Persuasion) 15", 17, 15),
        (ARCANIST, "Jet de Charisme (Persuasion) difficulté 16", 17, 16),
        (ARCANIST, "Persuasion (Charisme) vs 15", 17, 15),
        (ARCANIST, "Charisme Persuasion vs 15", 17, 15),
        (ARCANIST, "Charisme + Persuasion -2 rude vs 15 # the guard", 15, 15),
        (ARCANIST, "Charisme + Persuasion", 17, None),
        (ARCANIST, "Charisme + Empathie vs 13", 14, 13),
        (ARCANIST, "Persuasion vs 15", 3, 15),
        (ARCANIST, "Persuasion", 3, None),
        (ARCANIST, "Discrétion vs 15", 4, 15),
        (ARCANIST, "jet de discretion contre 15", 4, 15),
        (ARCANIST, "Stealth vs 15", 4, 15),
        (ARCANIST, "Dextérité + Discrétion vs 15", 16, 15),
        (ARCANIST, "1d20 + Dextérité + Discrétion vs 15", 16, 15),
        (ARCANIST.but(skills={"Stealth": 2}), "Discrétion vs 15", 6, 15),
        (ARCANIST, "Perception to see through a Déguisement vs 15", 15, 15),
        (ARCANIST, "Escalade vs 15", 0, 15),
        (ARCANIST, "Vitesse vs 15", 6, 15),
        (ARCANIST, "Vision vs 15", 15, 15),
        (ARCANIST.but(basic_speed=5, spells={"Light": 12}), "Escalade vs 15", 0, 15),
        (GURPS, "Charisme + Persuasion vs 15", 10, 15),
        (GURPS, "Charisme (Persuasion) difficulté 15", 10, 15),
        (GURPS, "Force vs 22", 9, 22),
        (ARCANIST, "Perception 14", 15, 14),
        (ARCANIST, "Discrétion 16", 4, 16),
        (ARCANIST, "Escalade 16 : la tour", 0, 16),
        (ARCANIST, "Hacker diff. 18", 0, 18),
        (ARCANIST, "Forge vs 15", 0, 15),
        (ARCANIST, "Charisme et Persuasion vs 15", 17, 15),
        (ARCANIST, "Charisme/Persuasion vs 15", 17, 15),
        (ARCANIST, "Persuasion du garde vs 15", 3, 15),
        (GURPS, "Dexterity + Stealth vs 30", 27, 30),
        (BOTH, "Déguisement vs 15", 4, 15),
        (BOTH, "Perception (Fouille) 15", 15, 15),
    ],
)
def test_a_check(character, typed, bonus, difficulty):
    request = read(typed, sheet(character))
    assert isinstance(request, Stat)
    assert (total_of(request.parts), request.difficulty) == (bonus, difficulty)


@pytest.mark.parametrize(
    ("character", "typed", "level"),
    [
        (ARCANIST, "3d vs 12", 12),
        (ARCANIST.but(basic_speed=5), "Dodge", 8),
        (GURPS, "Stealth (Per)", 13),
        (GURPS, "Perception (smell) 9", 9),
        (GURPS, "Discrétion", 14),
        (GURPS, "Constitution (poison) 11", 11),
        (GURPS, "Sex Appeal (Charisma) 13", 13),
        (ARCANIST, "12 Climbing", 12),
        (BOTH, "Stealth (Perception)", 17),
        (BOTH, "Stealth", 18),
    ],
)
def test_what_stays_on_3d(character, typed, level):
    request = read(typed, sheet(character))
    assert isinstance(request, Skill) and total_of(request.parts) == level


def test_a_check_has_one_stat_and_one_skill():
    refused(lambda: read("Force + Charisme vs 15", sheet(ARCANIST)), "one stat")
    refused(lambda: read("Charisme + Persuasion + Bluff vs 15", sheet(ARCANIST)), "one skill")
    refused(lambda: read("Charisme (Persuasion ou Bluff) 15", sheet(ARCANIST)), "one skill")


@pytest.mark.parametrize("typed", ["Percepton vs 15", "Discretoin 15", "Charisme + Persuation vs 15"])
def test_a_slip_is_not_rolled_at_0(typed):
    refused(lambda: read(typed, sheet(ARCANIST)), "Did you mean")


def test_a_modifier_on_a_skill_is_written_back_and_needs_its_name():
    assert written(effects("+4 compétence Vitesse pendant 3")) == "+4 skill Vitesse for 3"
    refused(lambda: effects("+4 skill"), "names it")
    refused(lambda: effects("+4 Stealth"), "a modifier is on")


@pytest.mark.parametrize(
    ("typed", "for_gurps", "for_arcanist"),
    [
        ("Climbing or DX-5", "DX-5", "DX-5"),
        ("Stealth ou DX-5", "Stealth", "Stealth"),
        ("DX or Dexterity vs 15", "DX", "Dexterity vs 15"),
        ("Perception -2 vs 15", "Per -2", "Perception -2 vs 15"),
        ("Constitution vs 18", "HT", "Constitution vs 18"),
        ("Perception 14", "Per", "Perception vs 14"),
        ("Discrétion 16", "Discrétion", "Discrétion vs 16"),
        ("Précision 15", "Précision vs 15", "Précision vs 15"),
        ("Perception (Fouille) 15", "Perception + Fouille vs 15", "Perception (Fouille) vs 15"),
        ("Dexterity vs 18 or DX-2", "DX-2", "Dexterity vs 18"),
        ("DX+2 or Dexterity vs 18", "DX+2", "Dexterity vs 18"),
        ("12 or Perception vs 20", "12", "Perception vs 20"),
        ("Will+9 or Intelligence vs 20", "Will+9", "Intelligence vs 20"),
        ("Dexterity ou Force 20", "DX", "Dexterity vs 20"),
        ("Force or Dexterity vs 20", "ST", "Dexterity vs 20"),
        ("Intelligence 17 ou Hacker", "IQ", "Intelligence vs 17"),
        ("Intimidation ou Persuasion vs 15", "Intimidation", "Persuasion vs 15"),
        ("Force 10 ou Dextérité 20", "ST", "Force vs 10"),
        ("Charisme + Persuasion vs 15", "Charisme + Persuasion vs 15", "Charisme + Persuasion vs 15"),
        ("3d vs 12", "3d vs 12", "3d vs 12"),
        ("Will to fight or flee -2", "Will to fight or flee -2", "Will to fight or flee -2"),
    ],
)
def test_each_rolls_in_their_own_system(typed, for_gurps, for_arcanist):
    for character, meant in ((GURPS, for_gurps), (ARCANIST, for_arcanist)):
        assert alternatives.meant_for_each([sheet(character)], typed, among_arcanists=True) == [meant]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Force vs 22", "ST"), ("DX or Dexterity vs 20", "DX"), ("Perception 14", "Per"), ("Climbing 12", "Climbing 12")],
)
def test_with_no_arcanist_about_a_stat_still_means_its_attribute(typed, meant):
    assert alternatives.meant_for_each([sheet(GURPS)], typed) == [meant]


async def test_roll_takes_a_default_too_and_keeps_an_or_in_a_label(t):
    await gurps(t, t.ann, "Ada", DX=12)
    t.dice.totals(9, 9)
    assert "9 vs 7" in text(await t.ok(t.ann, "roll", what="Climbing or DX-5"))
    assert "fog or rain -2" in text(await t.ok(t.ann, "roll", what="DX -2 fog or rain"))


def test_a_last_alternative_that_nobody_could_roll_is_refused():
    refused(lambda: alternatives.meant_for_each([sheet(GURPS)], "Per -2 fog or rain -1 far"), "rain")


async def test_a_condition_counts_on_a_skill_that_the_sheet_lacks(t):
    await arcanotech(t, t.ann, "Lys")
    await t.ok(t.gm, "gm apply", effects="+3 skill Escalade for 5; -1 rolls for 5", targets="Lys", name="Rope")
    t.dice.exactly(10, 10)
    assert "10 → 12 vs 15" in text(await t.ok(t.ann, "roll", what="escalade vs 15"))
    assert "10 → 9 vs 15" in text(await t.ok(t.ann, "roll", what="Nage vs 15"))


async def test_an_opposed_check_adds_each_sides_own_skill(t):
    await arcanotech(t, t.ann, "Lys", charisma=14)
    await t.ok(t.ann, "character skill", name="Persuasion", level=3)
    await arcanotech(t, t.gm, "Guard", npc=True, charisma=11)
    for what, totals in (("Charisme + Persuasion", ("→ 22", "→ 16")), ("Persuasion", ("→ 8", "→ 5"))):
        t.dice.exactly(5, 5)
        shown = text(await t.ok(t.gm, "roll", what=what, character="Lys", opponent="Guard"))
        assert all(total in shown for total in totals)


async def test_the_partys_secret_rolls_show_their_dice_and_working(t):
    await gurps(t, t.ann, "Ada", DX=12, Per=13)
    await arcanotech(t, t.ben, "Lys", perception=15)
    t.dice.totals(9)
    t.dice.exactly(4)
    shown = text(await t.ok(t.gm, "gm party", roll="Perception vs 20", modifier=-1))
    assert "Ada: Success by 3\n*3d 🎲 3 3 3 → 9 vs 12 (Per 13 · Modifier -1)*" in shown
    assert "Lys: Failure\n*1d20 🎲 4 → 18 vs 20 (Perception +15 · Modifier -1)*" in shown


async def test_a_missing_gurps_skill_offers_its_defaults(t):
    await gurps(t, t.ann, "Ada", DX=12, HT=8)
    offer = (await t.refused(t.do(t.ann, "roll", what="Climbing +1 rope", modifier=-1), "Climbing")).response
    options = {one["label"]: one for one in menu(offer)["options"]}
    assert options["DX-5"]["description"] == "3d, at or under 7"
    assert "HT-5" in options and "HT-6" not in options
    t.dice.totals(7)
    await t.ann.select(offer, [options["DX-5"]["value"]], custom_id=menu(offer)["custom_id"])
    assert "7 vs 7" in text(t.public()[-1]) and "Climbing -5" in text(t.public()[-1])


async def test_a_missing_skill_offers_an_arcanist_their_stats(t):
    await arcanotech(t, t.ann, "Lys", force=13)
    offer = (await t.refused(t.do(t.ann, "roll", what="Escalade"), "Pick a default")).response
    t.dice.exactly(7)
    await t.ann.select(offer, [menu(offer)["options"][0]["value"]], custom_id=menu(offer)["custom_id"])
    assert "Force + Escalade" in text(t.public()[-1]) and "7 → 20" in text(t.public()[-1])
