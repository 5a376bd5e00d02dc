"""A Ground is a stored map made ready for drawing: its picture decoded, and its walls cut into pieces."""

import base64
import io
import logging
from dataclasses import dataclass

from PIL import Image, JpegImagePlugin

from bot.chat.maps.walls import Pieces, pieces_of
from bot.logs import trace
from rules.maps.battle_map import JPEG_BLOCK, MAX_CELL_PIXELS, BattleMap

log = logging.getLogger(__name__)

MOST_DECODED_PIXELS = 10_240_000
"""A larger picture is decoded at half its size, which brings even the largest within this."""
_BYTES_A_PIXEL = 4
_LEAST_BYTES = 4096
"""Even a blank map counts for this much, or a cache that is bounded in bytes could hold any number of them."""


def bytes_of(picture: Image.Image) -> int:
    """Return how much memory a decoded picture takes."""
    return picture.width * picture.height * _BYTES_A_PIXEL


@dataclass(frozen=True)
class Ground:
    map_key: str
    width: int
    height: int
    picture: Image.Image | None
    """This has a whole number of pixels for each cell. It is None for a plain floor."""
    walls: Pieces

    @property
    def size_in_bytes(self) -> int:
        return _LEAST_BYTES + self.walls.nbytes + (bytes_of(self.picture) if self.picture else 0)


def _decoded(battle_map: BattleMap) -> Image.Image:
    """Decode a map's picture. An edited campaign file can hold anything, so its header is checked first."""
    file = JpegImagePlugin.JpegImageFile(io.BytesIO(base64.b64decode(battle_map.picture)))
    cell_pixels = file.width // battle_map.width
    covers_the_cells = file.size == (battle_map.width * cell_pixels, battle_map.height * cell_pixels)
    if not covers_the_cells or cell_pixels % JPEG_BLOCK or cell_pixels > MAX_CELL_PIXELS:
        raise ValueError("the picture is not the size of its map")
    if file.info.get("progressive"):
        # One with thousands of scans takes minutes to decode, and the bot never stores this kind.
        raise ValueError("the picture is a progressive JPEG")
    if file.width * file.height > MOST_DECODED_PIXELS:
        file.draft("RGB", (file.width // 2, file.height // 2))
    return file.convert("RGB")


def ground_of(battle_map: BattleMap) -> Ground:
    """Make a map ready for drawing. If its picture cannot be decoded, it gets a plain floor."""
    picture = None
    if battle_map.picture:
        try:
            picture = _decoded(battle_map)
        except (OSError, SyntaxError, ValueError) as error:
            log.warning("A map's picture could not be decoded: %s", trace(error))
    return Ground(battle_map.key, battle_map.width, battle_map.height, picture, pieces_of(battle_map.walls))
