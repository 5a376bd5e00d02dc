"""This module declares /cast, /turn and /spell, and their buttons."""

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog, GroupCog

from bot.cards import spells
from bot.cards.combat.forms import cast_form
from bot.cards.core.card import Answer, Button, Colour, Form, Press, aside
from bot.cards.core.notes import told
from bot.cards.next_steps import after_spell, after_turn
from bot.chat.interactions.commands import act, look
from bot.chat.interactions.router import Pressed, on
from bot.play.combat import attacks, turns
from bot.play.combat.completions import casters_weapons
from bot.play.combat.targets import TypedTargets
from bot.play.core import completions, roster
from bot.play.core.keys import SpellKey
from bot.play.core.roster import actor
from bot.play.core.scene import Scene
from bot.play.fighters import copies
from bot.play.spells import casting, codex, resting, slots
from bot.play.spells.slots import preparable, ready_spells, removable
from cogs.combat.attack import ENDS, TWO_DICE, targets_in, who_is_up
from cogs.core import options
from cogs.core.options import Hidden, Modifier, Typed, Who, command, on_card
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.actions import TurnEnd
from rules.dice import TwoDice
from rules.language import tr
from rules.spells.spell import MAX_FLUX, Spell


def _caster(scene: Scene, name: str | None, hidden: bool | None) -> Character:
    return casting.seen_as(scene, copies.acting(scene, name, hidden), hidden)


def _prepare(scene: Scene, caster: Character, spell: Spell) -> Answer:
    if slots.needs_a_swap(scene, caster, spell):
        return aside(spells.slots_full(scene, spell, caster))
    caster = slots.prepare(scene, caster, spell)
    return told(
        scene,
        caster,
        [
            Button(
                tr("Cast"), Press("cast", SpellKey(caster=caster.key, spell=spell.key).packed, caster.number), "primary"
            )
        ],
    )


