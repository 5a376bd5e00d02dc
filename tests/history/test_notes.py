"""Notes hold facts, and the catalogue holds the words."""

import ast
import random
import re
from pathlib import Path

import pytest

from bot.cards.core.notes import lines
from bot.store.journal import journal
from bot.store.things import Things
from rules.data import starter_codex, stock_table
from rules.dice import Check
from rules.notes import say
from rules.wording import Named, catalogue, drawn, names_in, phrase
from tests.support.game import GM, Game
from tests.support.table import open_table

ROOT = Path(__file__).parents[2]
SOURCE = [ast.parse(file.read_text(encoding="utf-8")) for top in ("bot", "cogs") for file in (ROOT / top).rglob("*.py")]
CALLS = [node for tree in SOURCE for node in ast.walk(tree) if isinstance(node, ast.Call)]


@pytest.mark.parametrize(
    ("text", "values", "words"),
    [
        ("{n} {n:+} {n:#turn}", {"n": 1200}, "1,200 +1,200 1,200 turns"),
        ("Fires[ at {aim}][, {n:#time}]!", {"n": 1}, "Fires, 1 time!"),
        ("[{effort:?}With effort.]", {"effort": 1}, "With effort."),
        ("{at:moment}, {at:span}", {"at": 1501}, "Day 2, 01:01, 1 day 1 hour 1 minute"),
        ("{all} / {all:|; }", {"all": ("a", Named(key="c1", name="Bo"))}, "a, Bo / a; Bo"),
        ("{fact:@undo.facts}", {"fact": "hp"}, "HP"),
        ("{a} {b}", {"a": "{b} [x]", "b": 2.5}, "{b} [x] 2.5"),
        ("{what} {what:label}", {"what": phrase("undo.undone", actions=2)}, "The GM took back 2 actions. Undone"),
    ],
)
def test_drawing(text, values, words):
    assert drawn(text, values) == words


def test_a_note_stores_only_what_its_words_show():
    assert say("undo.clock", at=0).model_dump() == {"say": "undo.clock", "values": {"at": 0}}
    with pytest.raises(KeyError, match="penalty"):
        say("undo.clock", at=0, penalty=-9)


def test_a_veiled_note_keeps_no_value_of_its_detail():
    for name, template in catalogue().templates.items():
        note = say(name, **dict.fromkeys(names_in(*template[:3]), 7777))
        assert note.veiled().values.keys() == names_in(template.label, template.text) and not note.veiled().detail
        assert not re.search(r"[{}\[\]]|None|True|[a-z]_[a-z]", note.label + note.text + note.detail), name


def test_every_template_that_the_code_names_exists():
    named = [
        call
        for call in CALLS
        if getattr(call.func, "id", "") in ("say", "phrase") and call.args and isinstance(call.args[0], ast.Constant)
    ]
    assert len(named) > 100
    for call in named:
        places = names_in(*catalogue().templates[call.args[0].value][:3])
        assert {keyword.arg for keyword in call.keywords if keyword.arg} <= places, call.args[0].value


def test_no_code_tells_a_sentence():
    names = ("tell", "whisper", "confide", "Note")
    telling = [call for call in CALLS if getattr(call.func, "attr", getattr(call.func, "id", "")) in names]
    assert len(telling) > 100
    for call in telling:
        worded = [keyword.value for keyword in call.keywords if keyword.arg in ("label", "text", "detail")]
        for given in (*call.args, *worded):
            literal = isinstance(given, ast.JoinedStr) or isinstance(getattr(given, "value", None), str)
            assert not literal, ast.unparse(call)


def test_random_play_stores_no_words_and_no_entry_without_a_note():
    game = Game(7)
    for _ in range(400):
        game.move()
    entries = [entry for _, entry in journal.everything(game.scene(GM).things)]
    notes = [note for entry in entries for note in (*entry.story, *entry.public)]
    assert len(notes) > 200 and all(entry.story for entry in entries)
    assert not any(note.say.startswith("common.written") for note in notes)
    # Of capitalised words, random play types only Duke. Any other must be stock content or a name on a sheet.
    stored = {word for entry in entries for word in re.findall(r"\b[A-Z][a-z]+", entry.model_dump_json())}
    rows = [row.model_dump_json() for name in ("failure", "manifestation") for row in stock_table(name).rows]
    stock = " ".join(
        [
            *rows,
            *(spell.model_dump_json() for spell in starter_codex()),
            "Sword Cane Flux-Telekinesis Flux-Blast Flux-Shield Flux-Healing",
        ]
    )
    assert stored - set(re.findall(r"[A-Z][a-z]+", stock)) <= {"Dodge", "Duke", "Effect", "Parry", "Someone"}


@pytest.mark.parametrize(
    ("dice", "skill", "words"),
    [
        ((5, 6, 6), 30, "Failure, as 17 always is"),
        ((6, 6, 6), 18, "Critical failure, as 18 always is"),
        ((5, 6, 6), 16, "Failure by 1"),
        ((1, 1, 2), 3, "Critical success, as 4 always is"),
    ],
)
def test_a_roll_that_the_dice_alone_decide_says_so(dice, skill, words):
    assert words in lines(say("rolls.rolled").but(roll=Check(dice=dice, parts=(("Skill", skill),))))


async def test_dice_in_bulk_take_little_room(tmp_path):
    dice = random.Random(1)
    async with open_table(tmp_path, dice=lambda sides: dice.randint(1, sides)) as t:
        await t.ok(t.ann, "roll", what="1000d10000")
        *_, (_, entry) = await t.read(lambda db: list(journal.everything(Things(db, 1))))
    assert entry.secret.bulk == ((10000, 1000, entry.public[0].result),) and len(entry.model_dump_json()) < 800
