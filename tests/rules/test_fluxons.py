"""Flux Points, finding, gripping, contact and channelling."""

import pytest
from pydantic import ValidationError

from rules.attempts.matrix import Mood
from rules.characters.character import Character
from rules.clock import DAY, HOUR, Streak
from rules.dice import word
from rules.flux import channelling, grip, points
from rules.flux.fluxon import Channelling, Find, Fluxon, Hold, Risk, Traits
from rules.flux.grip import Grip
from rules.gm.house import HouseRules
from tests.rules.helpers import refused, showing, totalling

HERE, THERE, NOW, HOUSE = 7, 8, 500, HouseRules()
ADEPT = Fluxon(awareness=14, mastery=12, points=10, basic_points=10)
FOUND = ADEPT.but(find=Find(site=HERE, carry=0))
DRAWN = Channelling(power=9, duration=15, left=15, penalty=-1, risk=Risk.EFFORT, rating=3)


@pytest.mark.parametrize(
    ("awareness", "mastery", "fault"),
    [(10, 8, None), (9, None, None), (9, 7, "Awareness 10"), (None, 0, "Awareness 10"), (14, 13, "which is 12")],
)
def test_mastery_follows_awareness(awareness, mastery, fault):
    if fault:
        with pytest.raises(ValidationError, match=fault):
            Fluxon(awareness=awareness, mastery=mastery)
    else:
        assert Fluxon(awareness=awareness, mastery=mastery).mastery == mastery


def test_only_affinity_gives_a_default_and_mastery_has_none():
    assert Fluxon(affinity=1).awareness_part(13) == (word("default"), 3)
    with refused("no Affinity"):
        Fluxon().awareness_part(13)
    with refused("no default"):
        grip.grip(Fluxon(awareness=14), HERE, 1, 0, 0, NOW, showing())


@pytest.mark.parametrize(
    ("total", "traits", "affinity", "boost", "steps"),
    [
        (12, {}, 0, False, {}),
        (12, {"luck": 1}, 2, False, {"Luck +2": 11, "Affinity ×4": 44}),
        (12, {"luck": 1}, 2, True, {"Luck +2": 11, "Affinity ×4": 44, "Boost ×1.5 for 5 character points": 66}),
        (
            8,
            {"resistance": True, "charisma": 2, "luck": 1},
            0,
            True,
            {"Flux Resistance ×-1": -5, "Luck +2": -3, "Charisma +2": -1},
        ),
        (
            6,
            {"resistance": True, "charisma": 1, "luck": 1},
            0,
            True,
            {"Flux Resistance ×-1": -3, "Luck +2": -1, "Charisma +1": 0},
        ),
        (4, {"luck": 3, "unlucky": True}, 1, False, {"Luck +6": 7, "Unluckiness -2": 5, "Affinity ×2": 10}),
        (4, {}, 0, True, {"Boost ×1.5 for 5 character points": 1}),
    ],
)
def test_basic_points(total, traits, affinity, boost, steps):
    made = points.starting_points(Traits(**traits), affinity, boost, totalling(total))
    assert [*map(str, made.steps)] == [f"{name} → {points}" for name, points in steps.items()]
    assert made.points == [total - 3, *steps.values()][-1]
    assert (made.roll.parts) == ((word("base"), -3),) and not made.weirdness_magnet


@pytest.mark.parametrize(("face", "magnet"), [(1, True), (4, True), (5, False)])
def test_affinity_three_rolls_for_weirdness_after_the_points(face, magnet):
    made = points.starting_points(Traits(), 3, boost=False, die=showing(2, 2, 2, face))
    assert (*map(str, made.steps), made.weirdness_magnet) == ("Affinity ×8 → 24", magnet)


@pytest.mark.parametrize(("luck", "affinity", "after"), [(0, 2, 0), (0, 3, 1), (2, 3, 2)])
def test_free_luck(luck, affinity, after):
    assert points.with_free_luck(Traits(luck=luck), affinity).luck == after


