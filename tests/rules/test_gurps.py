"""The tables of a GURPS fight."""

from fractions import Fraction as F

import pytest

from rules.characters.character import Character
from rules.combat import gurps, harm, injury, sums, tactics, turn, wounds
from rules.combat.gurps import Defence
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.combat.tactics import Tactics
from rules.dice import check, defence_check, total_of
from rules.effects.conditions import MAX_CONDITIONS, Condition, Fighting
from rules.effects.gear import Attack
from rules.gm.house import HouseRules
from rules.notation.damage import parse_weapon
from tests.rules.helpers import refused, totalling

SWORD = Attack(name="Sword", damage="2d cut", level=14)
GUN = Attack(name="Gun", damage="2d pi", level=14, ranged=True, accuracy=3, range="100/1500", rate=300, bulk=-5)
MELEE, SHOT = Strike(name="Sword", attack=SWORD), Strike(name="Gun", attack=GUN)
HOUSE = HouseRules()


def someone(hp=10, now=None, *states, fields=(), **attributes):
    fighting = Fighting(conditions=[Condition(key=key) for key in states])
    figures = {"hp": hp if now is None else now, "max_hp": hp, "attributes": attributes, "fighting": fighting}
    return Fighter(Character(key="c1", owner=1, name="Bo", encounter="e1", **figures, **dict(fields)))


def hit(target, damage, kind="cr", where="torso", *rolls):
    after, events = injury.suffered(target, damage, kind, HOUSE, die := totalling(*rolls), aimed=where)
    assert not die.left
    return after, events


def held(character):
    return [one.key for one in character.fighting.conditions]


def levels(events):
    return [(one.against, one.roll.skill) for one in events if isinstance(one, harm.Withstood)]


def skill(attack, attacker=None, level=14, **how):
    return total_of(tactics.modified(attacker or someone(), attack, Tactics(**how), (("Skill", level),)))


def test_range():
    limits = (2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000)
    for step, yards in enumerate(limits):
        assert (tactics.range_penalty(yards), tactics.range_penalty(yards + 1)) == (-step, -step - 1)
    assert tactics.range_penalty(0) == 0
    assert [tactics.is_halved(GUN, Tactics(range=yards)) for yards in (None, 99, 100)] == [False, False, True]


def test_rapid_fire():
    for bonus, shots in enumerate((5, 9, 13, 17, 25, 50, 100, 200), 1):
        assert (tactics.rapid_fire(shots - 1), tactics.rapid_fire(shots)) == (bonus - 1, bonus)


@pytest.mark.parametrize(
    ("recoil", "shots", "total", "hits"), [(2, 9, 7, 3), (2, 9, 11, 1), (2, 2, 6, 2), (None, 9, 9, 4), (1, 1, 5, 1)]
)
def test_hits_of_a_burst(recoil, shots, total, hits):
    roll = check(totalling(total), (("Skill", 12),))
    assert tactics.hits(GUN.but(recoil=recoil), Tactics(shots=shots), roll) == hits


@pytest.mark.parametrize(("total", "avoided"), [(10, 0), (9, 1), (6, 4), (4, 20)])
def test_hits_that_a_dodge_avoids(total, avoided):
    assert gurps.avoided(defence_check(totalling(total), (("Dodge", 9),)), 20) == avoided


def test_manoeuvres():
    assert [skill(one, manoeuvre="all-out") for one in (SWORD, GUN)] == [18, 15]
    assert [skill(SWORD, level=level, manoeuvre="move") for level in (12, 13, 20)] == [8, 9, 9]
    assert [skill(GUN.but(bulk=bulk), manoeuvre="move") for bulk in (-5, -1)] == [9, 12]
    assert [skill(SWORD, manoeuvre="strong"), skill(SWORD, deceptive=2)] == [14, 10]
    assert [tactics.strong_bonus(dice) for dice in (0, 1, 2, 3, 6)] == [2, 2, 2, 3, 6]


def test_aim_grows_for_three_turns_and_only_helps_a_shot():
    aimer, skills = someone(), []
    for _ in range(4):
        aimer = aimer.now(harm.laid(aimer.character, tactics.left_by("aim", aimer))[0])
        skills.append(skill(GUN, aimer))
    assert skills == [17, 18, 19, 19] and skill(SWORD, aimer) == 14


