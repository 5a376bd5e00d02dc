"""This module is the penalty guide, which suggests the GM's two modifiers from five choices."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import asinh
from typing import Literal, NamedTuple

from rapidfuzz import fuzz

from rules.base import Frozen
from rules.text import fold

COMPLEXITY = {"simple": (0, 0), "involved": (-2, -2), "complicated": (-4, -5), "intricate": (-9, -10)}
SCALE = {
    "room": (0, 0),
    "house": (-1, -5),
    "street": (-2, -15),
    "village": (-5, -50),
    "city": (-10, -100),
    "region": (-30, -300),
}
NATURE = {"likely": Fraction(1, 2), "possible": Fraction(1), "unnatural": Fraction(3, 2), "contrary": Fraction(3)}
RIDICULOUS = -10_000
DISTANCE = {"sight": 0, "unseen": -5, "far": -20}
KNOWLEDGE = {"well": 0, "roughly": -5, "barely": -15}


class Factors(Frozen):
    """Factors are the five choices by which a GM describes a request to the guide."""

    complexity: Literal["simple", "involved", "complicated", "intricate"] = "simple"
    scale: Literal["room", "house", "street", "village", "city", "region"] = "room"
    nature: Literal["likely", "possible", "unnatural", "contrary", "ridiculous"] = "possible"
    distance: Literal["sight", "unseen", "far"] = "sight"
    knowledge: Literal["well", "roughly", "barely"] = "well"


class Term(NamedTuple):
    """A Term is one line of the guide's sum, which says what a factor adds to each modifier."""

    factor: str
    reaction: int
    imprint: int


@dataclass(frozen=True)
class Advice:
    """Advice is the guide's answer, with the choices that it was given and the terms of its sum."""

    factors: Factors
    terms: tuple[Term, ...]

    @property
    def penalties(self) -> tuple[int, int]:
        """Return the suggested reaction modifier and imprint modifier."""
        return sum(term.reaction for term in self.terms), sum(term.imprint for term in self.terms)


def advise(factors: Factors, recency: int = 0) -> Advice:
    """Return the guide's advice for those choices.

    `recency` is the reaction modifier that the time since the last attempt suggests.
    """
    if factors.nature == "ridiculous":
        return Advice(factors, (Term("nature", RIDICULOUS, RIDICULOUS),))
    complexity, scale = Term("complexity", *COMPLEXITY[factors.complexity]), Term("scale", *SCALE[factors.scale])
    plain = complexity.imprint + scale.imprint
    terms = (
        complexity,
        scale,
        Term("nature", 0, int(plain * NATURE[factors.nature]) - plain),
        Term("distance", 0, DISTANCE[factors.distance]),
        Term("knowledge", 0, KNOWLEDGE[factors.knowledge]),
    )
    return Advice(factors, (*terms, Term("recency", recency, 0)) if recency else terms)


class Ruling(NamedTuple):
    """A Ruling is an intent with the penalties that it was given, and the guide's choices if the guide was used."""

    intent: str
    penalties: tuple[int, int]
    factors: Factors | None = None


def closest(wanted: Ruling, earlier: Iterable[Ruling], most: int) -> list[Ruling]:
    """Return up to `most` of the earlier rulings, with the one most like `wanted` first.

    Similar words count most, since they show up a ruling that is out of line. Similar choices and similar figures count
    for less.
    """

    def likeness(one: Ruling) -> float:
        words = fuzz.token_set_ratio(wanted.intent, one.intent, processor=fold, score_cutoff=50) / 100
        choices = len(set(wanted.factors) & set(one.factors)) / 5 if wanted.factors and one.factors else 0
        # Penalties run over four orders of magnitude, so they are compared by ratio.
        apart = sum(abs(asinh(a) - asinh(b)) for a, b in zip(wanted.penalties, one.penalties, strict=True))
        return 3 * words + choices / 2 + 1 / (1 + apart)

    return sorted(earlier, key=likeness, reverse=True)[:most]
