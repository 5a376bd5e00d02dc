"""/flux find against the baseline."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles

import simcord

from benchmarks.baseline import Baseline
from benchmarks.report import Report, ms
from benchmarks.rivals import Rival, Turns
from benchmarks.seeding import seeding
from benchmarks.stage import POLL, Lap, expect, fluxbot, medians, new_guild, running

WARM_UP = 1100
"""Commits get faster once the write-ahead log is being reused, which takes the baseline a thousand of them."""
TURNS, LAPS = 100, 25
MOST = 2.0


async def _play(turns: Turns, folder: Path, command: str) -> None:
    env = simcord.Env(Baseline(folder / "rolls.db") if command == "roll" else fluxbot(folder))
    gm, player = new_guild(env, [env.create_user(name) for name in ("gm", "ann")])
    with seeding(folder, gm.caller, [player.caller]):
        pass
    async with running(env) as stage:
        for count in turns:
            laps = []
            for _ in range(count):
                lap, result = await stage.time(player.slash(command))
                expect(result, "🎲")
                laps.append(lap)
            turns.answer(laps)


def _row(name: str, laps: list[Lap]) -> tuple[str, ...]:
    slow = quantiles((lap.end_to_end for lap in laps), n=100)[-1]
    polls = sum(lap.end_to_end >= POLL for lap in laps)
    return name, *map(ms, medians(laps)), ms(slow), f"{polls} of {len(laps):,}"


def _race(folder: Path) -> list[list[Lap]]:
    with ExitStack() as stack:
        rivals = [stack.enter_context(Rival(_play, folder / name, name)) for name in ("roll", "flux find")]
        for rival in rivals:
            rival.run(WARM_UP)
        turns = [[rival.run(LAPS) for rival in rivals] for _ in range(TURNS)]
    return [[lap for turn in its for lap in turn] for its in zip(*turns, strict=True)]


async def measure(folder: Path) -> Report:
    base, find = await asyncio.to_thread(_race, folder)
    ratios = [ours / theirs for ours, theirs in zip(medians(find), medians(base), strict=True)]
    report = Report("One command")
    report.table(
        ("Command", "To the reply", "End to end", "End to end, 99th percentile", "50 ms or more"),
        (_row("Baseline", base), _row("`/flux find`", find), ("Ratio", *(f"{one:.2f}" for one in ratios), "", "")),
    )
    for name, ratio in zip(("to the reply", "end to end"), ratios, strict=True):
        report.target(f"`/flux find` at most {MOST:g} times the baseline, {name}", f"{ratio:.2f}", ratio <= MOST)
    return report
