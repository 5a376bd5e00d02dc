"""The rules of fights, each against a table of exact values."""

from fractions import Fraction

import pytest

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import attack_roll, gurps, harm, sums, turn, wounds
from rules.combat.attack_roll import Meeting, Verdict
from rules.combat.encounter import Blow, Combatant, Encounter, initiative_of, speed_among
from rules.combat.harm import Laid, NoRoom, WentOut, Wound
from rules.combat.running import Setting, run
from rules.combat.sources import compile_spell, of_spell, of_weapon
from rules.combat.strike import Strike
from rules.combat.sums import Fighter
from rules.data import starter_codex
from rules.dice import Check, StatCheck, word
from rules.effects.amounts import dice_of
from rules.effects.conditions import Condition, Fighting
from rules.effects.gear import Attack
from rules.effects.line import read
from rules.gm.house import HouseRules
from rules.spells import casting
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.casting import Broken, Cause, Fired, Gathered
from rules.spells.spell import Spell
from rules.wording import Named
from tests.support.effects import armoured, condition

HOUSE = HouseRules()
RIFLE = Attack(name="Rifle", damage="1d12", stat="precision", defended_by="dexterity")
SWORD = Attack(name="Sword", damage="2d cut", level=14)
HELD = condition("Held", "control")


class Dice:
    """Gives these faces, and notes the sides asked for."""

    def __init__(self, *faces):
        self.faces, self.sides = list(faces), []

    def __call__(self, sides):
        self.sides.append(sides)
        return self.faces.pop(0)


def someone(*conditions, hp=10, fallen=False, **more):
    fighting = Fighting(conditions=conditions, fallen=fallen)
    return Character(**{"key": "c1", "owner": 1, "name": "Ada", "hp": hp, "max_hp": 30, "fighting": fighting} | more)


def spell(**fields):
    return Spell(name="Hex", school="Fire", type="Weapon", **fields)


def gathering(gathered=7):
    return Arcanist(reserve=10, concentration=Concentration(spell=spell(cost=12), gathered=gathered))


def causes(events):
    return [event.cause if isinstance(event, Broken) else type(event) for event in events]


@pytest.mark.parametrize(
    ("hp", "tough", "fallen", "health"),
    [
        (30, False, False, "unhurt"),
        (29, False, False, "hurt"),
        (11, False, False, "hurt"),
        (10, False, False, "badly_hurt"),
        (1, False, True, "badly_hurt"),
        (0, False, False, "out"),
        (0, True, False, "badly_hurt"),
        (-5, True, True, "out"),
    ],
)
def test_health(hp, tough, fallen, health):
    one = someone(hp=hp, fallen=fallen, attributes={"HT": 10} if tough else {})
    assert (harm.health(one), harm.is_out(one), harm.can_act(one)) == (health, health == "out", health != "out")


def test_nobody_acts_while_out_or_controlled():
    harm.require_able(someone(Condition(name="Prone")))
    for one, words in ((someone(hp=0), "Ada is out"), (someone(HELD), "Ada is controlled by Held")):
        assert not harm.can_act(one)
        with pytest.raises(Refusal, match=words):
            harm.require_able(one)


@pytest.mark.parametrize(
    ("hp", "amount", "events"),
    [
        (10, 0, []),
        (10, 1, [Cause.DAMAGE]),
        (10, 9, [Cause.DAMAGE]),
        (10, 10, [Cause.DAMAGE, WentOut]),
        (0, 1, [Cause.DAMAGE]),
    ],
)
def test_being_hurt(hp, amount, events):
    after, happened = harm.hurt(someone(hp=hp, arcanist=gathering()), amount)
    assert (after.hp, causes(happened), after.arcanist.reserve) == (hp - amount, events, 14 if events else 10)


def test_damage_spares_a_spell_that_is_already_covered():
    assert casting.suffer(gathering(12), 3) == (gathering(12), [])
    assert causes(casting.suffer(gathering(11), 3)[1]) == [Cause.DAMAGE]
    assert harm.hurt(someone(), 3) == (someone(hp=7), [])


