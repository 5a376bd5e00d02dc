"""The picture of a map, in real pixels."""

import base64
import io
import random
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from bot.cards.core.map_view import DoorView, MapView, Token
from bot.chat.maps import scenery
from bot.chat.maps.crop import Crop
from bot.chat.maps.ground import MOST_DECODED_PIXELS, ground_of
from bot.chat.maps.painting import jpeg, painted
from bot.files.maps.reading import read_map
from rules.maps.battle_map import BattleMap, Segment
from rules.maps.cells import Cell, block

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "maps"
BLANK = BattleMap(width=9, height=7)
ROOM = frozenset(block(Cell(2, 2), Cell(4, 4)))


def grid(**more):
    return BattleMap(width=BLANK.width, height=BLANK.height, **more)


def view_of(battle_map, **changes):
    """The whole of a map, all in sight."""
    last = Cell(battle_map.width - 1, battle_map.height - 1)
    everything = frozenset(block(Cell(0, 0), last))
    whole = {"top_left": Cell(0, 0), "bottom_right": last, "known": everything, "in_sight": everything}
    return MapView(map_key=battle_map.key, **{**whole, **changes})


def drawn(battle_map, **changes):
    return jpeg(view_of(battle_map, **changes), ground_of(battle_map))


def floor(battle_map=BLANK, **changes):
    """The cells of a picture before it is encoded, without its lettered edges."""
    view = view_of(battle_map, **changes)
    width, height = Crop.of(view, battle_map.width, battle_map.height).size
    picture = painted(view, ground_of(battle_map))
    return picture.crop((picture.width - width, picture.height - height, *picture.size))


