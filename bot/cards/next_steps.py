"""A character's legal next steps, and the cards that offer them."""

from collections.abc import Iterable

from bot.cards.combat.controls import turn_buttons
from bot.cards.combat.turns import with_next_step
from bot.cards.core.card import Answer, Button, Colour, Field, Press, press_for
from bot.cards.core.markdown import bar
from bot.cards.core.notes import told
from bot.cards.flux import LABELS, next_step, power_fields
from bot.play.core.scene import Scene
from bot.play.fighters import lookup
from rules.characters.character import Character
from rules.language import tr
from rules.text import counted


def _press(scene: Scene, character: Character, verb: str) -> Press:
    return press_for(character, verb, character.key in scene.shown)


def fight_steps(scene: Scene, character: Character) -> list[Button]:
    encounter = lookup.of(scene, character)
    if encounter is None or encounter.current != character.key or not lookup.is_in_sight(scene, encounter):
        return []
    return [*turn_buttons(scene, encounter, character.npc)]


def end_turn(scene: Scene, character: Character) -> list[Button]:
    if not character.encounter:
        return [Button(tr("End turn"), _press(scene, character, "turn"), "primary")]
    return fight_steps(scene, character)[-1:]


def fluxon_steps(scene: Scene, character: Character) -> list[Button]:
    def button(label: str, verb: str, primary: bool = False) -> Button:
        return Button(label, _press(scene, character, verb), "primary" if primary else "secondary")

    verb = next_step(scene, character)
    first = [button(tr(LABELS[verb]), verb, True)] if verb else []
    if character.as_fluxon().channelling:
        return [*first, *end_turn(scene, character), button(tr("Release"), "release")]
    odds = button(tr("Odds"), "chances")
    if verb == "channel":
        wild = [] if character.attempt or not scene.campaign.gms else [button(tr("Random manifestation"), "unleash")]
        again = [button(tr("Grip"), "grip"), button(tr("Grip with points"), "grip$")]
        return [*first, button(tr("Release"), "release"), odds, *again, *wild]
    return [*first, button(tr("{step} with points", step=tr(LABELS[verb])), f"{verb}$"), odds] if verb else []


def arcanist_steps(scene: Scene, character: Character) -> list[Button]:
    arcanist, steps = character.as_arcanist(), end_turn(scene, character)
    if arcanist.concentration:
        return [*steps, Button(tr("Interrupt"), _press(scene, character, "break"))]
    if arcanist.reserve < arcanist.max_reserve and not character.encounter:
        steps.append(Button(tr("Rest"), _press(scene, character, "rest")))
    return steps


def gauges(character: Character) -> list[Field]:
    fields = []
    if arcanist := character.arcanist:
        gauge = f"{bar(arcanist.reserve, arcanist.max_reserve)} {arcanist.reserve:,}/{arcanist.max_reserve:,}"
        fields.append(Field(tr("Flux Reserve"), gauge, True))
    if character.fluxon and (drawn := character.fluxon.channelling):
        fields.append(
            Field(tr("Power {power}", power=drawn.power), tr("{turns} left", turns=counted(drawn.left, "turn")), True)
        )
    return fields


def _once_each(buttons: Iterable[Button]) -> list[Button]:
    return list({button.press.verb: button for button in buttons}.values())


def after_flux(scene: Scene, character: Character) -> Answer:
    steps = _once_each([*fluxon_steps(scene, character), *fight_steps(scene, character)[-1:]])
    return told(scene, character, steps, power_fields(scene, character))


def after_power(scene: Scene, character: Character) -> Answer:
    steps = fluxon_steps(scene, character)
    if fight_steps(scene, character):
        # What is left of the turn says whether there is an action for another.
        steps = [button for button in steps if button.press.verb != "use"]
    answer = told(scene, character, steps)
    return with_next_step(scene, answer, character) if character.encounter else answer


def after_spell(scene: Scene, character: Character) -> Answer:
    answer = told(scene, character, arcanist_steps(scene, character), gauges(character), Colour.ARCANE)
    return with_next_step(scene, answer, character)


def all_steps(scene: Scene, character: Character) -> list[Button]:
    steps = [*fight_steps(scene, character), *(fluxon_steps(scene, character) if character.fluxon else ())]
    return _once_each([*steps, *(arcanist_steps(scene, character) if character.arcanist else ())])


def after_turn(scene: Scene, character: Character) -> Answer:
    if character.fluxon and (character.fluxon.channelling or not character.arcanist):
        return told(scene, character, all_steps(scene, character), gauges(character))
    return after_spell(scene, character) if character.arcanist else told(scene, character, end_turn(scene, character))
