"""/attack, a turn card's menus, and defences."""

from discord import Interaction

from bot.cards.combat import forms
from bot.cards.combat.prompts import NO_DEFENCE, after_attack, after_defence, asking
from bot.cards.core.card import Answer, Card, Colour, Form, aside
from bot.cards.core.next_steps import after_spell
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat import attacks, completions, lookup, strikes, targets
from bot.play.core.completions import playable
from bot.play.core.scene import Scene
from bot.play.spells import casting
from cogs.combat.commands import turn_on_card
from cogs.core.options import Hidden, Modifier, Typed, Who, command
from cogs.core.options import modifier as signed_modifier
from rules.base import Refusal
from rules.characters.character import Character
from rules.spells.arcanist import Aim


class AttackCommands:
    """Part of the casting cog."""

    @command(
        "attack",
        "Make one attack, from the roll to the hit points",
        target=("Who is attacked", completions.opponents),
        using=("Which attack; the last one used, or else the first, if left out", completions.weapons),
        character=("Who acts; your active character if left out, or for a GM the NPC that is up", playable),
        hidden="For an NPC: attack as Someone (default: only if it is off the public tracker)",
    )
    async def attack(
        self,
        it: Interaction,
        target: Typed | None = None,
        using: Typed | None = None,
        modifier: Modifier = 0,
        character: Who = None,
        hidden: Hidden = None,
    ) -> None:
        def work(scene: Scene) -> Answer:
            attacker = attacks.attacker(scene, character, hidden)
            return after_attack(scene, attacks.attack(scene, attacker, target or "", using or "", modifier))

        await act(it, work)


def _up(scene: Scene, pressed: Pressed) -> Character:
    return lookup.on_turn(scene, turn_on_card(scene, pressed))


def _aims(scene: Scene, attacker: Character, pressed: Pressed) -> tuple[Aim, ...]:
    return targets.picked(scene, attacker, [one for menu in forms.TARGET_MENUS for one in pressed.picked(menu)])


def _attack_form(scene: Scene, pressed: Pressed) -> Form:
    return forms.attack_form(scene, _up(scene, pressed))


@on("attack", form=_attack_form)
def _attack(scene: Scene, pressed: Pressed) -> Answer:
    attacker = _up(scene, pressed)
    using = attacks.on_menu(scene, attacker, pressed.text("using"))
    return after_attack(
        scene, attacks.attack_at(scene, attacker, _aims(scene, attacker, pressed), using, signed_modifier(pressed))
    )


def _cast_form(scene: Scene, pressed: Pressed) -> Form:
    return forms.cast_form(scene, _up(scene, pressed))


@on("spellmenu", form=_cast_form)
def _cast(scene: Scene, pressed: Pressed) -> Answer:
    caster = _up(scene, pressed)
    spell, aims = casting.on_menu(scene, caster, pressed.text("spell")), _aims(scene, caster, pressed)
    return after_spell(
        scene, casting.cast_at(scene, caster, spell, aims, pressed.number("push", 0, 10_000), signed_modifier(pressed))
    )


@on("defend")
def _defend(scene: Scene, pressed: Pressed) -> Answer:
    key, _, choice = pressed.key.partition(".")
    strikes.defend(scene, lookup.on_card(scene, key), pressed.step, None if choice == NO_DEFENCE else choice)
    return after_defence(scene, key)


@on("blow", writes=False)
def _find_prompt(scene: Scene, pressed: Pressed) -> Answer:
    encounter = lookup.on_card(scene, pressed.key)
    theirs = (blow for blow in encounter.blows if scene.controls(lookup.owner(scene, blow.target)))
    if (blow := next(theirs, None)) is None:
        raise Refusal("No attack awaits your defence.", offer="encounter", key=encounter.key)
    return aside(asking(scene, Card(colour=Colour.ARCANE), encounter, blow).but(content="", mention=0))