def test_traits_by_name():
    traits = Traits(luck=2, charisma=1, resistance=True, unlucky=True, weirdness_magnet=True)
    assert traits.names == ["Luck 2", "Charisma 1", "Flux Resistance", "Unluckiness", "Weirdness Magnet"]
    assert Traits().names == []


@pytest.mark.parametrize(
    ("balance", "basic", "affinity", "hours", "minutes", "after", "carried"),
    [
        (0, 10, 0, 24, DAY - 1, 0, DAY - 1),
        (0, 10, 0, 24, 2 * DAY + 5, 2, 5),
        (0, 10, 1, 24, DAY, 2, 0),
        (0, 10, 3, 24, 4 * HOUR, 1, 8 * HOUR),
        (0, 10, 0, 6, DAY, 4, 0),
        (9, 10, 0, 24, DAY + 5, 10, 0),
        (15, 10, 0, 24, DAY, 15, 0),
        (-9, -3, 0, 24, 99 * DAY, -3, 0),
    ],
)
def test_recovery(balance, basic, affinity, hours, minutes, after, carried):
    fluxon = Fluxon(points=balance, basic_points=basic, affinity=affinity)
    rested = points.recover(fluxon, minutes, HouseRules(recovery_hours=hours))
    assert (rested.points, rested.recovering) == (after, carried)


def test_points_can_be_spent_only_from_a_balance():
    assert [ADEPT.spending(spent).points for spent in (0, 10)] == [10, 0] and ADEPT.but(points=-3).spending(0)
    for fluxon, spent, words in (
        (ADEPT, 11, "0 to 10"),
        (ADEPT, -1, "10 Flux Points"),
        (Fluxon(points=-3), 1, ". Roll without"),
    ):
        with refused(words):
            fluxon.spending(spent)
    for spend in (-1, 4):
        with pytest.raises(ValueError, match="pledges"):
            points.split(spend, [1, 2])


@pytest.mark.parametrize(("total", "carry"), [(3, 5), (14, 1), (15, 1), (16, 0), (17, None)])
def test_a_find(total, carry):
    before = ADEPT.but(
        affinity=1, failed_finds=Streak(count=2), failed_grips=Streak(count=1), find=Find(site=THERE, carry=9)
    )
    after, roll = grip.find(before, 10, HERE, 3, 4, -2, NOW, totalling(total))
    assert (roll.parts) == (
        *((word("awareness"), 14), (word("rating"), 3), (word("modifier"), -2), (word("repeat"), -2)),
        *((word("affinity"), 1), (word("points"), 4)),
    )
    assert after.find == (None if carry is None else Find(site=HERE, carry=carry))
    assert after.failed_finds == (Streak(count=3, at=NOW) if carry is None else Streak())
    assert (after.points, after.failed_grips.count) == (6, 1)


def test_a_negative_balance_is_a_penalty_that_is_not_used_up():
    after, roll = grip.find(Fluxon(affinity=1, points=-2), 15, HERE, 1, 0, 0, NOW, totalling(10))
    assert (roll.skill, roll.parts[-1], after.points) == (5, (word("debt"), -2), -2)


@pytest.mark.parametrize(
    ("rating", "total", "margin", "kind"),
    [
        (3, 12, 0, Grip.PRECARIOUS),
        (3, 10, 2, Grip.PRECARIOUS),
        (3, 9, 3, Grip.SOLID),
        (3, 8, 4, Grip.SUPERB),
        (0, 12, 0, Grip.SOLID),
        (3, 4, 8, Grip.SUPERB),
        (10, 4, 11, Grip.SUPERB),
        (10, 5, 7, Grip.PRECARIOUS),
    ],
)
def test_a_grip(rating, total, margin, kind):
    after, _ = grip.grip(FOUND, HERE, rating, 0, 0, NOW, totalling(total))
    assert after.hold == Hold(site=HERE, margin=margin) and Grip.of(margin, rating) is kind


