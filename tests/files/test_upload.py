import pytest

from bot.files.formats.upload import MAX_BYTES, MAX_DEPTH, decode, load_json, require_size
from bot.files.formats.values import turns, whole
from bot.files.formats.xml import load_xml
from bot.files.formats.yaml import load_yaml
from tests.support.files import refusal


def test_the_size_limit_is_inclusive():
    require_size(MAX_BYTES)
    assert "8 MB" in refusal(require_size, MAX_BYTES + 1)


def test_a_byte_order_mark_is_dropped():
    assert decode("été".encode("utf-8-sig")) == "été"


@pytest.mark.parametrize("data", ["été".encode("cp1252"), "a".encode("utf-16")])
def test_other_encodings_are_told_to_save_as_utf8(data):
    assert "save it again as UTF-8" in refusal(decode, data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b" \n", "empty"), (b'{\n"a": ', "line 2"), (b"9" * 5000, "too long"), (b"[" * 100_000, "nested")],
    ids=["blank", "cut short", "long number", "deep"],
)
def test_bad_json_names_its_cause(data, cause):
    assert cause in refusal(lambda: load_json(decode(data)))


def test_yaml_has_a_nesting_limit():
    assert len(load_yaml("[" * MAX_DEPTH + "]" * MAX_DEPTH)) == 1
    assert "64 levels" in refusal(load_yaml, "[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1))
    assert "64 levels" in refusal(load_yaml, "[" * 100_000)


def test_xml_of_any_depth_is_read():
    assert len(load_xml("<a>" * 100_000 + "</a>" * 100_000)) == 1


def test_a_namespace_is_no_part_of_a_tag():
    root = load_xml('<a xmlns="one" xmlns:p="two"><p:b/><c/></a>')
    assert [element.tag for element in root.iter()] == ["a", "b", "c"]


def test_yaml_keeps_what_was_typed():
    assert load_yaml("a: No\nb: 010\nc: 2024-13-45\nd:") == {"a": "No", "b": "010", "c": "2024-13-45", "d": None}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: &x 1\nb: *x", "Line 2 uses a YAML alias"),
        ("a: !!int x", "tag"),
        ("a: 1\na: 2", "Line 2 gives a a second time"),
        ("a: 1\n---\nb: 2", "several YAML documents"),
        ("a:\n\tb: 1", "line 2"),
        ("a: \x07", "control character"),
    ],
)
def test_bad_yaml_names_its_cause(text, cause):
    assert cause in refusal(load_yaml, text)


def test_xml_entities_are_refused():
    assert "DOCTYPE" in refusal(load_xml, '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')


@pytest.mark.parametrize(
    ("text", "number"),
    [("4", 4), ("4.0", 4), ("4,00", 4), ("+4", 4), ("４", 4), ("1\u202f200", 1200), ("1.2E+01", 12), ("—", None)],
)
def test_whole_numbers_as_spreadsheets_write_them(text, number):
    assert whole(text, "Cost") == number


@pytest.mark.parametrize("text", ["1.000", "1,200", "4.5", "four", "#REF!"])
def test_a_doubtful_number_is_quoted_and_never_guessed(text):
    assert f'not "{text}"' in refusal(whole, text, "Cost")


@pytest.mark.parametrize(
    ("text", "number"),
    {
        "1 sec": 1,
        "8 sec": 1,
        "9 sec": 2,
        "15s": 3,
        "30 Secondes": 5,
        "0 sec": 0,
        "2 min": 20,
        "1 turn": 1,
        "5 tours": 5,
        "3": 3,
        "instantané": 0,
        "instant": 0,
        "aucun": None,
    }.items(),
)
def test_a_cooldown_goes_to_the_nearest_turn_halves_up(text, number):
    assert turns(text, "Cooldown") == number
