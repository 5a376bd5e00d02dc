"""Whatever any autocomplete offers, its command takes: the value, and the label that some clients send instead."""

import re
import sqlite3
from contextlib import closing

import pytest
from discord import app_commands

from tests.support.table import open_table, text

pytestmark = pytest.mark.slow

LONG = "Ottoline von Überall-und-Nirgendwo, Keeper of the 🔑 (retired) III"[:64]
NOT_UNDERSTOOD = re.compile(
    r"⚠️.*(no \w+( \w+)? (called|on)|no such|not dice|Several|Did you mean"
    r"|is not prepared|needs \w+ \d|not a (Type|School))"
)
# What a command needs besides the option under test, for that option to be read at all.
BESIDE = {
    "roll": {"what": "IQ"},
    "roll opponent": {"against": "IQ"},
    "gm quirk": {"character": "Ada", "quirk": "Hums", "remove": True},
    "gm quirk character": {"remove": False},
    "gm ask": {"roll": "IQ"},
    "gm points": {"change": 1},
    "gm apply": {"effects": "+1 attack"},
    "combat manoeuvre": {"name": "reload"},
    "gm spell school": {"name": "Ember Dart"},
    "gm spell type": {"name": "Ember Dart"},
    "gm wards": {"rating": 1},
    "cast": {"spell": "Glimmer Shield"},
    "spell show": {"spell": "Ember Dart"},
    "character attribute": {"value": "1d"},
}


async def lay(t):
    await t.ok(t.admin, "campaign create", name="Élan (#1)", where=t.guild.create_text_channel("other"))
    for member, name, npc in ((t.ben, "Bo", False), (t.cat, "Bo", False), (t.gm, "Bo", True), (t.gm, LONG, True)):
        await t.fluxon(member, name, npc=npc)
    await t.ok(t.ann, "character create", name="Gone")
    await t.step(t.ann, (await t.ok(t.ann, "character delete")).response, "Confirm")
    await t.fluxon(t.ann, "Ada")
    await t.ok(t.ann, "character arcanist")
    await t.ok(t.ann, "spell prepare", spell="Glimmer Shield")
    for skill in ("Stealth", "Flux-Telekinesis", "Guns (Pistol)", "é" * 100):
        await t.ok(t.ann, "character skill", name=skill, level=12)
    await t.ok(t.gm, "gm quirk", character="Ada", quirk="Hums " * 39 + "🎵")
    await t.ok(t.gm, "gm wards", subject="The Duke", rating=1)
    for member, ending in ((t.ben, "Narrate"), (t.cat, "Narrate and sustain")):
        await t.ok(member, "manifest", intent="A storm 🌩 " * 30)
        await t.rule("Set penalties", reaction="+9", imprint="0")
        await t.step(member, t.card("Bo"), "Ask the Matrix")
        await t.step(member, t.card("Bo"), "Imprint")
        await t.rule(ending, text="Thunder.")


async def fight(t):
    await t.ok(t.ann, "character attack", name="Knife (small)", damage="1d cut", level=12)
    await t.ok(t.gm, "combat start")
    for member in (t.ann, t.ben, t.cat):
        await t.ok(member, "combat join")
    await t.ok(t.gm, "combat add", name="Goblin", count=2, hp=5)
    await t.ok(t.gm, "combat next")


def completing(tree):
    """Every option that autocompletes, but only one of the many plain `character`s."""
    commands = [one for one in tree.walk_commands() if isinstance(one, app_commands.Command)]
    for command in commands:
        for option in command.parameters:
            shared = option.name == "character" and option.description.startswith("Who acts")
            if option.autocomplete and (not shared or command.qualified_name == "character show"):
                yield command, option


@pytest.mark.parametrize("fighting", [False, True])
async def test_every_value_and_label_is_accepted(tmp_path, fighting):
    async with open_table(tmp_path, dice=lambda sides: min(3, sides)) as t:
        await lay(t)
        if fighting:
            await fight(t)
        tried, faults = set(), []
        with (
            closing(sqlite3.connect(tmp_path / f"{t.guild.id}.db")) as db,
            closing(sqlite3.connect(":memory:")) as laid,
        ):
            db.backup(laid)

            async def outcome(member, command, options):
                said = text(await t.do(member, command, **options))
                laid.backup(db)
                return said[said.index("⚠️") :].splitlines()[0] if "⚠️" in said else ""

            for command, option in completing(t.bot.tree):
                name = command.qualified_name
                if fighting != (command.root_parent or command).name.startswith(("combat", "attack", "cast")):
                    continue
                beside = {
                    one.name: 1 if one.type.name == "integer" else "Ada" for one in command.parameters if one.required
                }
                beside |= BESIDE.get(name, {}) | BESIDE.get(f"{name} {option.name}", {})
                beside |= {"file": ("a.json", b"{}")} if "file" in beside else {}
                beside.pop(option.name, None)
                for member in (t.gm,) if name.startswith(("gm", "campaign")) else (t.ann, t.gm):
                    known = {key: value for key, value in beside.items() if key == "character"}
                    for choice in await member.autocomplete(t.channel, name, option.name, "", **known):
                        tried.add((name, option.name))
                        by_value = await outcome(member, name, beside | {option.name: choice["value"]})
                        by_label = by_value
                        if choice["name"] != choice["value"]:
                            by_label = await outcome(member, name, beside | {option.name: choice["name"]})
                        if by_label != by_value or NOT_UNDERSTOOD.search(by_value):
                            faults.append((name, option.name, choice, by_value, by_label))
        assert not faults, "\n".join(map(str, faults))
        assert len(tried) > (5 if fighting else 25)
