"""The file wins only where the file changed, and finds its character under any name."""

import json

import pytest

from rules.characters.character import Character
from tests.characters.test_importing import bring
from tests.support.files import SCOUT, gcs, skill, whole_export, zipped
from tests.support.sheet import give
from tests.support.table import text

EXPORT = {
    "format": "fluxbot-character",
    "name": "Ada",
    "iq": 12,
    "max_hp": 11,
    "attributes": {"Dodge": 8, "Parry": 9, "DR": 2, "Basic Speed": 5.5},
    "skills": {"Stealth": 12, "Riding": 9},
    "based_on": {"Stealth": "DX"},
    "attacks": [{"name": "Axe", "level": 12, "parry": 9, "damage": "1d cut"}],
    "saved_rolls": {"Sneak": "Stealth-1"},
}


async def edit(t):
    await t.ok(t.ann, "character attribute", name="Dodge", value="10")
    await t.ok(t.ann, "character attribute", name="Basic Speed", value="6")
    await t.ok(t.ann, "character attribute", name="DR", value="none")
    await t.ok(t.ann, "character skill", name="Stealth", level=14, based_on="IQ")
    await t.ok(t.ann, "character skill", name="Riding", level=0)
    await t.ok(t.ann, "character attack", name="Axe", parry=11)
    await t.ok(t.ann, "character edit", iq=13, max_hp=15)
    await t.ok(t.ann, "character roll", name="Sneak")


@pytest.mark.parametrize("forgotten", [{}, {"last_import": None}])
async def test_an_unchanged_file_changes_nothing(t, forgotten):
    await bring(t, t.ann, json.dumps(EXPORT))
    await give(t, "Ada", **forgotten)
    await edit(t)
    before = await t.sheet(t.ann)
    assert before["attributes"] == {"Dodge": 10, "Parry": 11, "Basic Speed": 6}
    for _ in range(2):
        told = text(await bring(t, t.ann, json.dumps(EXPORT)))
        assert await t.sheet(t.ann) == before
        assert "No figure changed" in told and "Left off, as removed here: Riding, Sneak, DR." in told
        assert "Kept, as set here: maximum HP, Stealth, Axe, IQ, Basic Speed, Dodge, Parry." in told


async def test_the_file_wins_where_it_changed_and_only_there(t):
    await bring(t, t.ann, json.dumps(EXPORT))
    await edit(t)
    await bring(t, t.ann, json.dumps(EXPORT | {"skills": {"Stealth": 13, "Riding": 10}, "max_hp": 12}))
    sheet = await t.sheet(t.ann)
    assert (sheet["skills"], sheet["max_hp"]) == ({"Stealth": 13, "Riding": 10}, 12)
    assert (sheet["iq"], sheet["attributes"]["Dodge"]) == (13, 10)


async def test_what_leaves_the_file_and_returns_is_back(t):
    with_it = gcs(skills=[skill("Riding", 9)])
    for file in (with_it, gcs(), with_it):
        await bring(t, t.ann, file)
    assert (await t.sheet(t.ann))["skills"] == {"Riding": 9}


@pytest.mark.parametrize("forgotten", [{}, {"last_import": None}, {"last_import": None, "by_hand": None}])
async def test_an_arcanists_figures_stay_as_set(t, forgotten):
    await bring(t, t.ann, SCOUT)
    await give(t, "Scout", **forgotten)
    await t.ok(t.ann, "character arcanist", reserve=77, intelligence=19)
    before = await t.sheet(t.ann)
    await bring(t, t.ann, SCOUT)
    assert await t.sheet(t.ann) == before


async def test_a_first_file_wins_over_a_hand_made_character_and_an_export_restores(t):
    await t.ok(t.ann, "character create", name="Tamsin")
    await t.ok(t.ann, "character skill", name="Stealth", level=9)
    await bring(t, t.ann, gcs(skills=[skill("Stealth", 12)]))
    saved = await t.sheet(t.ann)
    assert saved["skills"] == {"Stealth": 12}
    await t.ok(t.ann, "character skill", name="Stealth", level=9)
    await bring(t, t.ann, json.dumps(saved))
    assert await t.sheet(t.ann) == saved


@pytest.mark.parametrize("forgotten", [{}, {"last_import": None}])
async def test_a_renamed_character_is_still_the_files(t, forgotten):
    await bring(t, t.ann, gcs(skills=[skill("Stealth", 12)]))
    await give(t, "Tamsin", **forgotten)
    await t.ok(t.ann, "character edit", name="Tam")
    assert "The file is for Tamsin" in text(await bring(t, t.ann, gcs(skills=[skill("Stealth", 13)])))
    assert [(one.name, one.skills) for one in await t.things(Character)] == [("Tam", {"Stealth": 13})]
    await bring(t, t.ben, gcs())
    assert len(await t.things(Character)) == 2


@pytest.mark.parametrize("forgotten", [{}, {"last_import": None}])
async def test_a_zip_finds_a_renamed_npc_and_not_its_copies(t, forgotten):
    file = zipped({"a.gcs": gcs(), "b.yaml": SCOUT})
    await bring(t, t.gm, file, npc=True)
    await give(t, "Tamsin", **forgotten)
    await t.ok(t.gm, "combat start")
    await t.ok(t.gm, "combat add", name="Tamsin", count=2, initiative=5)
    await t.ok(t.gm, "character edit", character="Tamsin", name="Boss")
    assert "Updated: Boss, Scout." in text(await bring(t, t.gm, file, npc=True))


async def test_two_from_one_file_are_not_guessed_between(t):
    for name in ("One", "Two"):
        await t.ok(t.ann, "character create", name=name)
        await bring(t, t.ann, whole_export(), character=name)
    await t.refused(t.do(t.ann, "character import", file=("a.json", whole_export())), "One and Two", "character")
