"""Typed text, faults in a player's words, notes, and the tables."""

from typing import Annotated, Literal

import pytest
from pydantic import Field, TypeAdapter, ValidationError, field_validator

from rules import text
from rules.base import Frozen, Refusal, explain, given
from rules.data import reference, starter_codex, stock_table
from rules.dice import Check, Throw
from rules.flux.fluxon import Risk
from rules.gm.tables import Row, Table, faults
from rules.notes import listing, say
from rules.wording import Named, drawn, phrase, template

ADA, BO, GONE = Named(key="c1", name="Ada"), Named(key="c2", name="Bo"), Named(key="", name="Someone")


@pytest.mark.parametrize(
    ("typed", "tidied", "folded"),
    [
        ("  Big \t X  ", "Big X", "big x"),
        ("O`Neil\x00", "O`Neil", "o'neil"),
        ("Zoe\u0308\u202e  Xu’s", "Zoë Xu’s", "zoe xu's"),
        ("Straße—Ⅳ", "Straße—Ⅳ", "strasse-iv"),
        ("\u200d \u200c", "", ""),
        ("X\u200d", "X\u200d", "x"),
        ("★" * 40, "★" * 40, "★" * 40),
        ("q" + "\u0301\u0323" * 20, "q" + "\u0323" * 15 + "\u0301" * 15, "q"),
    ],
)
def test_names_are_tidied_and_folded(typed, tidied, folded):
    assert (text.tidy(typed), text.fold(typed)) == (tidied, folded)


def test_prose_keeps_its_paragraphs_and_a_name_is_one_line():
    typed = " One  two\n\n\n\nThree\nFour\n"
    assert TypeAdapter(text.Prose).validate_python(typed) == "One two\n\nThree\nFour"
    assert TypeAdapter(text.Name).validate_python(typed) == "One two Three Four"
    assert TypeAdapter(text.Name).validate_python("x".ljust(4000)) == "x"
    for value in ("x".ljust(4001), 5):
        with pytest.raises(ValidationError):
            TypeAdapter(text.Name).validate_python(value)


def test_fingerprints_never_change_since_buttons_hold_them():
    assert [text.fingerprint(name) for name in ("ZOË", "がき")] == ["5582bc20a00e1ad7", "21839747276fe379"]


def test_finding_and_suggesting_names():
    names = ["Stealth", "Zoë"]
    assert [text.match(typed, names) for typed in ("zoe", "Steal")] == ["Zoë", None]
    assert [text.suggestion(typed, names) for typed in ("STELTH", "Swim")] == [" Did you mean Stealth?", ""]
    assert [text.shortened("ab cd", length) for length in (5, 4, 2)] == ["ab cd", "ab…", "a…"]
    assert [text.counted(number, "turn") for number in (0, 1, -1, 2000)] == [
        "0 turns",
        "1 turn",
        "-1 turn",
        "2,000 turns",
    ]


class Sample(Frozen):
    max_hp: Annotated[int, Field(ge=0, le=1000)] = 0
    iq: int = 0
    skills: Annotated[dict[text.Name, int], Field(max_length=2)] = {}
    rows: Annotated[tuple[int, ...], Field(min_length=1)] = (1,)
    kind: Literal["a"] = "a"
    word: str = ""

    @field_validator("word")
    @classmethod
    def _never(cls, _):
        raise ValueError("say no X.")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"max_hp": 1001}, "Max HP must be at most 1,000."),
        ({"max_hp": -1, "iq": "x"}, "Max HP must be at least 0; IQ must be a whole number."),
        ({"skills": {"y" * 65: 1}}, f"Skills {'y' * 64} name can have at most 64 characters."),
        ({"skills": dict.fromkeys("abc", 1)}, "Skills can have at most 2 entries."),
        ({"rows": ["x"]}, "Rows must be a whole number."),
        ({"rows": []}, "Rows cannot be empty."),
        ({"word": "x"}, "Say no X."),
        ({"y" * 99: 1}, f"Y{'y' * 63} is not a known field."),
        (
            {"max_hp": -1, "iq": 1.5, "rows": ["x"], "word": "x"},
            "Max HP must be at least 0; IQ must be a whole number; rows must be a whole number.",
        ),
    ],
)
def test_a_fault_in_a_players_words(fields, words):
    with pytest.raises(ValidationError) as error:
        Sample(**fields)
    assert explain(error.value) == words


def test_a_fault_with_no_field_or_no_phrase():
    for check, start in (
        (lambda: TypeAdapter(int).validate_python("x"), "That must be"),
        (lambda: Sample(kind="b"), "Kind"),
        (lambda: TypeAdapter(bytes).validate_python(1), "That"),
    ):
        with pytest.raises(ValidationError) as error:
            check()
        assert explain(error.value).startswith(start)


def test_options_and_refusals():
    assert given(a=0, b=None, c="") == {"a": 0, "c": ""}
    assert str(Refusal("No `such` thing.", "See `/help`.")) == "No `such` thing. See /help."


