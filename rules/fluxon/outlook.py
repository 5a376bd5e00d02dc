"""The chances of the rolls ahead, and what better ones would cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import prod
from typing import Literal, NamedTuple

from rules.dice import Part, Reaction, total_of
from rules.fluxon import odds
from rules.fluxon.attempt import Member
from rules.fluxon.fluxon import Fluxon
from rules.fluxon.footing import Footing
from rules.fluxon.grip import CONTACT, find_parts, grip_parts
from rules.fluxon.matrix import RUNS_WILD, Hint, latest
from rules.fluxon.moves import Kind


class Guess(NamedTuple):
    """What a player would spend on one roll, and the modifier that they expect, if they have said."""

    points: int = 0
    modifier: int | None = None

    @property
    def part(self) -> Part:
        return "Guess", self.modifier or 0


NO_GUESS = Guess()


@dataclass(frozen=True)
class Outlook:
    title: str
    chances: list[tuple[str, Fraction]]
    """The one that matters comes first."""
    parts: tuple[Part, ...] = ()
    prices: list[tuple[str, odds.Price]] = field(default_factory=list)
    remark: str = ""
    roll: Literal["find", "grip", "contact", "reaction", "imprint", "manifestation"] = "find"
    chained: bool = False
    """It covers a find and a grip, and its prices are for the best split between them."""

    @property
    def chance(self) -> Fraction:
        return self.chances[0][1]


def _grips(grips: odds.Grips) -> list[tuple[str, Fraction]]:
    kinds = [(f"{kind.capitalize()} grip", chance) for kind, chance in grips.kinds.items()]
    return [("Any grip", grips.any), *kinds, ("Failure Table", grips.failure_table)]


def _chain_price(label: str, find: int, grip: int) -> list[tuple[str, odds.Price]]:
    def chance(points: int) -> Fraction:
        share = odds.best_split(find, grip, points)
        return odds.chain(find + share, grip + points - share, 0).any

    return [(label, odds.price(chance))]


def _check(title: str, label: str, parts: tuple[Part, ...], points: int) -> Outlook:
    skill = total_of(parts)
    price = odds.price(lambda spent: odds.success(skill - points + spent))
    return Outlook(title, [(label, odds.success(skill))], parts, [(label, price)])


def of_find(fluxon: Fluxon, iq: int, rating: int, points: int, guess: Part) -> list[Outlook]:
    parts = find_parts(fluxon, iq, rating, points, guess)
    outlooks = [_check("Find", "Finding", parts, points)]
    if fluxon.mastery is not None:
        find, grip = total_of(parts), grip_parts(fluxon, 0, 0)
        chances = _grips(odds.chain(find, total_of(grip), rating))
        prices = _chain_price("Any grip", find - points, total_of(grip))
        outlooks.append(Outlook("Find, then grip", chances, grip, prices, roll="grip", chained=True))
    return outlooks


def of_grip(fluxon: Fluxon, iq: int, rating: int, carry: int | None, points: int, guess: Part) -> Outlook:
    parts = grip_parts(fluxon, carry or 0, points, guess)
    skill = total_of(parts)
    if carry is not None:
        return replace(_check("Grip", "Any grip", parts, points), chances=_grips(odds.grip(skill, rating)), roll="grip")
    find, remark = total_of(find_parts(fluxon, iq, rating, 0)), "Nothing is found here yet, so the find counts too."
    prices = _chain_price("Any grip", find, skill - points)
    return Outlook(
        "Find, then grip", _grips(odds.chain(find, skill, rating)), parts, prices, remark, "grip", chained=True
    )


def _contact_skills(fluxon: Fluxon, iq: int, rating: int, guess: Part, restarts: int | None) -> tuple[int, int]:
    find = find_parts(fluxon, iq, rating, 0, CONTACT, guess, restarts=restarts)
    return total_of(find), total_of(grip_parts(fluxon, 0, 0, CONTACT, guess, restarts=restarts))


def of_contact(fluxon: Fluxon, iq: int, rating: int, guess: Guess) -> Outlook:
    (find, grip), points = _contact_skills(fluxon, iq, rating, guess.part, None), guess.points
    share = odds.best_split(find, grip, points)
    chain = odds.chain(find + share, grip + points - share, rating)
    chances = [("Contact", chain.any), ("Finding", odds.success(find + share)), ("Failure Table", chain.failure_table)]
    remark = f"Find at {find + share}, then grip at {grip + points - share} plus the carry."
    remark += f" The best split puts {share:,} on the find and {points - share:,} on the grip." if points else ""
    return Outlook("Contact", chances, (), _chain_price("Contact", find, grip), remark, "contact", chained=True)


def of_run(run: Sequence[tuple[Member, Fluxon, int]], rating: int, restarts: int, guess: Part) -> Outlook:
    """A group's contact. Each member comes with their IQ."""
    chances = []
    for member, fluxon, iq in run:
        find, grip = _contact_skills(fluxon, iq, rating, guess, restarts)
        on_find, on_grip = member.contact_points(fluxon)
        chances.append(odds.chain(find + on_find, grip + on_grip, 0).any)
    through = odds.in_order(chances)
    members = [(member.name, chance) for (member, _, _), chance in zip(run, through, strict=True)]
    remark = "Each member's bar is the chance that they, and everyone before them, make contact."
    return Outlook("Contact, in order", [("Everyone", through[-1]), *members], remark=remark, roll="contact")


