"""The ranges, areas and movement of the starter codex and of the published game, and how old campaigns gain them."""

import json
import re
import sqlite3
from contextlib import closing

import pytest

from bot.files.spells.codex import read_codex_file
from bot.store.migrations import v5
from rules.combat.speed import speed_of
from rules.combat.sums import Fighter
from rules.data import starter_codex, starter_items
from rules.effects.amounts import SPEED
from rules.effects.clauses import Bonus, Spatial
from rules.effects.gear import Gear, Item
from rules.effects.line import read, written
from rules.spells.editions import laid_over
from rules.spells.spell import Spell
from tests.migrations.test_targets import called
from tests.spells.test_published_game import GAME, codex, game, upload
from tests.support.arena import stored, undo
from tests.support.effects import condition
from tests.support.files import needs_samples
from tests.support.sheet import put

APPLIED = {
    "Accélération temporelle": "speed 200%",
    "Accélération temporelle majeure": "speed 300%",
    "Blink": "teleport 1d4+speed",
    "Blink II": "teleport 1d4+2+speed",
    "Boule de feu": "burst 3",
    "Boule de feu II": "burst 3",
    "Boule de feu III": "burst 8",
    "Boule de feu IV - Nova stellaire": "burst 15",
    "Cartouche de shrapnel augmentée": "burst 2",
    "Charge": "range 1",
    "Colonne de flamme": "burst 2",
    "Corruption du Flux": "range 10",
    "Corruption du Flux majeure": "range 15",
    "Drain vital majeur": "burst 1 foes",
    "Éclaire": "burst 5 foes",
    "Éclaire II": "burst 5 foes",
    "Éclaire III": "burst 5 foes",
    "Éclaire IV - Tempête divine": "burst 5 foes",
    "Fendre": "line 3",
    "Gelure": "-1 speed",
    "Intervention": "teleport 10",
    "Lame de foudre": "range 1",
    "Lame de foudre II": "range 1; burst 5 foes",
    "Lame de foudre III": "range 1; burst 5 foes",
    "Lame de lumière absolue": "range 5",
    "Lame de lumière absolue II": "range 8; burst 3 foes",
    "Magnétisation": "teleport 10",
    "Marée destructrice": "-3 speed; burst 3 foes",
    "Onde de choc": "cone 8",
    "Onde de choc devastatrice": "cone 12",
    "Roulade": "move 5",
    "Roulade II": "teleport 1d8+speed",
    "Salve dévastatrice": "burst 3 foes",
    "Salve dévastatrice II": "burst 5 foes",
    "Spores hallucinogènes": "range 15; burst 5",
    "Spores hallucinogènes majeures": "range 20; burst 8",
    "Surmultiplication au combat": "self speed 200%",
    "Surmultiplication au combat II": "self speed 600%; self speed 50% for 7",
    "Tir de barrage": "burst 1",
    "Tornade": "self burst 4 foes; push 2; move 10",
    "Tornade destructrice": "self burst 6 foes; push 3; move 15",
    "Un avec le froid": "teleport 20",
    "Vent cinglant": "line 25",
}
ONLY_AIMED = {
    "Distorsion gravitationnelle majeure": "range 6",
    "Marée": "burst 2 foes",
    "Mur de racines": "range 10",
    "Mur de racines renforcé": "range 15",
}
"""The bot says whom these reach, and what they then do to the ground or to movement is the GM's."""
FOR_THE_GM = {
    "Annulation arcanotechnique majeure": "zone",
    "Croissance accélérée": "terrain",
    "Distorsion gravitationnelle": "movement",
    "Distorsion gravitationnelle majeure": "movement",
    "Marée": "movement",
    "Mur de racines": "barrier",
    "Mur de racines renforcé": "barrier",
    "Révélation": "information",
}
SPEAKS_OF_SPACE = re.compile(r"\d ?m\b|\d ?m²|mètre|Teleport:|Movement:|vitesse de déplacement")

SCHEMA_4 = {
    name: model(**starter.stored)
    for kind, model in (("spell", Spell), ("item", Item))
    for name, starter in v5.frozen_data()[kind].items()
}


def is_space(clause):
    return isinstance(clause.what, Spatial) or (isinstance(clause.what, Bonus) and clause.what.to == SPEED)


def space_of(entries):
    return {one.name: line for one in entries if (line := written(filter(is_space, one.effects)))}


@needs_samples
def test_at_least_40_published_spells_have_their_space_applied():
    assert space_of(codex().spells) == APPLIED | ONLY_AIMED
    assert len(space_of(codex().spells).keys() - FOR_THE_GM) >= 40


@needs_samples
def test_every_other_spell_with_a_distance_says_what_is_the_gms():
    spells = {one.name: one for one in codex().spells}
    assert {name for name, one in spells.items() if SPEAKS_OF_SPACE.search(one.description)} - APPLIED.keys() == set(
        FOR_THE_GM
    )
    assert all(left in spells[name].left for name, left in FOR_THE_GM.items())


@needs_samples
def test_the_published_items_and_gear_have_their_space():
    assert space_of(codex().items) == {
        "Bombe IEM": "burst 10",
        "Cristal de Flux": "range 1",
        "Flash": "burst 3",
        "Grenade": "burst 4",
        "Kit de soins": "range 1",
    }
    assert space_of(codex().gear) == {
        "Canon à plasma": "range 50",
        "Châssis renforcé véhiculaire": "-1 speed",
        "Exosquelette de vitesse": "+2 speed",
        "Fusil de précision arcanotechnique 'Silencieux'": written(read("range 2000")),
        "Lame arcanotechnique 'Éclair'": "range 3",
    }


