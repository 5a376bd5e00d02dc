"""Properties of random play."""

from collections import Counter

import pytest

from bot.cards import history as history_cards
from bot.cards import live
from bot.cards.story import told
from bot.files.campaign import read_campaign, write_campaign
from bot.play import campaigns, undo
from bot.play.scene import Caller, Scene
from bot.store import journal
from rules.fluxon.attempt import OPEN, Attempt
from tests.game import GM, Game, fits

SPENDS = {"ask", "imprint", "unmake", "control"}


def balances(state):
    return {character.key: character.fluxon.points for character in state["character"]}


def test_points_pledges_and_a_way_out():
    done = Counter()
    for seed in range(8):
        game = Game(seed)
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


@pytest.mark.parametrize("seed", range(4))
def test_any_action_then_undo_restores_the_state(seed):
    game, undone = Game(100 + seed), 0
    for _ in range(300):
        before, offered = game.state(), undo.recent(game.scene(GM))[0][0]
        game.move()
        latest = undo.recent(game.scene(GM))[0][0]
        assert latest != offered or game.state() == before
        if latest != offered and game.random.random() < 0.5:
            fits(history_cards.undo_card(undo.recent(game.scene(GM)), latest, undo.plan(game.scene(GM), latest)))
            assert game.act(GM, lambda scene, number=latest: undo.undo(scene, undo.plan(scene, number)) or told(scene))
            assert game.state() == before
            undone += 1
    assert undone > 15


@pytest.mark.parametrize("seed", range(4))
def test_undoing_older_actions_leaves_a_campaign_that_exports_and_imports_equal(seed):
    game = Game(200 + seed)
    for turn in range(300):
        game.move()
        if turn % 25 == 24:
            number = game.random.choice([number for number, _ in undo.recent(game.scene(GM)) if number > 5][:8])
            assert game.act(GM, lambda scene, number=number: undo.undo(scene, undo.plan(scene, number)) or told(scene))
            # Reading checks that attempts, encounters and characters still agree.
            read_campaign(write_campaign(campaigns.export(game.scene(GM)))[1])
    archive, elsewhere = campaigns.export(game.scene(GM)), Game(0)
    campaigns.restore(elsewhere.scene(GM), read_campaign(write_campaign(archive)[1]))
    assert campaigns.export(Scene(elsewhere.db, Caller(1, GM), 2)) == archive
