"""Reading and rolling, with no Discord."""

from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.base import Refusal
from rules.dice import total_of, word
from rules.effects.gear import Attack
from rules.flux.fluxon import Channelling, Fluxon, Risk
from rules.notation import parsing, rolling
from rules.notation.damage import parse_damage
from rules.rolls import contest
from rules.rolls.parsing import Unclear, Unknown, read
from rules.rolls.request import Dice, Skill, Stat
from rules.rolls.rollables import Rollables
from rules.rolls.saving import check_saved
from rules.spells.arcanist import Arcanist
from tests.rules.helpers import refused, showing, totalling
from tests.support.sheet import ADA, falling

seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
WHOLE = ADA.but(
    basic_speed=5.75,
    attributes={**ADA.attributes, "HT": 9, "Parry": 9, "Taste & Smell": 7, "Fright Check": 13},
    spells={"Ignite Fire": 15},
    self_control={"Bad Temper": 6},
    attacks=(
        Attack(name="Sabre (Swung)", level=14, damage="sw+1 cut", parry=10),
        Attack(name="Rifle", stat="precision", damage="1d12"),
        Attack(name="Flash", level=11, damage="Blinds"),
    ),
    saved_rolls={"Fireball": "2d6+3 # fire", "Hit": "1d20+4", "Sneak": "Stealth-1", "Loop": "Sneak", "Stats": "6 3d6"},
    fluxon=Fluxon(awareness=14, mastery=12, affinity=1, points=-2),
)
MAGE = ADA.but(arcanist=Arcanist(intelligence=16, dazed=True, force=8))


