"""What one server's heavy work costs the others. ENTRIES sets the size of the campaign, for a quick look."""

import asyncio
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks import long_game, uploads
from benchmarks.report import Report, ms
from benchmarks.stage import Failed
from benchmarks.watch import Cost, Watch, watching
from bot.store.disk.directory import DataDirectory
from tests.hosting.loopback import Interaction

ENTRIES = int(os.environ.get("ENTRIES", "100000"))
ROLL, ACKNOWLEDGED, MEGABYTES = 0.25, 3, 200
REFUSED_SECONDS, REFUSED_MEGABYTES = 5, 400

Files = list[tuple[str, bytes]]


def _played(folder: Path) -> Path:
    long_game.play(folder, 1, ENTRIES)
    return DataDirectory(folder).file(1)


def _count(file: Path, where: str = "true") -> int:
    with closing(sqlite3.connect(file)) as db:
        return int(db.execute(f"SELECT count(*) FROM journal WHERE {where}").fetchone()[0])


def _has_every_part(sent: Interaction) -> bool:
    return bool(sent.files) and ("-of-" not in (name := sent.files[-1][0]) or f"-of-{len(sent.files)}." in name)


async def _export(folder: Path, file: Path) -> tuple[Cost, Files]:
    async with watching(folder, file) as watch:
        payload = watch.guilds[0].command(long_game.GM, "campaign export")
        cost = await watch.cost(watch.finished(payload, _has_every_part))
        return cost, watch.server.interaction(payload).files


async def _import(folder: Path, files: Files, entries: int) -> Cost:
    async def work(watch: Watch) -> None:
        guild = watch.guilds[0]
        for file in files:
            payload = guild.command(guild.gm, "campaign import", file=file)
            asked = await watch.finished(payload, lambda sent: "Cancel" in sent.text)
        await watch.confirm(guild.gm, asked, "Imported.")

    async with watching(folder) as watch:
        cost = await watch.cost(work(watch))
        if (kept := _count(watch.data.file(watch.guilds[0].id), "campaign = 2")) != entries:
            raise Failed(f"{kept} of {entries} entries arrived")
        return cost


async def _erase(folder: Path, file: Path) -> Cost:
    async with watching(folder, file) as watch:
        asked = await watch.guilds[0].ok(long_game.MEMBER, "privacy erase")
        return await watch.cost(watch.confirm(long_game.MEMBER, asked, "Erased."))


async def _delete(folder: Path, file: Path) -> Cost:
    async with watching(folder, file) as watch:
        asked = await watch.guilds[0].ok(long_game.GM, "campaign delete")
        return await watch.cost(watch.confirm(long_game.GM, asked, "Deleted."))


async def _download(folder: Path, file: Path, who: int, command: str, **options: str) -> Cost:
    async with watching(folder, file) as watch:
        return await watch.cost(watch.finished(watch.guilds[0].command(who, command, **options), _is_answered))


async def _sheets(folder: Path) -> tuple[Cost, int]:
    """With how many were imported rather than refused."""
    async with watching(folder) as watch:
        files = zip(watch.guilds, uploads.sheets().items(), strict=True)
        payloads = [guild.command(guild.ann, "character import", file=file) for guild, file in files]

        async def work() -> None:
            await asyncio.gather(*(watch.finished(one, _is_answered) for one in payloads))

        cost = await watch.cost(work())
        return cost, sum("⚠️" not in watch.server.interaction(one).text for one in payloads)


def _is_answered(sent: Interaction) -> bool:
    return bool(sent.message and sent.message["embeds"]) and "will appear here" not in str(sent.message)


async def _codex(folder: Path) -> Cost:
    async def work(watch: Watch) -> None:
        guild = watch.guilds[0]
        payload = guild.command(guild.gm, "gm codex", file=("codex.csv", uploads.codex()))
        asked = await watch.finished(payload, lambda sent: "Cancel" in sent.text)
        await watch.confirm(guild.gm, asked, "Codex")

    async with watching(folder) as watch:
        await watch.guilds[0].lay()
        return await watch.cost(work(watch))


async def _refusal(folder: Path, data: bytes) -> Cost:
    async with watching(folder) as watch:
        payload = watch.guilds[0].command(watch.guilds[0].gm, "campaign import", file=("campaign.json", data))
        return await watch.cost(watch.finished(payload, lambda sent: "Export it again" in sent.text))


def _size(files: Files) -> str:
    return f"{sum(len(data) for _, data in files) / 1e6:.1f} MB" + (f" in {len(files)} parts" if files[1:] else "")


def _table(report: Report, first: str, costs: dict[str, Cost]) -> None:
    report.table(
        (first, "Took", "Acknowledged in", "Slowest `/roll`", "Of rolls", "MB over idle"),
        (
            (name, f"{one.seconds:.2f} s", ms(one.acknowledged), ms(one.roll), f"{one.rolls:,}", f"{one.megabytes:.0f}")
            for name, one in costs.items()
        ),
    )


def _judge(report: Report, costs: list[Cost], refusals: list[Cost]) -> None:
    worst, refused = (Cost(*map(max, zip(*some, strict=True))) for some in (costs, refusals))
    report.target(
        f"During heavy work, another server's `/roll` waits at most {ms(ROLL)}", ms(worst.roll), worst.roll <= ROLL
    )
    slowest = max(worst.acknowledged, worst.roll)
    report.target(f"Every interaction is acknowledged in {ACKNOWLEDGED} s", ms(slowest), slowest <= ACKNOWLEDGED)
    report.target(f"At most {MEGABYTES} MB over idle", f"{worst.megabytes:.0f} MB", worst.megabytes <= MEGABYTES)
    report.target(
        f"A bad campaign file is refused in {REFUSED_SECONDS} s and {REFUSED_MEGABYTES} MB",
        f"{refused.seconds:.2f} s, {refused.megabytes:.0f} MB",
        refused.seconds < REFUSED_SECONDS and refused.megabytes < REFUSED_MEGABYTES,
    )


async def measure(folder: Path) -> Report:
    file, costs = _played(folder / "played"), {}
    costs[f"`/campaign export`, {ENTRIES:,} entries"], files = await _export(folder, file)
    costs[f"`/campaign import` of that, {_size(files)}"] = await _import(folder, files, _count(file))
    cost, read = await _sheets(folder)
    costs[f"Four 8 MB sheets at once, {read} of them sound"] = cost
    costs[f"`/gm codex`, {uploads.SPELLS:,} spells in 8 MB"] = await _codex(folder)
    own = _count(file, f"json_extract(head, '$.actor') = {long_game.MEMBER}")
    costs[f"`/privacy erase`, {own:,} entries of {ENTRIES:,}"] = await _erase(folder, file)
    costs["`/privacy export`, the same"] = await _download(folder, file, long_game.MEMBER, "privacy export")
    costs["`/recap since:all`"] = await _download(folder, file, long_game.GM, "recap", since="all")
    costs[f"`/campaign delete`, {ENTRIES:,} entries"] = await _delete(folder, file)
    refusals = {name: await _refusal(folder, data) for name, data in uploads.bad_campaigns().items()}

    report = Report("Heavy work")
    _table(report, "Work", costs)
    _table(report, "Refusing", refusals)
    _judge(report, list(costs.values()), list(refusals.values()))
    return report
