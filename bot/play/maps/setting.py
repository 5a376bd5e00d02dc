"""This module lets a GM give a fight a map, change its scale, start and solid cells, and take it away."""

import re
from collections.abc import Collection, Iterator, Set
from functools import partial

from bot.play.combat import joining, placing
from bot.play.core import uploads
from bot.play.core.scene import Scene, Told
from bot.play.fighters import fields, lookup
from bot.play.fighters.storing import store_and_tell
from bot.play.maps import storing
from rules.base import Frozen, Refusal, given
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.combat.plans import Enemies
from rules.combat.sides import own_side
from rules.effects.clauses import Area
from rules.maps.battle_map import BattleMap
from rules.maps.board import Board, Layout
from rules.maps.cells import Cell, block, cell_called, require_cell
from rules.maps.terrain import Terrain, terrain_of
from rules.maps.ways import cells_round
from rules.notes import say
from rules.spells.casting import Cause
from rules.spells.spell import Spell

_HELD = "map"


def _nearest_floor(terrain: Terrain, cell: Cell) -> Cell:
    found = next(cells_round(terrain, cell), None)
    if found is None:
        raise Refusal("That would leave no cell on which anyone can stand, so nothing was changed.")
    return found


def _with_start(terrain: Terrain, layout: Layout, typed: str) -> Layout:
    start = layout.require_on_map(require_cell(typed))
    if not terrain.is_floor(start):
        raise Refusal("{cell} is solid, or a wall runs through it. Give another start.", cell=start.name)
    return layout.but(start=start)


def _cells_afresh(scene: Scene, encounter: Encounter, layout: Layout, staying: dict[str, Cell]) -> dict[str, Cell]:
    """Return everyone's cell on a layout. Those who are not `staying` are placed like newcomers, with players first."""
    cells, in_view = dict(staying), set(encounter.in_view)
    present, terrain_for = lookup.present(scene, encounter).values(), partial(fields.terrain, scene)
    for character in sorted(present, key=lambda one: (one.npc, one.key not in in_view)):
        if character.key not in cells:
            placed = encounter.but(combatants=[one for one in encounter.combatants if one.key in cells])
            field = Field(lookup.fight(scene, placed), Board(layout=layout, cells=cells), terrain_for)
            others = field.fight.in_view if character.key in in_view else field.everyone
            cells[character.key] = next(field.cells_for_newcomers(own_side(character), field.cells_taken_by(others)))
    return cells


def _keep_hidden(scene: Scene, encounter: Encounter, keys: Collection[str]) -> Encounter:
    """Make NPCs that were hidden only until seen stay hidden wherever they are, and return the encounter."""
    if keys:
        scene.confide(None, say("maps.still_hidden", count=len(keys)))
    combatants = [one.but(until_seen=False) if one.key in keys else one for one in encounter.combatants]
    return scene.things.put(encounter.but(combatants=combatants))


class NewMap(Frozen):
    """A NewMap is what /map set was given. With no `battle_map`, the fight's map is to be taken away."""

    battle_map: BattleMap | None = None
    scale: float | None = None
    start: str | None = None
    encounter: str = ""
    """While it waits for Confirm, this is the key of the fight whose map it replaces."""


def carries_over(old: Layout, battle_map: BattleMap) -> bool:
    """Return whether cells mean the same on a new map, as they do on one of the same size or on a blank grid."""
    return battle_map.is_blank or (old.width, old.height) == (battle_map.width, battle_map.height)


def _layout_of(battle_map: BattleMap, new: NewMap, old: Field | None) -> Layout:
    """Return how a map is first laid out.

    It keeps the old one's scale and the state of any door that both have, and its solid cells if they carry over.
    """
    states = dict(zip(old.terrain.doors, old.layout.doors, strict=True)) if old else {}
    doors = [states.get(door.line, "open" if door.open else "shut") for door in battle_map.doors]
    layout = Layout(map_key=battle_map.key, width=battle_map.width, height=battle_map.height, doors=doors)
    layout, start = layout.but(scale=new.scale or (old.layout.scale if old else 1)), battle_map.usual_start
    if old and carries_over(old.layout, battle_map):
        layout = layout.but(solid=frozenset(filter(layout.has, old.layout.solid)))
        start = old.layout.start
    terrain = terrain_of(layout, lambda: battle_map)
    return _with_start(terrain, layout, new.start) if new.start else layout.but(start=_nearest_floor(terrain, start))


def _floor_kept(old: Field, new: NewMap) -> set[Cell]:
    """Return the cells that mean the same after a change of map, and on which one can still stand."""
    battle_map = new.battle_map
    if battle_map is None or not carries_over(old.layout, battle_map):
        return set()
    return set(terrain_of(_layout_of(battle_map, new, old), lambda: battle_map).floor)


def spells_that_need_map(old: Field, new: NewMap) -> Iterator[tuple[Character, Spell]]:
    """Yield each caster and spell being gathered that a change of map would send astray.

    That is one whose cell is gone, or whose area or target depends on where those who are moved stood.
    """
    floor = _floor_kept(old, new)
    moves_someone = bool(new.start) or not floor.issuperset(map(old.cell_of, old.seen))
    for caster in old.everyone:
        if casting := caster.arcanist and caster.arcanist.concentration:
            cells = [cell for one in casting.targets if isinstance(one, str) and (cell := cell_called(one))]
            has_area = any(isinstance(one.what, Area) for one in casting.spell.effects)
            # With no map, a named target is always in reach.
            must_reach = new.battle_map is not None and bool(casting.targets)
            is_moved = moves_someone or old.cell_of(caster) not in floor
            if not floor.issuperset(cells) or (is_moved and (has_area or must_reach)):
                yield caster, casting.spell


