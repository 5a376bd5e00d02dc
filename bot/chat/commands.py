"""The three things that a slash command can do: act, look, or take a file."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

import discord

from bot.cards.card import Answer
from bot.chat.call import Call, Work
from bot.chat.reply import UNREACHABLE
from bot.files.upload import require_size
from bot.play.scene import Scene
from rules.base import Refusal

T = TypeVar("T")


def _call(interaction: discord.Interaction) -> Call:
    return Call(interaction, interaction.command.qualified_name if interaction.command else "command")


async def act(interaction: discord.Interaction, work: Work) -> None:
    call = _call(interaction)
    await call.run(lambda: call.write(work))


async def look(interaction: discord.Interaction, work: Work) -> None:
    """For a private answer that changes nothing."""
    call = _call(interaction)
    await call.run(lambda: call.show(work))


async def upload(
    interaction: discord.Interaction,
    file: discord.Attachment,
    read: Callable[[bytes], T],
    work: Callable[[Scene, T], Answer],
    allowed: Callable[[Scene], None] | None = None,
) -> None:
    """`allowed` is checked before the download, so that a refusal costs nothing."""
    call = _call(interaction)

    async def job() -> None:
        if allowed:
            await call.read(allowed)
        require_size(file.size)
        try:
            data = await file.read()
        except UNREACHABLE:
            raise Refusal("I could not download that file from Discord. Attach it again.") from None
        contents = await asyncio.to_thread(read, data)
        await call.write(lambda scene: work(scene, contents))

    await call.run(job)


async def refuse(interaction: discord.Interaction, refusal: Refusal) -> None:
    await _call(interaction).refuse(refusal)
