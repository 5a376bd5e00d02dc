"""/gm apply."""

from discord import Interaction

from bot.cards.combat.turns import after_effects
from bot.cards.core.card import Answer
from bot.chat.interactions.commands import act
from bot.play.combat import by_hand, completions
from bot.play.core.scene import Scene
from cogs.core.options import EffectLine, Name, command
from rules.text import tidy


class ApplyCommands:
    """Part of /gm."""

    @command(
        "apply",
        "Apply effects at once, in or out of an encounter",
        effects="Such as hurt 3d cr; -2 attack for 3. See /help effects",
        targets=("On whom; several, with commas", completions.bearers),
        name="What its condition is called",
    )
    async def apply(self, it: Interaction, effects: EffectLine, targets: EffectLine, name: Name | None = None) -> None:
        def work(scene: Scene) -> Answer:
            # A public reply would show what was typed.
            scene.discreet = True
            by_hand.apply(scene, effects, targets, tidy(name or ""))
            return after_effects(scene)

        await act(it, work)
