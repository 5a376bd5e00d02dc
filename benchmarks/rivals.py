"""Bots that take short turns, so that a noisy spell falls on all alike. Each has a process: simcord allows one bot."""

import asyncio
import multiprocessing
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any, Self


@dataclass(frozen=True)
class Turns:
    """In a rival's process: how many laps each turn is to have."""

    _pipe: Connection

    def __iter__(self) -> Iterator[int]:
        return iter(self._pipe.recv, 0)

    def answer(self, laps: list[Any]) -> None:
        self._pipe.send(laps)


Play = Callable[..., Coroutine[Any, Any, None]]


def _main(play: Play, *arguments: object) -> None:
    asyncio.run(play(*arguments))


class Rival:
    def __init__(self, play: Play, *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_main, args=(play, Turns(theirs), *arguments))
        self._process.start()
        theirs.close()

    def run(self, laps: int) -> list[Any]:
        self._pipe.send(laps)
        return self._pipe.recv()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process.is_alive():
            self._pipe.send(0)
        self._process.join()
        if self._process.exitcode:
            raise ChildProcessError("a measured process failed")
