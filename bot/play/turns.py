"""What the start and the end of a turn do to a character."""

from bot.play import channelling, roster, spell_notes
from bot.play.scene import Scene
from rules.arcanist import casting
from rules.base import Refusal
from rules.character import Character
from rules.text import counted

MAX_TURNS = 100


def end(scene: Scene, character: Character) -> Character:
    character = channelling.end_turn(scene, character)
    return character.but(arcanist=casting.end_turn(character.arcanist)) if character.arcanist else character


def begin(scene: Scene, character: Character) -> Character:
    if character.arcanist is None:
        return character
    arcanist, events = casting.begin_turn(character.arcanist, scene.house)
    spell_notes.tell(scene, character, events)
    return character.but(arcanist=arcanist)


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
    scene.tell(character, "", f"{counted(count, 'turn')} pass{'es' if count == 1 else ''}.")
    for _ in range(count):
        character = begin(scene, end(scene, character))
    return roster.acted(scene, character)
