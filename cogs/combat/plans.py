"""This module declares /combat save, and starts the fights that it keeps."""

from discord import Interaction

from bot.cards.combat.tracker import plan_card
from bot.cards.core.card import Answer, aside
from bot.cards.core.notes import story, told
from bot.chat.interactions.commands import act
from bot.play.combat import plans
from bot.play.core.scene import Scene
from cogs.core.options import Name, command
from rules.language import tr


def start_prepared(scene: Scene, name: str) -> Answer:
    """Begin the prepared fight of that name, and show its plan to the GM."""
    plan = plans.named(scene, name)
    encounter = plans.start(scene, plan)
    card = plan_card(plan, tr("They are in the fight. Players press **Join**, and **Next** begins it."))
    return Answer(live=("encounter", encounter.key), private=[card])


class PlanCommands:
    """These commands are part of /combat."""

    @command(
        "save",
        "GM: keep this encounter's enemies as a prepared fight",
        name=("What to call it; one of that name is replaced", plans.names),
        remove="Delete the prepared fight of that name instead",
    )
    async def save(self, it: Interaction, name: Name, remove: bool = False) -> None:
        def work(scene: Scene) -> Answer:
            if remove:
                plans.remove(scene, name)
                return told(scene)
            plan = plans.save(scene, name)
            return aside(
                plan_card(plan, tr("{story}\nRun it with `/combat start` and its name.", story=story(scene.private)))
            )

        await act(it, work)
