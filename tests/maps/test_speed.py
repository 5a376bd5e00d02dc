"""Speed: how it is worked out, set, imported, exported and shown."""

import json

import pytest

from bot.files.characters.reading import read_sheet
from rules.characters.character import Character
from rules.combat.speed import MAX_SPEED, speed_of
from rules.combat.sums import Fighter
from rules.effects.gear import Gear
from rules.effects.line import read
from rules.figures.attributes import move_at
from rules.spells.arcanist import Arcanist
from tests.characters.test_bodies import LIFTING, gca
from tests.support.arena import stored
from tests.support.effects import condition
from tests.support.files import SAMPLES, SCOUT, gcs, item, needs_samples, remarks
from tests.support.sheet import give, put
from tests.support.table import text

MOVE_7 = {"Basic Move": 7, "HT": 12}
BOOTS = Gear(name="Boots", effects=read("+2 speed"))


def someone(*conditions, **figures):
    return Character(key="c1", owner=1, name="Ada", fighting={"conditions": conditions}, **figures)


def scout(speed):
    return SCOUT.replace("{health: 30}", f"{{health: 30, speed: {speed}}}").encode()


def porter(*weights, move=6, hp=12, **calc):
    attributes = [
        {"attr_id": "hp", "calc": {"value": 12, "current": hp}},
        {"attr_id": "basic_move", "calc": {"value": move}},
    ]
    packs = [item("Pack", calc={"extended_weight": one}) for one in weights]
    return gcs(profile={"name": "Bo"}, attributes=attributes, calc=LIFTING | calc, equipment=packs)


async def bring(t, data, name="sheet.yaml"):
    return text(await t.ok(t.ann, "character import", file=(name, data)))


async def speed(t, name):
    return speed_of(Fighter(await stored(t, name)))


async def as_imported_before_speed(t, name):
    await give(t, name, last_import=(await stored(t, name)).last_import.but(with_speed=False))


@pytest.mark.parametrize(
    ("figures", "metres"),
    [
        ({}, 5),
        ({"hp": 1}, 5),
        ({"arcanist": Arcanist()}, 3),
        ({"arcanist": Arcanist(speed=0)}, 0),
        ({"arcanist": Arcanist(speed=8), "hp": 1}, 8),
        ({"arcanist": Arcanist(speed=4), "attributes": MOVE_7}, 4),
        ({"arcanist": Arcanist(), "attributes": MOVE_7}, 7),
        ({"attributes": {"Basic Move": 0}}, 0),
        ({"attributes": MOVE_7, "hp": 4, "fatigue": 8}, 7),
        ({"attributes": MOVE_7, "hp": 3}, 4),
        ({"attributes": MOVE_7, "fatigue": 9}, 4),
        ({"attributes": MOVE_7, "hp": 3, "fatigue": 9}, 2),
    ],
)
def test_speed_comes_from_the_sheet(figures, metres):
    assert speed_of(Fighter(someone(**figures))) == metres


@pytest.mark.parametrize(
    ("lines", "metres"),
    [
        ((), 7),
        (("+3 speed",), 10),
        (("-20 speed", "speed 200%"), 0),
        (("speed 50%",), 4),
        (("speed 1%",), 1),
        (("speed 200%", "-1 speed"), 12),
        (("speed 50%", "speed 200%"), 7),
        (("speed 1000%",) * 10, MAX_SPEED),
        (("root", "speed 200%"), 0),
    ],
)
def test_modifiers_are_added_before_percentages_multiply(lines, metres):
    conditions = (condition(f"Effect {number}", line) for number, line in enumerate(lines))
    assert speed_of(Fighter(someone(*conditions), (BOOTS,))) == metres


def test_a_feat_counts_and_so_does_each_stack():
    feat = Gear(name="Fleet", feat=True, effects=read("+1 speed"))
    assert speed_of(Fighter(someone(condition("Frost", "-1 speed", count=4)), (feat,))) == 2


async def test_speed_is_set_reported_and_shown_with_gear(t):
    await t.ok(t.ann, "character create", name="Ada")
    assert "a turn" not in text(await t.ok(t.ann, "character show"))
    assert "Speed 3 m" in text(await t.ok(t.ann, "character arcanist"))
    assert "Set speed 0" in text(await t.ok(t.ann, "character arcanist", speed=0))
    await t.ok(t.ann, "character arcanist", speed=6)
    await t.ok(t.ann, "character arcanist", influx=7)
    assert "speed 0 → 6" in text(await t.ok(t.gm, "history"))
    await put(t, BOOTS)
    assert "Speed 8 m" in text(await t.ok(t.ann, "character gear", name="Boots"))


