"""The pure parts of an attempt: its moves, its sums, Sense, the guide, and whom a ward covers."""

from dataclasses import replace
from fractions import Fraction

import pytest

from rules.attempts import outlook, penalty_guide
from rules.attempts.attempt import Attempt, Manifestation, Member, Request, Rumour, Secrets
from rules.attempts.matrix import Circle, Hint, LastAttempt, Mood, Outcome, Sensing, felt, workings_felt
from rules.attempts.moves import AWAITED, AWAITS_GM, AWAITS_LEADER, MOVES, Role, is_kept_waiting, open_moves
from rules.attempts.outlook import Guess
from rules.attempts.penalty_guide import Factors, Ruling
from rules.attempts.situation import Situation
from rules.attempts.steps import Kind, Step
from rules.attempts.wards import Ward, WardPlan, meant_by, resolved, words_of
from rules.clock import DAY, HOUR, Streak
from rules.dice import Check, Throw, word
from rules.flux.fluxon import Fluxon
from rules.gm.house import HouseRules
from rules.notes import say
from rules.wording import Named
from tests.rules.helpers import sensed
from tests.support.table import faces

ADEPT = Fluxon(awareness=26, mastery=24, affinity=1, points=30)
ADA, BO, NPC = (
    Member(key="c1", name="Ada", owner=1),
    Member(key="c2", name="Bo", owner=2),
    Member(key="n1", name="N", owner=0),
)


def attempt(step=Step.LISTENING, kind=Kind.CONTROLLED, members=(ADA,), **more):
    fields = {"key": "a1", "site": 1, "rating": 3, "request": Request(intent="Rain"), "group": len(members) > 1}
    return Attempt(kind=kind, step=step, members=members, **fields | more)


def situation(kind=Kind.CONTROLLED, moods=None, **more):
    moods = moods or [Mood()]
    return Situation(Circle([ADEPT] * len(moods), moods), 3, kind=kind, **more)


def dice(total):
    shown = iter(faces(total))
    return lambda _: next(shown)


def roll(total, skill=12):
    return Check(dice=faces(total), parts=((word("skill"), skill),))


def ways(count):
    return Fraction(count, 216)


TRIO = (ADA.but(in_contact=True), BO, NPC)
RULED = Secrets(ruled=True)


@pytest.mark.parametrize(
    ("one", "players", "gms"),
    [
        (
            attempt(Step.GATHERING, members=TRIO),
            "join leave begin reorder drop withdraw",
            "penalties guide lenient impossible wards npcs lead cancel",
        ),
        (
            attempt(Step.GATHERING, members=(ADA, BO)),
            "join leave begin drop withdraw",
            "penalties guide lenient impossible wards npcs lead cancel",
        ),
        (
            attempt(Step.FALTERED, members=TRIO),
            "join leave goon restart drop withdraw",
            "penalties guide lenient impossible wards lead cancel",
        ),
        (
            attempt(Step.FALTERED, group=True, secrets=RULED),
            "join leave restart withdraw",
            "penalties guide impossible wards cancel",
        ),
        (
            attempt(Step.FALTERED, request=Request()),
            "retry retry$ intent withdraw",
            "penalties guide lenient impossible wards cancel",
        ),
        (attempt(Step.RULING, Kind.WARD, request=Request()), "withdraw", "penalties guide lenient impossible cancel"),
        (attempt(secrets=RULED), "ask sense withdraw", "penalties guide impossible wards cancel"),
        (
            attempt(Step.ACCEPTED, secrets=RULED, request=Request()),
            "imprint sense withdraw",
            "penalties guide wards cancel",
        ),
        (
            attempt(Step.ACCEPTED, Kind.CONTEST, secrets=RULED),
            "imprint unmake sense withdraw",
            "penalties guide wards cancel",
        ),
        (attempt(Step.IMPRINTING, members=TRIO), "", "finish interrupt penalties guide wards cancel"),
        (attempt(Step.ROLLED, members=TRIO, secrets=Secrets(outcome="flawed")), "", "narrate sustain cancel"),
        (
            attempt(Step.ROLLED, secrets=Secrets(outcome="disaster", disaster=True)),
            "",
            "narrate sustain interrupt disaster cancel",
        ),
        (attempt(Step.ROLLED, secrets=Secrets(outcome="interrupted")), "", "narrate sustain cancel"),
        (attempt(Step.ROLLED, manifestation="a1"), "", "narrate sustain interrupt cancel"),
        (attempt(Step.ROLLED, Kind.CONTEST, manifestation="a0"), "", "narrate sustain cancel"),
        (attempt(Step.UNLEASHED, Kind.RANDOM), "", "describe wards cancel"),
        (attempt(Step.DESCRIBED, Kind.RANDOM, hidden=True, narration="x"), "control run", "wards publish cancel"),
        (attempt(Step.SUSTAINED, Kind.RANDOM, narration="x"), "end", ""),
        (attempt(Step.SUSTAINED, manifestation="a1", secrets=Secrets(rolls=2)), "end contest", "reveal"),
        (attempt(Step.OVER, hidden=True, narration="x", secrets=Secrets(rolls=2, revealed=True)), "", "publish"),
        (attempt(Step.OVER, hidden=True, narration="x", rumour=Rumour(key="r1", text="x")), "", ""),
        (attempt(Step.OVER, hidden=True), "", ""),
    ],
)
def test_the_moves_open_at_each_step(one, players, gms):
    assert open_moves(one, for_gm=False) == tuple(players.split())
    assert open_moves(one, for_gm=True) == (*players.split(), *gms.split())


