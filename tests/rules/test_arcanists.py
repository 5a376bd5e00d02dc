"""The Reserve, concentration, overloads, cooldowns, access and slots."""

import pytest
from pydantic import ValidationError

from rules.characters.character import Character
from rules.combat import harm
from rules.gm.house import HouseRules
from rules.spells import casting
from rules.spells.arcanist import Arcanist, Concentration
from rules.spells.casting import Broken, Cause, Effect, Fired, Gathered, Overloaded
from rules.spells.spell import Spell, affinity_name
from tests.rules.helpers import refused, showing

HOUSE = HouseRules()
MAGE = Arcanist(reserve=20, max_reserve=20, influx=5, recovery=2, prepared=("Lance", "Dart"))


def spell(cost=0, name="Lance", **more):
    return Spell(**{"name": name, "school": "Fire", "type": "Destruction", "cost": cost, **more})


def cast(caster, what, push=0, die=None, hp=10, house=HOUSE):
    return casting.cast(caster, hp, Concentration(spell=what), push, house, die or showing())


def next_turn(caster):
    return casting.begin_turn(casting.end_turn(caster), HOUSE)


def test_a_spell_gathers_at_influx_and_fires_at_the_start_of_the_turn_that_completes_it():
    lance, reserves = spell(12), []
    caster, _, events = cast(MAGE, lance)
    for _ in range(3):
        reserves.append(casting.end_turn(caster).reserve)
        caster, more = next_turn(caster)
        events += more
    five, ten, twelve = (Concentration(spell=lance, gathered=gathered) for gathered in (5, 10, 12))
    assert events == [
        Gathered(five, influx_spent=True),
        Gathered(ten, influx_spent=True),
        Fired(twelve),
    ] and reserves == [17, 14, 14]
    assert caster.turn == 4
    assert [MAGE.casting_time(spell(cost)) for cost in (0, 5, 6, 12)] == [1, 1, 2, 3]


def test_influx_is_shared_by_all_of_a_turns_spells():
    caster, _, (first,) = cast(MAGE, spell(4, "Dart"))
    caster, _, (second,) = cast(caster, spell(4))
    assert isinstance(first, Fired) and second.casting.gathered == 1 and (caster.reserve, caster.influx_left) == (15, 0)
    assert isinstance(cast(MAGE, spell(5))[2][0], Fired) and casting.end_turn(MAGE).reserve == 20


@pytest.mark.parametrize(
    ("gathered", "reserve", "lost", "returned"), [(5, 17, 2, 3), (7, 10, 3, 4), (1, 10, 0, 1), (8, 19, 4, 1)]
)
def test_an_interruption_loses_half(gathered, reserve, lost, returned):
    held = Concentration(spell=spell(12), gathered=gathered)
    after, events = casting.interrupt(MAGE.but(reserve=reserve, concentration=held))
    assert events == [Broken(held, lost, returned, Cause.CHOICE)] and after == MAGE.but(reserve=reserve + returned)
    assert casting.interrupt(after) == (after, [])


@pytest.mark.parametrize(("change", "broken"), [(-1, True), (0, False), (1, False)])
def test_only_losing_hp_interrupts(change, broken):
    gathering, _, _ = cast(MAGE, spell(12))
    before = Character(key="c1", owner=1, name="Bo", hp=5, arcanist=gathering)
    after = harm.healed(before, change) if change > 0 else harm.hurt(before, -change)[0]
    assert (after.hp, after.arcanist.concentration is None) == (5 + change, broken)
    assert [event.cause for event in casting.suffer(gathering, -change)[1]] == [Cause.DAMAGE] * broken


def test_casting_something_else_interrupts_and_its_refund_counts_toward_the_cost():
    caster = MAGE.but(reserve=1, concentration=Concentration(spell=spell(12), gathered=6))
    after, _, (broken, fired) = cast(caster, spell(4, "Dart"))
    assert broken.cause is Cause.CASTING and isinstance(fired, Fired) and after.reserve == 0
    with refused("costs 5", "holds 4"):
        cast(caster, spell(5, "Dart"))


@pytest.mark.parametrize(
    ("faces", "hp", "overload", "then", "reserve", "left"),
    [
        ({5: 1}, 10, (Effect.DAZED, 0), Fired, 12, 10),
        ({5: 2, 4: 3}, 10, (Effect.DRAINED, 3), Fired, 9, 10),
        ({5: 3}, 10, (Effect.CANCELLED, 8), None, 12, 10),
        ({5: 4, 6: 6}, 10, (Effect.HURT, 6), Fired, 12, 4),
        ({5: 4, 6: 6}, 3, (Effect.HURT, 2), Fired, 12, 1),
        ({5: 4, 6: 6}, -2, (Effect.HURT, 0), Fired, 12, -2),
        ({5: 5}, 10, (Effect.PULSE, 0), Fired, 12, 10),
    ],
)
def test_the_five_overloads(faces, hp, overload, then, reserve, left):
    after, hp, (first, *rest) = cast(MAGE, spell(8), 3, showing(*faces.values(), sides=faces), hp)
    effect, amount = overload
    assert first == Overloaded(pushed=True, effect=effect, amount=amount)
    assert [type(event) for event in rest] == [then] * bool(then)
    assert (after.reserve, hp, after.concentration) == (reserve, left, None)
    assert (after.wits, next_turn(after)[0].wits) == (10 - (effect is Effect.DAZED), 10)


