"""Time Next, a volley, undo and the start of a prepared fight, in a small fight and in the largest."""

import json
from pathlib import Path

import simcord

from benchmarks.report import Report, ms
from benchmarks.stage import Failed, Lap, Seat, Stage, expect, fluxbot, medians, new_guild, running, words
from rules.combat.plans import MOST_AT_THE_START

SIZES = (8, 50)
"""These count the combatants. All but the players' four are orcs, who act last and make up the volley."""
PLAYERS = ("Ada", "Bo", "Cy", "Di")
ROUNDS = 20
FACE = 3
"""Every die shows this, so every attack hits, every Dodge fails, and every blow deals this much damage."""


class Fight:
    def __init__(self, stage: Stage, gm: Seat, players: list[Seat], orcs: int) -> None:
        self.stage, self.gm, self.players, self.orcs = stage, gm, players, orcs

    async def start(self) -> None:
        """Start a GURPS fight in which the bot rolls the defences, so that a volley is one whole action."""
        gm = self.gm
        expect(await gm.slash("campaign gm", user=gm.member))
        expect(await gm.slash("campaign rules", defences="best"))
        for seat, name in zip((*self.players, gm), (*PLAYERS, "Orc"), strict=True):
            expect(await seat.slash("character create", name=name, hp=100_000, npc=seat is gm))
            expect(await seat.slash("character attack", name="Club", damage="1d cr", level=14))
            expect(await seat.slash("character attribute", name="Dodge", value="8"))
        expect(await gm.slash("combat start"))
        for place, player in enumerate(self.players):
            expect(await player.slash("combat join", initiative=50 - place))
        expect(await gm.slash("combat add", name="Orc", count=self.orcs, initiative=1))
        expect(await gm.slash("combat next"), f"Round 1 · {PLAYERS[0]}")

    async def play_round(self, number: int) -> None:
        """Make an attack and undo it, pass the players' turns, then make a volley, undo it and make it again."""
        before = await self._state()
        expect(await self.players[0].slash("attack", target="Orc 1"), "🎲")
        await self._require_damage(before, FACE)
        await self._undo("an attack", before)
        for name in (*PLAYERS[1:], "Orc 1"):
            await self.stage.step("`/combat next`", self.gm.slash("combat next"), f"Round {number} · {name}")
        before = await self._state()
        await self._volley(number, before)
        await self._undo("a volley", before)
        await self._volley(number, before)

    async def replay_as_prepared(self) -> None:
        """Save the fight as a plan, and start it again and again, with Reinforce if some orcs have to wait."""
        gm = self.gm
        expect(await gm.slash("combat save", name="Orcs"))
        for _ in range(ROUNDS):
            expect(await gm.slash("combat end"))
            starting = gm.slash("combat start", encounter="Orcs")
            started = await self.stage.step("`/combat start` of a prepared fight", starting, f"{self.orcs} × Orc")
            if (waiting := self.orcs - MOST_AT_THE_START) > 0:
                pressing = gm.member.click(started.response, label="Reinforce")
                await self.stage.step("Reinforce", pressing, f"brought in: {waiting}.")

    async def _volley(self, number: int, before: tuple[str, int]) -> None:
        await self.stage.step("`/combat volley`", self.gm.slash("combat volley"), f"Orc 1 · Club at {PLAYERS[0]}")
        expect(await self.gm.slash("combat show"), f"Round {number + 1}")
        await self._require_damage(before, FACE * self.orcs)

    async def _undo(self, what: str, before: tuple[str, int]) -> None:
        offer = await self.stage.step(f"`/gm undo` of {what}: the offer", self.gm.slash("gm undo"), "Take this back?")
        await self.stage.step(f"`/gm undo` of {what}: Confirm", self.gm.member.click(offer.response, label="Confirm"))
        if await self._state() != before:
            raise Failed(f"undoing {what} did not put the fight back")

    async def _state(self) -> tuple[str, int]:
        """Return the GM's tracker, and the total hit points of all who are ever attacked."""
        total = 0
        for name in (*PLAYERS, "Orc 1"):
            export = await self.gm.slash("character export", character=name)
            total += json.loads(await export.response.attachments[0].read())["hp"]
        return words(await self.gm.slash("combat show")), total

    async def _require_damage(self, before: tuple[str, int], wanted: int) -> None:
        _, left = await self._state()
        dealt = before[1] - left
        if dealt != wanted:
            raise Failed(f"expected {wanted} damage, got {dealt}")


async def _play(folder: Path, size: int) -> dict[str, list[Lap]]:
    env = simcord.Env(fluxbot(folder, lambda _: FACE))
    gm, *players = new_guild(env, [env.create_user(name.lower()) for name in ("gm", *PLAYERS)])
    async with running(env) as stage:
        fight = Fight(stage, gm, players, size - len(PLAYERS))
        await fight.start()
        for number in range(1, ROUNDS + 1):
            await fight.play_round(number)
        await fight.replay_as_prepared()
    return stage.laps


async def measure(folder: Path) -> Report:
    rows = []
    for size in SIZES:
        laps = await _play(folder / str(size), size)
        rows += [(name, size, *map(ms, medians(its))) for name, its in laps.items()]
    report = Report("A fight")
    report.table(("Step", "Combatants", "To the reply", "End to end"), sorted(rows))
    report.say(f"Medians over {ROUNDS} rounds. All but {len(PLAYERS)} of the combatants attack in each volley.")
    return report