def test_who_moves_and_who_is_awaited():
    def verbs(holds):
        return " ".join(verb for verb, move in MOVES.items() if holds(move))

    assert verbs(lambda move: move.role is Role.ANYONE) == "join contest"
    assert verbs(lambda move: move.role is Role.MEMBER) == "leave sense"
    assert verbs(lambda move: move.yields) == "imprint unmake withdraw finish narrate sustain"
    repeatable = (
        "join leave intent reorder drop withdraw contest befall disaster penalties guide wards npcs lead known publish"
    )
    assert verbs(lambda move: not move.exact) == f"{repeatable} reveal cancel"
    assert {"gathering", "faltered", "listening", "accepted", "described"} == AWAITS_LEADER
    assert {"ruling", "imprinting", "rolled", "unleashed"} == AWAITS_GM
    assert all(AWAITED[step] is move.role for move in MOVES.values() for step in move.awaited_at)


@pytest.mark.parametrize(
    ("kind", "needed", "penalties", "reaction", "mastery"),
    [
        ("controlled", 13, (-6, -12), {word("ward"): -4}, {word("rating"): 3, word("ward"): -4}),
        ("contest", 15, (-2, -12), {word("contests"): -4}, {word("rating"): 3, word("ward"): -4}),
        ("random", 13, (-6, -12), {word("ward"): -4}, {word("rating"): -3, word("affinity"): 1, word("ward"): -4}),
        (
            "ward",
            10,
            (-6, -12),
            {word("ward"): -4},
            {word("reaction"): 2, word("rating"): 3, word("affinity"): 1, word("cost"): -9},
        ),
    ],
)
def test_the_sums_of_each_kind(kind, needed, penalties, reaction, mastery):
    secrets, plan = (
        Secrets(reaction=-2, imprint=-8, total=16),
        WardPlan(rating=3, subjects=["Ada"], includes_maker=True),
    )
    one = attempt(kind=kind, secrets=secrets, request=Request(ward=plan))
    prize, circle = Manifestation(key="a0", holder="a0", to_beat=15, contests=2), Circle([ADEPT], [Mood()])
    stand = one.situation(circle, HouseRules(), 4, prize)
    assert (stand.needed, stand.penalties) == (needed, penalties)
    assert dict(stand.reaction_parts(5)) == {word("affinity"): 1, word("points"): 5, word("gm"): -2, **reaction}
    assert dict(stand.mastery_parts(7)) == {word("mastery"): 24, word("points"): 7, word("gm"): -8, **mastery}
    assert (one.mastery_parts(circle, 7, secrets, 4)) == stand.mastery_parts(7)


def test_a_footing_with_nothing_ruled_or_contested_adds_nothing():
    bare = attempt(kind=Kind.CONTEST).situation(Circle([ADEPT], [Mood()]), HouseRules(), 0)
    assert bare == situation(Kind.CONTEST) and (bare.needed, (bare.reaction_parts(0))) == (4, ((word("affinity"), 1),))


