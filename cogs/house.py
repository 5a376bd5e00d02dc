"""/campaign rules."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards.card import Answer
from bot.cards.house import house_card
from bot.cards.story import told
from bot.chat.commands import act
from bot.play import house
from bot.play.scene import Scene
from cogs.options import command
from rules.base import given
from rules.house import MAX_HOURS, Access, Defences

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
        defences="Under a GURPS attack, ask a player for a defence, or use their best at once (ask)",
        stat_resistance="Add a quarter of Force, Constitution or Intelligence to resistances (no)",
        remind_hours="Real hours before whoever is awaited is reminded; 0 for never (24)",
    )
    async def rules(
        self,
        it: Interaction,
        recovery_hours: Range[int, 1, MAX_HOURS] | None = None,
        bias_penalty: Penalty | None = None,
        bias_days: Range[int, 0, 3650] | None = None,
        contest_penalty: Penalty | None = None,
        access: Access | None = None,
        defences: Defences | None = None,
        stat_resistance: bool | None = None,
        remind_hours: Range[int, 0, MAX_HOURS] | None = None,
    ) -> None:
        changes = given(recovery_hours=recovery_hours, bias_penalty=bias_penalty, bias_days=bias_days)
        changes |= given(contest_penalty=contest_penalty, access=access, defences=defences)
        changes |= given(stat_resistance=stat_resistance, remind_hours=remind_hours)

        def work(scene: Scene) -> Answer:
            if changes:
                house.change(scene, changes)
            return Answer(told(scene).public, [house_card(scene)])

        await act(it, work)