@pytest.mark.parametrize(("hp", "then"), [(2, Broken), (1, Gathered)])
def test_an_overloads_damage_breaks_an_unfinished_spell(hp, then):
    _, _, (_, event) = cast(MAGE, spell(12), 1, showing(4, 6, sides=(5, 6)), hp)
    assert isinstance(event, then)


def test_a_caster_left_short_gathers_what_there_is():
    caster, _, (drained, _) = cast(MAGE.but(reserve=12), spell(12), 5, showing(2, 4, sides=(5, 4)))
    caster, (event,) = casting.begin_turn(caster.but(reserve=1), HOUSE)
    assert drained.amount == 2 and (event.casting.gathered, event.influx_spent, caster.reserve) == (11, False, 0)


def test_a_push_goes_to_twice_influx_and_overloads_only_if_it_is_used():
    assert isinstance(cast(MAGE, spell(5), 5)[2][0], Fired)
    with refused("0 to 5"):
        cast(MAGE, spell(12), 6)
    caster, _, _ = cast(MAGE, spell(12))
    with refused("already gathering (5/12)"):
        cast(caster, spell(12))
    caster, _, (_, gathered) = cast(caster, spell(12), 3, showing(5, sides=(5,)))
    assert (gathered.casting.gathered, caster.push_left) == (8, 2)
    assert [type(event) for event in cast(caster, spell(0, "Dart"))[2]] == [Broken, Fired]
    caster, _, _ = cast(caster, spell(12), 2, showing(5, sides=(5,)))
    with refused("already taken twice"):
        cast(caster, spell(12), 1)
    assert next_turn(caster)[0].push_left == 5


@pytest.mark.parametrize(
    ("kind", "volatility", "safe_after"),
    [
        ("Destruction", None, 2),
        ("Cataclysm", None, 3),
        ("Annihilation", None, 3),
        ("Weapon", {"Fire": 2, "Weapon": 1}, 5),
    ],
)
def test_a_heavy_spell_unsettles_its_caster(kind, volatility, safe_after):
    heavy, house = spell(6, type=kind), HouseRules(volatility=volatility) if volatility else HOUSE
    caster, (fired,) = casting.begin_turn(cast(MAGE, heavy, house=house)[0], house)
    unsafe = [caster.after(turns).would_overload(heavy) for turns in range(7)]
    assert isinstance(fired, Fired) and unsafe == [turns < safe_after for turns in range(7)]
    assert not caster.would_overload(spell(5))
    _, _, events = cast(caster.after(1), heavy, die=showing(5, sides=(5,)))
    assert events[0] == Overloaded(pushed=False, effect=Effect.PULSE)
    assert cast(MAGE, spell(5))[0].stable_on == 0


def test_a_cooldown_lasts_the_rest_of_the_turn_and_that_many_more():
    technique = spell(cooldown=2)
    caster, _, _ = cast(MAGE.but(ready_on={"Dart": 9}), technique)
    assert [caster.after(turns).cooling("lance") for turns in range(5)] == [3, 2, 1, 0, 0] and caster.cooling(
        "Dart"
    ) == 8
    with refused("ready in 1 turn."):
        cast(caster.after(2), technique)
    assert caster.after(3).ready_on == {"Dart": 9} and not cast(MAGE, spell())[0].ready_on


@pytest.mark.parametrize(
    ("minimums", "school", "kind", "either", "both"),
    [
        ((None, None, None), 0, 0, True, True),
        ((3, None, None), 3, 0, True, True),
        ((3, None, None), 2, 9, False, False),
        ((None, 3, None), 0, 3, True, True),
        ((3, 4, None), 3, 3, True, False),
        ((3, 4, None), 3, 4, True, True),
        ((5, 5, 6), 3, 3, True, True),
        ((5, 5, 6), 3, 2, False, False),
        ((None, None, 6), 3, 2, False, False),
        ((1, 1, 1), 0, 0, False, False),
    ],
)
def test_access(minimums, school, kind, either, both):
    needs = spell(**dict(zip(("school_min", "type_min", "combined_min"), minimums, strict=True))).requirements
    affinities = {name: level for name, level in (("Fire", school), ("Destruction", kind)) if level}
    assert (needs.met_by(affinities, "any"), needs.met_by(affinities, "both")) == (either, both)


