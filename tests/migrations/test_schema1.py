"""A file and an export written at 03c6942, of the same game, in today's bot.

In it Ann's Fern raised a marzipan palace and then took Bo's storm from him, Ann deleted Ephemera, and the GM added
the NPC Андрей and the spell がき, then dealt Bo 3 damage.
"""

import re
import sqlite3
from contextlib import closing

import pytest

from bot.cards.core.notes import lines
from rules.characters.character import Character
from rules.notes import say
from rules.spells.spell import Spell
from tests.support.journal import erase, on_disk, undo_offer, whole_history
from tests.support.released import Release
from tests.support.table import open_table, text

RELEASE = Release(1)


@pytest.fixture
def careless_sqlite(monkeypatch):
    """As on systems whose SQLite leaves deleted rows in the file unless it is told not to."""
    connect = sqlite3.connect

    def careless(*args, **options):
        db = connect(*args, **options)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", careless)


@pytest.fixture
async def t(tmp_path, careless_sqlite):
    async with open_table(tmp_path / "data", gm=False) as table:
        yield table


both = pytest.mark.parametrize("load", [RELEASE.from_file, RELEASE.from_export], ids=["file", "export"])


@both
async def test_its_history_and_recap_read_as_they_were_written(t, load):
    await load(t)
    told, secret = await whole_history(t, t.cat), await whole_history(t, t.gm)
    assert "Fern-shaped burns cover the wall." in told and "Fern takes control." in told and "-3 HP, now 7/10" in told
    assert "Good: accepted" in secret and "Good: accepted" not in told
    assert "Deleted" in await whole_history(t, t.ann, character="Ephemera")
    recap = text(await t.ok(t.cat, "recap", since="all"))
    assert recap.index("Fern-shaped burns") < recap.index("2 hours") and "🎲" not in recap


async def test_an_old_narration_is_in_its_characters_history(t):
    await RELEASE.from_file(t)
    assert "Fern-shaped burns" in await whole_history(t, t.cat, character="Fern")


@both
async def test_an_erasure_takes_their_notes_and_leaves_the_gms_prose(t, load):
    await load(t)
    await erase(t, t.ann)
    told = await whole_history(t, t.gm)
    assert re.findall(r"Fern.{7}", told) == ["Fern-shaped"] and "Bo · Asks" in told
    assert not any(on_disk(t, word) for word in ("Ephemera", "marzipan", str(t.ann.id)))


async def test_an_erasure_overwrites_what_it_deletes_whatever_sqlites_default(t):
    await t.ok(t.ann, "character create", name="Quillon")
    for number in range(30):
        await t.ok(t.ann, "character skill", name=f"Marzipan {number} {'x' * 80}", level=12)
    await erase(t, t.ann)
    assert not any(on_disk(t, word) for word in ("Quillon", "Marzipan"))
    assert await t.bot.services.store.write_unsynced(
        t.guild.id, lambda db: db.execute("PRAGMA secure_delete").fetchone()
    ) == (1,)


async def test_the_copy_from_before_its_migration_goes_only_with_someone_whom_it_holds(t):
    await RELEASE.from_file(t)
    await t.ok(newcomer := t.member("dee"), "character create", name="Quillon")
    before = (copy := t.folder / f"{t.guild.id}.db.v1").read_bytes()
    await erase(t, newcomer)
    assert not on_disk(t, "Quillon")
    await t.ok(t.gm, "campaign create", name="West", where=(west := t.guild.create_text_channel("west")))
    await t.step(t.gm, (await t.ok(t.gm, "campaign delete", where=west)).response, "Confirm")
    assert list(t.folder.glob("*.v1*")) == [copy] and copy.read_bytes() == before
    await erase(t, t.ben)
    assert not list(t.folder.glob("*.v1*"))


async def test_its_actions_can_be_undone_even_after_an_erasure(t):
    await RELEASE.from_file(t)
    await erase(t, t.ann)
    await t.step(t.gm, await undo_offer(t, "Damage"), "Confirm")
    assert (await t.sheet(t.ben))["hp"] == 10
    offer = await undo_offer(t, "Added がき")
    assert "Changed がき" in text(offer)
    await t.step(t.gm, offer, "Confirm")
    assert "がき" not in [spell.name for spell in await t.things(Spell)]


@both
async def test_names_that_it_folded_together_are_now_apart(t, load):
    await load(t)
    await t.ok(t.gm, "gm spell", name="かき", school="Frost", type="Weapon")
    await t.ok(t.gm, "character create", name="Андреи", npc=True)
    assert "Fire" in text(await t.ok(t.cat, "spell show", spell="がき"))
    assert "Frost" in text(await t.ok(t.cat, "spell show", spell="かき"))
    assert (await t.sheet(t.gm, character="АНДРЕЙ"))["name"] == "Андрей"


async def test_its_buttons_still_lead_to_the_names_that_they_meant(t):
    await RELEASE.from_file(t)
    await t.ok(t.gm, "gm spell", name="かき", school="Frost", type="Weapon")
    await t.ok(t.gm, "character create", name="Андреи", npc=True)
    await t.send(t.cat, RELEASE.here(t, RELEASE.ids["prepare"]))
    assert [one.arcanist.prepared for one in await t.things(Character) if one.arcanist] == [("がき",)]
    assert "Андрей · Flux Point ledger" in text(await t.send(t.gm, RELEASE.here(t, RELEASE.ids["ledger"])))


@both
async def test_its_starter_spells_have_their_figures(t, load):
    await load(t)
    assert "damage" in text(await t.ok(t.cat, "spell show", spell="Ember Dart")).lower()
    assert "1d" in text(await t.ok(t.cat, "spell show", spell="Ember Dart"))


async def test_a_ward_that_its_gm_granted_is_in_its_subjects_status_and_loses_their_name(t):
    await RELEASE.from_file(t)
    doc = '{"key":"g1","plan":{"rating":2,"subjects":["fern"],"hexes":null,"includes_maker":false}}'
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute("INSERT INTO things VALUES (1, 'ward', 'g1', '', '', 0, 0, 0, '', ?)", (doc,))
    assert "Ward 2 on Fern" in text(await t.ok(t.ann, "flux status", character="Fern"))
    await erase(t, t.ann)
    assert "Ward 2 on Someone" in text(await t.ok(t.gm, "gm wards"))


def test_a_note_that_was_only_a_label_is_not_left_hanging():
    assert lines(say("common.written", label="Imprints").but(name="Fern")) == "**Fern · Imprints.**"
