"""Schema 3's starter spells and imported items gain their limits on targets, unless a GM changed them."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.files.spells import known
from bot.files.spells.codex import read_codex_file
from bot.store.migrations import v4
from rules.data import starter_codex
from rules.effects.gear import Item
from rules.effects.line import written
from rules.spells.editions import laid_over
from rules.spells.spell import Spell
from tests.files.test_editions import upload
from tests.support.arena import undo
from tests.support.released import Release
from tests.support.sheet import put
from tests.support.table import open_table

RELEASED = {name: Spell(**one.released) for name, one in v4.frozen_data().starter_spells.items()}
TODAY = {one.name: one for language in ("en", "fr") for one in starter_codex(language)}

ITEM = "name: %s\ncategory: Item\neffect: {does: '%s'}\n"
GRENADE = ITEM % ("Grenade", "1d12 within 4 m")
BLADE = """spell_series: Lame fantôme
school: pure
type: arme
levels:
  - {level: 1, name: Blade, effects: {special: Always hits, resistance: RMEC}}
"""
SCHEMA_3_LINES = {
    "Grenade": "hurt 1d12 RMEC",
    "Flash": "mark Blinded for 1",
    "Bombe IEM": "mark IEM for 3",
    "Lame fantôme": "self sure next",
}


def as_imported_by_schema_3(file):
    return as_imported_with(SCHEMA_3_LINES, file)


def as_imported_by_schema_4(item):
    return as_imported_with({name: f"{line}; targets 25" for name, line in SCHEMA_3_LINES.items()}, item)


def as_imported_with(lines, file):
    """Return the one entry in a file as an upload stored it, when the table's rows had these lines."""
    table = {
        address: [row.but(effects=lines.get(row.name, row.effects)) for row in rows]
        for address, rows in known.table().items()
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(known, "table", lambda: table)
        return as_imported(file)


def as_imported(file):
    read = read_codex_file(file.encode(), "entry.yaml")
    (entry,) = (*read.items, *(one.over(None) for one in read.spells))
    return laid_over(None, entry).new


async def migrate(t):
    """Mark the file as one of schema 3, and start again on it."""
    await t.bot.close()
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute("DROP TABLE private_threads")
        db.execute("PRAGMA user_version = 3")
    await t.restart()


async def called(t, model, name, campaign=1):
    return next(one for one in await t.things(model, campaign) if one.name == name)


async def test_a_released_file_has_todays_starter_spells(tmp_path):
    async with open_table(tmp_path / "data", gm=False) as t:
        for name in ("duel", "ambush", "brawl"):
            setattr(t, name, t.channel)
        release = Release(3, "fights")
        for name in release.ids["buttons"]:
            setattr(t, name, await t.old_card())
        await release.from_file(t)
        assert set(await t.things(Spell)) >= set(starter_codex())


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_they_change_in_either_language_and_can_still_be_swapped(t, language):
    await t.ok(t.gm, "campaign rules", language=language)
    await put(t, *(RELEASED[one.name] for one in starter_codex(language) if one.name in RELEASED))
    assert set(await t.things(Spell)) != set(starter_codex(language))
    await migrate(t)
    assert set(await t.things(Spell)) == set(starter_codex(language))
    other = "fr" if language == "en" else "en"
    await t.ok(t.gm, "campaign rules", language=other)
    assert set(await t.things(Spell)) == set(starter_codex(other))


@pytest.mark.parametrize("version_last", [False, True])
@pytest.mark.parametrize("version", [3, 5])
async def test_an_export_is_upgraded_if_it_is_old(t, version, version_last):
    dart, grenade = RELEASED["Dard de braise"], as_imported_by_schema_3(GRENADE)
    edited = RELEASED["Knit Flesh"].but(cost=1)
    await put(t, dart, edited, grenade)
    export = json.loads(await t.download(await t.ok(t.gm, "campaign export"))) | {"version": version}
    file = ("campaign.json", json.dumps(export, sort_keys=version_last).encode())
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=file)).response, "Confirm")
    if version == 3 or version_last:
        dart, grenade = TODAY[dart.name], as_imported_by_schema_4(GRENADE)
    assert [await called(t, type(one), one.name, 2) for one in (dart, edited, grenade)] == [dart, edited, grenade]