def test_a_grip_takes_the_carry_but_not_the_rating():
    before = ADEPT.but(find=Find(site=HERE, carry=2), failed_grips=Streak(count=1))
    after, roll = grip.grip(before, HERE, 3, 4, -3, NOW, totalling(15))
    assert (roll.parts) == (
        (word("mastery"), 12),
        (word("carry"), 2),
        (word("modifier"), -3),
        (word("repeat"), -1),
        (word("points"), 4),
    )
    assert after == before.but(points=6, failed_grips=Streak(count=2, at=NOW))
    assert grip.grip(before, HERE, 3, 0, 0, NOW, totalling(9))[0].failed_grips == Streak()


@pytest.mark.parametrize(
    ("site", "total", "hold"),
    [(HERE, 11, (HERE, 4)), (HERE, 6, (HERE, 6)), (HERE, 13, None), (THERE, 11, (HERE, 1)), (THERE, 13, (THERE, 4))],
)
def test_a_second_grip_keeps_the_better_margin_or_loses_the_hold(site, total, hold):
    after, _ = grip.grip(FOUND.but(hold=Hold(site=site, margin=4)), HERE, 3, 0, 0, NOW, totalling(total))
    assert (after.hold and (after.hold.site, after.hold.margin)) == hold


def test_finds_and_holds_belong_to_their_site():
    holder = ADEPT.but(hold=Hold(site=HERE, margin=1))
    assert [grip.carry_at(holder, site) for site in (HERE, THERE)] == [0, None]
    for fluxon, words in ((FOUND, "another site. Use"), (ADEPT, "nothing to grip yet. Use")):
        with refused(words):
            grip.grip(fluxon, THERE, 1, 0, 0, NOW, showing())
    for fluxon, words in ((holder, "another site. Use"), (FOUND, "needs a hold on the Flux. Use")):
        with refused(words):
            fluxon.require_hold(THERE)
    assert holder.but(find=FOUND.find).let_go() == ADEPT


MASTER = Fluxon(awareness=20, mastery=18, points=10, hold=Hold(site=HERE, margin=3), find=Find(site=HERE, carry=3))
MASTER = MASTER.but(failed_finds=Streak(count=1), failed_grips=Streak(count=2))


@pytest.mark.parametrize(
    ("restarts", "totals", "skills", "made", "balance", "streaks"),
    [
        (None, (11, 16), (18, 16), True, 5, (0, 0)),
        (None, (11, 17), (18, 16), False, 5, (0, 3)),
        (None, (17,), (18,), False, 8, (2, 2)),
        (0, (11, 16), (18, 16), True, 5, (0, 0)),
        (0, (17,), (18,), False, 8, (1, 2)),
        (3, (16, 14), (16, 13), False, 5, (0, 2)),
        (16, (3,), (3,), False, 8, (0, 2)),
        (13, (6, 3), (6, 3), True, 5, (0, 0)),
    ],
)
def test_contact_is_a_fresh_find_and_grip_at_minus_five(restarts, totals, skills, made, balance, streaks):
    after, rolls = grip.contact(MASTER, 10, 2, (2, 3), restarts, NOW, totalling(*totals))
    assert tuple(roll.skill for roll in (rolls.find, rolls.grip) if roll) == skills and rolls.made == made
    assert (after.points, after.hold, after.find) == (balance, None, None)
    assert (after.failed_finds.count, after.failed_grips.count) == streaks
    assert (rolls.find.parts[2:4]) == (
        (word("contact"), -5),
        (word("restart"), -restarts) if restarts else (word("repeat"), -1),
    )


def test_hopeless_contact_is_refused_alone_and_skipped_in_a_group():
    novice = Fluxon(affinity=1, points=1)
    assert grip.contact(novice, 14, 1, (1, 0), 0, NOW, showing()) == (novice, grip.Contact(None, None))
    with refused("would be 2"):
        grip.contact(novice, 14, 1, (1, 0), None, NOW, showing())
    with refused("11 cannot be spent"):
        grip.contact(MASTER, 10, 1, (5, 6), None, NOW, showing())


