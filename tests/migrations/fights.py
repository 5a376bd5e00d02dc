"""Play three fights in a release's own code, and write its file and the ids on its messages as a fixture.

Run this from a checkout of the release, so that its bot and its test table are the ones imported:

    PYTHONPATH=. python <this file> <a new folder, such as tests/migrations/schema4/fights>

Each fight has a channel of its own, and opens with a caster who begins to gather Long Burn at its first enemy.

- In `duel`, Cy gathers and Ada is up. The Ogre follows her.
- In `ambush`, Di gathers and the first of two Drones is up. Schema 1 had no such fight.
- In `brawl`, Eli gathers, and an Orc's blow awaits Bo's defence. At schema 3 it is part of a volley, in which a second
  Orc's blow awaits Eli's. Schema 1 had no such fight.

Ben's active character, Fay, is in no fight.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store import schema

try:
    from tests.support.table import labels, open_table, parts
except ModuleNotFoundError:
    from tests.table import labels, open_table, parts

SCHEMA = len(schema.migrations())


class Recorder:
    def __init__(self, t):
        self.t, self.buttons, self.forms = t, {}, {}
        self.ids = {name: getattr(t, name).id for name in ("guild", "admin", "gm", "ann", "ben", "cat")}

    async def open(self, fight):
        self.t.channel = self.t.guild.create_text_channel(fight)
        self.ids[fight] = self.t.channel.id
        await self.t.ok(self.t.gm, "combat start")

    def keep(self, name, label):
        """Record the newest message that has this button, and return it."""
        message = [one for one in self.t.public() if label in labels(one)][-1]
        self.ids[name] = message.id
        self.buttons[name] = {part.get("label", "menu"): _control(part) for part in parts(message)}
        return message

    async def keep_form(self, member, message, label):
        modal = (await member.click(message, label=label)).modal
        boxes = {one["component"]["custom_id"]: _options(one["component"]) for one in modal["components"]}
        self.forms[label] = {"id": modal["custom_id"], "boxes": boxes}


def _options(part):
    return {option["label"]: option["value"] for option in part.get("options", ())}


def _control(part):
    if "options" in part:
        return {"id": part["custom_id"], "options": _options(part)}
    return part["custom_id"]


async def _arcanist(t, member, name, *spells, npc=False):
    await t.ok(member, "character create", name=name, hp=30, npc=npc)
    await t.ok(member, "character arcanist", reserve=20, influx=5)
    for spell in spells:
        await t.ok(member, "spell prepare", spell=spell)
    if SCHEMA > 1:
        await t.ok(member, "character attack", name="Rifle", damage="1d12", stat="precision", defended_by="dexterity")


async def _gather(t, target):
    await t.ok(t.gm, "combat next")
    await t.ok(t.cat, "cast", spell="Long Burn", target=target)


async def _duel(t, recorder):
    await recorder.open("duel")
    await _arcanist(t, t.cat, "Cy", "Long Burn")
    await _arcanist(t, t.ann, "Ada", "Zap")
    await _arcanist(t, t.gm, "Ogre", npc=True)
    if SCHEMA > 2:
        await t.ok(t.gm, "gm item", name="Grenade", damage="2d6")
        await t.ok(t.ann, "character item", name="Grenade")
    await t.ok(t.cat, "combat join", initiative=30)
    await t.ok(t.ann, "combat join", initiative=20)
    await t.ok(t.gm, "combat join", initiative=10, hidden=False)
    await _gather(t, "Ogre")
    recorder.keep("gathering", "End turn")
    await t.ok(t.gm, "combat next")
    recorder.keep("duel_tracker", "Next")
    card = recorder.keep("duel_turn", "End turn")
    for label in ("Attack", "Cast", "Use"):
        if label in labels(card):
            await recorder.keep_form(t.ann, card, label)


async def _ambush(t, recorder):
    await recorder.open("ambush")
    await _arcanist(t, t.cat, "Di", "Long Burn")
    await _arcanist(t, t.gm, "Drone", npc=True)
    await t.ok(t.cat, "combat join", initiative=30)
    await t.ok(t.gm, "combat add", name="Drone", count=2, initiative=20)
    await _gather(t, "Drone 1")
    await t.ok(t.gm, "combat next")
    recorder.keep("ambush_tracker", "Next")
    card = recorder.keep("ambush_turn", "End turn")
    if SCHEMA > 2:
        await recorder.keep_form(t.gm, card, "All attack")


async def _brawl(t, recorder):
    await recorder.open("brawl")
    await _arcanist(t, t.cat, "Eli", "Long Burn")
    await t.ok(t.ben, "character create", name="Bo", hp=30)
    await t.ok(t.gm, "character create", name="Orc", hp=30, npc=True)
    for member in (t.ben, t.gm):
        await t.ok(member, "character attack", name="Sword", damage="1d cr", level=14)
    for member, name, value in ((t.ben, "Dodge", "8"), (t.ben, "Parry", "10"), (t.cat, "Dodge", "8")):
        await t.ok(member, "character attribute", name=name, value=value)
    await t.ok(t.cat, "combat join", initiative=30)
    await t.ok(t.gm, "combat add", name="Orc", count=2, initiative=20)
    await t.ok(t.ben, "combat join", initiative=10)
    await _gather(t, "Orc 1")
    await t.ok(t.gm, "combat next")
    if SCHEMA > 2:
        t.dice.totals(10, 10)
        await t.ok(t.gm, "combat volley", targets="Bo, Eli")
    else:
        t.dice.totals(10)
        await t.ok(t.gm, "attack", target="Bo")
    recorder.keep("brawl_tracker", "Next")
    prompt = recorder.keep("prompt", "Dodge")
    if SCHEMA > 2:
        await recorder.keep_form(t.ben, prompt, "Other…")
    await t.ok(t.ben, "character create", name="Fay")


async def write_fixture(folder):
    with TemporaryDirectory() as data:
        async with open_table(Path(data)) as t:
            recorder = Recorder(t)
            damage = {"damage": "1d8"} if SCHEMA > 1 else {}
            for name, cost in (("Zap", 4), ("Long Burn", 8)):
                await t.ok(t.gm, "gm spell", name=name, school="Fire", type="Destruction", cost=cost, **damage)
            await _duel(t, recorder)
            if SCHEMA > 1:
                await _ambush(t, recorder)
                await _brawl(t, recorder)
            else:
                await t.ok(t.ben, "character create", name="Fay")
        with closing(sqlite3.connect(Path(data) / f"{t.guild.id}.db")) as db:
            header = f"PRAGMA application_id = {schema.APPLICATION_ID};", f"PRAGMA user_version = {SCHEMA};"
            dump = "\n".join([*header, *db.iterdump(), ""])
    ids = {"ids": recorder.ids, "buttons": recorder.buttons, "forms": recorder.forms}
    # This fails if the folder exists, since a released fixture is never rewritten.
    folder.mkdir(parents=True)
    (folder / "file.sql").write_text(dump, encoding="utf-8")
    (folder / "ids.json").write_text(json.dumps(ids, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(write_fixture(Path(sys.argv[1])))
