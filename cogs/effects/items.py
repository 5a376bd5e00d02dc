"""This module declares /use, and the Use button of a turn card."""

from discord import Interaction
from discord.ext.commands import Cog

from bot.cards.combat.answers import after_action
from bot.cards.core.card import Answer, Form
from bot.cards.items import use_form
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat.targets import TypedTargets
from bot.play.core.scene import Scene
from bot.play.effects import items
from cogs.combat.attack import targets_in, who_is_up
from cogs.core.options import Hidden, Typed, Who, command
from rules.combat.actions import TurnEnd


class Items(Cog):
    @command(
        "use",
        "Use up one of your items",
        item=("Which item", items.to_use),
        target=("On whom; yourself if left out. Several, with commas", items.targets),
        hidden="For an NPC: keep it from the table (default: only if it is off the public tracker)",
    )
    async def use(
        self, it: Interaction, item: Typed, target: Typed | None = None, character: Who = None, hidden: Hidden = None
    ) -> None:
        def work(scene: Scene) -> Answer:
            user = items.who_uses(scene, character, hidden)
            user = items.use(scene, user, items.carried(scene, user, item), TypedTargets(target or ""))
            return after_action(scene, user)

        await act(it, work)


def _use_form(scene: Scene, pressed: Pressed) -> Form:
    return use_form(scene, who_is_up(scene, pressed))


@on("item", form=_use_form)
def _use(scene: Scene, pressed: Pressed) -> Answer:
    user = who_is_up(scene, pressed)
    item = items.on_menu(scene, user, pressed.text("item"))
    return after_action(scene, items.use(scene, user, item, targets_in(pressed), TurnEnd.WHEN_SPENT))