@pytest.mark.parametrize(
    ("attack", "how", "words"),
    [
        (GUN, {"manoeuvre": "strong"}, "only a melee attack"),
        (GUN, {"deceptive": 1}, "only a melee attack"),
        (GUN, {"range": 1501}, "reaches only 1,500 yards"),
        (GUN.but(rate=3), {"shots": 4}, "at most 3 shots"),
        (SWORD, {"range": 5}, "takes no range or shots"),
        (SWORD, {"shots": 2}, "takes no range or shots"),
        (SWORD, {"location": "eye"}, "Only imp, pi and burn"),
        (SWORD, {"location": "vitals"}, "Only imp, pi and burn"),
        (SWORD, {"deceptive": 3}, "a skill of 8"),
        (Attack(name="Rifle", stat="precision"), {"location": "arm"}, "arcanotech attack"),
    ],
)
def test_what_an_attack_cannot_do(attack, how, words):
    with refused(words):
        tactics.require_possible(attack, parse_weapon(attack.damage), Tactics(**how))
        skill(attack, **how)


@pytest.mark.parametrize(
    ("location", "to_hit", "major", "factors"),
    [
        ("torso", 0, 0, {}),
        ("vitals", -3, -5, {"imp": 3, "pi-": 3, "pi": 3, "pi+": 3, "pi++": 3, "burn": 2}),
        ("skull", -7, -10, dict.fromkeys(("cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn", "cor"), 4)),
        ("eye", -9, -10, dict.fromkeys(("cr", "cut", "imp", "pi-", "pi", "pi+", "pi++", "burn", "cor"), 4)),
        ("face", -5, -5, {"cor": 1.5}),
        ("neck", -5, 0, {"cr": 1.5, "cor": 1.5, "cut": 2}),
        ("groin", -3, -5, {}),
        *((limb, -2, 0, {"imp": 1, "pi+": 1, "pi++": 1}) for limb in ("arm", "leg")),
        *((limb, -4, 0, {"imp": 1, "pi+": 1, "pi++": 1}) for limb in ("hand", "foot")),
    ],
)
def test_locations(location, to_hit, major, factors):
    usual = {"cr": 1, "cut": 1.5, "imp": 2, "pi-": 0.5, "pi": 1, "pi+": 1.5, "pi++": 2, "burn": 1, "cor": 1, "tox": 1}
    assert skill(GUN, location=location) == 14 + to_hit
    assert {kind: wounds.factor(kind, location, None) for kind in usual} == usual | factors
    assert levels(hit(someone(20, HT=20), 11 if location != "skull" else 13, "tox", location, 5)[1]) == [
        ("major_wound", 20 + major)
    ]


def test_random_locations():
    found = " ".join(wounds.random_location(totalling(total)) for total in range(3, 19))
    assert found == "skull skull face leg leg arm torso torso groin arm leg leg hand foot neck neck"
    assert skill(GUN, location="random") == 14


@pytest.mark.parametrize(
    ("tolerance", "location", "factors"),
    [
        ("unliving", "torso", (1, 1, F(1, 2), F(1, 3), F(1, 5), 1.5)),
        ("unliving", "arm", (1, 1, F(1, 2), F(1, 3), F(1, 5), 1.5)),
        ("unliving", "vitals", (3, 3, 3, 3, 3, 1.5)),
        ("unliving", "skull", (4, 4, 4, 4, 4, 4)),
        ("homogenous", "torso", (F(1, 2), F(1, 2), F(1, 3), F(1, 5), F(1, 10), 1.5)),
        ("homogenous", "skull", (F(1, 2), F(1, 2), F(1, 3), F(1, 5), F(1, 10), 1.5)),
    ],
)
def test_injury_tolerance(tolerance, location, factors):
    assert (
        tuple(wounds.factor(kind, location, tolerance) for kind in ("imp", "pi++", "pi+", "pi", "pi-", "cut"))
        == factors
    )


def test_a_diffuse_body_loses_little():
    mist = someone(fields={"body": {"tolerance": "diffuse"}})
    assert [10 - hit(mist, 9, kind)[0].hp for kind in ("imp", "pi-", "cut", "burn")] == [1, 1, 2, 2]


def test_a_body_is_hit_where_it_can_be_and_meets_the_type():
    head = someone(100, fields={"body": {"locations": ["skull"], "dr": {"skull": {"general": 2}}}})
    vest = someone(100, fields={"body": {"torso_against": {"cut": 12}}}, DR=5)
    assert [100 - hit(one, 6, kind, "leg")[0].hp for one, kind in ((head, "cr"), (vest, "cr"), (vest, "cut"))] == [
        16,
        1,
        0,
    ]