@pytest.mark.parametrize(
    ("stats", "line", "is_described"),
    [
        ("speed_bonus: +4 speed", "+4 speed", False),
        ("stat_modifier: -1 vitesse (lourd)", "-1 speed", True),
        ("speed_bonus: +2 vitesse dans l'eau", "", True),
    ],
)
def test_gear_gives_the_bonus_to_speed_that_its_own_file_has(stats, line, is_described):
    (piece,) = read_codex_file(f"name: Boots\ncategory: Armure\nstats:\n  {stats}\n".encode(), "a.yaml").gear
    assert (written(piece.effects), bool(piece.description)) == (line, is_described)


@needs_samples
async def test_a_trance_triples_speed_and_then_halves_it(t):
    await t.arcanist(t.ann, "Ada", speed=4)
    ada = await stored(t, "Ada")
    (trance,) = (one for one in codex().spells if one.name == "Surmultiplication au combat II")
    fighting = ada.fighting.under(condition("Trance", APPLIED[trance.name], int(trance.duration)))
    later = (Fighter(ada.but(fighting=fighting.after(turns)[0])) for turns in range(8))
    assert list(map(speed_of, later)) == [12, 12, 12, 12, 2, 2, 2, 4]


def uploaded_before_maps():
    """Return the published entries as an upload stored them when they had no space."""

    def without_space(entry):
        effects = [one for one in entry.effects if not is_space(one)]
        left = ("movement",) if len(effects) < len(entry.effects) else entry.left
        return laid_over(None, entry.but(effects=effects, left=left)).new

    return map(without_space, (*(one.over(None) for one in codex().spells), *codex().gear, *codex().items))


@needs_samples
async def test_an_upload_gives_an_earlier_one_its_space_and_keeps_the_gms_edits(t):
    await put(t, *uploaded_before_maps())
    await t.ok(t.gm, "gm spell", name="Boule de feu", cost=1)
    await t.ok(t.gm, "gm spell", name="Blink", effects="self +1 defence")
    await t.ok(t.gm, "gm item", name="Flash", effects="control")
    assert "Keeps your edits to 3" in (await upload(t))[0]
    spells = [one for one in await t.things(Spell) if one.imported]
    assert space_of(spells) == {name: line for name, line in (APPLIED | ONLY_AIMED).items() if name != "Blink"}
    assert space_of(await t.things(Gear)) == space_of(codex().gear)
    assert space_of(await t.things(Item)).keys() == space_of(codex().items).keys() - {"Flash"}
    fireball, blink = await called(t, Spell, "Boule de feu"), await called(t, Spell, "Blink")
    assert (fireball.cost, fireball.left, written(blink.effects)) == (1, (), "self +1 defence")


@needs_samples
async def test_a_sentinel_walks_at_the_sheets_speed_and_the_exoskeletons(t):
    await t.step(t.gm, (await t.ok(t.gm, "gm codex", file=("game.zip", game()))).response, "Confirm")
    await t.ok(t.ann, "character import", file=("a.yaml", (GAME / "classes" / "sentinelle.yaml").read_bytes()))
    sentinel = await stored(t, "Sentinelle")
    gear = {one.key: one for one in await t.things(Gear)}
    assert speed_of(Fighter(sentinel, sentinel.loadout(gear.get).gear)) == 7 + 2


def test_a_starter_spell_applies_each_distance_in_its_description_or_leaves_it_to_the_gm():
    unapplied = {}
    for spell in starter_codex():
        metres = set(re.findall(r"(\d+)[ -]metre", spell.description))
        if metres - set(re.findall(r"\d+", written(filter(is_space, spell.effects)))):
            unapplied[spell.name] = spell.left[0]
    assert unapplied == {
        "Muffle": "senses",
        "Black Ice": "terrain",
        "Undertow": "movement",
        "Elsewhere": "movement",
        "Null Point": "objects",
        "Long Winter": "terrain",
    }


async def migrate(t):
    """Mark the file as one of schema 4, and start again on it."""
    await t.bot.close()
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute("PRAGMA user_version = 4")
    await t.restart()


def starters(language):
    return {*starter_codex(language), *starter_items(language)}


async def held(t, campaign=1):
    return {*await t.things(Spell, campaign), *await t.things(Item, campaign)}


async def put_schema_4(t, language):
    await t.ok(t.gm, "campaign rules", language=language)
    await put(t, *(SCHEMA_4.get(one.name, one) for one in starters(language)))
    assert not space_of(await held(t))


@pytest.mark.parametrize(("language", "other"), [("en", "fr"), ("fr", "en")])
async def test_a_file_of_schema_4_gains_todays_starters_which_can_still_be_swapped(t, language, other):
    await put_schema_4(t, language)
    await migrate(t)
    assert await held(t) == starters(language)
    await t.ok(t.gm, "campaign rules", language=other)
    assert await held(t) == starters(other)


@pytest.mark.parametrize("language", ["en", "fr"])
async def test_an_export_of_version_4_gains_them_too(t, language):
    await put_schema_4(t, language)
    export = json.loads(await t.download(await t.ok(t.gm, "campaign export"))) | {"version": 4}
    offer = await t.ok(t.gm, "campaign import", file=("campaign.json", json.dumps(export).encode()))
    await t.step(t.gm, offer.response, "Confirm" if language == "en" else "Confirmer")
    assert await held(t, 2) == starters(language)


@pytest.mark.parametrize("edit", [{"cost": 1}, {"effects": "root"}, {"description": "Cold."}, {"remove": True}])
async def test_a_gms_change_stands_and_undoing_it_gives_the_spell_its_space(t, edit):
    await put(t, SCHEMA_4["Rime Lance"])
    await t.ok(t.gm, "gm spell", name="Rime Lance", **edit)
    before = await held(t)
    await migrate(t)
    assert await held(t) == before
    await undo(t)
    assert await held(t) == set(starter_codex())
