"""One page of a list."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Page(NamedTuple, Generic[T]):
    items: Sequence[T]
    number: int
    more: bool
    total: int


def page_of(items: Sequence[T], number: int, size: int) -> Page[T]:
    """The nearest that exists, since the list may have shrunk after its button was drawn."""
    number = max(0, min(number, (len(items) - 1) // size))
    end = (number + 1) * size
    return Page(items[end - size : end], number, end < len(items), len(items))
