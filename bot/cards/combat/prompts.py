"""The buttons that a fight is played from, and what an attack, a spell or a defence came to."""

from dataclasses import replace

from bot.cards.core.card import Answer, Button, Card, Colour, Field, Press
from bot.cards.core.markdown import bold, mention
from bot.cards.core.notes import told
from bot.play.combat import lookup
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.combat.encounter import Blow, Encounter
from rules.combat.gurps import defences

NO_DEFENCE = "none"


def turn_press(verb: str, key: str, number: int, beat: int | None = None) -> Press:
    """`beat` counts hidden turns, so it goes only on a GM's own card."""
    return Press(verb, key if beat is None else f"{key}.{beat}", number)


def turn_buttons(encounter: Encounter, secret: bool = False) -> tuple[Button, ...]:
    """The same for everyone, since what an NPC can do is a secret."""

    def press(verb: str) -> Press:
        return turn_press(verb, encounter.key, encounter.number, encounter.beat if secret else None)

    if encounter.stalled:
        return (Button("Carry on", press("next"), "primary"),)
    return (
        Button("Attack", press("attack")),
        Button("Cast", press("spellmenu")),
        Button("End turn", press("next"), "primary"),
    )


def defence_buttons(scene: Scene, encounter: Encounter, blow: Blow) -> tuple[Button, ...]:
    def button(label: str, choice: str) -> Button:
        return Button(
            label,
            Press("defend", f"{encounter.key}.{choice}", blow.number),
            "secondary" if choice == NO_DEFENCE else "primary",
        )

    levels = defences(lookup.fighter(scene, scene.things.need(Character, blow.target)), blow.strike.ranged)
    return *(button(name, name) for name in levels), button("No defence", NO_DEFENCE)


def wait_buttons(scene: Scene, encounter: Encounter, blow: Blow | None) -> tuple[Button, ...]:
    return defence_buttons(scene, encounter, blow) if blow else turn_buttons(encounter)


def asking(scene: Scene, card: Card, encounter: Encounter, blow: Blow) -> Card:
    """The card, with a call to defend in place of its buttons."""
    target = scene.things.need(Character, blow.target)
    levels = " · ".join(
        f"{name} {level}" for name, level in defences(lookup.fighter(scene, target), blow.strike.ranged).items()
    )
    called = target.owner if target.owner != scene.caller.user else 0
    return card.but(
        content=f"{mention(called)}, you are attacked." if called else "",
        mention=called,
        fields=(*card.fields, Field("Defend", f"{bold(target.name)}: {levels or 'no defence is left'}")),
        buttons=defence_buttons(scene, encounter, blow),
    )


def new_blow(scene: Scene, encounter: Encounter) -> Blow | None:
    """The first attack that this action left awaiting a defence."""
    old = {blow.number for blow in lookup.as_found(scene, encounter).blows}
    return next((blow for blow in encounter.blows if blow.number not in old), None)


def _ending_turn(card: Card, encounter: Encounter, secret: bool = False) -> Card:
    if any(button.press.verb == "next" for button in card.buttons):
        return card
    return card.but(buttons=(turn_buttons(encounter, secret)[-1], *card.buttons))


def led_on(scene: Scene, answer: Answer, actor: Character) -> Answer:
    """The newest message asks for the defence that is now awaited, or else lets the actor end their turn."""
    if (encounter := lookup.of(scene, actor)) is None:
        return answer
    public, private = answer.public, answer.private
    if public and (blow := new_blow(scene, encounter)):
        public = asking(scene, public, encounter, blow)
    elif encounter.current == actor.key:
        if public and (not actor.npc or actor.key in scene.shown):
            public = _ending_turn(public, encounter)
        elif private:
            private = [_ending_turn(private[0], encounter, secret=True), *private[1:]]
    return replace(answer, public=public, private=private)


def after_attack(scene: Scene, attacker: Character) -> Answer:
    return led_on(scene, told(scene, attacker, colour=Colour.ARCANE), attacker)


def after_defence(scene: Scene, key: str) -> Answer:
    encounter, answer = scene.things.need(Encounter, key), told(scene, colour=Colour.ARCANE)
    if answer.public is None or not (encounter.blows or encounter.current):
        return answer
    if encounter.blows:
        return replace(answer, public=asking(scene, answer.public, encounter, encounter.blows[0]))
    called = to_call(scene, encounter)
    content = f"{mention(called)}, it is still your turn." if called else ""
    return replace(answer, public=_ending_turn(answer.public, encounter).but(content=content, mention=called))


def to_call(scene: Scene, encounter: Encounter) -> int:
    """Whoever is up, unless they are the one who just acted."""
    owner = lookup.owner(scene, encounter.current)
    if not owner and not scene.is_gm:
        owner = next(iter(scene.campaign.gms), 0)
    return owner if owner != scene.caller.user else 0