@pytest.mark.parametrize(
    ("kind", "ward", "total", "unwarded", "accepted", "soured", "refusals", "seen"),
    [
        ("controlled", 0, 13, 13, True, False, 0, 0),
        ("controlled", 0, 12, 12, False, False, 2, 2),
        ("controlled", 9, 13, 13, False, False, 1, 2),
        ("controlled", 9, 7, 7, False, False, 2, 2),
        ("controlled", 0, 6, 6, False, True, 2, 2),
        ("ward", 0, 10, 10, True, False, 0, 0),
        ("contest", 9, 13, 14, True, False, 1, 1),
        ("contest", 9, 5, 6, False, True, 1, 1),
    ],
)
def test_the_matrix_answers(kind, ward, total, unwarded, accepted, soured, refusals, seen):
    reply = situation(Kind(kind), [Mood(refusals=Streak(count=1), seen=Streak(count=1))], ward=ward, to_beat=14).ask(
        0, 5, dice(total)
    )
    (mood,) = reply.moods
    assert (reply.unwarded, reply.accepted, reply.soured) == (unwarded, accepted, soured)
    assert (mood.refusals.count, mood.seen.count) == (refusals, seen)
    assert mood.biased_until == (5 + 7 * DAY if soured else None)


def test_what_a_player_knows_has_no_secret_in_it():
    last = LastAttempt(at=0, serial=1, failed=True)
    mood = Mood(refusals=Streak(count=1), seen=Streak(count=3), biased_until=9, last=last)
    secret = situation(Kind.CONTEST, [mood], ward=4, cost=6, answer=19, contests=3, to_beat=20).ruled(-5, -6)
    harsh = Mood(refusals=Streak(count=3), biased_until=7 * DAY, last=last)
    assert secret.bounds(0, 1) == (
        situation(Kind.CONTEST, [Mood(last=last.but(failed=False))], cost=6, contests=2, answer=19, to_beat=13),
        situation(Kind.CONTEST, [harsh], cost=6, contests=2, to_beat=1_000_000),
    )
    assert secret.bounds(0).best.contests == 3
    assert mood.but(last=last.but(secret=False)).bounds(0, HouseRules())[0].last.failed
    assert [mood.but(doubted_until=5).bounds(now, HouseRules())[1].biased_until for now in (4, 5)] == [5, None]


def test_seen_refusals_fade_like_the_others():
    mood = Mood(seen=Streak(count=2, at=10))
    assert mood.feels_time and mood.by(9 + HOUR) == mood and not mood.by(10 + HOUR).feels_time
    assert Mood(biased_until=0).feels_time and Mood(refusals=Streak(count=1), seen=Streak()).feels_time
    assert Circle([], [Mood(last=LastAttempt(at=4, serial=1, failed=False))]).since(10) == 6


@pytest.mark.parametrize(
    ("total", "hidden", "holder", "to_beat", "unseen", "wild"),
    [
        (14, True, "a2", 14, 0, False),
        (13, True, "a1", 14, 1, False),
        (4, False, "a1", 14, 0, False),
        (3, True, "a2", 14, 0, True),
    ],
)
def test_a_contest_is_counted_apart_if_the_table_never_learns_of_it(total, hidden, holder, to_beat, unseen, wild):
    after = Manifestation(key="a1", holder="a1", to_beat=14).contested("a2", total, hidden)
    assert after == Manifestation(
        key="a1", holder=holder, to_beat=to_beat, contests=1, unseen_contests=unseen, wild=wild
    )


@pytest.mark.parametrize(
    ("total", "outcome"), [(12, "as_asked"), (13, "flawed"), (14, "flawed"), (15, "other"), (18, "disaster")]
)
def test_an_imprints_outcome(total, outcome):
    assert Outcome.of(roll(total)) == outcome and Outcome(outcome).rolled
    assert [one for one in Outcome if not one.rolled] == ["interrupted", "wild", "let_go"]


@pytest.mark.parametrize(
    ("modifier", "bound", "worst", "words"),
    [
        (3, 0, -4, "a few at most"),
        (-4, 0, -4, "a few at most"),
        (-5, -5, -10, "at least 5"),
        (-10, -5, -10, "at least 5"),
        (-11, -10, -20, "at least 10"),
        (-10_000, -5000, -10_000, "at least 5,000"),
    ],
)
def test_what_a_sense_feels(modifier, bound, worst, words):
    hint = Sensing(who="c1", penalties=(modifier, -40), exact=False).hint
    assert (hint.reaction, hint.imprint, hint.bounds(bound)[1], sensed(modifier, exact=False)) == (
        bound,
        -20,
        worst,
        words,
    )
    assert felt(modifier, exactly=True) == hint.but(exact=True).bounds(modifier)[0] == modifier
    assert (sensed(modifier, exact=True), sensed(0, exact=True)) == (f"exactly {modifier:+,}", "exactly 0")
    assert hint.note(warding=True).text == f"Against the reaction: {words}. Against the ward roll: at least 20."