@pytest.mark.parametrize(
    ("typed", "total", "working"),
    [
        ("3d", 9, "3d6 (1, 3, 5)"),
        ("d", 1, "1d6 (1)"),
        ("D%", 1, "1d100 (1)"),
        ("-1d6+2", 1, "- 1d6 (1) + 2"),
        ("6dx3", 63, "6d6 (1, 3, 5, 4, 2, 6) × 3"),
        ("2*2d6", 8, "2d6 (1, 3) × 2"),
        ("2x(1d6+1)", 4, "(1d6 (1) + 1) × 2"),
        ("3dx1.5", 13, "3d6 (1, 3, 5) × 3 ÷ 2"),
        ("3d6/2*3", 12, "(3d6 (1, 3, 5) ÷ 2) × 3"),
        ("3d6*3/2", 13, "3d6 (1, 3, 5) × 3 ÷ 2"),
        ("10-3d6÷2", 6, "10 - 3d6 (1, 3, 5) ÷ 2"),
        ("(1d6-4)/2", -2, "(1d6 (1) - 4) ÷ 2"),
        ("3d-1x2", 16, "(3d6 (1, 3, 5) - 1) × 2"),
        ("3d+2/2", 5, "(3d6 (1, 3, 5) + 2) ÷ 2"),
        ("sw+1x2", 8, "(swing (1d6 (1) + 2) + 1) × 2"),
        ("1dx2+1x2", 4, "1d6 (1) × 2 + 1 × 2"),
        ("1d+1dx2", 7, "1d6 (1) + 1d6 (3) × 2"),
        ("1d+(2)x2", 5, "1d6 (1) + (2) × 2"),
        ("1d+1d4+1x2", 6, "1d6 (1) + 1d4 (3) + 1 × 2"),
        ("4d6k2", 9, "4d6 (1, 3, 5, 4) keeping the best 2"),
        ("4d6dl", 12, "4d6 (1, 3, 5, 4) keeping the best 3"),
        ("4d6 DH 3", 1, "4d6 (1, 3, 5, 4) keeping the worst 1"),
        ("4d6 drop the lowest", 12, "4d6 (1, 3, 5, 4) keeping the best 3"),
        ("4d6 Keep Best 2", 9, "4d6 (1, 3, 5, 4) keeping the best 2"),
        ("4d6 keep lowest 2", 4, "4d6 (1, 3, 5, 4) keeping the worst 2"),
        ("2d6 drop highest", 1, "2d6 (1, 3) keeping the worst 1"),
        ("1d20+1d4 with advantage", 8, "2d20 (1, 3) keeping the best 1 + 1d4 (5)"),
        ("1d20 attack -5", -4, "1d20 (1) - 5"),
        ("１ｄ６＋２", 3, "1d6 (1) + 2"),
        ("1d20 dis", 1, "2d20 (1, 3) keeping the worst 1"),
        ("thr+2", 2, "thrust (1d6 (1) - 1) + 2"),
        ("1d6 fall +0", 1, "1d6 (1)"),
        ("(1d6+Per)", 12, "(1d6 (1) + Per 11)"),
        ("1d6+DX", 13, "1d6 (1) + DX 12"),
        ("1d6+1000x1000", 1_000_001, "1d6 (1) + 1,000 × 1,000"),
        ("1d-1 cr", 0, "1d6 (1) - 1"),
        ("1d-1 cutting", 1, "1d6 (1) - 1, at least 1"),
        ("1d-3 pi- +1", 1, "1d6 (1) - 3 + 1, at least 1"),
        ("30d6", 105, f"30d6 ({', '.join(['1, 3, 5, 4, 2, 6'] * 5)})"),
        ("31d6", 106, "31d6 (106)"),
        ("1000d10000", 3499, "1000d10000 (3,499)"),
        ("Fireball+1", 8, "2d6 (1, 3) + 3 + 1"),
        ("Hit adv", 7, "2d20 (1, 3) keeping the best 1 + 4"),
        ("Sabre damage", 4, "swing (1d6 (1) + 2) + 1"),
    ],
)
def test_dice(typed, total, working):
    rolled = read(typed, Rollables(WHOLE)).roll(falling())
    assert (rolled.total, str(rolled.working)) == (total, working)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("2d6", ""),
        ("2d6, long fall", "long fall"),
        ("2d6 fall # room 3 +1", "fall room 3 +1"),
        ("1d20 2nd shot", "2nd shot"),
        ("1d20 +2 blessed", "blessed"),
        ("1d20 attack +2 blessed", "attack blessed"),
        ("1d20+5 vs goblin", "vs goblin"),
        ("1d(0.5) cut at the rope", "(0.5) cut at the rope"),
        ("1d burn/point", "burn/point"),
        ("2d6 3D Printing twice", "3D Printing twice"),
        ("Fireball", "Fireball: fire"),
        ("Hit", "Hit"),
        ("Stealth past the guard", "Stealth past the guard"),
        ("Stealth -2 darkness", "Stealth"),
        ("Stealth +0 darkness", "Stealth darkness"),
        ("Stealth (Per-based)", "Per-based Stealth"),
        ("pistol: 15", "Guns (Pistol)"),
        ("Survival 15", "Survival"),
        ("Rope Use vs 12", "Rope Use"),
        ("3d sneaking vs 12", "sneaking"),
        ("1d20+IQ", "IQ"),
        ("1d(2)", "(2)"),
        ("1d20 aim vs 12", "aim"),
        ("1d20 vs x-ray", "vs x-ray"),
        ("1d20 +1 aim vs goblin", "aim vs goblin"),
    ],
)
def test_labels(typed, label):
    assert read(typed, Rollables(WHOLE)).label == label


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("12", {"Target": 12}),
        ("vs. 12-2", {"Target": 12, "Typed": -2}),
        ("3d<=12", {"Target": 12}),
        ("3d6-1 against Stealth", {"Stealth": 13, "Added to the dice": 1}),
        ("Climbing 12+1", {"Target": 12, "Typed": 1}),
        ("3D Printing 15", {"Target": 15}),
        ("12 3D Printing", {"Target": 12}),
        ("stealth - 2 darkness, +1 soft shoes", {"Stealth": 13, "darkness": -2, "soft shoes": 1}),
        ("Stealth IQ", {"Stealth": 13, "IQ for DX": -2}),
        ("Stealth (DX)", {"Stealth": 13}),
        ("Will-based Awareness", {"Flux Awareness": 14, "Affinity": 1, "Negative balance": -2}),
        ("mastery", {"Flux Mastery": 12, "Affinity": 1, "Negative balance": -2}),
        ("guns/tl9 pistol", {"Guns (Pistol)": 14}),
        ("Guns", {"Guns (Pistol)": 14}),
        ("arctic", {"Survival (Arctic)": 12}),
        ("health", {"HT": 9}),
        ("smell", {"Taste & Smell": 7}),
        ("Fright", {"Fright Check": 13}),
        ("Basic Speed", {"Basic Speed": 5}),
        ("ignite fire", {"Ignite Fire": 15}),
        ("Bad Temper", {"Bad Temper": 6}),
        ("Sabre", {"Sabre (Swung)": 14}),
        ("Sabre Parry", {"Sabre (Swung) Parry": 10}),
        ("Sneak+2", {"Stealth": 13, "Typed": 2}),
    ],
)
def test_levels(typed, parts):
    request = read(typed, Rollables(WHOLE))
    assert isinstance(request, Skill) and {str(name): value for name, value in request.parts} == parts
    assert request.from_sheet == ("Target" not in parts)
    assert request.defence == ("Parry" in typed) and request.flux == ("Affinity" in parts)


