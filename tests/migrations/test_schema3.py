"""What schema 3 and export 3 stored opens whole, and its conditions count in full."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.store.migrations import v4, v5
from tests.support.arena import gurps, hp
from tests.support.table import text


async def as_schema_3(t, change):
    await t.bot.close()
    with closing(sqlite3.connect(t.folder / f"{t.guild.id}.db")) as db, db:
        db.execute(f"UPDATE things SET {change} WHERE kind = 'character'")
        db.execute("DROP TABLE private_threads")
        db.execute("PRAGMA user_version = 3")
    await t.restart()


async def test_the_clock_finds_whoever_already_had_endless_damage(t):
    await gurps(t, t.ann, "Ada", hp=25)
    await gurps(t, t.ben, "Bo", hp=25)
    await t.ok(t.gm, "gm apply", effects="hurt 1 per turn", targets="Ada")
    await as_schema_3(t, "live = 0")
    live = "SELECT label FROM things WHERE kind = 'character' AND live"
    assert await t.read(lambda db: db.execute(live).fetchall()) == [("Ada",)]
    await t.ok(t.gm, "gm time", minutes=1)
    assert await hp(t, "Ada", "Bo") == [15, 25]


async def test_a_prone_that_was_stored_as_a_name_has_its_penalty(t):
    await gurps(t, t.ann, "Ada", HT=10, Dodge=9)
    await as_schema_3(t, """doc = json_set(doc, '$.fighting.conditions', json('[{"name": "prone"}]'))""")
    t.dice.totals(10)
    assert "Prone -3" in text(await t.ok(t.ann, "roll", what="Dodge"))


async def test_so_has_one_laid_before_its_bearer_had_ht(t):
    await gurps(t, t.ann, "Ada", Dodge=9)
    await t.ok(t.gm, "combat condition", target="Ada", name="Prone")
    await t.ok(t.ann, "character attribute", name="HT", value="10")
    t.dice.totals(10)
    assert "Prone -3" in text(await t.ok(t.ann, "roll", what="Dodge"))


def holds(now, was):
    """Whether every value is still there. Later releases add fields."""
    if isinstance(was, dict):
        return all(name in now and holds(now[name], value) for name, value in was.items())
    if isinstance(was, list):
        return len(now) == len(was) and all(map(holds, now, was))
    return now == was


async def test_an_export_of_version_3_comes_back_with_only_its_starter_spells_changed(t):
    data = (Path(__file__).parent / "schema3" / "campaign.json").read_bytes()
    # An import moves what awaits a GM to its own channel, so the export is made out to be from that one.
    played_in = json.loads(data)["things"]["site"][0]["key"]
    data = data.replace(played_in.encode(), b"%d" % t.channel.id)
    await t.step(t.gm, (await t.ok(t.gm, "campaign import", file=("campaign.json", data))).response, "Confirm")
    old, new = json.loads(data), json.loads(await t.download(await t.ok(t.gm, "campaign export")))
    assert (old["version"], new["version"]) == (3, 5)
    assert new["journal"] == old["journal"] and new["counters"] == old["counters"]
    for spell in old["things"]["spell"]:
        if starter := v4.frozen_data().starter_spells.get(spell["name"]):
            spell["effects"] = starter.effects
        if starter := v5.frozen_data()["spell"].get(spell["name"]):
            spell |= starter.changes
    for kind in old["things"].keys() - {"campaign"}:
        for was, now in zip(old["things"][kind], new["things"][kind], strict=True):
            assert holds(now, was), kind
