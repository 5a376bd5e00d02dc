"""/flux find against the baseline."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import quantiles

import simcord

from benchmarks.baseline import Baseline, Variant
from benchmarks.report import Report, ms
from benchmarks.rivals import Rival, Turns
from benchmarks.seeding import seeding
from benchmarks.stage import POLL, Lap, expect, fluxbot, medians, new_guild, running

WARM_UP = 1100
"""Commits get faster once the write-ahead log is being reused, which takes the baseline a thousand of them."""
TURNS, LAPS = 100, 20
MOST = 2.0


async def _play(turns: Turns, folder: Path, variant: Variant | None) -> None:
    """With no variant of the baseline, it is the bot that plays."""
    env = simcord.Env(Baseline(folder / "rolls.db", variant) if variant else fluxbot(folder))
    gm, player = new_guild(env, [env.create_user(name) for name in ("gm", "ann")])
    with seeding(folder, gm.caller, [player.caller]):
        pass
    async with running(env) as stage:
        for count in turns:
            laps = []
            for _ in range(count):
                lap, result = await stage.time(player.slash("baseline" if variant else "flux find"))
                expect(result, "🎲")
                laps.append(lap)
            turns.answer(laps)


def _race(folder: Path) -> dict[Variant | None, list[Lap]]:
    laps: dict[Variant | None, list[Lap]] = {one: [] for one in (None, *Variant)}
    random = Random(0)
    with ExitStack() as stack:
        rivals = {one: stack.enter_context(Rival(_play, folder / str(one), one)) for one in laps}
        for rival in rivals.values():
            rival.run(WARM_UP)
        for _ in range(TURNS):
            for one in random.sample(list(rivals), len(rivals)):
                laps[one] += rivals[one].run(LAPS)
    return laps


def _row(name: str, laps: list[Lap]) -> tuple[str, ...]:
    slow = quantiles((lap.end_to_end for lap in laps), n=100)[-1]
    polls = sum(lap.end_to_end >= POLL for lap in laps)
    return name, *map(ms, medians(laps)), ms(slow), f"{polls} of {len(laps):,}"


def _ratios(laps: list[Lap], to: list[Lap]) -> list[float]:
    return [ours / theirs for ours, theirs in zip(medians(laps), medians(to), strict=True)]


async def measure(folder: Path) -> Report:
    laps = await asyncio.to_thread(_race, folder)
    find, base = laps.pop(None), laps.pop(Variant.PLAIN)
    report, ratios = Report("One command"), _ratios(find, base)
    report.table(
        ("Command", "To the reply", "End to end", "End to end, 99th percentile", "50 ms or more"),
        (_row("Baseline", base), _row("`/flux find`", find), ("Ratio", *(f"{one:.2f}" for one in ratios), "", "")),
    )
    report.table(
        ("The baseline with", "To the reply", "End to end", "`/flux find` against it, end to end"),
        ((one.value, *map(ms, medians(its)), f"{_ratios(find, its)[1]:.2f}") for one, its in laps.items()),
    )
    report.target(
        f"`/flux find` at most {MOST:g} times the baseline, end to end", f"{ratios[1]:.2f}", ratios[1] <= MOST
    )
    return report
