"""This module works out what the table may know of an ask, which is all but its lines of effects."""

from typing import NamedTuple

from bot.play.asks.answering import KIND
from bot.play.core import roster
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.rolls.ask import Ask, Asked


class AskView(NamedTuple):
    """An AskView is what the table's card for an ask is drawn from."""

    key: str
    roll: str
    blind: bool
    asked: list[Asked]
    players: list[int]
    """These are the ids of the players who are awaited."""


def table_view(scene: Scene, ask: Ask) -> AskView:
    """Return the table's view, with the present names of players' characters. An NPC's new name could be a secret."""
    present = scene.things.peek_all(Character, [one.who.key for one in ask.asked])
    names = {key: roster.ref(one) for key, one in present.items() if not one.npc}
    asked = [
        one.model_copy(
            update={"who": names.get(one.who.key, one.who), "notes": tuple(note.naming(names) for note in one.notes)}
        )
        for one in ask.asked
    ]
    players = dict.fromkeys(present[key].owner for key in ask.awaited)
    return AskView(ask.key, ask.roll, ask.blind, asked, list(players))


def awaiting(scene: Scene, character: Character) -> list[Ask]:
    """Return the asks that await a character, of those that the caller can see."""
    asks = (ask for ask in scene.things.live(Ask) if character.key in ask.awaited)
    return [ask for ask in asks if scene.sees_card(KIND, ask.key, ask.site)]