def test_each_member_senses_once_and_again_after_a_refusal_or_a_new_ruling():
    ruling, other = (-11, -3), (-11, -4)
    one = attempt(members=(ADA, BO)).sensed_by(ADA, roll(4), ruling)
    ada = one.members[0]
    assert one.hint_of(ada, ruling) == Hint(reaction=-11, imprint=-3, exact=True) and not one.hint_of(BO, ruling)
    assert not one.may_sense(ada, ruling) and one.may_sense(BO, ruling) and one.but(refusals=1).may_sense(ada, ruling)
    assert one.may_sense(ada, other) and one.hint_is_void(ada, other) and not one.hint_is_void(BO, other)
    assert all(one.sensed_by(ada, roll(total), ruling).hint_of(ada, ruling).exact for total in (10, 18))
    assert not one.sensed_by(ada, roll(10), other).hint_of(ada, other).exact
    failed = one.sensed_by(ada, roll(18), other).sensed_by(BO, roll(15), other)
    assert not failed.secrets.sensings and not failed.can_sense
    assert one.sensed_by(BO, roll(15), ruling).can_sense and not one.but(step=Step.RULING).can_sense


@pytest.mark.parametrize(
    ("total", "kinds", "words"),
    [
        (15, ["ward"], "You feel no working here."),
        (4, [], "You feel no working here."),
        (10, ["ward"], "You feel the Flux being worked here."),
        (10, ["ward", "ward"], "You feel the Flux being worked here, in more than one way."),
        (4, ["ward", "controlled", "ward"], "You feel it clearly: a warding, a manifestation."),
    ],
)
def test_the_drafted_answer_to_sensing_others(total, kinds, words):
    said = workings_felt(roll(total), kinds)
    assert say("common.written").but(say=said.say, values=said.values).text == words


def test_pledges_and_paying():
    poor = ADEPT.but(points=4)
    assert ADA.but(find_points=3, grip_points=5).contact_points(poor) == (3, 1)
    assert ADA.but(find_points=9, grip_points=5).contact_points(poor) == (4, 0)
    assert [ADA.but(given=6).promising(ceiling, poor).pledge for ceiling in (2, 6, 9, 99)] == [0, 0, 3, 4]
    group = attempt(members=(ADA.but(pledge=10, given=1), NPC.but(pledge=9)))
    for points, shares in ((6, [3, 3]), (13, [9, 4]), (99, [10, 4])):
        after, paid = group.paying(points, [ADEPT, poor])
        assert paid == shares
        assert [(one.pledge, one.given) for one in after.members] == [
            (10 - paid[0], 1 + paid[0]),
            (4 - paid[1], paid[1]),
        ]
    assert attempt().paying(12, [ADEPT]) == (attempt(members=(ADA.but(given=12),)), [12])
    assert group.has_npcs and not attempt(members=(ADA, BO)).has_npcs


def test_what_the_table_knows_of_an_attempt():
    hidden = attempt(key="h7", hidden=True)
    assert [one.public_key for one in (attempt(), hidden, hidden.but(rumour={"key": "r1", "text": "x"}))] == [
        "a1",
        "",
        "r1",
    ]
    assert is_kept_waiting(attempt(), attempt()) and not is_kept_waiting(attempt(), hidden)
    assert is_kept_waiting(attempt(Step.ROLLED), hidden) and is_kept_waiting(attempt(members=(NPC,)), hidden)
    warded, plain = (
        say("common.written").but(roll=Throw(dice=(1,), parts=((word(name), -1),))) for name in ("ward", "gm")
    )
    assert attempt(secrets=Secrets(log=(warded,))).shows_a_ward and attempt(kind=Kind.WARD).shows_a_ward
    one = attempt(secrets=Secrets(log=(plain, warded.but(who="c1"), say("common.written").but())))
    assert one.secret_rolls == [plain] and not one.shows_a_ward
    failed = [
        attempt(dismissing=one, secrets=Secrets(failed=two)).failed_to_dismiss for one in (0, 1) for two in (0, 1)
    ]
    assert failed == [False, False, False, True]


