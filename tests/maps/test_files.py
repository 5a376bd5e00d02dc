"""These tests read pictures and Universal VTT files into maps."""

import json
import math
import os
import random
import struct
import subprocess
import sys
import zlib
from base64 import b64decode
from functools import partial
from io import BytesIO
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageChops, ImageOps

from bot.files.maps.reading import MAX_UPLOAD_BYTES, read_map, require_size
from bot.files.maps.scaling import BEYOND_THE_PICTURE
from bot.worker import Stopped, Worker
from rules.base import Refusal
from rules.maps.battle_map import MAX_DOORS, MAX_PICTURE_BYTES, MAX_WALLS, BattleMap, Door, Segment
from tests.support.map_files import picture, saved, uvtt

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "maps"
FORMATS = ["PNG", "JPEG", "WEBP"]
RED, BLUE, WHITE = (200, 30, 30), (30, 30, 200), (255, 255, 255)


def stored(battle_map: BattleMap) -> Image.Image:
    return Image.open(BytesIO(b64decode(battle_map.picture)), formats=["JPEG"])


def colour_at(battle_map: BattleMap, x: float, y: float):
    """Return the colour at a point that is given in cells, allowing for what JPEG loses."""
    image = stored(battle_map)
    cell_pixels = image.width // battle_map.width
    return pytest.approx(image.getpixel((int(x * cell_pixels), int(y * cell_pixels))), abs=8)


def noise(width: int, height: int, seed: int = 0) -> Image.Image:
    return Image.frombytes("RGB", (width, height), random.Random(seed).randbytes(width * height * 3))


def refusal(data: bytes, **options) -> str:
    with pytest.raises(Refusal) as refused:
        read_map(data, **options)
    return str(refused.value)


# Pictures


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_is_twenty_cells_across_unless_told(kind):
    battle_map, remarks = read_map(picture(400, 300, RED, kind))
    assert (battle_map.width, battle_map.height, battle_map.walls, remarks) == (20, 15, (), ())
    assert colour_at(battle_map, 19.5, 14.5) == RED


@pytest.mark.parametrize(
    ("pixels", "options", "cells", "cell_pixels"),
    [
        ((400, 300), {"width": 8}, (8, 6), 56),
        ((400, 300), {"height": 30}, (40, 30), 16),
        ((400, 300), {"width": 10, "height": 10}, (10, 10), 40),
        ((400, 300), {"width": 4}, (4, 3), 64),
        ((401, 300), {}, (20, 15), 24),
        ((1, 1), {}, (20, 20), 8),
        ((3200, 3200), {"width": 100}, (100, 100), 24),
    ],
)
def test_the_options_give_the_cells_and_the_source_gives_their_pixels(pixels, options, cells, cell_pixels):
    battle_map, remarks = read_map(picture(*pixels, RED), **options)
    assert (battle_map.width, battle_map.height) == cells
    assert stored(battle_map).size == (cells[0] * cell_pixels, cells[1] * cell_pixels)
    assert colour_at(battle_map, cells[0] - 0.01, cells[1] - 0.01) == RED
    assert remarks == ()


def test_a_small_part_of_a_row_is_trimmed_so_that_cells_stay_square():
    image = Image.new("RGB", (160, 96), RED)
    image.paste(BLUE, (0, 80, 160, 96))
    battle_map, (remark,) = read_map(saved(image), width=4)
    assert battle_map.height == 2 and "trimmed" in remark
    assert colour_at(battle_map, 1, 1.99) == RED


def test_most_of_a_column_is_filled_out_so_that_cells_stay_square():
    battle_map, (remark,) = read_map(picture(104, 80, RED), height=2)
    assert battle_map.width == 3 and "added" in remark
    assert colour_at(battle_map, 2.5, 1) == RED
    assert colour_at(battle_map, 2.7, 1) == BEYOND_THE_PICTURE


