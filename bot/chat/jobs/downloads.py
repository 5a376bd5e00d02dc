"""Files that a worker writes, sent to whoever asked for them."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from bot.cards.core.card import Card
from bot.chat.interactions.reply import UNREACHABLE
from bot.chat.jobs.heavy import Heavy
from bot.play.core.scene import Scene
from rules.base import Refusal


class Write(Protocol):
    def __call__(self, scene: Scene, folder: Path) -> list[tuple[str, Path]]:
        """The name of each file to attach, and where it is in `folder`."""


async def hand_over(heavy: Heavy, write: Write, card: Callable[[int, int], Card], command: str) -> None:
    """`card` is given a file's number, and how many there are."""
    call = heavy.call
    async with heavy.scratch() as folder:
        async with heavy.alone():
            files = await heavy.read(partial(write, folder=folder))
        heavy.now("Sending the file")
        for number, (name, path) in enumerate(files, 1):
            data = await asyncio.to_thread(path.read_bytes)
            try:
                await call.reply.privately(card(number, len(files)), call.address, (name, data))
            except UNREACHABLE:
                raise Refusal(f"Discord would not take {name}. Run {command} again.") from None
