"""/cast, /turn and /spell."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards import spells
from bot.cards.card import Answer, Button, Press, aside
from bot.cards.character import welcoming
from bot.cards.steps import after_spell, after_turn
from bot.cards.story import told
from bot.chat.commands import act, look
from bot.chat.presses import Pressed, on
from bot.play import casting, codex, completions, roster, turns
from bot.play.roster import actor
from bot.play.scene import Scene
from cogs.forms import on_card
from cogs.options import Typed, Who, command, group
from rules.arcanist.spell import Spell
from rules.character import Character

SPELL = group("spell", "The codex, your slots and your concentration")

_ANY_SPELL = ("Which spell", completions.spells)


@command(
    None,
    "cast",
    "Cast a prepared spell",
    spell=_ANY_SPELL,
    target=("Who or what it is aimed at", completions.targets),
    push="Flux past your Influx this turn, which causes an overload",
)
async def cast(
    it: Interaction,
    spell: Typed,
    target: Typed | None = None,
    push: Range[int, 0, 10_000] = 0,
    character: Who = None,
    hidden: bool = True,
) -> None:
    def work(scene: Scene) -> Answer:
        return after_spell(scene, casting.cast(scene, actor(scene, character, hidden), spell, target or "", push))

    await act(it, work)


@command(None, "turn", "End your turn and begin your next, outside an encounter", count="How many turns")
async def turn(
    it: Interaction, count: Range[int, 1, turns.MAX_TURNS] = 1, character: Who = None, hidden: bool = True
) -> None:
    await act(it, lambda scene: after_turn(scene, turns.take(scene, actor(scene, character, hidden), count)))


@command(SPELL, "list", "Browse the codex")
async def listing(it: Interaction, character: Who = None) -> None:
    await look(it, lambda scene: welcoming(scene, aside(spells.listing(scene, roster.if_any(scene, character), 0))))


@command(SPELL, "show", "Read a spell", spell=_ANY_SPELL)
async def show(it: Interaction, spell: Typed, character: Who = None) -> None:
    def work(scene: Scene) -> Answer:
        return welcoming(
            scene, aside(spells.spell_card(scene, codex.spell(scene, spell), roster.if_any(scene, character)))
        )

    await look(it, work)


def _prepare(scene: Scene, caster: Character, spell: Spell) -> Answer:
    caster = casting.prepare(scene, caster, spell)
    return told(scene, caster, [Button("Cast", Press("cast", f"{caster.key}.{spell.key}", caster.number), "primary")])


@command(SPELL, "prepare", "Put a spell in a slot", spell=_ANY_SPELL)
async def prepare(it: Interaction, spell: Typed, character: Who = None) -> None:
    await act(it, lambda scene: _prepare(scene, actor(scene, character), codex.spell(scene, spell)))


@command(SPELL, "unprepare", "Free a slot", spell=("Which prepared spell", completions.prepared))
async def unprepare(it: Interaction, spell: Typed, character: Who = None) -> None:
    await act(it, lambda scene: told(scene, casting.unprepare(scene, actor(scene, character), spell)))


@command(SPELL, "interrupt", "Break your concentration", cause="What broke it")
async def interrupt(it: Interaction, cause: Typed | None = None, character: Who = None, hidden: bool = True) -> None:
    def work(scene: Scene) -> Answer:
        return after_spell(scene, casting.interrupt(scene, actor(scene, character, hidden), cause or ""))

    await act(it, work)


@command(SPELL, "rest", "Meditate to refill your Flux Reserve", crystal="Use a Flux Crystal: one minute, not ten")
async def rest(it: Interaction, crystal: bool = False, character: Who = None, hidden: bool = True) -> None:
    await act(it, lambda scene: after_spell(scene, casting.rest(scene, actor(scene, character, hidden), crystal)))


@on("turn")
def _end_turn(scene: Scene, pressed: Pressed) -> Answer:
    return after_turn(scene, turns.take(scene, on_card(scene, pressed), 1))


@on("break")
def _interrupt(scene: Scene, pressed: Pressed) -> Answer:
    return after_spell(scene, casting.interrupt(scene, on_card(scene, pressed), ""))


@on("rest")
def _rest(scene: Scene, pressed: Pressed) -> Answer:
    return after_spell(scene, casting.rest(scene, on_card(scene, pressed), False))


@on("prepare")
def _prepare_offered(scene: Scene, pressed: Pressed) -> Answer:
    caster, spell = pressed.key.split(".")
    return _prepare(scene, roster.from_button(scene, caster, None), scene.things.need(Spell, spell))


@on("cast")
def _cast_offered(scene: Scene, pressed: Pressed) -> Answer:
    key, spell = pressed.key.split(".")
    caster = roster.from_button(scene, key, pressed.step)
    return after_spell(scene, casting.cast(scene, caster, scene.things.need(Spell, spell).name, "", 0))


@on("spells", writes=False)
def _turn_page(scene: Scene, pressed: Pressed) -> Answer:
    caster = on_card(scene, pressed, current=False) if pressed.key else None
    return Answer(update=spells.listing(scene, caster, pressed.step))
