"""/roll."""

from typing import Literal

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cards.card import Answer
from bot.cards.story import told
from bot.chat.commands import act
from bot.play import completions, rolls, roster
from bot.play.scene import Scene
from cogs.options import Hidden, Modifier, Who, command
from rules.notation import MAX_LENGTH


class Rolls(Cog):
    @command(
        "roll",
        "Roll dice, a skill or attribute, or against a number",
        what=("3d, 2d+1, 1d20+4, Stealth, IQ or 12", completions.rollable),
        visibility="Who sees it: the table, me (and the GMs), or only the GMs",
    )
    async def roll(
        self,
        it: Interaction,
        what: Range[str, 1, MAX_LENGTH],
        modifier: Modifier = 0,
        visibility: Literal["table", "me", "gm"] = "table",
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            rolls.roll(scene, roster.if_any(scene, character, hidden is not False), what, modifier, visibility)
            return told(scene)

        await act(it, work)
