"""The start and the end of a character's turn, in an encounter or out of one."""

from bot.play import channelling, roster
from bot.play.combat import field, strikes
from bot.play.scene import Scene
from rules.base import Refusal
from rules.character import Character
from rules.combat import turn
from rules.notes import say

MAX_TURNS = 100


def end(scene: Scene, character: Character) -> Character:
    return strikes.play_out(scene, *turn.end(channelling.end_turn(scene, character)))


def begin(scene: Scene, character: Character) -> Character:
    return strikes.play_out(scene, *turn.begin(field.fighter(scene, character), scene.house, scene.die))


def take(scene: Scene, character: Character, count: int) -> Character:
    """End a turn and begin the next, outside an encounter."""
    if character.encounter:
        raise Refusal(
            f"{character.name} is in an encounter, where turns pass with Next or /combat next.",
            "encounter",
            character.encounter,
        )
    if not 1 <= count <= MAX_TURNS:
        raise Refusal(f"Take 1 to {MAX_TURNS} turns at a time.")
    scene.tell(character, say("combat.turns_pass", turns=count, one=count == 1))
    for _ in range(count):
        character = begin(scene, end(scene, character))
    return roster.acted(scene, character)