@pytest.mark.parametrize(("hp", "change", "fallen"), [(-3, 3, True), (-3, 4, False), (0, -1, True), (1, -1, False)])
def test_a_fall_is_forgotten_above_0(hp, change, fallen):
    one = someone(hp=hp, fallen=True, attributes={"HT": 10})
    after = harm.healed(one, change) if change > 0 else harm.hurt(one, -change)[0]
    assert (after.hp, after.fighting.fallen) == (hp + change, fallen)


def test_laying_conditions():
    caster, fresh = someone(arcanist=gathering()), HELD.but(fresh=True)
    after, events = harm.laid(caster, HELD)
    assert (after.fighting.conditions, events[0], causes(events)) == ((fresh,), Laid(HELD), [Laid, Cause.CONTROL])
    assert after.arcanist.concentration is None
    assert harm.laid(caster, condition("Held"))[0].arcanist == gathering()
    woes = [Condition(name=f"Woe {number}") for number in range(10)]
    assert harm.laid(someone(*woes), HELD) == (someone(*woes), [NoRoom(HELD)])
    assert harm.laid(someone(*woes[1:]), HELD)[0] == someone(*woes[1:], fresh)
    assert harm.laid(someone(*woes), HELD.but(given="woe 0"))[0] == someone(*woes[1:], fresh.but(given="woe 0"))


@pytest.mark.parametrize(
    ("turns", "fresh", "left"),
    [(None, False, [None]), (None, True, [None]), (3, False, [2]), (2, False, [1]), (1, False, []), (1, True, [1])],
)
def test_counting_conditions_off(turns, fresh, left):
    one = condition("Woe", turns=turns, fresh=fresh)
    after, events = turn.end(Fighter(someone(one)), Dice())
    assert after == someone(*(condition("Woe", turns=number) for number in left))
    assert events == ([] if left else [harm.Lifted((one,))])
    assert someone(one).fighting.timed == bool(turns)


@pytest.mark.parametrize(("hp", "reserve"), [(1, 12), (0, 10)])
def test_recovery_is_for_those_who_are_not_out(hp, reserve):
    assert turn.end(Fighter(someone(HELD, hp=hp, arcanist=Arcanist(reserve=10))), Dice())[0].arcanist.reserve == reserve


BURN = condition("Burn", "hurt 1d6-2 RRAD per turn", fresh=True)


@pytest.mark.parametrize(
    ("conditions", "hp", "tough", "faces", "left", "events"),
    [
        ((), 10, True, (), 10, [Fired]),
        ((), 1, True, (), 1, [Fired]),
        ((), 0, False, (), 0, [Cause.OUT]),
        ((BURN,), 0, False, (), 0, [Cause.OUT]),
        ((), 0, True, (4, 4, 3), 0, [turn.Endured, Fired]),
        ((HELD,), 0, True, (4, 4, 4), 0, [turn.Endured, Cause.OUT, WentOut]),
        ((HELD,), 10, False, (), 10, [turn.Controlled, Cause.CONTROL]),
        ((BURN,), 10, False, (3,), 10, [turn.Suffered, Fired]),
        ((BURN,), 10, False, (6,), 7, [turn.Suffered, Cause.DAMAGE]),
        ((HELD, BURN), 3, False, (6,), 0, [turn.Suffered, Cause.DAMAGE, WentOut]),
        ((HELD, BURN), 3, True, (6, 1, 1, 1), 0, [turn.Suffered, Cause.DAMAGE, turn.Endured, turn.Controlled]),
    ],
)
def test_the_start_of_a_turn(conditions, hp, tough, faces, left, events):
    one, dice = someone(*conditions, hp=hp, attributes={"HT": 11} if tough else {}, arcanist=gathering()), Dice(*faces)
    after, happened = turn.begin(armoured(one, rrad=1, rmec=9), HOUSE, dice)
    assert (after.hp, causes(happened), dice.faces, after.arcanist.concentration) == (left, events, [], None)
    assert harm.is_out(after) == (WentOut in events or events == [Cause.OUT])


