"""Success rolls, reactions, checks on 1d20, sites and the clock."""

import pytest

from rules import clock
from rules.clock import DAY, HOUR, Lapse, Streak
from rules.dice import (
    Reaction,
    StatCheck,
    beats,
    check,
    defence_check,
    open_check,
    quick_contest,
    stat_check,
    throw,
    word,
)
from rules.flux import sites
from tests.rules.helpers import refused, showing, totalling

# For each skill, the totals from 3 to 18: Critical success, success, failure, and X for a critical failure.
VERDICTS = {
    -7: "XXXXXXXXXXXXXXXX",
    -6: "fXXXXXXXXXXXXXXX",
    2: "fffffffffXXXXXXX",
    3: "CCffffffffXXXXXX",
    4: "CCfffffffffXXXXX",
    5: "CCsfffffffffXXXX",
    6: "CCssfffffffffXXX",
    7: "CCsssfffffffffXX",
    10: "CCssssssffffffXX",
    14: "CCssssssssssffXX",
    15: "CCCssssssssssfXX",
    16: "CCCCssssssssssfX",
    30: "CCCCssssssssssfX",
}
LETTERS = {"critical_success": "C", "success": "s", "failure": "f", "critical_failure": "X"}


def at(skill, total, roll=check):
    return roll(totalling(total), ((word("skill"), skill + 1), ("Dark", -1)))


@pytest.mark.parametrize("skill", VERDICTS)
def test_a_success_roll(skill):
    rolls = [at(skill, total) for total in range(3, 19)]
    assert "".join(LETTERS[roll.verdict] for roll in rolls) == VERDICTS[skill]
    assert [roll.fumble for roll in rolls] == [letter == "X" for letter in VERDICTS[skill]]


@pytest.mark.parametrize(
    ("skill", "total", "margin"),
    [(12, 8, 4), (12, 12, 0), (12, 15, -3), (3, 4, 0), (30, 17, -1), (17, 17, -1), (2, 3, -1)],
)
def test_margins(skill, total, margin):
    assert at(skill, total).margin == margin


def test_an_open_roll_below_3_is_refused():
    assert at(3, 3, open_check).success
    with refused("would be 2 (Skill 3, Dark -1)", "below 3"):
        at(2, 3, open_check)


@pytest.mark.parametrize(
    ("skill", "total", "verdict", "margin"),
    [(2, 4, "critical_success", 0), (-9, 3, "critical_success", 0), (2, 5, "failure", -3), (9, 5, "success", 4)],
)
def test_a_defence_can_always_be_tried(skill, total, verdict, margin):
    roll = at(skill, total, defence_check)
    assert (roll.verdict, roll.margin) == (verdict, margin)


@pytest.mark.parametrize(
    ("totals", "title"),
    [
        ((-50, 0), "Disastrous"),
        ((1, 3), "Very Bad"),
        ((4, 6), "Bad"),
        ((7, 9), "Poor"),
        ((10, 12), "Neutral"),
        ((13, 15), "Good"),
        ((16, 18), "Very Good"),
        ((19, 99), "Excellent"),
    ],
)
def test_reactions(totals, title):
    assert {Reaction.of(total).title for total in totals} == {title}


def test_a_throw_adds_its_modifiers_and_shows_only_those_that_count():
    thrown = throw(showing(17, 2, sides=(20, 20)), 2, ("Up", 5), (word("level"), 0), ("Down", -1), sides=20)
    assert (thrown.total, (thrown.parts)) == (23, (("Up", 5), ("Down", -1)))


@pytest.mark.parametrize(
    ("faces", "difficulty", "edge", "total", "success", "verdict"),
    [
        ((9,), 15, 0, 15, True, "success"),
        ((8,), 15, 0, 14, False, "failure"),
        ((20,), 99, 0, 26, True, "natural_20"),
        ((1,), 2, 0, 7, False, "natural_1"),
        ((19,), None, 0, 25, None, ""),
        ((2,), None, 0, 8, None, ""),
        ((1, 9), 15, 1, 15, True, "success"),
        ((20, 8), 15, -1, 14, False, "failure"),
    ],
)
def test_a_check_on_1d20(faces, difficulty, edge, total, success, verdict):
    die = showing(*faces, sides=[20] * len(faces))
    roll = (
        stat_check(die, ((word("force"), 6),), difficulty, edge)
        if edge
        else stat_check(die, ((word("force"), 6),), difficulty)
    )
    assert (roll.total, roll.success, roll.verdict) == (total, success, verdict)


@pytest.mark.parametrize(
    ("attacker", "defender", "wins"),
    [
        ((11, 5), (10, 5), True),
        ((10, 5), (9, 6), False),
        ((20, 0), (19, 50), True),
        ((1, 50), (2, 0), False),
        ((20, 1), (20, 0), True),
        ((19, 50), (20, 0), False),
        ((2, 0), (1, 50), True),
    ],
)
def test_an_opposed_check(attacker, defender, wins):
    assert beats(*(StatCheck(dice=(face,), parts=(("Stat", stat),)) for face, stat in (attacker, defender))) == wins


@pytest.mark.parametrize(("own", "other", "by"), [(9, 9, 2), (12, 9, -1), (11, 9, 0), (14, 15, 3), (13, 9, -2)])
def test_a_quick_contest(own, other, by):
    assert quick_contest(at(12, own), at(10, other)) == by


@pytest.mark.parametrize(
    ("faces", "rating"), [((1,), 2), ((3,), 2), ((4,), 3), ((5,), 3), ((6, 1), 4), ((6, 5), 4), ((6, 6), 5)]
)
def test_a_random_site(faces, rating):
    assert sites.random_rating(showing(*faces)) == rating


def test_which_ratings_need_a_reason():
    assert [rating for rating in range(7) if sites.needs_a_reason(rating)] == [0, 4, 5, 6]
    assert sites.DEFAULT_RATING == 1


def test_failures_in_a_row_count_until_an_hour_after_the_last():
    streak = Streak().longer(10).longer(40)
    assert [streak.by(now).count for now in (40, 99, 100)] == [2, 2, 0]


@pytest.mark.parametrize(
    ("minutes", "span", "moment"),
    [
        (0, "no time", "Day 1, 00:00"),
        (61, "1 hour 1 minute", "Day 1, 01:01"),
        (2 * DAY + 5, "2 days 5 minutes", "Day 3, 00:05"),
        (1000 * DAY + 23 * HOUR, "1,000 days 23 hours", "Day 1,001, 23:00"),
    ],
)
def test_game_time_in_words(minutes, span, moment):
    assert (clock.span(minutes), clock.moment(minutes)) == (span, moment)


def test_a_figure_set_for_a_time_gives_way_to_the_earlier_one():
    lapses = clock.lasting(3, clock.lasting(None, (), 100), 50)
    assert [clock.lapsed(5, lapses, now)[0] for now in (49, 50, 99, 100)] == [5, 3, 3, None]
    assert clock.lapsed(5, lapses, 50)[1] == (Lapse(at=100, back_to=None),)
    assert clock.lasting(5, lapses, 70) == (Lapse(at=100, back_to=None), Lapse(at=70, back_to=3))
    assert clock.lasting(5, lapses, 100) == (Lapse(at=100, back_to=None),)
    assert clock.lasting(5, lapses, None) == ()
    for until in range(49, 31, -1):
        lapses = clock.lasting(1, lapses, until)
    with refused("20 timed changes"):
        clock.lasting(1, lapses, 5)
