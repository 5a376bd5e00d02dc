"""Stopping cleanly."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress


def on_stop(stop: Callable[[], object]) -> None:
    # Windows has no such handlers; there Ctrl+C cancels the main task, which closes everything too.
    with suppress(NotImplementedError):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop)
