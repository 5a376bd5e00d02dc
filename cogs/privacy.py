"""/privacy."""

from discord import Interaction
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.campaign import ask_to_erase
from bot.cards.card import Answer, aside
from bot.cards.privacy import download
from bot.cards.story import card_of, notice
from bot.chat.call import Call
from bot.chat.commands import heavy, look, on_heavy
from bot.chat.heavy import heavily
from bot.play import erasure
from bot.play.scene import Scene
from cogs.options import command


class Privacy(GroupCog, name="privacy", description="Your data on this server"):
    @command("export", "Download what this server's file holds about you")
    async def export(self, it: Interaction) -> None:
        await heavy(it, download, "Gathering your data")

    @command("erase", "Erase it for good, after asking")
    async def erase(self, it: Interaction) -> None:
        await look(it, lambda _: aside(ask_to_erase()))


def _erase(scene: Scene) -> Answer:
    for there, notes in erasure.erase(scene):
        scene.debts.append(live.post(there, card_of(notes)))
    return Answer(
        update=notice("Erased. Messages already in Discord are not mine to recall: a moderator can delete those.")
    )


@on_heavy("erase")
async def _confirm(call: Call, _: int) -> None:
    async with heavily(call, "Erasing your data") as labour, labour.alone():
        # Copies from before a migration go first, or a crash just after the erasure would leave them for good.
        await call.desk.store.scrub(call.caller.guild)
        await labour.write(_erase)
