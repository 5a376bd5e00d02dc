"""A program that syncs the files it is given, again and again, until its standard input closes. See `trickle`."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

PAUSE_SECONDS = 0.02


def _sync(files: list[str]) -> None:
    while True:
        for file in files:
            with suppress(OSError), Path(file).open("r+b") as opened:
                os.fsync(opened)
        time.sleep(PAUSE_SECONDS)


if __name__ == "__main__":
    threading.Thread(target=_sync, args=(sys.argv[1:],), daemon=True).start()
    sys.stdin.read()
