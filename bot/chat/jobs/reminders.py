"""Wake for the next reminder, or to clear what has waited a day for Confirm.

A guild's file is opened only when its alarm goes off.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from math import inf

from bot.chat.delivery.courier import Courier, now
from bot.logs import trace
from bot.play.inbox import next_due, remind
from bot.store import staging
from bot.store.errors import Damaged, TooNew, Trouble
from bot.store.store import Store
from bot.store.waits import Alarms

log = logging.getLogger(__name__)

LONGEST_SLEEP = 60 * 60
"""The timer is never set for longer, since the event loop's clock stands still while a machine is suspended."""
RETRY_SECONDS = 10 * 60


class Reminders:
    """Reminders keeps an alarm for each guild, and visits the guild when it goes off.

    An alarm is changed only on its guild's writing thread, so an action and a reminder cannot cross.
    """

    def __init__(self, store: Store, courier: Courier) -> None:
        self._store, self._courier = store, courier
        self._alarms = Alarms(store.directory.path / "reminders")
        self._due: dict[int, float] = {}
        self._timer: asyncio.TimerHandle | None = None
        self._ringing: asyncio.Task[None] | None = None
        self._closed = False

    def load(self) -> None:
        """Read the stored alarms, and start watching each write for a new upload."""
        # A file that was open at a crash, or was restored, may be ahead of its alarm.
        self._due = self._alarms.times() | dict.fromkeys(self._store.directory.owing.guilds(), 0)
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, self.wake, context=copy_context())
        self._store.before_commit = partial(self._note_staged, wake)

    def _note_staged(self, wake: Callable[[], object], guild: int, db: sqlite3.Connection) -> None:
        """Bring a guild's alarm forward if something that was just staged must be cleared before it."""
        if self._bring_forward(guild, staging.new_expiry(db)):
            wake()

    def note(self, guild: int, db: sqlite3.Connection) -> bool:
        """Bring a guild's alarm forward to its next reminder, and return True if it moved, which calls for `wake`.

        Call this inside an action, ahead of its commit.
        """
        return self._bring_forward(guild, next_due(db, guild))

    def _bring_forward(self, guild: int, due: int | None) -> bool:
        if due is None or due >= self._due.get(guild, inf):
            return False
        self._alarms.move(guild, due)
        self._due[guild] = due
        return True

    def wake(self) -> None:
        """Set the timer for the earliest alarm."""
        if self._timer:
            self._timer.cancel()
        times = list(self._due.values())
        if times and not (self._ringing or self._closed):
            sleep = min(max(0, min(times) - now()), LONGEST_SLEEP)
            self._timer = asyncio.get_running_loop().call_later(sleep, self._go_off)

    def _go_off(self) -> None:
        self._ringing = asyncio.create_task(self._ring())

    def _remind(self, guild: int, now: int, db: sqlite3.Connection) -> bool:
        """Clear old uploads, owe the reminders that are due and set the next alarm.

        Return True if a message is owed.
        """
        staging.expire(db, now)
        owed = remind(db, guild, now)
        self._forget(guild)
        self.note(guild, db)
        self._bring_forward(guild, staging.next_expiry(db))
        return owed

    def _forget(self, guild: int) -> None:
        self._due.pop(guild, None)
        self._alarms.discard(guild)

    async def _visit(self, guild: int) -> None:
        """Send a guild's reminders. If that fails it is tried again later, unless its file is damaged or too new."""
        try:
            if not self._store.directory.file(guild).exists():
                self._forget(guild)
            elif await self._store.write(guild, partial(self._remind, guild, int(now()))):
                await self._courier.deliver(guild)
        except (Damaged, TooNew):
            self._due.pop(guild, None)
        except Exception as error:
            if not isinstance(error, Trouble):
                log.error("Guild %d: its reminders failed: %s", guild, trace(error))
            self._due[guild] = now() + RETRY_SECONDS

    async def _ring(self) -> None:
        """Visit each guild whose alarm is due, and then set the timer again."""
        moment = now()
        for guild, due in self._due.copy().items():
            if due <= moment:
                await self._visit(guild)
        self._ringing = None
        self.wake()

    async def close(self) -> None:
        self._closed = True
        self.wake()
        if self._ringing:
            self._ringing.cancel()
            await asyncio.wait([self._ringing])
