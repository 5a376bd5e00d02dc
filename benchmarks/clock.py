"""The longest move of the clock, with ten fluxons channelling."""

from pathlib import Path
from statistics import median

import simcord

from benchmarks.report import Report, ms
from benchmarks.seeding import NAMES, seeding
from benchmarks.stage import expect, fluxbot, new_guild, running
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.dice import Die
from rules.flux.fluxon import Channelling, Risk

FLUXONS, DAYS, LAPS = 10, 100_000, 5
MOST = 1.0
DRAWN = Channelling(power=9, duration=3, left=3, penalty=0, risk=Risk.NEVER, rating=1)
DICE: dict[str, Die | None] = {"Fair": None, "Never failing": lambda _: 2}


def _channel(scene: Scene, character: Character) -> None:
    scene.things.put(character.but(fluxon=character.as_fluxon().but(channelling=DRAWN)))


async def _move(folder: Path, die: Die | None) -> float:
    env = simcord.Env(fluxbot(folder, die))
    gm, player = new_guild(env, [env.create_user(name) for name in ("gm", "ann")])
    with seeding(folder, gm.caller, [player.caller]) as seeder:
        for name in NAMES[-FLUXONS:]:
            seeder.add_character(player.caller, name)
            seeder.as_(player.caller, name, "flux channel", _channel)
    async with running(env) as stage:
        lap, result = await stage.time(gm.slash("gm time", days=DAYS))
        expect(result, "the channelling ends", *NAMES[-FLUXONS:])
    return lap.to_reply


async def measure(folder: Path) -> Report:
    times = {name: [await _move(folder / f"{name} {lap}", die) for lap in range(LAPS)] for name, die in DICE.items()}
    report, worst = Report("Moving the clock"), max(map(max, times.values()))
    rows = [(name, ms(median(laps)), ms(max(laps))) for name, laps in times.items()]
    report.table(("Dice", "To the reply", "Slowest"), rows)
    report.target(
        f"{DAYS:,} days with {FLUXONS} fluxons channelling within 1 s", f"{ms(worst)} at worst", worst <= MOST
    )
    return report
