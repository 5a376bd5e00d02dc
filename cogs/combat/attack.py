"""This module declares /attack, and the menus and buttons of a turn card and of a defence."""

from typing import NamedTuple

from discord import Interaction
from discord.app_commands import Range
from discord.ext.commands import Cog

from bot.cards.combat import forms
from bot.cards.combat.answers import after_action, after_defence, after_next
from bot.cards.combat.prompts import NO_DEFENCE, RETREAT, asking, blows_on_button
from bot.cards.core.card import Answer, Card, Colour, Form, aside
from bot.cards.fighters import TARGET_MENUS, TYPED_TARGET
from bot.chat.interactions.commands import act
from bot.chat.interactions.router import Pressed, on
from bot.play.combat import attacks, completions, defending, manoeuvres, prompts, turns
from bot.play.combat.targets import PickedTargets, TypedTargets
from bot.play.core.completions import playable
from bot.play.core.keys import DefenceKey
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from cogs.combat.commands import turn_on_card
from cogs.combat.tactics import stance_in, tactics_in
from cogs.core import options
from cogs.core.options import Hidden, Modifier, Typed, Who, command
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat.actions import TurnEnd
from rules.combat.encounter import Encounter
from rules.combat.gurps import Defence
from rules.combat.tactics import MAX_DECEPTIVE, MAX_RANGE, MAX_SHOTS, HitLocation, Manoeuvre, Tactics
from rules.dice import EDGES, TwoDice

ENDS = "Also end the turn, once any defence is in (default: no)"
TWO_DICE = "Arcanotech: roll 1d20 twice, and keep the better or the worse"


class Attacks(Cog):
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
        dice=TWO_DICE,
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
        dice: TwoDice | None = None,
    ) -> None:
        how = Tactics(manoeuvre=manoeuvre, deceptive=deceptive, location=location, range=range, shots=shots)

        def work(scene: Scene) -> Answer:
            attacker = attacks.attacker(scene, character, hidden)
            wanted, ending = TypedTargets(target or ""), TurnEnd.of(end=end)
            attacker = attacks.attack(scene, attacker, wanted, using or "", modifier, how, ending, dice)
            return after_action(scene, attacker)

        await act(it, work)


def who_is_up(scene: Scene, pressed: Pressed) -> Character:
    """Return the character whom a turn card's button acts as."""
    return lookup.on_turn(scene, turn_on_card(scene, pressed))


def targets_in(pressed: Pressed) -> PickedTargets:
    """Return the targets that were picked from a form's menus."""
    return PickedTargets(
        [handle for menu in TARGET_MENUS for handle in pressed.picked(menu)], pressed.text(TYPED_TARGET)
    )


def _attack_form(scene: Scene, pressed: Pressed) -> Form:
    return forms.attack_form(scene, who_is_up(scene, pressed))


@on("attack", form=_attack_form)
def _attack(scene: Scene, pressed: Pressed) -> Answer:
    attacker = who_is_up(scene, pressed)
    using = attacks.on_menu(scene, attacker, pressed.text("using"))
    modifier, how = tactics_in(pressed)
    dice = next((one for one in EDGES if one == pressed.text("dice")), None)
    attacker = attacks.attack(scene, attacker, targets_in(pressed), using, modifier, how, TurnEnd.WHEN_SPENT, dice)
    return after_action(scene, attacker)


@on("strike")
def _plain_attack(scene: Scene, pressed: Pressed) -> Answer:
    attacker = attacks.attack(
        scene, who_is_up(scene, pressed), PickedTargets(pressed.chosen), ending=TurnEnd.WHEN_SPENT
    )
    return after_action(scene, attacker)


def _manoeuvre_form(scene: Scene, pressed: Pressed) -> Form:
    up = who_is_up(scene, pressed)
    manoeuvres.require_free(scene, up)
    return forms.manoeuvre_form(scene, up)


@on("manoeuvre", form=_manoeuvre_form)
def _manoeuvre(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, manoeuvres.take_stance(scene, who_is_up(scene, pressed), stance_in(pressed)))


@on("cover")
def _take_cover(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, manoeuvres.take_stance(scene, who_is_up(scene, pressed), "cover"))


@on("guard")
def _go_on_guard(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, manoeuvres.take_stance(scene, who_is_up(scene, pressed), "defend"))


@on("reload")
def _reload(scene: Scene, pressed: Pressed) -> Answer:
    return after_next(scene, manoeuvres.take_stance(scene, who_is_up(scene, pressed), "reload"))


@on("getup")
def _get_up(scene: Scene, pressed: Pressed) -> Answer:
    return after_action(scene, manoeuvres.get_up(scene, who_is_up(scene, pressed)))


class _BlowOnCard(NamedTuple):
    """This is the blow that the presser of a defence button answers."""

    encounter: Encounter
    number: int
    key: DefenceKey


def _blow_on_card(scene: Scene, pressed: Pressed) -> _BlowOnCard:
    key = DefenceKey.read(pressed.key)
    encounter = lookup.on_card(scene, key.encounter)
    return _BlowOnCard(encounter, prompts.meant(scene, encounter, blows_on_button(key, pressed.step)), key)


def _answer_blow(scene: Scene, blow: _BlowOnCard, defence: Defence | None) -> Answer:
    """Make the defence, and end a turn that was waiting for it."""
    defending.defend(scene, blow.encounter, blow.number, defence)
    outcome = scene.public
    encounter = turns.finish_if_due(scene, blow.encounter.key)
    was_pressed_on_prompt = blow.key.blows is not None
    on_prompt = was_pressed_on_prompt and prompts.put_outcome(scene, encounter, blow.number, outcome)
    return after_defence(scene, scene.things.need(Encounter, encounter.key), outcome, on_prompt=on_prompt)


@on("defend")
def _defend(scene: Scene, pressed: Pressed) -> Answer:
    blow = _blow_on_card(scene, pressed)
    if blow.key.choice == NO_DEFENCE:
        return _answer_blow(scene, blow, None)
    if blow.key.choice == RETREAT:
        return _answer_blow(scene, blow, Defence("Dodge", retreat=True))
    return _answer_blow(scene, blow, Defence(blow.key.choice))


def _defence_form(scene: Scene, pressed: Pressed) -> Form:
    on_card = _blow_on_card(scene, pressed)
    blow, target = defending.awaited(scene, on_card.encounter, on_card.number)
    return forms.defence_form(scene, target, blow)


@on("defendhow", form=_defence_form)
def _defend_otherwise(scene: Scene, pressed: Pressed) -> Answer:
    blow = _blow_on_card(scene, pressed)
    retreat, modifier = bool(pressed.text("retreat")), options.modifier(pressed)
    return _answer_blow(scene, blow, Defence(pressed.text("defence"), retreat, modifier))


@on("blow", writes=False)
def _find_prompt(scene: Scene, pressed: Pressed) -> Answer:
    encounter = lookup.on_card(scene, pressed.key)
    for blow in encounter.blows:
        if scene.controls(lookup.owner(scene, blow.target)):
            return aside(asking(scene, Card(colour=Colour.ARCANE), encounter, blow).but(content="", mention=0))
    raise Refusal("No attack awaits your defence.", offer="encounter", key=encounter.key)