def test_the_two_tables_and_spontaneous_manifestations():
    assert (grip.failure_roll(3, -2, totalling(10)).parts) == ((word("rating"), 3), (word("debt"), 2))
    assert grip.manifestation_roll(3, totalling(14, count=6)).total == 14
    assert [grip.spontaneous_target(4, gifted) for gifted in (False, True)] == [7, 9]


@pytest.mark.parametrize(
    ("margin", "extra", "penalty", "risk"),
    [
        (1, 3, -2, Risk.ALWAYS),
        (0, 1, -1, Risk.ALWAYS),
        (3, 3, 0, Risk.EFFORT),
        (1, 1, 0, Risk.EFFORT),
        (0, 0, 0, Risk.NEVER),
        (3, 2, 0, Risk.NEVER),
        (4, 3, 0, Risk.NEVER),
    ],
)
def test_drawing_power(margin, extra, penalty, risk):
    holder = ADEPT.but(hold=Hold(site=HERE, margin=margin))
    drawn, power, duration = channelling.channel(holder, HERE, 3, extra, totalling(17, 11, count=3 + extra))
    assert drawn == Channelling(power=17, duration=11, left=11, penalty=penalty, risk=risk, rating=3)
    assert (power.total, duration.total) == (17, 11)


def test_what_cannot_be_channelled():
    holder = ADEPT.but(hold=Hold(site=HERE, margin=9))
    for fluxon, extra, words in (
        (holder, 4, "0 to 3"),
        (holder, -1, "0 to 3"),
        (holder.but(channelling=DRAWN), 0, "already"),
    ):
        with refused(words):
            channelling.channel(fluxon, HERE, 3, extra, showing())
    assert channelling.risk_of(4, 4, 3) is Risk.NEVER
    channelling.require_copied("Flux-Despair")
    for skill in ("Flux-Telepathy", "Flux ESP"):
        with refused("cannot copy"):
            channelling.require_copied(skill)
    names = ("Flux-Healing", "flux healing", "Flux Awareness", "Flux-Mastery", "Fluxion", "Healing")
    assert [channelling.looks_like_flux_psi(name) for name in names] == [True, True, False, False, False, False]


@pytest.mark.parametrize(
    ("risk", "total", "effort", "table", "when"),
    [
        (Risk.ALWAYS, 18, False, True, "always goes"),
        (Risk.ALWAYS, 16, True, False, "always goes"),
        (Risk.EFFORT, 18, True, True, "with extra effort goes"),
        (Risk.EFFORT, 18, False, False, "with extra effort goes"),
        (Risk.NEVER, 18, True, False, "never goes"),
    ],
)
def test_using_power(risk, total, effort, table, when):
    drawn = DRAWN.but(risk=risk)
    roll, backlash = channelling.use(drawn, ("Lift", 12), effort, 2, totalling(total))
    assert (roll.parts) == (("Lift", 12), (word("over_grip"), -1), (word("modifier"), 2)) and backlash == table
    assert channelling.lashes_back(drawn, roll) == (table and not effort)
    assert risk.text == f"A critical failure {when} to the Failure Table."


def test_renewal_is_mastery_with_only_a_negative_balance():
    fluxon = ADEPT.but(affinity=3, points=-2)
    assert channelling.end_turn(fluxon, DRAWN.but(left=2), showing()) == (DRAWN.but(left=1), None)
    left, roll = channelling.end_turn(fluxon, DRAWN.but(left=1), totalling(10))
    assert left == DRAWN and (roll.parts) == ((word("mastery"), 12), (word("debt"), -2))
    assert channelling.end_turn(fluxon, DRAWN.but(left=1), totalling(11))[0] is None
    assert channelling.end_turn(Fluxon(), DRAWN.but(left=1), totalling(3))[1].skill == 0