def test_dr_by_location_and_under_a_small_divisor():
    armoured = someone(100, DR=3)
    assert [100 - hit(armoured, 6, "tox", where)[0].hp for where in ("torso", "arm", "skull", "eye")] == [3, 3, 1, 6]
    assert [100 - hit(one, 8, "(0.5) cr")[0].hp for one in (someone(100), armoured)] == [7, 2]
    assert hit(someone(), 2, "(0.5) cut")[0].hp == 9


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("3d cr ex", ("cr", "ex")),
        ("1d(2) burn inc sur", ("burn", "inc sur")),
        ("2 burn", ("burn", "")),
        ("1d fat", ("fat", "")),
        *((text, None) for text in ("1d burn/point", "Blinds", "2d", "sw cut", "")),
    ],
)
def test_a_weapons_damage(written, read):
    damage = parse_weapon(written)
    assert (damage and (damage.type, damage.rest)) == read


@pytest.mark.parametrize(
    ("location", "damage", "lost", "crippled"),
    [("arm", 5, 5, False), ("arm", 6, 6, True), ("leg", 30, 6, True), ("hand", 3, 3, False), ("foot", 9, 4, True)],
)
def test_crippling(location, damage, lost, crippled):
    after, _ = hit(someone(), damage, "cr", location)
    assert (10 - after.hp, held(after)) == (lost, [f"crippled_{location}"] * crippled)


@pytest.mark.parametrize(
    ("hp", "lost", "shock"), [(10, 1, 1), (19, 3, 3), (10, 5, 4), (20, 1, 0), (20, 5, 2), (50, 9, 1)]
)
def test_shock(hp, lost, shock):
    hurt = Fighter(hit(someone(hp, HT=10), lost)[0])
    assert {total_of(sums.roll(hurt, base)) for base in ("DX", "IQ")} == {-shock}
    assert total_of(sums.attack(hurt, SWORD)) == 14 - shock
    assert (sums.roll(hurt, "HT"), sums.defence(hurt, "dexterity").total) == ((), 15)


def test_shock_adds_up_and_each_point_lasts_through_one_turn():
    def shock(character):
        return total_of(sums.roll(Fighter(character), "DX"))

    bo = hit(Fighter(hit(someone(19, HT=10), 2)[0]), 1)[0]
    bo = turn.begin(Fighter(bo), HOUSE, totalling())[0]
    again = hit(Fighter(bo), 2)[0]
    assert (shock(bo), shock(again)) == (-3, -4)
    bo = turn.end(Fighter(again), totalling())[0]
    assert shock(bo) == -2
    assert shock(turn.end(Fighter(turn.begin(Fighter(bo), HOUSE, totalling())[0]), totalling())[0]) == 0


def test_who_feels_no_shock():
    peaceful, tough = (
        Fighter(someone(HT=10).character.but(encounter="")),
        someone(HT=10, fields={"body": {"high_pain_threshold": True}}),
    )
    assert [held(hit(one, 3)[0]) for one in (peaceful, tough, someone())] == [[], [], []]
    assert held(hit(someone(HT=10), 9, "RMEC")[0]) == []
    assert levels(hit(tough, 6, "cr", "torso", 10)[1]) == [("major_wound", 13)] and not levels(
        hit(tough, 1, "cr", "face")[1]
    )


@pytest.mark.parametrize(
    ("ht", "total", "states"),
    [
        (10, 10, []),
        (10, 14, ["stunned", "prone"]),
        (10, 15, ["prone", "unconscious"]),
        (15, 17, ["prone", "unconscious"]),
    ],
)
def test_a_major_wound(ht, total, states):
    assert held(hit(someone(HT=ht), 6, "cr", "torso", total)[0]) == ["shock", *states]


def test_a_small_wound_takes_a_plain_roll_only_in_a_tender_place():
    assert levels(hit(someone(HT=10), 1, "cr", "face", 10)[1]) == [("head_wound", 10)]
    assert levels(hit(someone(HT=10), 5, "cr", "groin")[1]) == []


def test_a_full_list_of_conditions_keeps_no_stun_off():
    full = Fighting(conditions=[Condition(name=f"C{place}") for place in range(MAX_CONDITIONS)])
    assert held(hit(Fighter(someone(HT=10).character.but(fighting=full)), 6, "cr", "torso", 11)[0])[-2:] == [
        "stunned",
        "prone",
    ]


def test_a_stun_is_rolled_off_as_turns_end_or_time_passes():
    stunned = Fighter(hit(someone(HT=10), 6, "cr", "torso", 11)[0])
    assert ["stunned" in held(turn.end(stunned, totalling(total))[0]) for total in (11, 10)] == [True, False]
    after, events = turn.passed(stunned, 600, HOUSE, totalling(12, 12, 9))
    assert held(after) == ["prone"] and levels(events) == [("stun", 10)]


