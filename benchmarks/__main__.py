"""python -m benchmarks [name ...]"""

import argparse
import asyncio
import gc
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from benchmarks.machine import machine
from benchmarks.report import verdicts

# guilds comes last, since the disk is busy for a while after its files are deleted.
NAMES = (
    "find",
    "fight",
    "table",
    "campaign",
    "spells",
    "clock",
    "costly",
    "burst",
    "traffic",
    "bad_files",
    "heavy",
    "maps",
    "servers",
    "guilds",
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Exits with 1 if a target is missed.")
    parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(NAMES)}; all if left out")
    parser.add_argument("--dir", type=Path, default=Path(gettempdir()), help="a folder on the disk to measure")
    options = parser.parse_args()
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"there is no benchmark called {min(unknown)}: choose from {', '.join(NAMES)}")
    if not options.dir.is_dir():
        parser.error(f"{options.dir} is not a folder")
    with TemporaryDirectory(dir=options.dir, prefix="fluxbot-") as folder:
        print(f"## Machine\n\n{machine(Path(folder))}", flush=True)
    reports = []
    for name in options.names or NAMES:
        # Or the last benchmark's garbage would be collected on this one's clock.
        gc.collect()
        with TemporaryDirectory(dir=options.dir, prefix="fluxbot-") as folder:
            reports.append(asyncio.run(import_module(f"benchmarks.{name}").measure(Path(folder))))
        print(f"\n{reports[-1]}", flush=True)
    print(f"\n{verdicts(reports)}")
    return 0 if all(met for report in reports for _, _, met in report.targets) else 1


if __name__ == "__main__":
    sys.exit(main())
