"""This module finds the cells on which newcomers enter a fight's map."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from bot.play.combat.placing import require_floor
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import fields
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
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


def spots_for(
    scene: Scene, encounter: Encounter, newcomer: Character, side: Side, wanted: Sequence[Cell | None], *, hidden: bool
) -> list[Spot | None]:
    """Return a free spot at or round each of the `wanted` cells, for newcomers who are alike.

    For None, the rules choose. With no map, every spot is None.
    """
    field = fields.of(scene, encounter)
    if field is None:
        return [None] * len(wanted)
    in_sight = field.in_sight_on_arrival
    taken = field.cells_taken_by(field.everyone) if hidden else field.cells_taken_by(field.fight.in_view) & in_sight
    if newcomer.npc:
        taken |= field.cells_taken_by(field.everyone) - field.in_sight
    spots: list[Spot | None] = []
    for centre, alike in groupby(wanted):
        if centre is None:
            free = field.cells_for_newcomers(side, taken)
        else:
            free = field.cells_for_npcs_at(centre, taken) if newcomer.npc else field.free_cells_round(centre, taken)
        # Nobody can be said to see a cell that a GM chose until a player is there.
        seen = field.in_sight if centre else in_sight
        for cell in islice(free, len(list(alike))):
            taken.add(cell)
            spots.append(Spot(cell, unseen=newcomer.npc and not hidden and cell not in seen))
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
