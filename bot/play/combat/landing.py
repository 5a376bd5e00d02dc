"""This module asks the map whom a strike falls on as it goes off, and moves those whom it pushes or teleports."""

import math
from collections.abc import Container, Sequence
from typing import NamedTuple

from bot.play.combat import placing
from bot.play.combat.reach import Reach
from bot.play.core import roster
from bot.play.core.scene import Audience, Scene, Told
from bot.play.fighters import fields, storing, telling
from rules.characters.character import Character
from rules.combat import aiming, harm
from rules.combat.field import Field
from rules.combat.resolving import StrikeResult
from rules.combat.strike import Strike
from rules.combat.walking import Walker
from rules.effects.amounts import rolled
from rules.effects.clauses import Burst, Move, Travel
from rules.maps.cells import Cell, cell_called
from rules.notes import say
from rules.spells.arcanist import Target
from rules.spells.casting import Cause


class Landing(NamedTuple):
    """A Landing says whom a strike falls on."""

    strike: Strike
    targets: tuple[Target, ...]
    first_index: int = 0
    """This is 1 if none of the targets takes the direct hit."""
    unseen: tuple[Character, ...] = ()
    """These NPCs are in its area too, and the table does not see them."""
    is_by_map: bool = False
    """The map chose the targets, so having none does not mean that none was named."""
    is_area: bool = False


def cell_aimed_at(field: Field, reach: Reach, target: Target) -> Cell | None:
    """Return the cell of a target, which is a combatant or a cell's name, or None for any other text."""
    if character := reach.find(target):
        return field.cell_of(character)
    cell = cell_called(target) if isinstance(target, str) else None
    return cell if cell and field.layout.has(cell) else None


def in_area(
    scene: Scene,
    field: Field,
    maker: Character | None,
    strike: Strike,
    aim: Cell,
    named: Character | None,
    most: int | None,
) -> Landing:
    """Return whom an area catches, up to `most` of them, and mark on the map as much of it as the table sees."""
    origin = field.cell_of(maker) if maker else aim
    cells = aiming.cells_covered(field, strike, origin, aim)
    seen, unseen = aiming.catch(field, strike, maker, cells, aim, named, most)
    # An area's outline would show where its maker or its named target is.
    if all(field.is_seen(one) for one in (maker, named) if one) and cells & field.in_sight:
        scene.table_saw_map_change = True
        placing.change_board(scene, field.encounter.key, last_way=(), last_area=cells & field.in_sight)
    if isinstance(strike.shape, Burst) and not strike.is_round_maker:
        strike = strike.but(centre=aim)
    return Landing(strike, tuple(map(roster.ref, seen)), 0 if named else 1, tuple(unseen), is_by_map=True, is_area=True)


def _is_reached(field: Field, maker: Character, strike: Strike, cell: Cell, *, is_someone: bool) -> bool:
    if not is_someone and aiming.is_only_a_direction(strike):
        return True
    return aiming.reaches(field, strike, field.cell_of(maker), cell)


def lost_from_sight(scene: Scene, maker: Character, named: Sequence[Target]) -> list[Target]:
    """Return the targets of a player's strike that the party no longer sees, which it misses wherever they are."""
    field, reach = fields.need(scene, maker.encounter), Reach(scene, maker)
    return [one for one in named if not maker.npc and (found := reach.find(one)) and not field.is_seen(found)]


def find(
    scene: Scene,
    maker: Character,
    strike: Strike,
    named: Sequence[Target],
    lost: Container[Target],
    most: int | None,
    audience: Audience,
) -> Landing:
    """Return whom a strike falls on from where everyone stands now. It misses those `lost` or out of reach."""
    field = fields.need(scene, maker.encounter)
    reach = Reach(scene, maker)
    if strike.teleport:
        named = [one for one in named if reach.find(one) or not cell_aimed_at(field, reach, one)]
    missed = []
    for target in named:
        cell, character = cell_aimed_at(field, reach, target), reach.find(target)
        if cell and (target in lost or not _is_reached(field, maker, strike, cell, is_someone=character is not None)):
            missed.append(target)
            if character:
                telling.tell(scene, character, say("maps.out_of_reach"), audience)
            else:
                scene.tell(maker, say("maps.falls_short", cell=cell.name), Audience.GMS)
    reached = tuple(one for one in named if one not in missed)

    aim = cell_aimed_at(field, reach, reached[0]) if reached else None
    # A spell that took several turns has no range yet.
    strike = aiming.at_range(field, strike, field.cell_of(maker), aim)
    if strike.shape and (aim or not named or strike.is_round_maker):
        first = reach.find(reached[0]) if reached else None
        return in_area(scene, field, maker, strike, aim or field.cell_of(maker), first, most)
    return Landing(strike, reached, int(bool(missed) and missed[0] == named[0]), is_by_map=bool(missed))


