"""This module ranks a character's attacks, to choose the one that is made when none is named."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from rules import budget
from rules.characters.character import Character
from rules.combat.wounds import WOUNDING
from rules.dice import succeeds
from rules.effects.gear import Attack
from rules.notation.damage import parse_weapon
from rules.notation.parsing import Term, dice_in

_FACES = range(1, 7)
_FEW_DICE = 20
_WAYS = Counter(map(sum, product(_FACES, repeat=3)))
"""This counts the ways in which 3d can come to each total."""


def _average(terms: tuple[Term, ...]) -> float:
    """Estimate the average of some dice without rolling them. Dice that would be dropped are left out."""
    averages = []
    for term in terms:
        dice = abs(term.kept) or term.count
        unscaled = term.flat + dice * (term.sides + 1) / 2 + _average(term.inner)
        averages.append(unscaled * term.times / term.over)
    return sum(averages)


@lru_cache(maxsize=1024)
def expected_damage(level: int, written: str, thrust: str, swing: str) -> float:
    """Return the HP that one try at an attack takes from an unarmoured torso, on average.

    Fatigue damage, and damage that is only shown for the GM to apply, take none.
    """
    damage = parse_weapon(written, thrust, swing)
    if damage is None or damage.type == "fat":
        return 0
    chance = sum(ways for total, ways in _WAYS.items() if succeeds(level, total)) / _WAYS.total()

    def total_at(face: int) -> int:
        """Return the damage if every die shows that face of a d6, scaled to the die's own sides."""
        return damage.roll(lambda sides: round(1 + (sides - 1) * (face - 1) / 5)).total

    # The least that damage can be matters only for a few dice, and many would take long to roll.
    if dice_in(damage.terms) <= _FEW_DICE:
        average = sum(map(total_at, _FACES)) / len(_FACES)
    else:
        average = max(0, _average(damage.terms))
    return chance * average * float(WOUNDING[damage.type])


def best_first(character: Character, attacks: Sequence[Attack]) -> list[Attack]:
    """Return the attacks with the GURPS ones sorted by their expected damage, the highest first.

    Arcanotech attacks keep their places, since their chance depends on the target.
    """
    budget.spend(steps=len(attacks))

    def worth(attack: Attack) -> float:
        return expected_damage(attack.level or 0, attack.damage, character.thrust, character.swing)

    places = [place for place, attack in enumerate(attacks) if attack.level is not None]
    ranked = sorted((attacks[place] for place in places), key=worth, reverse=True)
    ordered = list(attacks)
    for place, attack in zip(places, ranked, strict=True):
        ordered[place] = attack
    return ordered
