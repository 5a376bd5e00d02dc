"""This module plays /move and Close in."""

from typing import NamedTuple

from bot.play.combat import closing, placing, turns, walking
from bot.play.combat.reach import Reach
from bot.play.combat.targets import Wanted, choose
from bot.play.core.questions import ask_first
from bot.play.core.scene import Scene
from bot.play.fighters import fields, lookup
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.walking import Walker
from rules.maps.cells import Cell, cell_called
from rules.maps.ways import Way
from rules.notes import say
from rules.text import shortened


class _Goal(NamedTuple):
    cell: Cell
    character: Character | None = None
    """This is whom to go toward. With None, the move is to the cell itself."""


def on_map(scene: Scene, character: Character) -> Walker:
    """Return a character on their fight's map, and play on in its channel. Refuse if they are on no map."""
    if not character.encounter:
        raise Refusal("{character} is in no encounter.", "Join one with `/combat join`.", character=character.name)
    lookup.on_card(scene, character.encounter)
    return fields.walker(scene, character)


def _toward(scene: Scene, walker: Walker, other: Character) -> _Goal:
    if other.key == walker.character.key:
        closing.require_free_cell(walker, walker.cell)
    closing.require_seen(scene, walker.field, other)
    return _Goal(walker.field.cell_of(other), other)


def _goal(scene: Scene, walker: Walker, wanted: Wanted) -> _Goal:
    """Return the combatant or the cell that was asked for. A combatant's name comes first."""
    reach = Reach(scene, walker.character, helpful=True)
    targets = choose(reach, wanted).targets
    if len(targets) != 1:
        raise Refusal("Give one cell, such as C3, or one combatant to go toward.")
    (target,) = targets
    if other := reach.find(target):
        return _toward(scene, walker, other)
    typed = target if isinstance(target, str) else target.name
    cell = cell_called(typed)
    if cell is None:
        raise Refusal(
            "{typed} is neither a cell nor anyone on the map. Give a cell, such as C3, or a name from the list.",
            typed=shortened(typed, 40),
        )
    closing.require_free_cell(walker, placing.require_floor(scene, walker.field, cell))
    return _Goal(cell)


def _require_may_walk(walker: Walker) -> None:
    character, encounter = walker.character, walker.field.encounter
    closing.require_unrooted(character)
    if not harm.can_act(character):
        raise Refusal("{character} cannot act now, and so cannot move. A GM can move them.", character=character.name)
    if not walker.can_move:
        raise Refusal("{character} has a speed of 0, and cannot move. A GM can move them.", character=character.name)
    if not walker.may_walk:
        raise Refusal(
            "{character} moves on their own turn. Wait for that.",
            character=character.name,
            offer="encounter",
            key=encounter.key,
        )


def _way_to(walker: Walker, goal: _Goal) -> Way:
    """Return the way that a walker takes to a goal, or refuse. Before round 1 it may be of any length."""
    _require_may_walk(walker)
    name, freely = walker.character.name, not walker.field.encounter.round
    if goal.character:
        way = walker.way_toward(goal.cell, freely=freely)
        if len(way) == 1:
            raise Refusal(
                "{name} can get no nearer to {other} now. Do something else, or end the turn.",
                name=name,
                other=goal.character.name,
            )
        return way
    if goal.cell in walker.ways_this_turn.costs:
        return walker.ways_this_turn.to(goal.cell)
    if goal.cell not in walker.all_ways.costs:
        raise Refusal(
            "{name} has no way to {cell}.",
            "A wall, a door or a foe is in it: see `/map show`.",
            name=name,
            cell=goal.cell.name,
        )
    way = walker.all_ways.to(goal.cell)
    if not freely:
        raise Refusal(
            "The way to {cell} is {metres} m, and {name} has {left} m left in this turn. Give a nearer cell.",
            cell=goal.cell.name,
            metres=walker.metres_of(way),
            name=name,
            left=walker.metres_left,
        )
    return way


def _walk(scene: Scene, walker: Walker, goal: _Goal) -> None:
    way = _way_to(walker, goal)
    ask_first(scene, walker.character, [] if walker.character.npc else walking.warnings(scene, walker, way))
    walking.walk(scene, walker, way)


def _put(scene: Scene, walker: Walker, goal: _Goal) -> None:
    """Put a combatant where a GM says, at no cost. Before round 1, an NPC put out of sight is hidden until seen."""
    field, character = walker.field, walker.character
    # It has nothing to warn of, but a Confirm that was meant for an earlier walk must not come to this.
    ask_first(scene, character, [])
    cell = next(field.free_cells_round(goal.cell, {goal.cell, *walker.taken})) if goal.character else goal.cell
    combatant = field.encounter.combatant(character.key)
    assert combatant
    if character.npc and cell not in field.in_sight and not (field.encounter.round or combatant.hidden):
        scene.things.put(field.encounter.with_combatant(combatant.but(hidden=True, until_seen=True)))
    if character.npc and walker.is_up:
        scene.confide(character, say("maps.not_walked"))
    placing.go(scene, character, (walker.cell, cell), "put")
    placing.look_around(scene, character.encounter)


def _gm_walks(scene: Scene, walker: Walker, goal: _Goal) -> bool:
    """Return whether a GM's move is a walk, as it is for an NPC or a character of theirs that is up and can go."""
    is_theirs = walker.character.owner in (0, scene.caller.user)
    can_get_there = goal.character is not None or goal.cell in walker.ways_this_turn.costs
    return is_theirs and walker.is_up and walker.may_walk and can_get_there


def move(scene: Scene, character: Character, wanted: Wanted) -> Character:
    """Move a character to a cell, or toward a combatant, and return them."""
    walker = on_map(scene, character)
    goal = _goal(scene, walker, wanted)
    with scene.things.writing_once():
        if scene.is_gm and not _gm_walks(scene, walker, goal):
            _put(scene, walker, goal)
        else:
            _walk(scene, walker, goal)
        _end_turn_if_stopped(scene, character)
    return scene.things.need(Character, character.key)


def _end_turn_if_stopped(scene: Scene, character: Character) -> None:
    """End the turn of someone who was put out by an attack on their way."""
    walker = fields.walker(scene, character)
    if walker.is_up and harm.is_out(walker.character) and not harm.is_out(character):
        turns.finish(scene, walker.field.encounter)


def close_in(scene: Scene, character: Character, target_key: str) -> Encounter:
    """Walk whoever is up toward a target as far as they can, end their turn, and return the encounter."""
    walker = on_map(scene, character)
    turns.require_defended(scene, walker.field.encounter)
    target = next((one for one in Reach(scene, character).others if one.key == target_key), None)
    if target is None:
        raise Refusal("That target is no longer on the tracker.", "See who is with `/map show`.")
    with scene.things.writing_once():
        _walk(scene, walker, _toward(scene, walker, target))
        return turns.finish(scene, scene.things.need(Encounter, character.encounter))
