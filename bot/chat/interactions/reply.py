"""Answer one interaction in time: first within three seconds, and last before its token runs out."""

import asyncio
import io
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress

import aiohttp
import discord

from bot.cards.core.card import Card
from bot.cards.core.notes import overdue, sent_by_dm
from bot.chat.delivery.pictures import Parts, Picture, has_picture, picture_of, send_with
from bot.chat.jobs.easel import Easel
from bot.chat.mentions import Mentions
from bot.chat.render import Address, message
from rules.base import Refusal
from rules.language import tr

DEFER_AFTER = 1.5
DRAWN_WITHIN = 1.8
"""A public reply cannot defer, so it goes without a picture that is not drawn this long after its interaction came."""
UNREACHABLE = (discord.HTTPException, aiohttp.ClientError, OSError)
"""Any call to Discord can raise these."""
MINUTES = 12
"""An interaction has this long to finish. Discord takes no answer after 15, and a file needs time to go up."""


class Late(Refusal):
    """This refusal says that the work was stopped because its interaction ran out of time."""

    def __init__(self) -> None:
        super().__init__(
            tr(
                "That was not done after {minutes} minutes, so I stopped it and nothing was changed. Try "
                "again later, and if it happens again, tell whoever hosts the bot.",
                minutes=MINUTES,
            )
        )


