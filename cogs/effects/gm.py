"""This module declares the parts of /gm that take a line of effects: apply, power and item."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards.combat.answers import after_effects
from bot.cards.core.card import Answer, aside
from bot.cards.core.notes import told
from bot.cards.items import item_card
from bot.chat.interactions.commands import act
from bot.play.combat import applying, completions
from bot.play.core.scene import Scene
from bot.play.effects import items, powers
from cogs.core.options import EffectLine, Name, Typed, command
from rules.base import Refusal, given
from rules.text import PROSE_LENGTH, tidy


class EffectCommands:
    """These commands are part of /gm."""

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
            applying.apply(scene, effects, targets, tidy(name or ""))
            return after_effects(scene)

        await act(it, work)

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

    @command(
        "item",
        "Add, edit or remove an item",
        name=("The item", items.in_codex),
        effects="What it does, such as heal 2d4. See /help effects; none clears it",
        damage="Dice, which make it an attack; none clears it",
        resist="What its damage meets: RMEC, RRAD or RINT, or two of them",
        description="What it is",
        remove="Remove it from the codex",
    )
    async def item(
        self,
        it: Interaction,
        name: Name,
        effects: EffectLine | None = None,
        damage: Typed | None = None,
        resist: Name | None = None,
        description: Range[str, 1, PROSE_LENGTH] | None = None,
        remove: bool = False,
    ) -> None:
        typed = given(effects=effects, damage=damage, resist=resist, description=description)

        def work(scene: Scene) -> Answer:
            scene.require_gm()
            if remove and typed:
                raise Refusal("To remove an item, give only its name and remove. To change it, leave remove out.")
            if remove:
                items.remove(scene, name)
                return told(scene)
            return aside(item_card(items.write(scene, name, typed)))

        await act(it, work)
