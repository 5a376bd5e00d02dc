"""Run work that may take long. It has a rate limit of its own, is acknowledged first, and says how far it has got."""

import asyncio
import shutil
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, Protocol, TypeVar

import discord

from bot.cards.core.card import Answer, Card
from bot.cards.core.notes import under_way
from bot.chat.interactions.call import Call, Work
from bot.chat.interactions.reply import UNREACHABLE
from bot.files.formats.upload import require_size
from bot.play.campaigns.moving import on_snapshot
from bot.play.core.scene import Scene
from bot.progress import heard_by
from bot.store.errors import as_trouble
from rules import budget
from rules.base import Refusal
from rules.language import tr

T = TypeVar("T")

NEWS_SECONDS = 2


class FileKind(NamedTuple):
    """A FileKind says how one sort of upload is limited."""

    require_size: Callable[[int], None] = require_size
    holds_a_picture: bool = False
    """However small it is, it may take a worker much memory."""


ORDINARY = FileKind()


class _News:
    """This keeps the caller's placeholder current, with an edit every few seconds at most."""

    def __init__(self, call: Call, doing: str) -> None:
        self._call, self.doing = call, doing
        self._percent: int | None = None
        self._loop, self._stirred = asyncio.get_running_loop(), asyncio.Event()
        self._last, self._over = perf_counter(), False

    def hear(self, percent: int) -> None:
        """Note a new percentage. This may be called from any thread."""
        self._percent = percent
        # The timer below is not enough in the demo, whose clock stands still while the bot is busy.
        if perf_counter() - self._last >= NEWS_SECONDS:
            self._loop.call_soon_threadsafe(self._stirred.set)

    async def _keep_posted(self) -> None:
        shown = None
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stirred.wait(), NEWS_SECONDS)
            if self._over:
                return
            self._last = perf_counter()
            self._stirred.clear()
            card = under_way(self.doing, self._percent)
            if card != shown:
                shown = card
                await self._call.reply.meanwhile(card, self._call.address)

    @asynccontextmanager
    async def posted(self) -> AsyncIterator[None]:
        """Acknowledge the interaction, and show its progress for as long as the block runs."""
        call = self._call
        if call.interaction.message:
            # Takes the place of Confirm, so that it is not pressed twice.
            await call.reply.meanwhile(under_way(self.doing, 0), call.address)
        await call.reply.hold()
        posting = asyncio.create_task(self._keep_posted())
        try:
            yield
        finally:
            self._over = True
            self._stirred.set()
            await posting


class Heavy:
    """A Heavy offers the steps of one long job, each of which reports its progress to the caller."""

    def __init__(self, call: Call, news: _News) -> None:
        self.call, self._news, self._hear, self._pool = call, news, news.hear, call.services.pool
        self._deadline = call.reply.deadline

    def now(self, doing: str) -> None:
        """Name the next stage."""
        self._news.doing = doing
        self._hear(0)

    @asynccontextmanager
    async def scratch(self) -> AsyncIterator[Path]:
        """Make a folder for this job alone, on the data directory's disk, and delete it afterwards."""
        with as_trouble():
            folder = self.call.services.store.directory.new_scratch()
        try:
            yield folder
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    async def parse(
        self, file: discord.Attachment, read: Callable[[bytes], T], kind: FileKind = ORDINARY
    ) -> tuple[T, bytes]:
        """Download a file, and return what `read` makes of it in a worker, along with its bytes."""
        pool, deadline = self._pool, self._deadline
        turn = pool.uploads.turn(self.call.caller.guild)
        async with deadline.queueing(turn), deadline.queueing(pool.room_for(file.size)):
            async with deadline.kept():
                try:
                    data = await file.read()
                except UNREACHABLE:
                    raise Refusal("I could not download that file from Discord. Attach it again.") from None
            lane = pool.uploads if kind.holds_a_picture else pool.lane_for(data)
            return await lane.run(partial(read, data), self._hear, deadline), data

    def alone(self) -> AbstractAsyncContextManager[None]:
        """Return the server's turn for long jobs, of which it has one at a time. Hold this round `read` and `write`."""
        return self._deadline.queueing(self._pool.jobs.turn(self.call.caller.guild))

    async def read(self, work: Callable[[Scene], T]) -> T:
        """Run work in a worker, on a snapshot of the server's file.

        `work` must pickle, and come from a module that does not import discord.py.
        """
        call = self.call
        file = call.services.store.directory.file(call.caller.guild).absolute()
        job: Callable[[], T] = partial(on_snapshot, file, call.caller, call.address.campaign, work)
        return await self._pool.jobs.run(job, self._hear, self._deadline)

    async def store(self, work: Callable[[Scene], T]) -> T:
        """Make a write that is no action of the game, such as holding a file for Confirm."""
        call = self.call
        return await call.services.store.write(call.caller.guild, lambda db: work(Scene(db, call.caller).aloud()))

    async def write(self, work: Work) -> None:
        """Commit an ordinary action on the server's own thread, with no budget."""

        def heard(scene: Scene) -> Answer:
            # Heavy work has limits of its own, on its size and on how often it is asked for.
            budget.lift()
            self._hear(0)
            with heard_by(self._hear):
                return work(scene)

        await self.call.write(heard)


@asynccontextmanager
async def heavily(
    call: Call,
    doing: str,
    allowed: Callable[[Scene], object] | None = None,
    file: discord.Attachment | None = None,
    kind: FileKind = ORDINARY,
) -> AsyncIterator[Heavy]:
    """Start heavy work, and show its progress while the block runs.

    `allowed` and the file's size are checked first, so that a refusal costs nothing.
    """
    pool = call.services.pool
    # This also opens the server's file, which a worker could neither create nor migrate.
    await call.read(allowed or (lambda _: None))
    if file:
        kind.require_size(file.size)
    lane = pool.uploads if file else pool.jobs
    lane.limiter.admit(call.caller.user, discord.utils.utcnow().timestamp())
    news = _News(call, doing)
    async with news.posted():
        yield Heavy(call, news)


class Write(Protocol):
    def __call__(self, scene: Scene, folder: Path) -> list[tuple[str, Path]]:
        """Write the files in `folder`, and return the name under which to attach each, with its path."""


async def hand_over(heavy: Heavy, write: Write, card: Callable[[int, int], Card], command: str) -> None:
    """Write files in a worker, and send each to the caller in private.

    `card` is given a file's number, and how many there are.
    """
    call = heavy.call
    async with heavy.scratch() as folder:
        async with heavy.alone():
            files = await heavy.read(partial(write, folder=folder))
        heavy.now(tr("Sending the file"))
        for number, (name, path) in enumerate(files, 1):
            data = await asyncio.to_thread(path.read_bytes)
            try:
                await call.reply.privately(card(number, len(files)), call.address, (name, data))
            except UNREACHABLE:
                raise Refusal(
                    "Discord would not take {name}. Run {command} again.", name=name, command=command
                ) from None
