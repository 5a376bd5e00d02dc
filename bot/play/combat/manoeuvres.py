"""This module plays the manoeuvres that take the place of an attack, and getting up."""

from bot.play.combat import turns
from bot.play.core import roster
from bot.play.core.scene import Scene
from bot.play.fighters import lookup, storing
from rules.base import Refusal
from rules.characters.character import Character
from rules.combat import harm, tactics
from rules.combat.encounter import Encounter
from rules.combat.tactics import Stance


def require_free(scene: Scene, character: Character) -> Encounter:
    """Return a character's encounter, or refuse unless it is their turn there and they have not acted in it."""
    if not character.encounter:
        raise Refusal(
            "{character} is in no encounter, and a manoeuvre takes a turn.",
            "Use `/combat join`.",
            character=character.name,
        )
    encounter = lookup.on_card(scene, character.encounter)
    if encounter.current != character.key:
        raise Refusal(
            "A manoeuvre takes {character}'s own turn. Wait for that.",
            character=character.name,
            offer="encounter",
            key=encounter.key,
        )
    if encounter.used:
        raise Refusal(
            "{character} has acted in this turn, and a manoeuvre takes all of one. End the turn.",
            character=character.name,
        )
    return encounter


def _why_not(character: Character, stance: Stance) -> Refusal:
    if stance == "aim":
        return Refusal(
            "{name} has no GURPS ranged attack to aim. Take cover instead, or end the turn.", name=character.name
        )
    return Refusal(
        "{name} has no Dodge, Parry or Block to improve. Take cover instead, or end the turn.", name=character.name
    )


def take_stance(scene: Scene, character: Character, stance: Stance) -> Encounter:
    """Aim, defend or take cover. That is the whole turn, so return the encounter with the next turn begun."""
    harm.require_able(character)
    character = turns.begin_if_first(scene, character)
    encounter = require_free(scene, character)
    fighter = lookup.fighter(scene, character)
    if stance not in tactics.stances(fighter):
        raise _why_not(character, stance)
    storing.store_and_tell(scene, *harm.laid(roster.acted(scene, character), tactics.left_by(stance, fighter)))
    return turns.advance(scene, scene.things.need(Encounter, encounter.key))


def get_up(scene: Scene, character: Character) -> Character:
    """Lift a character's Prone, and return them."""
    prone = character.fighting.state("prone")
    if prone is None:
        raise Refusal("{character} is on their feet already. Attack, or end the turn.", character=character.name)
    return storing.store_and_tell(scene, *harm.lifted(character, prone))
