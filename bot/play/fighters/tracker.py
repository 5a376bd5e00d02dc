"""An encounter as the table may know it."""

from dataclasses import dataclass

from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.harm import Health, health, is_out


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
    health: Health = Health.UNHURT
    conditions: tuple[tuple[str, int | None, bool], ...] = ()
    """Each one's name, the turns left, and whether it controls."""


@dataclass(frozen=True)
class Tracker:
    key: str
    round: int
    public_step: int
    lines: tuple[Line, ...]
    gm_step: int | None = None
    """Only for a GM."""
    defending: tuple[str, ...] = ()
    stalled: bool = False
    won: bool = False
    """There are NPCs in these lines, and all of them are out."""


def _line(combatant: Combatant, character: Character, current: bool, whole: bool) -> Line:
    arcanist, drawn = character.arcanist, character.fluxon and character.fluxon.channelling
    casting = arcanist.concentration if arcanist else None
    conditions = tuple(
        (one.name, one.turns, one.control) for one in character.fighting.conditions if whole or not one.unseen
    )
    if character.npc and not whole:
        spell = casting.spell.name if casting and not casting.unseen else ""
        return Line(character.name, 0, current, spell, health=health(character), conditions=conditions)
    return Line(
        character.name,
        character.owner,
        current,
        casting.spell.name if casting else "",
        combatant.hidden,
        combatant.initiative,
        (character.hp, character.max_hp),
        (arcanist.reserve, arcanist.max_reserve) if arcanist and arcanist.max_reserve else None,
        (casting.gathered, casting.spell.cost) if casting else None,
        (drawn.power, drawn.left) if drawn else None,
        health(character),
        conditions,
    )


def shows_change(encounter: Encounter, before: Character, after: Character) -> bool:
    """Whether the table's tracker needs drawing again for this combatant."""
    seen = encounter.combatant(after.key)
    return bool(seen and not seen.hidden and _line(seen, before, False, False) != _line(seen, after, False, False))


def tracker(scene: Scene, encounter: Encounter, whole: bool = False) -> Tracker:
    """`whole` is for a GM: it adds hidden NPCs, and every NPC's figures."""
    present = lookup.present(scene, encounter)
    lines = (
        _line(one, present[one.key], one.key == encounter.current, whole)
        for one in encounter.combatants
        if whole or not one.hidden
    )
    enemies = [present[one.key] for one in encounter.combatants if present[one.key].npc and (whole or not one.hidden)]
    return Tracker(
        encounter.key,
        encounter.round if whole else encounter.round_in_view,
        encounter.public_step,
        tuple(lines),
        encounter.gm_step if whole else None,
        tuple(dict.fromkeys(present[blow.target].name for blow in encounter.blows)),
        encounter.stalled,
        bool(enemies) and all(map(is_out, enemies)),
    )
