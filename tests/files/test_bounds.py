"""Files past a limit, and flooded ones, are refused in a few words."""

import json
import random
from functools import partial

import pytest
import yaml

from bot.files.characters.reading import MAX_ENTRIES, MAX_ZIP_VALUES, read_characters
from bot.files.formats.upload import MAX_BYTES, MAX_VALUES
from bot.files.spells.codex import MAX_EFFECTS_LENGTH, read_codex_file
from bot.files.tables import read_table_file
from rules.base import Refusal
from tests.files.test_properties import READERS, slots
from tests.support.files import ARCANIST, CODEX, GCA, GEAR, SERIES, TABLE, WARRIOR, gcs, refusal, whole_export, zipped

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("count", "cause"), [(1000, "Psi must be text. Correct"), (1_900_000, "too many values")])
def test_a_character_with_an_endless_list(count, cause):
    data = b'{"format":"fluxbot-character","version":1,"name":"X","psi":[1' + b",1" * count + b"]}"
    assert cause in refusal(read_characters, data)


def flood(rng, size=2000):
    """Large, wrongly typed, or repeated within itself."""
    atom = rng.choice([1, -1.5, None, True, "", "x", "1d6", "é" * 50, [], {}, {"name": "x"}])
    shape = rng.choice(["list", "fields", "text", "nested", "deep"])
    if shape == "deep":
        for _ in range(rng.choice([30, 55, 100])):
            atom = rng.choice([[atom], {"children": atom}])
        return atom
    if shape == "nested" and size > 50:
        return [json.loads(text) for text in [json.dumps(flood(rng, 50))] * 40]
    if shape == "text":
        return rng.choice(["9", "1d6+", "a, ", "@a@", "\n."]) * size
    return [atom] * size if shape == "list" else {f"k{number}": atom for number in range(size)}


def flooded_document(rng, document):
    for holder, key in rng.sample(list(slots(document)), 2):
        holder[key] = flood(rng)
    return document


def as_json(source):
    return lambda rng: json.dumps(flooded_document(rng, json.loads(source))).encode()


class Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, _):
        return True


def as_yaml(source):
    return lambda rng: yaml.dump(flooded_document(rng, yaml.load(source, yaml.CSafeLoader)), Dumper=Dumper).encode()


def as_lines(source, glue):
    """One line or cell is repeated, or swollen."""

    def make(rng):
        pieces = source.split(cut := rng.choice(["\n", glue]))
        at = rng.randrange(len(pieces))
        pieces[at : at + 1] = rng.choice([[pieces[at]] * 2000, [pieces[at] * 2000], [json.dumps(flood(rng))]])
        return cut.join(pieces).encode()

    return make


def as_zip(name, make):
    return lambda rng: zipped(
        {f"{number}/{name}": data for data in [make(rng)] for number in range(rng.choice([1, 12]))}
    )


FLOODS = {
    "export": (read_characters, as_json(whole_export())),
    "gcs": (read_characters, as_json(WARRIOR)),
    "gca": (read_characters, as_lines(GCA, "><")),
    "arcanist": (read_characters, as_yaml(ARCANIST)),
    "zip of sheets": (read_characters, as_zip("a.gcs", as_json(WARRIOR))),
    "series": (partial(read_codex_file, filename="a.yaml"), as_yaml(SERIES)),
    "gear": (partial(read_codex_file, filename="a.yaml"), as_yaml(GEAR["armes/arc.yaml"])),
    "zip of spells": (partial(read_codex_file, filename="a.zip"), as_zip("a.yaml", as_yaml(SERIES))),
    "codex": (partial(read_codex_file, filename="a.csv"), as_lines(CODEX, ",")),
    "table": (read_table_file, as_lines(TABLE, ",")),
    "campaign": (READERS["campaign"][0], as_json(READERS["campaign"][1])),
}


@pytest.mark.parametrize("kind", FLOODS)
def test_a_flooded_file_is_refused_in_a_few_words(kind):
    """Some floods land where nothing is read, and those files are accepted."""
    (read, make), rng, refusals = FLOODS[kind], random.Random(9), []
    for _ in range(25):
        try:
            read(make(rng))
        except Refusal as refused:
            refusals.append(str(refused))
    assert len(refusals) >= 8
    assert max(map(len, refusals)) <= 2000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"<a " + b'b="" ' * MAX_VALUES + b"/>", "too many values"),
        (b"%TAG !a! b\n---\nbase_stats:", "%TAG"),
        (b"PK\x03\x04" + b"PK\x01\x02" * 20_001, "20,000 files"),
        (zipped({"a.gcs": b" " * (2 * MAX_BYTES + 1)}), "too large once unpacked"),
        (zipped({f"{number}.gcs": "{}" for number in range(201)}), "the limit is 200"),
        (
            zipped({f"{number}.yaml": b"base_stats:" + b"\n" * (MAX_VALUES // 2) for number in range(3)}),
            "too many values",
        ),
    ],
    ids=["attributes", "directives", "entries", "unpacked", "sheets", "shared values"],
)
def test_what_is_costly_to_parse_is_counted_first(data, cause):
    assert cause in refusal(read_characters, data)


def _fields(count):
    return {f"k{number}": 1 for number in range(count)}


def _export(**fields):
    return json.dumps(json.loads(whole_export()) | fields).encode()


TOO_LONG = {
    "unknown fields": lambda: _export(attacks=[_fields(MAX_ENTRIES)]),
    "weapons": lambda: gcs(traits=[{"children": [{"weapons": [1] * MAX_ENTRIES}]}]),
    "dodges": lambda: gcs(calc={"dodge": ["x"] * MAX_ENTRIES}),
    "modifiers": lambda: GCA.replace("<modifiers>", "<modifiers>" + "<modifier/>" * MAX_ENTRIES).encode(),
    "stats": lambda: ARCANIST.replace("stats:\n  dex", f"stats: {_fields(MAX_ENTRIES)}\nx:\n  dex").encode(),
    "a zip together": lambda: zipped({f"{n}.gcs": gcs(skills=[{}] * 4000) for n in range(MAX_ENTRIES // 10_000)}),
}


@pytest.mark.parametrize("kind", TOO_LONG)
def test_entries_are_counted_before_they_are_checked(kind):
    assert refusal(read_characters, TOO_LONG[kind]()).startswith("This upload lists more than 100,000 skills")


@pytest.mark.parametrize("sheet", [gcs(notes=[0] * 300_000), "<gca5>" + "<a/>" * 300_000], ids=["JSON", "XML"])
def test_the_sheets_of_a_zip_share_one_count_of_values(sheet):
    assert f"{MAX_ZIP_VALUES:,}" in refusal(read_characters, zipped({f"{number}.gcs": sheet for number in range(4)}))


def test_a_codex_has_a_limit_on_all_its_effects():
    line = f"heal{' ' * 490}1d6"
    rows = [f"Spell {number},Fire,Weapon,{line}" for number in range(MAX_EFFECTS_LENGTH // len(line) + 1)]
    header = "name,school,type,effects"
    assert len(read_codex_file("\n".join([header, *rows[1:]]).encode(), "a.csv").spells) == len(rows) - 1
    assert "characters of effects" in refusal(read_codex_file, "\n".join([header, *rows]).encode(), "a.csv")
