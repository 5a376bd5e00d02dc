"""Cut walls into a piece for each cell, and draw each piece inside its own cell.

What a cell shows then depends only on the walls that touch it, so fog that covers whole cells hides all the rest.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from bot.chat.maps.crop import Crop
from rules.maps.battle_map import Segment
from rules.maps.cells import MAX_SIDE, Cell

TOUCHING = 0.035
"""A line touches a cell if it comes this near both across and down, which is within 0.05 even at a corner."""
STROKES = (((23, 21, 26), 0.2), ((233, 226, 208), 0.09))
"""A wall is a pale line on a wider dark one, which shows on any picture. The widths are in cells."""

Pieces = NDArray[np.float64]
"""Each row is one piece of a line: x1, y1, x2 and y2, and then the x and y of the cell that it touches."""
_CELL_X, _CELL_Y = 4, 5


def _cut_along(pieces: Pieces, axis: int) -> Pieces:
    """Cut each piece into one for each column that it touches if `axis` is 0, or for each row if it is 1."""
    ends = pieces[:, [axis, axis + 2]]
    first = np.ceil(ends.min(axis=1) - TOUCHING) - 1
    counts = (np.floor(ends.max(axis=1) + TOUCHING) - first + 1).astype(int)
    cut = np.repeat(pieces, counts, axis=0)
    place_in_its_line = np.arange(len(cut)) - np.repeat(np.cumsum(counts) - counts, counts)
    band = np.repeat(first, counts) + place_in_its_line
    cut[:, _CELL_X + axis] = band

    start, step = cut[:, 0:2].copy(), cut[:, 2:4] - cut[:, 0:2]
    crosses = np.abs(step[:, axis]) > 1e-9
    for end in (0, 2):
        inside = np.clip(cut[:, end + axis], band - TOUCHING, band + 1 + TOUCHING)
        share = (inside - start[:, axis])[crosses] / step[crosses, axis]
        cut[crosses, end : end + 2] = start[crosses] + share[:, None] * step[crosses]
    return cut


def pieces_of(lines: Sequence[Segment]) -> Pieces:
    """Return the pieces of those lines, with each cell's together."""
    pieces = np.zeros((len(lines), 6))
    pieces[:, :4] = np.array(lines).reshape(-1, 4)
    pieces = _cut_along(_cut_along(pieces, 0), 1)
    # Without rounding, the last bits of a piece would depend on where its line ends, which may be under the fog.
    return pieces[np.lexsort((pieces[:, _CELL_X], pieces[:, _CELL_Y]))].round(6)


def cells_touched(line: Segment) -> list[Cell]:
    """Return the cells that a line touches, some of which may lie beyond the map's edge."""
    return [Cell(x, y) for x, y in pieces_of([line])[:, _CELL_X:].astype(int).tolist()]


def _lines_in_pixels(pieces: Pieces, cell_pixels: int) -> NDArray[np.int64]:
    """Return each piece's ends in pixels from its cell's corner, drawn out a little so that corners have no notch."""
    ends = pieces[:, :4] - np.tile(pieces[:, _CELL_X:], 2)
    step = ends[:, 2:] - ends[:, :2]
    beyond = step / np.maximum(np.hypot(*step.T), 1e-9)[:, None] * 0.03
    return np.asarray(np.floor((ends + np.hstack((-beyond, beyond))) * cell_pixels), np.int64)


def draw_walls(floor: Image.Image, crop: Crop, pieces: Pieces) -> None:
    pieces = pieces[np.isin(pieces[:, _CELL_X], crop.columns) & np.isin(pieces[:, _CELL_Y], crop.rows)]
    side, lines = crop.cell_pixels, _lines_in_pixels(pieces, crop.cell_pixels)
    strokes = [(colour, crop.pixels(width)) for colour, width in STROKES]
    cell_numbers = pieces[:, _CELL_Y] * MAX_SIDE + pieces[:, _CELL_X]
    _, firsts, counts = np.unique(cell_numbers, return_index=True, return_counts=True)
    for first, count in zip(firsts.tolist(), counts.tolist(), strict=True):
        left, top = crop.pixel_at(pieces[first, _CELL_X:].tolist())
        tile = floor.crop((left, top, left + side, top + side))
        pen, its_lines = ImageDraw.Draw(tile), lines[first : first + count].tolist()
        for colour, width in strokes:
            for line in its_lines:
                pen.line(line, colour, width)
        floor.paste(tile, (left, top))
