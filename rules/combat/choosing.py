"""Which attack is made when none is named."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from rules import budget
from rules.characters.character import Character
from rules.characters.gear import Attack
from rules.combat.wounds import WOUNDING
from rules.dice import succeeds
from rules.notation.damage import parse_weapon
from rules.notation.parsing import Term, dice_in

_FACES = range(1, 7)
_FEW_DICE = 20
_WAYS = Counter(map(sum, product(_FACES, repeat=3)))


def _average(terms: tuple[Term, ...]) -> float:
    return sum(
        (term.flat + (abs(term.kept) or term.count) * (term.sides + 1) / 2 + _average(term.inner))
        * term.times
        / term.over
        for term in terms
    )


@lru_cache(maxsize=1024)
def expected_damage(level: int, written: str, thrust: str, swing: str) -> float:
    """The HP that one try takes from an unarmoured torso, on average. What is only shown takes none."""
    if (damage := parse_weapon(written, thrust, swing)) is None or damage.type == "fat":
        return 0
    chance = sum(ways for total, ways in _WAYS.items() if succeeds(level, total)) / _WAYS.total()

    def at(face: int) -> int:
        return damage.roll(lambda sides: round(1 + (sides - 1) * (face - 1) / 5)).total

    # The least that damage can be matters only for a few dice, and many would take long to roll.
    few = dice_in(damage.terms) <= _FEW_DICE
    average = sum(map(at, _FACES)) / len(_FACES) if few else max(0, _average(damage.terms))
    return chance * average * float(WOUNDING[damage.type])


def best_first(character: Character, attacks: Sequence[Attack]) -> list[Attack]:
    """Arcanotech attacks keep their places, since their chance depends on the target."""
    budget.spend(steps=len(attacks))
    ranked = iter(
        sorted(
            (one for one in attacks if one.level is not None),
            key=lambda one: -expected_damage(one.level or 0, one.damage, character.thrust, character.swing),
        )
    )
    return [one if one.level is None else next(ranked) for one in attacks]
