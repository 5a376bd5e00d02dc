"""What damage comes to, against a resistance, against DR or against nothing."""

from rules.characters.stats import resistances_in
from rules.combat import gurps
from rules.combat.harm import Wound
from rules.effects import sums
from rules.effects.amounts import kind_of
from rules.effects.sums import Fighter
from rules.gm.house import HouseRules
from rules.wording import joined


def wound(target: Fighter, damage: int, against: str, house: HouseRules, ignored: int = 0) -> Wound:
    """Two resistances are averaged."""
    if kind := kind_of(against):
        return gurps.wound(target, damage, kind, ignored)
    each = {name.upper(): sums.resistance(target, name, house) for name in resistances_in(against)}
    whole = sum(one.total for one in each.values()) // max(1, len(each))
    modifiers = tuple(
        (joined(source, f" {name}") if len(each) > 1 else source, value)
        for name, one in each.items()
        for source, value in one.modifiers
    )
    stopped = max(0, whole - ignored)
    return Wound(
        damage, "/".join(each), stopped, max(0, damage - stopped), modifiers=modifiers, ignored=whole - stopped
    )
