"""This module works out the chances of the rolls ahead, and what better chances would cost."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Literal, NamedTuple

from rules.attempts import odds
from rules.attempts.attempt import Member
from rules.attempts.matrix import RUNS_WILD, Hint
from rules.attempts.situation import Bounds, Situation
from rules.attempts.steps import Kind
from rules.dice import MAX_MODIFIER, Part, PartName, Reaction, total_of, word
from rules.flux.fluxon import Fluxon
from rules.flux.grip import CONTACT, Grip, find_parts, grip_parts
from rules.language import tr, tr_in


class Guess(NamedTuple):
    """A Guess is what a player would spend on one roll, and the modifier that they expect, if they have said."""

    points: int = 0
    modifier: int | None = None

    @property
    def part(self) -> Part:
        return word("guess"), self.modifier or 0


NO_GUESS = Guess()


@dataclass(frozen=True)
class Outlook:
    """An Outlook holds the chances and the prices of one roll, or of several rolls taken together."""

    title: str
    chances: list[tuple[str, Fraction]]
    """Each chance comes with its label. The one that matters comes first."""
    parts: tuple[Part, ...] = ()
    prices: list[tuple[str, odds.Price]] = field(default_factory=list)
    remark: str = ""
    roll: Literal["find", "grip", "contact", "reaction", "imprint", "manifestation"] = "find"
    chained: bool = False
    """This is True if it covers a find and a grip. Its prices are then for the best split between them."""
    worst: "Outlook | None" = None
    """If something is not known, this holds the worst case, and the outlook itself is the best case."""
    unsensed: tuple[Fraction, Fraction] | None = None
    """If the GM's modifier and the ward had to be taken as 0, this is the range of the chance with them."""

    @property
    def chance(self) -> Fraction:
        """Return the chance that matters, in the best case."""
        return self.chances[0][1]

    @property
    def least(self) -> Fraction:
        """Return the chance that matters, in the worst case."""
        return (self.worst or self).chance


def _grips(grips: odds.Grips) -> list[tuple[str, Fraction]]:
    names = {Grip.PRECARIOUS: tr("Precarious grip"), Grip.SOLID: tr("Solid grip"), Grip.SUPERB: tr("Superb grip")}
    kinds = [(names[kind], chance) for kind, chance in grips.kinds.items()]
    return [(tr("Any grip"), grips.any), *kinds, (tr("Failure Table"), grips.failure_table)]


def _chain_price(label: str, find: int, grip: int) -> list[tuple[str, odds.Price]]:
    def chance(points: int) -> Fraction:
        share = odds.best_split(find, grip, points)
        return odds.chain(find + share, grip + points - share, 0).any

    return [(label, odds.price(chance))]


def _check(title: str, label: str, parts: tuple[Part, ...], points: int) -> Outlook:
    """Return the outlook of one success roll, whose `parts` already count the `points`."""
    skill = total_of(parts)
    price = odds.price(lambda spent: odds.success(skill - points + spent))
    return Outlook(title, [(label, odds.success(skill))], parts, [(label, price)])


def of_find(fluxon: Fluxon, iq: int, rating: int, points: int, guess: Part, *under: Part) -> list[Outlook]:
    """Return the outlook of a find and, if the fluxon has Mastery, that of the find followed by a grip."""
    parts = find_parts(fluxon, iq, rating, points, *under, guess)
    outlooks = [_check(tr_in("roll", "Find"), tr("Finding"), parts, points)]
    if fluxon.mastery is not None:
        find, grip = total_of(parts), grip_parts(fluxon, 0, 0, *under)
        chances = _grips(odds.chain(find, total_of(grip), rating))
        prices = _chain_price(tr("Any grip"), find - points, total_of(grip))
        outlooks.append(Outlook(tr("Find, then grip"), chances, grip, prices, roll="grip", chained=True))
    return outlooks


