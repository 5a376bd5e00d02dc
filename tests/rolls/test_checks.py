"""Skills in arcanotech checks, and defaults for a skill that the sheet lacks."""

import re

import pytest

from rules.base import Refusal
from rules.characters.character import Character
from rules.dice import total_of
from rules.effects.gear import Gear
from rules.effects.line import read as effects
from rules.effects.line import written
from rules.language import speaking
from rules.rolls import contest, meaning
from rules.rolls.own_roll import meant_by_roller
from rules.rolls.parsing import read
from rules.rolls.request import Skill, Stat
from rules.rolls.rollables import Rollables
from rules.rolls.saving import check_saved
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
        (GURPS, "Charisme (Persuasion) 15", 10, 15),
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
    request = rolled_by(character, typed)
    assert isinstance(request, Stat)
    assert (total_of(request.parts), request.difficulty) == (bonus, difficulty)


@pytest.mark.parametrize(
    ("character", "typed", "level"),
    [
        (ARCANIST, "3d vs 12", 12),
        (ARCANIST.but(basic_speed=5), "Dodge", 8),
        (GURPS, "Stealth (Per)", 13),
        (GURPS, "Discrétion", 14),
        (GURPS, "Sex Appeal (Charisma) 13", 13),
        (ARCANIST, "12 Climbing", 12),
        (BOTH, "Stealth (Perception)", 17),
        (BOTH, "Stealth", 18),
    ],
)
def test_what_stays_on_3d(character, typed, level):
    request = rolled_by(character, typed)
    assert isinstance(request, Skill) and total_of(request.parts) == level


def test_a_check_has_one_stat_and_one_skill():
    with refused("one stat"):
        read("Force + Charisme vs 15", sheet(ARCANIST))
    with refused("one skill"):
        read("Charisme + Persuasion + Bluff vs 15", sheet(ARCANIST))


@pytest.mark.parametrize(
    "typed", ["Percepton vs 15", "Discretoin 15", "Charisme + Persuation vs 15", "Charisme Persuation vs 15"]
)
def test_a_slip_is_not_rolled_at_0(typed):
    with refused("Did you mean"):
        read(typed, sheet(ARCANIST))


def test_a_modifier_on_a_skill_is_written_back_and_needs_its_name():
    assert written(effects("+4 compétence Vitesse pendant 3")) == "+4 skill Vitesse for 3"
    with refused("names it"):
        effects("+4 skill")
    with refused("A modifier is on"):
        effects("+4 Stealth")


def summed_up(request):
    """Give a 3d roll as its level, and a check as its bonus and its difficulty."""
    total = total_of(request.parts)
    return (total, request.difficulty) if isinstance(request, Stat) else total


def rolled_by(character, typed):
    return read(meant_by_roller(sheet(character), typed), sheet(character))


def asked_of(character, typed, among_arcanists=True):
    return read(meaning.meant_for(sheet(character), typed, among_arcanists=among_arcanists), sheet(character))


