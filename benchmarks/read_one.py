"""Read one file in a process that does nothing else, and print the CPU seconds, the peak MB and 1 if it was refused."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bot.files.characters.reading import read_characters
from bot.files.spells.codex import read_codex_file
from bot.files.tables import read_table_file
from rules.base import Refusal

READERS: dict[str, Callable[[bytes], object]] = {
    "sheet": read_characters,
    "table": read_table_file,
    **{kind: partial(read_codex_file, filename=f"codex.{kind}") for kind in ("csv", "yaml", "zip")},
}


def read(reader: str, path: Path) -> None:
    data, start = path.read_bytes(), time.process_time()
    refused = False
    try:
        READERS[reader](data)
    except Refusal:
        refused = True
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    print(time.process_time() - start, int(status["VmHWM"].split()[0]) / 1024, int(refused))


if __name__ == "__main__":
    read(sys.argv[1], Path(sys.argv[2]))
