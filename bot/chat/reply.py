"""Answering one interaction inside Discord's three seconds."""

import asyncio
import io
from contextlib import suppress

import aiohttp
import discord

from bot.cards.card import Card
from bot.chat.render import Address, message

DEFER_AFTER = 1.5
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""What any call to Discord can raise."""


def is_aside(interaction: discord.Interaction) -> bool:
    """Whether it came from a message that only its sender can see."""
    source = interaction.message
    return source is not None and (interaction.guild_id is None or source.flags.ephemeral)


class Reply:
    """Defers by itself when the answer is late: privately, since the first follow-up keeps a defer's visibility."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._thinking = False

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(*UNREACHABLE):
            await self._interaction.response.defer(ephemeral=True, thinking=True)
            self._thinking = True

    def forbid_deferring(self) -> None:
        self._timer.cancel()

    async def is_first(self) -> bool:
        """Whether the interaction's one response is still unused."""
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        return not self._interaction.response.is_done()

    async def publicly(self, card: Card, address: Address) -> int | None:
        """The new message's id. Only a first response can be public."""
        sent = await self._interaction.response.send_message(**message(card, address))
        return sent.message_id

    async def privately(self, card: Card, address: Address, file: tuple[str, bytes] | None = None) -> None:
        parts = message(card, address)
        if file:
            parts["file"] = discord.File(io.BytesIO(file[1]), filename=file[0])
        if await self.is_first():
            await self._interaction.response.send_message(**parts, ephemeral=True)
        else:
            await self._interaction.followup.send(**parts, ephemeral=True)
        self._thinking = False

    async def in_place(self, card: Card, address: Address) -> None:
        if is_aside(self._interaction) and await self.is_first():
            await self._interaction.response.edit_message(**message(card, address))
        else:
            await self.privately(card, address)

    async def finish(self, receipt: Card, address: Address) -> None:
        """Leave nothing hanging. A click needs no words, since its card changes."""
        first = await self.is_first()
        if first and self._interaction.message is not None:
            await self._interaction.response.defer()
        elif first or self._thinking:
            await self.privately(receipt, address)
