"""This module lists a character's legal next steps as buttons, and draws the cards that offer them."""

from collections.abc import Iterable
from functools import partial

from bot.cards.combat.answers import after_action
from bot.cards.combat.controls import end_button, turn_buttons
from bot.cards.core.card import Answer, Button, Colour, Field, press_for
from bot.cards.core.markdown import gauge
from bot.cards.core.notes import told
from bot.cards.flux import LABELS, next_step, power_fields
from bot.play.core.scene import Audience, Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.combat.encounter import Encounter
from rules.language import tr
from rules.text import counted


def _button(scene: Scene, character: Character, label: str, verb: str, *, primary: bool = False) -> Button:
    press = press_for(character, verb, shown=character.key in scene.shown)
    return Button(label, press, "primary" if primary else "secondary")


def _fight_on_their_turn(scene: Scene, character: Character) -> Encounter | None:
    """Return a character's encounter, if it is their turn there and the caller can see it."""
    encounter = lookup.of(scene, character)
    if encounter is None or encounter.current != character.key or not lookup.is_in_sight(scene, encounter):
        return None
    return encounter


def fight_steps(scene: Scene, character: Character) -> list[Button]:
    """Return the buttons of a character's turn, if it is theirs and the caller can see their fight."""
    encounter = _fight_on_their_turn(scene, character)
    return [*turn_buttons(scene, encounter, Audience.of(hidden=character.npc))] if encounter else []


def end_turn(scene: Scene, character: Character) -> list[Button]:
    """Return the End turn button, unless the character is in a fight and it is not their turn."""
    if not character.encounter:
        return [_button(scene, character, tr("End turn"), "turn", primary=True)]
    encounter = _fight_on_their_turn(scene, character)
    return [end_button(encounter, Audience.of(hidden=character.npc))] if encounter else []


def fluxon_steps(scene: Scene, character: Character) -> list[Button]:
    """Return what a fluxon can do next with the Flux, with the likeliest first."""
    button = partial(_button, scene, character)
    verb = next_step(scene, character)
    first = [button(tr(LABELS[verb]), verb, primary=True)] if verb else []
    if character.as_fluxon().channelling:
        return [*first, *end_turn(scene, character), button(tr("Release"), "release")]
    if verb is None:
        return []
    odds = button(tr("Odds"), "chances")
    if verb != "channel":
        return [*first, button(tr("{step} with points", step=tr(LABELS[verb])), f"{verb}$"), odds]
    steps = [*first, button(tr("Release"), "release"), odds]
    steps += [button(tr("Grip"), "grip"), button(tr("Grip with points"), "grip$")]
    if scene.campaign.gms and not character.attempt:
        steps.append(button(tr("Random manifestation"), "unleash"))
    return steps


def arcanist_steps(scene: Scene, character: Character) -> list[Button]:
    """Return End turn, and then Interrupt or Rest if an arcanist has a use for either."""
    arcanist, steps = character.as_arcanist(), end_turn(scene, character)
    if arcanist.concentration:
        steps.append(_button(scene, character, tr("Interrupt"), "break"))
    elif arcanist.reserve < arcanist.max_reserve and not character.encounter:
        steps.append(_button(scene, character, tr("Rest"), "rest"))
    return steps


def gauges(character: Character) -> list[Field]:
    """Return fields for a character's Reserve and for the Power that they are channelling, if they have those."""
    fields = []
    if arcanist := character.arcanist:
        fields.append(Field(tr("Flux Reserve"), gauge(arcanist.reserve, arcanist.max_reserve), inline=True))
    drawn = character.fluxon.channelling if character.fluxon else None
    if drawn:
        turns_left = tr("{turns} left", turns=counted(drawn.left, "turn"))
        fields.append(Field(tr("Power {power}", power=drawn.power), turns_left, inline=True))
    return fields


def _once_each(buttons: Iterable[Button]) -> list[Button]:
    return list({button.press.verb: button for button in buttons}.values())


def after_flux(scene: Scene, character: Character) -> Answer:
    """Answer finding, gripping, channelling or releasing the Flux."""
    steps = fluxon_steps(scene, character)
    if character.encounter:
        steps = _once_each([*steps, *end_turn(scene, character)])
    return told(scene, character, steps, power_fields(scene, character))


def after_power(scene: Scene, character: Character) -> Answer:
    """Answer the use of a Power."""
    steps = fluxon_steps(scene, character)
    if not character.encounter:
        return told(scene, character, steps)
    if _fight_on_their_turn(scene, character):
        # What is left of the turn says whether there is an action for another use.
        steps = [button for button in steps if button.press.verb != "use"]
    return after_action(scene, character, steps, colour=Colour.FLUX)


def after_spell(scene: Scene, character: Character) -> Answer:
    """Answer a cast, an interruption or a rest."""
    return after_action(scene, character, arcanist_steps(scene, character), gauges(character))


def all_steps(scene: Scene, character: Character) -> list[Button]:
    """Return everything that a character can do next, in a fight and in either system."""
    steps = fight_steps(scene, character)
    if character.fluxon:
        steps += fluxon_steps(scene, character)
    if character.arcanist:
        steps += arcanist_steps(scene, character)
    return _once_each(steps)


def after_turn(scene: Scene, character: Character) -> Answer:
    """Answer turns that were taken outside an encounter."""
    if character.fluxon and (character.fluxon.channelling or not character.arcanist):
        return told(scene, character, all_steps(scene, character), gauges(character))
    if character.arcanist:
        return after_spell(scene, character)
    return told(scene, character, end_turn(scene, character))
