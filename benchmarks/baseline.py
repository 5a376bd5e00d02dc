"""The least that a bot can do for a roll that it must not lose: an insert, a commit and one embed."""

import secrets
from pathlib import Path

import aiosqlite
import discord
from discord import app_commands


class Baseline(discord.Client):
    def __init__(self, file: Path) -> None:
        super().__init__(intents=discord.Intents(guilds=True), max_messages=None)
        self._file = file
        self.tree = app_commands.CommandTree(self)

        @self.tree.command(description="Roll three dice")
        async def baseline(interaction: discord.Interaction) -> None:
            total = sum(secrets.randbelow(6) + 1 for _ in range(3))
            await self._db.execute("INSERT INTO rolls VALUES (NULL, ?, ?)", (interaction.user.id, total))
            await self._db.commit()
            await interaction.response.send_message(embed=discord.Embed(description=f"🎲 {total}"))

    async def setup_hook(self) -> None:
        self._db = await aiosqlite.connect(self._file, isolation_level="IMMEDIATE")
        await self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE rolls (id INTEGER PRIMARY KEY, user INTEGER, total INTEGER)"
        )
        await self.tree.sync()

    async def close(self) -> None:
        await self._db.close()
        await super().close()