@pytest.mark.parametrize(
    ("typed", "for_gurps", "for_arcanist"),
    [
        ("Climbing or DX-5", 8, (7, None)),
        ("Climbing or DX-5 vs 15", 8, (7, 15)),
        ("Stealth ou DX-5", 14, (16, None)),
        ("Stealth -2 or DX -7", 12, (14, None)),
        ("Stealth -2", 12, (2, None)),
        ("DX or Dexterity vs 15", 13, (12, 15)),
        ("Perception : DD 15", 12, (15, 15)),
        ("Force ou Dextérité : DD 15", 13, (12, 15)),
        ("jet de sauvegarde FOR +2 DD 20", 11, (10, 20)),
        ("jet de sauvegarde FOR pour résister DD 20", 9, (8, 20)),
        ("con saving throw DC 20", 11, (10, 20)),
        ("Dex Stealth DC 20", 14, (16, 20)),
        ("Make a DC 15 Stealth check", 14, (4, 15)),
        ("Roll Stealth or DX-5", 14, (16, None)),
        ("compétence Discrétion 16", 14, (4, 16)),
        ("Stealth (-2 wet) or DX-7", 12, (14, None)),
        ("DD 15 FOR pour enfoncer la porte", 9, (8, 15)),
        ("DC 15 FOR saving throw", 9, (8, 15)),
        ("jet FOR difficulté 15", 9, (8, 15)),
        ("Perception -2 DD:15", 10, (13, 15)),
        ("Perception 15:porte", 12, (15, 15)),
        ("Make a Stealth test vs 15", 14, (4, 15)),
        ("Perception -2 range:30 DD 15", 10, (13, 15)),
        ("Dexterity (Stealth) check, DC 25", 14, (16, 25)),
        ("Fais un jet de Discrétion DD 15", 14, (4, 15)),
        ("Dextérité & Discrétion DD 15", 14, (16, 15)),
        ("DD 15 FOR Persuasion", 9, (11, 15)),
        ("Perception (DD 15): la porte", 12, (15, 15)),
        ("Ouïe DD 15", 12, (15, 15)),
        ("Discrétion difficulté de 15", 14, (4, 15)),
        ("Stealth ou Persuasion DD 15 pour passer", 14, (4, 15)),
        ("Dextérité [Discrétion] 15", 14, (16, 15)),
        ("JdS FOR DD 20", 9, (8, 20)),
        ("DC 15 Dexterity save", 13, (12, 15)),
        ("difficulté 15 Perception -2 : la porte", 10, (13, 15)),
        ("Strength (Athletics) DC 15", 9, (8, 15)),
        ("Strength saving throw DC 18", 9, (8, 18)),
        ("Jet de Discrétion -2", 12, (2, None)),
        ("Stealth: sneak past the guard", 14, (4, None)),
        ("Charisme + Bluff ou Persuasion vs 15", (10, 15), (17, 15)),
        ("Perception: 14", 12, (15, 14)),
        ("DC 15", (0, 15), (0, 15)),
        ("Force (Nage ou Discrétion) 15", 14, (12, 15)),
        ("Perception adv 15", 12, (15, 15)),
        ("Climbing or DX-5 adv", 8, (7, None)),
        ("IQ 12", 12, (10, 12)),
        ("jet de sauvegarde CON DD 20", 11, (10, 20)),
        ("jet de sauvegarde FOR DD 22", 9, (8, 22)),
        ("jet de sauvegarde PER DD 22", 12, (15, 22)),
        ("jet de sauvegarde DEX (DD 18)", 13, (12, 18)),
        ("Jet de FOR DD 22", 9, (8, 22)),
        ("jet de sauvegarde de FOR DD 22", 9, (8, 22)),
        ("Jet de FOR 15", 9, (8, 15)),
        ("CHA Persuasion DC 15", (10, 15), (17, 15)),
        ("JdS DEX DD 20", 13, (12, 20)),
        ("DEX saving throw DC 15", 13, (12, 15)),
        ("HT", 11, (10, None)),
        ("HT 12", 12, (10, 12)),
        ("Fright Check 12", 12, 12),
        ("Perception -2 vs 15", 10, (13, 15)),
        ("Perception -2 fog or rain vs 15", 10, (13, 15)),
        ("Stealth -5 vs 15 or be seen", 9, (-1, 15)),
        ("Stealth -2 dark or DX-7 dark", 12, (14, None)),
        ("Dexterity vs 15 to block or dodge", 13, (12, 15)),
        ("12 Climbing or swimming", 12, 12),
        ("Per-based Stealth", 13, (19, None)),
        ("Intelligence 15 ou Médecine : l'heure de la mort, au plus tard", 10, (10, 15)),
        ("Perception vs 15 ! fight or flee", 12, (15, 15)),
        ("Perception vs 15 friend or foe", 12, (15, 15)),
        ("Constitution vs 18 poison", 11, (10, 18)),
        ("Perception 14 pour détecter", 12, (15, 14)),
        ("Perception 18 : trouver la bombe du 3e pilier", 12, (15, 18)),
        ("Discrétion 16 gardes", 14, (4, 16)),
        ("Dextérité (Discrétion) 15", 14, (16, 15)),
        ("Précision 15", (10, 15), (10, 15)),
        ("Perception (Fouille) 15", 12, (15, 15)),
        ("Dexterity vs 18 or DX-2", 11, (12, 18)),
        ("DX+2 or Dexterity vs 18", 15, (12, 18)),
        ("12 or Perception vs 20", 12, (15, 20)),
        ("Will+9 or Intelligence vs 20", 19, (10, 20)),
        ("Dexterity ou Force 20", 13, (12, 20)),
        ("Force, Charisme ou Dextérité 15", 13, (14, 15)),
        ("Intelligence 17 ou Hacker : ouvrir le sas", 10, (10, 17)),
        ("Intelligence 17 ou Discrétion", 14, (10, 17)),
        ("Stealth ou Persuasion +2 vs 15", 14, (5, 15)),
        ("Force 10 ou Dextérité 20", 13, (8, 10)),
        ("Jet de Charisme (Persuasion) difficulté 25 : calmer le garde", (10, 25), (17, 25)),
        ("Charisme + Persuasion vs 25 appel au calme", (10, 25), (17, 25)),
        ("3d vs 12", 12, 12),
        ("Will to fight or flee -2", 8, 8),
    ],
)
def test_each_rolls_in_their_own_system(typed, for_gurps, for_arcanist):
    assert [summed_up(asked_of(one, typed)) for one in (GURPS, ARCANIST)] == [for_gurps, for_arcanist]


def test_an_arcanist_who_lacks_a_skill_does_no_better_than_one_who_has_it():
    assert summed_up(asked_of(ARCANIST, "Persuasion -1")) == (2, None)
    assert summed_up(asked_of(ARCANIST, "Bluff -1")) == (-1, None)


def test_times_and_an_advantage_are_for_every_alternative():
    request = asked_of(ARCANIST, "3x Dexterity or Force vs 15 adv")
    assert (summed_up(request), request.times, request.edge) == ((12, 15), 3, 1)
    assert asked_of(ARCANIST, "Perception 15 : avec avantage").edge == 1
    assert asked_of(ARCANIST, "Perception -2 vs 15 porte:avantage").edge == 1
    assert asked_of(ARCANIST, "Dexterity or Force dis vs 15").edge == -1
    assert summed_up(asked_of(GURPS, "Dexterity adv vs 15")) == 13


def test_someone_of_both_systems_makes_their_likeliest_check():
    assert summed_up(asked_of(BOTH, "Force 18 ou Dextérité 12")) == (12, 12)


