"""What an attack, a spell or a defence came to, and what to do next."""

from dataclasses import replace

from bot.cards.combat.prompts import asking, new_blow, turn_buttons
from bot.cards.core.card import Answer, Card, Colour
from bot.cards.core.markdown import mention
from bot.cards.core.notes import told
from bot.play.combat import lookup
from bot.play.core.scene import Scene
from rules.characters.character import Character
from rules.combat.encounter import Encounter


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
