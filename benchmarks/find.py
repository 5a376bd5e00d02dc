"""Time /roll, /flux find, /attack and /cast against the baseline."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import quantiles

import simcord

from benchmarks.baseline import Baseline
from benchmarks.report import Report, ms
from benchmarks.rivals import Rival, Turns
from benchmarks.seeding import seeding
from benchmarks.stage import POLL, Failed, Lap, Seat, expect, fluxbot, medians, new_guild, running
from tests.support.files import gcs, skill

WARM_UP = 1100
"""Commits get faster once the write-ahead log is being reused, which takes the baseline a thousand of them."""
TURNS, LAPS = 100, 20
BASELINE = "baseline"
MOST = {"roll": 2, "flux find": 2, "attack": 3, "cast": 3}
"""Each command may take this many times as long as the baseline."""
OPTIONS = {"roll": {"what": "Stealth"}, "attack": {"target": "Ogre 1"}, "cast": {"spell": "Zap", "target": "Ogre 1"}}
ANSWERS = {"cast": ("Fires at", "Ogre 1")}
"""A command's answer must hold these words, besides its dice."""


async def _import_a_sheet(player: Seat) -> None:
    """Of an ordinary size: 40 skills."""
    sheet = gcs(skills=[skill("Stealth", 12), *(skill(f"Lore (Subject {number})", 12) for number in range(39))])
    result = await player.slash("character import", file=("hero.gcs", sheet))
    if "40 skills" not in str([embed.to_dict() for embed in (result.response or result.followups[0]).embeds]):
        raise Failed("the sheet was not imported")


async def _start_a_fight(gm: Seat, player: Seat) -> None:
    """A GURPS attack on an NPC that lasts the whole run."""
    expect(await player.slash("character attack", name="Sword", damage="2d cut", level=14))
    expect(await gm.slash("combat start"))
    expect(await gm.slash("combat add", name="Ogre", hp=100_000))
    expect(await player.slash("combat join", initiative=99))


async def _prepare_a_spell(gm: Seat, player: Seat) -> None:
    """Prepare a plain damaging spell. It is free, so that it can be cast any number of times in one turn."""
    expect(await gm.slash("gm spell", name="Zap", school="Fire", type="Destruction", cost=0, damage="1d8"))
    expect(await player.slash("spell prepare", spell="Zap"))


async def _play(turns: Turns, folder: Path, command: str) -> None:
    env = simcord.Env(Baseline(folder / "rolls.db") if command == BASELINE else fluxbot(folder))
    gm, player = new_guild(env, [env.create_user(name) for name in ("gm", "ann")])
    with seeding(folder, gm.caller, [player.caller]):
        pass
    async with running(env) as stage:
        options = OPTIONS.get(command, {})
        if command == "roll":
            await _import_a_sheet(player)
        elif command == "attack":
            await _start_a_fight(gm, player)
        elif command == "cast":
            await _prepare_a_spell(gm, player)
            await _start_a_fight(gm, player)
        for count in turns:
            laps = []
            for _ in range(count):
                lap, result = await stage.time(player.slash(command, **options))
                expect(result, "🎲", *ANSWERS.get(command, ()))
                laps.append(lap)
            turns.answer(laps)


def _race(folder: Path) -> dict[str, list[Lap]]:
    laps: dict[str, list[Lap]] = {command: [] for command in (BASELINE, *MOST)}
    random = Random(0)
    with ExitStack() as stack:
        rivals = {one: stack.enter_context(Rival(_play, folder / one, one)) for one in laps}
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
    report, ratios = Report("One command"), {command: _ratios(its, laps[BASELINE]) for command, its in laps.items()}
    report.table(
        ("Command", "To the reply", "End to end", "99th percentile", "50 ms or more", "Ratio", "Ratio end to end"),
        ((*_row(f"`/{one}`", its), *(f"{ratio:.2f}" for ratio in ratios[one])) for one, its in laps.items()),
    )
    for command, most in MOST.items():
        ratio = ratios[command][1]
        report.target(f"`/{command}` at most {most} times the baseline, end to end", f"{ratio:.2f}", ratio <= most)
    return report