@pytest.mark.parametrize(
    ("left", "minutes", "totals", "after", "lasted"),
    [
        (11, 1, (), 1, 1),
        (10, 1, (12,), 15, 1),
        (10, 1, (13,), None, 0),
        (11, 2, (13,), None, 1),
        (1, 4, (9, 9, 9), 6, 4),
        (1, 9, (9, 9, 13), None, 3),
    ],
)
def test_a_minute_is_ten_turns_of_channelling(left, minutes, totals, after, lasted):
    die = totalling(*totals)
    outcome = channelling.outlast(ADEPT, DRAWN.but(left=left), minutes, HOUSE, die)
    assert outcome[:2] == (after and DRAWN.but(left=after), lasted) and not die.left
    assert (outcome.renewal and outcome.renewal.total) == (totals[-1] if totals else None)


def test_a_negative_balance_mends_between_renewals():
    slow, debtor = DRAWN.but(left=1, duration=10 * DAY), ADEPT.but(points=-2)
    assert channelling.outlast(debtor, slow, 9 * DAY, HOUSE, totalling(10, 11, 12, 13))[:2] == (None, 3 * DAY)
    assert channelling.outlast(debtor, slow, 9 * DAY, HOUSE, totalling(11))[:2] == (None, 0)


def test_dice_that_never_fail_still_let_the_power_run_out():
    brief = DRAWN.but(left=10, duration=10)
    assert channelling.outlast(ADEPT, brief, 1000, HOUSE, lambda _: 2)[:2] == (brief, 1000)
    assert channelling.outlast(ADEPT, brief, 1001, HOUSE, lambda _: 2)[:2] == (None, 1000)
    assert channelling.outlast(ADEPT, brief.but(left=1), 10**9, HOUSE, lambda _: 2)[:2] == (None, 1000)


@pytest.mark.parametrize(
    ("shaken", "total", "skill", "quirks", "until"),
    [
        (None, 12, 12, 0, None),
        (None, 3, 12, 0, None),
        (None, 13, 12, 1, NOW + 30 * DAY),
        (None, 17, 12, 2, NOW + 30 * DAY),
        (900, 10, 10, 0, 900),
        (900, 11, 10, 1, NOW + 30 * DAY),
    ],
)
def test_letting_go(shaken, total, skill, quirks, until):
    after, roll = channelling.release(
        ADEPT.but(channelling=DRAWN, shaken_until=shaken), DRAWN, 15, NOW, totalling(total)
    )
    assert after == ADEPT.but(shaken_until=until) and channelling.quirks_left_by(roll) == quirks
    assert (
        roll.skill == skill
        and (roll.parts) == ((word("will"), 15), (word("rating"), -3), (word("marked"), -2))[: 3 if shaken else 2]
    )


@pytest.mark.parametrize(
    ("fluxon", "mood"),
    [
        ({"points": 9}, {}),
        ({"recovering": 1}, {}),
        ({"failed_finds": Streak(count=1)}, {}),
        ({"failed_grips": Streak(count=1)}, {}),
        ({"shaken_until": DAY}, {}),
        ({}, {"refusals": Streak(count=1)}),
        ({}, {"seen": Streak(count=1)}),
        ({}, {"biased_until": DAY}),
    ],
)
def test_time_mends_all_that_feels_it(fluxon, mood):
    whole = Character(key="c1", owner=1, name="Ada", fluxon=ADEPT)
    worn = whole.but(fluxon=ADEPT.but(**fluxon), mood=Mood(**mood))
    assert worn.feels_time and not whole.feels_time and whole.but(fluxon=ADEPT.but(channelling=DRAWN)).feels_time
    assert worn.after(DAY, DAY, HOUSE) == whole
    assert worn.after(1, 1, HOUSE).feels_time != ("recovering" in fluxon)