def of_grip(fluxon: Fluxon, iq: int, rating: int, carry: int | None, points: int, guess: Part, *under: Part) -> Outlook:
    """Return the outlook of a grip. If `carry` is None there is nothing to grip yet, so a find is counted first."""
    parts = grip_parts(fluxon, carry or 0, points, *under, guess)
    skill = total_of(parts)
    if carry is not None:
        return replace(
            _check(tr_in("roll", "Grip"), tr("Any grip"), parts, points),
            chances=_grips(odds.grip(skill, rating)),
            roll="grip",
        )
    find = total_of(find_parts(fluxon, iq, rating, 0, *under))
    remark = tr("Nothing is found here yet, so the find counts too.")
    prices = _chain_price(tr("Any grip"), find, skill - points)
    return Outlook(
        tr("Find, then grip"), _grips(odds.chain(find, skill, rating)), parts, prices, remark, "grip", chained=True
    )


def _contact_skills(fluxon: Fluxon, iq: int, rating: int, restarts: int | None, *extra: Part) -> tuple[int, int]:
    find = find_parts(fluxon, iq, rating, 0, CONTACT, *extra, restarts=restarts)
    return total_of(find), total_of(grip_parts(fluxon, 0, 0, CONTACT, *extra, restarts=restarts))


def of_contact(fluxon: Fluxon, iq: int, rating: int, guess: Guess, *under: Part) -> Outlook:
    """Return the outlook of a lone fluxon's contact, with the points split at their best between find and grip."""
    find, grip = _contact_skills(fluxon, iq, rating, None, guess.part, *under)
    points = guess.points
    share = odds.best_split(find, grip, points)
    chain = odds.chain(find + share, grip + points - share, rating)
    chances = [
        (tr("Contact"), chain.any),
        (tr("Finding"), odds.success(find + share)),
        (tr("Failure Table"), chain.failure_table),
    ]
    remark = tr("Find at {find}, then grip at {grip} plus the carry.", find=find + share, grip=grip + points - share)
    if points:
        remark += tr(
            " The best split puts {share:,} on the find and {points:,} on the grip.", share=share, points=points - share
        )
    return Outlook(tr("Contact"), chances, (), _chain_price(tr("Contact"), find, grip), remark, "contact", chained=True)


class Runner(NamedTuple):
    """A Runner is one member in a group's run of contact. `under` is what gear and conditions add to their rolls."""

    member: Member
    fluxon: Fluxon
    iq: int
    under: tuple[Part, ...] = ()


def of_run(run: Sequence[Runner], rating: int, restarts: int, guess: Part) -> Outlook:
    """Return the outlook of a group's contact, which its members make in order."""
    chances = []
    for member, fluxon, iq, under in run:
        find, grip = _contact_skills(fluxon, iq, rating, restarts, guess, *under)
        on_find, on_grip = member.contact_points(fluxon)
        chances.append(odds.chain(find + on_find, grip + on_grip, 0).any)
    through = odds.in_order(chances)
    members = [(member.name, chance) for (member, *_), chance in zip(run, through, strict=True)]
    remark = tr("Each member's bar is the chance that they, and everyone before them, make contact.")
    return Outlook(tr("Contact, in order"), [(tr("Everyone"), through[-1]), *members], remark=remark, roll="contact")


def of_reaction(situation: Situation, points: int) -> Outlook:
    """Return the outlook of a reaction roll, or of a contest reaction."""
    parts, contest = situation.reaction_parts(points), situation.kind is Kind.CONTEST
    modifier, needed = total_of(parts), situation.needed
    label = tr("Takes control") if contest else tr("Accepted")
    chances = [(label, odds.reaching(needed, modifier))]
    if contest:
        totals = Reaction.GOOD, Reaction.VERY_GOOD, Reaction.EXCELLENT
        chances += [(tr("If the holder had {total}", total=total), odds.reaching(total, modifier)) for total in totals]
        chances.append((tr("Runs wild"), 1 - odds.reaching(RUNS_WILD + 1, modifier)))
    price = odds.price(lambda spent: odds.reaching(needed, modifier - points + spent))
    return Outlook(tr("Reaction"), chances, parts, [(label, price)], roll="reaction")


def of_imprint(situation: Situation, points: int) -> Outlook:
    """Return the outlook of the imprint, the ward roll or the control roll."""
    title = {Kind.WARD: tr("Ward roll"), Kind.RANDOM: tr("Control")}.get(situation.kind, tr_in("roll", "Imprint"))
    outlook = replace(_check(title, tr("Success"), situation.mastery_parts(points), points), roll="imprint")
    outlook.chances.append((tr("Critical failure"), odds.fumble(total_of(outlook.parts))))
    return outlook


