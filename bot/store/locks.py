"""This module gives each server, or each member of one, a lock of its own."""

import asyncio
from collections.abc import Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K", bound=Hashable)


class KeyedLock(Generic[K]):
    """A KeyedLock has one lock for each key, and forgets a lock once no task holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[K, asyncio.Lock] = WeakValueDictionary()

    def of(self, key: K) -> asyncio.Lock:
        """Return that key's lock, for use in `async with`."""
        return self._locks.setdefault(key, asyncio.Lock())

    def keys_in_use(self) -> list[K]:
        return list(self._locks)
