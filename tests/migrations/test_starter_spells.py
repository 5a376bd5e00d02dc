"""The starter spells of released files and exports gain their effects, unless a GM changed them."""

import json

import pytest

from bot.store.migrations.v3 import frozen_data, reshaped_json
from rules.data import starter_codex
from rules.spells.spell import Spell
from tests.support.released import Release
from tests.support.table import open_table

STARTERS = {name: Spell(**doc) for name, doc in frozen_data().starter_spells.items()}


def released(schema):
    things = json.loads((Release(schema).folder / "campaign.json").read_text(encoding="utf-8"))["things"]
    return {one["name"]: one for one in things["spell"]}


def upgraded(doc):
    return Spell.model_validate_json(reshaped_json("spell", json.dumps(doc)))


@pytest.mark.parametrize("schema", [1, 2])
@pytest.mark.parametrize("load", [Release.from_file, Release.from_export])
async def test_all_gain_their_effects(tmp_path, schema, load):
    async with open_table(tmp_path / "data", gm=False) as t:
        await load(Release(schema), t)
        spells = await t.things(Spell, 1 if load is Release.from_file else 2)
        assert {one for one in spells if one.name in STARTERS} == set(starter_codex())


@pytest.mark.parametrize("schema", [1, 2])
def test_one_that_is_being_gathered_does_too(schema):
    character = {"arcanist": {"concentration": {"spell": released(schema)["Knit Flesh"]}}}
    after = json.loads(reshaped_json("character", json.dumps(character)))
    assert Spell(**after["arcanist"]["concentration"]["spell"]) == STARTERS["Knit Flesh"]


def test_a_gms_change_stands():
    assert upgraded(released(1)["Knit Flesh"] | {"cost": 1}) == STARTERS["Knit Flesh"].but(
        cost=1, effects=(), left=None
    )
    assert upgraded(released(2)["Ember Dart"] | {"damage": ""}).damage == ""
    cleared = STARTERS["Glimmer Shield"].but(effects=(), left=None)
    assert upgraded(cleared.model_dump(mode="json")) == cleared