def of_reaction(footing: Footing, points: int, for_gm: bool = False) -> Outlook:
    """A player is given a line for each way that a secret might lie."""
    parts, contest = footing.reaction_parts(points), footing.kind is Kind.CONTEST
    modifier, needed = total_of(parts), footing.needed
    label = "Accepted" if not contest else "Takes control" if for_gm else f"Beats {needed}"
    chances = [(label, odds.reaching(needed, modifier))]
    if contest:
        higher = () if for_gm else (Reaction.VERY_GOOD, Reaction.EXCELLENT)
        chances += [(f"Beats {total}", odds.reaching(total, modifier)) for total in higher]
        chances.append(("Runs wild", 1 - odds.reaching(RUNS_WILD + 1, modifier)))
    last, size = latest(footing.circle.moods), len(footing.circle.moods)
    if not for_gm and size > 1 and last and last.secret:
        chances.append(("If the last imprint failed", odds.reaching(needed, modifier - size)))
    price = odds.price(lambda spent: odds.reaching(needed, modifier - points + spent))
    return Outlook("Reaction", chances, parts, [(label, price)], roll="reaction")


def of_imprint(footing: Footing, points: int, for_gm: bool = False) -> Outlook:
    title = {Kind.WARD: "Ward roll", Kind.RANDOM: "Control"}.get(footing.kind, "Imprint")
    outlook = replace(_check(title, "Success", footing.mastery_parts(points), points), roll="imprint")
    if footing.kind is Kind.WARD and not for_gm:
        for answer in (Reaction.GOOD, Reaction.VERY_GOOD, Reaction.EXCELLENT):
            skill = total_of(replace(footing, answer=answer).mastery_parts(points))
            outlook.chances.append((f"If the reaction is {answer.title}", odds.success(skill)))
    outlook.chances.append(("Critical failure", odds.fumble(total_of(outlook.parts))))
    return outlook


def _guessed(outlook: Callable[[Part], Outlook], guess: Guess, hint: Hint | None, felt: int) -> Outlook:
    """A player's own guess comes before what they sensed."""
    if hint is None or guess.modifier is not None:
        return outlook(guess.part)
    mildest = outlook(("Sensed", felt))
    if hint.exact:
        return mildest
    worst = hint.worst(felt)
    chances = [mildest.chances[0], (f"At worst, {worst:,}", outlook(("Sensed", worst)).chance), *mildest.chances[1:]]
    return replace(mildest, chances=chances, remark="This takes the mildest penalty that fits your Sense.")


def guessed_reaction(known: Footing, guess: Guess, hint: Hint | None = None) -> Outlook:
    felt = hint.reaction if hint else 0
    return _guessed(lambda part: of_reaction(replace(known, reaction=part), guess.points), guess, hint, felt)


def guessed_imprint(known: Footing, guess: Guess, hint: Hint | None = None) -> Outlook:
    felt = hint.imprint if hint else 0
    return _guessed(lambda part: of_imprint(replace(known, imprint=part), guess.points), guess, hint, felt)


def overall(stages: Sequence[Outlook]) -> list[Outlook]:
    """The stages, headed by the chance of passing them all."""
    chance = prod((stage.chance for stage in stages), start=Fraction(1))
    return [Outlook("From start to finish", [("In one go", chance)], roll="manifestation"), *stages]
