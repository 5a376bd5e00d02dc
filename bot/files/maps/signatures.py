"""This module reads what the first bytes of a picture say of it."""


def picture_format(data: bytes) -> str | None:
    """Return Pillow's name for the format of a PNG, JPEG or WebP, even a damaged one. Return None for other files."""
    if data.startswith(b"\x89PNG"):
        return "PNG"
    if data.startswith(b"\xff\xd8\xff"):
        return "JPEG"
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "WEBP"
    return None


def webp_pixels(data: bytes) -> int:
    """Return how many pixels a WebP says it has. Pillow reserves memory for them all before it tells."""

    def number(start: int, end: int) -> int:
        return int.from_bytes(data[start:end], "little")

    # RFC 9649 gives these three headers, and a side has 14 bits in the first two.
    side = 0x3FFF
    match data[12:16]:
        case b"VP8 ":
            return (number(26, 28) & side) * (number(28, 30) & side)
        case b"VP8L":
            return ((number(21, 25) & side) + 1) * ((number(21, 25) >> 14 & side) + 1)
        case b"VP8X":
            return (number(24, 27) + 1) * (number(27, 30) + 1)
    return 0
