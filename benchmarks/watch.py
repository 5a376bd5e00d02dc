"""The real process against the loopback server, with another server rolling all the while. Linux only."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks import long_game
from benchmarks.stage import Failed
from bot.store.disk.directory import DataDirectory, private_directory
from tests.hosting.guild import Guild, buttons
from tests.hosting.loopback import Interaction, Loopback, open_loopback
from tests.hosting.process import Host

ROLL_EVERY = 0.05
PATIENCE = 90
"""Seconds with no word from the bot."""
GUILDS = 4


def megabytes(pid: int | str, field: str) -> float:
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_text().splitlines():
            if line.startswith(field):
                return int(line.split()[1]) * 1024 / 1e6
    return 0


def _children(pid: int) -> list[str]:
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if status.read_text().rpartition(")")[2].split()[1] == str(pid):
                found.append(status.parent.name)
    return found


class Cost(NamedTuple):
    seconds: float
    acknowledged: float
    """The slowest acknowledgement of the work's own interactions."""
    roll: float
    """The longest that another server's /roll waited."""
    rolls: int
    megabytes: float
    """The peak of the bot and of each worker, added up, less what the bot held before."""


@dataclass
class Watch:
    server: Loopback
    data: DataDirectory
    pid: int
    guilds: list[Guild]
    other: Guild

    async def finished(self, payload: dict[str, Any], done: Callable[[Interaction], object]) -> Interaction:
        sent = await self.server.deliver(payload)
        news, since = "", perf_counter()
        while not done(sent):
            if sent.text != news:
                news, since = sent.text, perf_counter()
            if "⚠️" in news or perf_counter() - since > PATIENCE:
                raise Failed(news)
            await asyncio.sleep(0.01)
        return sent

    async def confirm(self, who: int, asked: Interaction, words: str) -> Interaction:
        press = self.guilds[0].click(who, asked.message, buttons(asked.message)["Confirm"])
        return await self.finished(press, lambda sent: words in sent.text)

    async def cost(self, work: Awaitable[object]) -> Cost:
        earlier, idle = set(self.server.interactions), megabytes(self.pid, "VmRSS")
        rolls, workers = [], 0.0
        start, job = perf_counter(), asyncio.ensure_future(work)
        while True:
            rolls.append(await self.server.deliver(self.other.command(self.other.ann, "roll", what="3d")))
            await asyncio.wait([job], timeout=ROLL_EVERY)
            # The kernel keeps each peak, so none is missed between two looks.
            workers = max(workers, sum(megabytes(child, "VmHWM") for child in _children(self.pid)))
            if job.done():
                break
        seconds = perf_counter() - start
        job.result()
        await self.server.until(lambda: all(roll.response for roll in rolls))
        if any("⚠️" in roll.text for roll in rolls):
            raise Failed("a roll was refused")
        waits = {
            token: one.answered_at - one.sent_at
            for token, one in self.server.interactions.items()
            if token not in earlier
        }
        rolled = [waits.pop(roll.payload["token"]) for roll in rolls]
        peak = megabytes(self.pid, "VmHWM") + workers - idle
        return Cost(seconds, max(waits.values()), max(rolled), len(rolls), peak)


@asynccontextmanager
async def watching(folder: Path, file: Path | None = None) -> AsyncIterator[Watch]:
    """A new process each time, so that its peak is this work's. Its first server gets a copy of `file`."""
    with TemporaryDirectory(dir=folder) as own:
        async with open_loopback() as server:
            host, (other, *guilds) = Host(server, Path(own)), [Guild(server) for _ in range(1 + GUILDS)]
            if file:
                guilds[0].gm, guilds[0].channel = long_game.GM, long_game.CHANNEL
                shutil.copy(file, DataDirectory(private_directory(host.data)).file(guilds[0].id))
            os.sync()
            try:
                bot = await host.start()
                await bot.says("Ready")
                for guild in (other, *guilds):
                    await guild.ok(guild.gm, "character list")
                for _ in range(20):
                    await other.ok(other.ann, "roll", what="3d")
                yield Watch(server, DataDirectory(host.data), bot.child.pid, guilds, other)
                if await bot.stop() or " ERROR " in bot.log:
                    raise Failed(bot.log)
            finally:
                await host.close()