@pytest.mark.parametrize(
    ("choices", "recency", "penalties"),
    [
        ("simple room possible sight well", 0, (0, 0)),
        ("intricate room unnatural sight well", 0, (-9, -15)),
        ("simple village possible sight well", 0, (-5, -50)),
        ("involved house likely unseen roughly", 1, (-2, -13)),
        ("involved house unnatural sight well", 0, (-3, -10)),
        ("complicated street contrary far barely", -2, (-8, -95)),
        ("simple city possible sight well", 0, (-10, -100)),
        ("simple region possible sight well", 0, (-30, -300)),
        ("intricate region ridiculous far barely", -2, (-10_000, -10_000)),
    ],
)
def test_the_guide(choices, recency, penalties):
    factors = Factors(**dict(zip(Factors.model_fields, choices.split(), strict=True)))
    assert penalty_guide.advise(factors, recency).penalties == penalties


def test_the_penalties_that_a_gm_is_offered():
    ruled = Secrets(ruled=True, reaction=-1, imprint=-7, factors=Factors(scale="village"))
    assert [attempt().suggestion(since) for since in (None, 0, 30 * DAY)] == [(0, 0), (-2, 0), (1, 0)]
    assert attempt(secrets=ruled).suggestion(0) == (-1, -7)
    assert attempt(secrets=ruled.but(advised=True)).suggestion(0) == (-7, -50)
    assert penalty_guide.advise(Factors()).penalties == (0, 0) and len(penalty_guide.advise(Factors()).terms) == 5


def test_the_closest_rulings_go_by_words_then_choices_and_figures():
    dam = Factors(scale="village")
    earlier = [
        Ruling("Fog", (0, -1)),
        Ruling("Hail", (-4, -40)),
        Ruling("Mist", (-4, -40), dam),
        Ruling("BREAK THE OLD DAM", (-30, -900)),
        Ruling("Snow", (-30, -3000)),
    ]
    found = penalty_guide.closest(Ruling("Break the dam", (-5, -50), dam), earlier, 3)
    assert [one.intent for one in found] == ["BREAK THE OLD DAM", "Mist", "Hail"]


@pytest.mark.parametrize(
    ("target", "meant"),
    [
        ("", ""),
        ("The Duke", "the duke"),
        ("ANN", "ann|ada"),
        ("Ann’s lungs", "ann's lungs|ann|ada|ada's lungs"),
        ("James' hat", "james' hat|james"),
        ("O'Shea", "o'shea"),
        ("Bo, Cy", "bo, cy|bo|cy"),
        ("Bo and Ann", "bo and ann|bo|ann|ada"),
        ("Bo & Cy", "bo & cy|bo|cy"),
    ],
)
def test_whom_a_target_means(target, meant):
    assert meant_by(target, {"ann": "Ada"}) == set(filter(None, meant.split("|")))


def test_a_wards_subjects():
    assert [resolved(one, {"ann": "Ada"}) for one in ("Ann", " ann's Dog", "Annie")] == ["Ada", "Ada's Dog", "Annie"]
    ada = Named(key="c1", name="Ada")
    plan = WardPlan(rating=2, subjects=("ada", "The Duke of Ash"), named=(ada,))
    assert plan.covers_any(meant_by("Ada's lungs", {})) and not plan.covers_any(meant_by("Adam", {}))
    near = [plan.is_near(words_of(asked)) for asked in ("Drown a duke", "Adda", "The tip of a spear", "add")]
    assert near == [True, True, False, False]
    ward = Ward(key="g1", plan=plan)
    assert ward.only_on({1}).plan == WardPlan(rating=2, subjects=("The Duke of Ash",))
    assert ward.only_on({0}).plan == WardPlan(rating=2, subjects=("ada",), named=(ada,))
    texts = [WardPlan(rating=2, subjects=("Gate",), hexes=hexes).text for hexes in (None, 1, 2)]
    assert texts == ["Ward 2 on Gate", "Ward 2 on Gate (1 hex)", "Ward 2 on Gate (2 hexes)"]
    request = Request(target="Ada's hat, ADA", named=(ada,), ward=plan)
    assert request.targets == ("Ada's hat", ada.but(name="ADA")) and request.forgetting({"c2"}) == request
    assert request.forgetting({"c1"}) == Request(
        target="Ada's hat, Someone", ward=WardPlan(rating=2, subjects=("Someone", "The Duke of Ash"))
    )
    assert Request(target="Ada, Jr", named=(ada.but(name="Ada, Jr"),)).forgetting({"c1"}).target == "Someone"


def price(one):
    ((_, found),) = one.prices
    return found.even, found.likely, found.best


