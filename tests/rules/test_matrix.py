"""Reactions, imprints, groups, contests and wards."""

import pytest
from pydantic import ValidationError

from rules.attempts import matrix, wards
from rules.attempts.attempt import Attempt, Manifestation, Member, Request, Secrets, require_skill
from rules.attempts.matrix import Circle, LastAttempt, Mood
from rules.attempts.situation import Situation
from rules.attempts.steps import Kind, Step
from rules.attempts.wards import Ward, WardPlan
from rules.clock import DAY, Streak
from rules.dice import check, word
from rules.flux.fluxon import Fluxon
from rules.gm.house import HouseRules
from rules.notes import say
from tests.rules.helpers import refused, sensed, totalling

NOW, HOUSE = 100, HouseRules()
MASTER = Fluxon(awareness=26, mastery=24, points=30)


def alone(mood=None, **figures):
    return Circle([MASTER.but(**figures)], [mood or Mood()])


def attempt(members=1, **more):
    listed = [Member(key=f"c{number}", name=f"M{number}", owner=number + 1, pledge=20) for number in range(members)]
    fields = {"kind": Kind.CONTROLLED, "step": Step.LISTENING, "request": Request(), "group": members > 1, **more}
    return Attempt(**{"key": "a1", "site": 1, "rating": 4, "members": listed, **fields})


@pytest.mark.parametrize(
    ("kind", "group", "awareness", "mastery", "needs"),
    [
        (Kind.CONTROLLED, False, 22, 20, None),
        (
            Kind.CONTROLLED,
            False,
            22,
            19,
            "A controlled manifestation needs Awareness 22 and Mastery 20; Ada has 22 and 19",
        ),
        (Kind.CONTEST, False, 21, 19, "Awareness 22 and Mastery 20"),
        (Kind.CONTROLLED, True, 24, 22, None),
        (Kind.CONTROLLED, True, 24, 21, "A group manifestation needs Awareness 22 and Mastery 22"),
        (Kind.WARD, False, 22, 20, None),
        (Kind.WARD, False, 22, 19, "A ward needs Awareness 20 and Mastery 20"),
        (Kind.WARD, False, None, None, "has none and none"),
    ],
)
def test_the_skill_that_each_attempt_needs(kind, group, awareness, mastery, needs):
    fluxon = Fluxon(awareness=awareness, mastery=mastery)
    if needs:
        with refused(needs):
            require_skill("Ada", fluxon, kind, group)
    else:
        assert require_skill("Ada", fluxon, kind, group) is None


def test_a_reactions_modifiers():
    mood = Mood(
        refusals=Streak(count=3), seen=Streak(count=3), biased_until=999, last=LastAttempt(at=0, serial=1, failed=True)
    )
    situation = Situation(alone(mood, affinity=2, points=-5), 4, ward=6, contests=9).ruled(-11, -15)
    assert (situation.reaction_parts(10)) == (
        *((word("affinity"), 2), (word("points"), 10), (word("gm"), -11)),
        *((word("bias"), -2), (word("refusals"), -3), (word("ward"), -6)),
    )
    assert (word("bias"), -5) in (Situation(alone(mood), 4, HouseRules(bias_penalty=5)).reaction_parts(0))


@pytest.mark.parametrize(
    ("kind", "total", "modifier", "ward", "accepted", "refusals", "biased"),
    [
        (Kind.CONTROLLED, 14, 0, 0, True, 0, False),
        (Kind.CONTROLLED, 13, 0, 0, False, 2, False),
        (Kind.CONTROLLED, 8, 0, 0, False, 2, False),
        (Kind.CONTROLLED, 7, 0, 0, False, 2, True),
        (Kind.CONTROLLED, 18, -11, 0, False, 2, True),
        (Kind.CONTROLLED, 14, 0, 25, False, 1, False),
        (Kind.CONTROLLED, 13, 0, 25, False, 2, False),
        (Kind.WARD, 11, 0, 0, True, 0, False),
        (Kind.WARD, 10, 0, 0, False, 2, False),
    ],
)
def test_the_matrixs_answer_after_one_refusal(kind, total, modifier, ward, accepted, refusals, biased):
    situation = Situation(alone(Mood(refusals=Streak(count=1), seen=Streak(count=1))), 1, kind=kind, ward=ward).ruled(
        modifier, 0
    )
    reply = situation.ask(0, NOW, totalling(total))
    (mood,) = reply.moods
    assert (reply.roll.total, reply.unwarded) == (total - 1 + modifier - ward, total - 1 + modifier)
    assert (reply.accepted, reply.soured, mood.refusals.count) == (accepted, biased, refusals)
    assert mood.biased_until == (NOW + 7 * DAY if biased else None)
    assert mood.seen == (Streak() if accepted else Streak(count=2, at=NOW))


