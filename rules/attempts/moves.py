"""This module says who may do what at which step of an attempt.

The buttons, the checks and the choice of who is awaited all read its table, `MOVES`.
"""

from collections.abc import Callable, Set
from dataclasses import dataclass
from enum import StrEnum

from rules.attempts.attempt import Attempt
from rules.attempts.steps import BEFORE_ANSWER, BEFORE_IMPRINT, FINISHED, OPEN, Kind, Step

_RULABLE = BEFORE_IMPRINT | {Step.IMPRINTING}


class Role(StrEnum):
    """A Role says who may make a move. A GM may also make any move in a player's place."""

    ANYONE = "anyone"
    MEMBER = "member"
    LEADER = "leader"
    GM = "gm"


@dataclass(frozen=True)
class Move:
    """A Move says who may press one of an attempt's buttons, and when."""

    role: Role
    steps: Set[Step]
    when: Callable[[Attempt], object] = lambda _: True
    """The move is open only if this returns a true value. Unless the move is a GM's, it reads nothing secret."""
    awaited_at: Set[Step] = frozenset()
    """At these steps the attempt goes no further until this move, or another like it, is made."""
    exact: bool = False
    """If this is True, only a card of the present step will do, so a second press never rolls or spends again."""
    yields: bool = False
    """If this is True, a manifestation's holder cannot make the move while a challenger is in contact."""

    def open_in(self, attempt: Attempt) -> bool:
        """Return whether the move can be made in the attempt as it stands, whoever makes it."""
        return attempt.step in self.steps and bool(self.when(attempt))


def _turn(role: Role, step: Step, when: Callable[[Attempt], object] = lambda _: True, yields: bool = False) -> Move:
    """Return a move that is open at one step alone, and that the attempt waits for there."""
    return Move(role, {step}, when, awaited_at={step}, exact=True, yields=yields)


def _several(attempt: Attempt) -> bool:
    return len(attempt.members) > 1


# Keyed by the verb in a button's id, in the order that the buttons are shown.
MOVES = {
    "join": Move(Role.ANYONE, BEFORE_IMPRINT, lambda one: one.group),
    "leave": Move(Role.MEMBER, BEFORE_IMPRINT, lambda one: one.group),
    "begin": _turn(Role.LEADER, Step.GATHERING),
    "goon": _turn(Role.LEADER, Step.FALTERED, lambda one: one.group and one.in_contact),
    "restart": _turn(Role.LEADER, Step.FALTERED, lambda one: one.group),
    "retry": _turn(Role.LEADER, Step.FALTERED, lambda one: not one.group),
    "retry$": _turn(Role.LEADER, Step.FALTERED, lambda one: not one.group),
    "ask": _turn(Role.LEADER, Step.LISTENING),
    "imprint": _turn(Role.LEADER, Step.ACCEPTED, yields=True),
    "unmake": _turn(Role.LEADER, Step.ACCEPTED, lambda one: one.kind is Kind.CONTEST, yields=True),
    "control": _turn(Role.LEADER, Step.DESCRIBED),
    "run": _turn(Role.LEADER, Step.DESCRIBED),
    "sense": Move(Role.MEMBER, {Step.LISTENING, Step.ACCEPTED}, exact=True),
    "intent": Move(Role.LEADER, BEFORE_ANSWER, lambda one: one.kind is not Kind.WARD and not one.request.intent),
    "reorder": Move(Role.LEADER, {Step.GATHERING}, lambda one: len(one.members) > 2),
    "drop": Move(Role.LEADER, BEFORE_IMPRINT, _several),
    "withdraw": Move(Role.LEADER, BEFORE_IMPRINT, yields=True),
    "end": Move(Role.LEADER, {Step.SUSTAINED}, exact=True),
    "contest": Move(Role.ANYONE, {Step.SUSTAINED}, lambda one: one.manifestation),
    "finish": _turn(Role.GM, Step.IMPRINTING, yields=True),
    "narrate": _turn(Role.GM, Step.ROLLED, yields=True),
    "sustain": _turn(Role.GM, Step.ROLLED, yields=True),
    "describe": _turn(Role.GM, Step.UNLEASHED),
    "befall": Move(
        Role.GM,
        FINISHED | {Step.DESCRIBED},
        lambda one: one.kind is Kind.RANDOM and one.narration and one.secrets.effects,
    ),
    "interrupt": Move(Role.GM, {Step.IMPRINTING, Step.ROLLED}, lambda one: one.interruptible, exact=True),
    "disaster": Move(Role.GM, {Step.ROLLED}, lambda one: one.secrets.disaster),
    "penalties": Move(Role.GM, _RULABLE, awaited_at={Step.RULING}),
    "guide": Move(Role.GM, _RULABLE),
    "lenient": Move(Role.GM, BEFORE_IMPRINT, lambda one: not one.secrets.ruled, exact=True),
    "impossible": Move(Role.GM, BEFORE_ANSWER, exact=True),
    "wards": Move(Role.GM, OPEN, lambda one: one.kind is not Kind.WARD),
    "npcs": Move(Role.GM, {Step.GATHERING}),
    "lead": Move(Role.GM, BEFORE_IMPRINT, _several),
    "known": Move(Role.GM, set(Step), lambda one: one.can_be_made_known),
    "publish": Move(
        Role.GM, FINISHED | {Step.DESCRIBED}, lambda one: one.hidden and one.narration and not one.told_words
    ),
    "reveal": Move(Role.GM, FINISHED, lambda one: one.secrets.rolls and not one.secrets.revealed),
    "cancel": Move(Role.GM, OPEN | {Step.ROLLED}),
}

AWAITED = {step: move.role for move in MOVES.values() for step in move.awaited_at}
AWAITS_LEADER = frozenset(step for step, role in AWAITED.items() if role is Role.LEADER)
AWAITS_GM = frozenset(step for step, role in AWAITED.items() if role is Role.GM)


def open_moves(attempt: Attempt, for_gm: bool) -> tuple[str, ...]:
    """Return the verbs of the moves that are open in the attempt.

    A GM's moves depend on secrets, so they are included only with `for_gm`.
    """
    return tuple(verb for verb, move in MOVES.items() if (for_gm or move.role is not Role.GM) and move.open_in(attempt))


def is_kept_waiting(holder: Attempt, challenger: Attempt) -> bool:
    """Return whether the challenger holds up the holder's next move. A hidden challenger holds up only a GM."""
    return not challenger.hidden or holder.step in AWAITS_GM or not holder.leader.owner
