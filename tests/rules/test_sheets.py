"""Attributes, gear, and laying one spell or table over another."""

import pytest
from pydantic import ValidationError

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import sums
from rules.effects.conditions import Fighting
from rules.effects.gear import Attack, Gear
from rules.figures.attributes import attribute_name, attribute_value
from rules.figures.stats import STATS, Protection, resistances_in
from rules.gm.tables import Row, Table
from rules.spells.arcanist import Arcanist
from rules.spells.spell import Spell
from tests.support.effects import condition


def someone(**figures):
    return Character(key="c1", owner=1, name="Ada", **figures)


@pytest.mark.parametrize(
    ("name", "spellings"),
    {
        "ST": ["st", "Strength"],
        "DX": ["Dexterity"],
        "HT": ["health"],
        "IQ": ["iq"],
        "Will": ["WILL"],
        "Per": ["Perception"],
        "HP": ["hp", "Hit Points"],
        "FP": ["fatigue", "Fatigue Points"],
        "DR": ["damage resistance"],
        "Basic Move": ["basic_move", "move"],
        "Basic Speed": ["basic-speed", "Speed"],
        "Taste & Smell": ["Taste/Smell", "taste_smell", "taste", "smell", "taste and smell"],
        "Fright Check": ["fright"],
        "thrust": ["Thr"],
        "swing": ["sw"],
        None: ["Sanity", ""],
    }.items(),
)
def test_an_attribute_has_one_name(name, spellings):
    assert {attribute_name(one) for one in spellings} == {name}


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        *(
            ("DX", "12", 12),
            ("DR", "0", 0),
            ("ST", "100000.0", 100_000),
            ("thrust", "1D-1", "1d-1"),
            ("swing", "2d", "2d"),
        ),
        *(("Basic Speed", "5,75", 5.75), ("Basic Speed", "6.500", 6.5), ("Basic Speed", "999", 999.0)),
    ],
)
def test_an_attribute_s_value(name, typed, value):
    assert (read := attribute_value(name, typed), type(read)) == (value, type(value))


@pytest.mark.parametrize(
    ("name", "typed", "wanted"),
    [
        *(("DX", typed, "whole number") for typed in ("-1", "1.5", "1d", "1000000")),
        *(("Basic Speed", typed, "5.75") for typed in ("1000", "5.125", "nan")),
        ("swing", "3", "dice"),
    ],
)
def test_a_value_of_the_wrong_kind(name, typed, wanted):
    with pytest.raises(Refusal, match=f"{name} must be .*{wanted}.*, not {typed}"):
        attribute_value(name, typed)


def test_gurps_attributes_stand_in_for_stats_that_were_not_given():
    gurps = someone(iq=13, will=7, attributes={"ST": 11, "DX": 12, "HT": 15, "Per": 14})
    assert [gurps.stat(stat) for stat in STATS] == [11, 12, 10, 13, 14, 10, 10]
    both = gurps.but(arcanist=Arcanist(force=0, dexterity=9, precision=16))
    assert ([both.stat(stat) for stat in STATS], both.dexterity) == ([0, 9, 10, 10, 14, 16, 10], 9)
    assert gurps.scores["Will"] == 7


def test_the_figures_that_are_not_whole_numbers_join_the_attributes_once_set():
    assert someone().gurps_figures == {}
    figures = someone(attributes={"DR": 0}, basic_speed=0, swing="1d").gurps_figures
    assert figures == {"DR": 0, "Basic Speed": 0, "swing": "1d"}


def test_a_loadout_is_gear_then_the_sheet_s_own_with_all_protection_added():
    bow, club = (Attack(name=name, damage="1d6", stat="force") for name in ("Bow", "Club"))
    pieces = [
        Gear(name="Bow", attack=bow),
        Gear(name="Club", attack=club),
        Gear(name="Mail", protection=Protection(defence=-1, rmec=1000, rrad=20, rint=30)),
    ]
    own = (club.but(name="club", damage="2d6"), club.but(name="Sling"))
    armed = someone(attacks=own, weapons=["Club", "BOW", "Sling", "Net"], armour=["Mail"])
    look_up = {piece.key: piece for piece in pieces}.get
    assert armed.loadout(look_up) == ((bow, *own), (pieces[1], pieces[0], pieces[2]), ("Net",))
    arcanist = armed.but(arcanist=Arcanist(defence=4, rmec=1, rrad=2, rint=3))
    assert sums.protection(sums.Fighter(arcanist, armed.loadout(look_up).gear)) == {
        "defence": 3,
        "rmec": 1001,
        "rrad": 22,
        "rint": 33,
    }


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "either a level"),
        ({"level": 9, "stat": "force"}, "either a level"),
        ({"level": 9, "defended_by": "force"}, "only an arcanotech"),
        ({"level": 9, "resist": "RRAD"}, "only an arcanotech"),
        ({"stat": "force", "parry": 0}, "only a GURPS"),
        ({"stat": "force", "resist": "RMEC or RRAD"}, "resist must be"),
    ],
)
def test_an_attack_belongs_to_one_system(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Attack(name="Axe", **fields)


def test_resistances_are_written_one_way():
    for typed in ("rint/Rmec", "RMEC and RINT", "rint et rmec"):
        assert Attack(name="Axe", stat="force", resist=typed).resist == "RMEC + RINT"
    assert resistances_in("print RRAD") == ("rrad",)


def test_what_is_set_by_hand_is_noted_once_and_only_after_an_import():
    assert someone().marking("skills", "Lore").by_hand is None
    assert someone(by_hand=["skills:Lore"]).marking("skills", "Lore", "Law").by_hand == ("skills:Lore", "skills:Law")


def test_only_a_condition_that_counts_turns_feels_the_clock():
    held = [Fighting(conditions=[condition("Wet", turns=turns)]) for turns in (None, 2)]
    assert [someone(fighting=fighting).feels_time for fighting in held] == [False, True]


def test_a_spell_changes_only_the_fields_that_it_was_given():
    basics = {"name": "Kiln", "school": "Fire", "type": "Weapon"}
    old = Spell(**basics, cost=4, cooldown=2, school_min=3, type_min=0, combined_min=5)
    new = Spell(**basics, cost=0, school_min=0, type_min=0)
    assert new.over(old) == old.but(cost=0, school_min=None)
    assert new.over(None) == Spell(**basics)


def table(*rows):
    ends = [*(low - 1 for low, _ in rows[1:]), None]
    return Table(
        key="failure", rows=[Row(low=low, high=end, effect=one) for (low, one), end in zip(rows, ends, strict=True)]
    )


@pytest.mark.parametrize(
    ("rows", "ranges", "shared"),
    [
        ([(0, "A"), (6, "A"), (10, "B"), (11, "C")], [], 4),
        ([(3, "A"), (9, "B"), (11, "C")], [(9, 9)], 3),
        ([(3, "X"), (10, "Y"), (11, "C")], [(3, 10)], 1),
        ([(3, "X"), (10, "B"), (11, "C"), (20, "Z")], [(3, 9), (20, None)], 2),
    ],
)
def test_where_two_tables_differ(rows, ranges, shared):
    old, new = table((3, "A"), (10, "B"), (11, "C")), table(*rows)
    assert (new.differences(old), new.shares_with(old)) == (ranges, shared)
