"""This module makes the view of an encounter that its tracker is drawn from. The table's view holds no secret."""

from dataclasses import dataclass

from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.harm import Health, health
from rules.combat.sides import are_all_enemies_out, unusual_side
from rules.effects.clauses import Side


@dataclass(frozen=True)
class Line:
    """A Line is one combatant's row. A figure is None if they lack it, or if the reader may not know it."""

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
    """This is the Power that they are channelling, and its turns left."""
    health: Health = Health.UNHURT
    conditions: tuple[tuple[str, int | None, bool], ...] = ()
    """This gives each condition's name, its turns left, and whether it controls."""
    side: Side | None = None
    """This is set only for someone who is not on their usual side."""
    shots_left: tuple[tuple[str, int], ...] = ()
    recharging: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tracker:
    key: str
    round: int
    public_step: int
    lines: tuple[Line, ...]
    gm_step: int | None = None
    """Only a GM's view has this."""
    defending: tuple[str, ...] = ()
    stalled: bool = False
    won: bool = False
    """There are enemies in these lines, and all of them are out."""
    waiting: int = 0
    """This counts the enemies who have yet to be brought in. Only a GM's view has it."""


def line_of(
    combatant: Combatant, character: Character, audience: Audience, *, current: bool = False, with_shots: bool = True
) -> Line:
    """Return a combatant's row as that audience may know it."""
    for_gm = audience is Audience.GMS
    arcanist = character.arcanist
    casting = arcanist.concentration if arcanist else None
    drawn = character.fluxon.channelling if character.fluxon else None
    known = (one for one in character.fighting.conditions if for_gm or not one.unseen)
    conditions = tuple((one.name, one.turns, one.control) for one in known)
    side = unusual_side(character)
    if character.npc and not for_gm:
        spell = casting.spell.name if casting and not casting.unseen else ""
        return Line(character.name, 0, current, spell, health=health(character), conditions=conditions, side=side)
    return Line(
        name=character.name,
        owner=character.owner,
        current=current,
        spell=casting.spell.name if casting else "",
        hidden=combatant.hidden,
        initiative=combatant.initiative,
        hp=(character.hp, character.max_hp),
        reserve=(arcanist.reserve, arcanist.max_reserve) if arcanist and arcanist.max_reserve else None,
        progress=(casting.gathered, casting.spell.cost) if casting else None,
        power=(drawn.power, drawn.left) if drawn else None,
        health=health(character),
        conditions=conditions,
        side=side,
        shots_left=tuple(character.fighting.shots_left.items()) if with_shots else (),
        recharging=tuple(character.fighting.recharging),
    )


def shows_change(encounter: Encounter, before: Character, after: Character) -> bool:
    """Return whether the table's tracker shows this change to a combatant."""
    combatant = encounter.combatant(after.key)
    if combatant is None or combatant.hidden:
        return False
    return line_of(combatant, before, Audience.TABLE) != line_of(combatant, after, Audience.TABLE)


_NOT_ON_TRACKER = {"used", "ending", "prompts", "board"}


def may_show_change(before: Encounter, after: Encounter) -> bool:
    """Return whether a tracker could show this change to an encounter. Counting an action does not show."""
    return any(value != getattr(before, name) for name, value in after if name not in _NOT_ON_TRACKER)


def tracker(scene: Scene, encounter: Encounter, audience: Audience = Audience.TABLE) -> Tracker:
    """Return an encounter as that audience may know it. GMs also get the hidden NPCs, and every NPC's figures."""
    for_gm = audience is Audience.GMS
    present = lookup.present(scene, encounter)
    shown = [one for one in encounter.combatants if for_gm or not one.hidden]
    return Tracker(
        key=encounter.key,
        round=encounter.round if for_gm else encounter.round_in_view,
        public_step=encounter.public_step,
        lines=tuple(
            line_of(
                one, present[one.key], audience, current=one.key == encounter.current, with_shots=scene.house.ammunition
            )
            for one in shown
        ),
        gm_step=encounter.gm_step if for_gm else None,
        defending=tuple(dict.fromkeys(present[blow.target].name for blow in encounter.blows)),
        stalled=encounter.stalled,
        won=are_all_enemies_out(present[one.key] for one in shown),
        waiting=encounter.waiting_count if for_gm else 0,
    )
