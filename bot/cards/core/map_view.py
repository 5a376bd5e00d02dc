"""A MapView is the plain data that a battle map's picture is drawn from. The table's view holds no secret."""

from operator import not_
from typing import Literal, NamedTuple

from pydantic import Field

from rules.base import Frozen
from rules.effects.clauses import Side
from rules.maps.battle_map import Segment
from rules.maps.board import DoorState
from rules.maps.cells import Cell, Cells


class Token(NamedTuple):
    cell: Cell
    label: str
    """This is one to three letters or digits."""
    side: Side
    health: Literal["unhurt", "hurt", "out"] = "unhurt"
    is_up: bool = False
    is_hidden: bool = False
    """The table does not see this token. Only a GM's view has such tokens."""


class DoorView(NamedTuple):
    line: Segment
    state: DoorState


class MapView(Frozen):
    map_key: str
    """This finds the stored map, whose picture and walls are drawn only in the `known` cells."""
    top_left: Cell
    bottom_right: Cell
    """The picture is cropped to the cells between these two corners, which it includes."""
    known: Cells | None
    """These cells have been seen, and the rest are black. A GM's view has None, and nothing in it is black."""
    in_sight: Cells
    """The party sees these cells now. The others are dimmed."""
    solid: Cells = frozenset()
    doors: tuple[DoorView, ...] = ()
    tokens: tuple[Token, ...] = ()
    walkable: Cells = frozenset()
    """Whoever is up can still walk to these cells."""
    last_way: tuple[Cell, ...] = Field(default=(), exclude_if=not_)
    """The last move went through these cells, in order."""
    last_area: Cells = frozenset()
    description: str = ""
    """This is the picture's alt text, for whoever cannot see it."""