@pytest.mark.parametrize(
    ("typed", "bonus", "difficulty", "edge", "from_sheet"),
    [
        ("Intelligence", 15, None, 0, True),
        ("int-1 dis", 14, None, -1, True),
        ("Force adv vs 20+2", 8, 22, 1, True),
        ("Dexterity", 10, None, 0, True),
        ("2d20kh+Force*2-1", 15, None, 1, True),
        ("1d20+4 >= 15", 4, 15, 0, False),
        ("2d20kl DC 15", 0, 15, -1, False),
        ("1d20 vs 15-3", 0, 12, 0, False),
    ],
)
def test_stats(typed, bonus, difficulty, edge, from_sheet):
    request = read(typed, Rollables(MAGE))
    assert isinstance(request, Stat) and request.from_sheet == from_sheet
    assert (total_of(request.parts), request.difficulty, request.edge) == (bonus, difficulty, edge)


def test_each_system_keeps_its_own_perception():
    assert (read("Perception", Rollables(MAGE)).parts) == (("Per", 11),)
    assert isinstance(read("Perception", Rollables(MAGE.but(attributes={}))), Stat)
    assert (read("Perception", Rollables(MAGE.but(arcanist=Arcanist(perception=14)))).parts) == (
        (word("perception"), 14),
    )
    assert read("Rifle", Rollables(WHOLE)) == Stat(label="Rifle", parts=((word("precision"), 10),), from_sheet=True)


@pytest.mark.parametrize(
    ("typed", "times"), [("6 3d6", 6), ("20#1d20", 20), ("1x Stealth", 1), ("3x Stealth", 3), ("Stats", 6), ("6 d6", 1)]
)
def test_times(typed, times):
    assert read(typed, Rollables(WHOLE)).times == times


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        *(
            (typed, "cannot tell")
            for typed in (
                *("2d6!", "2d6 !", "2d6 r1", "2d6 ro<2", "2d6 min2", "2d6 3", "2d6 ½", "2d6 x", "2d6+", "2d6 - fall"),
                *("2d6 fire + 1d4 cold", "1d20+Climbing", "1d6*1d4", "2d6 plus one", "2d6 fall x2", "2d6 shot-2"),
                *("3d6 > 12", "12 13", "Stealth to room 3", "Stealth -2 dark 15", "1d6+(2", ">= 12", "2d6 1d4"),
            )
        ),
        ("", "nothing to roll"),
        ("4dF", "cannot read"),
        ("12*2", "cannot read"),
        ("Stealth 2d6", "cannot read"),
        ("Guns (Rifle)", "not dice"),
        ("Guns Rifle", "DX-5 Guns Rifle"),
        ("3d6 vs Stealh", "Did you mean Stealth?"),
        ("ST-2", "/character attribute"),
        ("Block", "/character attribute"),
        ("Strength", "/character attribute"),
        ("Survival", "Survival could be Survival (Desert) or Survival (Arctic). Say"),
        ("12 vs 9", "type Stealth 12"),
        ("Dodge vs 9", "type Dodge 12"),
        ("2d6 >= goblin", "Only 3d"),
        ("Q2", "DX-5 Q2"),
        ("ST-based Stealth", "has no ST"),
        ("Per-based 12", "Only a skill"),
        ("2d6 vs 7", "Only 3d"),
        ("3d6 >= 7", "Only 3d"),
        ("3dx2 vs 7", "Only 3d"),
        ("3d cut vs 7", "Only 3d"),
        ("1d20 <= 7", "Only 3d"),
        ("1d20 vs Stealth", "Only 3d"),
        ("1d20 vs 5 vs 6", "Only 3d"),
        ("3d vs Rifle", "not rolled on 3d"),
        ("Stealth vs 12", "type Stealth 12"),
        ("Rifle 12 vs 15", "Rifle vs 20"),
        ("Stealth adv", "for 1d20"),
        ("2d6 adv", "one die twice"),
        ("Rifle adv dis", "just one"),
        ("Loop", "cannot use another"),
        ("Flash damage", "is Blinds"),
        ("0x Stealth", "1 to 20"),
        ("0d6", "at least one die"),
        ("1d0", "at least one die"),
        ("1d10001", "10,000 sides"),
        ("500d+(501d)", "1,001 dice"),
        ("1d20+999d6 adv", "1,001 dice"),
        ("4d6kh5", "keep 5 of 4"),
        ("4d6dl4", "keep 0 of 4"),
        ("1d6/0", "divided by 0"),
        ("1d(0) cut", "cannot be 0"),
        ("1d6" + "*9999999" * 3, "could pass"),
        ("(" * 11 + "1d" + ")" * 11, "10 deep"),
        ("1" * 201, "200 characters"),
    ],
)
def test_nothing_that_was_typed_is_ignored(typed, words):
    with refused(words):
        read(typed, Rollables(WHOLE))


