"""Find the typeface, and letter the edges of a map's picture."""

import math
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from bot.chat.maps.crop import Crop
from rules.maps.battle_map import JPEG_BLOCK
from rules.maps.cells import Cell, column_name

EDGE, LABELLED_EDGE, INK = "#1b1c20", "#34363e", "#f2f3f5"
PHONE_PIXELS = 340
"""A phone shows a picture at about this width."""
TYPE_ON_A_PHONE, LEAST_TYPE_ON_A_PHONE = 13, 8


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont:
    """Return DejaVu Sans Bold. It comes with matplotlib, which is too slow to import just for this."""
    matplotlib = find_spec("matplotlib")
    if matplotlib is None or matplotlib.origin is None:
        raise FileNotFoundError("matplotlib, whose font maps use, is not installed")
    path = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans-Bold.ttf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def size_that_fits(text: str, width: float) -> int:
    """Return the size of type at which a text is that many pixels wide."""
    trial = 100
    return max(1, int(trial * width / max(1, font(trial).getlength(text))))


def _type_size(crop: Crop) -> int:
    """Return a size of type that lets every column have its label, unless a phone could not show that."""
    phone_pixel = max(*crop.size, PHONE_PIXELS) / PHONE_PIXELS
    widest = "AN" if len(column_name(crop.columns[-1])) > 1 else "W"
    fitting = size_that_fits(widest, crop.cell_pixels * 0.9)
    return round(max(LEAST_TYPE_ON_A_PHONE * phone_pixel, min(TYPE_ON_A_PHONE * phone_pixel, fitting)))


def _whole_blocks(pixels: float) -> int:
    """Round an edge up to whole JPEG blocks, so that its lettering does not smudge the cells beside it."""
    return math.ceil(pixels / JPEG_BLOCK) * JPEG_BLOCK


def lettered_edges(crop: Crop) -> tuple[Image.Image, Image.Image]:
    """Return the strip of column letters that goes above the cells, and the strip of row numbers for their left."""
    size, (width, height) = _type_size(crop), crop.size
    face = font(size)
    above = Image.new("RGB", (width, _whole_blocks(size * 1.2)), EDGE)
    beside = Image.new("RGB", (_whole_blocks(face.getlength(str(crop.rows.stop)) + size * 0.25), height), EDGE)

    pen = ImageDraw.Draw(above)
    widest = max(face.getlength(column_name(x)) for x in crop.columns)
    # The widest letters are rare, so they may touch their neighbours if that gives every column its label.
    every = 1 if widest * 0.9 <= crop.cell_pixels else math.ceil(widest * 1.1 / crop.cell_pixels)
    for x in crop.columns[::every]:
        left, _, right, _ = crop.box(Cell(x, crop.rows.start))
        pen.rectangle((left + 1, 0, right - 1, above.height), LABELLED_EDGE)
        half = face.getlength(column_name(x)) / 2
        middle = min(max((left + right) / 2, half), width - half)
        pen.text((middle, above.height / 2), column_name(x), INK, face, anchor="mm")

    pen = ImageDraw.Draw(beside)
    for y in crop.rows[:: math.ceil(size / crop.cell_pixels)]:
        _, top, _, bottom = crop.box(Cell(crop.columns.start, y))
        pen.rectangle((0, top + 1, beside.width, bottom - 1), LABELLED_EDGE)
        middle = min(max((top + bottom) / 2, size / 2), height - size / 2)
        pen.text((beside.width / 2, middle), str(y + 1), INK, face, anchor="mm")
    return above, beside
