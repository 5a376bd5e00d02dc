"""What damage comes to, against a resistance, against DR or against nothing."""

from fractions import Fraction
from typing import NamedTuple

from rules.characters import body
from rules.characters.body import Location, Tolerance
from rules.characters.stats import resistances_in
from rules.combat.harm import Wound
from rules.dice import Die, throw
from rules.effects import sums
from rules.effects.amounts import kind_of
from rules.effects.sums import Fighter
from rules.gm.house import HouseRules
from rules.notation.damage import DAMAGE_TYPES, Damage
from rules.wording import joined

Factors = dict[str, Fraction]

POINTED = ("imp", *body.PIERCING)
WOUNDING: Factors = {
    "pi-": Fraction(1, 2),
    **dict.fromkeys(("cr", "pi", "burn", "cor", "tox", "fat"), Fraction(1)),
    **dict.fromkeys(("cut", "pi+"), Fraction(3, 2)),
    **dict.fromkeys(("imp", "pi++"), Fraction(2)),
}
_BRAIN: Factors = {kind: Fraction(4) for kind in DAMAGE_TYPES if kind not in ("tox", "fat")}
_LIMB: Factors = dict.fromkeys(("imp", "pi+", "pi++"), Fraction(1))
_UNLIVING: Factors = {kind: Fraction(1, by) for kind, by in zip(POINTED, (1, 5, 3, 2, 1), strict=True)}
_HOMOGENOUS: Factors = {kind: Fraction(1, by) for kind, by in zip(POINTED, (2, 10, 5, 3, 2), strict=True)}


class LocationRules(NamedTuple):
    to_hit: int
    rolled: tuple[int, ...] = ()
    """The totals of 3d that fall on it."""
    wounding: Factors = {}
    major: int = 0
    """On the HT roll for a major wound."""
    tender: bool = False
    """Any wound that causes shock takes an HT roll."""
    limb: int = 0
    """More than full HP divided by this cripples it."""


LOCATIONS: dict[Location, LocationRules] = {
    "torso": LocationRules(0, (9, 10)),
    "vitals": LocationRules(-3, (), dict.fromkeys(POINTED, Fraction(3)), -5, tender=True),
    "skull": LocationRules(-7, (3, 4), _BRAIN, -10, tender=True),
    "eye": LocationRules(-9, (), _BRAIN, -10, tender=True),
    "face": LocationRules(-5, (5,), {"cor": Fraction(3, 2)}, -5, tender=True),
    "neck": LocationRules(-5, (17, 18), {"cr": Fraction(3, 2), "cor": Fraction(3, 2), "cut": Fraction(2)}),
    "groin": LocationRules(-3, (11,), {}, -5),
    "arm": LocationRules(-2, (8, 12), _LIMB, limb=2),
    "leg": LocationRules(-2, (6, 7, 13, 14), _LIMB, limb=2),
    "hand": LocationRules(-4, (15,), _LIMB, limb=3),
    "foot": LocationRules(-4, (16,), _LIMB, limb=3),
}


def random_location(die: Die) -> Location:
    total = throw(die, 3).total
    return next(name for name, one in LOCATIONS.items() if total in one.rolled)


def factor(kind: str, location: Location, tolerance: Tolerance | None) -> Fraction:
    if tolerance == "homogenous":
        return (WOUNDING | _HOMOGENOUS)[kind]
    unliving = tolerance == "unliving" and location not in ("eye", "skull", "vitals")
    return (WOUNDING | LOCATIONS[location].wounding | (_UNLIVING if unliving else {}))[kind]


def crippling(max_hp: int, location: Location) -> int | None:
    """The least injury that cripples it."""
    return max_hp // limb + 1 if (limb := LOCATIONS[location].limb) else None


def _against_dr(target: Fighter, damage: int, kind: Damage, ignored: int, aimed: Location) -> Wound:
    character = target.character
    location = character.body.struck(aimed)
    dr, times = (
        sums.dr(target, character.dr(location, kind.type)),
        factor(kind.type, location, character.body.tolerance),
    )
    whole = dr.total // kind.divisor or int(kind.divisor < 1)
    stopped = max(0, dr.total - ignored) // kind.divisor if ignored else whole
    lost = max(1, int((damage - stopped) * times)) if damage > stopped else 0
    diffuse = (1 if kind.type in POINTED else 2) if character.body.tolerance == "diffuse" else None
    most = min(filter(None, (diffuse, crippling(character.max_hp, location))), default=None)
    return Wound(damage, "DR", stopped, lost, times, dr.modifiers, whole - stopped, most=most, locations=(location,))


def wound(
    target: Fighter, damage: int, against: str, house: HouseRules, ignored: int = 0, aimed: Location = "torso"
) -> Wound:
    """Two resistances are averaged. Only GURPS damage has a location."""
    if kind := kind_of(against):
        return _against_dr(target, damage, kind, ignored, aimed)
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
