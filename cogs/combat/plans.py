"""This module declares /combat save, starts the fights that it keeps, and brings in their reinforcements."""

from discord import Interaction

from bot.cards.combat.answers import after_reinforcing
from bot.cards.combat.plans import plan_card, start_card
from bot.cards.combat.turns import showing_map
from bot.cards.core.card import Answer, aside
from bot.cards.core.notes import story, told
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat import plans, waves
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup
from cogs.core.options import Name, command
from rules.effects.clauses import Side
from rules.language import tr


def start_prepared(scene: Scene, name: str, ambush: Side | None, *, hidden: bool) -> Answer:
    """Begin the prepared fight of that name, and show its plan to the GM."""
    plan = plans.named(scene, name)
    unarmed = waves.unarmed(scene, plan)
    encounter = waves.start(scene, plan, ambush, hidden=hidden)
    card = showing_map(scene, start_card(scene, plan, encounter, unarmed), encounter, Audience.GMS, None)
    return Answer(live=("encounter", encounter.key), private=[card])


@on("reinforce")
def _reinforce(scene: Scene, pressed: Pressed) -> Answer:
    scene.require_gm()
    waited = pressed.step
    return after_reinforcing(scene, waves.reinforce(scene, lookup.on_card(scene, pressed.key), waited), waited)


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