@pytest.mark.parametrize(
    ("now", "damage", "rolls", "dead"),
    [(0, 5, (), False), (-9, 1, (10,), False), (-9, 1, (11,), True), (-10, 5, (), False), (-49, 1, (), True)],
)
def test_death_checks(now, damage, rolls, dead):
    after, events = hit(someone(10, now, HT=10), damage, "cr", "torso", *rolls)
    assert (harm.Died() in events, harm.is_out(after)) == (dead, dead)


def test_death_checks_come_first_and_stop_at_a_failure():
    assert [one for one, _ in levels(hit(someone(HT=10), 40, "cr", "torso", 9, 9, 9, 9)[1])] == [
        *["death"] * 3,
        "major_wound",
    ]
    after, events = hit(someone(HT=10), 40, "cr", "torso", 9, 11)
    assert len(levels(events)) == 2 and harm.Died() not in hit(Fighter(after), 40)[1]
    assert not harm.healed(after, 40).fighting.dead


@pytest.mark.parametrize(("now", "level"), [(0, 12), (-9, 12), (-10, 11), (-49, 8)])
def test_staying_up(now, level):
    assert turn.begin(someone(10, now, HT=12), HOUSE, totalling(5))[1][0].roll.skill == level


def test_someone_far_below_0_is_out_however_they_got_there():
    assert harm.is_out(someone(10, -68, HT=12).character)


@pytest.mark.parametrize(("hp", "fatigue", "dodge"), [(4, 8, 9), (3, 8, 5), (4, 9, 5), (3, 9, 3)])
def test_dodge_is_halved(hp, fatigue, dodge):
    target = someone(12, hp, fields={"fatigue": fatigue}, HT=12, Dodge=9, Parry=9)
    assert gurps.defences(target, MELEE) == {"Dodge": dodge, "Parry": 9}


@pytest.mark.parametrize(
    ("state", "melee", "shot", "retreats"),
    [
        ("all_out", {}, {}, True),
        ("moving", {"Dodge": 8, "Block": 9}, {"Dodge": 8}, False),
        ("defending", {"Dodge": 10, "Parry": 12, "Block": 11}, {"Dodge": 10}, True),
        ("cover", {"Dodge": 8, "Parry": 10, "Block": 9}, {"Dodge": 10}, True),
        ("stunned", {"Dodge": 4, "Parry": 6, "Block": 5}, {"Dodge": 4}, False),
        ("prone", {"Dodge": 5, "Parry": 7, "Block": 6}, {"Dodge": 5}, True),
    ],
)
def test_defences_under_a_state(state, melee, shot, retreats):
    target = someone(10, 10, state, Dodge=8, Parry=10, Block=9)
    assert (gurps.defences(target, MELEE), gurps.defences(target, SHOT)) == (melee, shot)
    assert (gurps.can_retreat(target.character, MELEE), gurps.can_retreat(target.character, SHOT)) == (retreats, False)


def test_defences_are_used_up_until_the_next_turn():
    target, made = someone(Dodge=8, Parry=12, Block=9), []
    for defence in (Defence("Parry"), Defence("Parry", retreat=True), Defence("Block", modifier=-2)):
        made.append(gurps.defend(target, defence, MELEE, totalling(10)))
        target = target.now(made[-1].after)
    assert [one.roll.skill for one in made] == [12, 9, 7] and gurps.defences(target, MELEE) == {"Dodge": 8, "Parry": 4}
    with refused("cannot retreat"):
        gurps.require_open(target.character, Defence("Dodge", retreat=True), MELEE)
    rested = target.now(turn.begin(target, HOUSE, totalling())[0])
    assert gurps.defences(rested, MELEE.but(tactics=Tactics(deceptive=2))) == {"Dodge": 6, "Parry": 10, "Block": 7}
    assert gurps.defences(rested, SHOT.but(tactics=Tactics(shots=2))) == {"Dodge": 8}


def test_prone_is_only_for_melee_and_cover_only_against_range():
    prone, hiding = someone(10, 10, "prone"), someone(10, 10, "cover")
    assert [total_of(sums.attack(prone, one)) for one in (SWORD, GUN)] == [10, 14]
    assert [sums.defence(hiding, "dexterity", ranged).total for ranged in (False, True)] == [15, 17]
    assert [sums.resistance(hiding, one, HOUSE).total for one in ("rmec", "rrad", "rint")] == [1, 1, 0]


def test_a_state_is_stored_by_its_key_and_any_other_condition_by_its_name():
    fighting = Fighting(conditions=[Condition(key="all_out"), Condition(name="Wet")])
    stored = fighting.model_dump_json(exclude_defaults=True)
    assert (
        stored == '{"conditions":[{"key":"all_out"},{"name":"Wet"}]}'
        and Fighting.model_validate_json(stored) == fighting
    )
