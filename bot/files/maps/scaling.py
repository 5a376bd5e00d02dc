"""This module scales a picture to a map's cells, and encodes it as it is stored.

Fog hides whole cells, so nothing of one cell may show in another. Each is therefore cut out before it is scaled, and
fills whole blocks of the JPEG, which are encoded apart as long as colour is not subsampled.
"""

import math
from base64 import b64encode
from io import BytesIO
from typing import NamedTuple

from PIL import Image

from rules.maps.battle_map import JPEG_BLOCK, MAX_CELL_PIXELS, MAX_PICTURE_BYTES

JPEG_QUALITY = 80
MAX_STORED_PIXELS = 7_000_000

BEHIND_TRANSPARENCY = (255, 255, 255)
"""Ink on a transparent ground is nearly always dark."""
BEYOND_THE_PICTURE = (64, 64, 64)
"""This is not black, which would pass for fog."""


class _Strip(NamedTuple):
    """A Strip is one column or row of cells, measured in pixels."""

    source_start: int
    source_end: int
    stored_start: int
    stored_length: int


def stored_picture(picture: Image.Image, covers: tuple[float, float], cells: tuple[int, int]) -> str:
    """Return a JPEG in base64 for a map of that many cells, with none of the picture's metadata.

    The picture starts at the top left and `covers` so many cells, which may be a little more or less than the map.
    """
    needed = math.ceil(max(picture.width / covers[0], picture.height / covers[1]) / JPEG_BLOCK) * JPEG_BLOCK
    affordable = math.isqrt(MAX_STORED_PIXELS // math.prod(cells)) // JPEG_BLOCK * JPEG_BLOCK
    # At one block for each cell, even the largest map of pure noise fits.
    for cell_pixels in range(min(needed, affordable, MAX_CELL_PIXELS), 0, -JPEG_BLOCK):
        jpeg = BytesIO()
        _scaled(picture, covers, cells, cell_pixels).save(jpeg, "JPEG", quality=JPEG_QUALITY, subsampling=0)
        if jpeg.tell() <= MAX_PICTURE_BYTES:
            break
    return b64encode(jpeg.getvalue()).decode()


def _scaled(picture: Image.Image, covers: tuple[float, float], cells: tuple[int, int], cell_pixels: int) -> Image.Image:
    scaled = Image.new("RGB", (cells[0] * cell_pixels, cells[1] * cell_pixels), BEYOND_THE_PICTURE)
    columns = _strips(picture.width, covers[0], cells[0], cell_pixels)
    for row in _strips(picture.height, covers[1], cells[1], cell_pixels):
        for column in columns:
            cell = _in_colour(picture.crop((column.source_start, row.source_start, column.source_end, row.source_end)))
            cell = cell.resize((column.stored_length, row.stored_length), Image.Resampling.BICUBIC, reducing_gap=2)
            scaled.paste(_opaque(cell), (column.stored_start, row.stored_start))
    return scaled


def _strips(source_pixels: int, covers: float, cells: int, cell_pixels: int) -> list[_Strip]:
    """Divide one side of a picture among the cells. A pixel belongs to the cell that its centre is in."""
    strips = []
    for index in range(cells):
        filled = min(1, covers - index)
        # A picture can have fewer pixels than the map has cells, and each cell needs one.
        start = min(round(index * source_pixels / covers), source_pixels - 1)
        end = max(round((index + filled) * source_pixels / covers), start + 1)
        strips.append(_Strip(start, end, index * cell_pixels, math.ceil(filled * cell_pixels)))
    return strips


def _in_colour(picture: Image.Image) -> Image.Image:
    """Return the picture as RGB, or as RGBA if it has any transparency."""
    if picture.mode == "I;16":
        # Pillow's own conversion clips 16-bit greys, so that nearly all come out white.
        return picture.point(lambda grey: grey / 257).convert("RGB")
    return picture.convert("RGBA" if picture.has_transparency_data else "RGB")


def _opaque(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, BEHIND_TRANSPARENCY), picture.convert("RGBA"))