def test_what_the_start_of_a_turn_reports():
    one, burning = someone(BURN, HELD, hp=0, attributes={"HT": 11}), BURN.but(fresh=False)
    after, events = turn.begin(Fighter(one), HOUSE, Dice(1, 1, 2, 3))
    assert after == someone(burning.but(has_hurt=True), HELD, hp=0, attributes={"HT": 11})
    roll = Check(dice=(1, 2, 3), parts=(("HT", 11),))
    wounded = someone(burning, HELD, hp=0, attributes={"HT": 11})
    assert events == [
        turn.Suffered(burning, Wound(0, "RRAD", 0, 0), wounded),
        turn.Endured(roll),
        turn.Controlled(HELD),
    ]


@pytest.mark.parametrize(
    ("figures", "stat", "bonus", "defence"),
    [
        ({"arcanist": Arcanist(dexterity=13)}, "dexterity", 0, 16),
        ({"arcanist": Arcanist(dexterity=14, dazed=True)}, "dexterity", 2, 19),
        ({"arcanist": Arcanist(intelligence=14, dazed=True)}, "intelligence", 0, 16),
        ({"iq": 14}, "intelligence", 0, 17),
        ({"attributes": {"ST": 18}}, "force", -1, 18),
        ({}, "precision", 0, 15),
    ],
)
def test_defence(figures, stat, bonus, defence):
    assert sums.defence(armoured(someone(**figures), defence=bonus), stat).total == defence


@pytest.mark.parametrize(
    ("resist", "by_stats", "by", "stopped", "lost"),
    [
        ("", False, "", 0, 9),
        ("RMEC", False, "RMEC", 2, 7),
        ("RRAD", False, "RRAD", 5, 4),
        ("RINT", False, "RINT", 11, 0),
        ("RMEC + RRAD", False, "RMEC/RRAD", 3, 6),
        ("RMEC", True, "RMEC", 5, 4),
        ("RRAD", True, "RRAD", 6, 3),
        ("RINT", True, "RINT", 16, 0),
        ("RMEC + RRAD", True, "RMEC/RRAD", 5, 4),
    ],
)
def test_resistance(resist, by_stats, by, stopped, lost):
    target = Fighter(someone(arcanist=Arcanist(force=15, constitution=4, intelligence=20, rmec=2, rrad=5, rint=11)))
    assert wounds.wound(target, 9, resist, HouseRules(stat_resistance=by_stats)) == Wound(9, by, stopped, lost)


@pytest.mark.parametrize(
    ("kind", "damage", "armour", "stopped", "lost"),
    [
        *((kind, 9, 4, 4, 5) for kind in ("cr", "pi", "burn", "cor", "tox")),
        *((kind, 9, 4, 4, 7) for kind in ("cut", "pi+")),
        *((kind, 9, 4, 4, 10) for kind in ("imp", "pi++")),
        ("pi-", 9, 4, 4, 2),
        ("pi-", 5, 4, 4, 1),
        ("imp", 4, 4, 4, 0),
        ("imp", 3, 4, 4, 0),
        ("(2) pi", 9, 5, 2, 7),
        ("(0.5) cr", 9, 3, 6, 3),
        ("cr", 9, None, 0, 9),
    ],
)
def test_wounding(kind, damage, armour, stopped, lost):
    target = someone(attributes={} if armour is None else {"DR": armour})
    assert wounds.wound(Fighter(target), damage, kind, HOUSE)[:4] == (damage, "DR", stopped, lost)