def test_a_picture_thinner_than_a_cell_has_one_row():
    assert read_map(picture(2000, 1)).battle_map.height == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "would be 20 by 120 cells"),
        ({"width": 101}, "1 to 100 cells"),
        ({"width": 5, "height": 0}, "1 to 100 cells"),
    ],
)
def test_a_picture_of_too_many_or_too_few_cells_is_refused(options, words):
    assert words in refusal(picture(10, 60), **options)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_photo_is_turned_the_right_way_up_and_loses_its_metadata(kind):
    image = Image.new("RGB", (128, 64), BLUE)
    image.paste(RED, (0, 0, 64, 64))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "home address"}
    data = saved(image, kind, exif=exif, comment="home address")
    battle_map = read_map(data, width=1).battle_map
    assert battle_map.height == 2
    assert colour_at(battle_map, 0.5, 0.5) == RED and colour_at(battle_map, 0.5, 1.5) == BLUE
    assert b"home address" in data and b"home address" not in b64decode(battle_map.picture)
    assert not stored(battle_map).getexif()


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_turned_as_pillow_would(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(noise(32, 16), exif=exif)
    upright = ImageOps.exif_transpose(Image.open(BytesIO(data)))
    assert read_map(data, width=2) == read_map(saved(upright), width=2)


def test_a_photo_with_a_tag_of_the_wrong_type_is_still_turned():
    orientation = struct.pack(">HHIH2x", ExifTags.Base.Orientation, 3, 1, 6)
    resolution_as_text = struct.pack(">HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    exif = b"Exif\0\0MM\0*" + struct.pack(">IH", 8, 2) + orientation + resolution_as_text + bytes(4)
    assert read_map(saved(noise(32, 16), "JPEG", exif=exif), width=1).battle_map.height == 2


def _palette() -> Image.Image:
    image = Image.new("P", (16, 16), 1)
    image.putpalette([*BLUE, *RED])
    return image


COLOURS = {
    "palette": (saved(_palette()), RED),
    "transparent palette": (saved(_palette(), transparency=1), WHITE),
    "half-transparent palette": (saved(_palette(), transparency=b"\xff\x80"), (227, 142, 142)),
    "transparent colour": (saved(Image.new("RGB", (16, 16), RED), transparency=RED), WHITE),
    "transparent": (saved(Image.new("RGBA", (16, 16), (*RED, 0))), WHITE),
    "half-transparent WebP": (saved(Image.new("RGBA", (16, 16), (0, 0, 0, 128)), "WEBP"), (127, 127, 127)),
    "grey with alpha": (saved(Image.new("LA", (16, 16), (0, 128))), (127, 127, 127)),
    "grey": (saved(Image.new("L", (16, 16), 70), "JPEG"), (70, 70, 70)),
    "one bit": (saved(Image.new("1", (16, 16), 1)), WHITE),
    "16 bits": (saved(Image.new("I;16", (16, 16), 70 * 257)), (70, 70, 70)),
    "16 bits with a transparent grey": (saved(Image.new("I;16", (16, 16), 70 * 257), transparency=70), (70, 70, 70)),
    "CMYK": (saved(Image.new("RGB", (16, 16), RED).convert("CMYK"), "JPEG"), RED),
    "phone's MPO": (saved(_palette().convert("RGB"), "MPO", save_all=True, append_images=[noise(16, 16)]), RED),
}


@pytest.mark.parametrize("name", COLOURS)
def test_every_kind_of_picture_keeps_its_colour(name):
    data, colour = COLOURS[name]
    assert colour_at(read_map(data, width=2).battle_map, 1.5, 1.5) == colour


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_an_animated_picture_is_refused(kind):
    assert "animated" in refusal(saved(noise(8, 8), kind, save_all=True, append_images=[noise(8, 8, seed=1)]))


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("kept", [14, 40, 1000, -100])
def test_a_picture_that_is_cut_short_is_refused(kind, kept):
    assert "damaged or cut short" in refusal(saved(noise(64, 64), kind)[:kept])


def _png_claiming(side: int) -> bytes:
    data = picture(8, 8)
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def _jpeg_claiming(side: int) -> bytes:
    data = picture(8, 8, format="JPEG")
    size_at = data.index(b"\xff\xc0") + 5
    return data[:size_at] + struct.pack(">HH", side, side) + data[size_at + 4 :]


def _webp_claiming(side: int) -> bytes:
    data = picture(8, 8, format="WEBP")
    return data[:26] + struct.pack("<HH", side, side) + data[30:]


def _lossless_webp_claiming(side: int) -> bytes:
    data = saved(noise(8, 8), "WEBP", lossless=True)
    return data[:21] + struct.pack("<I", (side - 1) << 14 | (side - 1)) + data[25:]


def _extended_webp_claiming(side: int) -> bytes:
    data = saved(Image.new("RGBA", (8, 8)), "WEBP")
    return data[:24] + (side - 1).to_bytes(3, "little") * 2 + data[30:]


@pytest.mark.parametrize("side", [7072, 12_000, 16_000])
@pytest.mark.parametrize(
    "claiming", [_png_claiming, _jpeg_claiming, _webp_claiming, _lossless_webp_claiming, _extended_webp_claiming]
)
def test_too_many_pixels_are_refused_from_the_header_alone(claiming, side):
    assert "50 megapixels" in refusal(claiming(side))


@pytest.mark.parametrize(
    "data",
    [picture(8, 8, format="GIF"), picture(8, 8, format="BMP"), b"%PDF-1.7", b"PK\x03\x04", b"[1]", b'{"name": "Ann"}'],
    ids=["GIF", "BMP", "PDF", "zip", "a list", "a sheet"],
)
def test_any_other_file_is_refused_with_the_kinds_that_are_read(data):
    assert "not a map. Attach a PNG, JPEG or WebP" in refusal(data)


@pytest.mark.parametrize("data", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_is_refused(data):
    assert "empty" in refusal(data)


def test_a_file_may_have_25_megabytes_and_no_more():
    require_size(25 * 1024 * 1024)
    assert "25 MB" in refusal(picture(8, 8).ljust(MAX_UPLOAD_BYTES + 1))


def test_a_picture_that_would_be_stored_too_large_gets_fewer_pixels():
    battle_map = read_map(saved(noise(1920, 1920), compress_level=0), width=30).battle_map
    assert len(b64decode(battle_map.picture)) <= MAX_PICTURE_BYTES
    assert stored(battle_map).width in (30 * 40, 30 * 48)


def test_the_largest_map_of_noise_fits_at_the_fewest_pixels():
    battle_map = read_map(saved(noise(800, 800).point(lambda level: 255 * (level > 127))), width=100).battle_map
    assert stored(battle_map).size == (800, 800) and len(b64decode(battle_map.picture)) <= MAX_PICTURE_BYTES


@pytest.mark.parametrize("size", [(35, 25), (73, 52), (448, 320), (333, 777), (1501, 1103)])
def test_what_is_in_one_cell_changes_no_pixel_of_another(size):
    width, height, secrets = 7, 5, [(0, 0), (3, 2), (4, 2), (6, 4)]
    first = noise(*size)
    second, other = first.copy(), noise(*size, seed=1)
    for x, y in secrets:
        edges = (x * size[0] / width, y * size[1] / height, (x + 1) * size[0] / width, (y + 1) * size[1] / height)
        box = tuple(map(round, edges))
        second.paste(other.crop(box), box)
    difference = ImageChops.difference(
        *(stored(read_map(saved(each), width, height).battle_map) for each in (first, second))
    )
    side = difference.width // width
    changed = [
        (x, y)
        for x in range(width)
        for y in range(height)
        if difference.crop((x * side, y * side, (x + 1) * side, (y + 1) * side)).getbbox()
    ]
    assert changed == secrets


# Universal VTT files


def test_walls_objects_and_doors_are_measured_from_the_origin():
    data = uvtt(
        4,
        3,
        walls=[[(2, 13), (4, 13), (4, 14.12345)]],
        doors=[((3, 12), (3, 13), True), ((5, 12), (5, 13), False)],
        image=picture(128, 96, RED),
        origin=(2, 12),
        objects_line_of_sight=[[{"x": 5, "y": 14}, {"x": 5.5, "y": 14}]],
    )
    battle_map, remarks = read_map(data)
    assert battle_map.walls == (Segment(0, 1, 2, 1), Segment(2, 1, 2, 2.123), Segment(3, 2, 3.5, 2))
    assert battle_map.doors == (Door(Segment(1, 0, 1, 1), open=False), Door(Segment(3, 0, 3, 1), open=True))
    assert stored(battle_map).size == (128, 96) and remarks == ()


@pytest.mark.parametrize(
    ("walls", "kept"),
    [
        ([[(-50, 1), (500, 1)]], [(-0.05, 1, 4.05, 1)]),
        ([[(2, 2), (6, 6)]], [(2, 2, 3.05, 3.05)]),
        ([[(0, 0), (4, 0), (4, 3)]], [(0, 0, 4, 0), (4, 0, 4, 3)]),
        ([[(5, 0), (5, 3)], [(-2, 1), (1, -2)]], []),
        ([[(1, 1), (2, 1), (1, 1)], [(1, 1.0001), (2, 1)]], [(1, 1, 2, 1)]),
        ([[], [(1, 1)], [(1, 1), (1, 1)], [(2, 2), (2, 2.0001)]], []),
    ],
    ids=["across", "leaving", "on the edge", "outside", "repeated", "no length"],
)
def test_walls_are_clipped_to_the_map(walls, kept):
    assert list(read_map(uvtt(4, 3, walls)).battle_map.walls) == kept


def test_doors_that_are_off_the_map_or_only_touch_it_are_dropped_and_the_rest_keep_their_state():
    doors = [((9, 0), (9, 1), True), ((4, 1), (5, 1), True), ((4, 1), (4, 2), False), ((4, 2), (4, 1), True)]
    assert read_map(uvtt(4, 3, doors=doors)).battle_map.doors == (Door(Segment(4, 1, 4, 2), open=True),)


@pytest.mark.parametrize(
    "bad", [math.nan, math.inf, None, "NaN", 1e308, 10**400], ids=["NaN", "infinite", "null", "text", "far", "long"]
)
def test_a_point_that_is_no_number_is_left_out_and_its_neighbours_are_not_joined(bad):
    walls = [[(0, 1), (1, 1), (bad, 1), (3, 1), (4, 1)]]
    battle_map, remarks = read_map(uvtt(4, 3, walls, [((1, bad), (1, 2), True)], picture(4, 3)))
    assert battle_map.walls == (Segment(0, 1, 1, 1), Segment(3, 1, 4, 1)) and battle_map.doors == ()
    assert [remark.partition(" left out")[0] for remark in remarks] == ["2 wall segments were", "1 door was"]


@pytest.mark.parametrize("fields", [{}, {"image": ""}, {"image": None}])
def test_a_file_with_no_picture_is_a_plain_grid(fields):
    battle_map, (remark,) = read_map(json.dumps(json.loads(uvtt(4, 3)) | fields).encode())
    assert battle_map == BattleMap(width=4, height=3) and "no picture" in remark


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_reads_the_same(encoding):
    data = uvtt(4, 3, [[(0, 1), (2, 1)]])
    assert read_map(f"\r\n{data.decode()}".encode(encoding)) == read_map(data)


@pytest.mark.parametrize("fields", [{"format": 0.2}, {"format": 1, "new": [1]}, {"objects_line_of_sight": None}])
def test_other_versions_of_the_format_read_the_same(fields):
    assert read_map(uvtt(4, 3, [[(0, 1), (2, 1)]], **fields)) == read_map(uvtt(4, 3, [[(0, 1), (2, 1)]]))


def test_a_part_of_a_cell_is_filled_out_so_that_the_walls_still_fit_the_picture():
    battle_map, remarks = read_map(uvtt(2.25, 2.001, image=picture(72, 64, RED)))
    assert (battle_map.width, battle_map.height, remarks) == (3, 2, ())
    assert colour_at(battle_map, 2.1, 1) == RED and colour_at(battle_map, 2.4, 1) == BEYOND_THE_PICTURE


def test_a_picture_of_another_shape_is_stretched_with_a_remark():
    battle_map, (remark,) = read_map(uvtt(4, 3, image=picture(64, 64, RED)))
    assert "stretched" in remark and colour_at(battle_map, 3.9, 2.9) == RED


def test_a_width_or_height_must_be_the_files_own():
    assert read_map(uvtt(4, 3), 4, 3) == read_map(uvtt(4, 3))
    assert "its own size, which is 4 by 3" in refusal(uvtt(4, 3), width=5)
    assert "its own size, which is 4 by 3" in refusal(uvtt(4, 3), width=4, height=4)


def _short_lines(count: int) -> list[list[tuple[float, float]]]:
    return [[(n % 100, n // 100 * 0.25), (n % 100 + 0.5, n // 100 * 0.25)] for n in range(count)]


def test_a_map_at_every_limit_is_read_and_what_is_outside_it_does_not_count():
    walls = [*_short_lines(MAX_WALLS), [(200, 0), (200, 1)]]
    doors = [(*line, True) for line in _short_lines(MAX_DOORS)]
    battle_map = read_map(uvtt(100, 100, walls, doors)).battle_map
    assert (len(battle_map.walls), len(battle_map.doors)) == (MAX_WALLS, MAX_DOORS)


REFUSED = {
    "101 by 3 cells": lambda: uvtt(101, 3),
    "20,001 wall segments": lambda: uvtt(100, 100, _short_lines(MAX_WALLS + 1)),
    "501 doors": lambda: uvtt(100, 100, doors=[(*line, True) for line in _short_lines(MAX_DOORS + 1)]),
    "40,000 cells long": lambda: uvtt(100, 100, [[(0, n / 10), (100, n / 10)] for n in range(401)]),
    "2,000 cells long": lambda: uvtt(100, 100, doors=[((0, n), (100, n), True) for n in range(1, 22)]),
    "too many values": lambda: uvtt(4, 3, lights=[0] * 400_000),
    "levels deep": lambda: b'{"resolution":' + b"[" * 100_000,
    "not valid JSON": lambda: uvtt(4, 3)[:-5],
    "resolution.map_size is missing": lambda: uvtt(4, 3, resolution={}),
    "resolution.map_size.x is missing or cannot be read": lambda: uvtt(0, 3),
    "resolution.map_size.y is missing or cannot be read": lambda: uvtt(4, math.nan),
    "resolution.map_origin.x is missing or cannot be read": lambda: uvtt(4, 3, origin=(math.inf, 0)),
    "line_of_sight is missing or cannot be read": lambda: uvtt(4, 3, line_of_sight=[7]),
    "portals.bounds is missing": lambda: uvtt(4, 3, portals=[{}]),
    "not a PNG, JPEG or WebP": lambda: uvtt(4, 3, image=picture(4, 3, format="GIF")),
    "damaged or cut short": lambda: uvtt(4, 3, image=b"abc").replace(b"YWJj", b"YWJjZ"),
    "50 megapixels": lambda: uvtt(4, 3, image=_png_claiming(8000)),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_file_that_is_damaged_or_past_a_limit_is_refused_with_the_cause(words):
    assert words in refusal(REFUSED[words]())


@pytest.mark.skipif(not SAMPLES.exists(), reason="the sample maps are not beside the checkout")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cells", "walls", "doors", "open_doors"),
    [
        ("clearing", (8, 8), 0, 0, 0),
        ("red-tower", (10, 12), 88, 4, 0),
        ("study", (10, 10), 14, 6, 0),
        ("tomb", (48, 27), 168, 5, 0),
        ("two-rooms", (10, 10), 66, 2, 1),
    ],
)
def test_every_sample_map_imports_in_a_worker(name, cells, walls, doors, open_doors):
    battle_map, remarks = Worker.hire().run(partial(read_map, (SAMPLES / f"{name}.dd2vtt").read_bytes()), 60, print)
    assert ((battle_map.width, battle_map.height), len(battle_map.walls), remarks) == (cells, walls, ())
    assert (len(battle_map.doors), sum(door.open for door in battle_map.doors)) == (doors, open_doors)
    assert stored(battle_map).size == (cells[0] * 64, cells[1] * 64)


# Processes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "options"),
    [("PNG", {"compress_level": 1}), ("JPEG", {"progressive": True}), ("WEBP", {"lossless": True, "method": 0})],
)
def test_a_worker_has_room_for_fifty_megapixels(kind, options):
    data = saved(Image.new("RGB", (10_000, 5000), RED), kind, **options)
    battle_map = Worker.hire().run(partial(read_map, data), 120, print).battle_map
    assert colour_at(battle_map, 19.5, 9.5) == RED


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_worker_has_its_usual_memory_again_after_refusing_a_large_map():
    worker = Worker()
    data = saved(Image.new("RGB", (10_000, 5000), RED), "WEBP", lossless=True, method=0)
    with pytest.raises(Refusal, match="200 by 100 cells"):
        worker.run(partial(read_map, data, height=100), 120, print)
    worker.run(partial(exec, "bytearray(250 * 2**20)", {}), 60, print)
    with pytest.raises(Stopped):
        worker.run(partial(exec, "bytearray(500 * 2**20)", {}), 60, print)


@pytest.mark.slow
def test_a_worker_keeps_openblas_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    assert Worker().run(partial(os.getenv, "OPENBLAS_NUM_THREADS"), 60, print) == "1"


@pytest.mark.slow
def test_importing_the_reader_loads_no_heavy_library():
    code = "import sys, bot.files.maps.reading; print({'numpy', 'shapely', 'PIL'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
