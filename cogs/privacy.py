"""This module declares the /privacy commands and their buttons."""

from functools import partial

from discord import Interaction
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.campaigns import ask_to_erase
from bot.cards.combat.answers import after_next
from bot.cards.core.card import Answer, Card, aside
from bot.cards.core.notes import card_of, notice
from bot.cards.privacy import exported
from bot.chat.interactions.call import Call
from bot.chat.interactions.commands import look, on_heavy, run, survey
from bot.chat.jobs.heavy import hand_over, heavily
from bot.play.core.scene import Scene
from bot.play.privacy import erasure, export
from bot.play.privacy.erasure import Leftovers
from bot.store.errors import as_trouble
from cogs.core.options import command
from rules.language import speaking, tr


async def _export(call: Call) -> None:
    async with heavily(call, tr("Gathering your data")) as heavy_work:
        await survey(call)
        await hand_over(heavy_work, export.export, exported, "/privacy export")


class Privacy(GroupCog, name="privacy", description="Your data on this server"):
    @command("export", "Download what this server's file holds about you")
    async def export(self, it: Interaction) -> None:
        await run(it, _export)

    @command("erase", "Erase it for good, after asking")
    async def erase(self, it: Interaction) -> None:
        await look(it, lambda _: aside(ask_to_erase()))


def _news(there: Scene) -> Card | None:
    """Draw what one table is told of an erasure, or return None if there is nothing to tell."""
    if encounter := erasure.turn_passed(there):
        return after_next(there, encounter).public
    return card_of(there.public) if there.public else None


def _erase(scene: Scene, found: Leftovers) -> Answer:
    erasure.discard_uploads(scene, found)
    for there in erasure.erase(scene):
        with speaking(there.language):
            card = _news(there)
        if card:
            scene.to_send.append(live.post(there, card))
    return Answer(
        update=notice(tr("Erased. Messages already in Discord are not mine to recall: a moderator can delete those."))
    )


@on_heavy("erase")
async def _confirm(call: Call, _: int) -> None:
    async with heavily(call, tr("Erasing your data")) as heavy_work, heavy_work.alone():
        store, guild, found = call.services.store, call.caller.guild, Leftovers()
        copies, waiting = store.copies(guild), await call.read(erasure.others_wait)
        if copies or waiting:
            found = await heavy_work.read(partial(erasure.find, copies=copies))
        with as_trouble():
            store.directory.note_erasure(guild, call.caller.user, call.caller.at)
        # These go first, or a crash just after the erasure would leave them for good.
        await store.delete_copies(guild, found.copies)
        await heavy_work.write(partial(_erase, found=found))
