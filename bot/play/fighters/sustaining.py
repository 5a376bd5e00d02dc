"""Conditions that last only while a manifestation or a channelling does."""

from bot.play.combat import strikes
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.combat import harm

_CHANNELLED = "channelling:"


def source_of(fluxon: Character) -> str:
    """Of whatever their Powers lay."""
    return _CHANNELLED + fluxon.key


def end(scene: Scene, source: str) -> None:
    """Lift from everyone what it sustains."""
    for one in scene.things.containing(Character, f'"source":"{source}"'):
        if any(held.source == source for held in one.fighting.conditions):
            strikes.play_out(scene, *harm.changed(one, one.fighting.unsustained(source)))


def lapse(scene: Scene) -> None:
    """Nothing outlasts its channelling, whatever this action did to the fluxon."""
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
