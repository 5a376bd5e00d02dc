"""An encounter that was under way at 03c6942: Bo is up, Ada gathers Rime Lance at the Ogre, and Cy is at -15 HP."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from string import Template

from bot.store.disk.directory import create_private, private_directory
from bot.store.schema import APPLICATION_ID
from tests.support.arena import hp, turn_card, up
from tests.support.table import open_table, text


async def test_an_encounter_from_a_released_file_goes_on(tmp_path):
    async with open_table(tmp_path / "data", gm=False) as t:
        rows = Template(Path(__file__).with_name("released.sql").read_text(encoding="utf-8"))
        create_private(file := private_directory(t.folder) / f"{t.guild.id}.db")
        with closing(sqlite3.connect(file)) as db:
            db.executescript((files("bot.store") / "migrations" / "0001_first.sql").read_text(encoding="utf-8"))
            db.executescript(
                rows.substitute({name: getattr(t, name).id for name in ("channel", "gm", "ann", "ben", "cat")})
            )
            db.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 1")
        await t.send(t.ben, f"fx:{t.guild.id}:1:next:e1:2")
        assert up(t) == "Ogre" and "Round 1" in text(t.tracker())
        t.dice.exactly(10, 4, 4, 4)
        await t.step(t.gm, turn_card(t), "End turn")
        assert up(t) == "Ada" and "Round 2" in text(t.tracker()) and await hp(t, "Ogre") == [18]
