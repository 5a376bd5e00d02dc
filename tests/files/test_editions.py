"""The table of the published game's effects, and uploading an entry again."""

from typing import get_args

import pytest

from bot.files.spells import known
from bot.files.spells.codex import read_codex_file
from rules.effects.clauses import Left
from rules.effects.gear import Item
from rules.effects.line import written
from rules.spells.spell import Spell
from rules.wording import catalogue
from tests.support.arena import stored
from tests.support.files import SCOUT, remarks, zipped
from tests.support.table import text

MEND = """spell_series: Régénération protocolaire
school: pure
type: amelioration
levels:
  - {level: 1, name: Mend, conditions: {flux_cost: %d}, effects: {special: Gives back %d HP}}
"""
KIT = b"name: Kit de soins\ncategory: Item\neffect: {healing: 15 HP}\n"


async def upload(t, data):
    offer = await t.ok(t.gm, "gm codex", file=("entry.yaml", data if isinstance(data, bytes) else data.encode()))
    preview = text(offer)
    await t.step(t.gm, offer.response, "Confirm")
    return preview


async def mend(t):
    return next(one for one in await t.things(Spell) if one.name == "Mend")


def test_every_row_can_be_read_and_put_in_words():
    for row in (row for rows in known.table().values() for row in rows):
        assert bool(row.clauses) == bool(row.effects)
        assert dict(Spell(name="A", school="Fire", type="Weapon", **row.fields)).items() >= row.fields.items()
    assert catalogue().terms["effects.left"].keys() == set(get_args(Left))


@pytest.mark.parametrize(("cost", "heals", "line"), [(4, 25, "self heal 25"), (9, 25, "self heal 25"), (4, 30, "")])
def test_a_row_is_used_only_with_the_numbers_that_it_was_written_from(cost, heals, line):
    read = read_codex_file((MEND % (cost, heals)).encode(), "a.yaml")
    assert (written(read.spells[0].effects), read.spells[0].left) == (line, () if line else None)
    assert any("Imported as text" in one and "Mend" in one for one in remarks(read)) == (not line)


def test_a_translation_is_known_by_its_folder_and_inflicts_by_its_own_names():
    series = "spell_series: %s\nschool: givre\ntype: affliction\nlevels:\n  - {level: 1, name: %s, effects: [%s]}\n"
    files = {
        "spells/gelure/en.yaml": series % ("Numb", "Numb", "-1 -1 RRAD 0 5 2d20+8 5 2"),
        "spells/froid_mordant/en.yaml": series % ("Bite", "Bite", "4 times RINT"),
        "notes/plans.yaml": "a: b",
    }
    read = read_codex_file(zipped(files), "a.zip")
    assert written(read.spells[0].effects) == "inflict 4 Numb; targets 1"
    assert remarks(read) == ("Not read, being nothing that a codex holds: notes/plans.yaml.",)


async def test_an_edit_stands_until_the_file_changes_that_figure(t):
    await upload(t, MEND % (4, 25))
    await t.ok(t.gm, "gm spell", name="Mend", cost=2, cooldown=3)
    assert "Keeps your edits to 1\nMend: cost, cooldown" in await upload(t, MEND % (4, 25))
    assert "cost 2 → 6" in await upload(t, MEND % (6, 30))
    spell = await mend(t)
    assert (spell.cost, spell.cooldown, spell.effects, spell.left) == (6, 3, (), None)


async def test_edited_effects_stand_until_the_files_text_changes(t):
    await upload(t, MEND % (4, 25))
    await t.ok(t.gm, "gm spell", name="Mend", effects="self heal 2d6")
    assert "Mend: effects" in await upload(t, MEND % (6, 25))
    await upload(t, MEND % (6, 30))
    assert (await mend(t)).effects == ()


async def test_a_mere_namesake_is_replaced_as_the_preview_shows(t):
    await t.ok(t.gm, "gm spell", name="Mend", school="Fire", type="Weapon", cost=1)
    assert "cost 1 → 4" in await upload(t, MEND % (4, 25))
    assert written((await mend(t)).effects) == "self heal 25"


async def test_an_edited_item_stays(t):
    await upload(t, KIT)
    await t.ok(t.gm, "gm item", name="Kit de soins", effects="heal 2d6")
    assert "Kit de soins: effects" in await upload(t, KIT)
    assert [written(one.effects) for one in await t.things(Item) if one.name == "Kit de soins"] == ["heal 2d6"]


async def test_a_sheet_gives_feats_and_items_and_a_used_one_does_not_come_back(t):
    await upload(t, KIT)
    kits = "equipment:\n  consumables: [{name: Kit de soins, quantity: 2}, Rope, {name: Ink, quantity: 0}]\n"
    file = ("scout.yaml", (SCOUT.replace("equipment:\n", kits) + "skills: [Guerrier]\n").encode())
    assert "Rope" in text(await t.ok(t.ann, "character import", file=file)).partition("No figures for")[2]
    scout = await stored(t, "Scout")
    assert (scout.feats, scout.items) == (("Guerrier",), {"Kit de soins": 2, "Rope": 1})
    await t.ok(t.ann, "character item", name="Kit de soins", count=1)
    await t.ok(t.ann, "character import", file=file)
    assert (await stored(t, "Scout")).items == {"Kit de soins": 1, "Rope": 1}
