"""A character's legal next steps, and the cards that offer them."""

from bot.cards.combat.controls import turn_buttons
from bot.cards.combat.turns import led_on
from bot.cards.core.card import Answer, Button, Colour, Field, Press
from bot.cards.core.markdown import bar
from bot.cards.core.notes import told
from bot.play.combat import lookup
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.flux.grip import carry_at
from rules.text import counted

SHOWN = "+"
"""After an NPC's key on a button: go on acting in public."""


def _press(scene: Scene, character: Character, verb: str) -> Press:
    return Press(verb, character.key + SHOWN * (character.key in scene.shown), character.number)


def fight_steps(scene: Scene, character: Character) -> list[Button]:
    encounter = lookup.of(scene, character)
    return [*turn_buttons(scene, encounter, character.npc)] if encounter and encounter.current == character.key else []


def end_turn(scene: Scene, character: Character) -> list[Button]:
    if not character.encounter:
        return [Button("End turn", _press(scene, character, "turn"), "primary")]
    return fight_steps(scene, character)[-1:]


def fluxon_steps(scene: Scene, character: Character) -> list[Button]:
    def button(label: str, verb: str, primary: bool = False) -> Button:
        return Button(label, _press(scene, character, verb), "primary" if primary else "secondary")

    fluxon = character.as_fluxon()
    if fluxon.channelling:
        use = [button("Use Power", "use", True)] if character.psi else []
        return [*use, *end_turn(scene, character), button("Release", "release")]
    odds = button("Odds", "chances")
    if fluxon.held_at(scene.site):
        wild = [] if character.attempt or not scene.campaign.gms else [button("Random manifestation", "unleash")]
        again = [button("Grip", "grip"), button("Grip with points", "grip$")]
        return [button("Channel", "channel", True), button("Release", "release"), odds, *again, *wild]
    if fluxon.mastery is not None and carry_at(fluxon, scene.site) is not None:
        return [button("Grip", "grip", True), button("Grip with points", "grip$"), odds]
    if fluxon.awareness is None and not fluxon.affinity:
        return []
    return [button("Find", "find", True), button("Find with points", "find$"), odds]


def arcanist_steps(scene: Scene, character: Character) -> list[Button]:
    arcanist, steps = character.as_arcanist(), end_turn(scene, character)
    if arcanist.concentration:
        return [*steps, Button("Interrupt", _press(scene, character, "break"))]
    if arcanist.reserve < arcanist.max_reserve and not character.encounter:
        steps.append(Button("Rest", _press(scene, character, "rest")))
    return steps


def gauges(character: Character) -> list[Field]:
    fields = []
    if arcanist := character.arcanist:
        gauge = f"{bar(arcanist.reserve, arcanist.max_reserve)} {arcanist.reserve:,}/{arcanist.max_reserve:,}"
        fields.append(Field("Flux Reserve", gauge, True))
    if character.fluxon and (drawn := character.fluxon.channelling):
        fields.append(Field(f"Power {drawn.power}", f"{counted(drawn.left, 'turn')} left", True))
    return fields


def after_flux(scene: Scene, character: Character) -> Answer:
    return told(scene, character, fluxon_steps(scene, character))


def after_spell(scene: Scene, character: Character) -> Answer:
    answer = told(scene, character, arcanist_steps(scene, character), gauges(character), Colour.ARCANE)
    return led_on(scene, answer, character)


def all_steps(scene: Scene, character: Character) -> list[Button]:
    steps = [*fight_steps(scene, character), *(fluxon_steps(scene, character) if character.fluxon else ())]
    return list(dict.fromkeys([*steps, *(arcanist_steps(scene, character) if character.arcanist else ())]))


def after_turn(scene: Scene, character: Character) -> Answer:
    if character.fluxon and (character.fluxon.channelling or not character.arcanist):
        return told(scene, character, all_steps(scene, character), gauges(character))
    return after_spell(scene, character) if character.arcanist else told(scene, character, end_turn(scene, character))
