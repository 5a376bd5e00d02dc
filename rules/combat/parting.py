"""This module says what stepping away from a foe costs: an attack from them, and a spell that is being gathered."""

from collections.abc import Callable
from typing import NamedTuple

from rules.characters.character import Character
from rules.combat import harm, weapons
from rules.combat.choosing import best_first
from rules.combat.sums import Fighter
from rules.combat.walking import Parting, Walker
from rules.effects.gear import Attack
from rules.gm.house import HouseRules
from rules.maps.ways import Way

PARTING_BONUS = 1
"""An attack on someone who steps away is made at this bonus."""


class Hazard(NamedTuple):
    """A Hazard is a step away from a foe, with the attack that it draws if it draws one."""

    parting: Parting
    weapon: Attack | None


def _weapon_of(foe: Fighter, house: HouseRules) -> Attack | None:
    """Return the arcanotech melee attack with which a foe strikes at whoever steps away, if they can."""
    character = foe.character
    if not harm.can_act(character):
        return None
    melee = (one for one in best_first(character, foe.attacks) if one.stat and not one.ranged)
    return next((one for one in melee if weapons.is_ready(character, one, house)), None)


def hazards_on(walker: Walker, way: Way, armed: Callable[[Character], Fighter], house: HouseRules) -> list[Hazard]:
    """Return the steps of a way that cost the walker something, in order. Each foe strikes once in a round."""
    arcanist = walker.character.arcanist
    is_gathering = bool(arcanist and arcanist.concentration)
    have_struck = set(walker.field.board.have_struck)
    hazards = []
    for parting in walker.partings(way):
        weapon = None if parting.foe.key in have_struck else _weapon_of(armed(parting.foe), house)
        if weapon or is_gathering:
            hazards.append(Hazard(parting, weapon))
        have_struck.add(parting.foe.key)
        is_gathering = False
    return hazards
