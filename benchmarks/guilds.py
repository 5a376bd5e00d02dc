"""Memory and descriptors with 10,000 guild files, in a process of its own. Linux only: it reads /proc."""

import asyncio
import gc
import json
import os
import resource
import sys
from pathlib import Path
from time import perf_counter

from benchmarks.report import Report, ms

FILES, ACTIVE, AT_ONCE = 10_000, 1_000, 250
CHANNELS, ROLES = 30, 15
DESCRIPTORS = 1024


def _megabytes(field: str = "VmRSS") -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 1e6


def _descriptors() -> int:
    return len(os.listdir("/proc/self/fd"))  # noqa: PTH208


async def _host(folder: Path) -> dict[str, float]:
    # Imported one after the other, to weigh each.
    from bot.store.store import WRITERS  # noqa: I001
    import bot.app  # noqa: F401

    seen = {"code": _megabytes()}
    import simcord

    from benchmarks.burst import rate
    from benchmarks.crowd import add_idle, cached_bytes, crowd
    from benchmarks.stage import expect, fluxbot, running

    host = fluxbot(folder)
    env = simcord.Env(host)
    env.backend.transcript = _Unkept()
    guilds = crowd(env, folder, ACTIVE)
    add_idle(env, folder, FILES - ACTIVE)
    gc.collect()
    seen["world"] = _megabytes()
    # The worst start is after a crash, when every guild that was open for writing may owe messages.
    for players in guilds[:WRITERS]:
        host.services.store.directory.owing.add(players[0].caller.guild)
    opened: set[str] = set()
    sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "sqlite3.connect" else None)
    # Going over would then fail the run, even between two samples.
    resource.setrlimit(resource.RLIMIT_NOFILE, (DESCRIPTORS, DESCRIPTORS))
    start = perf_counter()
    async with running(env) as stage:
        seen |= {"start": perf_counter() - start, "opened": len(opened), "ready": _megabytes()}
        seen |= {"files": len(host.services.store.directory.guilds()), "guilds": len(host.guilds)}
        volleys, descriptors = [], 0
        for player in range(2):
            for first in range(0, ACTIVE, AT_ONCE):
                seats = [players[player] for players in guilds[first : first + AT_ONCE]]
                volleys.append(await stage.volley(seats))
                for seat in seats[::2]:
                    expect(await seat.slash("history"), "Find")
                descriptors = max(descriptors, _descriptors())
        seen |= {"peak": _megabytes("VmHWM"), "descriptors": descriptors}
        seen |= {"bare": cached_bytes(env, 1, 0), "furnished": cached_bytes(env, CHANNELS, ROLES)}
        return seen | {"active": len(opened), "rate": rate(volleys[ACTIVE // AT_ONCE :])}


class _Unkept(list[object]):
    def append(self, _: object) -> None:
        """simcord's transcript would keep a copy of every guild."""


async def measure(folder: Path) -> Report:
    child = await asyncio.create_subprocess_exec(sys.executable, "-m", __name__, folder, stdout=asyncio.subprocess.PIPE)
    output, _ = await child.communicate()
    if child.returncode:
        raise ChildProcessError("the measured process failed")
    seen = json.loads(output)
    report, harness = Report("Many guilds"), seen["world"] - seen["code"]
    report.say(f"{seen['guilds']:,} guilds with {seen['files']:,} files, of which {seen['active']:,} were played in.")
    parts = (
        ("Python and the bot's code", seen["code"]),
        ("simcord, its copy of the active guilds, and making the files", harness),
        ("Start-up: discord.py's cache of the guilds, and the first connections", seen["ready"] - seen["world"]),
        ("Play: connections, their caches and interactions under way", seen["peak"] - seen["ready"]),
        ("Peak of the whole process", seen["peak"]),
        ("Peak without simcord's row", seen["peak"] - harness),
    )
    report.table(("Resident memory", "MB"), ((name, f"{size:.0f}") for name, size in parts))
    report.say(
        f"These guilds have one channel each, for which discord.py holds {seen['bare'] / 1000:.1f} kB a guild. "
        f"With {CHANNELS} channels and {ROLES} roles it holds {seen['furnished'] / 1000:.1f} kB."
    )
    report.say(
        f"Start-up after a crash took {ms(seen['start'])}, with simcord's work. "
        f"With every action reopening its guild's file: {seen['rate']:,.0f} actions a second."
    )
    scale = f"{FILES:,} guilds, {ACTIVE:,} active"
    held = seen["descriptors"]
    report.target(f"{scale}: under {DESCRIPTORS:,} descriptors", str(held), held < DESCRIPTORS)
    report.target("Start-up does not open every file", f"{seen['opened']} opened", seen["opened"] < ACTIVE)
    return report


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_host(Path(sys.argv[1])))))