@pytest.mark.parametrize(
    "typed",
    [
        "Climbing -2 wet or Stealth -2",
        "Force vs 15 to break it or Dexterity to pick it",
        "Force or Dexterity 15 : in the dark -2",
    ],
)
def test_a_text_that_could_be_split_in_two_ways_is_refused(typed):
    with refused("I cannot tell"):
        asked_of(GURPS, typed)


@pytest.mark.parametrize("character", [GURPS, ARCANIST, BOTH])
@pytest.mark.parametrize(
    "typed",
    ["Stealth vs 15 -2", "Stealth vs 15 - 2", "Discrétion 16-2", "Force vs 15 adv+1", "Perception vs 20 in the fog -2"],
)
def test_a_modifier_after_the_difficulty_is_refused(character, typed):
    with refused("the roll or the difficulty"):
        asked_of(character, typed)


@pytest.mark.parametrize(
    ("typed", "level"),
    [
        ("Stealth DC 15", 14),
        ("Force vs 22", 9),
        ("DX or Dexterity vs 20", 13),
        ("Perception 14", 12),
        ("Climbing 11", 11),
    ],
)
def test_with_no_arcanist_about_a_stat_still_means_its_attribute(typed, level):
    assert summed_up(asked_of(GURPS, typed, among_arcanists=False)) == level


@pytest.mark.parametrize(
    ("character", "typed", "summary", "label"),
    [
        (ARCANIST, "Perception vs 15 ! fight or flee", (15, 15), "Perception fight or flee"),
        (ARCANIST, "Perception vs 15 friend or foe", (15, 15), "Perception friend or foe"),
        (ARCANIST, "Force or Dexterity vs 15 # the gate", (12, 15), "Dexterity the gate"),
        (ARCANIST, "jet de Force", (8, None), "Force"),
        (ARCANIST, "jet de Persuasion", (3, None), "Persuasion"),
        (ARCANIST, "Swimming check", (0, None), "Swimming"),
        (GURPS, "Explosifs ou Dextérité 15", 13, "DX"),
        (GURPS, "Climbing or swimming 12", 12, "Climbing or swimming"),
        (GURPS, "Intelligence 15 ou Médecine : la chambre", 10, "IQ la chambre"),
        (GURPS, "Stealth -2 size or move -1 dark", 11, "Stealth"),
        (ARCANIST, "HT vs 12", (10, 12), "Constitution"),
        (GURPS, "Dextérité (Discrétion) 15", 14, "Stealth"),
        (BOTH, "Charisme (Discrétion) vs 15", 18, "Stealth"),
        (GURPS, "Jet de Discrétion difficulté 15", 14, "Stealth"),
        (GURPS, "jets de Force DD 15", 9, "ST"),
        (GURPS, "CON DD 20", 11, "HT"),
        (GURPS, "Climbing DC 15", (0, 15), "Climbing"),
        (GURPS, "DC 15 Perception", 12, "Per"),
        (ARCANIST, "DC 15 Perception", (15, 15), "Perception"),
        (ARCANIST, "DC 15 to climb", (0, 15), "to climb"),
        (GURPS, "Stealth or Shadowing DC 18", 14, "Stealth"),
        (GURPS, "Shadowing or Stealth DC 18", 14, "Stealth"),
        (GURPS, "Stealth (Per) DC 15", 13, "Per-based Stealth"),
        (GURPS, "Jet de Perception", 12, "Per"),
        (GURPS, "jet de sauvegarde CON", 11, "HT"),
        (GURPS, "Jet de Discrétion -2", 12, "Stealth"),
        (GURPS, "Stealth: sneak past the guard", 14, "Stealth sneak past the guard"),
        (GURPS, "DX-5 : Stealth", 8, "DX Stealth"),
        (GURPS.but(skills={"Shield (Force)": 11}), "Shield (Force) or DX-4", 11, "Shield (Force)"),
        (GURPS, "Shield (Force) or DX-4", 9, "DX"),
        (GURPS.but(skills={"Pilot (Space)": 11}), "Intelligence (Pilot (Space)) 25", 11, "Pilot (Space)"),
        (
            ARCANIST.but(saved_rolls={"Sneak": "Dex + Stealth"}),
            "Sneak or DX-5",
            (16, None),
            "Sneak: Dexterity + Discrétion",
        ),
        (ARCANIST, "vs 15 Persuasion", (3, 15), "Persuasion"),
        (GURPS, "Stealth: -2 dark", 12, "Stealth"),
        (ARCANIST, "Persuasion FOR Bob vs 15", (3, 15), "Persuasion FOR Bob"),
        (ARCANIST, "torture/persuasion (diff. 18)", (3, 18), "torture/persuasion"),
        (GURPS, "Stealth -7 range:30", 7, "Stealth"),
        (GURPS.but(skills={"Pilot (Air)": 11}), "Pilot (Space or Air) or DX-5", 11, "Pilot (Air)"),
        (GURPS.but(skills={"Guns (Pistol)": 11}), "Guns (Rifle) or DX-4", 9, "DX"),
        (ARCANIST, "Infiltration (Discrétion) 16", (4, 16), "Infiltration (Discrétion)"),
        (ARCANIST, "Charisme [Persuasion] 15", (17, 15), "Charisma + Persuasion"),
        (GURPS, "Perception : stealth is needed", 12, "Per stealth is needed"),
        (GURPS, "Stealth Art or DX-5", 8, "DX"),
        (GURPS, "Roll with Blow 12", 12, "Roll with Blow"),
        (GURPS, "Stealth or Stealth (mud) or DX-5", 14, "Stealth"),
        (GURPS, "Stealth (Urban) or Stealth -2", 12, "Stealth"),
        (ARCANIST, "Force (Nage) DD 15 ou Charisme (Persuasion) DD 17", (17, 17), "Charisma + Persuasion"),
        (ARCANIST, "FOR Persuasion 15", (11, 15), "Force Persuasion"),
        (GURPS, "12 # fire (+2 vs undead)", 12, "fire (+2 vs undead)"),
        (GURPS.but(skills={"Axe/Mace": 15}), "Dexterity (Axe/Mace) DC 9", 15, "Axe/Mace"),
        (ARCANIST, "Charisme (Bluff/Persuasion) 15", (17, 15), "Charisma + Persuasion"),
        (ARCANIST, "IQ -1", (9, None), "Intelligence"),
        (ARCANIST, "IQ 12", 12, "IQ"),
        (GURPS, "12 best friend or foe", 12, "best friend or foe"),
        (ARCANIST, "DX (Discrétion) 15", (16, 15), "DX (Discrétion)"),
        (GURPS, "DX-5 or Stealth", 14, "Stealth"),
        (GURPS, "Per (hearing)", 12, "Hearing"),
        (GURPS, "Will-2 or HT", 8, "Will"),
        (GURPS, "DX+2 or Stealth", 15, "DX"),
        (GURPS, "Stealth or DX-5 to do my best", 14, "Stealth"),
        (GURPS, "Dodge vs 9", 9, "Dodge"),
        (GURPS, "Perception 14", 14, "Per"),
        (GURPS, "Per (smell) 9", 9, "Per (smell)"),
        (GURPS, "Sex Appeal (Charisma) 13", 13, "Sex Appeal (Charisma)"),
        (GURPS, "Orc: Sword 12", 12, "Orc: Sword"),
        (GURPS, "Perception : la porte", 12, "Per la porte"),
        (GURPS, "Charisme (Discrétion)", 14, "Stealth"),
        (GURPS, "Charisme (Bluff ou Discrétion) 15", 14, "Stealth"),
        (GURPS, "Dexterity + Stealth DC 30", (27, 30), "Dexterity + Stealth"),
        (GURPS, "Dextérité (Escalade) DD 18", 13, "DX"),
        (ARCANIST, "Charisme (Bluff ou Persuasion) 15", (17, 15), "Charisma + Persuasion"),
        (ARCANIST, "Per -2 fog or rain -1 far", (12, None), "Perception"),
        (ARCANIST, "Force 15 gate # north", (8, 15), "Force gate north"),
        (ARCANIST, "Will save DC 15", (10, 15), "Will"),
        (ARCANIST, "Perception : 14", (15, 14), "Perception"),
        (ARCANIST.but(skills={"Colt 45": 5}), "Colt 45 -2 vs 15", (3, 15), "Colt 45"),
        (ARCANIST, "jet de sauvegarde FOR DD 22", (8, 22), "Force"),
        (ARCANIST, "Look for traps DC 12", (0, 12), "Look for traps"),
        (GURPS, "DEX save DC 15", 13, "DX"),
        (ARCANIST, "jet de sauvegarde con dd 20", (10, 20), "Constitution"),
        (ARCANIST, "jet de sauvegarde for dd 22", (8, 22), "Force"),
        (ARCANIST, "LOOK FOR TRAPS DC 12", (0, 12), "LOOK FOR TRAPS"),
        (ARCANIST, "Perception : la porte", (15, None), "Perception la porte"),
        (ARCANIST.but(skills={"Savoir : Flux": 5}), "Savoir : Flux vs 15", (5, 15), "Savoir : Flux"),
        (GURPS, "12 or so", 12, "or so"),
    ],
)
def test_what_roll_makes_of_a_check_an_or_and_a_colon(character, typed, summary, label):
    request = rolled_by(character, typed)
    assert (summed_up(request), request.label) == (summary, label)


