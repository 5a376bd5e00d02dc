"""The least that a bot can do for a roll that it must not lose: one durable insert and one embed."""

import secrets
from enum import Enum
from pathlib import Path

import aiosqlite
import discord
from discord import app_commands


class Variant(Enum):
    """Targets are held to the first. Each of the others changes one thing, to show what that thing costs."""

    PLAIN = "Baseline"
    TWO_CALLS = "`execute` and then `commit`, in place of autocommit"
    BUTTONS = "three buttons, as on the card of `/flux find`"


class _Buttons(discord.ui.View):
    def __init__(self) -> None:
        super().__init__(timeout=None)
        for label in ("Grip", "Grip with points", "Odds"):
            self.add_item(discord.ui.Button(label=label, custom_id=label))
        self.stop()


class Baseline(discord.Client):
    def __init__(self, file: Path, variant: Variant) -> None:
        super().__init__(intents=discord.Intents(guilds=True), max_messages=None)
        self._file, self._variant = file, variant
        self.tree = app_commands.CommandTree(self)
        more = {"view": _Buttons()} if variant is Variant.BUTTONS else {}

        @self.tree.command(description="Roll three dice")
        async def baseline(interaction: discord.Interaction) -> None:
            total = sum(secrets.randbelow(6) + 1 for _ in range(3))
            await self._db.execute("INSERT INTO rolls VALUES (NULL, ?, ?)", (interaction.user.id, total))
            if variant is Variant.TWO_CALLS:
                await self._db.commit()
            await interaction.response.send_message(embed=discord.Embed(description=f"🎲 {total}"), **more)

    async def setup_hook(self) -> None:
        isolation = "IMMEDIATE" if self._variant is Variant.TWO_CALLS else None
        self._db = await aiosqlite.connect(self._file, isolation_level=isolation)
        await self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE rolls (id INTEGER PRIMARY KEY, user INTEGER, total INTEGER)"
        )
        await self.tree.sync()

    async def close(self) -> None:
        await self._db.close()
        await super().close()
