"""This module decodes an uploaded picture, and makes a map of one that comes alone."""

import struct
import warnings
from io import BytesIO

from PIL import ExifTags, Image

from bot.files.maps.scaling import stored_picture
from bot.files.maps.signatures import picture_format, webp_pixels
from rules.base import Refusal
from rules.language import tr
from rules.maps.battle_map import BLANK_WIDTH, BattleMap
from rules.maps.cells import MAX_SIDE

MAX_PIXELS = 50_000_000
SLIVER = 0.05
"""A side that is within this much of a whole number of cells counts as that number."""

# ImageOps.exif_transpose also rewrites the other tags, and fails on a good photo if one of them has the wrong type.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read_picture(data: bytes, width: int | None, height: int | None, remarks: list[str]) -> BattleMap:
    """Make a map with no walls from a picture. Its cells stay square unless both sides are given."""
    if any(side is not None and not 1 <= side <= MAX_SIDE for side in (width, height)):
        raise Refusal("A map has 1 to {most} cells each way. Give a width and a height in that range.", most=MAX_SIDE)
    picture = decoded(data)
    across, down = _cells_covered(picture, width, height)
    width, height = max(1, round(across)), max(1, round(down))
    if max(width, height) > MAX_SIDE:
        raise Refusal(
            "This picture would be {width:,} by {height:,} cells, and a map has at most {most} each way. "
            "Give a smaller width or height, or crop the picture.",
            width=width,
            height=height,
            most=MAX_SIDE,
        )
    # One side was given, so only the other can be over or short.
    excess = (across - width) + (down - height)
    if excess > SLIVER:
        remarks.append(tr("The picture ends partway through a cell, so a strip was trimmed from its edge."))
    elif excess < -SLIVER:
        remarks.append(tr("The picture ends partway through a cell, so a plain strip was added to its edge."))
    else:
        across, down = width, height
    return BattleMap(width=width, height=height, picture=stored_picture(picture, (across, down), (width, height)))


def _cells_covered(picture: Image.Image, width: int | None, height: int | None) -> tuple[float, float]:
    """Return how many cells the picture covers across and down, with fractions."""
    if width and height:
        return width, height
    if height:
        return height * picture.width / picture.height, height
    across = width or BLANK_WIDTH
    return across, across * picture.height / picture.width


def decoded(data: bytes) -> Image.Image:
    """Return a still PNG, JPEG or WebP the right way up, and refuse anything else."""
    kind = picture_format(data)
    if kind is None:
        raise Refusal("The picture in this file is not a PNG, JPEG or WebP. Export the map again with one of those.")
    if kind == "WEBP" and webp_pixels(data) > MAX_PIXELS:
        raise _too_many_pixels()
    try:
        # Pillow warns of large pictures and odd metadata, which would only clutter the host's log.
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(data), formats=[kind])
            if picture.width * picture.height > MAX_PIXELS:
                raise _too_many_pixels()
            # The further frames of a phone's JPEG are previews and depth maps.
            if kind != "JPEG" and getattr(picture, "is_animated", False):
                raise Refusal("This picture is animated. Save one frame of it as a still picture, and attach that.")
            picture.load()
            turn = _TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except (OSError, SyntaxError, ValueError, EOFError, struct.error):
        raise damaged_picture() from None
    return picture if turn is None else picture.transpose(turn)


def damaged_picture() -> Refusal:
    """Return the refusal for a picture that cannot be decoded."""
    return Refusal("This picture is damaged or cut short. Save or export it again, and attach the new copy.")


def _too_many_pixels() -> Refusal:
    return Refusal(
        "This picture is too large: the limit is {most} megapixels. Scale it down, or export it with fewer pixels "
        "for each cell.",
        most=MAX_PIXELS // 1_000_000,
    )
