"""This module cuts one page out of a list."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    """A Page is part of a list. `number` counts from 0, `more` says if a page follows, and `total` counts all items."""

    items: Sequence[T]
    number: int
    more: bool
    total: int


def page_of(items: Sequence[T], number: int, size: int) -> Page[T]:
    """Return page `number`, or the nearest that exists, since the list may have shrunk after its button was drawn."""
    number = max(0, min(number, (len(items) - 1) // size))
    end = (number + 1) * size
    return Page(items[end - size : end], number, end < len(items), len(items))
