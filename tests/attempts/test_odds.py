"""A player's odds span those of the roll that is then made."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from bot.cards.core.card import Answer, Press
from bot.chat.interactions.router import ROUTES, Pressed
from bot.play.attempts import odds, starting
from bot.play.attempts.in_play import AttemptInPlay
from bot.play.attempts.views import table_view
from bot.play.core.roster import actor
from bot.play.gm import adjustments, clock
from rules.attempts import odds as rule
from rules.attempts.attempt import Attempt, Manifestation, Request
from rules.attempts.wards import Ward, WardPlan
from rules.characters.character import Character
from rules.dice import Check, total_of, word
from rules.flux.fluxon import Fluxon
from tests.support.game import GM, PLAYERS, Game
from tests.support.table import boxes, labels, text

THROWS = list(product(range(1, 7), repeat=3))


async def refuse(t, times):
    for _ in range(times):
        t.dice.totals(12)
        await t.step(t.ann, t.card(), "Ask the Matrix")


async def shown(t, **options):
    return text(await t.ok(t.ann, "flux odds", **options))


async def test_refusals_count_across_attempts_until_an_hour_passes(t, ada):
    await t.contact(t.ann)
    await t.rule("No penalties")
    await refuse(t, 3)
    await t.step(t.ann, t.card(), "Withdraw")
    assert "0.5% to 25.9% Accepted" in await shown(t, roll="reaction")
    await t.contact(t.ann)
    await t.rule("No penalties")
    assert "0.5% to 25.9% Accepted" in await shown(t) and "Reaction 4.6%" in text(t.dm())
    await refuse(t, 1)
    await t.ok(t.gm, "gm time", hours=2)
    assert "9.3% to 25.9% Accepted" in await shown(t) and "refusals" not in await shown(t)
    await t.ok(t.gm, "gm time", days=7)
    assert "▱ 25.9% Accepted" in await shown(t)


async def test_a_refusal_that_was_a_wards_doing_is_counted_and_fades(t, ada):
    await t.ok(t.gm, "gm wards", subject="Duke", rating=9)
    await t.contact(t.ann, target="Duke")
    await t.rule("No penalties")
    t.dice.totals(14)
    await t.step(t.ann, t.card(), "Ask the Matrix")
    assert "Earlier refusals -1" in await shown(t)
    await t.ok(t.gm, "gm time", hours=1)
    assert "refusals" not in await shown(t)


async def test_odds_use_the_players_own_hint(t, pair):
    await t.rule("Set penalties", reaction=-3, imprint=-15)
    t.dice.totals(4, 10)
    await t.step(t.ann, t.card(), "Sense")
    assert "Sensed -3" in await shown(t) and "Sensed -15" in await shown(t)
    assert "Guess -1" in await shown(t, modifier=-1) and "Sensed -15" in await shown(t, modifier=-1)
    assert "Sensed" not in text(await t.step(t.ben, t.card(), "Odds"))
    await t.step(t.ben, t.card(), "Sense")
    rough = text(await t.step(t.ben, t.card(), "Odds"))
    assert "Sensed -20 to -11" in rough and "-15" not in rough


async def test_each_roll_has_its_own_guess_and_the_form_remembers_them(t, ada):
    await t.contact(t.ann)
    card = (await t.step(t.ann, (await t.ok(t.ann, "flux odds")).response, "Try other numbers", modifier=-2)).response
    typed = {"points": "4", "modifier": "-11", "imprint_points": "29", "imprint_modifier": "-50"}
    await t.step(t.ann, card, "Try other numbers", **typed)
    assert "*Flux Points +4 · Guess -11*" in text(card) and "Flux Points +29 · Guess -50" in text(card)
    assert "30 Flux Points to spend. This spends 33, which is 3 too many" in text(card)
    assert "50% takes 35 points (5 short)" in text(card) and "50% takes 13 points\n" in text(card)
    form = boxes(await t.ann.click(card, label="Try other numbers"))
    assert {name: box["value"] for name, box in form.items()} == typed


async def test_the_whole_manifestation_is_offered_before_an_attempt(t, ada):
    card = (await t.ok(t.ann, "flux odds")).response
    assert "Points cannot better this" in text(card)
    await t.step(t.ann, card, "Whole manifestation")
    # 96.3% for contact, 25.9% for the reaction and 98.1% for the imprint.
    assert "24.5% In one go" in text(card) and "Whole manifestation" not in labels(card)
    assert "94.5% In one go" in await shown(t, roll="manifestation", points=10)
    await t.refused(t.do(t.ann, "flux odds", roll="find", imprint_points=3), "roll: manifestation")


async def test_points_that_cannot_count_are_refused(t, ada):
    await t.ok(t.ann, "manifest", kind="group")
    await t.refused(t.do(t.ann, "flux odds", points=3), "already declared")
    assert list(boxes(await t.ann.click((await t.ok(t.ann, "flux odds")).response, label="Try other numbers"))) == [
        "modifier"
    ]


class History:
    """Seeded play, with secret modifiers, wards and biases."""

    WEIGHTS = {
        "ask": 8,
        "imprint": 8,
        "begin": 3,
        "lenient": 2,
        "withdraw": 0.5,
        "join": 6,
        "contest": 6,
        "sustain": 6,
        "end": 0.3,
        "sense": 5,
        "penalties": 3,
        "leave": 0.2,
        "impossible": 0.3,
    }
    SKIPPED = {
        "guide",
        "wards",
        "npcs",
        "intent",
        "reorder",
        "drop",
        "lead",
        "publish",
        "reveal",
        "cancel",
    }

    def __init__(self, seed):
        self.game, self.random, self.compared = Game(seed), random.Random(seed), Counter()
        things = self.game.scene(GM).things
        things.put(Ward(key="g1", plan=WardPlan(rating=3, subjects=("Duke",))))
        for one in things.all(Character):
            skill, affinity = self.random.randint(22, 25), self.random.randint(0, 2)
            things.put(one.but(fluxon=Fluxon(awareness=skill + 2, mastery=skill, affinity=affinity, points=40)))

    def _start(self, scene):
        kind = self.random.choice(["controlled", "group", "group", "contest", "contest", "ward"])
        if kind == "ward":
            starting.ward(scene, actor(scene, None), 3, "The gate", None, None, (0, 0))
            return Answer()
        held = [one.key for one in scene.things.all(Manifestation)]
        against = self.random.choice(held) if held and kind == "contest" else None
        starting.manifest(
            scene, actor(scene, None), kind, Request(target=self.random.choice(["", "Duke"])), against, (0, 0)
        )
        return Answer()

    def _elsewhere(self, scene):
        if self.random.random() < 0.5:
            clock.pass_time(scene, self.random.choice([20, 45, 120, 6000]))
        else:
            adjustments.set_points(
                scene, self.random.choice(scene.things.all(Character)), self.random.choice([-45, 30]), None
            )
        return Answer()

    def _compare(self, attempt, verb, points, needed, outlooks):
        after = self.game.scene(GM).things.need(Attempt, attempt.key)
        if after.secrets.rolls == attempt.secrets.rolls:
            return
        roll = after.secret_rolls[-1].roll
        rerolls = [roll.but(dice=dice) for dice in THROWS]
        truth = Fraction(sum(one.success if isinstance(roll, Check) else one.total >= needed for one in rerolls), 216)
        level = total_of(roll.parts) - points
        price = rule.price(
            lambda spent: (
                rule.success(level + spent) if isinstance(roll, Check) else rule.reaching(needed, level + spent)
            )
        )
        for outlook in outlooks:
            least, most = outlook.unsensed or (outlook.least, outlook.chance)
            assert least <= truth <= most
            if outlook.prices and not outlook.unsensed:
                cheap, dear = (one.prices[0][1] for one in (outlook, outlook.worst or outlook))
                for figure in ("even", "likely", "best", "best_chance"):
                    assert getattr(cheap, figure) <= getattr(price, figure) <= getattr(dear, figure)
                # The picture's band.
                assert all(dear.chance(spent) <= price.chance(spent) <= cheap.chance(spent) for spent in (0, 5, 20))
            self.compared.update(
                ["exact"] * (least == most) + [name for name, _ in outlook.parts if name == word("sensed")]
            )
        self.compared.update([verb, attempt.kind, *dict(roll.parts)])

    def move(self):
        game, pick = self.game, self.random
        attempts = game.scene(GM).things.live(Attempt)
        if not attempts or pick.random() < 0.2:
            game.act(*pick.choice([(pick.choice(PLAYERS), self._start)] * 2 + [(GM, self._elsewhere)]))
            return
        attempt = pick.choice(attempts)
        verbs = [
            verb
            for verb in table_view(AttemptInPlay(game.scene(GM), attempt), whole=True).moves
            if verb not in self.SKIPPED
        ]
        verb = pick.choices(verbs, [self.WEIGHTS.get(verb, 2) for verb in verbs])[0]
        if verb not in ("ask", "imprint", "finish"):
            game.press(
                pick.choice(PLAYERS) if verb in ("join", "leave", "contest") else GM,
                Press(verb, attempt.key, attempt.number),
            )
            return
        points = 0 if verb == "finish" else pick.choice([0, 0, 2, 5])
        in_play = AttemptInPlay.open(game.scene(attempt.leader.owner), attempt.key)
        # As the card first shows them, and with a guess that happens to be right.
        guesses, needed = (None, in_play.situation.penalties[verb != "ask"]), in_play.situation.needed
        outlooks = [odds.of_attempt(in_play, None, points, guess)[0] for guess in guesses]
        pressed = Pressed(attempt.key, attempt.number, typed={"points": str(points)})
        if game.act(GM, lambda scene: ROUTES[verb].action(scene, pressed)):
            self._compare(attempt, verb, points, needed, outlooks)


@pytest.mark.slow
def test_after_any_history_the_truth_lies_in_the_range_shown():
    compared = Counter()
    for seed in range(6):
        history = History(seed)
        for _ in range(300):
            history.move()
        compared += history.compared
    parts = map(word, ("refusals", "contests", "last_failed", "debt", "sensed", "bias", "ward", "gm"))
    assert {"ask", "imprint", "finish", "ward", "contest", "exact", *parts} <= compared.keys() and compared[
        "ask"
    ] > 80, compared


@pytest.mark.parametrize("total", [10, 17])
async def test_a_group_is_not_told_whether_its_last_imprint_failed(t, bo, total):
    await t.accepted(t.ann, "Ada")
    t.dice.totals(total, *[10] * 4)
    await t.step(t.ann, t.card(), "Imprint")
    await t.ok(t.ann, "manifest", kind="group")
    await t.step(t.ben, t.card(), "Join", pledge=0)
    await t.step(t.ann, t.card(), "Begin")
    assert "9.3% to 25.9% Accepted" in await shown(t)