@pytest.mark.parametrize("typed", ["Perception -2 fog or rain vs 15", "Swimming or Stealth vs 15"])
def test_an_or_does_not_make_a_difficulty_a_level(typed):
    with refused("already has a level"):
        rolled_by(GURPS, typed)


async def test_roll_takes_a_default_too_and_keeps_an_or_in_a_label(t):
    await gurps(t, t.ann, "Ada", DX=12)
    t.dice.totals(9, 9)
    assert "9 vs 7" in text(await t.ok(t.ann, "roll", what="Climbing or DX-5"))
    assert "fog or rain -2" in text(await t.ok(t.ann, "roll", what="DX -2 fog or rain"))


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


def test_a_missing_skill_and_a_slip_are_refused_in_french():
    with speaking("fr"):
        with refused("Ou ajoutez"):
            read("Nage", sheet(GURPS))
        with refused("Vouliez-vous"):
            read("Percepton vs 15", sheet(ARCANIST))


async def test_the_partys_roll_says_why_someone_made_none(t):
    await gurps(t, t.ann, "Ada", ST=12)
    await arcanotech(t, t.ben, "Lys")
    await t.refused(t.do(t.gm, "gm party", roll="Stelth"), "Nobody who is asked can roll that")
    t.dice.totals(9)
    assert "a check adds one skill" in text(await t.ok(t.gm, "gm party", roll="Force + Nage + Saut vs 15"))


