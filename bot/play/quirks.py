"""The quirks that channelling leaves, which only a GM names or removes."""

from bot.play.scene import Scene
from bot.store.records import Omen
from rules.base import Refusal
from rules.character import Character
from rules.notes import say
from rules.text import fold, match, suggestion


def add(scene: Scene, character: Character, *quirks: str, answering: Omen | None = None) -> None:
    """Naming a quirk also answers a failed Will roll that was waiting for one."""
    scene.require_gm()
    character = scene.things.put(character.but(quirks=(*character.quirks, *quirks)))
    scene.tell(character, say("gm.quirk", quirks=character.quirks[-len(quirks) :]))
    waiting = (omen for omen in scene.things.all(Omen) if omen.kind == "quirk" and omen.who == character.key)
    if omen := answering or next(waiting, None):
        scene.things.drop(omen)


def remove(scene: Scene, character: Character, quirk: str) -> None:
    scene.require_gm()
    # Autocomplete can send only the first hundred characters.
    name = match(quirk, character.quirks) or next(
        (known for known in character.quirks if fold(known[:100]) == fold(quirk)), None
    )
    if name is None:
        raise Refusal(f"{character.name} has no such quirk.{suggestion(quirk, character.quirks)} See /character show.")
    index = character.quirks.index(name)
    scene.things.put(character.but(quirks=character.quirks[:index] + character.quirks[index + 1 :]))
    scene.tell(character, say("gm.quirk_removed", quirk=name))
