"""Reading the GURPS choices on a turn card's forms."""

import re
from typing import get_args

from bot.cards.combat.forms import TACTICS_MENUS
from bot.chat.interactions.router import Pressed
from cogs.core.options import modifier
from rules.base import Refusal
from rules.combat.tactics import MAX_DECEPTIVE, MAX_RANGE, MAX_SHOTS, HitLocation, Manoeuvre, Stance, Tactics
from rules.language import tr
from rules.text import fold, shortened

_BOUNDS = {"range": (0, MAX_RANGE), "shots": (1, MAX_SHOTS), "deceptive": (0, MAX_DECEPTIVE)}
_NUMBER = r"[0-9]+(?:,[0-9]{3}\b)*"
_YARDS = r"(?:yards?|yds?)\b"
_FIGURE = re.compile(
    rf"(?P<word>range|shots|deceptive)[ :=]*(?P<after>{_NUMBER})(?: ?{_YARDS})?"
    rf"|(?<![-+0-9.])(?P<before>{_NUMBER}) ?(?:(?P<shots>shots?\b)|{_YARDS})"
)


def _numbers(typed: str) -> tuple[int, dict[str, int]]:
    """The modifier, and the figures that are named, as in -2, range 20, 3 shots."""
    figures: dict[str, int] = {}
    for found in _FIGURE.finditer(typed):
        if (name := found["word"] or ("shots" if found["shots"] else "range")) in figures:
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
    """With the modifier."""
    picks, chosen = [one for menu in TACTICS_MENUS for one in pressed.picked(menu)], {}
    for name, kind in (("manoeuvre", Manoeuvre), ("location", HitLocation)):
        if len(some := [one for one in picks if one in get_args(kind)]) > 1:
            raise Refusal.worded(
                tr("An attack has one manoeuvre. Press Attack again, and choose only one.")
                if kind is Manoeuvre
                else tr("An attack has one location. Press Attack again, and choose only one.")
            )
        chosen[name] = next(iter(some), None)
    added, figures = _numbers(fold(pressed.text("modifier")))
    return added, Tactics.model_validate({**chosen, **figures})


def stance_in(pressed: Pressed) -> Stance:
    stances: tuple[Stance, ...] = get_args(Stance)
    if (stance := next((one for one in stances if one == pressed.text("name")), None)) is None:
        raise Refusal("No manoeuvre was chosen. Press Manoeuvre again, and choose one.")
    return stance