@pytest.mark.parametrize("edit", [{"cost": 1}, {"effects": "heal 2d6"}, {"description": "Mends."}, {"remove": True}])
async def test_a_gms_change_stands_and_undoing_it_gives_todays_spell(t, edit):
    await put(t, RELEASED["Knit Flesh"])
    await t.ok(t.gm, "gm spell", name="Knit Flesh", **edit)
    before = await t.things(Spell)
    await migrate(t)
    assert await t.things(Spell) == before
    await undo(t)
    assert await called(t, Spell, "Knit Flesh") == TODAY["Knit Flesh"]


async def test_undo_goes_back_through_edits_that_cancel_and_past_one_that_was_undone(t):
    await put(t, RELEASED["Knit Flesh"])
    for edit in ({"cost": 1}, {"cost": 6}, {"cooldown": 2}):
        await t.ok(t.gm, "gm spell", name="Knit Flesh", **edit)
    await undo(t)
    await migrate(t)
    assert await called(t, Spell, "Knit Flesh") == TODAY["Knit Flesh"]
    await undo(t)
    assert await called(t, Spell, "Knit Flesh") == RELEASED["Knit Flesh"].but(cost=1)
    await undo(t)
    assert await called(t, Spell, "Knit Flesh") == TODAY["Knit Flesh"]


@pytest.mark.parametrize("file", [GRENADE, ITEM % ("Flash", "Dazzles"), ITEM % ("Bombe IEM", "10 m for 20 s")])
async def test_an_item_with_an_area_reaches_several_and_gains_its_burst_from_an_upload(t, file):
    old = as_imported_by_schema_3(file)
    await put(t, old)
    await migrate(t)
    new = await called(t, Item, old.name)
    assert new == as_imported_by_schema_4(file) and written(new.effects) == f"{SCHEMA_3_LINES[old.name]}; targets 25"
    await upload(t, file)
    assert await called(t, Item, old.name) == as_imported(file) != new


async def test_an_item_with_other_edits_gains_its_area_and_keeps_them(t):
    await put(t, as_imported_by_schema_3(GRENADE))
    await t.ok(t.gm, "gm item", name="Grenade", description="Loud.")
    await migrate(t)
    assert written((await called(t, Item, "Grenade")).effects) == "hurt 1d12 RMEC; targets 25"
    assert "Grenade: description" in await upload(t, GRENADE)


async def test_an_items_edited_effects_outlast_the_migration_and_the_next_upload(t):
    await put(t, as_imported_by_schema_3(GRENADE))
    await t.ok(t.gm, "gm item", name="Grenade", effects="hurt 2d12")
    await migrate(t)
    assert "Grenade: effects" in await upload(t, GRENADE)
    assert written((await called(t, Item, "Grenade")).effects) == "hurt 2d12"
    await undo(t)
    await undo(t)
    assert await called(t, Item, "Grenade") == as_imported_by_schema_4(GRENADE)


async def test_a_gms_own_item_of_the_same_name_and_line_is_left_alone(t):
    await t.ok(t.gm, "gm item", name="Grenade", effects="hurt 1d12 RMEC")
    before = await t.things(Item)
    await migrate(t)
    assert await t.things(Item) == before


async def test_a_published_spell_gains_its_change_from_the_next_upload(t):
    await put(t, as_imported_by_schema_3(BLADE))
    await t.ok(t.gm, "gm spell", name="Blade", cost=2)
    await migrate(t)
    assert written((await called(t, Spell, "Blade")).effects) == "self sure next"
    assert "Blade: cost" in await upload(t, BLADE)
    assert await called(t, Spell, "Blade") == as_imported(BLADE).but(cost=2)
    assert written(as_imported(BLADE).effects) == "self sure next weapon"


async def test_a_change_in_the_bots_table_does_not_take_a_gms_effects(t):
    await put(t, as_imported_by_schema_3(BLADE))
    await t.ok(t.gm, "gm spell", name="Blade", effects="self +9 attack next")
    await migrate(t)
    assert "Blade: effects" in await upload(t, BLADE)
    assert written((await called(t, Spell, "Blade")).effects) == "self +9 attack next"
