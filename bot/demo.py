"""Run the same bot in a browser, on a simulated Discord, with a table ready to play."""

import asyncio
import logging
import sqlite3
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import discord
import simcord
from discord import app_commands

from bot.app import create_bot
from bot.cards.core.card import Button, Card, Field, Press
from bot.chat.render import Address, message
from bot.hosting.system import on_stop
from bot.logs import start_logging
from bot.play.campaigns.language import switch
from bot.play.characters import lifecycle, ready_made
from bot.play.core.scene import Caller, Scene
from bot.settings import Settings
from bot.store.records import DEFAULT_CAMPAIGN, Campaign, Site
from rules.combat.plans import Enemies, FightPlan
from rules.effects.gear import Attack
from rules.flux.fluxon import Fluxon
from rules.language import in_language, speaking, tr
from rules.maps.battle_map import BattleMap
from rules.maps.board import Layout
from rules.maps.cells import Cell
from rules.spells.arcanist import Arcanist

SHOWN_DMS = 2
_PUMP_HOUSE = """
##############
#.......#....#
#..#....#.d..#
#......r.....#
#s......#....#
#....#..####.#
#....#.r#....#
#.......#.r..#
#..#....#....#
##############
"""
"""This is the demo's map. It shows solid cells, the party's start, the raiders and the drone."""


def _welcome() -> Card:
    return Card(
        title=tr("Welcome to the Fluxbot demo"),
        text=tr("Type `/` below to pick a command. Switch player with **Viewing as**. Nothing here is kept."),
        fields=(
            Field(
                tr("Ann plays Alminiyax, a fluxon"),
                tr(
                    "`/flux find`, then **Grip**, **Channel** and **Use Power** to shield, heal, lift or blast. "
                    "Or `/manifest` with an intent."
                ),
            ),
            Field(tr("Ben plays Corvin, an arcanist"), tr("`/cast` Rime Lance, then **End turn** until it fires.")),
            Field(
                tr("Cleo plays Isaude, who is both"),
                tr("`/manifest` with `kind: group`. Ann can **Join**, then you **Begin**."),
            ),
            Field(
                tr("GM"),
                tr(
                    "Your secret cards come by DM, which `/dms` shows here. `/gm inbox` holds them too. "
                    "`/character list` shows your NPCs."
                ),
            ),
            Field(
                tr("A fight"),
                tr(
                    "As the GM, `/combat start`, then `/combat add` and pick an enemy. Players press **Join**, and "
                    "**Next** begins. Each turn's card offers what that character can do."
                ),
            ),
            Field(tr("A fight on a map"), tr("As the GM, `/combat start` and pick the encounter The Pump House.")),
        ),
        buttons=(Button(tr("Guide"), Press("help", "start")),),
    )


def _spells(scene: Scene, *english: str) -> tuple[str, ...]:
    return tuple(spell.name for spell in ready_made.starter_spells(scene, *english))


def _fluxon(awareness: int, affinity: int, points: int) -> Fluxon:
    return Fluxon(awareness=awareness, mastery=awareness - 2, affinity=affinity, points=points, basic_points=points)


def _add_enemies(gm: Scene) -> None:
    """Add one NPC enemy for each of the two systems."""
    hook = Attack(name=tr("Boat Hook"), damage="1d imp", level=12)
    body = {"HT": 10, "Dodge": 8, "DR": 1}
    lifecycle.add(
        gm, npc=True, name=tr("River Raider"), hp=8, max_hp=8, attributes=body, basic_speed=5.25, attacks=(hook,)
    )
    prod = Attack(name=tr("Arc Prod"), damage="1d6", stat="dexterity", resist="RRAD")
    core = Arcanist(reserve=8, max_reserve=8, influx=4, rmec=2, prepared=_spells(gm, "Static Nettle"))
    lifecycle.add(gm, npc=True, name=tr("Sentry Drone"), hp=12, max_hp=12, arcanist=core, attacks=(prod,))


def _prepare_fight(gm: Scene) -> None:
    """Save a fight on a walled map, in which some of the enemies wait out of sight."""
    rows = _PUMP_HOUSE.split()

    def marked(mark: str) -> list[Cell]:
        return [Cell(x, y) for y, row in enumerate(rows) for x, shown in enumerate(row) if shown == mark]

    def enemies(name: str, mark: str) -> Enemies:
        return Enemies(called=name, names=(name,), count=len(marked(mark)), cells=marked(mark))

    grid = gm.things.put(BattleMap(width=len(rows[0]), height=len(rows)))
    layout = Layout(
        map_key=grid.key, width=grid.width, height=grid.height, start=marked("s")[0], solid=frozenset(marked("#"))
    )
    groups = enemies(tr("River Raider"), "r"), enemies(tr("Sentry Drone"), "d")
    gm.things.put(FightPlan(name=tr("The Pump House"), enemies=groups, layout=layout))


