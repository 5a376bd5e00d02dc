"""An encounter as the table may know it."""

from dataclasses import dataclass

from bot.play.scene import Scene
from rules.character import Character
from rules.encounter import Combatant, Encounter


@dataclass(frozen=True)
class Line:
    name: str
    owner: int
    current: bool
    spell: str = ""
    hidden: bool = False
    initiative: float | None = None
    hp: tuple[int, int] | None = None
    reserve: tuple[int, int] | None = None
    progress: tuple[int, int] | None = None
    power: tuple[int, int] | None = None


@dataclass(frozen=True)
class Tracker:
    key: str
    round: int
    number: int
    lines: tuple[Line, ...]


def _line(combatant: Combatant, character: Character, current: bool, whole: bool) -> Line:
    arcanist, drawn = character.arcanist, character.fluxon and character.fluxon.channelling
    casting = arcanist.concentration if arcanist else None
    if character.npc and not whole:
        return Line(character.name, 0, current, casting.spell.name if casting and not casting.unseen else "")
    return Line(
        character.name,
        character.owner,
        current,
        casting.spell.name if casting else "",
        combatant.hidden,
        combatant.initiative,
        (character.hp, character.max_hp),
        (arcanist.reserve, arcanist.max_reserve) if arcanist else None,
        (casting.gathered, casting.spell.cost) if casting else None,
        (drawn.power, drawn.left) if drawn else None,
    )


def tracker(scene: Scene, encounter: Encounter, whole: bool = False) -> Tracker:
    """`whole` is for a GM: it adds hidden NPCs, and every NPC's figures."""
    lines = (
        _line(one, scene.things.need(Character, one.key), one.key == encounter.current, whole)
        for one in encounter.combatants
        if whole or not one.hidden
    )
    return Tracker(encounter.key, encounter.round, encounter.number, tuple(lines))