@pytest.mark.parametrize(
    ("levels", "ranged", "held", "offered", "best"),
    [
        ({"Block": 9, "Parry": 11, "Dodge": 8}, False, (), ["Dodge", "Parry", "Block"], "Parry"),
        ({"Block": 9, "Parry": 11, "Dodge": 8}, True, (), ["Dodge", "Block"], "Block"),
        ({"Parry": 8, "Dodge": 8}, False, (), ["Dodge", "Parry"], "Dodge"),
        ({"Dodge": 8}, False, (HELD,), [], None),
        ({"DR": 8}, False, (), [], None),
    ],
)
def test_active_defences(levels, ranged, held, offered, best):
    target, strike = Fighter(someone(*held, attributes=levels)), Strike(name="Blow", attack=SWORD.but(ranged=ranged))
    assert list(gurps.defences(target, strike).items()) == [(name, levels[name]) for name in offered]
    assert gurps.best_defence(target, strike) == (best and gurps.Defence(best))


def test_attack_rolls():
    attacker, dice = Fighter(someone(arcanist=Arcanist(precision=14))), Dice(7, 1, 2, 3, 1, 1, 1)
    rifle, sword = of_weapon(attacker, RIFLE), of_weapon(attacker, SWORD)
    assert attack_roll.roll_attack(attacker, rifle, -2, None, dice) == StatCheck(
        dice=(7,), parts=((word("precision"), 14), (word("modifier"), -2))
    )
    assert attack_roll.roll_attack(attacker, sword, 0, None, dice) == Check(
        dice=(1, 2, 3), parts=((word("skill"), 14),)
    )
    with pytest.raises(Refusal):
        attack_roll.roll_attack(attacker, sword, -12, None, dice)
    assert attack_roll.roll_attack(attacker, sword.but(spell=True), -14, None, dice).skill == 0
    assert dice.sides == [20, *[6] * 6]
    rolls = (StatCheck(dice=(20,)), StatCheck(dice=(19,)), Check(dice=(1, 1, 1), parts=((word("skill"), 9),)), None)
    assert [attack_roll.doubles(Strike(name="Hex"), roll) for roll in rolls] == [True, False, False, False]


@pytest.mark.parametrize(
    ("face", "bonus", "defended_by", "met", "at_text"),
    [
        (2, 14, "dexterity", Meeting(Verdict.HIT, defence=(16, ())), True),
        (2, 13, "dexterity", Meeting(Verdict.MISSED, defence=(16, ())), True),
        (2, 13, None, Meeting(Verdict.HIT, defence=(15, ())), True),
        (1, 99, "dexterity", Meeting(Verdict.MISSED, defence=(16, ())), False),
        (20, -9, "dexterity", Meeting(Verdict.HIT, defence=(16, ())), True),
    ],
)
def test_meeting_an_arcanotech_attack(face, bonus, defended_by, met, at_text):
    strike, roll = (
        of_weapon(Fighter(someone()), RIFLE.but(defended_by=defended_by)),
        StatCheck(dice=(face,), parts=(("", bonus),)),
    )
    assert (
        attack_roll.meet(strike, roll, Fighter(someone(arcanist=Arcanist(dexterity=13))), Dice(), may_wait=True) == met
    )
    assert attack_roll.meet(strike, roll, None, Dice(), may_wait=True) == Meeting(
        Verdict.HIT if at_text else Verdict.MISSED
    )


