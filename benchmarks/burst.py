"""Hundreds of interactions at once, and how many a second one process keeps up."""

from pathlib import Path
from statistics import median

import simcord

from benchmarks.crowd import crowd
from benchmarks.report import Report, ms
from benchmarks.stage import Volley, fluxbot, running
from bot.chat.interactions.reply import DEFER_AFTER

GUILDS, ROUNDS, SUSTAINED = 100, 2, 3
DEADLINE = 3.0


def rate(volleys: list[Volley]) -> float:
    return sum(len(volley.waits) for volley in volleys) / sum(volley.seconds for volley in volleys)


async def measure(folder: Path) -> Report:
    cold: list[Volley] = []
    warm: list[Volley] = []
    for number in range(ROUNDS):
        env = simcord.Env(fluxbot(folder / str(number)))
        guilds = crowd(env, folder / str(number), GUILDS)
        seats = [seat for one_each in zip(*guilds, strict=True) for seat in one_each]
        async with running(env) as stage:
            cold.append(await stage.volley(seats))
            warm += [await stage.volley(seats) for _ in range(SUSTAINED if number == 0 else 1)]
    report, rows = Report("A burst"), []
    for name, volleys in (("closed", cold), ("open", warm)):
        waits = [wait for volley in volleys for wait in volley.waits]
        deferred = sum(volley.deferred for volley in volleys)
        rows.append((name, len(volleys), ms(median(waits)), ms(max(waits)), f"{deferred:,} of {len(waits):,}"))
        wanted = f"{len(seats)} interactions over {GUILDS} guilds acknowledged in {DEADLINE:g} s, files {name}"
        report.target(wanted, ms(max(waits)), max(waits) < DEADLINE)
    report.table(("Files", "Bursts", "Median wait", "Longest wait", f"Deferred, at {DEFER_AFTER} s"), rows)
    report.say(f"Burst after burst, with the files open: {rate(warm):,.0f} actions a second.")
    return report
