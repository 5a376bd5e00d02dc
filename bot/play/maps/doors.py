"""This module opens, shuts and locks a map's doors."""

from collections.abc import Iterable

from bot.play.combat import placing
from bot.play.core import roster
from bot.play.core.scene import Scene, Told
from bot.play.fighters import fields, lookup
from bot.play.maps import going
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.actions import is_out_of_turn
from rules.combat.encounter import Encounter
from rules.combat.field import Field
from rules.maps.board import DoorState
from rules.maps.cells import Cell, require_cell
from rules.notes import say
from rules.wording import term


def _nearest(field: Field, cell: Cell, doors: Iterable[int]) -> int | None:
    return min(doors, key=field.terrain.distances_to_doors(cell).__getitem__, default=None)


def _set(scene: Scene, field: Field, door: int, state: DoorState | None, by: Character | None) -> None:
    """Put a door in that state, or with None open it if it is not open and else shut it."""
    was = field.layout.doors[door]
    state = state or ("shut" if was == "open" else "open")
    cell = field.cell_by_door(door, field.known).name
    if state == was:
        raise Refusal(
            "The door by {cell} is {state} already. Leave it, or give another state.",
            cell=cell,
            state=term("maps.states", state),
        )
    states = list(field.layout.doors)
    states[door] = state
    after = placing.put_board(scene, field, field.board.but(layout=field.layout.but(doors=states)))
    in_doorway = (one for one in field.everyone if not after.terrain.is_floor(field.cell_of(one)))
    if blocker := next((one for one in in_doorway if scene.is_gm or field.is_seen(one)), None):
        raise Refusal(
            "{name} is in that doorway, so the door cannot shut. It can once they have moved.", name=blocker.name
        )

    note = say("maps.door", cell=cell, state=state)
    is_seen = "open" in (was, state) and (field.sees_door(door) or after.sees_door(door))
    scene.table_saw_map_change |= is_seen
    if by and not by.npc:
        scene.tell(by, note)
    else:
        # The table sees a door shut, but not whether it is locked, nor who is behind it.
        for_table = say("maps.door", cell=cell, state="shut") if state == "locked" else note
        scene.told.append(Told(note, for_table if is_seen else None))
    placing.look_around(scene, field.encounter.key)


def _work_as_gm(scene: Scene, field: Field, near: Cell, state: DoorState | None) -> None:
    """Let a GM change the door that is nearest to a cell."""
    scene.discreet = True
    door = _nearest(field, near, range(len(field.terrain.doors)))
    if door is None:
        raise Refusal(
            "This map has no doors. They come with a Universal VTT file.", "`/map wall` opens a gap in solid cells."
        )
    _set(scene, field, door, state, None)


def work(scene: Scene, character: Character, near: Cell | None, state: DoorState | None) -> None:
    """Let a character open or shut the door that is nearest to a cell, or to them, if it is at hand."""
    field = fields.need(scene, character.encounter)
    if state == "locked":
        raise Refusal("Only a GM can lock a door. Ask one, or shut it.")
    if not harm.can_act(character):
        raise Refusal("{character} cannot act now, and so cannot work a door. Ask a GM.", character=character.name)
    at_hand = field.doors_at_hand(character)
    door = (
        _nearest(field, near, field.memory.doors_open) if near else _nearest(field, field.cell_of(character), at_hand)
    )
    if door is None or door not in at_hand:
        raise Refusal(
            "No such door is within 1 cell of {character}.", "Go to it with `/move` first.", character=character.name
        )
    if field.layout.doors[door] == "locked":
        raise Refusal("That door is locked.", "A GM can unlock it with `/map door`.")
    if is_out_of_turn(field.encounter, character):
        scene.tell(character, say("combat.out_of_turn"))
    _set(scene, field, door, state, character)


def work_near(scene: Scene, at: str | None, state: DoorState | None) -> Encounter:
    """Change the door nearest to a typed cell, or else to whoever the caller acts as, and return its encounter."""
    if scene.is_gm:
        field = fields.need(scene, lookup.here(scene).key)
        actor = lookup.npc_up(scene) or field.fight.characters.get(field.encounter.current) or roster.active(scene)
        near = (
            field.layout.require_on_map(require_cell(at)) if at else field.board.cells.get(actor.key if actor else "")
        )
        if near is None:
            raise Refusal("Say which door: give at, with a cell beside it.")
        _work_as_gm(scene, field, near, state)
    else:
        walker = going.on_map(scene, roster.actor(scene, None))
        field = walker.field
        work(scene, walker.character, field.layout.require_on_map(require_cell(at)) if at else None, state)
    return scene.things.need(Encounter, field.encounter.key)
