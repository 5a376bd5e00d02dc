"""This module works out how many HP some damage takes, once it has met a resistance, DR or nothing."""

from fractions import Fraction
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import sums
from rules.combat.harm import Wound
from rules.combat.sums import Fighter
from rules.dice import Die, Part, throw
from rules.effects.amounts import kind_of
from rules.figures import body
from rules.figures.body import Location, Tolerance
from rules.figures.stats import resistances_in
from rules.gm.house import HouseRules
from rules.notation.damage import DAMAGE_TYPES, Damage
from rules.wording import joined

Factors = dict[str, Fraction]
"""Factors give, for each damage type, what the damage that gets through DR is multiplied by."""

POINTED = ("imp", *body.PIERCING)
WOUNDING: Factors = {
    "pi-": Fraction(1, 2),
    **dict.fromkeys(("cr", "pi", "burn", "cor", "tox", "fat"), Fraction(1)),
    **dict.fromkeys(("cut", "pi+"), Fraction(3, 2)),
    **dict.fromkeys(("imp", "pi++"), Fraction(2)),
}
_BRAIN: Factors = {kind: Fraction(4) for kind in DAMAGE_TYPES if kind not in ("tox", "fat")}
_VITALS: Factors = {**dict.fromkeys(POINTED, Fraction(3)), "burn": Fraction(2)}
_LIMB: Factors = dict.fromkeys(("imp", "pi+", "pi++"), Fraction(1))
_UNLIVING: Factors = {kind: Fraction(1, by) for kind, by in zip(POINTED, (1, 5, 3, 2, 1), strict=True)}
_HOMOGENOUS: Factors = {kind: Fraction(1, by) for kind, by in zip(POINTED, (2, 10, 5, 3, 2), strict=True)}


class LocationRules(NamedTuple):
    """These are the rules for hitting and wounding one hit location."""

    to_hit: int
    rolled: tuple[int, ...] = ()
    """These are the totals of 3d for which a random hit falls on this location."""
    wounding: Factors = {}
    """These factors take the place of the usual ones in WOUNDING."""
    major: int = 0
    """This is the modifier on the HT roll for a major wound here."""
    tender: bool = False
    """This is true if any wound here that causes shock calls for an HT roll."""
    limb: int = 0
    """An injury of more than full HP divided by this cripples the location. It is 0 if none can."""


LOCATIONS: dict[Location, LocationRules] = {
    "torso": LocationRules(0, (9, 10)),
    "vitals": LocationRules(-3, (), _VITALS, -5, tender=True),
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
    """Roll 3d for the location that a hit falls on."""
    total = throw(die, 3).total
    return next(name for name, one in LOCATIONS.items() if total in one.rolled)


def factor(kind: str, location: Location, tolerance: Tolerance | None) -> Fraction:
    """Return the wounding factor for a damage type, at that location of a body with that Injury Tolerance."""
    if tolerance == "homogenous":
        return _HOMOGENOUS.get(kind, WOUNDING[kind])
    if tolerance == "unliving" and kind in _UNLIVING and location not in ("eye", "skull", "vitals"):
        return _UNLIVING[kind]
    return LOCATIONS[location].wounding.get(kind, WOUNDING[kind])


def crippling(max_hp: int, location: Location) -> int | None:
    """Return the least injury that cripples that location, or None if it cannot be crippled."""
    limb = LOCATIONS[location].limb
    if not limb:
        return None
    return max_hp // limb + 1


def cripples(lost: int, max_hp: int, location: Location) -> bool:
    """Return whether losing that many HP at once cripples a limb, or blinds an eye."""
    if location == "eye":
        return 10 * lost > max_hp
    return lost == crippling(max_hp, location)


def _most_lost(character: Character, kind: str, location: Location) -> int | None:
    """Return the most HP that one hit can take from a limb or a diffuse body, or None if there is no limit."""
    to_cripple = crippling(character.max_hp, location)
    if character.body.tolerance != "diffuse":
        return to_cripple
    diffuse = 1 if kind in POINTED else 2
    if to_cripple is None:
        return diffuse
    return min(diffuse, to_cripple)


def _against_dr(target: Fighter, damage: int, kind: Damage, ignored: int, aimed: Location) -> Wound:
    """Work out a wound of GURPS damage, which meets the DR of the location that it strikes."""
    character = target.character
    location = character.body.struck(aimed)
    dr = sums.dr(target, character.dr(location, kind.type))
    times = factor(kind.type, character.body.wounded_as(location), character.body.tolerance)
    whole = dr.total // kind.divisor
    if not whole and kind.divisor < 1:
        # Against a fractional armour divisor, even no DR stops one point.
        whole = 1
    stopped = whole
    if ignored:
        stopped = max(0, dr.total - ignored) // kind.divisor
    lost = 0
    if damage > stopped:
        lost = max(1, int((damage - stopped) * times))
    return Wound(
        damage,
        "DR",
        stopped,
        lost,
        factor=times,
        modifiers=dr.modifiers,
        ignored=whole - stopped,
        most=_most_lost(character, kind.type, location),
        locations=(location,),
    )


def _against_resistances(target: Fighter, damage: int, against: str, house: HouseRules, ignored: int) -> Wound:
    """Work out a wound that meets the average of the resistances that `against` names, which may be none."""
    each = {name.upper(): sums.resistance(target, name, house) for name in resistances_in(against)}
    whole = sum(one.total for one in each.values()) // max(1, len(each))
    modifiers: list[Part] = []
    for name, resistance in each.items():
        for source, value in resistance.modifiers:
            label = joined(source, f" {name}") if len(each) > 1 else source
            modifiers.append((label, value))
    stopped = max(0, whole - ignored)
    lost = max(0, damage - stopped)
    return Wound(damage, "/".join(each), stopped, lost, modifiers=tuple(modifiers), ignored=whole - stopped)


def wound(
    target: Fighter, damage: int, against: str, house: HouseRules, ignored: int = 0, aimed: Location = "torso"
) -> Wound:
    """Work out the wound that some damage would deal, without applying it.

    `ignored` is how much DR or resistance the strike passes through. Only GURPS damage has a location.
    """
    if kind := kind_of(against):
        return _against_dr(target, damage, kind, ignored, aimed)
    return _against_resistances(target, damage, against, house, ignored)
