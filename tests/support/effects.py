"""Conditions and fighters for tests of the rules."""

from rules.combat.sums import Fighter
from rules.effects.conditions import Condition, ConditionPart
from rules.effects.gear import Gear
from rules.effects.line import read
from rules.figures.stats import Protection


def condition(name, line="", turns=None, **more):
    """Each clause of the line is a part, which lasts for its own turns or else for `turns`."""
    parts = [
        ConditionPart(what=one.what, turns=int(one.turns) if one.turns else turns, until="attack" if one.next else "")
        for one in read(line)
    ]
    return Condition(name=name, parts=parts or [ConditionPart(turns=turns)], **more)


def armoured(character, **protection):
    return Fighter(character, (Gear(name="Plate", protection=Protection(**protection)),))
