"""Each odds card's whole outlook, from skills worked out by hand. test_odds checks the chances behind them."""

from fractions import Fraction

import pytest

from rules.attempts import odds, outlook, penalty_guide
from rules.attempts.attempt import Member
from rules.attempts.matrix import Circle, Hint, Mood
from rules.attempts.outlook import Guess, Outlook
from rules.attempts.penalty_guide import Factors, Ruling
from rules.attempts.situation import Situation
from rules.attempts.steps import Kind
from rules.dice import word
from rules.flux.fluxon import Fluxon
from rules.flux.grip import Grip

ADEPT, NOVICE = Fluxon(awareness=12, mastery=9, points=9), Fluxon(affinity=1)
GUESS, FOOTING = (word("guess"), -1), Situation(Circle([ADEPT], [Mood()]), 2)


def grips(chances):
    kinds = zip(("Precarious grip", "Solid grip", "Superb grip"), map(chances.kinds.get, Grip), strict=True)
    return [("Any grip", chances.any), *kinds, ("Failure Table", chances.failure_table)]


def best_price(find, grip):
    def chance(points):
        return max(odds.chain(find + share, grip + points - share, 0).any for share in range(points + 1))

    return odds.price(chance)


def price_of(skill):
    return odds.price(lambda points: odds.success(skill + points))


def test_a_find_and_the_grip_after_it():
    parts = ((word("awareness"), 12), (word("rating"), 2), GUESS, (word("points"), 1))
    assert outlook.of_find(ADEPT, 10, 2, 1, GUESS) == [
        Outlook("Find", [("Finding", odds.success(14))], parts, [("Finding", price_of(13))]),
        Outlook(
            "Find, then grip",
            grips(odds.chain(14, 9, 2)),
            ((word("mastery"), 9),),
            [("Any grip", best_price(13, 9))],
            "",
            "grip",
            chained=True,
        ),
    ]
    assert [one.chance for one in outlook.of_find(NOVICE, 16, 2, 0, GUESS)] == [odds.success(8)]


def test_a_grip_with_a_find_and_without():
    parts = ((word("mastery"), 9), (word("carry"), 3), GUESS, (word("points"), 2))
    held = Outlook("Grip", grips(odds.grip(13, 2)), parts, [("Any grip", price_of(11))], roll="grip")
    assert outlook.of_grip(ADEPT, 10, 2, 3, 2, GUESS) == held
    assert outlook.of_grip(ADEPT, 10, 2, None, 2, GUESS) == Outlook(
        "Find, then grip",
        grips(odds.chain(14, 10, 2)),
        (parts[0], *parts[2:]),
        [("Any grip", best_price(14, 8))],
        "Nothing is found here yet, so the find counts too.",
        "grip",
        chained=True,
    )


def test_contact_alone_and_in_order():
    chain = odds.chain(10, 9, 2)
    assert outlook.of_contact(ADEPT, 10, 2, Guess(8, -1)) == Outlook(
        "Contact",
        [("Contact", chain.any), ("Finding", odds.success(10)), ("Failure Table", chain.failure_table)],
        (),
        [("Contact", best_price(8, 3))],
        "Find at 10, then grip at 9 plus the carry. The best split puts 2 on the find and 6 on the grip.",
        "contact",
        chained=True,
    )
    run = [(Member(key=name, name=name, owner=1, find_points=2, grip_points=6), ADEPT, 10, ()) for name in "ab"]
    each = odds.chain(9, 8, 0).any
    assert outlook.of_run(run, 2, 1, GUESS) == Outlook(
        "Contact, in order",
        [("Everyone", each**2), ("a", each), ("b", each**2)],
        remark="Each member's bar is the chance that they, and everyone before them, make contact.",
        roll="contact",
    )


def test_a_sense_hint_gives_the_mildest_and_the_worst_case():
    hint = Hint(reaction=0, imprint=-5, exact=False)
    imprint = outlook.guessed_imprint(FOOTING.bounds(0), Guess(9), hint)
    assert imprint.chances == [("Success", odds.success(15)), ("Critical failure", odds.fumble(15))]
    assert (imprint.roll, imprint.parts[-1], imprint.least) == ("imprint", (word("sensed"), -5), odds.success(10))
    reaction = outlook.guessed_reaction(FOOTING.bounds(0), Guess(), hint.but(reaction=-5, exact=True))
    assert (reaction.title, reaction.chances) == ("Reaction", [("Accepted", Fraction(1, 216))])
    assert outlook.guessed_imprint(FOOTING.bounds(0), Guess()).chance == odds.success(11)
    assert hint.note(warding=False).values.keys() == {"reaction", "imprint"}
    assert all(f"exactly {n}" in Hint(reaction=-1, imprint=-2, exact=True).note(warding=True).gist for n in (-1, -2))


def test_a_players_odds_of_a_contest_a_ward_and_the_whole():
    contest = outlook.of_reaction(Situation(FOOTING.circle, 2, kind=Kind.CONTEST, to_beat=13), 0)
    assert [label for label, _ in contest.chances] == [
        "Takes control",
        *(f"If the holder had {total}" for total in (13, 16, 19)),
        "Runs wild",
    ]
    ward = outlook.of_imprint(Situation(FOOTING.circle, 2, kind=Kind.WARD, cost=3), 1)
    assert ward.chance == odds.success(9)
    whole, *stages = outlook.overall([contest, ward])
    assert whole == Outlook("From start to finish", [("In one go", contest.chance * ward.chance)], roll="manifestation")
    assert stages == [contest, ward]


def test_the_guide_shows_each_line_of_its_sum():
    factors = Factors(complexity="complicated", scale="house", nature="contrary", distance="far", knowledge="roughly")
    lines = ("complexity", -4, -5), ("scale", -1, -5), ("nature", 0, -20), ("distance", 0, -20), ("knowledge", 0, -5)
    assert penalty_guide.advise(factors, -2) == penalty_guide.Advice(factors, (*lines, ("recency", -2, 0)))
    absurd = Factors(nature="ridiculous")
    assert penalty_guide.advise(absurd, -2) == penalty_guide.Advice(absurd, (("nature", -10_000, -10_000),))


@pytest.mark.parametrize(
    ("nearer", "further"),
    [
        (Ruling("raise a storm", (-99, -999)), Ruling("mend", (-2, -5), Factors())),
        (Ruling("mend", (-2, -5)), Ruling("mend", (-99, -999), Factors())),
        (Ruling("mend", (-2, -5)), Ruling("rust", (-3, -9))),
        (Ruling("mend", (-3, -9), Factors()), Ruling("mend", (-2, -5))._replace(penalties=(-2, -6))),
    ],
)
def test_which_earlier_ruling_is_closer(nearer, further):
    assert penalty_guide.closest(Ruling("Raise a storm", (-2, -5), Factors()), [further, nearer], 1) == [nearer]
