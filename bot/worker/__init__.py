"""Run heavy work in processes, since on a thread it would hold the interpreter that every server shares.

multiprocessing's pools are not used: their workers import the main program, and discord.py with it, outlive a bot
that is killed, and cannot be stopped one at a time.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from bot.progress import Listener

log = logging.getLogger(__name__)

T = TypeVar("T")

IDLE_SECONDS = 30


class Stopped(Exception):
    """The process ended in the middle of a job: it was stopped, or ran out of time or memory."""


class Failed(Exception):
    """The job has a bug. Where it arose has been logged."""


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _later(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


class Worker:
    """A Worker is one process, which does one job at a time."""

    _idle: dict["Worker", threading.Timer] = {}

    def __init__(self) -> None:
        environment = {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}
        # As numpy is imported, its OpenBLAS reserves memory for each core, and that counts against the worker's limit.
        environment["OPENBLAS_NUM_THREADS"] = "1"
        # Unless this is fixed, glibc may keep the memory of a picture that was freed, and the next job would lack it.
        environment["MALLOC_MMAP_THRESHOLD_"] = str(4 * 1024 * 1024)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl+C is for the bot, which then stops its workers. Each system ignores the other's way to say so.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._jobs, self._answers = cast("IO[bytes]", self._process.stdin), cast("IO[bytes]", self._process.stdout)

    @classmethod
    def hire(cls) -> "Worker":
        """Return a worker that is idle, or else start a new one."""
        with suppress(KeyError):
            while True:
                worker, retirement = cls._idle.popitem()
                retirement.cancel()
                if worker._process.poll() is None:
                    return worker
                worker._end()
        return cls()

    def _retire(self) -> None:
        """End this worker, unless it has been hired again."""
        if self._idle.pop(self, None):
            self._end()

    def stop(self) -> None:
        self._process.kill()

    def _end(self) -> None:
        with suppress(OSError), self._process:
            self.stop()

    def _ask(self, job: bytes, listener: Listener) -> tuple[str, Any]:
        """Send a job, pass its progress to the listener, and return its outcome."""
        send(self._jobs, job)
        while True:
            kind, value = pickle.load(self._answers)
            if kind != "reached":
                return kind, value
            listener(value)

    def run(self, job: Callable[[], T], seconds: float, listener: Listener) -> T:
        """Run a job for at most that many seconds, and block until it is done. The job and its result must pickle."""
        deadline = _later(seconds, self.stop)
        try:
            kind, value = self._ask(pickle.dumps(job), listener)
        except BaseException as error:
            self._end()
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                raise Stopped from None
            raise
        finally:
            deadline.cancel()
        self._idle[self] = _later(IDLE_SECONDS, self._retire)
        if kind == "refused":
            raise value
        if kind == "failed":
            log.error("A worker's job failed: %s", value)
            raise Failed
        return cast("T", value)