def test_bias_is_renewed_and_lasts_its_days():
    biased = Mood(biased_until=5).soured(6, NOW, HouseRules(bias_days=2))
    assert [biased.by(NOW + 2 * DAY + late).biased_until for late in (-1, 0)] == [NOW + 2 * DAY, None]
    assert Mood().soured(0, NOW, HouseRules(bias_days=0)) == Mood()


@pytest.mark.parametrize(
    ("since", "modifier"), [(0, -2), (7 * DAY - 1, -2), (7 * DAY, 0), (30 * DAY - 1, 0), (30 * DAY, 1)]
)
def test_the_suggestion_from_the_time_since_the_last_attempt(since, modifier):
    assert matrix.suggested_modifier(since) == modifier


@pytest.mark.parametrize(
    ("kind", "parts"),
    [
        (Kind.CONTROLLED, {word("rating"): 4, word("points"): 5, word("gm"): -15, word("ward"): -6}),
        (Kind.CONTEST, {word("rating"): 4, word("points"): 5, word("gm"): -15, word("ward"): -6}),
        (Kind.RANDOM, {word("rating"): -4, word("affinity"): 2, word("points"): 5, word("gm"): -15, word("ward"): -6}),
        (
            Kind.WARD,
            {
                word("reaction"): 2,
                word("rating"): 4,
                word("affinity"): 2,
                word("points"): 5,
                word("gm"): -15,
                word("cost"): -10,
            },
        ),
    ],
)
def test_the_mastery_roll_of_each_kind(kind, parts):
    plan = WardPlan(rating=2, subjects=("Duke",)) if kind is Kind.WARD else None
    secrets = Secrets(reaction=-11, imprint=-15, total=16)
    made = attempt(kind=kind, request=Request(ward=plan)).mastery_parts(alone(affinity=2, points=-1), 5, secrets, 6)
    assert made == ((word("mastery"), 24), *parts.items(), (word("debt"), -1))


@pytest.mark.parametrize(
    ("total", "imprint", "control"),
    [
        (3, "as asked", "generous"),
        (10, "as asked", "obeys reasonable"),
        (11, "subtly flawed", "the GM runs it"),
        (12, "subtly flawed", "the GM runs it"),
        (13, "Something else", "the GM runs it"),
        (17, "disaster", "turns on the fluxon"),
    ],
)
def test_what_comes_of_an_imprint_and_of_a_control_roll(total, imprint, control):
    roll = check(totalling(total), ((word("mastery"), 10),))
    assert imprint in matrix.Outcome.of(roll).text and control in say("attempts.control", verdict=roll.verdict).text


@pytest.mark.parametrize(
    ("modifier", "blurred", "exact"),
    [
        (3, "a few at most", "exactly +3"),
        (0, "a few at most", "exactly 0"),
        (-4, "a few at most", "exactly -4"),
        (-5, "at least 5", "exactly -5"),
        (-10, "at least 5", "exactly -10"),
        (-11, "at least 10", "exactly -11"),
        (-10_000, "at least 5,000", "exactly -10,000"),
    ],
)
def test_what_sense_tells(modifier, blurred, exact):
    assert (sensed(modifier, exact=False), sensed(modifier, exact=True)) == (blurred, exact)


def test_sense_is_awareness_with_the_rating():
    parts = matrix.sense_parts(Fluxon(affinity=1), 14, 3, 2)
    assert parts == ((word("default"), 4), (word("rating"), 3), (word("affinity"), 1), (word("points"), 2))


@pytest.mark.parametrize(("failed", "penalty"), [((True, False), ()), ((False, True), ((word("last_failed"), -3),))])
def test_a_groups_averages_round_down_and_its_latest_attempt_counts(failed, penalty):
    fluxons = [MASTER.but(affinity=3, mastery=23), MASTER.but(affinity=1, points=-1), MASTER.but(affinity=1)]
    earlier, later = (LastAttempt(at=10 * serial, serial=serial, failed=failed[serial - 1]) for serial in (1, 2))
    circle = Circle(fluxons, [Mood(last=later, biased_until=9), Mood(last=earlier, refusals=Streak(count=1)), Mood()])
    parts = circle.reaction_parts(0, -4, None, HOUSE, word("gm"))
    assert parts == ((word("affinity"), 1), (word("gm"), -4), (word("bias"), -1), *penalty, (word("refusals"), -1))
    assert (circle.mastery_parts()) == ((word("average_mastery"), 23), (word("debt"), -1))
    assert (circle.since(NOW), alone().since(NOW)) == (80, None)


