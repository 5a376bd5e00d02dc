"""Time an ask, its answers, an award and a gift, for a small party and for the largest that can be asked."""

from pathlib import Path

import simcord

from benchmarks.report import Report, ms
from benchmarks.seeding import NAMES
from benchmarks.stage import Lap, expect, fluxbot, medians, new_guild, running
from rules.rolls.ask import MAX_ASKED

SIZES = (4, MAX_ASKED)
ROUNDS = 20
FACE = 5
"""Every die shows this, so every roll fails and the trap deals this much damage."""


async def _play(folder: Path, size: int) -> dict[str, list[Lap]]:
    env = simcord.Env(fluxbot(folder, lambda _: FACE))
    gm, *players = new_guild(env, [env.create_user(name.lower()) for name in ("gm", *NAMES[:size])])
    async with running(env) as stage:
        time = stage.step
        expect(await gm.slash("campaign gm", user=gm.member))
        for seat, name in zip(players, NAMES, strict=False):
            expect(await seat.slash("character create", name=name, hp=100_000))
            expect(await seat.slash("character attribute", name="DX", value="12"))
        for _ in range(ROUNDS):
            stage.forget()
            await time("`/gm ask`", gm.slash("gm ask", roll="Climbing or DX-2", failure="hurt 1d6"), "On a failure")
            card = gm.channel.history()[-1]
            for seat, name in zip(players[:2], NAMES, strict=False):
                await time("Roll", seat.member.click(card, label="Roll"), f"{name}:** Failure by 5", f"{FACE} HP lost")
            await time("Roll the rest", gm.member.click(card, label="Roll the rest"), "Over to the GM")
            await time("`/gm award`", gm.slash("gm award", name="Credits", amount=10), "Credits +10")
            await time("`/give`", players[0].slash("give", name="Credits", to=NAMES[1], amount=3), "Credits ×3")
    return stage.laps


async def measure(folder: Path) -> Report:
    rows = []
    for size in SIZES:
        laps = await _play(folder / str(size), size)
        rows += [(name, size, *map(ms, medians(its))) for name, its in laps.items()]
    report = Report("Between fights")
    report.table(("Step", "Characters", "To the reply", "End to end"), sorted(rows))
    report.say(f"Medians over {ROUNDS} rounds. Every roll fails, and a trap falls on its roller.")
    return report