@pytest.mark.parametrize(
    ("attack", "owner", "levels", "ask", "ranged", "faces", "hit"),
    [
        ((5, 5, 5), 1, {"Dodge": 8}, True, False, (), "MISSED"),
        ((1, 1, 2), 1, {"Dodge": 8}, True, False, (), "HIT"),
        ((4, 4, 4), 1, {"Dodge": 8}, True, False, (), "AWAITED"),
        ((4, 4, 4), 1, {"Parry": 8}, True, True, (), "HIT"),
        ((4, 4, 4), 1, {"Dodge": 8}, False, False, (3, 3, 2), "DEFENDED"),
        ((4, 4, 4), 0, {"Parry": 8}, True, False, (3, 3, 3), "HIT"),
        ((4, 4, 4), 0, {"Dodge": 1}, True, False, (1, 1, 2), "DEFENDED"),
    ],
)
def test_meeting_a_gurps_attack(attack, owner, levels, ask, ranged, faces, hit):
    strike, roll = (
        of_weapon(Fighter(someone()), SWORD.but(ranged=ranged)),
        Check(dice=attack, parts=((word("skill"), 14),)),
    )
    met = attack_roll.meet(strike, roll, Fighter(someone(owner=owner, attributes=levels)), Dice(*faces), may_wait=ask)
    parts = tuple((gurps.called(name), level) for name, level in levels.items())
    defended = (*levels, Check(dice=faces, parts=parts, defence=True)) if faces else None
    assert (met.verdict.name, met.defended and met.defended[:2]) == (hit, defended)


def test_a_spell_with_no_attack_always_takes_hold():
    strike = Strike(name="Hex")
    assert attack_roll.meet(strike, None, Fighter(someone()), Dice(), may_wait=True) == Meeting(Verdict.HIT)
    assert (strike.ranged, strike.is_gurps, strike.area, strike.weapon_damage, strike.unread_damage) == (
        False,
        False,
        "",
        None,
        "",
    )


HEX = Attack(name="Hex", stat="intelligence", ranged=True)


def carrying(*weapons):
    return Fighter(someone(), attacks=weapons)


@pytest.mark.parametrize(
    ("fields", "weapons", "strike", "line", "shown"),
    [
        ({}, [], None, "", ()),
        ({"damage": "2d6", "resist": "RRAD"}, [SWORD], {"attack": HEX, "damage": "2d6", "against": "RRAD"}, "", ()),
        ({"damage": "4", "area": "1d4"}, [], {"attack": HEX, "damage": "4", "area": "1d4"}, "", ()),
        ({"area": "1d4"}, [], {"attack": HEX, "damage": "1d4", "area": "1d4"}, "", ()),
        (
            {"damage": "1d4", "per_turn": True, "duration": "2"},
            [],
            {"attack": HEX, "duration": "2"},
            "hurt 1d4 RMEC per turn",
            (),
        ),
        ({"damage": "x", "per_turn": True, "area": "1"}, [], {"attack": HEX, "damage": "1", "area": "1"}, "", ("x",)),
        ({"damage": "+2d6"}, [RIFLE, SWORD], {"attack": RIFLE, "damage": "2d6"}, "", ()),
        ({"damage": "+2", "resist": "RINT"}, [RIFLE], {"attack": RIFLE, "damage": "2", "against": "RINT"}, "", ()),
        ({"damage": "+2", "resist": "RINT"}, [SWORD], {"attack": SWORD, "damage": "2", "against": "cut"}, "", ()),
        ({"damage": "3d cr"}, [], {"attack": HEX, "damage": "3d", "against": "cr"}, "", ()),
        ({"damage": "1d tox", "per_turn": True}, [], {"attack": HEX}, "hurt 1d tox per turn", ()),
        ({"damage": "+1d burn"}, [RIFLE], {"attack": RIFLE}, "hurt 1d burn", ()),
        ({"damage": "+2d6", "condition": "hinder"}, [], None, "", ()),
        ({"condition": "control", "duration": "ages"}, [], {"attack": HEX}, "control", ("ages",)),
        ({"duration": "1d4"}, [], {"duration": "1d4"}, "mark Hex", ()),
        ({"duration": "3", "damage": "lots"}, [], None, "", ("lots",)),
        ({"duration": "3", "area": "1001d6"}, [], None, "", ("1001d6",)),
    ],
)
def test_what_a_spell_does(fields, weapons, strike, line, shown):
    built = of_spell(carrying(*weapons), spell(**fields))
    assert compile_spell(spell(**fields)).unread == shown
    if strike is None:
        assert built is None
        return
    expected = {"attack": None, "damage": "", "area": "", "duration": "", "against": "RMEC", **strike}
    if not built.damage:
        del expected["against"]
    assert {name: getattr(built, name) for name in expected} == expected
    assert (built.name, built.spell, built.effects) == ("Hex", True, read(line))