def test_only_a_fluxon_has_the_flux_skills():
    with refused("Only a fluxon"):
        asked_of(ARCANIST, "Awareness")


@pytest.mark.parametrize("other", ["Hearing -1", "hearing -1 far", "Shadowing -1 far", "shadowing -1"])
def test_roll_does_not_add_up_the_modifiers_of_two_rolls(other):
    with refused("another roll"):
        rolled_by(GURPS, f"Vision -2 dark or {other}")


def test_a_number_in_brackets_is_no_skill():
    with refused("cannot"):
        asked_of(GURPS, "Charisma (2) 12")


@pytest.mark.parametrize("reading", [asked_of, rolled_by])
@pytest.mark.parametrize("character", [GURPS, ARCANIST, BOTH])
@pytest.mark.parametrize(
    "typed",
    [
        "Perception 15 : qui a un avantage",
        "Perception 15 : dis moi tout",
        "Perception 15 : désavantage (nuit)",
        "Perception 15 : contre 3 orcs",
        "Perception 15 : la nuit -2",
        "Perception : DD 15 pour voir",
        "Perception : salle 3",
        "Perception: salle 3",
        "Stealth: room 3",
        "Escalade : salle 3",
        "Charisme : Persuasion 15",
        "Charisme : Discrétion",
        "Salle 3 : Perception 15",
        "Round 3: Stealth",
        "Stealth : 3 gardes",
        "Perception 15 : désavantagé",
        "Perception : (DD 15)",
        "Perception 15 : bless d4",
        "Perception : IQ-based",
        "Perception: 2 gardes",
        "Perception 15 : bénédiction +1d4",
        "Perception 15 : nuit (-2), pluie",
        "Charisme 15 : Discrétion du garde",
    ],
)
def test_a_label_that_may_be_part_of_the_roll_is_refused(reading, character, typed):
    with refused("a label or part of the roll"):
        reading(character, typed)


def test_a_colon_does_not_turn_one_speciality_into_another():
    gunner = GURPS.but(skills={"Guns (Pistol)": 14})
    assert [summed_up(rolled_by(gunner, typed)) for typed in ("Guns : Pistol", "Guns (Pistol) : the lock")] == [14, 14]
    with refused("a label or part of the roll"):
        rolled_by(gunner, "Guns : Rifle")


@pytest.mark.parametrize(
    "typed",
    [
        "DEX save vs 15",
        "CON vs 15",
        "Perception 15 : la bombe",
        "Force vs 15",
        "jet de Perception contre 15",
        "jet de Discrétion contre 15",
        "Dextérité (Escalade) 15",
        "Force (a ou b) 15",
    ],
)
def test_a_number_that_could_be_a_level_or_a_difficulty_is_refused_with_both_ways_to_type_it(typed):
    with pytest.raises(Refusal, match="a level or a difficulty") as refusal:
        rolled_by(GURPS, typed)
    level, check = re.findall(r"type (.+?)\.", refusal.value.cause)
    assert summed_up(rolled_by(GURPS, level)) == 15
    assert rolled_by(GURPS, check).from_sheet


@pytest.mark.parametrize(
    ("what", "words"),
    [
        ("CON DD 20", "Save this one as HT"),
        ("Stealth or DX-5", "Save this one as Stealth"),
        ("Perception : salle 3", "a label or part of the roll"),
    ],
)
def test_a_roll_is_not_saved_if_it_would_then_mean_something_else(what, words):
    with refused(words):
        check_saved(GURPS, "Mine", what)


def test_roll_does_not_drop_an_advantage_from_3d():
    assert rolled_by(ARCANIST, "CON DD 20 adv").edge == 1
    with refused("are for 1d20"):
        rolled_by(GURPS, "CON DD 20 adv")


@pytest.mark.parametrize("typed", ["Will (fear) DC 18", "HT (poison) DC 18"])
def test_a_dc_is_never_a_level(typed):
    with refused("put # before it"):
        rolled_by(GURPS, typed)


def test_a_saved_roll_takes_a_difficulty_in_brackets():
    what = "jet de sauvegarde CON (DD 20)"
    check_saved(ARCANIST, "Poison", what)
    assert summed_up(rolled_by(ARCANIST.but(saved_rolls={"Poison": what}), "Poison")) == (10, 20)


def against(character, typed, own="12"):
    return contest.on_sheet(contest.as_contender(read(own)), typed, sheet(character))


