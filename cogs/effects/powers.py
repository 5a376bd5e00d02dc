"""/gm power."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards.core.card import Answer
from bot.cards.core.notes import told
from bot.chat.interactions.commands import act
from bot.play.core.scene import Scene
from bot.play.flux import powers
from cogs.core.options import EffectLine, command


class PowerCommands:
    """Part of /gm."""

    @command(
        "power",
        "Say what a Flux-psi skill does in this campaign",
        skill=("Which skill, or how its name ends", powers.skills),
        effects="Such as heal Power*2; see /help effects. Left out, it goes back to the stock table",
    )
    async def power(self, it: Interaction, skill: Range[str, 1, 100], effects: EffectLine | None = None) -> None:
        def work(scene: Scene) -> Answer:
            powers.write(scene, skill, effects)
            return told(scene)

        await act(it, work)
