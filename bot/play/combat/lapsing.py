"""Turns that pass all at once, outside an encounter: on the clock, in an imprint or in a rest."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.play.combat import lookup, strikes
from bot.play.core.scene import Scene, Told
from bot.play.flux import channelling
from rules.characters.character import Character
from rules.combat import turn
from rules.gm.clock import TURNS_A_MINUTE


def conditions(scene: Scene, character: Character, minutes: int) -> Character:
    if not character.fighting.timed:
        return character
    fighter = lookup.fighter(scene, character)
    return strikes.play_out(scene, *turn.passed(fighter, minutes * TURNS_A_MINUTE, scene.house, scene.die))


def off_the_clock(scene: Scene, character: Character, minutes: int) -> Character:
    return channelling.outlast(scene, conditions(scene, character, minutes), minutes, on_clock=False)


@contextmanager
def kept_from_table(scene: Scene, character: Character) -> Iterator[None]:
    """If they were last played where this table cannot see, what is told meanwhile goes to their player and the GMs."""
    start, seen = len(scene.told), scene.table_sees(character.site)
    yield
    if not seen:
        scene.told[start:] = [
            Told(one.note, owner=character.owner) if one.public else one for one in scene.told[start:]
        ]
