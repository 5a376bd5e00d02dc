"""This module reads the GURPS choices on a turn card's forms."""

import re
from typing import get_args

from bot.cards.combat.forms import TACTICS_MENUS
from bot.chat.interactions.router import Pressed
from cogs.core.options import modifier
from rules.base import Refusal
from rules.combat.tactics import MAX_DECEPTIVE, MAX_RANGE, MAX_SHOTS, HitLocation, Manoeuvre, Stance, Tactics
from rules.text import fold, shortened

_BOUNDS = {"range": (0, MAX_RANGE), "shots": (1, MAX_SHOTS), "deceptive": (0, MAX_DECEPTIVE)}
_NUMBER = r"[0-9]+(?:,[0-9]{3}\b)*"
_YARDS = r"(?:yards?|yds?)\b"
_FIGURE = re.compile(
    rf"(?P<word>range|shots|deceptive)[ :=]*(?P<after>{_NUMBER})(?: ?{_YARDS})?"
    rf"|(?<![-+0-9.])(?P<before>{_NUMBER}) ?(?:(?P<shots>shots?\b)|{_YARDS})"
)


def _numbers(typed: str) -> tuple[int, dict[str, int]]:
    """Read the modifier and the named figures from text such as -2, range 20, 3 shots."""
    figures: dict[str, int] = {}
    for found in _FIGURE.finditer(typed):
        name = found["word"] or ("shots" if found["shots"] else "range")
        if name in figures:
            raise Refusal("That gives the {name} twice. Give it once.", name=name)
        figures[name] = Pressed(typed={name: found["after"] or found["before"]}).number(name, *_BOUNDS[name])
    rest = _FIGURE.sub("|", typed).strip(" ,;|")
    if not re.fullmatch(r"[-+−]?[0-9, ]*", rest):
        raise Refusal(
            "I cannot read {typed}. Give a modifier with its sign, and whole numbers by name: -2, "
            "range 20, shots 3, deceptive 1.",
            typed=shortened(typed, 40),
        )
    return modifier(Pressed(typed={"modifier": rest})), figures


def tactics_in(pressed: Pressed) -> tuple[int, Tactics]:
    """Return the modifier and the tactics that were given on an attack's form."""
    picks = [one for menu in TACTICS_MENUS for one in pressed.picked(menu)]
    manoeuvres = [one for one in picks if one in get_args(Manoeuvre)]
    locations = [one for one in picks if one in get_args(HitLocation)]
    if len(manoeuvres) > 1:
        raise Refusal("An attack has one manoeuvre. Press Attack again, and choose only one.")
    if len(locations) > 1:
        raise Refusal("An attack has one location. Press Attack again, and choose only one.")
    added, figures = _numbers(fold(pressed.text("modifier")))
    chosen = {"manoeuvre": next(iter(manoeuvres), None), "location": next(iter(locations), None)}
    return added, Tactics.model_validate({**chosen, **figures})


def stance_in(pressed: Pressed) -> Stance:
    """Return the stance that was chosen on a form."""
    stances: tuple[Stance, ...] = get_args(Stance)
    stance = next((one for one in stances if one == pressed.text("name")), None)
    if stance is None:
        raise Refusal("No manoeuvre was chosen. Press Manoeuvre again, and choose one.")
    return stance
