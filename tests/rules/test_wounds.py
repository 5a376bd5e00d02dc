"""The working of a wound, and two corners of a turn."""

from fractions import Fraction

from rules.characters.character import Character
from rules.combat import turn, wounds
from rules.combat.encounter import Combatant, Encounter
from rules.combat.sums import Fighter
from rules.effects.conditions import Fighting
from rules.gm.house import HouseRules
from rules.spells.arcanist import Arcanist
from tests.rules.helpers import showing
from tests.support.effects import condition

ADA = Character(key="c1", owner=1, name="Ada")


def test_a_gurps_wound_shows_its_multiplier():
    assert wounds.wound(Fighter(ADA.but(attributes={"DR": 4})), 9, "cut", HouseRules())[:5] == (
        9,
        "DR",
        4,
        7,
        Fraction(3, 2),
    )


def test_each_stats_quarter_is_rounded_down_before_two_resistances_are_averaged():
    target = Fighter(ADA.but(arcanist=Arcanist(force=7, constitution=11)))
    assert wounds.wound(target, 5, "RMEC + RRAD", HouseRules(stat_resistance=True)).stopped == 1


def test_every_condition_deals_its_damage():
    burning = Fighting(conditions=[condition(name, "hurt 1d6 per turn") for name in ("Burn", "Acid")])
    after, events = turn.begin(Fighter(ADA.but(fighting=burning)), HouseRules(), showing(2, 3))
    assert after.hp == 5 and [event.condition.name for event in events] == ["Burn", "Acid"]


def test_the_turn_stays_where_it_is_when_someone_else_drops_out():
    combatants = [Combatant(key=key, initiative=5) for key in ("c1", "c2")]
    assert Encounter(key="e1", site=1, starter=1, combatants=combatants, current="c1").dropping("c2").current == "c1"


def test_a_combatant_is_found_by_key():
    first, second = (Combatant(key=key, initiative=5) for key in ("c1", "c2"))
    encounter = Encounter(key="e1", site=1, starter=1, combatants=(first, second))
    assert [encounter.combatant(key) for key in ("c2", "c9")] == [second, None]
