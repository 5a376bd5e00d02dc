"""Draw what play never changes in a crop of a map: its floor, grid and walls, and its lettered edges."""

import threading
from typing import NamedTuple

from cachetools import LRUCache, cached
from PIL import Image, ImageDraw

from bot.chat.maps.crop import Crop
from bot.chat.maps.ground import Ground, bytes_of
from bot.chat.maps.lettering import lettered_edges
from bot.chat.maps.walls import draw_walls

CACHED_SCENERY_BYTES = 32 * 2**20
"""The scenery that is kept, for all servers together, takes at most this much memory."""
FLOOR, DARKER_FLOOR = "#cfc6b0", "#c7bda6"
GRID_SHADOW, GRID_LIGHT = (0, 0, 0, 85), (255, 255, 255, 45)


class Scenery(NamedTuple):
    """Scenery has no fog, and is shared between drawings. It must be copied before it is drawn on."""

    floor: Image.Image
    above: Image.Image
    beside: Image.Image


def _plain_floor(crop: Crop) -> Image.Image:
    floor = Image.new("RGB", crop.size, FLOOR)
    pen = ImageDraw.Draw(floor)
    for cell in crop.cells():
        if (cell.x + cell.y) % 2:
            pen.rectangle(crop.box(cell), DARKER_FLOOR)
    return floor


def _pictured_floor(picture: Image.Image, stored: int, crop: Crop) -> Image.Image:
    """Scale a crop of a picture that has `stored` pixels to a cell, without carrying any across a cell's edge."""
    columns, rows, side = crop.columns, crop.rows, crop.cell_pixels
    if side <= stored:
        shown = columns.start * stored, rows.start * stored, columns.stop * stored, rows.stop * stored
        # BOX takes longer than all the rest of a drawing, and shows its worth only when it has pixels to average.
        method = Image.Resampling.BOX if stored >= 2 * side else Image.Resampling.NEAREST
        return picture.resize(crop.size, method, shown)
    # Those would enlarge it in blocks. A smooth filter reads its neighbours, so it is given one cell at a time.
    floor = Image.new("RGB", crop.size)
    for cell in crop.cells():
        tile = picture.crop((cell.x * stored, cell.y * stored, (cell.x + 1) * stored, (cell.y + 1) * stored))
        floor.paste(tile.resize((side, side), Image.Resampling.BICUBIC), crop.pixel_at(cell))
    return floor


def _draw_grid(floor: Image.Image, crop: Crop) -> None:
    """Draw each line of the grid dark on one side and light on the other, so that it shows on any picture."""
    pen, thick = ImageDraw.Draw(floor, "RGBA"), crop.pixels(0.03)
    for colour, offset in ((GRID_SHADOW, 0), (GRID_LIGHT, thick)):
        for x in range(offset, floor.width, crop.cell_pixels):
            pen.rectangle((x, 0, x + thick - 1, floor.height), colour)
        for y in range(offset, floor.height, crop.cell_pixels):
            pen.rectangle((0, y, floor.width, y + thick - 1), colour)


@cached(
    LRUCache(CACHED_SCENERY_BYTES, getsizeof=lambda scenery: sum(map(bytes_of, scenery))),
    key=lambda ground, crop: (ground.map_key, crop),
    lock=threading.Lock(),
)
def scenery_of(ground: Ground, crop: Crop) -> Scenery:
    if ground.picture:
        floor = _pictured_floor(ground.picture, ground.picture.width // ground.width, crop)
    else:
        floor = _plain_floor(crop)
    _draw_grid(floor, crop)
    draw_walls(floor, crop, ground.walls)
    return Scenery(floor, *lettered_edges(crop))
