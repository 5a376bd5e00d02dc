"""This module tells what kind of file an uploaded map is, and has it read."""

import json
from typing import NamedTuple

from bot.files.formats.upload import json_values, load_json, require_few
from bot.files.maps.signatures import picture_format
from bot.worker.memory import make_room_for_a_picture
from rules.base import Refusal
from rules.maps.battle_map import BattleMap

MAX_UPLOAD_BYTES = 25 * 1024 * 1024


class MapFile(NamedTuple):
    battle_map: BattleMap
    remarks: tuple[str, ...]
    """These translated sentences tell the GM what was left out or changed."""


def require_size(size: int) -> None:
    """Refuse a file of more than `MAX_UPLOAD_BYTES`."""
    if size > MAX_UPLOAD_BYTES:
        raise Refusal(
            "This file is too large: the limit for a map is {most} MB. Export it with fewer pixels for each cell.",
            most=MAX_UPLOAD_BYTES >> 20,
        )


def read_map(data: bytes, width: int | None = None, height: int | None = None) -> MapFile:
    """Read a picture or a Universal VTT file. The width and the height are in cells. Run this in a worker."""
    # These load Pillow, shapely and numpy, which the bot's own process does not need in order to name this function.
    from bot.files.maps.pictures import read_picture
    from bot.files.maps.uvtt import read_uvtt

    require_size(len(data))
    make_room_for_a_picture()
    remarks: list[str] = []
    if picture_format(data):
        battle_map = read_picture(data, width, height, remarks)
    else:
        battle_map = read_uvtt(_uvtt_fields(data), width, height, remarks)
    return MapFile(battle_map, tuple(remarks))


def _uvtt_fields(data: bytes) -> dict[str, object]:
    """Return what a Universal VTT file holds, and refuse any other file."""
    # Only numbers and base64 are used, so a wrong byte in some name does no harm.
    text = data.decode(json.detect_encoding(data), errors="replace")
    if not text.strip():
        raise Refusal("This file is empty. Save it again and attach the new copy.")
    if text.lstrip().startswith("{"):
        require_few(json_values(data))
        fields: dict[str, object] = load_json(text)
        if "resolution" in fields:
            return fields
    raise Refusal(
        "This file is not a map. Attach a PNG, JPEG or WebP picture, or a Universal VTT file "
        "(.dd2vtt, .uvtt or .df2vtt)."
    )