@pytest.mark.parametrize(
    ("damage", "faces", "rolled", "lost"),
    [
        ("2d cut", (4, 5), (9, "2d6 (4, 5) cut"), 7),
        ("1d-3 cr", (1,), (0, "1d6 (1) - 3, at least 0 cr"), 0),
        ("1d-3(5) imp", (1,), (1, "1d6 (1) - 3, at least 1 (5) imp"), 2),
        ("sw+1 cr", (6, 6), (13,), 9),
        ("thr cr", (6,), (5,), 1),
        *((other, (), None, 0) for other in ("2d", "1d burn/point", "Blinds")),
    ],
)
def test_a_gurps_weapon_lands(damage, faces, rolled, lost):
    strike = of_weapon(Fighter(someone(thrust="1d-1", swing="2d")), SWORD.but(damage=damage))
    landed = run(strike, None, {0: Fighter(target := someone(attributes={"DR": 4}))}, Setting(HOUSE, Dice(*faces)))
    assert (landed.after.get("c1", target).hp, strike.unread_damage) == (10 - lost, "" if rolled else damage)
    assert [(one.rolled.total, str(one.rolled.working))[: len(rolled)] for one in landed.dice] == [rolled] * bool(
        rolled
    )


@pytest.mark.parametrize(
    ("fields", "places", "doubled", "faces", "sides", "rolls", "outcomes"),
    [
        (
            {"damage": "2d6+3", "area": "1d4"},
            [0, 1],
            True,
            (3, 4, 2),
            [6, 6, 4],
            {"damage": 20, "area": 4},
            [(19, None), (3, None)],
        ),
        ({"damage": "1d6", "area": "1d4"}, [0], False, (3,), [6], {"damage": 3}, [(2, None)]),
        ({"damage": "1d6", "area": "1d4"}, [1, 2], False, (3,), [4], {"area": 3}, [(2, None), (2, None)]),
        ({"damage": "1d6", "duration": "1d8"}, [0, 2], False, (3,), [6], {"damage": 3}, [(2, None), (2, None)]),
        ({"damage": "1d6-4"}, [0], True, (1,), [6], {"damage": 0}, [(0, None)]),
        ({"damage": "1d6", "condition": "hinder", "duration": "1d8"}, [], False, (), [], {}, []),
        (
            {"damage": "+1d6", "area": "1d4", "condition": "hinder", "duration": "1d8"},
            [0, 1],
            False,
            (5, 2, 3, 4),
            [12, 6, 4, 8],
            {"damage": 7, "area": 3, "duration": 4},
            [(6, 4), (2, 4)],
        ),
        (
            {"damage": "1d6", "per_turn": True, "area": "1d4", "duration": "3"},
            [0, 1],
            True,
            (2,),
            [4],
            {"area": 4},
            [(0, 3), (3, None)],
        ),
        ({"condition": "control"}, [0], False, (), [], {}, [(0, 1)]),
        ({"duration": "1d4-3"}, [0], False, (1,), [4], {"duration": 0}, [(0, 1)]),
        ({"duration": "999999"}, [0], False, (), [], {}, [(0, 100_000)]),
    ],
)
def test_a_spell_lands(fields, places, doubled, faces, sides, rolls, outcomes):
    strike, dice = of_spell(carrying(RIFLE), spell(**fields)), Dice(*faces)
    hits = {place: armoured(someone(hp=30, key=f"c{place}"), rmec=1) for place in places}
    landed = run(strike, None, hits, Setting(HOUSE, dice), doubled=doubled)
    after = [landed.after[f"c{place}"] for place in places]
    assert (dice.sides, {one.purpose: one.rolled.total for one in landed.dice}) == (sides, rolls)
    assert [(30 - one.hp, next((held.turns for held in one.fighting.conditions), None)) for one in after] == outcomes


