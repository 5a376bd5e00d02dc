"""How long one server's small sheet takes while other servers' uploads are being read."""

import asyncio
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.stage import Failed
from benchmarks.watch import watching
from tests.hosting.guild import Guild
from tests.hosting.loopback import Interaction

HEAD_START = 0.3
"""Seconds for the other uploads to be downloaded and to take their places."""


def _upload(guild: Guild, reader: str, data: bytes) -> dict[str, Any]:
    if reader == "sheet":
        return guild.command(guild.gm, "character import", file=("sheet", data), npc=True)
    if reader == "table":
        return guild.command(guild.gm, "gm table", file=("failure.csv", data))
    return guild.command(guild.gm, "gm codex", file=(f"codex.{reader}", data))


def _is_answered(sent: Interaction) -> bool:
    return bool(sent.message and sent.message["embeds"]) and "will appear here" not in str(sent.message)


async def sheet_wait(folder: Path, uploads: list[tuple[str, bytes]], sheet: bytes) -> float:
    """Each of `uploads` is a reader's name and a file, and comes from a server of its own. `sheet` is Tamsin's."""
    async with watching(folder) as watch:
        for guild in watch.guilds:
            await guild.lay()
        payloads = [_upload(guild, *upload) for guild, upload in zip(watch.guilds, uploads, strict=False)]
        others = asyncio.gather(*(watch.finished(payload, _is_answered) for payload in payloads))
        await asyncio.sleep(HEAD_START)
        start, command = perf_counter(), watch.other.command(watch.other.ann, "character import", file=("sheet", sheet))
        await watch.finished(command, lambda sent: "Tamsin" in sent.text)
        wait = perf_counter() - start
        for sent in await others:
            if "Only a GM" in sent.text or "too much time or memory" in sent.text:
                raise Failed(sent.text)
        return wait
