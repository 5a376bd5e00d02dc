"""What the figures were measured on."""

import os
import platform
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from statistics import median
from timeit import repeat

from benchmarks.report import ms

PACKAGES = ("discord.py", "aiosqlite", "pydantic", "simcord")


def _commit_seconds(folder: Path) -> float:
    with closing(sqlite3.connect(folder / "probe.db", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE probe (value)")
        # The first thousand make the write-ahead log grow, which is slower than reusing it.
        return median(repeat(lambda: db.execute("INSERT INTO probe VALUES (1)"), number=1, repeat=1500)[1000:])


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
        f"files on {_file_system(folder)}, where a durable commit takes {ms(_commit_seconds(folder))}.\n"
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {packages}."
    )
