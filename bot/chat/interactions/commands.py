"""These functions are what a slash command can do: act, look or take a file."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import discord

from bot.cards.core.card import Answer
from bot.chat.interactions.call import Call, Work
from bot.chat.interactions.confirming import PLAYED_AGAIN
from bot.chat.interactions.router import ERRANDS
from bot.chat.jobs.heavy import ORDINARY, FileKind, heavily
from bot.chat.render import read_custom_id
from bot.play.core.scene import Scene
from bot.play.history.reading import survey_server
from rules.base import Refusal
from rules.language import tr

T = TypeVar("T")
Confirmed = Callable[[Call, int], Awaitable[None]]


def call_of(interaction: discord.Interaction) -> Call:
    return Call(interaction, interaction.command.qualified_name if interaction.command else "command")


async def run(interaction: discord.Interaction, job: Callable[[Call], Awaitable[None]]) -> None:
    """Run a job as a command's `Call`, so that the caller is told of any failure."""
    call = call_of(interaction)
    await call.run(lambda: job(call))


async def act(interaction: discord.Interaction, work: Work) -> None:
    """Commit the work as one action, and answer with the cards that it returns."""
    if play_again := interaction.extras.get(PLAYED_AGAIN):
        await play_again(work)
    else:
        await run(interaction, lambda call: call.write(work))


async def look(interaction: discord.Interaction, work: Work) -> None:
    """Answer in private with the result of work that changes nothing."""
    await run(interaction, lambda call: call.show(work))


async def survey(call: Call) -> None:
    """Find out which places the caller sees, before a worker reads the journal for them.

    A worker cannot ask Discord.
    """
    await call.read(survey_server)


async def upload(
    interaction: discord.Interaction,
    file: discord.Attachment,
    read: Callable[[bytes], T],
    work: Callable[[Scene, T], Answer],
    allowed: Callable[[Scene], object],
    kind: FileKind = ORDINARY,
) -> None:
    """Download a file, parse it with `read`, and commit `work` on its contents as one action.

    `allowed` is checked before the download. `read` runs in a worker, so give a function or a partial of one.
    """

    async def job(call: Call) -> None:
        async with heavily(call, tr("Reading the file"), allowed, file, kind) as heavy_work:
            contents, _ = await heavy_work.parse(file, read, kind)
            await heavy_work.write(lambda scene: work(scene, contents))

    await run(interaction, job)


def on_heavy(verb: str) -> Callable[[Confirmed], Confirmed]:
    """Register the handler of a Confirm that starts heavy work, as `on` does for other buttons.

    The handler is given the number that the button carries.
    """

    def register(confirmed: Confirmed) -> Confirmed:
        async def errand(call: Call) -> None:
            data: dict[str, Any] = dict(call.interaction.data or {})
            if found := read_custom_id(data["custom_id"]):
                await confirmed(call, found[1].step)

        ERRANDS[verb] = errand
        return confirmed

    return register


async def refuse(interaction: discord.Interaction, refusal: Refusal) -> None:
    await call_of(interaction).refuse(refusal)