def changed_cells(one, other):
    difference = ImageChops.difference(one, other)
    cells = block(Cell(0, 0), Cell(one.width // 64 - 1, one.height // 64 - 1))
    return {(x, y) for x, y in cells if difference.crop((x * 64, y * 64, x * 64 + 64, y * 64 + 64)).getbbox()}


def stored(picture, kind="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, kind, subsampling=0, **options)
    return base64.b64encode(file.getvalue()).decode()


@pytest.mark.parametrize(
    ("width", "height", "stored_pixels"), [(9, 7, 64), (9, 7, 24), (48, 9, 64), (48, 9, 56), (100, 6, 56), (60, 45, 64)]
)
def test_what_a_picture_has_under_the_fog_changes_no_byte(width, height, stored_pixels):
    def pictured(under_the_fog, in_the_room):
        picture = Image.new("RGB", (width * stored_pixels, height * stored_pixels), under_the_fog)
        picture.paste(in_the_room, (2 * stored_pixels, 2 * stored_pixels, 5 * stored_pixels, 5 * stored_pixels))
        return drawn(BattleMap(width=width, height=height, picture=stored(picture)), known=ROOM, in_sight=ROOM)

    assert pictured("red", "grey") == pictured("cyan", "grey") != pictured("cyan", "white")


@pytest.mark.parametrize(
    "line",
    [
        Segment(5.051, 0, 5.051, 7),
        Segment(0, 1.949, 9, 1.949),
        Segment(5.051, 3.5, 8, 3.5),
        Segment(5.04, 5.04, 7, 7),
        Segment(4.04, 6.04, 6.04, 4.04),
        Segment(1.9, 3, 1.9, 3),
    ],
)
def test_a_wall_or_a_door_just_inside_the_fog_leaves_no_pixel(line):
    bare = drawn(BLANK, known=ROOM)
    assert drawn(grid(walls=(line,)), known=ROOM) == bare
    for state in ("open", "shut", "locked"):
        assert drawn(BLANK, known=ROOM, doors=(DoorView(line, state),)) == bare


def test_how_far_a_wall_runs_on_under_the_fog_changes_no_byte():
    chance = random.Random(29)
    for _ in range(40):
        x, y, slope = chance.uniform(2.2, 4.8), chance.uniform(2.2, 4.8), chance.uniform(-0.5, 0.5)
        short, long = (grid(walls=(Segment(x, y, x + run, y + run * slope),)) for run in (3, 4.1))
        assert drawn(short, known=ROOM) == drawn(long, known=ROOM) != drawn(BLANK, known=ROOM)


def test_a_wall_shows_in_the_cells_that_it_touches():
    walled = grid(walls=(Segment(5, 2.2, 5, 3.8), Segment(0.5, 5.2, 1.5, 6.4)))
    assert changed_cells(floor(), floor(walled)) == {(4, 2), (5, 2), (4, 3), (5, 3), (0, 5), (1, 5), (1, 6)}


def test_fog_is_black_where_unknown_and_dim_where_remembered_and_lighter_for_a_gm():
    seen = frozenset({Cell(3, 3)})
    table, gm, clear = floor(known=ROOM, in_sight=seen), floor(known=None, in_sight=seen), floor()
    assert table.getbbox() == (128, 128, 320, 320)
    remembered, in_sight = (160, 160), (224, 224)
    assert 0 < table.getpixel(remembered)[0] < gm.getpixel(remembered)[0] < clear.getpixel(remembered)[0]
    assert table.getpixel(in_sight) == gm.getpixel(in_sight) == clear.getpixel(in_sight)
    assert gm.getpixel((32, 32)) == gm.getpixel(remembered)


@pytest.mark.parametrize("mark", ["solid", "walkable", "last_area"])
def test_a_set_of_cells_is_marked_in_those_cells_alone(mark):
    cells = ROOM | {Cell(8, 6)}
    assert changed_cells(floor(known=ROOM), floor(known=ROOM, **{mark: cells})) == cells


def test_the_last_move_is_drawn_through_its_cells_and_across_a_gap():
    way = (Cell(0, 1), Cell(1, 1), Cell(1, 1), Cell(5, 1), Cell(5, 2))
    assert changed_cells(floor(), floor(last_way=way)) == {*((x, 1) for x in range(6)), (5, 2)}
    assert floor(last_way=way[:1]) == floor()


def test_sides_differ_in_outline():
    def outline(side):
        picture = floor(known=frozenset(), tokens=(Token(Cell(3, 3), "A", side),))
        return picture.convert("L").point(lambda grey: 255 * bool(grey)).tobytes()

    assert len({outline(side) for side in ("party", "enemy", "neutral")}) == 3


def test_every_state_of_a_token_or_a_door_differs_even_in_grey():
    plain = Token(Cell(3, 3), "É", "enemy")
    states = ({}, {"health": "hurt"}, {"health": "out"}, {"is_up": True}, {"is_hidden": True}, {"label": "Ж"})
    pictures = [floor(tokens=(plain._replace(**state),)) for state in states]
    pictures += [floor(doors=(DoorView(Segment(3, 3, 4, 3), state),)) for state in ("open", "shut", "locked")]
    for one, other in combinations(pictures, 2):
        assert sum(ImageChops.difference(one.convert("L"), other.convert("L")).histogram()[64:]) > 100


def test_nothing_covers_the_label_of_one_who_stands():
    standing = Token(Cell(3, 3), "AB", "party")
    others = (Token(Cell(3, 3), "1", "enemy", "out"), Token(Cell(3, 4), "2", "enemy", is_up=True))
    label = (206, 210, 242, 238)
    assert floor(tokens=(standing, *others)).crop(label) == floor(tokens=(standing,)).crop(label)
    assert floor(tokens=(standing, others[0])) != floor(tokens=(standing,))


def test_a_crop_shows_the_same_cells_as_the_whole():
    walled = grid(walls=(Segment(0, 0.3, 9, 6),))
    marks = {"walkable": ROOM, "tokens": (Token(Cell(4, 3), "A", "party"), Token(Cell(0, 0), "B", "party"))}
    cropped = floor(walled, top_left=Cell(3, 1), bottom_right=Cell(20, 20), **marks)
    assert cropped == floor(walled, **marks).crop((192, 64, 576, 448))


@pytest.mark.parametrize(("width", "height", "cell_pixels"), [(1, 1, 64), (20, 20, 64), (48, 27, 40), (100, 100, 20)])
def test_a_larger_map_has_smaller_cells(width, height, cell_pixels):
    battle_map = BattleMap(width=width, height=height)
    assert floor(battle_map).size == (width * cell_pixels, height * cell_pixels)
    assert max(Image.open(io.BytesIO(drawn(battle_map))).size) < 2150


@pytest.mark.parametrize(
    "picture",
    [
        "not base64",
        "é",
        base64.b64encode(b"not a picture").decode(),
        stored(Image.new("RGB", (72, 56), "red"), "PNG"),
        stored(Image.new("RGB", (72, 64), "red")),
        stored(Image.new("RGB", (648, 504), "red")),
        stored(Image.new("RGB", (72, 56), "red"), progressive=True),
        stored(Image.linear_gradient("L").resize((576, 448)))[:1200],
    ],
    ids=["text", "accent", "bytes", "png", "wrong size", "too fine", "progressive", "cut short"],
)
def test_a_picture_that_the_bot_would_not_have_stored_gives_a_plain_floor(picture):
    assert drawn(grid(picture=picture)) == drawn(BLANK)


def test_the_largest_picture_is_decoded_smaller():
    ground = ground_of(BattleMap(width=100, height=100, picture=stored(Image.new("L", (6400, 6400)))))
    assert ground.picture.width * ground.picture.height <= MOST_DECODED_PIXELS


def test_scenery_is_kept_within_its_bound_and_is_never_drawn_on():
    before = drawn(BLANK)
    drawn(BLANK, known=ROOM, solid=ROOM)
    assert drawn(BLANK) == before
    for side in (98, 99, 100):
        drawn(BattleMap(width=side, height=side))
    assert 0 < scenery.scenery_of.cache.currsize <= scenery.CACHED_SCENERY_BYTES


@pytest.mark.slow
def test_the_bot_starts_without_the_painter_and_the_painter_needs_no_matplotlib():
    script = (
        "import sys, bot.chat.services; assert 'bot.chat.maps' not in sys.modules; "
        "from bot.chat.maps import painting, lettering; lettering.font(9); assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.slow
@pytest.mark.skipif(not SAMPLES.exists(), reason="the shared samples are not here")
@pytest.mark.parametrize("name", ["clearing", "red-tower", "study", "tomb", "two-rooms"])
def test_every_sample_is_drawn_with_its_picture(name):
    battle_map = read_map((SAMPLES / f"{name}.dd2vtt").read_bytes()).battle_map
    assert drawn(battle_map) != drawn(BattleMap(**battle_map.model_dump(exclude={"picture"})))
