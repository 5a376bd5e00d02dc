"""Figures as Markdown, and whether each target was met."""

import os
import platform
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

PACKAGES = ("discord.py", "aiosqlite", "pydantic", "simcord")


def ms(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def markdown(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (heads, ["---"] * len(heads), *rows))


@dataclass
class Report:
    title: str
    blocks: list[str] = field(default_factory=list)
    targets: list[tuple[str, str, bool]] = field(default_factory=list)

    def say(self, text: str) -> None:
        self.blocks.append(text)

    def table(self, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.blocks.append(markdown(heads, rows))

    def target(self, wanted: str, measured: str, met: bool) -> None:
        self.targets.append((wanted, measured, met))

    def __str__(self) -> str:
        return "\n\n".join((f"## {self.title}", *self.blocks))


def verdicts(reports: Iterable[Report]) -> str:
    targets = (target for report in reports for target in report.targets)
    rows = [(wanted, measured, "yes" if met else "**no**") for wanted, measured, met in targets]
    return f"## Targets\n\n{markdown(('Target', 'Measured', 'Met'), rows)}"


def _lines(path: str) -> list[str]:
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def _file_system(folder: Path) -> str:
    mounts = {Path(line.split()[1]): line.split()[2] for line in _lines("/proc/mounts")}
    return next((mounts[above] for above in folder.resolve().parents if above in mounts), "an unknown file system")


def machine(folder: Path) -> str:
    models = (line.partition(": ")[2] for line in _lines("/proc/cpuinfo") if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"{next(models, platform.machine())}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}, "
        f"files on {_file_system(folder)}.\n"
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {packages}."
    )