def test_a_notes_words_and_gist():
    used = say("channelling.used", skill="Lift", effort=True, power=9).but(name="Ada")
    assert (used.label, used.text, used.detail) == ("Lift", "With extra effort.", "At Power 9.")
    assert used.values == {"skill": "Lift", "effort": 1, "power": 9} and used.gist == "Ada · Lift: With extra effort."
    assert [say("common.written", **{part: "x"}).gist for part in ("label", "text", "detail")] == ["x"] * 3
    assert (
        say("clock.passed", minutes=1, now=1).is_story
        and not used.is_story
        and not say("common.written", text="x").is_story
    )
    assert say("channelling.duration", risk=Risk.NEVER, penalty=0, power=None, turns=(), steady=False).values == {
        "risk": "never",
        "penalty": 0,
    }
    assert say("gm.quirk", quirks=[Risk.NEVER, "x"]).text == "never; x" and not say("gm.noted", text="").values
    assert "cannot show" in template("later.version").text
    assert drawn("{a:@omens.titles}|{b}|{c:+}", {"a": 5, "c": (1, -2)}) == "5||+1, -2"


@pytest.mark.parametrize(
    ("figures", "left"),
    [
        ({"roll": Check(dice=(6, 6, 6), parts=(("Lift", 9),))}, "Critical failure. With extra effort."),
        ({"roll": Throw(dice=(6,))}, "With extra effort."),
        ({"result": 0, "progress": (1, 2)}, "Rolls. With extra effort."),
    ],
)
def test_a_veiled_note_has_no_figures(figures, left):
    for note in (
        say("channelling.used", skill="Lift", effort=True, power=9),
        say("common.written", label="Lift", text="With extra effort.", detail="9"),
    ):
        veiled = note.but(**figures).veiled()
        assert (veiled.label, veiled.text, veiled.detail) == ("Lift", left, "") and veiled.veiled() == veiled
        assert (veiled.roll, veiled.result, veiled.progress) == (
            None,
            None,
            None,
        ) and "9" not in veiled.model_dump_json()
    assert say("gm.points", points=1, basic=2).veiled().detail == ""


def test_a_note_names_people_by_key():
    note = say("gm.quirk", quirks=("Bo", phrase("rolls.their", opponent=BO))).but(
        who="c1", name="Ada", about=("c2", "c3")
    )
    assert (
        note.concerns == {"c1", "c2", "c3"} and not say("common.written").concerns and note.naming({"c9": GONE}) is note
    )
    renamed, erased = note.naming({"c2": BO.but(name="Cy")}), note.naming({"c1": GONE, "c2": GONE})
    assert (renamed.name, renamed.text, renamed.about) == ("Ada", "Bo; Cy", ("c2", "c3"))
    assert (erased.name, erased.text, erased.about) == ("Someone", "Bo; Someone", ("c3",))
    assert note.but(name="").naming({"c1": GONE}).name == ""
    assert listing([" ada", " ", "Inn "], [ADA]) == (ADA.but(name="ada"), "Inn")


def rows(*ranges):
    return [Row(low=low, high=high, effect=f"From {low}") for low, high in ranges]


@pytest.mark.parametrize(
    ("ranges", "found"),
    [
        ([(3, 3), (4, None)], []),
        ([(4, None)], [(0, "there is a gap before it: nothing covers 3")]),
        ([(0, 5), (9, None)], [(1, "there is a gap before it: nothing covers 6 to 8")]),
        ([(3, 5), (7, None)], [(1, "there is a gap before it: nothing covers 6")]),
        (
            [(3, 5), (5, None), (9, None)],
            [(1, "it overlaps the row before it at 5"), (2, "it overlaps the row before it at 9")],
        ),
        (
            [(3, 5), (6, 7), (8, 9)],
            [(2, "there is a gap after it: nothing covers totals over 9, so leave its end blank")],
        ),
    ],
)
def test_a_table_covers_every_total_once(ranges, found):
    assert list(faults(rows(*ranges))) == found
    if found:
        with pytest.raises(ValidationError, match=f"row {found[0][0] + 1}: "):
            Table(key="failure", rows=rows(*ranges))


def test_a_tables_rows():
    table = Table(key="failure", rows=rows((3, 5), (6, None)))
    assert [table.row(total).low for total in (3, 5, 6, 999)] == [3, 3, 6, 6]
    assert (
        str(table.row(3).but(area="A mile", duration="A day", damage="2d").said)
        == "From 3\nArea: A mile\nDuration: A day\nDamage: 2d"
    )
    with pytest.raises(ValidationError, match="backwards, from 5 to 4"):
        rows((5, 4))


def test_what_ships_with_the_bot():
    assert (
        "ball lightning" in stock_table("manifestation").row(14).effect.lower()
        and stock_table("failure").key == "failure"
    )
    assert len({spell.key for spell in starter_codex()}) == len(starter_codex()) > 20
    assert all(title[0].isupper() for title in reference()) and reference()["Wards"][0] != "\n"
    assert not any("#" in title or "\n" in title or "\n## " in body for title, body in reference().items())


def test_a_name_deep_in_a_note_is_found_and_drawn():
    note = say("gm.quirk", quirks=("x", phrase("rolls.their", opponent=BO)))
    assert note.concerns == {"c2"} and note.naming({"c2": GONE}).text == "x; Someone"
    assert drawn("{it:label}", {"it": phrase("channelling.used", skill="Lift")}) == "Lift"
    assert say("channelling.used", effort=True).model_dump_json().endswith('{"effort":1}}')