@pytest.mark.parametrize("quiet", [True, False])
def test_the_condition_that_a_spell_lays(quiet):
    strike = of_spell(carrying(), spell(damage="1d6", per_turn=True, area="20", resist="RRAD", condition="control"))
    hits = {0: Fighter(someone()), 1: None, 2: Fighter(someone(owner=0, key="n1"))}
    events = run(strike, None, hits, Setting(HOUSE, Dice(), lays_unseen=quiet)).events
    assert events["c1"] == [Laid(condition("Hex", "hurt 1d6 RRAD per turn; control", 1, spell=True))]
    assert events["n1"][0].wound == Wound(20, "RRAD", 0, 20, Fraction(1))
    assert events["n1"][1:] == [WentOut(), Laid(condition("Hex", "control", 1, spell=True, unseen=quiet))]


def test_extra_damage_is_not_applied_through_a_weapon_that_is_only_shown():
    strike = of_spell(carrying(SWORD.but(damage="Blinds")), spell(damage="+1d6"))
    landed = run(strike, None, {0: Fighter(someone())}, Setting(HOUSE, Dice(4)))
    assert (landed.dice[0].rolled.total, landed.after) == (4, {})


def test_every_starter_figure_can_be_rolled():
    assert not any(compile_spell(one).unread for one in starter_codex()) and dice_of("") is None


@pytest.mark.parametrize(
    ("figures", "initiative"),
    [
        ({"basic_speed": 5.75}, 5.75),
        ({"basic_speed": 0}, 0),
        ({"basic_speed": 5.75, "arcanist": Arcanist(dexterity=3)}, 10),
        ({"attributes": {"DX": 12}}, 19),
    ],
)
def test_initiative(figures, initiative):
    found = initiative_of(Fighter(someone(**figures)), dice := Dice(7))
    assert getattr(found, "total", found) == initiative and dice.sides in ([], [20])
    assert speed_among([someone(), someone(**figures)]) == (5 if "basic_speed" in figures else None)


def fight(keys, turns=0, hidden=""):
    """In this order, from initiative 20 down by tens."""
    encounter = Encounter(key="e1", site=1, starter=1)
    for place, key in enumerate(keys):
        encounter = encounter.joined_by(Combatant(key=key, initiative=20 - 10 * place, hidden=key in hidden))
    for _ in range(turns):
        encounter = encounter.advanced()
    return encounter


def coming(encounter, count=4):
    return " ".join(f"{(encounter := encounter.advanced()).current}{encounter.round}" for _ in range(count))


def joining(initiative):
    return lambda encounter: encounter.joined_by(Combatant(key="x", initiative=initiative))


def moving(key, initiative):
    return lambda encounter: encounter.with_combatant(Combatant(key=key, initiative=initiative))


@pytest.mark.parametrize(
    ("turns", "change", "order"),
    [
        (0, joining(10), "a1 b1 x1 c1"),
        (0, joining(20.25), "x1 a1 b1 c1"),
        (2, joining(15), "c1 a2 x2 b2"),
        (2, joining(10), "x1 c1 a2 b2"),
        (1, lambda one: joining(30)(one.but(early=True)), "x1 b1 c1 x2"),
        (1, lambda one: joining(30)(one.but(early=True).advanced()), "c1 x2 a2 b2"),
        (1, moving("a", -5), "b1 c1 b2 c2"),
        (1, moving("c", 30), "c1 b1 c2 a2"),
        (2, lambda one: one.dropping("a").joined_by(Combatant(key="a", initiative=-5)), "c1 b2 c2 a2"),
        (3, lambda one: one.dropping("c").advanced(), "b2 a3 b3 a4"),
        (2, lambda one: one.dropping("c"), "a2 b2 a3 b3"),
    ],
)
def test_the_order(turns, change, order):
    assert coming(change(fight("abc", turns))) == order


