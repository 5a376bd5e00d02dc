"""Report how far long work has got. The work says so wherever it runs, and need not know who is listening."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def heard_by(listener: Listener) -> Iterator[None]:
    """Give the listener each new percentage that is reached inside this block."""
    last = None

    def if_new(percent: int) -> None:
        nonlocal last
        if percent != last:
            last = percent
            listener(percent)

    token = _listener.set(if_new)
    try:
        yield
    finally:
        _listener.reset(token)


def reached(done: int, total: int) -> None:
    """Tell the listener, if there is one, that this much of the total is done."""
    if listener := _listener.get():
        listener(min(100, 100 * done // max(1, total)))


def tracked(items: Iterable[T], total: int) -> Iterator[T]:
    """Yield the items, and report the progress through them."""
    for done, item in enumerate(items):
        reached(done, total)
        yield item