class Casting(Cog):
    @command(
        "cast",
        "Cast a prepared spell",
        spell=("Which spell", ready_spells),
        target=("Who or what it is aimed at; several, with commas", casting.targets),
        modifier="A bonus or penalty to its attack roll",
        push="Flux past your Influx this turn, which causes an overload",
        end=ENDS,
        dice=TWO_DICE,
        using=("The weapon of a technique; the last one used if left out", casters_weapons),
    )
    async def cast(
        self,
        it: Interaction,
        spell: Typed,
        target: Typed | None = None,
        push: Range[int, 0, MAX_FLUX] = 0,
        character: Who = None,
        hidden: Hidden = None,
        modifier: Modifier = 0,
        end: bool = False,
        dice: TwoDice | None = None,
        using: Typed | None = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            caster = casting.seen_as(scene, attacks.who_casts(scene, character, hidden), hidden)
            chosen, wanted = casting.named(scene, caster, spell), TypedTargets(target or "")
            caster = casting.cast(scene, caster, chosen, wanted, push, modifier, TurnEnd.of(end=end), using or "", dice)
            return after_spell(scene, caster)

        await act(it, work)

    @command("turn", "End your turn and begin your next, outside an encounter", count="How many turns")
    async def turn(
        self, it: Interaction, count: Range[int, 1, turns.MAX_TURNS] = 1, character: Who = None, hidden: Hidden = None
    ) -> None:
        await act(it, lambda scene: after_turn(scene, turns.take(scene, _caster(scene, character, hidden), count)))


class Spells(GroupCog, name="spell", description="The codex, your slots and your concentration"):
    @command("list", "Browse the codex")
    async def listing(self, it: Interaction, character: Who = None) -> None:
        await look(it, lambda scene: aside(spells.listing(scene, roster.if_any(scene, character), 0)))

    @command("show", "Read a spell", spell=("Which spell", completions.spells))
    async def show(self, it: Interaction, spell: Typed, character: Who = None) -> None:
        def work(scene: Scene) -> Answer:
            return aside(spells.spell_card(scene, codex.spell(scene, spell), roster.if_any(scene, character)))

        await look(it, work)

    @command(
        "prepare",
        "Put a spell in a slot",
        spell=("Which spell; with full slots, you then choose one to swap out", preparable),
    )
    async def prepare(self, it: Interaction, spell: Typed, character: Who = None) -> None:
        await act(it, lambda scene: _prepare(scene, actor(scene, character), codex.spell(scene, spell)))

    @command("unprepare", "Free a slot", spell=("Which prepared spell", removable))
    async def unprepare(self, it: Interaction, spell: Typed, character: Who = None) -> None:
        await act(it, lambda scene: told(scene, slots.unprepare(scene, actor(scene, character), spell)))

    @command("interrupt", "Break your concentration", cause="What broke it")
    async def interrupt(
        self, it: Interaction, cause: Typed | None = None, character: Who = None, hidden: Hidden = None
    ) -> None:
        def work(scene: Scene) -> Answer:
            return after_spell(scene, casting.interrupt(scene, _caster(scene, character, hidden), cause or ""))

        await act(it, work)

    @command(
        "rest",
        "Meditate to refill your Flux Reserve",
        crystal="Use up a Flux Crystal that you carry: one minute, not ten",
        party="GM: rest every player's arcanists",
    )
    async def rest(
        self, it: Interaction, crystal: bool = False, character: Who = None, hidden: Hidden = None, party: bool = False
    ) -> None:
        def work(scene: Scene) -> Answer:
            if not party:
                return after_spell(scene, resting.rest(scene, _caster(scene, character, hidden), crystal=crystal))
            if character or hidden is not None:
                raise Refusal("A party rests together, in the open. Leave character and hidden out.")
            resting.rest_party(scene, crystal=crystal)
            return told(scene, colour=Colour.ARCANE)

        await act(it, work)


@on("turn")
def _end_turn(scene: Scene, pressed: Pressed) -> Answer:
    return after_turn(scene, turns.take(scene, on_card(scene, pressed), 1))


@on("break")
def _interrupt(scene: Scene, pressed: Pressed) -> Answer:
    return after_spell(scene, casting.interrupt(scene, on_card(scene, pressed), ""))


@on("rest")
def _rest(scene: Scene, pressed: Pressed) -> Answer:
    return after_spell(scene, resting.rest(scene, on_card(scene, pressed)))


def _cast_form(scene: Scene, pressed: Pressed) -> Form:
    return cast_form(scene, who_is_up(scene, pressed))


@on("spellmenu", form=_cast_form)
def _cast_on_turn(scene: Scene, pressed: Pressed) -> Answer:
    caster = who_is_up(scene, pressed)
    spell = casting.on_menu(scene, caster, pressed.text("spell"))
    push, modifier = pressed.number("push", 0, MAX_FLUX), options.modifier(pressed)
    caster = casting.cast(scene, caster, spell, targets_in(pressed), push, modifier, TurnEnd.WHEN_SPENT)
    return after_spell(scene, caster)


@on("prepare")
def _prepare_offered(scene: Scene, pressed: Pressed) -> Answer:
    key = SpellKey.read(pressed.key)
    return _prepare(scene, roster.from_button(scene, key.caster, None), scene.things.need(Spell, key.spell))


@on("cast")
def _cast_offered(scene: Scene, pressed: Pressed) -> Answer:
    key = SpellKey.read(pressed.key)
    caster = roster.from_button(scene, key.caster, pressed.step)
    return after_spell(scene, casting.cast(scene, caster, scene.things.need(Spell, key.spell)))


@on("swap")
def _swap(scene: Scene, pressed: Pressed) -> Answer:
    key = SpellKey.read(pressed.key)
    caster = slots.make_room(scene, roster.from_button(scene, key.caster, None), "".join(pressed.chosen))
    return _prepare(scene, caster, scene.things.need(Spell, key.spell))


@on("spell", writes=False)
def _open(scene: Scene, pressed: Pressed) -> Answer:
    caster = on_card(scene, pressed, current=False) if pressed.key else None
    return aside(spells.spell_card(scene, scene.things.need(Spell, "".join(pressed.chosen)), caster))


@on("spells", writes=False)
def _turn_page(scene: Scene, pressed: Pressed) -> Answer:
    caster = on_card(scene, pressed, current=False) if pressed.key else None
    return Answer(update=spells.listing(scene, caster, pressed.step))
