"""Seeded random giving never makes or loses anything, whatever is undone and whoever is erased."""

from collections import Counter

import pytest

from bot.cards.core.card import Answer
from bot.cards.holdings import handed_over
from bot.play.characters import lifecycle
from bot.play.core.roster import actor
from bot.play.history import undo
from bot.play.holdings import giving
from bot.play.privacy import erasure
from bot.store.journal import journal
from rules.characters import counters
from rules.characters.character import Character
from tests.support.game import GM, PLAYERS, Game


def held(characters):
    total = Counter()
    for one in characters:
        total.update({**one.items, **{name: counter.value for name, counter in one.counters.items()}})
    return total


class Market(Game):
    """Everyone starts with some of each, and two of them are near a limit."""

    def create(self, scene, user):
        purse = counters.Counter(value=20, maximum=25 if user == PLAYERS[0] else None)
        rope = 997 if user == PLAYERS[1] else 3
        lifecycle.add(scene, user == GM, name=f"Trader {user}", counters={"Gold": purse}, items={"Rope": rope})
        return Answer()

    def characters(self):
        return self.scene(GM).things.all(Character)

    def give(self, scene):
        name, to = self.random.choice(["Gold", "Rope"]), self.random.choice(self.characters()).name
        giving.give(scene, actor(scene, None), name, to, self.random.choice([1, 1, 2, 5, 20]))
        return handed_over(scene)

    def erase(self, scene):
        erasure.erase(scene)
        return Answer()

    def undo(self, scene, first):
        later = [number for number in journal.undoable(scene.things) if number > first]
        if later:
            undo.undo(scene, undo.plan(scene, self.random.choice(later)))
        return Answer()


@pytest.mark.parametrize("seed", range(30))
def test_giving_never_makes_or_loses_anything(seed):
    game, done = Market(seed), Counter()
    start, first = held(game.characters()), max(journal.undoable(game.scene(GM).things))
    left_with_the_erased, players = Counter(), game.random.sample(PLAYERS, len(PLAYERS))
    for step in range(90):
        if step in (30, 60):
            user = players.pop()
            left_with_the_erased.update(held(one for one in game.characters() if one.owner == user))
            assert game.act(user, game.erase)
        elif game.random.random() < 0.3:
            done["undo", game.act(GM, lambda scene: game.undo(scene, first))] += 1
        else:
            done["give", game.act(game.random.choice([GM, *players]), game.give)] += 1
        assert held(game.characters()) + left_with_the_erased == start, step
    assert done["give", True] > 10 and done["give", False] and done["undo", True] > 3
