"""/gm item, /character item, /use and a turn card's Use."""

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cards.combat.turns import after_attack
from bot.cards.core.card import Answer, Form, aside
from bot.cards.core.notes import told
from bot.cards.items import item_card, use_form
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat.completions import aims
from bot.play.core.scene import Scene
from bot.play.effects import items
from cogs.characters.figures import change
from cogs.combat.attack import aims_in, who_is_up
from cogs.core.options import EffectLine, Hidden, Name, Typed, Who, command
from rules.base import Refusal, given
from rules.characters.character import MAX_COUNT
from rules.text import PROSE_LENGTH


class ItemWriting:
    """Part of /gm."""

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


class ItemCarrying:
    """Part of /character."""

    @command(
        "item",
        "Set how many of an item are carried",
        name=("The item", items.to_carry),
        count="How many in all (default: 1); 0 removes it",
    )
    async def item(
        self, it: Interaction, name: Name, count: Range[int, 0, MAX_COUNT] = 1, character: Who = None
    ) -> None:
        await change(it, character, lambda scene, one: items.set_count(scene, one, name, count))


class Items(Cog):
    @command(
        "use",
        "Use up one of your items",
        item=("Which item", items.to_use),
        target=("On whom; yourself if left out. Several, with commas", aims),
        hidden="For an NPC: keep it from the table (default: only if it is off the public tracker)",
    )
    async def use(
        self, it: Interaction, item: Typed, target: Typed | None = None, character: Who = None, hidden: Hidden = None
    ) -> None:
        def work(scene: Scene) -> Answer:
            return after_attack(scene, items.use(scene, items.who_uses(scene, character, hidden), item, target or ""))

        await act(it, work)


def _use_form(scene: Scene, pressed: Pressed) -> Form:
    return use_form(scene, who_is_up(scene, pressed))


@on("item", form=_use_form)
def _use(scene: Scene, pressed: Pressed) -> Answer:
    user = who_is_up(scene, pressed)
    item = items.on_menu(scene, user, pressed.text("item"))
    return after_attack(scene, items.use_on(scene, user, item, aims_in(scene, user, pressed), None))
