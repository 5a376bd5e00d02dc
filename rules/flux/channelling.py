"""This module covers channelling, which draws the Flux inward to copy psionics, and what that leaves behind."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.base import Refusal
from rules.clock import DAY, TURNS_A_MINUTE
from rules.dice import Check, Die, Part, Throw, check, named, open_check, throw, word
from rules.flux.fluxon import MAX_PATIENTS, Channelling, Fluxon, Risk
from rules.flux.grip import Grip
from rules.flux.points import recover
from rules.gm.house import HouseRules
from rules.text import fold, typed_words
from rules.wording import Named

SHAKEN_DAYS = 30
SHAKEN_PENALTY = -2
MAX_RENEWALS = 1000
"""One move of the clock rolls at most this many renewals.

Since 17 and 18 always fail, fair dice get this far once in 130 million.
"""


def looks_like_flux_psi(skill: str) -> bool:
    """Return whether a skill is named like "Flux-Shield". Flux Awareness and Flux Mastery do not count."""
    return bool(re.match(r"flux[- ](?!awareness\b|mastery\b)\w", fold(skill)))


def can_be_copied(skill: str) -> bool:
    """Return whether the Flux can copy a psionic skill, which it can unless the name holds Telepathy or ESP."""
    words = (typed_words("powers").get(one, one) for one in re.findall(r"\w+", fold(skill)))
    return {"telepathy", "esp"}.isdisjoint(words)


def require_copied(skill: str) -> None:
    """Refuse a skill that the Flux cannot copy."""
    if not can_be_copied(skill):
        raise Refusal("The Flux cannot copy Telepathy or ESP. Use another Flux-psi skill.")


def risk_of(extra: int, margin: int, rating: int) -> Risk:
    """Return the risk of channelling with that many extra dice, on a grip with that margin."""
    if extra > margin:
        return Risk.ALWAYS
    if extra == margin >= 1 and Grip.of(margin, rating) is not Grip.SUPERB:
        return Risk.EFFORT
    return Risk.NEVER


def channel(fluxon: Fluxon, site: int, rating: int, extra: int, die: Die) -> tuple[Channelling, Throw, Throw]:
    """Roll Power and duration for a fluxon who has a hold at the site, and return the channelling and both rolls."""
    if fluxon.channelling:
        raise Refusal("This character is already channelling.", "End that first with `/flux release`.")
    margin = fluxon.require_hold(site).margin
    if not 0 <= extra <= rating:
        raise Refusal("The Flux Rating here is {rating}, so choose 0 to {rating} extra dice.", rating=rating)
    power, duration = throw(die, 3 + extra), throw(die, 3 + extra)
    drawn = Channelling(
        power=power.total,
        duration=duration.total,
        left=duration.total,
        penalty=min(0, margin - extra),
        risk=risk_of(extra, margin, rating),
        rating=rating,
    )
    return drawn, power, duration


def power_parts(drawn: Channelling, skill: Part) -> tuple[Part, ...]:
    """Return the parts of a Flux-psi roll: the skill, and any penalty for extra dice beyond the grip's margin."""
    return skill, *named((word("over_grip"), drawn.penalty))


def lashes_back(drawn: Channelling, roll: Check, effort: bool = False) -> bool:
    """Return whether a Flux-psi roll goes to the Failure Table."""
    return roll.fumble and (drawn.risk is Risk.ALWAYS or (drawn.risk is Risk.EFFORT and effort))


def use(drawn: Channelling, skill: Part, effort: bool, modifier: int, die: Die, *under: Part) -> tuple[Check, bool]:
    """Roll a Flux-psi skill, and return the roll and whether it goes to the Failure Table."""
    roll = open_check(die, (*power_parts(drawn, skill), *under, *named((word("modifier"), modifier))))
    return roll, lashes_back(drawn, roll, effort)


def require_new_patients(drawn: Channelling, patients: Sequence[Named]) -> None:
    """Refuse to heal anyone twice in one channelling, or more patients than it can keep count of."""
    for patient in patients:
        if patient.key in drawn.healed:
            raise Refusal(
                "{again} has been healed once in this channelling, which is the most.",
                "Choose another patient, or `/flux release` and channel afresh.",
                again=patient.name,
            )
    if len(drawn.healed) + len(patients) > MAX_PATIENTS:
        raise Refusal(
            "One channelling heals at most {max_patients}.",
            "Use `/flux release`, and channel afresh.",
            max_patients=MAX_PATIENTS,
        )


def _renewal(fluxon: Fluxon, die: Die) -> Check:
    return check(die, ((word("mastery"), fluxon.mastery or 0), *named((word("debt"), fluxon.debt))))


def end_turn(fluxon: Fluxon, drawn: Channelling, die: Die) -> tuple[Channelling | None, Check | None]:
    """Return the channelling after one turn, or None if it ends, and the renewal roll if its duration ran out."""
    if drawn.left > 1:
        return drawn.but(left=drawn.left - 1), None
    roll = _renewal(fluxon, die)
    renewed = drawn.but(left=drawn.duration) if roll.success else None
    return renewed, roll


class Outlasted(NamedTuple):
    """An Outlasted says what became of a channelling over many turns."""

    left: Channelling | None
    """This is the channelling afterwards, or None if it ended."""
    minutes: int
    """This counts the whole minutes that it lasted."""
    renewal: Check | None
    """This is the last renewal that was rolled, if any was."""


def outlast(fluxon: Fluxon, drawn: Channelling, minutes: int, mending: HouseRules | None, die: Die) -> Outlasted:
    """Pass those minutes of a channelling at once, and roll each renewal that falls due.

    If `mending` is given, as it is when the clock moves, a negative balance recovers meanwhile by those house rules.
    """
    turns, due, roll = minutes * TURNS_A_MINUTE, max(1, drawn.left), None
    for _ in range(MAX_RENEWALS):
        if due > turns:
            break
        lasted = (due - 1) // TURNS_A_MINUTE
        roll = _renewal(recover(fluxon, lasted, mending) if mending and fluxon.debt else fluxon, die)
        if not roll.success:
            return Outlasted(None, lasted, roll)
        due += drawn.duration
    if due > turns:
        return Outlasted(drawn.but(left=due - turns), minutes, roll)
    return Outlasted(None, (due - 1) // TURNS_A_MINUTE, roll)


def quirks_left_by(will: Check) -> int:
    """Return how many quirks the Will roll at the end of a channelling leaves."""
    if will.success:
        return 0
    return 2 if will.critical else 1


def release(fluxon: Fluxon, drawn: Channelling, will: int, now: int, die: Die) -> tuple[Fluxon, Check]:
    """End a channelling, and return the fluxon and their Will roll.

    A failure puts a penalty on later such rolls, for `SHAKEN_DAYS`.
    """
    shaken = SHAKEN_PENALTY if fluxon.shaken_until is not None else 0
    roll = check(die, ((word("will"), will), *named((word("rating"), -drawn.rating), (word("marked"), shaken))))
    until = fluxon.shaken_until if roll.success else now + SHAKEN_DAYS * DAY
    return fluxon.but(channelling=None, shaken_until=until), roll
