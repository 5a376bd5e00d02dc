"""This module lifts the conditions that last only while a manifestation or a channelling does."""

from bot.play.core.scene import Scene
from bot.play.fighters.storing import store_and_tell
from rules.characters.character import Character
from rules.combat import harm

_CHANNELLED = "channelling:"


def source_of(fluxon: Character) -> str:
    """Return the source that is written on every condition that this fluxon's Powers lay."""
    return _CHANNELLED + fluxon.key


def end(scene: Scene, source: str) -> None:
    """Lift from everyone the conditions that this source sustains."""
    for one in scene.things.containing(Character, f'"source":"{source}"'):
        if any(held.source == source for held in one.fighting.conditions):
            store_and_tell(scene, *harm.changed(one, one.fighting.unsustained(source)))


def lapse(scene: Scene) -> None:
    """Lift whatever has outlasted its channelling, however this action ended that."""
    sources = set()
    for _, before, after in scene.things.changed():
        if isinstance(before, Character) and before.fluxon and before.fluxon.channelling:
            sources.add(source_of(before))
        if isinstance(after, Character):
            sources |= {one.source for one in after.fighting.conditions if one.source.startswith(_CHANNELLED)}
    for source in sorted(sources):
        maker = scene.things.peek(Character, source.removeprefix(_CHANNELLED))
        if not (maker and maker.fluxon and maker.fluxon.channelling):
            end(scene, source)
