"""A Board is a map in play: its solid cells and doors, where everyone stands, and what the party has seen."""

import math
from functools import lru_cache
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rules.base import Frozen, Refusal
from rules.language import tr
from rules.maps.battle_map import MAX_DOORS, CellCount
from rules.maps.cells import MAX_SIDE, Cell, Cells, block, metres_between
from rules.text import Key

MIN_SCALE, MAX_SCALE = 0.1, 100.0
MOST_REMEMBERED = 200
"""A board keeps the cells of this many characters, counting those who have left the fight."""
STRAIGHT, DIAGONAL = 2, 3
"""These are the costs of a step. Costs are counted in half cells, so that they add up exactly."""
_ROUNDING = 1e-9

DoorState = Literal["open", "shut", "locked"]


# A layout is checked again whenever its fight changes.
@lru_cache(maxsize=4)
def _cells_up_to(last: Cell) -> frozenset[Cell]:
    return frozenset(block(Cell(0, 0), last))


class Layout(Frozen):
    """A Layout is a stored map as a GM has set it up. A prepared fight keeps one."""

    map_key: Annotated[str, Field(max_length=64)]
    width: CellCount
    height: CellCount
    scale: Annotated[float, Field(ge=MIN_SCALE, le=MAX_SCALE)] = 1
    """A cell is this many metres across."""
    start: Cell = Cell(0, 0)
    """The party is placed round this cell."""
    solid: Cells = Field(default=frozenset(), exclude_if=not_)
    doors: Annotated[tuple[DoorState, ...], Field(max_length=MAX_DOORS, exclude_if=not_)] = ()
    """This gives the state of each of the map's doors, in their order."""

    @model_validator(mode="after")
    def _cells_are_on_it(self) -> Self:
        if not self.has(self.start) or (self.solid and not self.solid <= _cells_up_to(self.last_cell)):
            raise ValueError(tr("a cell is off its map"))
        return self

    def has(self, cell: Cell) -> bool:
        return 0 <= cell.x < self.width and 0 <= cell.y < self.height

    @property
    def last_cell(self) -> Cell:
        return Cell(self.width - 1, self.height - 1)

    def require_on_map(self, cell: Cell) -> Cell:
        """Return the cell, or refuse one that lies beyond the map's edge."""
        if not self.has(cell):
            raise Refusal(
                "{cell} is off the map, which runs from A1 to {last}. Give a cell on it.",
                cell=cell.name,
                last=self.last_cell.name,
            )
        return cell

    def distance(self, one: Cell, other: Cell) -> int:
        """Return the metres between two cells."""
        return metres_between(one, other, self.scale)

    def metres_of(self, cost: int) -> int:
        """Return the metres that steps of that cost come to, rounded down."""
        return math.floor(cost * self.scale / STRAIGHT + _ROUNDING)

    def most_cost_within(self, metres: int) -> int:
        """Return the greatest cost of steps that comes to no more than those metres."""
        return math.ceil((metres + 1) * STRAIGHT / self.scale - _ROUNDING * 1000) - 1


class Stride(Frozen):
    """A Stride is the walking that whoever is up has done in this turn."""

    cost: Annotated[int, Field(ge=0)] = 0
    extra: Annotated[int, Field(ge=0)] = 0
    """They have been given this many metres beyond their speed."""
    most: Annotated[int, Field(ge=0)] | None = None
    """A GURPS attack has left them this many metres in all, in place of their speed."""


STANDING_STILL = Stride()


class Memory(Frozen):
    """A Memory is what the party knows of a map. It holds each thing as it was when they last saw it."""

    cells: Cells = frozenset()
    solid: Cells = frozenset()
    doors_open: Annotated[dict[Annotated[int, Field(ge=0)], bool], Field(max_length=MAX_DOORS)] = {}
    """This says, by the index of each door that they have seen, whether it was open."""


NOTHING_SEEN = Memory()


class Board(Frozen):
    layout: Layout
    cells: Annotated[dict[Key, Cell], Field(max_length=MOST_REMEMBERED)] = {}
    """This says where each combatant is, and where those who have left were, since they rejoin there."""
    remembered: Memory = Field(default=NOTHING_SEEN, exclude_if=NOTHING_SEEN.__eq__)
    """The party has seen this in play. What it sees at this moment may not be in it yet."""
    stride: Stride = Field(default=STANDING_STILL, exclude_if=STANDING_STILL.__eq__)
    have_struck: Annotated[tuple[Key, ...], Field(max_length=MOST_REMEMBERED, exclude_if=not_)] = ()
    """These have attacked someone who stepped away from them in this round."""
    last_way: Annotated[tuple[Cell, ...], Field(max_length=MAX_SIDE**2, exclude_if=not_)] = ()
    last_area: Cells = Field(default=frozenset(), exclude_if=not_)
    """One of these two holds the last move or area, as far as the table saw it."""

    @model_validator(mode="after")
    def _everyone_is_on_it(self) -> Self:
        has_its_doors = all(door < len(self.layout.doors) for door in self.remembered.doors_open)
        if not (has_its_doors and all(map(self.layout.has, self.cells.values()))):
            raise ValueError(tr("a cell is off its map"))
        return self

    def with_cell(self, key: str, cell: Cell) -> Self:
        return self.but(cells={**self.cells, key: cell})

    def for_next_turn(self, *, new_round: bool) -> Self:
        """Return the board with nothing walked yet. In a new round, nobody has struck at a passer-by either."""
        have_struck = () if new_round else self.have_struck
        if self.stride == STANDING_STILL and have_struck == self.have_struck:
            return self
        return self.but(stride=STANDING_STILL, have_struck=have_struck)
