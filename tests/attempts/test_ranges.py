"""What is not known is shown as a range, and a price buys what it says."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest

from rules.attempts import odds, outlook
from rules.attempts.matrix import Circle, Mood, Sensing
from rules.attempts.situation import Situation
from rules.attempts.steps import Kind
from rules.dice import total_of
from rules.flux.fluxon import Fluxon
from tests.attempts.test_guide import guided
from tests.support.released import migrated, worded
from tests.support.table import text


async def test_an_ordinary_sense_gives_a_range_of_chances_and_of_prices(t, ada):
    await t.contact(t.ann)
    await t.rule("Set penalties", reaction=0, imprint=-20)
    assert "With them: 0% to 98.1%" in text(await t.ok(t.ann, "flux odds", roll="imprint"))
    t.dice.totals(10)
    await t.step(t.ann, t.card(), "Sense")
    card = text(await t.ok(t.ann, "flux odds", roll="imprint"))
    assert "Imprint at 5 to 14" in card and "4.6% to 90.7% Success" in card and "Imprint 4.6%" in text(t.dm())
    assert "90% takes 0 to 9 points" in card and "cannot better" not in card


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("at least 750", "Sensed -1,500 to -1,491"),
        ("exactly -1,495", "Sensed -1,495*"),
        ("at least 5", "no GM modifier"),
    ],
)
async def test_a_hint_that_was_stored_as_words_counts_while_it_is_true(t, ada, words, shown):
    await t.contact(t.ann)
    await t.rule("Set penalties", reaction=-1495, imprint=-1495)

    await migrated(t, worded(f"Against the reaction: {words}. Against the imprint: {words}."))
    assert shown in text(await t.ok(t.ann, "flux odds"))


async def test_no_price_is_sure_to_win_a_contest(t, sustained):
    await t.contact(t.ben, kind="contest")
    await t.rule("No penalties")
    card = text(await t.ok(t.ben, "flux odds", roll="reaction", modifier=0))
    assert "0% to 25.9% Takes control" in card and "100% takes 10 or more points" in card


def test_a_hint_spans_exactly_the_modifiers_that_feel_like_it():
    hints = {figure: Sensing(who="c1", penalties=(figure, 0), exact=False).hint for figure in range(-100, -4)}
    for hint in hints.values():
        alike = [figure for figure, other in hints.items() if other == hint]
        assert hint.bounds(hint.reaction) == (max(alike), min(alike))


async def test_the_guide_prices_both_rolls_together(t, ada):
    await t.contact(t.ann)
    card = text(await guided(t, t.dm(), scale="street", complexity="involved"))
    assert "%): 6 for 50%" in card and "Imprint (25.9%): 2 for 50%" in card and "Together: 12 for 50%" in card


@pytest.mark.parametrize("seed", range(6))
def test_together_is_the_fewest_points_however_they_are_split(seed):
    pick = random.Random(seed)
    circle = Circle([Fluxon(awareness=26, mastery=pick.randint(20, 24), affinity=pick.randint(0, 2))], [Mood()])
    kind = [Kind.CONTROLLED, Kind.WARD, Kind.CONTEST][seed % 3]
    situation = Situation(circle, 1, kind=kind, cost=6, to_beat=21).ruled(pick.randint(-12, 2), pick.randint(-25, -8))

    def chance(first, second):
        totals = {dice + total_of(situation.reaction_parts(first)): ways for dice, ways in odds.WAYS.items()}
        return sum(
            Fraction(ways, 216) * odds.success(total_of(replace(situation, answer=total).mastery_parts(second)))
            for total, ways in totals.items()
            if total >= situation.needed
        )

    def best(points):
        return max((chance(first, points - first) for first in range(points + 1)), default=0)

    price = outlook.together(situation)
    for points, goal in ((price.even, Fraction(1, 2)), (price.likely, Fraction(9, 10))):
        assert best(points - 1) < goal <= best(points)