class Deadline:
    """A Deadline is the time by which an interaction must be answered."""

    def __init__(self) -> None:
        # Not the interaction's own timestamp, which would trust this machine's clock to agree with Discord's.
        self._now = asyncio.get_running_loop().time
        self._at = self._now() + MINUTES * 60

    @property
    def left(self) -> float:
        """Return how many seconds remain."""
        return self._at - self._now()

    @property
    def missed(self) -> bool:
        # A timer may fire a moment early.
        return self.left < 0.1

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Cancel the block and raise `Late` if time runs out.

        Use it only round a wait that is safe to cancel, which a write is not.
        """
        if self.missed:
            raise Late
        try:
            async with asyncio.timeout_at(self._at):
                yield
        except TimeoutError:
            raise Late from None

    @asynccontextmanager
    async def queueing(self, lock: AbstractAsyncContextManager[object]) -> AsyncIterator[None]:
        """Hold a lock or a semaphore, unless time runs out in the wait for it."""
        async with AsyncExitStack() as held:
            async with self.kept():
                await held.enter_async_context(lock)
            yield


def is_aside(interaction: discord.Interaction) -> bool:
    """Return whether an interaction came from a message that only its sender can see."""
    source = interaction.message
    return source is not None and (interaction.guild_id is None or source.flags.ephemeral)


def _files(file: tuple[str, bytes] | None) -> list[discord.File]:
    return [discord.File(io.BytesIO(file[1]), filename=file[0])] if file else []


class Reply:
    """A Reply sends the answer to one interaction, and defers by itself when that is late.

    It defers privately, since the answer keeps a defer's visibility.
    """

    def __init__(self, interaction: discord.Interaction, mentions: Mentions, easel: Easel) -> None:
        self._interaction, self._mentions, self._easel = interaction, mentions, easel
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)
        self._came_at = asyncio.get_running_loop().time()
        self.deadline = Deadline()
        self._placeholder = False
        """The response is a defer or a progress card, whose place the answer will take."""
        self._answered = False
        self._progress = asyncio.Lock()

    def _message(self, card: Card, address: Address) -> Parts:
        return message(self._mentions.linked(card), address)

    async def _picture(self, card: Card, address: Address, seconds: float | None = None) -> Picture | None:
        picture = await picture_of(card, address, self._easel, seconds)
        return picture if picture and len(picture.data) <= self._interaction.filesize_limit else None

    def _start_deferring(self) -> None:
        self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(*UNREACHABLE):
            await self._interaction.response.defer(ephemeral=True, thinking=True)
            self._placeholder = True

    def forbid_deferring(self) -> None:
        self._timer.cancel()

    async def is_first(self) -> bool:
        """Return whether the interaction's one response is still unused.

        Whatever answers asks this first, so no progress is shown after it.
        """
        async with self._progress:
            self._answered = True
            return await self._is_unused()

    async def _is_unused(self) -> bool:
        """Stop the timer, wait for any defer that is under way, and return whether there is still no response."""
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        return not self._interaction.response.is_done()

    async def hold(self) -> None:
        """Defer now, ahead of something slow."""
        async with self._progress:
            if await self._is_unused():
                await self._defer()

    async def meanwhile(self, card: Card, address: Address) -> None:
        """Say privately how far long work has got. The answer takes this card's place."""
        async with self._progress:
            if not self._answered:
                with suppress(*UNREACHABLE):
                    await self._show_progress(self._message(card, address))

    async def _show_progress(self, parts: Parts) -> None:
        if await self._is_unused():
            if is_aside(self._interaction):
                await self._edit_pressed(parts)
                self._placeholder = True
                return
            await self._defer()
        if self._placeholder:
            await self._interaction.edit_original_response(**parts)

    async def _edit_pressed(self, parts: Parts) -> None:
        """Respond by changing the message that was pressed into one that has no picture."""
        it = self._interaction
        if it.message and any(embed.image.url for embed in it.message.embeds):
            # Its picture would stay behind as a loose file.
            parts["attachments"] = []
        await it.response.edit_message(**parts)

    async def on_pressed(self, card: Card, address: Address) -> None:
        """Change the message that was pressed, which needs no access to its channel. Only a first response can."""
        it, parts = self._interaction, self._message(card.but(mention=0), address)
        if not has_picture(card):
            await self._edit_pressed(parts)
            return
        # This defer makes the pressed message the response, so the drawing and the upload can take their time.
        await it.response.defer()
        await send_with(
            await self._picture(card, address),
            parts,
            lambda parts, files: it.edit_original_response(**parts, attachments=files),
        )

    async def publicly(self, card: Card, address: Address) -> int | None:
        """Send a card for all to see, and return its message's id.

        It must not follow a defer, which would make it private.
        """
        seconds = None
        if not self._interaction.response.is_done():
            self.forbid_deferring()
            seconds = self._came_at + DRAWN_WITHIN - asyncio.get_running_loop().time()
        picture = await self._picture(card, address, seconds)
        return await send_with(picture, self._message(card, address), self._send_publicly)

    async def _send_publicly(self, parts: Parts, files: list[discord.File]) -> int | None:
        if self._interaction.response.is_done():
            return (await self._interaction.followup.send(**parts, files=files, wait=True)).id
        return (await self._interaction.response.send_message(**parts, files=files)).message_id

    async def _respond(self, card: Card, address: Address, file: tuple[str, bytes] | None = None) -> None:
        """Send a card in private, with its picture and that file."""
        await send_with(
            await self._picture(card, address),
            self._message(card, address),
            lambda parts, files: self._send(parts, [*files, *_files(file)]),
        )

    async def _send(self, parts: Parts, files: list[discord.File]) -> None:
        """Send a private message as the response, in place of the placeholder, or else as a follow-up."""
        if await self.is_first():
            await self._interaction.response.send_message(**parts, files=files, ephemeral=True)
        elif self._placeholder:
            await self._interaction.edit_original_response(**parts, attachments=files)
        else:
            await self._interaction.followup.send(**parts, files=files, ephemeral=True)
        self._placeholder = False

    async def _by_dm(self, card: Card, address: Address, file: tuple[str, bytes] | None) -> None:
        it = self._interaction
        card = overdue(card, it.command.qualified_name if it.command else "", it.channel_id if it.guild_id else None)
        await send_with(
            await self._picture(card, address),
            self._message(card, address),
            lambda parts, files: it.user.send(**parts, files=[*files, *_files(file)]),
        )
        if self._placeholder:
            with suppress(*UNREACHABLE):
                await self._respond(sent_by_dm(), address)
            self._placeholder = False

    async def privately(self, card: Card, address: Address, file: tuple[str, bytes] | None = None) -> None:
        """Send a card that only the caller sees.

        Past the deadline it goes by DM: they have long looked away, and Discord soon takes no answer.
        """
        if file or has_picture(card):
            # An upload can outlast the three seconds.
            await self.hold()
        if self.deadline.missed:
            with suppress(*UNREACHABLE):
                return await self._by_dm(card, address, file)
            return await self._respond(card, address, file)
        try:
            return await self._respond(card, address, file)
        except UNREACHABLE:
            if not self.deadline.missed:
                raise
        return await self._by_dm(card, address, file)

    async def in_place(self, card: Card, address: Address) -> None:
        """Put a card in place of the private one that was pressed, or else send it in private."""
        if is_aside(self._interaction) and await self.is_first():
            await self.on_pressed(card, address)
        else:
            await self.privately(card, address)

    async def finish(self, receipt: Callable[[], Card], address: Address) -> None:
        """Acknowledge an interaction that has had no answer, with a private receipt if it needs one.

        A click needs no words, since its card changes.
        """
        first = await self.is_first()
        if first and self._interaction.message is not None:
            await self._interaction.response.defer()
        elif first or self._placeholder:
            await self.privately(receipt(), address)
