"""Our odds against icepool, and against playing out every throw of the dice."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from icepool import d6

from rules.attempts import odds
from rules.dice import Check, Reaction, word
from rules.flux.fluxon import Fluxon
from rules.flux.grip import Grip, find, grip
from tests.support.table import faces

THREE = 3 @ d6


@pytest.mark.parametrize("skill", range(-2, 22))
def test_success_and_critical_failure(skill):
    assert odds.success(skill) == (THREE.probability("<=", min(16, max(4, skill))) if skill >= 3 else 0)
    lowest_fumble = min(17 if skill <= 15 else 18, skill + 10)
    assert odds.fumble(skill) == THREE.probability(">=", lowest_fumble)
    assert odds.reaching(13, skill - 10) == (THREE + (skill - 10)).probability(">=", 13)


@pytest.mark.parametrize(("awareness", "mastery", "rating"), [(13, 11, 3), (10, 3, 0), (26, 24, 20), (16, 8, 1)])
def test_the_whole_chain_by_brute_force(awareness, mastery, rating):
    seen = Counter()
    for first, second in product(range(3, 19), repeat=2):
        script = iter(faces(first) + faces(second))
        chance = THREE.probability(first) * THREE.probability(second)
        fluxon, _ = find(
            Fluxon(awareness=awareness, mastery=mastery), 10, 1, rating, 0, 0, 0, lambda _, s=script: next(s)
        )
        if fluxon.find:
            fluxon, roll = grip(fluxon, 1, rating, 0, 0, 0, lambda _, s=script: next(s))
            seen[Grip.of(fluxon.hold.margin, rating) if fluxon.hold else roll.fumble] += chance
    chain = odds.chain(awareness + rating, mastery, rating)
    assert chain.kinds == {kind: seen[kind] for kind in Grip} and chain.failure_table == seen[True]


@pytest.mark.parametrize(("find_skill", "grip_skill"), list(product((-4, 3, 9, 14, 20), (-6, 5, 12))))
def test_the_best_split_and_the_fewest_points(find_skill, grip_skill):
    def best(points):
        return max(odds.chain(find_skill + share, grip_skill + points - share, 0).any for share in range(points + 1))

    def ours(points):
        share = odds.best_split(find_skill, grip_skill, points)
        return odds.chain(find_skill + share, grip_skill + points - share, 0).any

    chances = [best(points) for points in range(60)]
    assert [ours(points) for points in range(60)] == chances
    fewest = [next(n for n, chance in enumerate(chances) if chance >= goal) for goal in (0.5, 0.9, max(chances))]
    assert odds.price(ours) == odds.Price(*fewest, max(chances), ours)


def test_a_group_in_order():
    assert odds.in_order([Fraction(1, 2), Fraction(1, 3), 1]) == [Fraction(1, 2), Fraction(1, 6), Fraction(1, 6)]


@pytest.mark.parametrize(
    ("skill", "total", "verdict", "margin"),
    [
        (3, 4, "critical_success", 0),
        (14, 5, "success", 9),
        (15, 5, "critical_success", 10),
        (15, 6, "success", 9),
        (16, 6, "critical_success", 10),
        (15, 17, "critical_failure", -2),
        (30, 17, "failure", -1),
        (30, 18, "critical_failure", -1),
        (5, 14, "failure", -9),
        (5, 15, "critical_failure", -10),
        (2, 3, "failure", -1),
    ],
)
def test_the_edges_of_a_success_roll(skill, total, verdict, margin):
    roll = Check(dice=faces(total), parts=((word("skill"), skill),))
    assert (roll.verdict, roll.margin) == (verdict, margin)


def test_reaction_bands():
    bands = Counter(Reaction.of(total).title for total in range(-1, 21))
    assert list(bands.items()) == [
        ("Disastrous", 2),
        *((name, 3) for name in ("Very Bad", "Bad", "Poor", "Neutral", "Good", "Very Good")),
        ("Excellent", 2),
    ]
