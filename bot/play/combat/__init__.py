"""Encounters, one to a channel, and all that is done in them."""

from bot.play.combat.by_hand import change_hp
from bot.play.combat.field import here, on_card
from bot.play.combat.muster import end, join, leave, start, take_out
from bot.play.combat.order import advance, begin_if_first

__all__ = [
    "advance",
    "begin_if_first",
    "change_hp",
    "end",
    "here",
    "join",
    "leave",
    "on_card",
    "start",
    "take_out",
]
