"""/attack, a turn card's menus, and defences."""

from discord import Interaction
from discord.app_commands import Range

from bot.cards import fighters
from bot.cards.combat import forms
from bot.cards.combat.prompts import NO_DEFENCE, RETREAT, asking, read_defence
from bot.cards.combat.turns import after_attack, after_defence, after_next
from bot.cards.core.card import Answer, Card, Colour, Form, aside
from bot.cards.next_steps import after_spell
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat import attacks, completions, prompts, strikes, targets, turns
from bot.play.core.completions import playable
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from bot.play.spells import casting
from cogs.combat.commands import turn_on_card
from cogs.combat.tactics import stance_in, tactics_in
from cogs.core.options import Hidden, Modifier, Typed, Who, command
from cogs.core.options import modifier as signed_modifier
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.combat.gurps import Defence
from rules.combat.tactics import MAX_DECEPTIVE, MAX_RANGE, MAX_SHOTS, HitLocation, Manoeuvre, Tactics
from rules.spells.arcanist import Target

ENDS = "Also end the turn, once any defence is in (default: no)"


class AttackCommands:
    """Part of the casting cog."""

    @command(
        "attack",
        "Make one attack, from the roll to the hit points",
        target=("Who is attacked", completions.opponents),
        using=("Which attack; the last one used, or else the most damaging, if left out", completions.weapons),
        character=("Who acts; your active character if left out, or for a GM the NPC that is up", playable),
        hidden="For an NPC: attack as Someone (default: only if it is off the public tracker)",
        end=ENDS,
        manoeuvre="GURPS: all-out to hit, strong for damage (both leave no defence), or move and attack",
        deceptive="GURPS melee: each step is -2 to hit, and -1 to the defence",
        location="GURPS: where to hit (default: torso)",
        range="GURPS: yards to the target",
        shots="GURPS: how many, up to the rate of fire (1)",
    )
    async def attack(
        self,
        it: Interaction,
        target: Typed | None = None,
        using: Typed | None = None,
        modifier: Modifier = 0,
        character: Who = None,
        hidden: Hidden = None,
        end: bool = False,
        manoeuvre: Manoeuvre | None = None,
        deceptive: Range[int, 0, MAX_DECEPTIVE] = 0,
        location: HitLocation | None = None,
        range: Range[int, 0, MAX_RANGE] | None = None,  # noqa: A002  (the option's name)
        shots: Range[int, 1, MAX_SHOTS] = 1,
    ) -> None:
        how = Tactics(manoeuvre=manoeuvre, deceptive=deceptive, location=location, range=range, shots=shots)

        def work(scene: Scene) -> Answer:
            with turns.action(scene, attacks.attacker(scene, character, hidden), end) as attacker:
                attacks.attack(scene, attacker, target or "", using or "", modifier, how)
            return after_attack(scene, attacker)

        await act(it, work)


def who_is_up(scene: Scene, pressed: Pressed) -> Character:
    return lookup.on_turn(scene, turn_on_card(scene, pressed))


def aims_in(scene: Scene, attacker: Character, pressed: Pressed) -> tuple[Target, ...]:
    return targets.picked(scene, attacker, [one for menu in fighters.TARGET_MENUS for one in pressed.picked(menu)])


def _attack_form(scene: Scene, pressed: Pressed) -> Form:
    return forms.attack_form(scene, who_is_up(scene, pressed))


@on("attack", form=_attack_form)
def _attack(scene: Scene, pressed: Pressed) -> Answer:
    with turns.action(scene, who_is_up(scene, pressed), None) as attacker:
        using = attacks.on_menu(scene, attacker, pressed.text("using"))
        attacks.attack_at(scene, attacker, aims_in(scene, attacker, pressed), using, *tactics_in(pressed))
    return after_attack(scene, attacker)


@on("strike")
def _plain_attack(scene: Scene, pressed: Pressed) -> Answer:
    with turns.action(scene, who_is_up(scene, pressed), None) as attacker:
        attacks.attack_at(scene, attacker, targets.picked(scene, attacker, pressed.chosen), "", 0)
    return after_attack(scene, attacker)


def _manoeuvre_form(scene: Scene, pressed: Pressed) -> Form:
    attacks.free_to_manoeuvre(scene, up := who_is_up(scene, pressed))
    return forms.manoeuvre_form(scene, up)


@on("manoeuvre", form=_manoeuvre_form)
def _manoeuvre(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, attacks.manoeuvre(scene, who_is_up(scene, pressed), stance_in(pressed)))


@on("cover")
def _take_cover(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, attacks.manoeuvre(scene, who_is_up(scene, pressed), "cover"))


@on("getup")
def _get_up(scene: Scene, pressed: Pressed) -> Answer:
    return after_attack(scene, attacks.get_up(scene, who_is_up(scene, pressed)))


def _cast_form(scene: Scene, pressed: Pressed) -> Form:
    return forms.cast_form(scene, who_is_up(scene, pressed))


@on("spellmenu", form=_cast_form)
def _cast(scene: Scene, pressed: Pressed) -> Answer:
    with turns.action(scene, who_is_up(scene, pressed), None) as caster:
        spell, aims = casting.on_menu(scene, caster, pressed.text("spell")), aims_in(scene, caster, pressed)
        casting.cast_at(scene, caster, spell, aims, pressed.number("push", 0, 10_000), signed_modifier(pressed))
    return after_spell(scene, scene.things.need(Character, caster.key))


def blow_on_card(scene: Scene, pressed: Pressed) -> tuple[Encounter, int, str]:
    """With the number of the blow that the presser answers, and the button's choice."""
    key, choice, numbers, _ = read_defence(pressed.key, pressed.step)
    encounter = lookup.on_card(scene, key)
    return encounter, prompts.meant(scene, encounter, numbers), choice


def _defended(scene: Scene, pressed: Pressed, key: str, blow: int) -> Answer:
    count, on_prompt = len(scene.public), read_defence(pressed.key, pressed.step)[-1]
    encounter, in_place = prompts.answered(scene, turns.finish_if_due(scene, key), blow, count if on_prompt else 0)
    return after_defence(scene, encounter, count, in_place)


@on("defend")
def _defend(scene: Scene, pressed: Pressed) -> Answer:
    encounter, blow, choice = blow_on_card(scene, pressed)
    defence = Defence("Dodge", retreat=True) if choice == RETREAT else Defence(choice)
    strikes.defend(scene, encounter, blow, None if choice == NO_DEFENCE else defence)
    return _defended(scene, pressed, encounter.key, blow)


def _defence_form(scene: Scene, pressed: Pressed) -> Form:
    blow, target = strikes.awaited(scene, *blow_on_card(scene, pressed)[:2])
    return forms.defence_form(scene, target, blow)


@on("defendhow", form=_defence_form)
def _defend_otherwise(scene: Scene, pressed: Pressed) -> Answer:
    encounter, blow, _ = blow_on_card(scene, pressed)
    defence = Defence(pressed.text("defence"), bool(pressed.text("retreat")), signed_modifier(pressed))
    strikes.defend(scene, encounter, blow, defence)
    return _defended(scene, pressed, encounter.key, blow)


@on("blow", writes=False)
def _find_prompt(scene: Scene, pressed: Pressed) -> Answer:
    encounter = lookup.on_card(scene, pressed.key)
    theirs = (blow for blow in encounter.blows if scene.controls(lookup.owner(scene, blow.target)))
    if (blow := next(theirs, None)) is None:
        raise Refusal("No attack awaits your defence.", offer="encounter", key=encounter.key)
    return aside(asking(scene, Card(colour=Colour.ARCANE), encounter, blow).but(content="", mention=0))
