"""This module declares /give and /gm award."""

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cards.core.card import Answer
from bot.cards.holdings import handed_over
from bot.chat.interactions.commands import act
from bot.play.combat.completions import bearers
from bot.play.core import completions
from bot.play.core.scene import Scene
from bot.play.holdings import awarding, giving
from cogs.core.options import CounterValue, Hidden, Name, Names, Typed, Who, command
from rules.characters.counters import MAX_VALUE


class Giving(Cog):
    @command(
        "give",
        "Hand an item, or some of a counter such as credits, to another character",
        name=("Which item or counter", giving.to_give),
        to=("Who gets it", completions.known),
        amount="How many (default: 1)",
        hidden="For an NPC: keep it from the table (default: only if it is off the public tracker)",
    )
    async def give(
        self,
        it: Interaction,
        name: Name,
        to: Typed,
        amount: Range[int, 1, MAX_VALUE] = 1,
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            giving.give(scene, giving.who_gives(scene, character, hidden), name, to, amount)
            return handed_over(scene)

        await act(it, work)


class AwardCommands:
    """This command is part of /gm."""

    @command(
        "award",
        "Pay credits, points or an item to each character",
        name=("A counter, such as Credits, or an item of the codex", awarding.names),
        amount="How many for each; negative takes away",
        characters=("To whom, with commas; every player's character if left out", bearers),
    )
    async def award(self, it: Interaction, name: Name, amount: CounterValue, characters: Names | None = None) -> None:
        def work(scene: Scene) -> Answer:
            awarding.award(scene, name, amount, characters)
            return handed_over(scene)

        await act(it, work)
