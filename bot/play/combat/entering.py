"""This module finds the cells on which newcomers enter a fight's map."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from bot.play.combat.placing import require_floor
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.combat.plans import Enemies
from rules.combat.sides import usual_side
from rules.effects.clauses import Side
from rules.maps.board import MOST_REMEMBERED
from rules.maps.cells import Cell, require_cell


class Spot(NamedTuple):
    """A Spot is where a newcomer enters a map."""

    cell: Cell
    unseen: bool = False
    """They are an NPC whom the party cannot see there, so they are hidden until it does."""


def cell_given(scene: Scene, encounter: Encounter, typed: str | None) -> Cell | None:
    """Return the cell of a command's `at`, if it was given. Refuse one on which nobody could join."""
    if typed is None:
        return None
    field, cell = fields.need(scene, encounter.key), require_cell(typed)
    return cell if cell in field.in_sight_on_arrival else require_floor(scene, field, cell)


def _cells_taken(field: Field, *, for_npc: bool, hidden: bool) -> set[Cell]:
    """Return the cells that a newcomer cannot have. Where the table sees one appear depends on no unseen NPC."""
    taken = field.cells_taken_by(field.everyone)
    if hidden:
        return taken
    seen_taken = field.cells_taken_by(field.fight.in_view) & field.in_sight_on_arrival
    return seen_taken | (taken - field.in_sight) if for_npc else seen_taken


def _cells_for_npcs(field: Field, centre: Cell, taken: set[Cell], *, hidden: bool) -> Iterator[Cell]:
    """Yield the cells for NPCs that are wanted at one, and refuse if more are needed than it has room for."""
    yield from field.cells_for_group_at(centre, taken, hidden=hidden)
    raise Refusal(
        "There is not enough room near {cell}, short of passing a wall or coming into sight, so nobody was added.",
        "Add fewer, or give another cell.",
        cell=centre.name,
    )


def on_free_cells(scene: Scene, encounter: Encounter, enemies: Enemies) -> Enemies:
    """Return a prepared fight's enemies with the nearest free cell in place of any that is now taken or solid.

    If that would bring one of them from out of sight into it, they all come in hidden.
    """
    field = fields.of(scene, encounter) if enemies.cells else None
    if field is None:
        return enemies
    taken, cells = _cells_taken(field, for_npc=True, hidden=enemies.hidden), []
    for saved in enemies.cells:
        cells.append(next(field.free_cells_round(saved, taken)))
        taken.add(cells[-1])
    moves, in_sight = zip(enemies.cells, cells, strict=True), field.in_sight_on_arrival
    is_given_away = any(saved not in in_sight and cell in in_sight for saved, cell in moves)
    return enemies.but(cells=cells, hidden=enemies.hidden or is_given_away)


def comes_in_view(scene: Scene, encounter: Encounter, enemies: Enemies) -> bool:
    """Return whether the table would see all of a prepared fight's enemies come in."""
    placed, field = on_free_cells(scene, encounter, enemies), fields.of(scene, encounter)
    return not placed.hidden and (field is None or field.in_sight.issuperset(placed.cells))


def spots_for(
    scene: Scene, encounter: Encounter, newcomer: Character, side: Side, wanted: Sequence[Cell | None], *, hidden: bool
) -> list[Spot | None]:
    """Return a free spot at or round each of the `wanted` cells, for newcomers who are alike.

    For None, the rules choose. With no map, every spot is None.
    """
    field = fields.of(scene, encounter)
    if field is None:
        return [None] * len(wanted)
    taken = _cells_taken(field, for_npc=newcomer.npc, hidden=hidden)
    spots: list[Spot | None] = []
    for centre, alike in groupby(wanted):
        if centre is None:
            free = field.cells_for_newcomers(side, taken)
        elif newcomer.npc:
            free = _cells_for_npcs(field, centre, taken, hidden=hidden)
        else:
            free = field.free_cells_round(centre, taken)
        # Nobody can be said to see a cell that a GM chose until a player is there.
        in_sight = field.in_sight if centre else field.in_sight_on_arrival
        for cell in islice(free, len(list(alike))):
            taken.add(cell)
            spots.append(Spot(cell, unseen=newcomer.npc and not hidden and cell not in in_sight))
    return spots


def spot_for(
    scene: Scene, encounter: Encounter, character: Character, side: Side | None, at: Cell | None
) -> Spot | None:
    """Return where a character enters the encounter's map. One who rejoins it comes back where they left."""
    if encounter.board is None or character.encounter:
        return None
    left_at = encounter.board.cells.get(character.key)
    if at and left_at and encounter.round and not scene.is_gm:
        raise Refusal(
            "{character} rejoins where they left, at {cell}. Leave at out.", character=character.name, cell=left_at.name
        )
    hidden = scene.audience_of(character) is Audience.GMS
    side = side or usual_side(character)
    return spots_for(scene, encounter, character, side, [at or left_at], hidden=hidden)[0]


def with_newcomer(encounter: Encounter, key: str, spot: Spot | None) -> Encounter:
    """Return the encounter with a newcomer on their spot. The oldest leavers' cells are forgotten if need be."""
    if encounter.board is None or spot is None:
        return encounter
    cells = {**encounter.board.cells, key: spot.cell}
    leavers = [one for one in cells if one not in encounter.keys]
    for leaver in leavers[: max(0, len(cells) - MOST_REMEMBERED)]:
        del cells[leaver]
    return encounter.but(board=encounter.board.but(cells=cells))
