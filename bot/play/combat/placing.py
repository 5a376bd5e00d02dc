"""This module puts combatants on cells, tells the table what it sees of that, and reveals whoever comes into sight."""

from typing import Literal

from bot.play.combat.numbering import give_lowest_number
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import copies, fields
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Combatant, Encounter
from rules.combat.field import Field
from rules.maps.board import Board
from rules.maps.cells import Cell
from rules.maps.ways import Way
from rules.notes import say

Going = Literal["walks", "pushed", "teleports", "retreats", "put"]


def put_board(scene: Scene, field: Field, board: Board) -> Field:
    """Store a change to a field's board that may change what the party sees, and return the field.

    What it saw until now is remembered, unless a GM is still setting the scene.
    """
    is_setting_up = scene.is_gm and not (field.encounter.round or board.remembered.cells)
    if not is_setting_up:
        board = board.but(remembered=field.memory)
    return fields.need(scene, scene.things.put(field.encounter.but(board=board)).key)


def change_board(scene: Scene, encounter_key: str, **changes: object) -> None:
    """Store a change to a board that leaves what the party sees as it is."""
    encounter = scene.things.need(Encounter, encounter_key)
    assert encounter.board
    scene.things.put(encounter.but(board=encounter.board.but(**changes)))


def reveal(scene: Scene, before: Combatant, character: Character) -> Character:
    """Tell the table of an NPC that has just been put on its tracker, and return the NPC."""
    if before.extra and copies.is_as_made(before, character):
        character = give_lowest_number(scene, character)
    scene.tell(character, say("combat.revealed"), Audience.TABLE)
    scene.table_saw_map_change = True
    return character


def _make_room(scene: Scene, field: Field) -> None:
    if moved := field.room_made():
        before, field = field, put_board(scene, field, field.board.but(cells=field.board.cells | moved))
        for key, cell in moved.items():
            character = field.fight.characters[key]
            is_seen = before.is_seen(character) and field.is_seen(character)
            scene.table_saw_map_change |= is_seen
            scene.tell(character, say("maps.makes_room", cell=cell.name), Audience.of(hidden=not is_seen))


def _reveal_whoever_is_seen(scene: Scene, encounter_key: str) -> None:
    for found in fields.need(scene, encounter_key).found_out():
        encounter = scene.things.need(Encounter, encounter_key)
        combatant = encounter.combatant(found.key)
        assert combatant
        scene.things.put(encounter.with_combatant(combatant.but(hidden=False, until_seen=False)))
        scene.shown.add(found.key)
        reveal(scene, combatant, scene.things.need(Character, found.key))


def look_around(scene: Scene, encounter_key: str) -> None:
    """Move whoever must make room on a map, and then reveal the NPCs that the party now sees for the first time."""
    if field := fields.of(scene, scene.things.peek(Encounter, encounter_key)):
        for fallen in field.fallen_underfoot():
            # Undoing their fall must take back this step onto their cell too.
            scene.things.need(Character, fallen.key)
        _make_room(scene, field)
        _reveal_whoever_is_seen(scene, encounter_key)


def go(scene: Scene, character: Character, way: Way, how: Going, metres: int | None = None) -> None:
    """Move a combatant to the end of a way, and tell each audience as much as it sees of that.

    The way may stop on a friend's cell in mid-walk, so call `look_around` once it is over.
    """
    before = fields.need(scene, character.encounter)
    field = put_board(scene, before, before.board.with_cell(character.key, way[-1]))
    if character.npc:
        # One that walks into sight must be revealed before the table can hear where it went.
        _reveal_whoever_is_seen(scene, character.encounter)
        field, character = fields.need(scene, character.encounter), scene.things.need(Character, character.key)
    # A walk begins a paragraph of the story, and any other move belongs to the strike that caused it.
    template = "maps.walks" if how == "walks" else "maps.goes"
    note = say(template, how=how, cell=field.cell_of(character).name, metres=None if character.npc else metres)
    if field.is_seen(character):
        scene.tell(character, note, Audience.TABLE)
    else:
        scene.confide(character, note)
        if before.is_seen(character):
            scene.tell(character, say("maps.goes_unseen"), Audience.TABLE)
    if field.is_seen(character) or before.is_seen(character):
        scene.table_saw_map_change = True
        seen_of_way = tuple(cell for cell in way if cell in field.in_sight) if character.npc else way
        change_board(scene, character.encounter, last_way=() if how == "put" else seen_of_way, last_area=frozenset())


def require_floor(scene: Scene, field: Field, cell: Cell) -> Cell:
    """Return a cell on which one can stand. To a player, every cell under the fog is refused alike."""
    field.layout.require_on_map(cell)
    if scene.is_gm and not field.terrain.is_floor(cell):
        raise Refusal("{cell} is solid, or a wall runs through it.", "Pick a cell from `/map show`.", cell=cell.name)
    if not scene.is_gm and not (cell in field.known and field.remembered_terrain.is_floor(cell)):
        raise Refusal("The party has seen no floor at {cell}.", "Pick a cell from `/map show`.", cell=cell.name)
    return cell
