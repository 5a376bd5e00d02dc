"""This module makes small map files: pictures, and Universal VTT files."""

import json
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

from PIL import Image

Point = tuple[float, float]


def saved(image: Image.Image, format: str = "PNG", **options) -> bytes:  # noqa: A002
    file = BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def picture(width_px: int, height_px: int, colour=(90, 140, 70), format: str = "PNG") -> bytes:  # noqa: A002
    """Return a picture of one colour."""
    return saved(Image.new("RGB", (width_px, height_px), colour), format)


def uvtt(
    width: float,
    height: float,
    walls: Sequence[Sequence[Point]] = (),
    doors: Sequence[tuple[Point, Point, bool]] = (),
    image: bytes | None = None,
    origin: Point = (0, 0),
    **fields,
) -> bytes:
    """Return a Universal VTT file. A door is its two ends and whether it is closed.

    Points are written as they are given, so a reader subtracts the origin from them. Other fields replace the file's.
    """

    def point(at: Point) -> dict[str, float]:
        return {"x": at[0], "y": at[1]}

    file = {
        "format": 0.3,
        "resolution": {"map_origin": point(origin), "map_size": point((width, height)), "pixels_per_grid": 32},
        "line_of_sight": [[point(at) for at in wall] for wall in walls],
        "portals": [{"bounds": [point(start), point(end)], "closed": closed} for start, end, closed in doors],
        "lights": [],
    }
    if image is not None:
        file["image"] = b64encode(image).decode()
    return json.dumps(file | fields).encode()
