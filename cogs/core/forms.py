"""What buttons share: the boxes of their forms, and finding the character on a card."""

from bot.cards.core.card import Blank
from bot.cards.core.next_steps import SHOWN
from bot.chat.interactions.router import Pressed
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.dice import MAX_MODIFIER
from rules.flux.fluxon import MAX_POINTS

CONTACT_BLANKS = (
    Blank("find_points", "Flux Points on your find", placeholder="0"),
    Blank("grip_points", "Flux Points on your grip", placeholder="0"),
)


def points_blank(available: int) -> Blank:
    return Blank("points", f"Flux Points to spend (0 to {available:,})", placeholder="0")


def points(pressed: Pressed, blank: str = "points") -> int:
    return pressed.number(blank, 0, MAX_POINTS)


def contact_points(pressed: Pressed) -> tuple[int, int]:
    return points(pressed, "find_points"), points(pressed, "grip_points")


def modifier(pressed: Pressed, blank: str = "modifier") -> int:
    """The sign is required: a GM who types 11 may well mean -11."""
    return pressed.number(blank, -MAX_MODIFIER, MAX_MODIFIER, signed=True)


def on_card(scene: Scene, pressed: Pressed, current: bool = True) -> Character:
    """With `current`, only if the card is their latest."""
    key = pressed.key.removesuffix(SHOWN)
    return roster.from_button(scene, key, pressed.step if current else None, hidden=key == pressed.key)
