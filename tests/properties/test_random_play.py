"""Properties of random play."""

from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cards import live
from bot.cards.core.card import Answer
from bot.cards.core.notes import told
from bot.cards.history import history
from bot.play.core.roster import actor
from bot.play.core.scene import Caller, Scene
from bot.play.history import undo
from bot.play.privacy import erasure
from bot.play.rolls import making
from bot.store.journal import journal
from rules.attempts.attempt import Attempt
from rules.attempts.steps import OPEN
from tests.support.archives import contents, exported, import_into, read_campaign
from tests.support.game import GM, Game, fits

pytestmark = pytest.mark.slow

SPENDS = {"ask", "imprint", "unmake", "control"}


ROLL_WORDS = ["3d", "d6", "12", "9999999", " vs ", "+", "-", " ", "x", "kh", "IQ", "awareness", " cut", "²", "1000"]
_table = cache(lambda: Game(0))


def _erase(scene):
    erasure.erase(scene)
    return Answer()


def balances(state):
    return {character.key: character.fluxon.points for character in state["character"]}


def test_points_pledges_and_a_way_out():
    done = Counter()
    for seed in range(8):
        # So that more of its moves go to attempts.
        game = Game(seed, effects=False)
        after = game.state()
        for _ in range(300):
            written, before = game.db.total_changes, after
            moved = game.move()
            after = game.state() if game.db.total_changes > written else before
            if moved and moved[0] in SPENDS:
                (attempt,) = [one for one in before["attempt"] if one.key == moved[1].key]
                paid = {key: points - balances(after)[key] for key, points in balances(before).items()}
                assert (
                    sum(paid.values()) == int(moved[1].typed["points"]) == sum(paid[one.key] for one in attempt.members)
                )
                assert not attempt.group or all(0 <= paid[one.key] <= one.pledge for one in attempt.members)
            enlisted = [(member.key, one.key) for one in after["attempt"] if one.step in OPEN for member in one.members]
            assert sorted(enlisted) == sorted((one.key, one.attempt) for one in after["character"] if one.attempt)

        ledger = Counter()
        for _, entry in journal.everything(game.scene(GM).things):
            for posting in entry.private.ledger:
                ledger[posting.who] += posting.change
        assert dict(ledger) == balances(game.state())

        done["contest"] += sum(note.label == "Contests" for one in game.state()["attempt"] for note in one.secrets.log)
        while attempts := game.scene(GM).things.live(Attempt):
            buttons = {one.label: one.press for one in live.for_gm(game.scene(GM), attempts[0]).buttons}
            assert game.press(GM, buttons.get("Cancel attempt") or buttons["End manifestation"])
        assert not game.state()["manifestation"] and not any(one.attempt for one in game.state()["character"])
        done += game.done
    assert {"join", "ask", "imprint", "finish", "sustain", "contest", "next"} <= (+done).keys(), done


@pytest.mark.parametrize("seed", range(2))
def test_any_action_then_undo_restores_the_state(seed):
    game, undone = Game(100 + seed), 0
    for _ in range(300):
        before, offered = game.state(), undo.offered(game.scene(GM), None, 0).items[0][0]
        game.move()
        latest = undo.offered(game.scene(GM), None, 0).items[0][0]
        assert latest != offered or game.state() == before
        if latest != offered and game.random.random() < 0.5:
            fits(
                history.undo_card(
                    undo.offered(game.scene(GM), None, 0).items, latest, undo.plan(game.scene(GM), latest)
                )
            )
            assert game.act(GM, lambda scene, number=latest: undo.undo(scene, undo.plan(scene, number)) or told(scene))
            assert game.state() == before
            undone += 1
    assert undone > 15


@pytest.mark.parametrize("seed", range(2))
def test_undoing_older_actions_leaves_a_campaign_that_exports_and_imports_equal(seed):
    game = Game(200 + seed)
    for turn in range(300):
        game.move()
        if turn % 25 == 24:
            number = game.random.choice(
                [number for number, _ in undo.offered(game.scene(GM), None, 0).items if number > 5][:8]
            )
            assert game.act(GM, lambda scene, number=number: undo.undo(scene, undo.plan(scene, number)) or told(scene))
            # Reading checks that attempts, encounters and characters still agree.
            read_campaign(exported(game.scene(GM)))
    elsewhere = Game(0)
    import_into(elsewhere.scene(GM), exported(game.scene(GM)))
    assert contents(Scene(elsewhere.db, Caller(1, GM), 2).things) == contents(game.scene(GM).things)


@pytest.mark.parametrize("seed", range(2))
def test_an_erasure_leaves_no_id_and_a_campaign_that_plays_on(seed):
    game, user = Game(300 + seed), 123456789012345678
    game.players = (*game.players[1:], user)
    game.act(user, lambda scene: game.create(scene, user))
    for _ in range(250):
        game.move()
    assert str(user) in "".join(game.db.iterdump())
    assert game.act(user, _erase)
    game.players = game.players[:-1]
    for turn in range(100):
        game.move()
        if turn % 10 == 0 and (offered := undo.offered(game.scene(GM), None, 0).items):
            number = game.random.choice(offered)[0]
            game.act(GM, lambda scene, number=number: undo.undo(scene, undo.plan(scene, number)) or told(scene))
            read_campaign(exported(game.scene(GM)))
    assert str(user) not in "".join(game.db.iterdump())


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(ROLL_WORDS) | st.text(max_size=3), min_size=1, max_size=6).map("".join))
def test_anything_typed_into_roll_is_rolled_or_refused(what):
    def work(scene):
        making.make(scene, actor(scene, None), making.Order(what, visibility="table"))
        assert len(scene.public) == 1 and scene.dice
        return told(scene)

    # It lets nothing but a refusal through, and checks that the card fits.
    _table().act(2, work)