def _lay_table(db: sqlite3.Connection, guild: int, channel: int, users: dict[int, str], language: str) -> None:
    """Set up the demo's campaign, with its GM, its site, its NPCs and a character for each player."""
    gm, ann, ben, cleo = (Scene(db, Caller(guild, user, name, (channel,))) for user, name in users.items())
    switch(gm, language)
    gm.things.put(Campaign(name=tr("The Orichalcum Dam"), gms=(gm.caller.user,)))
    gm.things.put(Site(key=str(channel), rating=3))
    _add_enemies(gm)
    _prepare_fight(gm)
    ready_made.add_fluxon(gm, tr("Hollow Warden"), _fluxon(27, 2, 30), npc=True)
    ready_made.add_fluxon(ann, "Alminiyax", _fluxon(26, 1, 23))
    ready_made.add_arcanist(ben, "Corvin")
    isaude = ready_made.add_fluxon(cleo, "Isaude", _fluxon(28, 2, 40))
    cleo.things.put(isaude.but(arcanist=Arcanist(influx=6, prepared=_spells(cleo, "Ember Dart", "Glimmer Shield"))))


async def _show_dms(it: discord.Interaction) -> None:
    """Copy the caller's newest DMs into the channel.

    The preview shows one channel, and only one preview can be open.
    """
    sent = [one async for one in (await it.user.create_dm()).history(limit=SHOWN_DMS)]
    await it.response.send_message(
        tr("📬 **Your DMs**") if sent else tr("📭 The bot has sent you no DM yet."), ephemeral=True
    )
    for one in reversed(sent):
        view = discord.ui.View.from_message(one)
        view.stop()
        files = [await attachment.to_file() for attachment in one.attachments]
        await it.followup.send(one.content, embeds=one.embeds, view=view, files=files, ephemeral=True)


def _dms(language: str) -> app_commands.Command[Any, ..., None]:
    """Return the `/dms` command, which only the demo has."""
    description = in_language(language, lambda: tr("Demo only: see the newest DMs that the bot has sent you"))

    @app_commands.command(description=description)
    async def dms(it: discord.Interaction) -> None:
        with speaking(language):
            await _show_dms(it)

    return dms


async def _host(folder: Path, port: int | None, browser: bool, language: str) -> None:
    """Run the bot and its preview on a simulated server, until the preview is closed or the process is told to stop."""
    bot = create_bot(Settings(_env_file=None, data_dir=folder, actions_per_minute=0, shards=1))
    bot.tree.add_command(_dms(language))
    try:
        async with simcord.run(bot, settle_timeout=120) as env:
            # Unlike Discord, the preview shows a command's mention in an embed as raw text.
            bot.services.mentions.learn({})
            env.backend.bot_user.name = "Fluxbot"
            guild = env.create_guild("Fluxbot demo")
            channel = guild.create_text_channel("the-dam")
            steward = guild.create_role("GM", permissions=discord.Permissions(manage_guild=True))
            gm = guild.add_member(env.create_user("GM"), roles=[steward])
            players = [guild.add_member(env.create_user(name)) for name in ("Ann", "Ben", "Cleo")]
            users = {member.id: member.name for member in (gm, *players)}
            await bot.services.store.write(guild.id, lambda db: _lay_table(db, guild.id, channel.id, users, language))
            bot.services.languages[guild.id] = language
            with speaking(language):
                welcome = message(_welcome(), Address(guild.id, DEFAULT_CAMPAIGN))
            await bot.get_partial_messageable(channel.id).send(**welcome)
            async with env.preview(channel, viewers=[*players, gm], layout="channel", port=port) as preview:
                print(f"Play at {preview.url}\nPress Ctrl+C to stop.", flush=True)
                if browser:
                    webbrowser.open(preview.url)
                closed = asyncio.create_task(preview.wait_closed())
                on_stop(closed.cancel)
                await asyncio.wait([closed])
    finally:
        await bot.close()


async def play(port: int | None, browser: bool, language: str) -> None:
    """Run the demo in a temporary data directory."""
    start_logging(logging.ERROR)
    # The simulator gives out the same ids on every run, so old data would be mistaken for this run's.
    with TemporaryDirectory(prefix="fluxbot-demo-") as folder:
        await _host(Path(folder), port, browser, language)
