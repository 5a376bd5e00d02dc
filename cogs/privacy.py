"""/privacy."""

from discord import Interaction
from discord.ext.commands import GroupCog

from bot.cards import live
from bot.cards.campaign import ask_to_erase
from bot.cards.card import Answer, aside
from bot.cards.story import card_of, notice
from bot.chat.commands import look
from bot.chat.presses import Pressed, on
from bot.files.exports import to_json
from bot.files.upload import packed
from bot.play import erasure, privacy
from bot.play.scene import Scene
from cogs.options import command


class Privacy(GroupCog, name="privacy", description="Your data on this server"):
    @command("export", "Download what this server's file holds about you")
    async def export(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            card = notice("Your characters and your play, in every campaign on this server.")
            return aside(card, packed("my-data.json", to_json(privacy.export(scene))))

        await look(it, work)

    @command("erase", "Erase it for good, after asking")
    async def erase(self, it: Interaction) -> None:
        await look(it, lambda _: aside(ask_to_erase()))


@on("erase")
def _erase(scene: Scene, _: Pressed) -> Answer:
    for there, notes in erasure.erase(scene):
        scene.debts.append(live.post(there, card_of(notes)))
    return Answer(
        update=notice("Erased. Messages already in Discord are not mine to recall: a moderator can delete those.")
    )
