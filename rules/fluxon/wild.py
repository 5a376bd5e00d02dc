"""Manifestations that nobody shaped."""

from rules.dice import Die, Throw, throw


def manifestation_roll(rating: int, die: Die) -> Throw:
    return throw(die, 3 + rating)


def spontaneous_target(rating: int, gifted_present: bool) -> int:
    return 3 + rating + (2 if gifted_present else 0)