@pytest.mark.parametrize(
    ("skills", "typed", "level"),
    [
        ({"Observation": 18}, "Observation or Per-5", 18),
        ({}, "Observation or Per-5", 7),
        ({"Observation or Per": 15}, "Observation or Per-5", 10),
        ({"Observation": 18}, "Observation -2 or Per -5", 16),
        ({"Observation": 18}, "Observation or 11", 18),
        ({}, "Observation or 11", 11),
        ({"Observation": 18}, "Perception (Observation)", 18),
        ({}, "Perception (Observation)", 12),
        ({}, "Jet de Perception -1", 11),
        ({"Guns (Pistol)": 16}, "Guns: Rifle", 10),
        ({"Observation": 18}, "Observation: the door", 18),
        ({"Observation": 18}, "Observation -2: dark", 16),
        ({"Observation": 18}, "Observation at -2", 16),
        ({"Observation": 18}, "Observation + Dexterity", 18),
        ({"Observation": 18}, "Per + Observation", 18),
        ({"Observation": 18}, "Per: Observation", 18),
        ({"Observation": 18}, "Observaton or Per-5", 18),
        ({"Observation": 18}, "Observation: dark -2", 16),
        ({"Guns (Pistol)": 16}, "Guns: Pistol -2", 14),
        ({"Guns (Pistol)": 16}, "Guns: sniper rifle", 10),
        ({"Observation": 18, "Search": 7}, "Per (Search or Observation)", 18),
        ({"Search": 7}, "Perception (Search or Climbing)", 7),
        ({"Observation": 18}, "his Observaton at -2", 16),
        ({"Observation": 18}, "Observation skill", 18),
        ({"Knife Parry": 8, "Parry": 11}, "Parry (Knife)", 8),
        ({}, "la Perception du garde", 12),
        ({}, "Perception alert", 12),
        ({"Tracking": 18}, "12 or Tracking", 18),
        ({}, "Force brute", 9),
        ({}, "Force Sword", 10),
        ({"Mental Strength": 17}, "Mental Strength", 17),
        ({"Brawling": 18}, "DX Brawling", 18),
        ({"Observation": 18}, "Per-5 or Observation", 18),
        ({"Force Sword": 17}, "Force sword", 17),
        ({"Guns (Pistol)": 17}, "Guns (Pistol) -1 long range", 16),
        ({"Axe (+1)": 15}, "Axe (+1)", 15),
        ({"Observation": 18}, "Per-5 : Observation", 7),
        ({"Broadsword": 16}, "Broadsword parry", 10),
        ({"Guns (Pistol)": 16}, "Guns: Grenade Launcher", 10),
        ({}, "Hearing at -1", 11),
        ({"Wrestling": 15}, "ST (Wrestling)", 15),
        ({"Observation": 18}, "Observation/Per", 18),
        ({"Observation": 18}, "Per-based Observation", 18),
        ({"Observation": 18}, "observation at -2", 16),
        ({"Observation": 18}, "Observation (the gate)", 18),
        ({"Observation": 18}, "Perception (Search or Observation)", 18),
        ({"Observation": 18}, "Per (Search/Observation)", 18),
        ({"Stealth": 15}, "per against Stealth", 12),
        ({"Intimidation": 7}, "resist Intimidation", 10),
        ({"Guns (Pistol)": 16}, "Guns (sniper rifle)", 10),
        ({}, "the guard's per", 12),
        ({"Sleight of Hand": 17}, "Sleight of Hand at -2", 15),
        ({"Guns (Pistol)": 16}, "Guns rifle", 10),
        ({"Guns (Pistol)": 16}, "Dexterity + Guns (Rifle)", 13),
        ({"Piloting/TL9 (Shuttles)": 16}, "Pilotage", 16),
        ({}, "passive Perception", 12),
        ({"Tracking": 15}, "Track or Per-5", 15),
        ({"Axe/Mace": 15}, "DX (Axe/Mace)", 15),
        ({}, "Per - 1 penalty", 11),
        ({}, "Perception du garde", 12),
        ({}, "Guard's Per", 12),
        ({"Knife Art": 15}, "Knife", 10),
        ({}, "Shield (Force)", 10),
        ({"Observation": 18}, "Con + Observation", 18),
        ({"Lore: Flux": 18}, "Lore: Flux", 18),
        ({"Observation": 18}, "Observation (-2 dark)", 16),
        ({"Observation": 18}, "Dextérité + Observation", 18),
        ({"Observation": 18}, "Charisme (Observation)", 18),
        ({}, "Perception : la porte", 12),
        ({}, "CON", 11),
    ],
)
def test_what_an_opponent_rolls(skills, typed, level):
    assert contest.at_level(read("12"), typed) is None
    assert summed_up(against(GURPS.but(skills=skills), typed).request) == level


@pytest.mark.parametrize(
    ("typed", "bonus"),
    [
        ("Charisme : Persuasion", 17),
        ("Charisme et Persuasion", 17),
        ("Persuasion avec Charisme", 17),
        ("Charisme Persuasion", 17),
        ("DX (Stealth)", 16),
        ("Ouïe", 15),
        ("Dextérité (Discrétion) du garde", 16),
        ("Dextérité Nage", 12),
        ("Charisme (Bluff/Persuasion)", 17),
        ("ST", 8),
        ("Charisme + Persuasion du garde", 17),
        ("Charisme [Persuasion]", 17),
        ("Force de volonté", 10),
        ("Cha with Persuasion", 17),
        ("Charisme -2 : Persuasion", 15),
        ("Charisme + Persuation", 14),
        ("Stealth or DX-5", 16),
        ("Charisme + Persuasion : le garde", 17),
        ("Charisme (Persuasion) : le garde", 17),
        ("Perception : la porte", 15),
        ("Persuasion or 12", 3),
    ],
)
def test_what_an_arcanist_adds_as_an_opponent(typed, bonus):
    assert summed_up(against(ARCANIST, typed, own="1d20").request) == (bonus, None)


async def test_a_level_after_an_or_is_as_secret_as_any_that_a_gm_types(t):
    await gurps(t, t.ann, "Ada", DX=11)
    await gurps(t, t.gm, "Ogre", npc=True, DX=9)
    t.dice.totals(9, 9, 9)
    await t.ok(t.gm, "roll", what="DX", character="Ogre", hidden=False)
    await t.ok(t.gm, "roll", what="DX", character="Ada", opponent="Ogre", against="Tracking or 13 # the mud")
    assert "Tracking the mud" in text(t.public()[-1]) and "13" not in text(t.public()[-1])


