"""A Crop says which cells a picture shows, and where each of them lies in it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from bot.cards.core.map_view import MapView
from rules.maps.battle_map import MAX_CELL_PIXELS
from rules.maps.cells import Cell, Point

MOST_PIXELS_ACROSS = 2000
"""The cells take at most this many pixels in either direction. The lettered edges add a little."""

Box = tuple[int, int, int, int]
"""A Box gives the left, top, right and bottom pixels of a rectangle, all of which it includes."""


class Crop(NamedTuple):
    columns: range
    rows: range

    @classmethod
    def of(cls, view: MapView, width: int, height: int) -> Self:
        """Return the part of a view's crop that lies on a map of that size."""
        columns = range(view.top_left.x, min(view.bottom_right.x + 1, width))
        rows = range(view.top_left.y, min(view.bottom_right.y + 1, height))
        if not (columns and rows):
            raise ValueError("the crop has no cell of its map")
        return cls(columns, rows)

    @property
    def cell_pixels(self) -> int:
        """Return how many pixels a cell is across."""
        fitting = MOST_PIXELS_ACROSS // max(len(self.columns), len(self.rows))
        return min(MAX_CELL_PIXELS, fitting - fitting % 4)

    @property
    def size(self) -> tuple[int, int]:
        return len(self.columns) * self.cell_pixels, len(self.rows) * self.cell_pixels

    def has(self, cell: Cell) -> bool:
        return cell.x in self.columns and cell.y in self.rows

    def cells(self) -> list[Cell]:
        return [Cell(x, y) for y in self.rows for x in self.columns]

    def pixels(self, cells: float) -> int:
        """Return a length that is given in cells as whole pixels, of which there is at least one."""
        return max(1, round(cells * self.cell_pixels))

    def pixel_at(self, point: Point) -> tuple[int, int]:
        x, y = point
        return round((x - self.columns.start) * self.cell_pixels), round((y - self.rows.start) * self.cell_pixels)

    def box(self, first: Cell, last: Cell | None = None) -> Box:
        """Return the box of one cell, or of the cells from `first` to `last`."""
        last = last or first
        right, bottom = self.pixel_at((last.x + 1, last.y + 1))
        return *self.pixel_at(first), right - 1, bottom - 1

    def boxes(self, cells: Iterable[Cell]) -> Iterator[Box]:
        """Yield boxes that cover those of the cells that are shown. Neighbours in a row share one, to save calls."""
        shown = set(filter(self.has, cells))
        for first in shown:
            if (first.x - 1, first.y) not in shown:
                last_x = first.x
                while (last_x + 1, first.y) in shown:
                    last_x += 1
                yield self.box(first, Cell(last_x, first.y))