def _between(best: Outlook, worst: Outlook) -> Outlook:
    """Return the best case, with the worst attached if it differs."""
    return best if best == worst else replace(best, worst=worst)


def imprint_ahead(situation: Situation, points: int) -> Outlook:
    """Return a GM's outlook of the imprint or the ward roll, while the reaction is still to come.

    A ward roll gets a bonus from that reaction, so its outlook is a range.
    """
    answers = Reaction.EXCELLENT, Reaction.NEUTRAL
    return _between(*(of_imprint(replace(situation, answer=answer), points) for answer in answers))


def together(situation: Situation) -> odds.Price:
    """Return the price of passing the reaction at one ask and then the roll after it.

    The points are split between the two rolls in the way that gives the best chance.
    """
    modifier, needed = total_of(situation.reaction_parts(0)), situation.needed
    # Fewer points than the first of these leave the reaction hopeless, and more than the last add nothing to it.
    first, last = max(0, needed - 18 - modifier), max(0, max(needed, Reaction.EXCELLENT) - 3 - modifier)
    skill_after = cache(lambda answer: total_of(replace(situation, answer=answer).mastery_parts(0)))
    skills = {share: Counter[int]() for share in range(first, last + 1)}
    for (share, ways_to), (dice, ways) in product(skills.items(), odds.WAYS.items()):
        total = dice + modifier + share
        if total >= needed:
            ways_to[skill_after(total)] += ways

    @cache
    def chance(points: int) -> Fraction:
        splits = (
            sum(ways * odds.success(skill + points - share) for skill, ways in ways_to.items())
            for share, ways_to in skills.items()
            if share <= points
        )
        return Fraction(max(splits, default=0), odds.THROWS)

    return odds.price(chance)


def _guessed(
    outlook: Callable[[Situation, Part], Outlook], known: Bounds, guess: Guess, sensed: tuple[int, int] | None
) -> Outlook:
    """Return a roll's outlook as a player can work it out, without knowing the GM's modifier.

    The player's own guess is used if there is one, or else the range that they sensed, or else 0.
    """

    def between(name: PartName, mildest: int, harshest: int) -> Outlook:
        return _between(outlook(known.best, (name, mildest)), outlook(known.worst, (name, harshest)))

    if guess.modifier is not None:
        return between(word("guess"), guess.modifier, guess.modifier)
    if sensed:
        return between(word("sensed"), *sensed)
    widest = between(word("gm"), MAX_MODIFIER, -MAX_MODIFIER)
    return replace(between(word("gm"), 0, 0), unsensed=(widest.least, widest.chance))


def guessed_reaction(known: Bounds, guess: Guess, hint: Hint | None = None) -> Outlook:
    """Return a player's outlook of the reaction, from what they know, guess or have sensed."""
    sensed = hint.bounds(hint.reaction) if hint else None
    outlook = _guessed(lambda one, part: of_reaction(replace(one, reaction=part), guess.points), known, guess, sensed)
    remark = tr("The total to beat is secret: 13 or more. Any contest that you did not see counts against you too.")
    return replace(outlook, remark=remark) if known.best.kind is Kind.CONTEST else outlook


def guessed_imprint(known: Bounds, guess: Guess, hint: Hint | None = None) -> Outlook:
    """Return a player's outlook of the roll after the reaction, from what they know, guess or have sensed."""
    sensed = hint.bounds(hint.imprint) if hint else None
    return _guessed(lambda one, part: of_imprint(replace(one, imprint=part), guess.points), known, guess, sensed)


def overall(stages: Sequence[Outlook]) -> list[Outlook]:
    """Return the stages, headed by an outlook of passing them all."""

    def whole(chances: Iterable[Fraction]) -> Outlook:
        return Outlook(
            tr("From start to finish"), [(tr("In one go"), prod(chances, start=Fraction(1)))], roll="manifestation"
        )

    outlook = _between(whole(one.chance for one in stages), whole(one.least for one in stages))
    if any(one.unsensed for one in stages):
        lows, highs = zip(*(one.unsensed or (one.least, one.chance) for one in stages), strict=True)
        outlook = replace(outlook, unsensed=(whole(lows).chance, whole(highs).chance))
    return [outlook, *stages]