def test_a_spell_must_be_within_reach_and_prepared():
    hard, mage = spell(school_min=3, type_min=4, combined_min=9), MAGE.but(affinities={"Fire": 3})
    with refused(
        "needs Fire 3 and Destruction 4, or Fire + Destruction 9; this character has Fire 3 and Destruction 0."
    ):
        cast(mage, hard, house=HouseRules(access="both"))
    with refused("needs Fire 3 or Destruction 4"):
        MAGE.require_access(hard, "any")
    assert mage.may_use(hard, "any") and not mage.may_use(hard, "both")
    assert isinstance(cast(mage, hard)[2][0], Fired) and hard.requirements.text("any").startswith(
        "Fire 3 or Destruction 4"
    )
    assert (spell().requirements.text("any"), spell(type_min=2).requirements.text("any")) == (
        "nothing",
        "Destruction 2",
    )
    with refused("not prepared") as raised:
        cast(MAGE, spell(name="Other"))
    assert raised.value.offer == "prepare"
    with refused("only inflicted"):
        MAGE.preparing(spell(name="Burn", player_castable=False), "any")


@pytest.mark.parametrize(("intelligence", "extra", "slots"), [(9, 0, 4), (14, 0, 4), (15, 0, 5), (20, 0, 6), (9, 2, 6)])
def test_slots(intelligence, extra, slots):
    caster = Arcanist(intelligence=intelligence, bonus_slots=extra, affinities={"Fire": 1})
    for number in range(slots):
        caster = caster.preparing(spell(name=f"S{number}", school_min=1, type_min=1), "any")
    with refused(f"All {slots} slots"):
        caster.preparing(spell(), "any")
    with refused("already prepared"):
        caster.preparing(spell(name="S0"), "any")
    assert caster.but(bonus_slots=0, intelligence=0).fitted().without("s1").prepared == ("S0", "S2", "S3")


@pytest.mark.parametrize(("crystal", "turns"), [(False, 100), (True, 10)])
def test_rest(crystal, turns):
    assert MAGE.but(reserve=0, mobilised=4).rested(crystal) == MAGE.but(turn=1 + turns)


@pytest.mark.parametrize(
    ("reserve", "maxima", "after"),
    [
        (20, [30], 30),
        (19, [30], 19),
        (19, [10], 10),
        (5, [0, 20], 5),
        (0, [0, 20], 0),
        (5, [5, 20], 5),
        (20, [0, 9], 9),
    ],
)
def test_a_new_maximum_refills_only_a_full_reserve(reserve, maxima, after):
    arcanist = MAGE.but(reserve=reserve)
    for most in maxima:
        arcanist = arcanist.resized(most)
    assert (arcanist.reserve, arcanist.max_reserve) == (after, maxima[-1])
    assert arcanist.rested(crystal=False).resized(50).reserve == 50
    assert MAGE.with_flux(-99).reserve == 0


def test_schools_and_types_have_one_spelling():
    assert [affinity_name(typed) for typed in ("FEU", "electricite", "weapon", "bone")] == [
        "Fire",
        "Electricity",
        "Weapon",
        "Bone",
    ]
    for fields, fault in (
        ({"school": "arme"}, "Weapon is a Type"),
        ({"type": "Fire"}, "one of Affliction, Alteration"),
    ):
        with pytest.raises(ValidationError, match=fault):
            spell(**fields)
    with pytest.raises(ValidationError, match="over its maximum"):
        MAGE.but(reserve=21)


@pytest.mark.parametrize(("hp", "change", "after"), [(5, 3, 8), (5, 9, 10), (5, -9, -4), (-99_999, -5, -100_000)])
def test_hp_stays_in_bounds_and_wounds_outlast_a_new_maximum(hp, change, after):
    character = Character(key="c1", owner=1, name="Bo", hp=hp)
    assert character.with_hp(change).hp == after and not character.npc and character.but(owner=0).npc
    assert character.with_max_hp(5) == character.but(max_hp=5, hp=max(-100_000, hp - 5))
    for system, words in ((character.as_fluxon, "not a fluxon"), (character.as_arcanist, "not an arcanist")):
        with refused("Bo is", words):
            system()


def test_a_push_that_gathers_nothing_more_does_not_overload():
    caster, _, _ = cast(MAGE, spell(12))
    assert [type(event) for event in cast(caster.but(reserve=0), spell(12), 2)[2]] == [Gathered]


def test_a_higher_maximum_does_not_refill_a_reserve_that_recovered_up_to_a_lower_one():
    assert MAGE.but(reserve=0).resized(2).with_flux(2).resized(20).reserve == 2