def test_the_odds_of_a_reaction():
    plain = outlook.of_reaction(situation(), 2)
    assert (plain.chances, price(plain), plain.roll) == ([("Accepted", ways(135))], (1, 5, 9), "reaction")
    contest = situation(Kind.CONTEST, contests=1, to_beat=13)
    assert [chance for _, chance in outlook.of_reaction(contest, 0).chances] == list(map(ways, (35, 35, 4, 0, 4)))
    doubt = Mood(doubted_until=0, last=LastAttempt(at=0, serial=1, failed=False))
    sure = doubt.but(last=doubt.last.but(secret=False))
    for moods, least in (([doubt, Mood()], 35), ([sure, sure], 81), ([doubt], 81)):
        shown = outlook.guessed_reaction(situation(moods=moods).bounds(0), Guess())
        assert (shown.least, shown.chance, shown.unsensed) == (ways(least), ways(81), (0, 1))


def test_the_odds_of_an_imprint_and_a_ward():
    imprint = outlook.of_imprint(situation().ruled(0, -20), 3)
    assert imprint.chances == [("Success", ways(108)), ("Critical failure", ways(4))] and price(imprint) == (3, 7, 9)
    ward = situation(Kind.WARD, cost=18)
    for seen in (outlook.imprint_ahead(ward, 0), outlook.guessed_imprint(ward.bounds(0), Guess())):
        assert (seen.least, seen.chance) == (ways(108), ways(181))
    titles = [outlook.of_imprint(situation(kind), 0).title for kind in Kind]
    assert titles == ["Imprint", "Ward roll", "Imprint", "Control"]


def test_a_guess_comes_before_a_hint():
    hint, stand = Hint(reaction=0, imprint=-15, exact=False), situation()
    reaction = outlook.guessed_reaction(known := stand.bounds(0), Guess(1), hint)
    assert (reaction.least, reaction.chance) == (ways(20), 1)
    imprint = outlook.guessed_imprint(known, Guess(), hint)
    assert (imprint.worst.parts[-1], imprint.parts[-1]) == ((word("sensed"), -30), (word("sensed"), -21))
    exact = outlook.guessed_imprint(known, Guess(2), hint.but(exact=True))
    assert exact == outlook.of_imprint(replace(stand, imprint=(word("sensed"), -15)), 2)
    assert outlook.guessed_imprint(known, Guess(0, 0), hint) == outlook.of_imprint(stand, 0)
    assert dict(outlook.guessed_reaction(known, Guess(0, -3)).parts)[word("guess")] == -3


def test_the_odds_of_finding_gripping_and_contact():
    novice, guess = Fluxon(awareness=12, mastery=10, points=3), (word("guess"), -1)
    find, both = outlook.of_find(novice, 10, 1, 2, guess)
    assert (find.chance, price(find), find.chained, both.chained) == (ways(196), (0, 2, 4), False, True)
    assert len(outlook.of_find(novice.but(mastery=None), 10, 1, 0, guess)) == 1
    grip = outlook.of_grip(novice, 10, 1, 2, 1, guess)
    assert [chance for _, chance in grip.chances] == list(map(ways, (160, 25, 27, 108, 4))) and price(grip) == (0, 3, 5)
    # A find at 13 carries 0 on 11-13, 1 on 8-10, 2 on 5-7 and 3 on 3-4, to a grip at 10.
    chain = Fraction(73 * 108 + 73 * 135 + 31 * 160 + 4 * 181, 216**2)
    assert outlook.of_grip(novice, 10, 1, None, 1, guess).chance == chain
    assert outlook.of_find(novice, 10, 1, 1, guess)[1].chance == chain
    adept = Fluxon(awareness=17, mastery=15, points=3)
    contact = outlook.of_contact(adept, 10, 1, Guess())
    assert contact.chances[:2] == [("Contact", chain), ("Finding", ways(181))]
    assert contact.remark == "Find at 13, then grip at 10 plus the carry."
    even, likely, best = price(contact)
    assert [outlook.of_contact(adept, 10, 1, Guess(points)).chance >= 0.9 for points in (likely - 1, likely)] == [0, 1]
    assert (even, outlook.of_contact(adept, 10, 1, Guess(best)).chance) == (0, ways(212) ** 2)
    declared = ADA.but(find_points=1, grip_points=5)
    run = outlook.of_run(
        [(declared, adept.but(points=2), 10, ()), (declared.but(name="Bo"), adept.but(points=2), 10, ())],
        1,
        1,
        (word("guess"), 0),
    )
    assert run.chances == [("Everyone", chain**2), ("Ada", chain), ("Bo", chain**2)]
    assert outlook.overall([contact, find])[0].chance == chain * ways(196)