def test_two_are_a_group():
    circle = Circle([MASTER] * 2, [Mood(last=LastAttempt(at=0, serial=1, failed=True)), Mood()])
    assert (circle.reaction_parts(0, 0, None, HOUSE, word("gm"))) == ((word("last_failed"), -2),)
    assert [attempt(members).hours for members in (1, 2, 5)] == [0, 2, 5]


def test_a_pledge_never_counts_for_more_than_the_balance():
    fluxons = [MASTER, MASTER.but(points=4), MASTER.but(points=-3)]
    assert attempt(3).pool(fluxons) == [20, 4, 0] and attempt().pool([MASTER]) == [30]
    after, shares = attempt(3).paying(11, fluxons)
    assert shares == [7, 4, 0] and [(one.pledge, one.given) for one in after.members] == [(13, 7), (0, 4), (0, 0)]


@pytest.mark.parametrize(
    ("total", "holder", "to_beat", "wild"),
    [(3, "a2", 14, True), (4, "a1", 14, False), (13, "a1", 14, False), (14, "a2", 14, False), (16, "a2", 16, False)],
)
def test_a_contest(total, holder, to_beat, wild):
    held = Manifestation(key="a1", holder="a1", to_beat=14, contests=1)
    assert held.contested("a2", total) == held.but(holder=holder, to_beat=to_beat, wild=wild, contests=2)


def test_a_contest_total_leaves_out_wards_and_refusals():
    mood, prize = (
        Mood(refusals=Streak(count=2), seen=Streak(count=2)),
        Manifestation(key="a1", holder="a1", to_beat=9, contests=2),
    )
    situation = attempt(kind=Kind.CONTEST).situation(alone(mood), HouseRules(contest_penalty=-3), 25, prize)
    reply = situation.ask(1, NOW, totalling(14))
    assert (reply.roll.parts) == ((word("points"), 1), (word("contests"), -6))
    assert (reply.roll.total, reply.unwarded, reply.accepted, reply.moods) == (
        9,
        9,
        True,
        [mood.but(doubted_until=7 * DAY)],
    )
    assert Situation(alone(), 1, kind=Kind.CONTEST, to_beat=-5).needed == 4 and HOUSE.contest_penalty == -2


@pytest.mark.parametrize(
    ("subjects", "maker", "hexes", "cost", "text"),
    [
        ("A", True, None, 12, "Ward 4 on A"),
        ("ABC", True, None, 72, "Ward 4 on A, B, C"),
        ("A", False, None, 20, "Ward 4 on A"),
        ("AB", False, None, 80, "Ward 4 on A, B"),
        ("A", False, 3, 60, "3 hexes"),
        ("A", False, 1, 20, "1 hex"),
    ],
)
def test_the_cost_of_a_ward(subjects, maker, hexes, cost, text):
    plan = WardPlan(rating=4, subjects=tuple(subjects), includes_maker=maker, hexes=hexes)
    assert plan.cost == cost and text in plan.text


@pytest.mark.parametrize(("total", "bonus"), [(10, 0), (12, 0), (13, 1), (15, 1), (16, 2), (18, 2), (19, 3), (40, 3)])
def test_a_wards_reaction_bonus(total, bonus):
    assert wards.reaction_bonus(total) == bonus


def test_the_strongest_ward_that_applies_counts():
    plans = [WardPlan(rating=rating, subjects=wards.names_in("Duke,Zoë,,duke")) for rating in (2, 9, 4)]
    assert wards.strongest(Ward(key="w1", plan=plan) for plan in plans) == 9 and wards.strongest([]) == 0
    assert plans[0].subjects == ("Duke", "Zoë")
    assert [plans[0].covers_any(wards.meant_by(target, {})) for target in ("DUKE", "inn, zoe", "Dukedom", "")] == [
        True,
        True,
        False,
        False,
    ]
    with pytest.raises(ValidationError, match="one object"):
        plans[0].but(hexes=1)


def test_an_attempts_members_and_steps():
    pair = attempt(2, kind=Kind.CONTEST)
    joined = pair.with_member(pair.member("c1").but(in_contact=True))
    assert joined.members[0] == pair.leader and joined.in_contact == (joined.members[1],) and pair.member("c9") is None
    waiting = [step for step in Step if joined.at(step).challenging]
    assert waiting == [Step.FALTERED, Step.RULING, Step.LISTENING]
    assert not pair.challenging and not joined.but(kind=Kind.CONTROLLED).challenging
    assert [step for step in Step if pair.at(step).finished] == [Step.SUSTAINED, Step.OVER]
    assert pair.at(Step.OVER).number == 1