def _metres_of(scene: Scene, travel: Travel, walker: Walker) -> int:
    """Roll how far a move or a teleport goes, and tell the dice if it has any."""
    metres = rolled(aiming.in_figures(travel, walker), scene.die)
    if not travel.amount.isdecimal():
        scene.tell(walker.character, say("maps.distance", working=metres.working, metres=metres.total), Audience.GMS)
    return metres.total


def travel(scene: Scene, character: Character, strike: Strike, aim: Cell | None) -> None:
    """Give a character the strike's further metres to walk, and take them where it teleports."""
    for clause in strike.effects:
        if not isinstance(clause.what, Travel):
            continue
        walker = fields.walker(scene, character)
        if character.fighting.rooted or (isinstance(clause.what, Move) and not walker.is_up):
            scene.tell(character, say("maps.cannot_go"), Audience.GMS)
        elif isinstance(clause.what, Move):
            metres = _metres_of(scene, clause.what, walker)
            placing.change_board(
                scene, character.encounter, stride=walker.stride.but(extra=walker.stride.extra + metres)
            )
            scene.table_saw_map_change |= not character.npc
            scene.tell(character, say("maps.more_to_walk", metres=metres), Audience.GMS)
        elif aim:
            _teleport(scene, walker, aiming.end_of_teleport(walker, aim, _metres_of(scene, clause.what, walker)))


def _teleport(scene: Scene, walker: Walker, end: Cell) -> None:
    character, field = walker.character, walker.field
    if end == walker.cell:
        scene.tell(character, say("maps.no_nearer"), Audience.of(hidden=not field.is_seen(character)))
    else:
        placing.go(scene, character, (walker.cell, end), "teleports", field.layout.distance(walker.cell, end))
        placing.look_around(scene, character.encounter)


def keep_from_table(scene: Scene, start: int, reader: int = 0) -> None:
    """Leave to the GMs alone all that has been told from that index on, since it befell NPCs out of sight."""
    scene.told[start:] = [Told(one.note, owner=reader, urgent=True) for one in scene.told[start:]]


def _push(scene: Scene, result: StrikeResult) -> None:
    """Move those whom a strike pushes. The farthest go first, and so are not in the others' way."""
    pushes = [
        (target.character, event.metres)
        for target in result.targets
        for event in target.events
        if target.character and isinstance(event, harm.Pushed) and event.metres
    ]
    field = fields.under(scene, pushes[0][0]) if pushes else None
    if field is None:
        return
    makers_cell = field.board.cells.get(result.attacker.key) if result.attacker else None
    centre = result.strike.centre or makers_cell
    if centre is None:
        return
    cells = field.board.cells
    for character, metres in sorted(pushes, key=lambda pair: -math.dist(cells[pair[0].key], centre)):
        walker = fields.walker(scene, character)
        # Whoever is at a burst's very centre has no other way to go than away from its maker.
        away_from = makers_cell if walker.cell == centre and makers_cell else centre
        way = aiming.way_of_push(walker.field, character, metres, away_from)
        if len(way) > 1:
            placing.go(scene, walker.character, way, "pushed", field.layout.distance(way[0], way[-1]))
        else:
            scene.tell(character, say("maps.not_moved"), Audience.of(hidden=not walker.field.is_seen(character)))
        start = len(scene.told)
        storing.store_and_tell(scene, *harm.interrupted(scene.things.need(Character, character.key), Cause.MOVING))
        if not (walker.field.is_seen(character) or fields.need(scene, character.encounter).is_seen(character)):
            keep_from_table(scene, start)


def after_strike(scene: Scene, result: StrikeResult) -> None:
    """Move those whom a strike that has landed pushes, and those who must make room for one whom it has raised."""
    _push(scene, result)
    for key in {one.encounter for one in result.characters}:
        placing.look_around(scene, key)
