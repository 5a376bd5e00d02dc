"""/privacy."""

from functools import partial

from discord import Interaction
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.campaign import ask_to_erase
from bot.cards.card import Answer, Card, aside
from bot.cards.encounter import after_next
from bot.cards.privacy import exported
from bot.cards.story import card_of, notice
from bot.chat.call import Call
from bot.chat.commands import call_of, look, on_heavy, survey
from bot.chat.downloads import hand_over
from bot.chat.heavy import heavily
from bot.play import erasure, leftovers, privacy
from bot.play.leftovers import Leftovers
from bot.play.scene import Scene
from bot.store.trouble import as_trouble
from cogs.options import command


async def _export(call: Call) -> None:
    async with heavily(call, "Gathering your data") as labour:
        await survey(call)
        await hand_over(labour, privacy.export, exported, "/privacy export")


class Privacy(GroupCog, name="privacy", description="Your data on this server"):
    @command("export", "Download what this server's file holds about you")
    async def export(self, it: Interaction) -> None:
        call = call_of(it)
        await call.run(lambda: _export(call))

    @command("erase", "Erase it for good, after asking")
    async def erase(self, it: Interaction) -> None:
        await look(it, lambda _: aside(ask_to_erase()))


def _news(there: Scene) -> Card | None:
    if encounter := erasure.turn_passed(there):
        return after_next(there, encounter).public
    return card_of(there.public) if there.public else None


def _erase(scene: Scene, found: Leftovers) -> Answer:
    leftovers.discard_uploads(scene, found)
    for there in erasure.erase(scene):
        if card := _news(there):
            scene.debts.append(live.post(there, card))
    return Answer(
        update=notice("Erased. Messages already in Discord are not mine to recall: a moderator can delete those.")
    )


@on_heavy("erase")
async def _confirm(call: Call, _: int) -> None:
    async with heavily(call, "Erasing your data") as labour, labour.alone():
        store, guild, found = call.desk.store, call.caller.guild, Leftovers()
        copies, waiting = store.copies(guild), await call.read(leftovers.others_wait)
        if copies or waiting:
            found = await labour.read(partial(leftovers.find, copies=copies))
        with as_trouble():
            store.directory.note_erasure(guild, call.caller.user, call.caller.at)
        # These go first, or a crash just after the erasure would leave them for good.
        await store.delete_copies(guild, found.copies)
        await labour.write(partial(_erase, found=found))
