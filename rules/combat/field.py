"""A Field is a fight on its map. It says where everyone stands, what the party sees, and where newcomers go."""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm
from rules.combat.encounter import Encounter
from rules.combat.fight import Fight
from rules.effects.clauses import Side
from rules.maps.board import Board, Layout
from rules.maps.cells import Cell
from rules.maps.terrain import Terrain
from rules.maps.ways import cells_round

DOOR_REACH = 1 + 1e-9
"""A character works a door that is at most this many cells from their centre."""


@dataclass(frozen=True)
class Field:
    fight: Fight
    board: Board
    terrain: Terrain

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

    @property
    def has_party(self) -> bool:
        return any(not one.npc for one in self.everyone)

    @cached_property
    def in_sight(self) -> frozenset[Cell]:
        """Return the cells that the party sees now. Until a player has joined, they are those seen from the start."""
        eyes = [self.cell_of(one) for one in self.everyone if not one.npc] or [self.layout.start]
        return frozenset().union(*map(self.terrain.seen_from, eyes))

    @cached_property
    def known(self) -> frozenset[Cell]:
        """Return the cells that the party sees or has seen."""
        return self.in_sight | self.board.remembered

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
        if not (unseen and self.has_party):
            return []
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
        if side != "party":
            centre = max(self.in_sight, key=lambda cell: (math.dist(cell, start), cell))
        in_sight = (cell for cell in cells_round(self.terrain, centre) if cell in self.in_sight and cell not in taken)
        return chain(in_sight, (one for one in self.free_cells_round(centre, taken) if one not in self.in_sight))

    def room_made(self) -> dict[str, Cell]:
        """Return a new cell, by key, for each who must make room because another stands on theirs.

        Those whom the table does not see give way to those whom it sees.
        """
        standing = [one for one in self.everyone if not harm.is_out(one)]
        if len(self.cells_taken_by(standing)) == len(standing):
            return {}
        moved: dict[str, Cell] = {}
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

    @cached_property
    def known_doors(self) -> set[int]:
        """Return the index of each door that the party has seen."""
        return self.terrain.doors_in(self.known)

    def cell_by_door(self, door: int) -> Cell:
        """Return the cell by which a door is named, which is the one that its middle is in."""
        line, last = self.terrain.doors[door], self.layout.last_cell
        x, y = (line.x1 + line.x2) / 2, (line.y1 + line.y2) / 2
        return Cell(max(0, min(last.x, int(x))), max(0, min(last.y, int(y))))

    def doors_at_hand(self, character: Character) -> list[int]:
        """Return the index of each door that a character can work from where they stand, with the nearest first."""
        if not self.terrain.doors:
            return []
        cell = self.cell_of(character)
        distances = self.terrain.distances_to_doors(cell)
        near = [index for index, distance in enumerate(distances) if distance <= DOOR_REACH]
        if near and not character.npc:
            near = [index for index in near if index in self.known_doors]
        return sorted(near, key=distances.__getitem__)
