"""/campaign rules."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards import campaign as cards
from bot.cards.card import Answer
from bot.cards.story import told
from bot.chat.commands import act
from bot.play import house
from bot.play.scene import Scene
from cogs.options import command
from rules.base import given
from rules.house import Access

Penalty = Range[int, -100, 100]


class HouseCommands:
    """Part of /campaign."""

    @command(
        "rules",
        "See or change the house rules",
        recovery_hours="Game hours to recover one Flux Point (24)",
        bias_penalty="The Matrix's bias after a Bad reaction (-2)",
        bias_days="Game days that a bias lasts (7)",
        contest_penalty="For each earlier contest reaction (-2)",
        access="A spell needs any one of its minimums, or both School and Type",
    )
    async def rules(
        self,
        it: Interaction,
        recovery_hours: Range[int, 1, 8760] | None = None,
        bias_penalty: Penalty | None = None,
        bias_days: Range[int, 0, 3650] | None = None,
        contest_penalty: Penalty | None = None,
        access: Access | None = None,
    ) -> None:
        changes = given(recovery_hours=recovery_hours, bias_penalty=bias_penalty, bias_days=bias_days)
        changes |= given(contest_penalty=contest_penalty, access=access)

        def work(scene: Scene) -> Answer:
            if changes:
                house.change(scene, changes)
            return Answer(told(scene).public, [cards.house_card(scene)])

        await act(it, work)
