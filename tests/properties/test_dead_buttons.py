"""No card of random play offers what is refused for everyone who can see it."""

import pytest

from bot.cards.core.card import Answer, Button, Card, Press
from bot.play.combat import joining
from tests.support.game import GM, PLAYERS, Game

pytestmark = pytest.mark.slow

ONLOOKER = 6
"""Has a character and never plays, so is free to join anything."""
TABLE = (GM, *PLAYERS, ONLOOKER)
VEILED = {"attack", "spellmenu", "item"}
"""An NPC's public turn card has these whatever it can do, or it would give that away."""


def dead_on(game, card, reader):
    veiled = VEILED if any(button.press.verb == "npcflux" for button in card.buttons) else ()
    # For all that the table knows, hidden NPCs are on an empty tracker.
    veiled = {"next"} if card.text == "Nobody has joined yet." else veiled
    return {verb: why for verb, why in game.dead(card, reader, TABLE) if verb not in veiled}


def test_the_walk_sees_a_dead_button():
    game = Game(0)
    card = Card(buttons=(Button("Find", Press("find", "c1")), Button("Release", Press("release", "c1"))))
    assert dead_on(game, card, 0).keys() == {"release"}
    assert dead_on(game, card, PLAYERS[1]).keys() == {"find", "release"}


@pytest.mark.parametrize("seed", range(4))
def test_every_button_works_for_someone(seed):
    game, dead, verbs = Game(400 + seed), {}, set()
    game.act(ONLOOKER, lambda scene: game.create(scene, ONLOOKER))
    if fight := seed % 2:
        game.act(GM, lambda scene: Answer(live=("encounter", joining.start(scene).key)))
        (join,) = (one.press for one in game.cards[-1].buttons if one.press.verb == "enter")
        assert all(game.press(user, join) for user in (GM, *PLAYERS[:3]))
    for turn in range(200):
        game.drawn = []
        game.move()
        # These must stay true for as long as they are not drawn again.
        standing = [one for (kind, *_), one in game.showing.items() if one[0] and kind in ("attempt", "omen")]
        for card, reader in (*game.drawn, *standing * (turn % 50 == 49)):
            dead |= dead_on(game, card, reader)
            verbs |= {button.press.verb for button in card.buttons}
    assert not dead, str(dead)
    assert {"use", "release", "ask", *["next"] * fight} <= verbs
