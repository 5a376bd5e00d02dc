"""Memory of the real process in 10,000 furnished servers, against the loopback server. Linux only: it reads /proc."""

import asyncio
import shutil
from pathlib import Path
from typing import Any

from benchmarks.report import Report
from bot.store.disk.directory import DataDirectory
from tests.hosting import payloads
from tests.hosting.guild import Guild
from tests.hosting.loopback import open_loopback
from tests.hosting.process import Host, Process

SERVERS, ACTIVE, SHARDS, AT_ONCE = 10_000, 1_000, 4, 20
CHANNELS, CATEGORIES, ROLES = 30, 5, 15
_ID = 10**18


def _furniture() -> dict[str, Any]:
    """Every third channel has a topic, and every third two permission overwrites."""
    roles = [
        {"id": str(_ID + n), "name": f"Role {n}", "permissions": str(payloads.INVITED), "position": n, "flags": 0}
        | {"colors": {"primary_color": 0x3498DB}}
        for n in range(ROLES)
    ]
    overwrites = [{"id": role["id"], "type": 0, "allow": "1024", "deny": "2048"} for role in roles[:2]]
    channels = [
        {"id": str(2 * _ID + n), "type": 4 if n < CATEGORIES else 0, "name": f"channel-{n}", "position": n}
        | ({} if n < CATEGORIES else {"parent_id": str(2 * _ID + n % CATEGORIES), "last_message_id": str(3 * _ID)})
        | ({"topic": "What this channel is for, in about a line of text."} if n % 3 == 1 else {})
        | {"permission_overwrites": overwrites if n % 3 == 0 else []}
        for n in range(CHANNELS - 1)
    ]
    return {"roles": roles, "channels": channels, "members": [payloads.member(payloads.APPLICATION)]}


def _megabytes(bot: Process, field: str = "VmRSS") -> float:
    lines = Path(f"/proc/{bot.child.pid}/status").read_text().splitlines()
    return int(next(line for line in lines if line.startswith(field)).split()[1]) * 1024 / 1e6


async def _weigh(host: Host) -> dict[str, float]:
    server, directory = host.server, DataDirectory(host.data)
    first = Guild(server)
    bot = await host.start()
    await first.lay()
    seen = {"One server": _megabytes(bot)}
    await bot.stop()
    server.shards, furniture = SHARDS, _furniture()
    guilds = [first, *(Guild(server, shard=number % SHARDS) for number in range(1, SERVERS))]
    for guild in guilds:
        guild.furniture = furniture
    for guild in guilds[1:ACTIVE]:
        shutil.copyfile(directory.file(first.id), directory.file(guild.id))
    bot = await host.start()
    await bot.says(f"Ready in {SERVERS} servers")
    seen[f"{SERVERS:,} servers, ready"] = _megabytes(bot)
    for start in range(0, ACTIVE, AT_ONCE):
        for command in ("flux find", "history"):
            await asyncio.gather(*(guild.ok(first.ann, command) for guild in guilds[start : start + AT_ONCE]))
    return seen | {f"Peak, after a roll and /history in {ACTIVE:,} of them": _megabytes(bot, "VmHWM")}


async def measure(folder: Path) -> Report:
    async with open_loopback() as server:
        host = Host(server, folder)
        try:
            seen = await _weigh(host)
        finally:
            await host.close()
    report = Report("Many servers")
    report.say(f"Each has {CHANNELS} channels and {ROLES} roles. The process has {SHARDS} shards.")
    report.table(("Resident memory", "MB"), ((name, f"{size:.0f}") for name, size in seen.items()))
    return report
