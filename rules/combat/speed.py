"""This module says how many metres a character can walk in a turn."""

from rules.combat.sums import Fighter


def speed_of(fighter: Fighter) -> int:
    """Return the metres that a fighter can walk in a turn."""
    return 0 if fighter.character.fighting.rooted else 5