def test_the_limits_themselves_are_allowed():
    for typed in ("(" * 10 + "1d" + ")" * 10, "1d # ".ljust(200, "x"), "1d1*1000000*1000000*10000", "4d6kh4"):
        assert isinstance(read(typed), Dice)


def test_a_choice_holds_the_whole_roll():
    with pytest.raises(Unclear) as unclear:
        read("3d6 vs survival-1 cold", Rollables(ADA))
    assert unclear.value.choices["Survival (Arctic)"] == "3d6 vs Survival (Arctic)-1 cold"


def test_a_name_needs_a_sheet_and_a_person_is_a_label():
    with pytest.raises(Unknown):
        read("Stealth")
    with refused("Stealth is not dice or a target number"):
        read("Stealth")
    for typed in ("SW cut", "Thr", "Swing", "Thrust+1"):
        with refused("/character attribute"):
            read(typed, Rollables(ADA.but(thrust="", swing="")))
    with refused("IQ-5 Climbing"):
        read("Climbing", Rollables(ADA.but(attributes={})))
    with refused("does not say which attribute"):
        read("Per-based Pistol", Rollables(ADA))
    assert read("3d vs Bo", None, lambda name: name == "Bo").label == "vs Bo"


@pytest.mark.parametrize("name", ["2d6", "Area 51", "C++", "Hit # 2", "Ki–Strike ×2", "12", "vs", "adv", "3 3d"])
def test_any_name_on_a_sheet_rolls(name):
    assert (read(name, Rollables(ADA.but(skills={name: 9}))).parts) == ((name, 9),)


def test_a_saved_roll_must_roll_and_must_not_shadow():
    check_saved(WHOLE, "fireball", "3d6")
    check_saved(WHOLE, "2 hits", "3d6")
    for name, what, words in (("dodge", "3d", "already on"), ("2d6", "3d", "already means"), ("Zap", "2d6!", "cannot")):
        with pytest.raises(Refusal, match=words):
            check_saved(WHOLE, name, what)


@pytest.mark.parametrize(
    ("text", "divisor", "kind", "least"),
    [
        ("2d6+3", 1, "", None),
        ("1d+1(0.5) imp", Fraction(1, 2), "imp", 1),
        ("6dx3 (10) CR", 10, "cr", 0),
        ("thrust+1 pi++", 1, "pi++", 1),
        ("sw burning", 1, "burn", 1),
    ],
)
def test_damage(text, divisor, kind, least):
    damage = parse_damage(text, "1d-1", "1d+2")
    assert (damage.divisor, damage.type, damage.minimum) == (divisor, kind, least)
    assert damage.roll(falling(), 2).total == damage.roll(falling()).total + 2


@pytest.mark.parametrize("text", ["1d burn/point", "Blinds", "2d cr ex", "sw cut", "5 cr", ""])
def test_other_damage_is_left_as_written(text):
    assert parse_damage(text) is None and parsing.parse(text) is None


