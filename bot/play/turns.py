"""Turns, which are taken in bot.play.combat."""

from bot.play.combat.turns import MAX_TURNS, begin, end, take

__all__ = ["MAX_TURNS", "begin", "end", "take"]
