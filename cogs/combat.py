"""/combat, and the tracker's buttons."""

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import GroupCog

from bot.cards.card import Answer, Colour, aside
from bot.cards.encounter import after_next, tracker_card
from bot.cards.story import told
from bot.chat.commands import act
from bot.chat.presses import Pressed, on
from bot.play import combat, completions
from bot.play.notices import restore_card
from bot.play.roster import acting, actor
from bot.play.scene import Scene
from bot.play.tracker import tracker
from cogs.options import Described, Hidden, Typed, Who, command
from rules.character import MAX_HP

Amount = Range[int, 1, MAX_HP]
_HIT: dict[str, Described] = {"target": ("Whose hit points", completions.known), "amount": "How many"}


def _told(scene: Scene) -> Answer:
    return told(scene, colour=Colour.ARCANE)


async def _change_hp(it: Interaction, target: str, change: int) -> None:
    def work(scene: Scene) -> Answer:
        combat.change_hp(scene, target, change)
        return _told(scene)

    await act(it, work)


class Combat(GroupCog, name="combat", description="Run an encounter in this channel"):
    @command("start", "Begin an encounter, with a live tracker")
    async def start(self, it: Interaction) -> None:
        await act(it, lambda scene: Answer(live=("encounter", combat.start(scene).key)))

    @command("join", "Join the encounter", initiative="Your initiative; 1d20 + Dexterity if left out")
    async def join(
        self,
        it: Interaction,
        initiative: Range[int, -10_000, 10_000] | None = None,
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            combat.join(scene, combat.here(scene), acting(scene, character, hidden), initiative)
            return _told(scene)

        await act(it, work)

    @command("leave", "Step out of the encounter")
    async def leave(self, it: Interaction, character: Who = None, hidden: Hidden = None) -> None:
        def work(scene: Scene) -> Answer:
            # Whether an NPC is seen was settled when they joined.
            passed_on = combat.leave(scene, acting(scene, character, hidden))
            return after_next(scene, passed_on) if passed_on else _told(scene)

        await act(it, work)

    @command("next", "End this turn and begin the next")
    async def advance(self, it: Interaction) -> None:
        await act(it, lambda scene: after_next(scene, combat.advance(scene, combat.here(scene), None)))

    @command("damage", "Deal damage, which breaks concentration", **_HIT)
    async def damage(self, it: Interaction, target: Typed, amount: Amount) -> None:
        await _change_hp(it, target, -amount)

    @command("heal", "Restore hit points", **_HIT)
    async def heal(self, it: Interaction, target: Typed, amount: Amount) -> None:
        await _change_hp(it, target, amount)

    @command("show", "See the tracker, and bring it back if it was deleted")
    async def show(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            encounter = combat.here(scene)
            restore_card(scene, "encounter", encounter.key, encounter.site)
            return aside(tracker_card(tracker(scene, encounter, whole=scene.is_gm)))

        await act(it, work)

    @command("end", "End the encounter")
    async def end(self, it: Interaction) -> None:
        def work(scene: Scene) -> Answer:
            combat.end(scene, combat.here(scene))
            return _told(scene)

        await act(it, work)


@on("next")
def _next(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, combat.advance(scene, combat.on_card(scene, pressed.key), pressed.step))


@on("enter")
def _join(scene: Scene, pressed: Pressed) -> Answer:
    combat.join(scene, combat.on_card(scene, pressed.key), actor(scene, None), None)
    return _told(scene)
