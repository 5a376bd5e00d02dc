"""/gm wards and /gm reveal."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards.campaign import wards_card
from bot.cards.card import Answer, aside
from bot.cards.story import told
from bot.chat.commands import act
from bot.play import completions, wards
from bot.play.attempts import ruling
from bot.play.scene import Scene
from cogs.options import Typed, command
from rules.fluxon.wards import MAX_WARD


class WardCommands:
    """Part of /gm."""

    @command(
        "wards",
        "List, grant or end wards",
        subject=("Who or what is warded; several with commas between", completions.warded),
        rating="Grant a ward of this rating",
        end="End the subject's wards instead",
    )
    async def list_wards(
        self,
        it: Interaction,
        subject: Typed | None = None,
        rating: Range[int, 1, MAX_WARD] | None = None,
        end: bool = False,
    ) -> None:
        def work(scene: Scene) -> Answer:
            scene.require_gm()
            if end:
                wards.end_on(scene, subject, rating)
            elif rating is not None:
                wards.grant(scene, subject, rating)
            return aside(wards_card(scene, wards.listed(scene, None if end else subject)))

        await act(it, work)

    @command(
        "reveal",
        "Publish a finished attempt's secret rolls",
        attempt=("Which; the latest here if left out", completions.finished),
    )
    async def reveal(self, it: Interaction, attempt: Typed | None = None) -> None:
        def work(scene: Scene) -> Answer:
            ruling.reveal(ruling.to_reveal(scene, attempt))
            return told(scene)

        await act(it, work)
