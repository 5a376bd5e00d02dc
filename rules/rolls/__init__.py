"""What people type into /roll: dice, a target number, or anything on a sheet."""

from rules.rolls.reading import Unclear, Unknown, check_saved, read
from rules.rolls.request import MAX_TIMES, Dice, Outcome, Request, Skill, Stat
from rules.rolls.sheet import Sheet

__all__ = [
    "MAX_TIMES",
    "Dice",
    "Outcome",
    "Request",
    "Sheet",
    "Skill",
    "Stat",
    "Unclear",
    "Unknown",
    "check_saved",
    "read",
]
