"""This module says how many metres a character can walk in a turn."""

from rules.characters.character import Character
from rules.combat import sums
from rules.combat.sums import Fighter
from rules.dice import total_of
from rules.effects.amounts import SPEED
from rules.effects.clauses import Pace
from rules.figures.attributes import BASIC_MOVE

ARCANIST_SPEED = 3
"""This is the speed of an arcanist who has been given neither a speed nor a Basic Move."""
DEFAULT_SPEED = 5
"""This is the speed of anyone else who has no Basic Move."""
MAX_SPEED = 100_000
"""Percentages multiply each other, so without a limit a few conditions could give a number of any length."""


def _own_speed(character: Character) -> int:
    """Return a character's speed before gear, feats and conditions change it."""
    arcanist = character.arcanist
    if arcanist and arcanist.speed is not None:
        return arcanist.speed
    if (basic_move := character.attributes.get(BASIC_MOVE)) is not None:
        return basic_move + total_of(sums.halvings(character, basic_move))
    return ARCANIST_SPEED if arcanist else DEFAULT_SPEED


def speed_of(fighter: Fighter) -> int:
    """Return the metres that a fighter can walk in a turn.

    Modifiers are added first, and percentages then multiply the sum. The result is rounded up once, as a halved Basic
    Move is, so that no percentage leaves anyone unable to move.
    """
    if fighter.character.fighting.rooted:
        return 0
    speed = max(0, _own_speed(fighter.character) + total_of(sums.modifiers(fighter, SPEED)))
    divisor = 1
    for _, effect, _ in sums.in_force(fighter):
        if isinstance(effect, Pace):
            speed *= effect.percent
            divisor *= 100
    return min(MAX_SPEED, -(-speed // divisor))
