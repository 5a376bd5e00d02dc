"""What the costliest single actions take, in the real process and under a cap on its memory."""

import asyncio
import os
import resource
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import long_game
from benchmarks.costly_actions import CASES, PLAYER, Case
from benchmarks.report import Report, ms
from benchmarks.seeding import seeding
from benchmarks.stage import Failed
from benchmarks.watch import Watch, watching
from bot.play.core.scene import Caller
from bot.store.disk.directory import DataDirectory
from tests.hosting.loopback import DEFERRED, Interaction

MEMORY_CAP = 500 * 10**6
MOST_SECONDS, MOST_MEGABYTES = 0.5, 50
FLOOD = 30


class Taken(NamedTuple):
    refused: bool
    cpu: float
    megabytes: float
    tablemate: float
    """The longest that a /roll in the same channel waited for its result."""
    other_server: float


def _cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _payload(watch: Watch, case: Case) -> dict[str, Any]:
    guild, who = watch.guilds[0], PLAYER if case.by_player else long_game.GM
    if ":" not in case.command:
        return guild.command(who, case.command, **case.options)
    return guild.click(who, guild.public[-1], f"fx:{guild.id}:1:{case.command}")


def _has_result(sent: Interaction) -> bool:
    return bool(sent.response and (sent.response["type"] != DEFERRED or sent.followups))


async def _take(folder: Path, case: Case, times: int = 1) -> Taken:
    with seeding(folder, Caller(1, long_game.GM, "gm", (long_game.CHANNEL,), manager=True)) as seeder:
        seeder.act(seeder.gm, "seed", case.seed)
    async with watching(folder, DataDirectory(folder).file(1)) as watch:
        resource.prlimit(watch.pid, resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        guild, server, clock = watch.guilds[0], watch.server, asyncio.get_running_loop().time
        await guild.ok(guild.ben, "roll", what="3d")
        sent: list[Interaction] = []
        waits: list[float] = []

        async def work() -> None:
            sent.extend([await server.deliver(_payload(watch, case)) for _ in range(times)])
            while not all(map(_has_result, sent)):
                start = clock()
                await guild.ok(guild.ben, "roll", what="3d")
                waits.append(clock() - start)

        start = _cpu_seconds(watch.pid)
        cost = await watch.cost(work())
        cpu = _cpu_seconds(watch.pid) - start
    if (refused := "⚠️" in sent[0].text) != case.refused:
        raise Failed(sent[0].text)
    return Taken(refused, cpu, cost.megabytes, max(waits, default=0), cost.roll)


async def measure(folder: Path) -> Report:
    taken = {name: await _take(folder / str(number), case) for number, (name, case) in enumerate(CASES.items())}
    worst = Taken(*map(max, zip(*taken.values(), strict=True)))
    costliest = max((name for name, case in CASES.items() if case.by_player), key=lambda name: taken[name].cpu)
    flood = taken[f"{costliest}, sent {FLOOD} times at once"] = await _take(folder / "flood", CASES[costliest], FLOOD)
    report = Report("The costliest actions")
    report.table(
        ("Action", "Outcome", "CPU", "MB over idle", "A tablemate waits", "Another server waits"),
        (
            (name, "refused" if refused else "done", ms(cpu), f"{megabytes:.0f}", ms(tablemate), ms(other))
            for name, (refused, cpu, megabytes, tablemate, other) in taken.items()
        ),
    )
    report.target(f"No action takes over {MOST_SECONDS} s of CPU", ms(worst.cpu), worst.cpu <= MOST_SECONDS)
    report.target(
        f"No action takes over {MOST_MEGABYTES} MB", f"{worst.megabytes:.0f} MB", worst.megabytes <= MOST_MEGABYTES
    )
    report.target(
        f"A tablemate waits under 1 s behind {FLOOD} of the costliest",
        ms(flood.tablemate),
        flood.tablemate < 1,
    )
    return report