@pytest.mark.parametrize("metres", [None, 0, 9])
async def test_an_export_keeps_speed(t, metres):
    await t.ok(t.ann, "character create", name="Ada")
    await give(t, "Ada", arcanist=Arcanist(speed=metres))
    export = await t.sheet(t.ann)
    assert export["arcanist"]["speed"] == metres
    assert "Not read" not in await bring(t, json.dumps(export | {"name": "Twin"}).encode(), "a.json")
    assert (await stored(t, "Twin")).arcanist.speed == metres


async def test_an_export_from_before_speed_opens_and_leaves_it_alone(t):
    await bring(t, scout(6))
    export = await t.sheet(t.ann)
    del export["arcanist"]["speed"]
    await bring(t, json.dumps(export).encode(), "a.json")
    await bring(t, json.dumps(export | {"name": "Twin"}).encode(), "a.json")
    assert [await speed(t, "Scout"), await speed(t, "Twin")] == [6, 3]


async def test_the_file_wins_only_where_its_speed_has_changed(t):
    await bring(t, scout(6))
    assert "speed 6 → 0" in await bring(t, scout(0))
    await t.ok(t.ann, "character arcanist", speed=2)
    assert "Kept, as set here" in await bring(t, scout(0))
    assert await speed(t, "Scout") == 2
    assert "speed 2 → 7" in await bring(t, scout(7))


@pytest.mark.parametrize("written", ["fast", -1, 5000])
async def test_a_speed_that_cannot_be_is_refused(t, written):
    result = await t.refused(t.do(t.ann, "character import", file=("a.yaml", scout(written))))
    assert "speed" in text(result).lower()


@pytest.mark.parametrize(("by_hand", "metres"), [({}, 6), ({"speed": 4}, 4)])
async def test_an_earlier_import_gains_its_speed_unless_one_was_set_since(t, by_hand, metres):
    await bring(t, SCOUT.encode())
    await as_imported_before_speed(t, "Scout")
    await t.ok(t.ann, "character arcanist", influx=9, **by_hand)
    for _ in range(2):
        await bring(t, scout(6))
        assert (await speed(t, "Scout"), (await stored(t, "Scout")).arcanist.influx) == (metres, 9)


@pytest.mark.parametrize(("by_hand", "metres"), [(None, 3), ("5", 5)])
async def test_an_earlier_import_gains_its_load_unless_basic_move_was_set_since(t, by_hand, metres):
    await bring(t, porter(), "bo.gcs")
    await as_imported_before_speed(t, "Bo")
    if by_hand:
        await t.ok(t.ann, "character attribute", name="Basic Move", value=by_hand)
    for _ in range(2):
        await bring(t, porter("50 lb"), "bo.gcs")
        assert await speed(t, "Bo") == metres


@pytest.mark.parametrize(
    ("data", "move", "unloaded"),
    [
        (porter("20 lb"), 6, None),
        (porter("21 lb"), 4, 6),
        (porter("50 lb"), 3, 6),
        (porter("1,200 lb", move=4), 1, 4),
        (porter("1,200 lb", move=0), 0, None),
        (porter("50 lb", "heavy"), 6, None),
        (porter("21 lb", hp=1, move=6, dodge=[5, 4, 4, 3, 3]), 4, 6),
        (gca(Basic_Move=6), 6, None),
        (gca(Basic_Move=6, Encumbrance_Penalty=-2), 3, 6),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_basic_move_is_at_the_load_carried_and_says_so(data, move, unloaded):
    sheet = read_sheet(data)
    said = [f"Basic Move is {move} at the load carried, down from {unloaded}."] if unloaded else []
    assert sheet.attributes["Basic Move"] == move
    assert [one for one in remarks(sheet) if one.startswith("Basic Move is")] == said


@needs_samples
def test_the_samples_move_as_gcs_says_at_the_load_that_gives_their_dodge():
    files = [path.read_bytes() for path in (SAMPLES / "sheets").glob("v[2-5]*.gcs")]
    lowered = 0
    for data in files:
        calc, attributes = json.loads(data).get("calc"), read_sheet(data).attributes
        if calc:
            assert [move_at(calc["move"][0], load) for load in range(5)] == calc["move"]
            assert attributes["Basic Move"] == calc["move"][calc["dodge"].index(attributes["Dodge"])]
            lowered += attributes["Basic Move"] < calc["move"][0]
    assert lowered


@needs_samples
@pytest.mark.parametrize(
    ("file", "metres"),
    [
        ("game/classes/sentinelle.yaml", 7),
        ("game/entites/tourelle_defensive_lourde.yaml", 0),
        ("game/entites/opal.yaml", 18),
    ],
)
def test_the_games_sheets_give_their_speed(file, metres):
    sheet = read_sheet((SAMPLES / file).read_bytes())
    assert sheet.arcanist.speed == metres
    assert not any("speed" in one for one in remarks(sheet))
