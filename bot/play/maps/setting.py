"""This module lets a GM give a fight a map, change its scale, start and solid cells, and take it away."""

import re

from bot.play.combat import joining, placing
from bot.play.core.scene import Scene
from bot.play.fighters import fields, lookup
from bot.play.maps import storing
from rules.base import Refusal, given
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.combat.sides import own_side
from rules.maps.battle_map import BattleMap
from rules.maps.board import Board, Layout
from rules.maps.cells import Cell, block, require_cell
from rules.maps.terrain import Terrain
from rules.maps.ways import cells_round
from rules.notes import say


def _nearest_floor(terrain: Terrain, cell: Cell) -> Cell:
    found = next(cells_round(terrain, cell), None)
    if found is None:
        raise Refusal("That would leave no cell on which anyone can stand, so nothing was changed.")
    return found


def _usual_start(battle_map: BattleMap) -> Cell:
    """Return where the party begins unless a GM says: by the first door, amid any walls, or else at the left edge."""
    if battle_map.doors:
        line = battle_map.doors[0].line
        return Cell(max(0, int(line.x1)), max(0, int(line.y1)))
    return Cell(battle_map.width // 2 if battle_map.walls else 0, battle_map.height // 2)


def _with_start(scene: Scene, layout: Layout, typed: str) -> Layout:
    start = layout.require_on_map(require_cell(typed))
    if not fields.terrain(scene, layout).is_floor(start):
        raise Refusal("{cell} is solid, or a wall runs through it. Give another start.", cell=start.name)
    return layout.but(start=start)


def _place_afresh(scene: Scene, encounter: Encounter, layout: Layout, staying: dict[str, Cell]) -> None:
    """Put a fight on a layout, with some on the cells given and the others placed like newcomers, players first."""
    present = lookup.present(scene, encounter)
    terrain, cells = fields.terrain(scene, layout), dict(staying)
    in_view = set(encounter.in_view)
    for character in sorted(present.values(), key=lambda one: (one.npc, one.key not in in_view)):
        if character.key not in cells:
            placed = encounter.but(combatants=[one for one in encounter.combatants if one.key in cells])
            field = Field(lookup.fight(scene, placed), Board(layout=layout, cells=cells), terrain)
            others = field.fight.in_view if character.key in in_view else field.everyone
            cells[character.key] = next(field.cells_for_newcomers(own_side(character), field.cells_taken_by(others)))
    # A new cell that the bot chose must not reveal an NPC that the GM had put out of sight.
    combatants = [one if one.key in staying else one.but(until_seen=False) for one in encounter.combatants]
    scene.things.put(encounter.but(combatants=combatants, board=Board(layout=layout, cells=cells)))
    placing.look_around(scene, encounter.key)


def give(scene: Scene, battle_map: BattleMap, scale: float | None, start: str | None) -> Field:
    """Put the fight here on a map, and return it. If there is no fight here, one is begun.

    On a map of the same size as its last, whoever still has floor under them keeps their cell.
    """
    scene.require_gm()
    scene.discreet = True
    encounter = lookup.here(scene) if lookup.at_site(scene) else joining.start(scene)
    # The same map may be stored already, and undoing its first upload must not take it from this fight.
    battle_map = scene.things.get(BattleMap, battle_map.key) or scene.things.put(battle_map)
    doors = ["open" if door.open else "shut" for door in battle_map.doors]
    layout = Layout(
        map_key=battle_map.key, width=battle_map.width, height=battle_map.height, doors=doors, **given(scale=scale)
    )
    terrain = fields.terrain(scene, layout)
    if start is None:
        layout = layout.but(start=_nearest_floor(terrain, _usual_start(battle_map)))
    else:
        layout = _with_start(scene, layout, start)

    old, staying = encounter.board, {}
    if old and old.layout.last_cell == layout.last_cell and start is None:
        staying = {key: old.cells[key] for key in encounter.keys if terrain.is_floor(old.cells[key])}
        if terrain.is_floor(old.layout.start):
            layout = layout.but(start=old.layout.start)
    scene.tell(None, say("maps.set"))
    _place_afresh(scene, encounter, layout, staying)
    storing.require_room(scene)
    return fields.need(scene, encounter.key)


def adjust(scene: Scene, scale: float | None, start: str | None) -> Field:
    """Change the scale or the start of the map here, and return it. Before round 1, the party goes to a new start."""
    scene.require_gm()
    scene.discreet = True
    field = fields.need(scene, lookup.here(scene).key)
    layout = field.layout.but(**given(scale=scale))
    if start is not None:
        layout = _with_start(scene, layout, start)
    if layout == field.layout:
        raise Refusal(
            "This fight has a map already, and that changes nothing about it.",
            "Give a file, or a width and a height, to replace it. `/map show` shows it.",
        )
    scene.confide(None, say("maps.adjusted"))
    if layout.start == field.layout.start or field.encounter.round:
        placing.change_board(scene, field.encounter.key, layout=layout)
    else:
        npcs = {one.key: field.cell_of(one) for one in field.everyone if one.npc}
        _place_afresh(scene, field.encounter, layout, npcs)
    return fields.need(scene, field.encounter.key)


def remove(scene: Scene) -> None:
    """Take the map from the fight here. An NPC that the party has yet to see stays hidden."""
    scene.require_gm()
    scene.discreet = True
    encounter = fields.need(scene, lookup.here(scene).key).encounter
    scene.tell(None, say("maps.removed"))
    if unseen := sum(one.until_seen for one in encounter.combatants):
        scene.confide(None, say("maps.still_hidden", count=unseen))
    scene.things.put(encounter.but(board=None, combatants=[one.but(until_seen=False) for one in encounter.combatants]))


def _cells_typed(layout: Layout, typed: str) -> frozenset[Cell]:
    """Read cells and blocks of cells with commas between them, such as C3, E3-G9."""
    cells: set[Cell] = set()
    for piece in filter(str.strip, re.split("[,;]", typed)):
        corners = [layout.require_on_map(require_cell(one)) for one in re.split("[-–:]", piece, maxsplit=1)]
        cells.update(block(corners[0], corners[-1]))
    if not cells:
        raise Refusal("Give a cell such as C3, a block such as C3-E9, or several with commas between them.")
    return frozenset(cells)


def wall(scene: Scene, typed: str, *, remove: bool) -> Field:
    """Make cells of the map here solid, or with `remove` clear them, and return the map."""
    scene.require_gm()
    scene.discreet = True
    field = fields.need(scene, lookup.here(scene).key)
    layout = field.layout
    cells = _cells_typed(layout, typed)
    changed = cells & layout.solid if remove else cells - layout.solid
    if not changed and remove:
        raise Refusal("None of those cells was made solid, and a file's own walls stay. Give other cells.")
    if not changed:
        raise Refusal("Those cells are solid already. Give other cells, or remove to clear them.")
    if buried := next((one for one in field.everyone if field.cell_of(one) in changed), None):
        raise Refusal(
            "{name} is at {cell}, so nothing was changed.",
            "Put them elsewhere with `/move` first.",
            name=buried.name,
            cell=field.cell_of(buried).name,
        )
    layout = layout.but(solid=layout.solid ^ changed)
    layout = layout.but(start=_nearest_floor(fields.terrain(scene, layout), layout.start))
    placing.put_board(scene, field, field.board.but(layout=layout))
    scene.confide(None, say("maps.cleared" if remove else "maps.walled", count=len(changed)))
    placing.look_around(scene, field.encounter.key)
    return fields.need(scene, field.encounter.key)