def _give_spells_back(scene: Scene, old: Field, new: NewMap) -> None:
    for caster, _ in spells_that_need_map(old, new):
        store_and_tell(scene, *harm.interrupted(scene.things.need(Character, caster.key), Cause.MAP))


def _waiting_on(old: Field, floor: Set[Cell]) -> list[Enemies]:
    """Return a fight's reinforcements once only that floor is left of its map.

    A group that loses any cell loses them all, and will come in hidden if it was to come in out of sight.
    """
    waiting = []
    for group in old.encounter.waiting:
        is_ambush = group.hidden or not old.in_sight.issuperset(group.cells)
        waiting.append(group if floor >= set(group.cells) else group.but(cells=(), hidden=is_ambush))
    return waiting


def give(scene: Scene, new: NewMap) -> Field:
    """Put the fight here on a map, and return it. If there is no fight here, one is begun."""
    scene.require_gm()
    scene.discreet = True
    assert new.battle_map
    encounter = lookup.here(scene) if lookup.at_site(scene) else joining.start(scene)
    battle_map, old = scene.things.put(new.battle_map), fields.of(scene, encounter)
    layout = _layout_of(battle_map, new, old)

    floor = _floor_kept(old, new) if old else set()
    staying = {}
    if old:
        cells = {one.key: old.cell_of(one) for one in old.everyone if one.npc} if new.start else old.board.cells
        staying = {key: cell for key, cell in cells.items() if cell in floor}
    scene.tell(None, say("maps.replaced" if old else "maps.set"))
    board = Board(layout=layout, cells=_cells_afresh(scene, encounter, layout, staying))
    if old:
        _give_spells_back(scene, old, new)
        board = board.but(stride=old.board.stride, have_struck=old.board.have_struck)
        encounter = encounter.but(waiting=_waiting_on(old, floor))
    scene.things.put(encounter.but(board=board))
    # A change of map must not show the table an NPC that the GM had put out of its sight.
    field = fields.need(scene, encounter.key)
    exposed = {one.key for one in field.found_out()}
    exposed |= {one.key for one in encounter.combatants if one.until_seen and one.key not in staying}
    _keep_hidden(scene, field.encounter, exposed)
    placing.look_around(scene, encounter.key)
    storing.make_room(scene)
    return fields.need(scene, encounter.key)


def hold(scene: Scene, field: Field, new: NewMap) -> int:
    """Keep what would replace or remove a fight's map until Confirm is pressed, and return its buttons' number."""
    scene.require_gm()
    if new.battle_map:
        # A start that would be refused is refused now, and not after Confirm.
        _layout_of(new.battle_map, new, field)
    return uploads.hold(scene, _HELD, new.but(encounter=field.encounter.key).model_dump_json().encode())


def held(scene: Scene, number: int) -> NewMap:
    """Return what waits for that Confirm. Refuse if its fight is no longer the one here."""
    new = NewMap.model_validate_json(uploads.take(scene, _HELD, number))
    if lookup.here(scene).key != new.encounter:
        raise Refusal("That was for a fight that is no longer here, so nothing was changed.", "Run `/map set` again.")
    return new


def adjust(scene: Scene, scale: float | None, start: str | None) -> Field:
    """Change the scale or the start of the map here, and return it. Before round 1, the party goes to a new start."""
    scene.require_gm()
    scene.discreet = True
    field = fields.need(scene, lookup.here(scene).key)
    layout = field.layout.but(**given(scale=scale))
    if start is not None:
        layout = _with_start(field.terrain, layout, start)
    if layout == field.layout:
        raise Refusal(
            "This fight has a map already, and that changes nothing about it.",
            "Give a file, or a width and a height, to replace it. `/map show` shows it.",
        )
    is_felt_by_table = field.encounter.round and layout.scale != field.layout.scale
    note = say("maps.adjusted")
    scene.told.append(Told(note, note if is_felt_by_table else None))
    if layout.start == field.layout.start or field.encounter.round:
        placing.change_board(scene, field.encounter.key, layout=layout)
    else:
        npcs = {one.key: field.cell_of(one) for one in field.everyone if one.npc}
        cells = _cells_afresh(scene, field.encounter, layout, npcs)
        placing.put_board(scene, field, field.board.but(layout=layout, cells=cells, last_way=()))
        placing.look_around(scene, field.encounter.key)
    return fields.need(scene, field.encounter.key)


def remove(scene: Scene) -> Encounter:
    """Take the map from the fight here, and return the fight. An NPC that the party has yet to see stays hidden."""
    scene.require_gm()
    scene.discreet = True
    field = fields.need(scene, lookup.here(scene).key)
    encounter = field.encounter.but(waiting=_waiting_on(field, frozenset()))
    scene.tell(None, say("maps.removed"))
    _give_spells_back(scene, field, NewMap())
    unseen = [one.key for one in encounter.combatants if one.until_seen]
    return scene.things.put(_keep_hidden(scene, encounter, unseen).but(board=None))


def _cells_typed(layout: Layout, typed: str) -> frozenset[Cell]:
    """Read cells and blocks of cells with commas between them, such as C3, E3-G9."""
    cells: set[Cell] = set()
    for piece in filter(str.strip, re.split("[,;]", typed)):
        corners = [
            layout.require_on_map(require_cell(one)) for one in re.split(r"(?<=\S) *[-–:] *(?=\S)", piece, maxsplit=1)
        ]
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
    after = placing.put_board(scene, field, field.board.but(layout=layout))
    is_seen = field.encounter.round and (after.in_sight, after.memory) != (field.in_sight, field.memory)
    note = say("maps.cleared" if remove else "maps.walled", count=len(changed))
    scene.told.append(Told(note, say("maps.adjusted") if is_seen else None))
    placing.look_around(scene, field.encounter.key)
    return fields.need(scene, field.encounter.key)
