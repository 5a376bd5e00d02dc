"""How long an interaction may take, counted from its arrival."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager

from rules.base import Refusal

MINUTES = 12
"""Discord takes no answer after 15, and a file needs time to go up."""


class Late(Refusal):
    def __init__(self) -> None:
        super().__init__(
            f"That was not done after {MINUTES} minutes, so I stopped it and nothing was changed. "
            "Try again later, and if it happens again, tell whoever hosts the bot."
        )


class Deadline:
    def __init__(self) -> None:
        # Not the interaction's own timestamp, which would trust this machine's clock to agree with Discord's.
        self._now = asyncio.get_running_loop().time
        self._at = self._now() + MINUTES * 60

    @property
    def left(self) -> float:
        return self._at - self._now()

    @property
    def missed(self) -> bool:
        # A timer may fire a moment early.
        return self.left < 0.1

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Round a wait that is safe to cancel, which a write is not."""
        if self.missed:
            raise Late
        try:
            async with asyncio.timeout_at(self._at):
                yield
        except TimeoutError:
            raise Late from None

    @asynccontextmanager
    async def queueing(self, place: AbstractAsyncContextManager[object]) -> AsyncIterator[None]:
        """Hold a lock or a semaphore, unless time runs out in the wait for it."""
        async with AsyncExitStack() as held:
            async with self.kept():
                await held.enter_async_context(place)
            yield