@pytest.mark.parametrize("reading", [asked_of, rolled_by])
@pytest.mark.parametrize(
    "typed",
    [
        "Poser (Explosifs ou Dextérité 15)",
        "Dexterity (Stealth, DC 25)",
        "Dexterity (Stealth DC25)",
        "La tour (Discrétion 16 ou assaut)",
    ],
)
def test_a_difficulty_inside_brackets_is_refused(reading, typed):
    with refused("inside brackets"):
        reading(ARCANIST, typed)


def test_an_opponents_level_is_not_read_from_a_worded_modifier():
    with refused("modifies"):
        contest.at_level(read("12"), "Observation malus 2")


@pytest.mark.parametrize(
    ("caller", "opponent", "what", "figure"),
    [
        (GURPS.but(skills={}), GURPS, "Dextérité (Discrétion)", 14),
        (GURPS, ARCANIST, "Dextérité (Discrétion) -2", 16),
        (ARCANIST, GURPS, "Dextérité (Discrétion)", (14, None)),
        (ARCANIST, GURPS, "Discrétion (Dextérité)", (14, None)),
        (ARCANIST, GURPS, "Dextérité + Discrétion", (27, None)),
        (ARCANIST, ARCANIST, "1d20 + Charisme + Persuasion", (17, None)),
        (GURPS, GURPS, "Per-based Stealth", 13),
        (GURPS, GURPS, "DX-2 Wet floor", 13),
        (ARCANIST, ARCANIST, "1d20 + Charisme + Force", (14, None)),
    ],
)
def test_with_no_against_the_opponent_rolls_the_check_that_was_typed(caller, opponent, what, figure):
    own = rolled_by(caller, what)
    assert summed_up(contest.on_sheet(own, contest.mirrored(own, what), sheet(opponent)).request) == figure


def test_an_opponent_resists_a_skill_with_will():
    assert summed_up(against(GURPS.but(will=15, skills={"Intimidation": 7}), "will (Intimidation)").request) == 15


def test_a_level_in_brackets_is_not_added_to_an_opponents_stat():
    with refused("is neither"):
        contest.at_level(read("12"), "Perception (16)")


def test_a_short_slip_does_not_fall_to_the_default():
    with refused("Did you mean Stealth"):
        rolled_by(GURPS, "Stelth or DX-5")
    with refused("Did you mean Stealth"):
        rolled_by(GURPS, "DX-5 or Stelth")


@pytest.mark.parametrize(("typed", "level"), [("Stealth", 14), ("Stealth or DX-5", 16), ("Acrobatics or DX-5", 7)])
def test_on_3d_an_arcanists_bonus_is_added_to_a_stat_or_to_10(typed, level):
    assert summed_up(against(ARCANIST, typed).request) == level


@pytest.mark.parametrize("character", [GURPS, ARCANIST, BOTH])
@pytest.mark.parametrize("typed", ["Dexterity + Stealth", "Dextérité (Discrétion)", "Stealth", "Perception", "Force"])
def test_twins_roll_alike_in_a_contest(character, typed):
    own = rolled_by(character, typed)
    assert summed_up(contest.on_sheet(own, own.tests, sheet(character)).request) == summed_up(own)


def test_the_callers_own_skill_is_one_name_whatever_it_looks_like():
    character = GURPS.but(skills={"Axe (fine, +1)": 9})
    own = rolled_by(character, "Axe (fine, +1)")
    assert summed_up(contest.on_sheet(own, own.tests, sheet(character)).request) == 9


@pytest.mark.parametrize("reading", [asked_of, rolled_by])
@pytest.mark.parametrize("character", [GURPS, ARCANIST])
@pytest.mark.parametrize(
    "typed",
    [
        "DX or fall 3 yards",
        "DX or fall 3",
        "Stealth or take 2 to the leg",
        "Stealth or Take 2 to the leg",
        "Stealth minus 2",
        "Per-2 (Hearing)",
        "Discrétion avec 2 de pénalité",
        "Stealth 30 feet",
        "Discrétion devant 2 gardes",
        "Dexterity -2 (Stealth) DC 15",
        "Stealth or Fall 3 yards",
        "Perception avec 2 de malus",
        "Perception DC 15 or 20 in the dark",
        "Dexterity DC 15 for Stealth",
        "Constitution ou perdre 3 PV",
        "Perception avec un malus de 2",
        "Stealth or DX-5: -2 darkness",
        "Everyone roll Stealth DC 15",
    ],
)
def test_prose_is_not_taken_for_a_difficulty_nor_a_skill_for_prose(reading, character, typed):
    with refused("I cannot tell"):
        reading(character, typed)


def test_an_opponent_makes_their_best_check_with_the_advantage_of_either():
    request = against(ARCANIST, "Charisme (Bluff ou Persuasion) ou Force adv", own="1d20").request
    assert (summed_up(request), request.edge) == ((17, None), 1)


