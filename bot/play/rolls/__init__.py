"""/roll: dice, a target number or anything on a sheet, alone or against an opponent."""

from bot.play.rolls.making import MAX_WAITING, Made, Order, make, roll
from bot.play.rolls.sheets import rollable

__all__ = ["MAX_WAITING", "Made", "Order", "make", "roll", "rollable"]
