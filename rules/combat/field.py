"""A Field is a fight on its map. It says where everyone stands, what the party sees, and where newcomers go."""

import math
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.effects.clauses import Side
from rules.maps.board import Board, Layout, Memory
from rules.maps.cells import Cell
from rules.maps.terrain import Terrain
from rules.maps.ways import cells_joined_to, cells_round


@dataclass(frozen=True)
class Field:
    fight: Fight
    board: Board
    terrain_of: Callable[[Layout], Terrain]
    """This returns the terrain of its map under any layout, which may be the one that the party remembers."""

    @cached_property
    def terrain(self) -> Terrain:
        return self.terrain_of(self.layout)

    @property
    def encounter(self) -> Encounter:
        return self.fight.encounter

    @property
    def layout(self) -> Layout:
        return self.board.layout

    @property
    def everyone(self) -> list[Character]:
        """Return all the combatants, hidden or not, in order of initiative."""
        return list(self.fight.characters.values())

    def cell_of(self, character: Character) -> Cell:
        return self.board.cells[character.key]

    def distance(self, one: Character, other: Character) -> int:
        return self.layout.distance(self.cell_of(one), self.cell_of(other))

    # What the party sees

    @cached_property
    def in_sight(self) -> frozenset[Cell]:
        """Return the cells that the party sees now."""
        return frozenset().union(*(self.terrain.seen_from(self.cell_of(one)) for one in self.everyone if not one.npc))

    @property
    def in_sight_on_arrival(self) -> frozenset[Cell]:
        """Return the cells that the party sees now or, until a player has joined, will see from the start."""
        # Whoever is on a map sees at least their own cell.
        return self.in_sight or self.terrain.seen_from(self.layout.start)

    @cached_property
    def known(self) -> frozenset[Cell]:
        """Return the cells that the party sees or has seen."""
        return self.in_sight | self.board.remembered.cells

    def sees_door(self, door: int) -> bool:
        return not self.in_sight.isdisjoint(self.terrain.cells_by_door[door])

    @cached_property
    def memory(self) -> Memory:
        """Return all that the party knows of the map, with what it sees now in place of what it saw before."""
        remembered = self.board.remembered
        solid = (remembered.solid - self.in_sight).union(one for one, by in self.terrain.faces if by in self.in_sight)
        doors = {door: state == "open" for door, state in enumerate(self.layout.doors) if self.sees_door(door)}
        return Memory(cells=self.known, solid=solid, doors_open=remembered.doors_open | doors)

    @cached_property
    def remembered_terrain(self) -> Terrain:
        """Return the terrain as the party believes it to be, so that its ways tell nothing of a change out of sight."""
        layout, memory = self.layout, self.memory
        doors = list(layout.doors)
        for door, was_open in memory.doors_open.items():
            doors[door] = "open" if was_open else "shut"
        return self.terrain_of(layout.but(doors=doors, solid=(layout.solid - memory.cells) | memory.solid))

    @cached_property
    def seen(self) -> list[Character]:
        """Return the combatants whose tokens the table sees."""
        return [one for one in self.fight.in_view if self.cell_of(one) in self.in_sight]

    def is_seen(self, character: Character) -> bool:
        return character.key in self._keys_in_view and self.cell_of(character) in self.in_sight

    @cached_property
    def _keys_in_view(self) -> set[str]:
        return set(self.encounter.in_view)

    def reckoned_with_by(self, character: Character) -> list[Character]:
        """Return the others who can stand in a character's way, or threaten them.

        Nothing that the table is shown may depend on where an unseen NPC is. So whoever is seen reckons only with those
        who are seen, and only a hidden NPC reckons with others that are hidden.
        """
        if self.is_seen(character):
            others = self.seen
        elif character.key in self.encounter.in_view:
            others = self.fight.in_view
        else:
            others = self.everyone
        return [one for one in others if one.key != character.key]

    def found_out(self) -> list[Character]:
        """Return the NPCs that were hidden only until they were seen, and whose cell the party now sees."""
        unseen = [self.fight.characters[one.key] for one in self.encounter.combatants if one.until_seen]
        return [one for one in unseen if self.cell_of(one) in self.in_sight]

    # Free cells

    def cells_taken_by(self, characters: Iterable[Character]) -> set[Cell]:
        """Return the cells on which these stand. Someone who is out takes none."""
        return {self.cell_of(one) for one in characters if not harm.is_out(one)}

    def free_cells_round(self, centre: Cell, taken: Container[Cell]) -> Iterator[Cell]:
        """Yield the cells that are not taken, with the nearest first. Refuse if more are needed than the map has."""
        yield from (cell for cell in cells_round(self.terrain, centre) if cell not in taken)
        raise Refusal("The map has no free cell left for that.", "A GM can give it more with `/map set`.")

    def cells_for_newcomers(self, side: Side, taken: Container[Cell]) -> Iterator[Cell]:
        """Yield the free cells for those who come with no cell given, with those that the party sees first.

        The party gathers round the start, and the others round the seen cell that is farthest from it.
        """
        centre = start = self.layout.start
        in_sight = self.in_sight_on_arrival
        if side != "party":
            centre = max(in_sight, key=lambda cell: (math.dist(cell, start), cell))
        seen_first = (cell for cell in cells_round(self.terrain, centre) if cell in in_sight and cell not in taken)
        return chain(seen_first, (one for one in self.free_cells_round(centre, taken) if one not in in_sight))

    def cells_for_group_at(self, centre: Cell, taken: Container[Cell], *, hidden: bool) -> Iterator[Cell]:
        """Yield the free cells for NPCs that a GM puts at one cell, with the nearest first.

        They never spill through a wall. Unless they are `hidden` anyway, they never spill into sight from a cell that
        is out of it, since that would give them away.
        """
        in_sight = self.in_sight_on_arrival
        joined = cells_joined_to(self.terrain, centre, barred=() if hidden or centre in in_sight else in_sight)
        return (cell for cell in joined if cell not in taken)

    def fallen_underfoot(self) -> list[Character]:
        """Return those who are out, and on whose cell someone stands."""
        taken = self.cells_taken_by(self.everyone)
        return [one for one in self.everyone if harm.is_out(one) and self.cell_of(one) in taken]

    def room_made(self) -> dict[str, Cell]:
        """Return a new cell, by key, for each who must make room because another, or a door, is on theirs.

        Those whom the table does not see give way to those whom it sees.
        """
        standing = [one for one in self.everyone if not harm.is_out(one)]
        shut_in = (one for one in self.everyone if not self.terrain.is_floor(self.cell_of(one)))
        moved = {
            one.key: next(self.free_cells_round(self.cell_of(one), self.cells_taken_by(standing))) for one in shut_in
        }
        if len(self.cells_taken_by(standing)) == len(standing):
            return moved
        taken: set[Cell] = set()
        for group in (self.seen, self.fight.in_view, self.everyone):
            settling = [one for one in standing if one in group]
            standing = [one for one in standing if one not in group]
            wanted = taken | self.cells_taken_by(settling)
            for one in sorted(settling, key=lambda one: one.npc):
                cell = self.cell_of(one)
                if cell in taken:
                    cell = moved[one.key] = next(self.free_cells_round(cell, wanted))
                    wanted.add(cell)
                taken.add(cell)
        return moved

    # Doors

    def cell_by_door(self, door: int, among: Container[Cell] | None = None) -> Cell:
        """Return the cell by which a door is named: the nearest from which it is worked, of those given if any is."""
        line = self.terrain.doors[door]
        middle = (line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2

        def fitness(cell: Cell) -> tuple[bool, float, Cell]:
            return among is not None and cell not in among, math.dist(cell.centre, middle), cell

        last = self.layout.last_cell
        under_middle = Cell(max(0, min(last.x, int(middle[0]))), max(0, min(last.y, int(middle[1]))))
        return min(self.terrain.cells_by_door[door], key=fitness, default=under_middle)

    def doors_at_hand(self, character: Character) -> list[int]:
        """Return the index of each door that a character can work from where they stand."""
        cell = self.cell_of(character)
        return [door for door, cells in enumerate(self.terrain.cells_by_door) if cell in cells]