@pytest.mark.parametrize("own", ["12", "1d20"])
@pytest.mark.parametrize(
    "name", ["Observation", "Perception (Observation)", "Jet de Observation", "Observation or Per"]
)
@pytest.mark.parametrize(
    "rest",
    [
        "",
        " -2 or Per-5",
        " adv or Perception adv",
        " -2 : 30m",
        " : Search",
        " -2 dark or Search -1",
        " or 12",
        " vs 9",
    ],
)
def test_a_contests_label_or_refusal_is_the_same_whatever_the_opponent_has(own, name, rest):
    def seen(skills):
        try:
            return against(GURPS.but(skills=skills), name + rest, own).request.label
        except Refusal as refusal:
            return str(refusal)

    sheets = (
        {},
        {"Observation": 18},
        {"Observation or Per": 9},
        {"Search": 9},
        {"Observation (A)": 9, "Observation (B)": 8},
    )
    assert len(set(map(seen, sheets))) == 1


@pytest.mark.parametrize("what", ["Observation or Per-5", "per-3 tracking", "Guns (Rifle) or Per-4", "Per-5: Tracking"])
async def test_a_contest_does_not_give_the_opponent_the_callers_default(t, what):
    await gurps(t, t.ann, "Ada", Per=11)
    await gurps(t, t.ben, "Bo", Per=16)
    await t.refused(t.do(t.ann, "roll", what=what, opponent="Bo"), "Say what the opponent rolls")


@pytest.mark.parametrize(
    "typed", ["Camoflage", "Camouflage (Mud)", "Camouflage the Cart", "Cam", "Usual Camouflage", "Lore (Elves)"]
)
def test_a_near_miss_does_not_fall_to_the_default(typed):
    with refused("the default would be rolled. Did you mean"):
        asked_of(GURPS.but(skills={"Camouflage": 11, "Lore (Elves; lived there)": 12}), f"{typed} or IQ-4")


@pytest.mark.parametrize("reading", [asked_of, rolled_by, against])
@pytest.mark.parametrize("character", [GURPS, ARCANIST])
@pytest.mark.parametrize(
    "typed", ["Stealth (-2 dark, +1 shoes) or DX-8", "Per (-2, dark)", "Dextérité (Discrétion -2)", "Per-5 (-2 dark)"]
)
def test_a_modifier_among_other_things_in_brackets_is_refused(reading, character, typed):
    with refused("outside any brackets"):
        reading(character, typed)


@pytest.mark.parametrize(
    "typed",
    [
        "Discrétion 15 (Charisme)",
        "Charisme DD 15 (Discrétion)",
        "Charisma with Stealth vs 15",
        "Persuasion with IQ vs 15",
        "1d20 + Charisme (Persuasion) vs 15",
        "Charisme + Persuasion du garde vs 15",
        "Charisme 15 : stealth on",
    ],
)
def test_a_stat_or_a_skill_is_not_lost_in_a_checks_label(typed):
    with refused("a label or part of the roll"):
        rolled_by(ARCANIST, typed)


def test_the_two_ways_to_type_an_unclear_number_keep_its_modifiers():
    with refused("type 15 Force -2 wet.", "type Force -2 wet DC 15."):
        rolled_by(GURPS, "Force -2 wet vs 15")


@pytest.mark.parametrize("name", ["Colt (Mk 2)", "Axe (fine, +1)"])
async def test_a_name_on_the_sheet_may_have_a_number_in_its_brackets(t, name):
    await gurps(t, t.ann, "Ada", DX=11)
    await t.ok(t.ann, "character skill", name=name, level=14)
    t.dice.totals(9, 9, 9)
    assert "9 vs 12" in text(await t.ok(t.ann, "roll", what=f"{name} -2"))
    await gurps(t, t.ben, "Bo", DX=11)
    assert "Ada wins" in text(await t.ok(t.gm, "roll", what="DX", character="Bo", opponent="Ada", against=name))


def test_an_arcanists_intelligence_stands_for_iq():
    clever = ARCANIST.but(arcanist=Arcanist(intelligence=18))
    assert summed_up(asked_of(clever, "IQ")) == summed_up(rolled_by(clever, "IQ")) == (18, None)
    assert summed_up(against(clever, "IQ").request) == 18


def test_an_opponent_is_not_given_two_stats():
    with refused("could be Per or Will"):
        against(GURPS, "Per/Will -2")


@pytest.mark.parametrize(
    "typed", ["guard per", "raw Intelligence", "Guard Perception", "Hearing only", "Perception, Observation"]
)
def test_an_attribute_among_other_words_does_not_become_a_skill_that_the_opponent_lacks(typed):
    with refused("is neither"):
        against(GURPS, typed)


def test_an_opponents_skill_is_not_lost_in_a_reason():
    with refused("a label or part of the roll"):
        against(ARCANIST, "Perception -2 (Discrétion)")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("higher of Per or Stealth", "the first name"),
        ("Per or Stealth (higher)", "the first name"),
        ("Per or Stealth, use the higher one", "the first name"),
        ("Strength/Dexterity DC 15", "one stat"),
    ],
)
def test_a_gurps_character_is_not_given_the_worse_of_two_rolls_in_silence(typed, words):
    with refused(words):
        asked_of(GURPS, typed)


async def test_the_table_sees_what_a_player_has_an_opponent_roll(t):
    await gurps(t, t.ann, "Ada", DX=11)
    await gurps(t, t.ben, "Bo", Per=16)
    t.dice.totals(9, 9)
    await t.ok(t.ann, "roll", what="DX", opponent="Bo", against="Per-10")
    assert "Bo · Per-10: Rolls.\n\n🏁 Ada wins." in text(t.public()[-1])
    assert "6" not in text(t.public()[-1])