@pytest.mark.parametrize(
    ("own", "against", "sheet", "kind", "level", "lacking"),
    [
        ("12", "Perception-1", MAGE, Skill, 10, ""),
        ("12", "dexterity", MAGE, Skill, 12, ""),
        ("12", "Force", MAGE, Skill, 8, ""),
        ("12", "Survival +1 -3", ADA, Skill, 10, ""),
        ("12", "Hearing", ADA, Skill, 11, ""),
        ("12", "Juggling+1", ADA, Skill, 11, "Juggling"),
        ("12", "Fireball", WHOLE, Skill, 10, "Fireball"),
        ("1d20", "dexterity", MAGE, Stat, 10, ""),
        ("1d20", "Dex", ADA, Stat, 12, ""),
        ("1d20", "int", MAGE, Stat, 15, ""),
        ("1d20", "Per", MAGE.but(arcanist=Arcanist(perception=14)), Stat, 14, ""),
        ("12", "Charisma", ADA, Skill, 10, ""),
        ("12", "Charisma", ADA.but(skills={"Charisma": 7}), Skill, 7, ""),
        ("12", "AK-47", ADA.but(skills={"AK-47": 7}), Skill, 7, ""),
        ("12", "Per + 2", ADA, Skill, 13, ""),
        ("1d20", "Stealth", ADA, Stat, 13, ""),
    ],
)
def test_the_callers_system_settles_a_contest(own, against, sheet, kind, level, lacking):
    contender = contest.as_contender(read(own))
    assert contest.at_level(contender, against) is None
    side = contest.on_sheet(contender, against, Rollables(sheet))
    assert (type(side.request), total_of(side.request.parts), side.lacking) == (kind, level, lacking)
    assert side.request.from_sheet and against.startswith(side.request.label)


def test_an_opponents_level():
    skill, stat = read("12"), contest.as_contender(read("1d20+2"))
    assert contest.at_level(skill, "Guard 11-1").request == Skill(
        label="Guard", parts=((word("level"), 11), (word("typed"), -1))
    )
    assert contest.at_level(stat, "14").request == Stat(parts=((word("level"), 14),))
    assert contest.at_level(stat, "1d20+3 adv").request == Stat(parts=((word("typed"), 3),), edge=1)
    for own, against in ((skill, "3d"), (skill, "1d20"), (stat, "2d6"), (stat, "1d20 vs 5"), (skill, "2x 3d vs 9")):
        with pytest.raises(Refusal, match="neither"):
            contest.at_level(own, against)
    with refused("a skill of theirs"):
        contest.on_sheet(skill, " ", Rollables(ADA))
    for own, words in (("2d6", "on your side too"), ("1d20 vs 5", "not both")):
        with refused(words):
            contest.as_contender(read(own))


def test_a_request_is_rolled_as_it_was_read():
    def rolled(typed, die, **options):
        return read(typed, Rollables(WHOLE)).roll(die, **options)

    assert rolled("Dodge 2", totalling(4)).success and not rolled("2", totalling(4), secret=True).success
    with refused("nothing succeeds"):
        rolled("2", showing())
    check = rolled("1d20 dis vs 5", showing(9, 4, sides=(20, 20)))
    assert (check.total, check.success) == (4, False)
    assert read("Fireball", Rollables(WHOLE)).from_sheet and read("3d+DX vs 30", Rollables(WHOLE)).from_sheet
    assert contest.as_contender(read("3 1d20")).times == 3
    assert read("Healing", Rollables(ADA.but(skills={"Flux-Healing": 9}))).label == "Flux-Healing"
    assert [rolling.roll(parsing.flat(number), None).working for number in (-2, 0, 1)] == ["- 2", "", "1"]


def _sum(first, rest):
    def value(die):
        return first[1](die) + sum(part(die) * (1 if sign.strip() == "+" else -1) for sign, (_, part) in rest)

    return first[0] + "".join(sign + typed for sign, (typed, _) in rest), value


def _product(atom, factors):
    def value(die):
        total = atom[1](die)
        for how, number in factors:
            total = total // number if how.strip() == "/" else total * number
        return total

    return atom[0] + "".join(f"{how}{number}" for how, number in factors), value


def _dice(count, sides, how, number):
    number = number % count + (how != "dl")
    kept = {"": slice(None), "kh": slice(count - number, None), "kl": slice(number), "dl": slice(number, None)}[how]
    return f"{count}d{sides}{how and f'{how}{number}'}", lambda die: sum(sorted(die(sides) for _ in range(count))[kept])


