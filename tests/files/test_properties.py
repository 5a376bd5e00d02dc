"""Any bytes give a result or a refusal that fits a message, and any export reads back equal."""

import csv
import io
import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.files.characters.fluxbot import export_character, to_json
from bot.files.characters.reading import read_sheet
from bot.files.characters.sheet import Sheet
from bot.files.spells.codex import write_codex
from bot.files.tables import write_table
from bot.store.records import Campaign
from rules.base import Refusal
from rules.characters.character import Character
from rules.flux.fluxon import Fluxon
from rules.gm.tables import Row, Table
from rules.spells.arcanist import Arcanist
from rules.spells.spell import SCHOOLS, TYPES, Spell
from rules.text import tidy
from tests.support.archives import exported, read_campaign
from tests.support.files import ARCANIST, CODEX, GCA, SERIES, TABLE, gcs, skill, spells_in, table_in, trait, zipped
from tests.support.game import GM, Game

pytestmark = pytest.mark.slow

quick = settings(derandomize=True, deadline=None, database=None, max_examples=60)

GCS = gcs(
    skills=[{"id": "S1", "children": [skill("@a@", 12, replacements={"a": "Flux Awareness"})]}],
    traits=[trait("Charisma", levels=2)],
)
EXPORT = to_json(
    export_character(Character(key="a", owner=1, name="Zoë", skills={"Lore": 9}, fluxon=Fluxon(), arcanist=Arcanist()))
)


def _played():
    game = Game(0)
    for _ in range(40):
        game.move()
    whole = json.loads(exported(game.scene(GM)))
    whole["things"]["spell"], whole["journal"] = [], whole["journal"][-3:]
    return json.dumps(whole).encode()


READERS = {
    "campaign": (lambda data: read_campaign(data).things[0], _played(), Campaign),
    "gcs": (read_sheet, GCS, Sheet),
    "gca": (read_sheet, GCA.encode(), Sheet),
    "arcanist": (read_sheet, ARCANIST.encode(), Sheet),
    "export": (read_sheet, EXPORT, Sheet),
    "csv": (lambda data: spells_in(data, "a.csv")[0], CODEX.encode(), Spell),
    "series": (lambda data: spells_in(data, "a.yaml")[0], SERIES.encode(), Spell),
    "zip": (lambda data: spells_in(data, "a.zip")[0], zipped({"a/_shared.yaml": "a: b", "a/en.yaml": SERIES}), Spell),
    "table": (lambda data: table_in(data, "failure"), TABLE.encode(), Table),
}

words = st.text("=+-@'\";,\n\t\r é\\a1", max_size=12) | st.text(max_size=12)
names = words.filter(tidy)
odd = st.sampled_from(["\ud800", "x" * 3000, 10**400, "9" * 5000, "1e999", "-1"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words | odd,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words | st.sampled_from(["\ud800", None]), inner),
    max_leaves=3,
)
splices = st.binary(max_size=4) | st.text("\"'<>&*!?[]{}:,;-#\\\n\t 09", max_size=4).map(str.encode)


def reads_or_refuses(kind, data):
    read, _, model = READERS[kind]
    try:
        result = read(data)
    except Refusal as refusal:
        assert 0 < len(str(refusal).encode().decode()) <= 2000
    else:
        assert model.model_validate_json(result.model_dump_json()) == result


def slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@pytest.mark.parametrize("kind", READERS)
@quick
@given(data=st.binary(max_size=40) | words.map(str.encode))
def test_any_bytes(kind, data):
    reads_or_refuses(kind, data)


@pytest.mark.parametrize("kind", READERS)
@quick
@given(data=st.data())
def test_a_damaged_file(kind, data):
    damaged = bytearray(READERS[kind][1])
    for _ in range(data.draw(st.integers(1, 3))):
        start, splice = data.draw(st.integers(0, len(damaged))), data.draw(splices)
        damaged[start : start + data.draw(st.sampled_from([len(splice), 0, 9, len(damaged)]))] = splice
    reads_or_refuses(kind, bytes(damaged))


@pytest.mark.parametrize("kind", ["gcs", "export", "campaign", "arcanist", "series"])
@quick
@given(data=st.data())
def test_any_value_in_any_field(kind, data):
    is_json = kind in ("gcs", "export", "campaign")
    document = json.loads(READERS[kind][1]) if is_json else yaml.load(READERS[kind][1], yaml.CSafeLoader)
    holder, key = data.draw(st.sampled_from(list(slots(document))))
    holder[key] = data.draw(values)
    dump = json.dumps if is_json else yaml.safe_dump
    reads_or_refuses(kind, dump(document).encode())


def assert_no_formula(data):
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter):
            assert not any(cell.startswith(("=", "+", "-", "@")) for cell in row)


minimums = st.none() | st.integers(0, 1000)
spells = st.builds(
    Spell,
    name=names,
    school=st.sampled_from([*SCHOOLS, "=Song", "Song"]),
    type=st.sampled_from(list(TYPES)),
    cost=st.integers(0, 10_000),
    cooldown=st.integers(0, 100_000),
    school_min=minimums,
    type_min=minimums,
    combined_min=minimums,
    description=words,
)


@quick
@given(st.lists(spells, min_size=1, max_size=4, unique_by=lambda spell: spell.key))
def test_any_codex_exports_safely_and_reads_back_equal(codex):
    data = write_codex(codex)
    assert_no_formula(data)
    assert spells_in(data, "codex.csv") == codex


@quick
@given(st.integers(3, 50), names, words, words)
def test_any_table_exports_safely_and_reads_back_equal(split, effect, area, damage):
    first = Row(low=3, high=split, effect=effect, area=area, damage=damage)
    table = Table(key="failure", rows=(first, first.but(low=split + 1, high=None, duration=area)))
    data = write_table(table)
    assert_no_formula(data)
    assert table_in(data, "failure") == table