def test_the_last_to_leave_passes_the_turn_to_nobody():
    assert fight("a", 1).dropping("a") == fight("", 0).but(round=1, public_step=1, had=("a",))
    assert not fight("a", 1).but(stalled=True).advanced().stalled


def test_a_run_of_hidden_turns_is_one_to_the_table():
    encounter, seen = fight("abcd", hidden="acd"), []
    assert (encounter.unseen_turn, encounter.round_in_view, encounter.in_view) == (False, 0, ["b"])
    for _ in range(9):
        encounter = encounter.advanced().one_step_from(encounter)
        seen.append((encounter.public_step, encounter.round_in_view))
    assert seen == [(1, 1), (2, 1), (3, 1), (3, 1), (3, 1), (4, 2), (5, 2), (5, 2), (5, 2)] and encounter.gm_step == 9


def test_leaving_drops_the_attacks_on_you_but_not_those_by_you():
    by, on = (
        Blow(number=1, target="b", attacker="a", strike=Strike(name="Hex")),
        Blow(number=2, target="a", strike=Strike(name="Hex")),
    )
    other = by.but(attacker="c")
    assert fight("abc").but(blows=(by, on, other)).dropping("a").blows == (by.but(attacker=""), other)


def test_a_spells_targets():
    bo = Named(key="c2", name="Bo")
    aimed = Concentration(spell=spell(), targets=(bo, "the door"))
    assert aimed.named == (bo,) and aimed.forgetting({"c9"}) == aimed
    assert aimed.forgetting({"c2"}).targets == (Named(key="", name="Someone"), "the door")


@pytest.mark.parametrize(
    ("again", "allowed"),
    [({}, True), ({"targets": ("Bo",), "modifier": 2}, True), ({"targets": ("Cy",)}, False), ({"modifier": 1}, False)],
)
def test_a_push_keeps_the_targets_and_the_modifier(again, allowed):
    begun = Concentration(spell=spell(cost=12), targets=("Bo",), modifier=2)
    push = (Arcanist(concentration=begun), 10, Concentration(spell=begun.spell, **again), 1, HOUSE, Dice(5))
    if allowed:
        assert casting.cast(*push)[2][-1] == Gathered(begun.but(gathered=6), influx_spent=True)
    else:
        with pytest.raises(Refusal, match="keeps the targets"):
            casting.cast(*push)


@pytest.mark.parametrize(
    ("mobilised", "influx", "push"), [(0, 5, 5), (4, 1, 5), (5, 0, 5), (9, 0, 1), (10, 0, 0), (11, 0, 0)]
)
def test_what_is_left_of_a_turn(mobilised, influx, push):
    caster = Arcanist(influx=5, mobilised=mobilised)
    assert (caster.influx_left, caster.push_left) == (influx, push)


@pytest.mark.parametrize(("cost", "turns"), [(0, 1), (5, 1), (6, 2), (10, 2), (11, 3)])
def test_casting_time(cost, turns):
    caster, one = Arcanist(influx=5, turn=3), spell(cost=cost)
    assert (caster.casting_time(one), caster.is_heavy(one)) == (turns, turns > 1)
    assert [caster.but(stable_on=stable).would_overload(one) for stable in (3, 4)] == [False, turns > 1]


def test_slots_and_copies():
    busy = gathering().but(prepared=("Ash", "hex"), mobilised=3, ready_on={"Ash": 4}, stable_on=5, dazed=True)
    assert (busy.swappable, busy.renewed()) == (("Ash",), Arcanist(prepared=("Ash", "hex")))
    assert busy.renewed().swappable == ("Ash", "hex")
    spells = (spell(), spell(player_castable=False), spell(school_min=1))
    assert [busy.may_use(one, "any") for one in spells] == [True, False, False]
