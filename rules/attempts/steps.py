"""This module lists the kinds of attempt, and the steps that an attempt goes through."""

from enum import StrEnum


class Kind(StrEnum):
    CONTROLLED = "controlled"
    WARD = "ward"
    CONTEST = "contest"
    RANDOM = "random"


class Step(StrEnum):
    """A Step is how far an attempt has got. docs/manifestations.md says who is awaited at each."""

    GATHERING = "gathering"
    FALTERED = "faltered"
    RULING = "ruling"
    LISTENING = "listening"
    ACCEPTED = "accepted"
    IMPRINTING = "imprinting"
    ROLLED = "rolled"
    UNLEASHED = "unleashed"
    DESCRIBED = "described"
    SUSTAINED = "sustained"
    OVER = "over"


BEFORE_CONTACT = frozenset({Step.GATHERING, Step.FALTERED})
BEFORE_ANSWER = BEFORE_CONTACT | {Step.RULING, Step.LISTENING}
BEFORE_IMPRINT = BEFORE_ANSWER | {Step.ACCEPTED}
OPEN = BEFORE_IMPRINT | {Step.IMPRINTING, Step.UNLEASHED, Step.DESCRIBED}
"""While an attempt is open, its members can be in no other."""
FINISHED = frozenset({Step.SUSTAINED, Step.OVER})
