"""A campaign of many years against a new one, in one bot."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import simcord

from benchmarks.plans import effort
from benchmarks.report import Report, ms
from benchmarks.seeding import NAMES, SPELL, seeding
from benchmarks.stage import Failed, Lap, Seat, Stage, expect, fluxbot, medians, new_guild, running, words
from bot.play.characters.lifecycle import use
from bot.play.core.completions import MOST as FULL_LIST
from bot.play.history.reading import PAGE
from bot.store.disk.directory import DataDirectory

ENTRIES, CHARACTERS, PLAYERS = 25_000, 500, 20
WARM_UP, LAPS = 30, 200
MOST = 1.2
MISSED = 3
HERO = NAMES[0]
RARE = "Zygmunt"
"""Last in the alphabet and like no other name, so a search for it has to pass over everyone."""


@dataclass(frozen=True)
class Table:
    gm: Seat
    player: Seat
    absent: Seat
    """A player who has missed the last few attempts and spells."""
    description: str


def _table(env: simcord.Env, folder: Path, characters: int, entries: int) -> Table:
    gm, *players = new_guild(env, [env.create_user(f"user{number}") for number in range(1 + PLAYERS)])
    owners = [gm if number % 5 == 4 else players[number % PLAYERS] for number in range(characters - 1)]
    with seeding(folder, gm.caller, [seat.caller for seat in owners]) as seeder:
        seeder.add_character(players[-1].caller, RARE)
        seeder.play_until(entries)
        seeder.as_(players[1].caller, NAMES[1], "character use", use)
        seeder.take_turn(players[1].caller, NAMES[1])
        for _ in range(MISSED):
            seeder.manifest(players[0].caller, HERO)
        # Both campaigns end alike, so that a page of history holds the same kinds of entry.
        for _ in range(PAGE):
            seeder.take_turn(players[0].caller, HERO)
        made = f"{len(seeder.cast):,} characters and {seeder.entries:,} journal entries"
    size = DataDirectory(folder).file(gm.caller.guild).stat().st_size
    return Table(gm, players[0], players[1], f"{made} ({size / 1e6:,.1f} MB)")


def _full_page(result: simcord.InteractionResult) -> None:
    if len(result.response.embeds[0].fields) != PAGE:
        raise Failed(f"not a full page: {words(result)}")


def _choices(count: int) -> Callable[[list[dict[str, Any]]], None]:
    def check(choices: list[dict[str, Any]]) -> None:
        if len(choices) != count:
            raise Failed(f"expected {count} choices, got {len(choices)}")

    return check


async def _withdraw(table: Table, result: simcord.InteractionResult) -> None:
    await table.player.member.click(result.response, label="Withdraw")


class Case(NamedTuple):
    name: str
    act: Callable[[Table], Awaitable[Any]]
    check: Callable[[Any], None]
    tidy: Callable[[Table, Any], Awaitable[None]] | None = None


CASES = (
    Case("`/flux find`", lambda t: t.player.slash("flux find"), lambda r: expect(r, "Find")),
    Case("`/flux status`", lambda t: t.player.slash("flux status"), lambda r: expect(r, "Flux Points")),
    Case(
        "`/manifest`, aimed at a player",
        lambda t: t.player.slash("manifest", intent="Rain", target=f"{t.absent.member.name}'s fields"),
        lambda r: expect(r, "Rain", f"{NAMES[1]}'s fields"),
        _withdraw,
    ),
    Case("`/cast`", lambda t: t.player.slash("cast", spell=SPELL.name), lambda r: expect(r, SPELL.name)),
    Case("`/history`, as a player", lambda t: t.player.slash("history"), _full_page),
    Case("`/history`, as a GM", lambda t: t.gm.slash("history"), _full_page),
    Case("`/history`, by character", lambda t: t.gm.slash("history", character=HERO), _full_page),
    Case("Autocomplete, nothing typed", lambda t: t.gm.complete("history", "character", ""), _choices(FULL_LIST)),
    Case("Autocomplete, one match", lambda t: t.player.complete("history", "character", RARE[:3]), _choices(1)),
    Case("Autocomplete, own characters", lambda t: t.player.complete("flux find", "character", HERO), _choices(1)),
)


async def _lap(stage: Stage, table: Table, case: Case) -> Lap:
    lap, result = await stage.time(case.act(table))
    case.check(result)
    if case.tidy:
        await case.tidy(table, result)
    return lap


async def _recap_and_history(stage: Stage, table: Table) -> list[Lap]:
    recap = Case("recap", lambda t: t.absent.slash("recap", since="me"), lambda r: expect(r, "Hold the flood back"))
    cases = recap, Case("history", lambda t: t.absent.slash("history"), _full_page)
    laps = [[await _lap(stage, table, case) for case in cases] for _ in range(WARM_UP + LAPS)]
    return [medians(its) for its in zip(*laps[WARM_UP:], strict=True)]


async def measure(folder: Path) -> Report:
    # Every die shows 3, so both campaigns get the same outcomes.
    bot = fluxbot(folder, lambda _: 3)
    env = simcord.Env(bot, settle_timeout=300)
    tables = _table(env, folder, FULL_LIST, 0), _table(env, folder, CHARACTERS, ENTRIES)
    os.sync()
    rows, ratios, scans = [], [], set[str]()
    async with running(env) as stage:
        recap, history = await _recap_and_history(stage, tables[1])
        for case in CASES:
            laps: dict[Table, list[Lap]] = {table: [] for table in tables}
            for number in range(WARM_UP + LAPS):
                for table in tables if number % 2 else reversed(tables):
                    laps[table].append(await _lap(stage, table, case))
            new, old = (medians(laps[table][WARM_UP:]) for table in tables)
            ratios.append(ratio := Lap(old.to_reply / new.to_reply, old.end_to_end / new.end_to_end))
            efforts = [await effort(bot.services.store, one.gm.caller.guild, _lap(stage, one, case)) for one in tables]
            scans |= efforts[1].scans
            steps = " / ".join(f"{one.steps:,}" for one in efforts)
            rows.append((case.name, ms(new.to_reply), ms(old.to_reply), *(f"{one:.2f}" for one in ratio), steps))
    report = Report("A large campaign")
    report.say(f"New: {tables[0].description}. Large: {tables[1].description}.")
    report.table(("To the reply", "New", "Large", "Ratio", "Ratio end to end", "SQLite steps, new / large"), rows)
    worst = max(map(max, ratios))
    report.target(f"A large campaign at most {MOST} times a new one", f"{worst:.2f} at worst", worst <= MOST)
    report.target("No query plan scans a table that grows", ", ".join(sorted(scans)) or "none does", not scans)
    times = f"{ms(recap.to_reply)} against {ms(history.to_reply)}"
    report.target("There, `/recap since:me` as fast as `/history`", times, recap.to_reply <= history.to_reply)
    return report