def sums(atoms):
    """Each is its text, and a plain evaluation of it."""
    factors = st.lists(st.tuples(st.sampled_from(["*", " x ", "×", "/", " / "]), st.integers(1, 9)), max_size=2)
    products = st.builds(_product, atoms, factors)
    return st.builds(
        _sum, products, st.lists(st.tuples(st.sampled_from(["+", "-", " + ", " − "]), products), max_size=2)
    )


ATOMS = st.builds(
    _dice, st.integers(1, 6), st.integers(1, 20), st.sampled_from(["", "kh", "kl", "dl"]), st.integers(0, 6)
)
ATOMS |= st.integers(0, 99).map(lambda number: (str(number), lambda _: number))
EXPRESSIONS = sums(ATOMS | sums(ATOMS).map(lambda inner: (f"({inner[0]})", inner[1])))


@seeded
@given(EXPRESSIONS, st.integers(0, 999))
def test_a_generated_expression_gives_what_a_plain_evaluation_gives(expression, seed):
    typed, value = expression
    if "d" in typed and len(typed) <= parsing.MAX_LENGTH:
        ours, plain = Random(seed), Random(seed)
        rolled = read(typed, Rollables(WHOLE)).roll(lambda sides: ours.randint(1, sides))
        assert rolled.total == value(lambda sides: plain.randint(1, sides))


WORDS = [
    *"0123456789d+-x*/()#!%<>=:,. ",
    " ",
    " vs ",
    "adv",
    "kh",
    "sw",
    " cut",
    "Stealth",
    "Survival",
    "-based ",
    "Per",
]
WORDS += ["Hit", "Rifle", "3d6", "1d20", "12", "Loop", " to "]


@seeded
@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join) | st.text(max_size=220), st.booleans())
def test_any_text_is_rolled_or_refused_with_bounded_work(typed, on_sheet):
    thrown = []
    try:
        request = read(typed, Rollables(WHOLE) if on_sheet else None)
    except Refusal as refusal:
        assert len(str(refusal)) < 1500
    else:
        with suppress(Refusal):
            request.roll(lambda sides: thrown.append(sides) or sides)
            assert 0 < len(thrown) <= parsing.MAX_DICE


def test_the_flux_skills_follow_the_fluxon():
    drawn = Channelling(power=9, duration=5, left=5, penalty=-2, risk=Risk.ALWAYS, rating=3)
    novice = ADA.but(iq=14, fluxon=Fluxon(affinity=1), skills={"Flux-Lift": 12}, psi=("Flux-Lift", "Flux-Lost"))
    assert (read("Awareness", Rollables(novice)).parts) == ((word("flux_awareness"), 4), (word("affinity"), 1))
    assert (read("Awareness", Rollables(novice.but(fluxon=Fluxon(awareness=9)))).parts) == (
        (word("flux_awareness"), 9),
    )
    assert not read("Flux-Lift", Rollables(novice)).psi
    sheet = Rollables(novice.but(fluxon=Fluxon(channelling=drawn), attacks=[Attack(name="Axe", level=0)]))
    parts = (("Flux-Lift", 12), (word("over_grip"), -2))
    assert read("Flux-Lift", sheet) == Skill(label="Flux-Lift", parts=parts, psi=True, from_sheet=True)
    assert "Flux Awareness" not in sheet.figures and (read("Axe", sheet).parts) == (("Axe", 0),)


def test_a_name_means_the_same_whatever_was_looked_up_before_it():
    twice = WHOLE.but(spells={"STEALTH": 3, "Ignite Fire": 15}, saved_rolls={"ignite fire": "1d", "Vision": "Per+2"})
    listed = Rollables(twice).figures
    assert {"Stealth", "Ignite Fire", "Vision"} <= listed.keys() and listed.keys().isdisjoint(
        ("STEALTH", "ignite fire")
    )
    assert listed["Vision"] == "Per+2"
    shared = Rollables(twice)
    for name, figure in listed.items():
        for sheet in (Rollables(twice), shared):
            assert (sheet.exactly(name.upper()), sheet.figure(name)) == (name, figure)


def test_sheets_with_the_same_names_keep_their_own_levels():
    for typed in ("Guns (Rifle)", "rifle"):
        levels = [total_of(read(typed, Rollables(ADA.but(skills={"Guns (Rifle)": n}))).parts) for n in (9, 14)]
        assert levels == [9, 14]
